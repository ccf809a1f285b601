"""How Python switches off a check, handles an error or takes a lock."""

from brownfield.languages.checks.safeguards import ACCESS_WORDS, ARGUMENTS, OFF, PATH, Safeguards, Sign, Syntax
from brownfield.languages.parsing import parse

_GUARDS = (
    r"(?:\w*(?:login|permissions?|staff_member|staff|superuser|auth|admin|jwt|roles?|token)_required|user_passes_test"
    r"|requires?_(?:auth|login|admin|role|permission|sudo|scope)\w*+|authori[sz]e\w*+|authed_only|admins?_only"
    r"|authenticated|csrf_protect)\b"
)
_SIGNS = (
    Sign(
        "check_off",
        "verif cert check_hostname",
        rf"(?P<ignored>\bdef \w++{ARGUMENTS})"
        r"""|(?:\bverify=|\.verify = |(?<=[(,] )verify = |['"]verify['"]\]? ?[:=] ?)\s*+False\b"""
        rf"""|['"]?\b(?:verify_(?:ssl|certs|signature|exp)|ssl_verify|validate_certs?|check_hostname){OFF}"""
        r"""|\b(?:cert_reqs|verify_mode)\s*+=\s*+(?:ssl\.|['"])?CERT_NONE\b|\bssl\._create_unverified_context\b""",
    ),
    Sign("check_off", "ssl=false autoaddpolicy", r"\bTCPConnector\([^()]{0,200}\bssl=False|\bAutoAddPolicy\b(?=[()])"),
    Sign(
        "check_off",
        "csrf",
        r"@(?:\w++\.)*csrf[_.]exempt\b|\bcsrf[_.]exempt\(|\bmethod_decorator\(\s*+csrf_exempt\b"
        rf"""|['"]?\bWTF_CSRF_(?:ENABLED|CHECK_DEFAULT){OFF}""",
    ),
    Sign(
        "access_opened",
        "permission_classes login_not_required",
        r"@login_not_required\b|\bpermission_classes(?: = |\()[\[(]\s*+(?:[\])]|(?:\w++\.)*AllowAny\b)",
    ),
    Sign(
        "escaping_off",
        "mark_safe markup( autoescape",
        rf"""\b(?:mark_safe|Markup)\((?!\s*+(?:_\()?["'][^\n%{{]*["']\s*+\))|\bautoescape{OFF}""",
    ),
    Sign("swallowed", "suppress(", r"\bsuppress\((?:Base)?Exception\)"),
    Sign(
        "destruction",
        "rmtree remove unlink delete drop flush",
        r"\b(?P<call>rmtree|unlink|drop_(?:all|table|collection|database)|delete_many|flushall|flushdb)\("
        r"|\bos\.remove(?:dirs)?\(|\.delete\(\s*+\)",
    ),
    Sign(
        "lock",
        "lock mutex semaphore for_update",
        r"\bwith [\w.]*?(?<![a-z])(?i:r?lock|mutex|semaphore)\b"
        r"|(?i:lock|mutex)\.acquire\(|\.(?:select|with)_for_update\(",
    ),
    Sign(
        "transaction",
        "atomic begin transaction",
        r"\b(?:transaction\.)?atomic\b(?=[(\n])|\bwith [\w.]+\.(?:begin|transaction)\w*+\(",
    ),
    Sign(
        "authorisation",
        ACCESS_WORDS,
        rf"@(?:\w++\.)*(?:method_decorator\(\s*+\[?)?{_GUARDS}|(?P<route>\b(?:re_)?path{PATH}),\s*+{_GUARDS}"
        r"|\b(?:LoginRequired|PermissionRequired|UserPassesTest)Mixin(?=,\s*+[\w.]++[,\s\w.]*+\):)"
        r"|\bpermission_classes(?: = |\()[\[(]\s*+(?!(?:\w++\.)*AllowAny)\w"
        r"|\b(?:Depends|Security)\(\s*+[\w.]*?(?:current_\w*user|auth(?!or\b)|verify_|require_|admin)"
        r"""|['"][\w.]+\.(?:CsrfView|LoginRequired)Middleware['"]|\bCSRFProtect\(""",
    ),
    Sign("access_check", "check_", r"\bcheck_(?:object_)?(?:permissions?|access|owner\w*+)\("),
)
SAFEGUARDS = Safeguards(
    _SIGNS,
    Syntax(
        lambda source, _: parse("python", source),
        functions="function_definition",
        types="class_definition",
        blocks="block",
        conditionals="if_statement elif_clause conditional_expression if_clause",
        annotations="decorator",
        handler=r"\bexcept\b",
        handlers={"except_clause": 1, "except_group_clause": 1},
        broad=r"except\s*+:|\b(?:Base)?Exception\b",
        expected=r"(?:Import|NotFound|Key|Index|Attribute|Lookup|Cancelled|Exists?|Stop\w*Iteration|Empty|Interrupt)"
        r"(?:Error)?\b",
    ),
)
