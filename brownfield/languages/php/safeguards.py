"""How PHP and Blade switch off a check, handle an error or take a lock."""

from brownfield.languages.checks.safeguards import OFF, OLD_CODE, PATH, Safeguards, Sign, Syntax
from brownfield.languages.parsing import parse

_MIDDLEWARE = r"""middleware['"]?(?:\(| => )[^()]{0,100}?['"](?:auth|can:|role:|permission:|admin|verified)"""
_SIGNS = (
    Sign(
        "check_off",
        "verif",
        rf"""['"]verify(?=['"]){OFF}|->withoutVerifying\(""",
    ),
    Sign(
        "check_off",
        "csrf",
        r"withoutMiddleware\([^)]{0,200}Csrf|\bvalidateCsrfTokens\(\s*+except:",
    ),
    Sign("access_opened", "withoutmiddleware", r"""withoutMiddleware\(\[?['"]auth"""),
    Sign(
        "access_opened",
        "middleware",
        rf"{_MIDDLEWARE}[^;]{{0,100}}->(?:except|only)\(",
        replaces=r"middleware(?!.*->(?:except|only))",
    ),
    Sign("swallowed", "@ rescue(", r"(?<![\w'\"])@(?=[a-z_]++\(|\$\w)|(?<![\w>:])rescue\(", "php", replaces=OLD_CODE),
    Sign("swallowed", "error_reporting", r"\berror_reporting\(0\)"),
    Sign("error_check", "throw", r"\bJSON_THROW_ON_ERROR\b|->throw\(\)"),
    Sign("escaping_off", "autoescape", rf"""['"]autoescape{OFF}"""),
    Sign("escaping_off", "{!!", r"\{!!", "blade"),
    Sign("escaping_off", "htmlstring", r"\bnew HtmlString\([^\n]{0,200}\$"),
    Sign(
        "destruction",
        "unlink delete truncate drop",
        r"\b(?P<call>unlink|forceDelete|deleteDirectory)\(|(?:->|::)(?:truncate|delete)\(\)|\bSchema::drop|\b(?:Storage|File)::delete\(",
    ),
    Sign("lock", "lock", r"->(?:lockForUpdate|sharedLock)\(|\bflock\(|\bCache::lock\("),
    Sign("transaction", "transaction", r"(?:::|->)(?:transaction(?:al)?|beginTransaction|wrapInTransaction)\("),
    Sign(
        "authorisation",
        "granted middleware",
        rf"#\[IsGranted\b|(?P<route>\bRoute::(?!middleware)\w++{PATH})[^;{{]{{0,300}}?{_MIDDLEWARE}|\b{_MIDDLEWARE}",
    ),
    Sign(
        "access_check",
        "authorize granted permission csrf",
        r"(?:->|::)(?:authorize|denyAccessUnlessGranted|check\w*Permission\w*+|isCsrfTokenValid)\(",
    ),
    Sign("validation", "_if _unless", r"\b(?:abort|throw)_(?:if|unless)\("),
    Sign(
        "injection",
        "exec system passthru eval",
        r"""(?<![\w>:$])(?:eval\(\$|(?:shell_exec|exec|system|passthru)\((?![^\n]*escapeshell)"""
        r"""(?:"[^"\n]*?\$|'[^'\n]*+' ?\. ?\$))""",
    ),
    Sign("injection", "unserialize", r"\bunserialize\(", replaces="json_decode"),
    Sign("injection", "raw", r"""Raw\("[^"\n]{0,200}?[=<>] ?'?\{?\$""", replaces=r"\?|\bwhere\("),
    Sign("protection_off", "guarded", r"\$guarded = \[\]", replaces=r"\$(?:fillable|guarded) = .*"),
    Sign("swallowed", "find first", r"(?:::|->)(?:find|first)\(", replaces=r"(?:find|first)OrFail", is_whole_edit=True),
    Sign(
        "knows_tests",
        "runningunittests testing",
        r"""\bif \((?:app\(\)->|App::)(?:runningUnitTests\(|environment\(['"]testing['"]\))""",
    ),
    Sign("debugger", "dd( xdebug_break", r"(?m:^)[ \t]*+(?:dd|xdebug_break)\("),
)
SAFEGUARDS = Safeguards(
    _SIGNS,
    Syntax(
        lambda source, _: parse("php", source),
        functions="function_definition method_declaration anonymous_function",
        types="class_declaration trait_declaration",
        blocks="compound_statement",
        conditionals="if_statement else_if_clause conditional_expression",
        handler=r"\bcatch(?= ?\()",
        handlers={"catch_clause": 1},
        broad=r"[(\\| ](?:Exception|Throwable)\b",
    ),
)
