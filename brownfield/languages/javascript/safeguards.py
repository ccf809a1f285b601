"""How JavaScript and TypeScript switch off a check, handle an error or take a lock."""

from typing import TYPE_CHECKING

from brownfield.languages.checks.safeguards import (
    ACCESS_WORDS,
    GUARD_NAME,
    OFF,
    OLD_CODE,
    ON,
    PATH,
    Safeguards,
    Sign,
    Syntax,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_NOT_A_LITERAL = r"""\s*+(?!(?:"[^"\n]*+"|'[^'\n]*+'|`[^`$]*+`)(?!\s*+\+))"""
_IGNORES = r"\(\w*+\) => (?:\{\s*+\}|null|undefined)\)"
_SIGNS = (
    Sign(
        "check_off",
        "checkorigin checkserveridentity",
        rf"\bcheckOrigin{OFF}|\bcheckServerIdentity(?::\s*+\(\)\s*+=>|\(\))\s*+(?:undefined|null|\{{\s*+\}})",
    ),
    Sign("access_opened", "publicprocedure", r"\bpublicProcedure\b", replaces=r"\b(?!public)\w+Procedure\b"),
    Sign("access_opened", "@public @skipauth @allowanon", r"@(?:Public|SkipAuth|AllowAnonymous)\("),
    Sign(
        "escaping_off",
        "html bypasssecurity",
        r"\bdangerouslySetInnerHTML\s*+[=:]|\bbypassSecurityTrust\w++\(|\bv-html=|\{@html\b|\bset:html="
        rf"|\.(?:inner|outer)HTML\s*+\+?=(?!=){_NOT_A_LITERAL}"
        rf"|(?:\.insertAdjacentHTML\([^,()]{{1,20}},|\bunsafeHTML\(){_NOT_A_LITERAL}",
    ),
    Sign("escaping_off", ".html(", r"\.html\(", replaces=r"\.text\("),
    Sign("escaping_off", "document.write", rf"\bdocument\.write(?:ln)?\({_NOT_A_LITERAL}"),
    Sign(
        "swallowed",
        "catch then error",
        r"\.catch\((?:(?:_\.)?noop|console\.\w++)\)|\bcatchError\(\(\w*+\) => (?:EMPTY|of\((?:\[\]|null"
        r"|undefined|false)?\))\)"
        rf"|\.then\([\w.]++, {_IGNORES}",
        replaces=OLD_CODE,
    ),
    Sign("swallowed", "error", rf"""\.on\(['"]error['"], (?:{_IGNORES}|noop\))"""),
    Sign("swallowed", "allsettled", r"(?m:^)[ \t]*+await Promise\.allSettled\(", replaces=r"\ball\("),
    Sign(
        "error_check", "err .ok", r"\bif \((?:err|error|![\w.]+\.ok)\)(?=\s*+\{?\s*+(?:throw\b|(?:return )?\w++\(err))"
    ),
    Sign("escaping_off", "escape safestring", rf"\bautoescape{OFF}|\bnoEscape{ON}|\bnew (?:Handlebars\.)?SafeString\("),
    Sign(
        "destruction",
        "rm rimraf unlink remove emptydir del drop flush destroy truncate",
        r"\b(?P<call>rm(?:Sync)?|rmdirSync|unlink(?:Sync)?|rimraf|deleteMany|dropTable|dropDatabase|flush[aA]ll|flush[dD]b)\("
        r"|\.(?:destroy\(\{\s*+(?:where|truncate)|truncate\(\)|del\(\)|delete\(\{\s*+where)"
        r"|\b(?:fse?\.(?:remove|emptyDir)(?:Sync)?|(?:db|tx)\.delete)\(",
    ),
    Sign("lock", "exclusive lock mutex", r"\b\w++\.runExclusive\(|\bwithLock\(|(?i:lock|mutex)\.acquire\("),
    Sign("transaction", "transaction", r"\.\$?(?:transaction|(?:begin|start|with)Transaction)\(|@Transactional\b"),
    Sign(
        "authorisation",
        f"{ACCESS_WORDS} guard",
        r"@(?:UseGuards|Roles|Authorized|Auth|HasPermission|RequirePermissions?)\("
        r"|\b(?:export default|export const \w++ =) with(?:Auth|Admin|Role|Permission)\w*+\("
        rf"|(?:(?P<route>\.(?:get|post|put|patch|delete|all|route){PATH})(?:,|\)\s*+\.\w++\()|\.use\()(?:[^{{;=()'\"]|['\"][^'\"\n]*+['\"]|\(\)){{0,200}}?"
        rf"{GUARD_NAME}(?=\s*+[,(\]]|\s*+\)(?<!outes\))(?<!outer\)))"
        rf"|\b(?:preHandler|onRequest|canActivate):\s*+\[?\s*+[\w.]*?{GUARD_NAME}",
    ),
    Sign(
        "access_check",
        "auth login admin permission access owner",
        r"(?m:^)[ \t]*+(?:await )?(?:[\w.]+\.)?(?:check|require|assert|ensure)"
        r"(?:Auth|Login|Admin|Permission|Access|Owner)\w*+\(",
    ),
    Sign("protection_off", "as", r"\bas [A-Z]", replaces=r"\b\w*[sS]chema\.parse\b"),
    Sign(
        "unawaited", "(", r"(?m:^)[ \t]*+(?:void )?(?!await\b)[\w.]++\(", replaces=r"\A\s*+await ", is_whole_edit=True
    ),
    Sign("protection", "helmet", r"\.(?:use|register)\(helmet\b"),
    Sign(
        "injection", "exec", r"(?<![\w.])exec(?:Sync|Async)?\(`[^`]{0,300}?\$\{", replaces=r"\b(?:execFile|spawn)\w*+"
    ),
    Sign(
        "injection",
        "eval rawunsafe",
        rf"(?<![\w.$])eval\({_NOT_A_LITERAL}|\$(?:query|execute)RawUnsafe\(`[^`]{{0,500}}?\$\{{",
    ),
    Sign("injection", "function(", r"\bnew Function\(", replaces=r"JSON\.parse"),
    Sign(
        "protection_off",
        "isolation integration websecurity contentsecurity",
        rf"\b(?:contextIsolation|webSecurity|contentSecurityPolicy){OFF}|\bnodeIntegration{ON}",
    ),
    Sign(
        "silencer",
        "any",
        r"(?<!undefined )(?<!null )\bas any\b",
        "typescript",
        replaces=r"\A(?!.*\bany\b)",
        is_whole_edit=True,
    ),
    Sign(
        "knows_tests",
        "test jest",
        r"""\bif \((?:process\.env\.(?:NODE_ENV ===? ['"]test['"]|JEST_WORKER_ID|VITEST)"""
        r"""|import\.meta\.env\.MODE ===? ['"]test['"])""",
    ),
    Sign("debugger", "debugger", r"(?m:^)[ \t]*+debugger;?(?=\r?\n)"),
    Sign("retry", "retry retries", r"\b(?:jest\.retryTimes|this\.retries)\((?!0)|(?<=['\"`], )\{ retr(?:y|ies): [1-9]"),
)


def _parse(source: bytes, extension: str) -> "Node":
    from brownfield.languages.javascript.components import COMPONENT_EXTENSIONS, scripts_of
    from brownfield.languages.javascript.syntax import parse_script

    if extension in COMPONENT_EXTENSIONS:
        source, extension, _ = scripts_of(source, extension)
    return parse_script(source, extension).root


SAFEGUARDS = Safeguards(
    _SIGNS,
    Syntax(
        _parse,
        functions="function_declaration generator_function_declaration function_expression arrow_function "
        "method_definition",
        types="class_declaration abstract_class_declaration",
        blocks="statement_block",
        conditionals="if_statement ternary_expression",
        annotations="decorator",
        handler=r"\bcatch\b",
        handlers={"catch_clause": 1, "call_expression": 0},
        broad="catch",
        is_untyped=True,
        expected=r"\.play\(\)\.catch",
    ),
)
