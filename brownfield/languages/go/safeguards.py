"""How Go switches off a check, handles an error or takes a lock."""

from brownfield.languages.checks.safeguards import ACCESS_WORDS, GUARD_NAME, ON, PATH, Safeguards, Sign, Syntax
from brownfield.languages.go.syntax import parse_go

_VERBS = "(?i:get|post|put|patch|delete|any|group|handle|handlefunc)"
_SIGNS = (
    Sign("check_off", "insecure", rf"\bInsecureSkipVerify{ON}|\bInsecureIgnoreHostKey\("),
    Sign(
        "check_off",
        "unsafeallownone claimsvalidation parseunverified",
        r"\bjwt\.UnsafeAllowNoneSignatureType\b|\bSkipClaimsValidation: *+true|\bWithoutClaimsValidation\("
        r"|\bParseUnverified\(",
    ),
    Sign("escaping_off", "template.", r"\btemplate\.(?:HTML|JS|HTMLAttr)\((?![\"`])"),
    Sign("dropped_error", "_", r"(?<![\w.])_ :?= (?P<call>[\w.]++\()"),
    Sign("dropped_error", "(", r"(?P<ignored>[.,(=&|+][ \r]*+\n\s*+[\w.]++\()|(?<=\t)(?P<call>[\w.]++\()"),
    Sign("swallowed", "_", r"(?<![\w.])_ = err\b"),
    Sign("swallowed", "recover(", r"\bfunc\(\) \{\s*+(?:_ = )?recover\(\)\s*+\}"),
    Sign(
        "destruction",
        "remove drop flush deletemany",
        r"\bos\.Remove(?:All)?\(|\.(?P<call>DropTable|FlushAll|FlushDB|DeleteMany)\(",
    ),
    Sign("lock", "lock(", r"\.R?Lock\(\)"),
    Sign("transaction", "begin transaction withtx", r"\.(?:Begin(?:Txx?|x)?|Transaction|WithTx)\("),
    Sign(
        "authorisation",
        f'{ACCESS_WORDS} require ("/',
        rf"(?:(?P<route>\.{_VERBS}{PATH}),|\.(?:Use|With)\()[^\n{{\"]{{0,200}}?"
        # A wrapper of any name that is given a permission, such as `"orders:write"`, guards too.
        rf'(?:{GUARD_NAME}(?!\.)|\bRequire[A-Z]|, "\w++:\w++")',
    ),
)
SAFEGUARDS = Safeguards(
    _SIGNS,
    Syntax(
        lambda source, _: parse_go(source)[1],
        functions="function_declaration method_declaration func_literal",
        types="",
        blocks="block statement_list",
        conditionals="if_statement",
        handler=r"(?:\berr|Err) != nil(?= \{)",
        handlers={"if_statement": 0},
        tolerates_error=r"\berr == nil",
        checks_error=r"(?:\berr|Err) :?= |^\s*+return [\w.]++\(",
    ),
)
