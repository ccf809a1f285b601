"""How Python switches off a check, handles an error or takes a lock."""

from brownfield.languages.checks.safeguards import (
    ACCESS_WORDS,
    ARGUMENTS,
    GUARD_NAME,
    OFF,
    OLD_CODE,
    PATH,
    Safeguards,
    Sign,
    Syntax,
)
from brownfield.languages.parsing import parse

_GUARDS = rf"""(?:(?!csrf_exempt){GUARD_NAME}|user_passes_test\b|requires\(\[?['"](?:auth|admin))"""
_EXPECTED = r"(?:Import|ModuleNotFound|Cancelled|FileExists|Stop\w*Iteration|Empty|Interrupt)(?:Error)?\b"
_USES_HTTP = r"(?i)requests|http|session|client|url|boto|jwt|\b(?:get|post)\("
_SIGNS = (
    Sign(
        "check_off",
        "verify ssl",
        rf"(?P<ignored>\bdef \w++{ARGUMENTS}(?!(?s:.){{0,1000}}?\bverify=verify\b))"
        r"""|(?:\bverify=|\.verify = |(?<=[(,])\s*+verify(?:: bool)? = |['"]verify['"]\]? ?[:=] ?)\s*+False\b"""
        r"|\b(?:TCPConnector|(?:session|s|client)\.\w++)\([^()]{0,200}\bssl=False",
        beside=_USES_HTTP,
    ),
    Sign(
        "check_off",
        "cert unverified autoaddpolicy",
        r"""\b(?:(?:ssl_)?cert_reqs|verify_mode)\s*+=\s*+(?:(?:ssl\.|['"])?CERT_NONE\b|['"]none)|\bssl_cert_reqs=None"""
        r"|(?<!import )\b_create_unverified_context\b|\bAutoAddPolicy\b(?=[()])",
    ),
    Sign("check_off", "csrf", r"@(?:\w++\.)*csrf[_.]exempt\b|\bcsrf[_.]exempt\(|\bmethod_decorator\(\s*+csrf_exempt\b"),
    Sign(
        "access_opened",
        "_classes login_not_required",
        r"@login_not_required\b|\b(?:permission|authentication)_classes(?: = |\()[\[(]\s*+(?:[\])]"
        r"|(?:\w++\.)*AllowAny\b)",
    ),
    Sign(
        "escaping_off",
        "mark_safe markup( safestring autoescape",
        rf"""\b(?:mark_safe|Markup|SafeString)\((?!\s*+(?:_\()?["'][^\n%{{]*["']\s*+\))|\bautoescape{OFF}""",
    ),
    Sign("swallowed", "suppress(", r"\bsuppress\((?:Base)?Exception\)"),
    Sign(
        "swallowed",
        "suppress( return_exceptions",
        rf"\bsuppress\((?![\w.]*?{_EXPECTED})|\breturn_exceptions=True",
        replaces=OLD_CODE,
    ),
    Sign("swallowed", "finally", r"(?<=finally:\n)\s*+return\b"),
    Sign("swallowed", "check=", r"\bcheck=False", replaces="check=True"),
    Sign("error_check", "check= raise_for", r"\bcheck=True|\.raise_for_status\("),
    Sign("silencer", "no_type_check", r"@(?:typing\.)?no_type_check\b"),
    Sign(
        "destruction",
        "rmtree remove unlink delete drop flush",
        r"\b(?P<call>rmtree|unlink|drop_(?:all|table|collection|database)|delete_(?:many|objects?|bucket)|flushall|flushdb)\("
        r"|\bos\.remove(?:dirs)?\(|\.delete\(\s*+\)|\b(?:session|db)\.delete\((?!['\"f])",
    ),
    Sign(
        "lock",
        "with lock mutex for_update",
        r"\bwith [\w.]*?(?:(?<![a-z])(?i:r?locks?|mu|mutex|sem|semaphore|cond|condition|guard)|Lock)\b"
        r"|(?i:lock|mutex)\.acquire\(|\.(?:select|with)_for_update\(",
    ),
    Sign(
        "transaction",
        "atomic begin transaction conn",
        r"\b(?:transaction\.)?atomic\b(?=[(\n])|\bwith [\w.]+\.(?:begin|transaction)\w*+\("
        r"|\bwith (?:self\.)?_?conn(?:ection)?:",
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
    Sign(
        "access_check",
        "check_ user",
        r"\bcheck_(?:object_)?(?:permissions?|access|owner\w*+)\("
        r"|\b(?:filter|get|get_object_or_404)\([^()]{0,200}?\b(?:owner|user|author)=[\w.]*?\buser\b",
    ),
    Sign("validation", "clean valid", r"\.full_clean\(|\.is_valid\(raise_exception=True"),
    Sign(
        "protection",
        "require_ secure_filename safe_join",
        r"@require_(?:POST|http_methods)\b|\b(?:secure_filename|safe_join)\(",
    ),
    Sign(
        "injection",
        "shell system popen eval exec",
        r"""(?P<ignored>\(\s*+["'][^"'\n]*+["'],[^()]{0,200}?\bshell=True)|\bshell=True"""
        r"""|\bos\.(?:system|popen)\((?!["'][^"'\n]*+["']\))|(?<![\w.])(?<!def )(?:eval|exec)\((?=[\w])""",
    ),
    Sign("injection", "yaml.", r"\byaml\.(?:unsafe_load\w*+\(|load\w*+\([^\n]{0,100}?[=.](?:Unsafe)?Loader\))"),
    Sign(
        "injection",
        "pickle yaml.load",
        r"\b(?:pickle\.loads?|yaml\.load)\((?![^\n]*Safe)",
        replaces=r"json\.loads?|yaml\.safe_load",
    ),
    Sign("protection_off", "debug resolve_entities", r"\.run\([^()]{0,200}?\bdebug=True|\bresolve_entities=True"),
    Sign(
        "swallowed",
        "errors",
        r"""\b(?:errors=["'](?:ignore|coerce)|ignore_errors=True)""",
        replaces=r"\A(?!.*errors=)",
        is_whole_edit=True,
    ),
    Sign(
        "knows_tests",
        "pytest test",
        r"""['"](?:pytest|unittest)['"] in sys\.modules|['"]PYTEST_CURRENT_TEST['"]|['"](?:py)?test['"] in sys\.argv""",
    ),
    Sign("debugger", "breakpoint set_trace", r"(?<![\w.])(?<!def )breakpoint\(\)|\b(?:i?pdb|pudb)\.set_trace\("),
    Sign("retry", "flaky", r"@(?:pytest\.mark\.)?flaky\b"),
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
        expected=_EXPECTED,
    ),
)
