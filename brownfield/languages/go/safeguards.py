"""How Go switches off a check, handles an error or takes a lock."""

from brownfield.languages.checks.safeguards import ACCESS_WORDS, GUARD_NAME, PATH, Safeguards, Sign, Syntax
from brownfield.languages.go.syntax import parse_go

_VERBS = "(?i:get|post|put|patch|delete|any|group|handle|handlefunc)"
_SIGNS = (
    Sign(
        "check_off",
        "insecureignore unsafeallownone claimsvalidation parseunverified",
        r"\bjwt\.UnsafeAllowNoneSignatureType\b|\b(?:InsecureIgnoreHostKey|WithoutClaimsValidation|ParseUnverified)\(",
    ),
    Sign(
        "check_off",
        "insecure",
        r"\bWithInsecure\(|\binsecure\.NewCredentials\(",
        replaces=r"Credentials\((?!insecure).*",
    ),
    Sign("escaping_off", "template.", r"\btemplate\.(?:HTML|JS|HTMLAttr)\((?![\"`])"),
    Sign("escaping_off", "text/template", r'"text/template"', replaces='"html/template"'),
    Sign("error_check", "err", r"\bif err != nil(?= \{\s*+(?:return\b[^\n]*\berr\b|panic))"),
    Sign("dropped_error", "_", r"(?<![\w.])_ :?= (?P<call>[\w.]++\()"),
    Sign("dropped_error", "(", r"(?P<ignored>[.,(=&|+][ \r]*+\n\s*+[\w.]++\()|(?<=\t)(?P<call>[\w.]++\()"),
    Sign(
        "swallowed",
        "nil",
        r"(?P<ignored>[{}]\s*+return\b)|\breturn (?:[^\n]*, )?nil\b",
        replaces=r"(?<=return )err\r?$|, err\r?$",
    ),
    Sign("swallowed", "_", r"(?<![\w.])_ = err\b"),
    Sign("swallowed", "recover(", r"\bfunc\(\) \{\s*+(?:_ = )?recover\(\)\s*+\}"),
    Sign(
        "swallowed",
        "recover(",
        r"\bif \w++ := recover\(\); \w++ != nil \{\s*+(?:(?:s?log|fmt)\w*+\.(?!Fatal|Panic)[^\n]*+\s*+)?\}",
    ),
    Sign(
        "destruction",
        "remove drop flush delete",
        r"\bos\.Remove(?:All)?\(|\.(?P<call>DropTable|FlushAll|FlushDB|DeleteMany)\(|\.Delete\(&",
    ),
    Sign("lock", "lock( atomic.", r"\.R?Lock\(\)|\batomic\.(?:Add|Store|CompareAndSwap)\w++\("),
    Sign("transaction", "begin transaction withtx", r"\.(?:Begin(?:Txx?|x)?|Transaction|WithTx)\("),
    Sign(
        "authorisation",
        f'{ACCESS_WORDS} require ("/',
        rf"\bcsrf\.Protect\(|(?:(?P<route>\.{_VERBS}{PATH}),|\.(?:Use|With)\()[^\n{{\"]{{0,200}}?"
        # A wrapper of any name that is given a permission, such as `"orders:write"`, guards too.
        rf'(?:{GUARD_NAME}(?!\.)|\bRequire[A-Z]|, "\w++:\w++")',
    ),
    Sign(
        "injection",
        "sprintf",
        r'\bSprintf\("[^"\n]{0,300}?\b(?i:where|and|or) [\w.]++ ?= ?\'?%[sv]',
        replaces=r"\?|\$\d",
    ),
    Sign("injection", '"-c"', r'\bexec\.Command\w*+\((?:ctx, )?"(?:/bin/)?(?:ba)?sh", "-c", (?!"[^"\n]*+"\))'),
    Sign("protection_off", "checkorigin", r"\bCheckOrigin(?::| =) ++func\([^()]*+\) bool \{\s*+return true\b"),
    Sign("knows_tests", "testing. test.v", r'\bif (?:testing\.Testing\(\)|flag\.Lookup\("test\.v"\))'),
    Sign("debugger", "breakpoint", r"\bruntime\.Breakpoint\("),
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
