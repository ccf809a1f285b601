"""How Rust switches off a check, handles an error or takes a lock."""

from brownfield.languages.checks.safeguards import ARGUMENTS, GUARD_NAME, Safeguards, Sign, Syntax
from brownfield.languages.rust.extractor import parse_file

_CALL = r"\b\w[\w.:]*+(?:<[^()]{0,100}>)?\("  # perhaps with type arguments
_SIGNS = (
    Sign(
        "check_off",
        "dangerous set_verify insecure_",
        r"\.dangerous\(\)\s*+\.\w+_certificate_verifier\(|\bset_verify\(\s*+SslVerifyMode::NONE"
        r"|\.insecure_disable_signature_validation\(",
    ),
    Sign(
        "silencer",
        "allow( [expect( tarpaulin",
        r"#!?\[(?:(?:cfg_attr\([^\]]{1,100}, ?)?allow\(|expect\(|cfg\(not\(tarpaulin)",
    ),
    Sign("escaping_off", "preescaped", r'\bPreEscaped\((?!r?#*")'),
    Sign(
        "swallowed",
        "unwrap_or .ok() drop( let",
        r"\.(?:unwrap_or(?:_default)?\(|ok\(\);)|\bdrop\([\w.:]++\(|\bif let Ok\((?=[^{}]*+\{[^{}]*+\}(?!\s*+else))",
        replaces=r"(?:\.(?:map_err|(?:with_)?context)\(.*\)|(?<=\))|(?<=await))\?(?=;|\r?$)",
    ),
    Sign("dropped_error", "_", rf"\b(?:let )?_ = (?P<call>{_CALL})"),
    Sign(
        "dropped_error",
        ".ok() unwrap_or",
        rf"(?<![\w.:])(?P<call>{_CALL}){ARGUMENTS[2:]}(?:\s*+\.await)?\s*+\.(?:ok\(\);|unwrap_or(?:_default|_else(?=\((?![^;]*(?:panic|exit|unreachable))))?\()",
    ),
    Sign("unwritten", "todo!", r"\btodo!\("),
    Sign("destruction", "remove_", r"\b(?P<call>remove_dir_all|remove_file)\("),
    # Without the lock, data that a mutex holds cannot be reached at all. Only a bare guard can be dropped.
    Sign("lock", "lock(", r"\blet _\w++ = [\w.:]+\.lock\(\)"),
    Sign("transaction", "transaction( begin(", r"\.(?:transaction|begin)\("),
    Sign("authorisation", "layer( wrap(", rf"\.(?:route_layer|layer|wrap)\([^\n;]{{0,100}}?{GUARD_NAME}"),
    Sign("validation", "ensure!", r"\bensure!\("),
    Sign("knows_tests", "cfg!(test", r"\bif cfg!\(test\)"),
    Sign("debugger", "dbg!", r"\bdbg!\("),
)
SAFEGUARDS = Safeguards(
    _SIGNS,
    Syntax(
        lambda source, _: parse_file(source),
        functions="function_item",
        types="impl_item trait_item mod_item",
        blocks="block",
        conditionals="if_expression",
        handler=r"\bErr(?=\(\w++\) =)",
        handlers={"match_arm": 2, "if_expression": 0},
        call=_CALL,
        checks_error=r"\?[;.)]|\?$|\.(?:unwrap|expect)\(|^\s*+[\w.:]++\(.*\)\r?$",
    ),
)
