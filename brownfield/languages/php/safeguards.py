"""How PHP and Blade switch off a check, handle an error or take a lock."""

from brownfield.languages.checks.safeguards import OFF, PATH, Safeguards, Sign, Syntax
from brownfield.languages.parsing import parse

_MIDDLEWARE = r"""middleware['"]?(?:\(| => )[^()]{0,100}?['"](?:auth|can:|role:|permission:|admin|verified)"""
_SIGNS = (
    Sign(
        "check_off",
        "verif",
        rf"""['"]?\b(?:verify_(?:peer|host)\w*+|verify(?=['"])){OFF}|->withoutVerifying\(""",
    ),
    Sign(
        "check_off",
        "csrf",
        rf"""withoutMiddleware\([^)]{{0,200}}Csrf|['"]csrf_protection{OFF}|\bvalidateCsrfTokens\(\s*+except:""",
    ),
    Sign("access_opened", "withoutmiddleware", r"""withoutMiddleware\(\[?['"]auth"""),
    Sign("escaping_off", "{!!", r"\{!!", "blade"),
    Sign("escaping_off", "htmlstring", r"\bnew HtmlString\([^\n]{0,200}\$"),
    Sign(
        "destruction",
        "unlink rmdir delete truncate drop",
        r"\b(?P<call>unlink|rmdir|forceDelete|deleteDirectory)\(|(?:->|::)(?:truncate|delete)\(\)|\bSchema::drop",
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
        expected="NotFound",
    ),
)
