"""How C# and Razor switch off a check, handle an error or take a lock."""

from brownfield.languages.checks.safeguards import OLD_CODE, PATH, Safeguards, Sign, Syntax
from brownfield.languages.parsing import parse

_SIGNS = (
    Sign(
        "check_off",
        "certificate",
        r"Certificate\w*ValidationCallback\s*+\+?=[^;]{0,200}(?:=>\s*+|return )true\b"
        r"|\bDangerousAcceptAnyServerCertificateValidator\b",
    ),
    Sign("check_off", "antiforgery", r"[\[ ]IgnoreAntiforgeryToken\b|\.DisableAntiforgery\("),
    Sign("access_opened", "allowanonymous", r"(?<!\.)\bAllowAnonymous\b"),
    Sign("access_opened", "allowanonymous", r"\.AllowAnonymous\(", replaces=OLD_CODE),
    Sign("access_opened", "authorize", r"\bAuthorize(?=[\],])", replaces=r"Authorize\([^()]*(?:Roles|Policy)[^()]*+\)"),
    Sign("error_check", "ensuresuccess", r"\.EnsureSuccessStatusCode\("),
    Sign(
        "escaping_off", "html.raw htmlstring markupstring", r"\bHtml\.Raw\(|\bnew HtmlString\((?!\")|\(MarkupString\)"
    ),
    Sign(
        "silencer",
        "disable suppressmessage excludefromcodecoverage",
        r"#pragma warning disable\b|#nullable disable\b|SuppressMessage\(|[\[.]ExcludeFromCodeCoverage\b",
    ),
    Sign("constant_guard", "#if", r"#if false\b"),
    Sign(
        "destruction",
        "delete removerange",
        r"\b(?:File|Directory)\.Delete\(|\.(?P<call>ExecuteDelete|EnsureDeleted|DeleteMany)(?:Async)?\("
        r"|(?i:db|context)\.(?:\w++\.)?RemoveRange\(",
    ),
    Sign(
        "lock",
        "lock wait monitor",
        r"\block ?\(|(?i:lock|sem|mutex|gate)\w*+\.Wait(?:Async|One)?\(|\.(?:LockAsync|Enter\w+Lock)\("
        r"|\bMonitor\.Enter\("
        r"|\bInterlocked\.\w++\((?:ref )?",
    ),
    Sign("transaction", "transaction", r"\.BeginTransaction(?:Async)?\(|\bnew TransactionScope\b"),
    Sign(
        "authorisation",
        "authoriz antiforgery",
        r"(?:\[|, )(?:Authorize|(?:Auto)?ValidateAnti[fF]orgeryToken)\b|\.Use(?:Authorization|Antiforgery)\("
        rf"|(?P<route>\.Map\w++{PATH})[^;]{{0,300}}?\.RequireAuthorization\(",
    ),
    Sign("validation", "throwif guard.", r"Exception\.ThrowIf(?!Null\b|Cancel|Disposed)\w++\(|\bGuard\.Against\."),
    Sign("injection", "sqlraw", r'SqlRaw(?:Async)?\(\s*+(?:\$@?"[^"]{0,500}?\{|"[^"\n]*+" ?\+ ?\w)'),
    Sign("injection", "typenamehandling", r"\bTypeNameHandling\.(?:All|Auto|Objects)\b"),
    Sign("protection_off", "dtdprocessing", r"\bDtdProcessing\.Parse\b"),
    Sign(
        "unawaited",
        "(",
        r"(?m:^)[ \t]*+(?:_ = )?(?!await\b)[\w.]++\(",
        replaces=r"\A\s*+await |(?<=\))\.ConfigureAwait\(\w++\)(?=;)",
        is_whole_edit=True,
    ),
    Sign("debugger", "debugger.", r"\bDebugger\.(?:Break|Launch)\("),
    Sign("retry", "retry", r"(?:\[|, )Retry(?:Fact|Theory)?\b"),
)
SAFEGUARDS = Safeguards(
    _SIGNS,
    Syntax(
        lambda source, _: parse("csharp", source),
        functions="method_declaration constructor_declaration local_function_statement property_declaration",
        types="class_declaration record_declaration struct_declaration interface_declaration",
        blocks="block arrow_expression_clause",
        conditionals="if_statement conditional_expression",
        handler=r"\bcatch\b",
        handlers={"catch_clause": 1},
        broad=r"catch\s*+(?:\((?:System\.)?Exception\b[ \w]*+\))?$",
        expected=r"(?:Canceled|ObjectDisposed)Exception",
    ),
)
