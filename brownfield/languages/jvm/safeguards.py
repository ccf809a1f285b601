"""How Java, Kotlin and Scala switch off a check, handle an error or take a lock."""

from tree_sitter import Node

from brownfield.languages.checks.safeguards import ARGUMENTS, OLD_CODE, Safeguards, Sign, Syntax
from brownfield.languages.parsing import parse

_GRAMMARS = {"kt": "kotlin", "kts": "kotlin", "scala": "scala", "sc": "scala"}
_SIGNS = (
    Sign(
        "check_off",
        "verifier trust endpointidentification",
        r"\b(?:NoopHostnameVerifier|InsecureTrustManagerFactory|TrustAllStrategy)(?:\.INSTANCE|\()"
        r"|[hH]ostnameVerifier\s*+[({=][^;]{0,100}->\s*+true\b|\.ALLOW_ALL_HOSTNAME_VERIFIER\b"
        r"|HostnameVerifier\(\) \{[^{}]{0,200}\{\s*+return true\b|\bloadTrustMaterial\([^;]{0,100}->\s*+true\b"
        r'|\bsetEndpointIdentificationAlgorithm\((?:null|"")\)'
        rf"|\bcheckServerTrusted{ARGUMENTS}[\w\s]{{0,60}}+(?:\{{\s*+\}}|= Unit)",
    ),
    Sign("check_off", "csrf", r"\bcsrf\s*+(?:\(\)\s*+\.|[({][^;()]{0,80}?)(?:disable|ignoring\w++)\b"),
    Sign("access_opened", "permitall", r"@PermitAll\b"),
    Sign(
        "access_opened",
        "permitall",
        r'\.permitAll\(|@PreAuthorize\("permitAll',
        replaces=r"(?:authenticated|has(?:Any)?(?:Role|Authority)|isAuthenticated)\([^()]*+\)",
    ),
    Sign(
        "access_opened",
        "authenticated",
        r'(?:@PreAuthorize\("isA|\.a)uthenticated\(',
        replaces=r"has(?:Any)?(?:Role|Authority)\([^()]*+\)",
    ),
    Sign(
        "silencer",
        "suppress nowarn",
        r"@(?:file:|[\w.]+\.)?(?:Suppress(?:Warnings|FBWarnings|Lint)?|nowarn)\b",
    ),
    Sign("swallowed", "runcatching", r"(?m:^)[ \t]*+runCatching \{[^{}]{0,400}\}(?!\s*+\.)"),
    Sign(
        "swallowed",
        "runcatching try( exceptionally onerror",
        rf"\brunCatching \{{[^{{}}]{{0,400}}\}}\s*+\.getOr(?:Null|Default)\(|\bTry{ARGUMENTS}\.(?:toOption"
        rf"|getOrElse\((?!throw))"
        r"|\.(?:exceptionally|onErrorResume)\(\w++ -> (?:null|\w++\.empty\(\))\)|\.onError(?:Return|Complete)\(",
        replaces=OLD_CODE,
    ),
    Sign("unwritten", "todo(", r"\bTODO\("),
    Sign(
        "destruction",
        "delete",
        r"\b(?:Files\.delete\w*+|FileUtils\.(?:delete|forceDelete)\w*+|(?P<call>deleteRecursively|delete(?:All|By)\w*+))\(|\.delete\(\);",
    ),
    Sign(
        "lock",
        "synchronized lock andget getand",
        r"\.(?:\w+AndGet|getAnd\w++)\(|\bsynchronized\b|@Synchronized\b|\.lock\(\)|\.withLock\b|@Lock\(",
    ),
    Sign(
        "transaction",
        "transaction",
        r"@Transactional\b(?!\(readOnly)|\btransaction ?\{|\.beginTransaction\(|Template\.execute",
    ),
    Sign(
        "authorisation",
        "authorize secured roles deny requires authenticate hasrole hasauthority",
        r"@(?:PreAuthorize|PostAuthorize|Secured|RolesAllowed|DenyAll|Requires(?:Permissions|Roles|Authentication)|Authenticated)\b"
        r"""(?!\("permitAll)|(?P<route>Matchers\([^()]{0,200}+\))\s*+\.(?:authenticated|has(?:Any)?(?:Role|Authority))\("""
        r'|\bauthenticate(?:\("[^()]*+\))? \{',
    ),
    Sign("access_check", "check", r"\.check(?:Permission|Admin|Access|Owner)\w*+\("),
    Sign(
        "validation",
        "valid check require assert",
        r"@Valid(?:ated)?\b|\bcheck(?:Argument|State)\(|\b(?:Assert|Validate)\.(?:isTrue|state|hasText|notEmpty)\("
        r"|(?m:^)[ \t]*+(?:require|check)\(",
    ),
    Sign("injection", "exec", r'\bgetRuntime\(\)\.exec\("[^"\n]*+" ?\+'),
    Sign("swallowed", "orelse", r"\.orElse\(null\)", replaces=r"\.orElseThrow\(.*", is_whole_edit=True),
    Sign("retry", "retry", r"@(?:RetryingTest|RepeatedIfExceptionsTest|FlakyTest)\b|\bretryAnalyzer ?="),
)


def _parse(source: bytes, extension: str) -> Node:
    return parse(_GRAMMARS.get(extension, "java"), source)


SAFEGUARDS = Safeguards(
    _SIGNS,
    Syntax(
        _parse,
        functions="method_declaration constructor_declaration function_declaration function_definition",
        types="class_declaration interface_declaration object_declaration class_definition object_definition",
        blocks="block constructor_body function_body statements indented_block",
        conditionals="if_statement if_expression ternary_expression",
        handler=r"\bcatch(?= ?\()|\bcase (?=NonFatal|\w++ ?: ?\w*(?:Exception|Throwable))",
        handlers={"catch_clause": 1, "catch_block": 1, "case_clause": 3},
        broad=r"\b(?:(?:Runtime)?Exception|Throwable|NonFatal)\b(?!.* if )",
        expected=r"(?:Interrupted|ClassNotFound|NoSuch(?:Method|Field)|Cancellation)Exception",
    ),
)
