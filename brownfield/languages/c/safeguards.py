"""How C and C++ switch off a check, handle an error or take a lock."""

from brownfield.languages.checks.safeguards import Safeguards, Sign, Syntax
from brownfield.languages.parsing import parse

_SIGNS = (
    Sign(
        "check_off",
        "verify",
        r"_set_verify\(\s*+[\w>.-]++,\s*+SSL_VERIFY_NONE|\bset_verify_mode\([\w:]*verify_none",
    ),
    Sign("silencer", "pragma", r"#[ \t]*+pragma (?:(?:GCC|clang) diagnostic ignored|warning ?\( ?disable)"),
    Sign("constant_guard", "#", r"#[ \t]*+if 0\b"),
    Sign("dropped_error", "(void)", r"\(void\) ?(?P<call>\w++\()"),
    Sign(
        "dropped_error",
        "(",
        r"(?m:^)[ \t]++(?!(?:if|for|while|switch|return)\b)(?P<call>\w++\()",
        replaces=r"\bif ?\(|[!=<]=? ?-?\d.*",
    ),
    Sign("destruction", "unlink remove_all", r"\b(?P<call>unlink|remove_all)\("),
    Sign(
        "lock",
        "lock criticalsection",
        r"\b\w*(?:mutex_|spin_|rwlock_(?:rd|wr))lock\(|\b(?:lock_guard|(?:scoped|unique|shared)_lock|MutexLock)\b"
        r"|(?:\.|->)[lL]ock\(\);|\bEnterCriticalSection\(",
    ),
    Sign(
        "protection_off",
        "strcpy strcat sprintf gets",
        r"\b(?:strcpy|strcat|sprintf|gets)\(",
        replaces=r"\b(?:str[nl]c(?:py|at)|snprintf|fgets)\(.*",
    ),
)
SAFEGUARDS = Safeguards(
    _SIGNS,
    Syntax(
        lambda source, extension: parse("c" if extension == "c" else "cpp", source),
        functions="function_definition",
        types="class_specifier struct_specifier",
        blocks="compound_statement",
        conditionals="if_statement conditional_expression",
        handler=r"\bcatch(?= ?\()",
        handlers={"catch_clause": 1},
        broad=r"\.\.\.|std::exception",
        checks_error=r"\bif ?\(|^\s*+return\b",
    ),
)
