"""How Java, Kotlin and Scala switch off a check, handle an error or take a lock."""

from tree_sitter import Node

from brownfield.languages.checks.safeguards import ARGUMENTS, Safeguards, Sign, Syntax
from brownfield.languages.parsing import parse

_GRAMMARS = {"kt": "kotlin", "kts": "kotlin", "scala": "scala", "sc": "scala"}
_SIGNS = (
    Sign(
        "check_off",
        "verifier trust",
        r"\b(?:NoopHostnameVerifier|InsecureTrustManagerFactory|TrustAllStrategy)(?:\.INSTANCE|\()"
        r"|[hH]ostnameVerifier\s*+[({=][^;]{0,100}->\s*+true\b|\.ALLOW_ALL_HOSTNAME_VERIFIER\b"
        rf"|\bcheckServerTrusted{ARGUMENTS}[\w\s]{{0,60}}+(?:\{{\s*+\}}|= Unit)",
    ),
    Sign("check_off", "csrf", r"\bcsrf\s*+(?:\(\)\s*+\.|[({][^;()]{0,80}?)(?:disable|ignoring\w++)\b"),
    Sign("access_opened", "permitall", r"@PermitAll\b|(?P<was>\.anyRequest\(\))\s*+\.permitAll\("),
    Sign(
        "silencer",
        "suppress nowarn",
        r"@(?:file:)?(?:Suppress(?:Warnings|FBWarnings|Lint)?|nowarn)\b",
    ),
    Sign("swallowed", "runcatching", r"(?m:^)[ \t]*+runCatching \{[^{}]{0,400}\}(?!\s*+\.)"),
    Sign("unwritten", "todo(", r"\bTODO\("),
    Sign(
        "destruction",
        "delete",
        r"\b(?:Files\.delete\w*+|FileUtils\.(?:delete|forceDelete)\w*+|(?P<call>deleteRecursively|deleteAll\w*+))\(",
    ),
    Sign("lock", "synchronized lock", r"\bsynchronized\b|@Synchronized\b|\.lock\(\)|\.withLock\b|@Lock\("),
    Sign(
        "transaction",
        "transaction",
        r"@Transactional\b(?!\(readOnly)|\btransaction ?\{|\.beginTransaction\(|Template\.execute",
    ),
    Sign(
        "authorisation",
        "authorize secured roles requires authenticated hasrole hasauthority",
        r"@(?:PreAuthorize|PostAuthorize|Secured|RolesAllowed|Requires(?:Permissions|Roles|Authentication)|Authenticated)\b"
        r"""(?!\("permitAll)|(?P<route>Matchers\([^()]{0,200}+\))\s*+\.(?:authenticated|has(?:Any)?(?:Role|Authority))\(""",
    ),
    Sign("access_check", "check", r"\.check(?:Permission|Admin|Access|Owner)\w*+\("),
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
        expected=r"(?:Interrupted|NumberFormat|ClassNotFound|NoSuch\w++|Cancellation)Exception",
    ),
)
