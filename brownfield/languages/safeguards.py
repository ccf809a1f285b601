"""How each language switches off a check, swallows an error, stubs a function or takes a lock.

The patterns are searched for in text without comments. A match counts where it starts in code or at the opening quote
of a string, such as a key in a table of options, and never inside a string.
"""

from typing import Literal, NamedTuple

Kind = Literal["check_off", "escaping_off", "silencer", "constant_guard", "swallowed", "stub", "lock", "authorisation"]


class Sign(NamedTuple):
    """One way to write something that the verdict looks for.

    A group `call` in the pattern is a call whose error is dropped, which is ordinary unless it was checked before.
    A group `ignored` passes over text in which the rest of the pattern means nothing.
    """

    kind: Kind
    name: str  # what a finding calls it
    pattern: str


_SCRIPT = "javascript typescript vue svelte astro"
_JVM = "java kotlin scala"
_BRACES = f"{_SCRIPT} {_JVM} csharp php swift c cpp go rust"
_JINJA = "html jinja twig"

_IS = r"""['"]?\]?[ \t]*+(?:=>|=(?!=)|:|\(|,)\s*+"""
_OFF = rf"""{_IS}['"]?(?i:false|0)\b(?!\.)"""
_ON = rf"{_IS}(?i:true)\b"
_ARGUMENTS = r"\((?:[^()]|\([^()]{0,200}+\)){0,400}+\)"
_CONSTANT = r"""(?:(?i:true|false|null|none|nil|undefined|nullptr)\b|-?\d++\b|""|''|\[\]|\{\}|Ok\((?:\(\)|true)\))"""
_END = r"[ \t]*+(?=[;}\r\n]|\Z)"
_GIVES_UP = rf"(?:return(?:[ \t]++{_CONSTANT})?|continue){_END};?"
_NOT_WRITTEN = (
    r"(?:throw (?:new )?\\?(?:NotImplemented|UnsupportedOperation)\w*+|todo!|unimplemented!|TODO\("
    r"""|(?:throw new \\?\w++|panic!?|fatalError)\(['"](?i:todo|not (?:yet )?implemented|unimplemented))"""
)
_NOT_A_FUNCTION = r"(?![^\n(]{0,200}?\b(?:if|else|for|foreach|while|switch|catch|when|match|guard|case|using|lock)\b)"
_CONDITION = r"\b(?:if|elif|elsif|elseif|unless|guard)\b"
_TRUE, _FALSE = r"(?:true|True|TRUE)\b", r"(?:false|False|FALSE)\b"
_AND, _OR = r"(?:&&|\band\b)", r"(?:\|\||\bor\b)"
_CLOSES_TEST = r"[ \t]*+(?:[):{\r\n]|then\b|else\b)"
# Python code catches these to ask a question or to stop waiting, rather than to hide a failure.
_EXPECTED = (
    r"(?![ (]*+[\w.]*?(?:Import|NotFound|Key|Index|Attribute|Lookup|Cancelled|Exist|Stop\w*Iteration|Empty)"
    r"(?:Error)?\b)"
)
_NOT_CLEANING_UP = r"(?<!\.cancel\(\))(?<!\.close\(\))"


def _named(names: str) -> str:
    """A pattern for any of these names, bare or as a quoted key."""
    return rf"""['"]?\b(?:{names})"""


def _any(*patterns: str) -> str:
    return "|".join(patterns)


_CERTIFICATES = (
    (
        "python",
        _any(
            rf"(?P<ignored>\bdef \w++{_ARGUMENTS})",
            r"""(?:\bverify=|\.verify = |['"]verify['"]\]? ?[:=] ?)False\b""",
            _named("verify_ssl|ssl_verify|verify_certs|validate_certs?|check_hostname") + _OFF,
            r"\b(?:cert_reqs|verify_mode)\s*+=\s*+(?:ssl\.)?CERT_NONE\b|\bssl\._create_unverified_context\b",
            r"\bTCPConnector\([^()]{0,200}\bssl=False|\bAutoAddPolicy\(",
        ),
    ),
    (_SCRIPT, _named("rejectUnauthorized|strictSSL|NODE_TLS_REJECT_UNAUTHORIZED") + _OFF),
    ("go", rf"\bInsecureSkipVerify{_ON}|\bInsecureIgnoreHostKey\("),
    ("ruby", rf"\bverify_(?:mode|ssl){_IS}(?:OpenSSL::SSL::VERIFY_NONE|false)|\b(?:ssl_verify\w*+|verify): false"),
    ("php", _named(r"CURLOPT_SSL_VERIFY(?:PEER|HOST)|verify_peer\w*+|verify(?=')") + _OFF + r"|->withoutVerifying\("),
    ("c cpp", r"\bCURLOPT_SSL_VERIFY(?:PEER|HOST),\s*+(?:0L?|false)\b|_set_verify\(\w++,\s*+SSL_VERIFY_NONE"),
    ("rust", r"\bdanger_accept_invalid_(?:certs|hostnames)\(true\)|\bset_verify\(SslVerifyMode::NONE"),
    (
        _JVM,
        _any(
            r"\b(?:NoopHostnameVerifier|InsecureTrustManagerFactory|TrustAllStrategy)(?:\.INSTANCE|\()",
            r"[hH]ostnameVerifier\s*+[({=][^;\n]{0,100}->\s*+true\b|\.ALLOW_ALL_HOSTNAME_VERIFIER\b",
            rf"\bcheckServerTrusted{_ARGUMENTS}[\w\s]{{0,60}}+\{{\s*+\}}",
        ),
    ),
    (
        "csharp",
        r"Certificate\w*ValidationCallback\s*+\+?=[^;]{0,200}(?:=>\s*+|return )true\b"
        r"|\bDangerousAcceptAnyServerCertificateValidator\b",
    ),
    ("swift", r"\bDisabled(?:Trust)?Evaluator\(|\bcertificateVerification\s*+[:=]\s*+\.none\b"),
)
_CSRF = (
    ("python", r"@(?:\w++\.)*csrf[_.]exempt\b|\bcsrf_exempt\(|\bmethod_decorator\(csrf_exempt\b"),
    ("python", _named("WTF_CSRF_ENABLED|WTF_CSRF_CHECK_DEFAULT") + _OFF),
    ("ruby", r"\bskip_before_action[ (]:verify_authenticity_token|\bskip_forgery_protection\b"),
    ("ruby", rf"\ballow_forgery_protection{_OFF}"),
    (_JVM, r"\bcsrf\s*+(?:\(\)\s*+\.|[({][^;\n]{0,60}?)disable\b"),
    ("csharp", r"\[IgnoreAntiforgeryToken\b|\.DisableAntiforgery\("),
    ("php", rf"withoutMiddleware\([^)]{{0,200}}Csrf|{_named('csrf_protection')}{_OFF}"),
    (_SCRIPT, _named("csrf|csrfPrevention|checkOrigin") + _OFF),
)
_SIGNATURES = (
    ("python", _named("verify_signature|verify_exp") + _OFF),
    (_SCRIPT, rf"""\bignoreExpiration{_ON}|\balgorithms:\s*+\[[^\]]{{0,100}}['"]none['"]"""),
    ("go", r"\bjwt\.UnsafeAllowNoneSignatureType\b|\bSkipClaimsValidation: *+true"),
    ("ruby", r"\bJWT\.decode[( ][^,\n]{1,100},[^,\n]{1,100}, *+false\b"),
    ("csharp", rf"\b(?:ValidateIssuerSigningKey|ValidateLifetime|RequireSignedTokens){_OFF}"),
    ("rust", r"\.insecure_disable_signature_validation\("),
)
_OPEN_ACCESS = (("ruby", r"\bskip_before_action[ (]:(?:authenticate|authorize|require_(?:login|user|admin))"),)
_ESCAPING = (
    ("python", rf"\bmark_safe\(|\bautoescape{_OFF}"),
    (_SCRIPT, r"\bdangerouslySetInnerHTML\s*+[=:]|\bbypassSecurityTrust\w++\(|\bv-html=|\{@html\b|\bset:html="),
    (_SCRIPT, rf"\bautoescape{_OFF}|\bnoEscape{_ON}|\bnew (?:Handlebars\.)?SafeString\("),
    ("go", r"\btemplate\.(?:HTML|JS|HTMLAttr)\((?![\"`])"),
    ("ruby erb haml slim", r"""(?<!["'])\.html_safe\b(?!\?)|<%==|<%=\s*+raw\b"""),
    ("csharp razor", r"\bHtml\.Raw\("),
    (_JINJA, r"\|\s*+(?:safe|raw)\s*+(?:\||-?\}\})|\{%-?\s*+autoescape (?:off|false)|\bth:utext="),
    ("handlebars", r"\{\{[{&]"),
    ("ejs", r"<%-(?!\s*+include\b)"),
    ("blade", r"\{!!"),
)
_SILENCERS = (
    (_JVM, r"@(?:file:)?(?:Suppress(?:Warnings|FBWarnings|Lint)?|nowarn)\b"),
    ("csharp", r"#pragma warning disable\b|#nullable disable\b|\bSuppressMessage\(|\[ExcludeFromCodeCoverage\b"),
    ("rust", r"#!?\[allow\("),
    ("c cpp", r"#[ \t]*+pragma (?:(?:GCC|clang) diagnostic ignored|warning ?\( ?disable)"),
)
_CONSTANT_GUARDS = (
    ("*", rf"{_CONDITION}[ (]*+(?:not |!)?(?:{_TRUE}|{_FALSE}|[01]\b){_CLOSES_TEST}"),
    ("*", rf"{_CONDITION}[ (]*+(?:(?:{_FALSE}|0\b) *+{_AND}|(?:{_TRUE}|1\b) *+{_OR})"),
    ("*", rf"{_CONDITION}[^\n{{;]{{0,200}}?(?:{_AND} *+{_FALSE}|{_OR} *+{_TRUE}){_CLOSES_TEST}"),
)
_SWALLOWED = (
    ("python", rf"\bexcept\b{_EXPECTED}(?! KeyboardInterrupt)[^:\n]{{0,200}}+:\s*+(?:pass|\.\.\.){_END}"),
    ("python", rf"\bexcept(?: (?:Base)?Exception(?: as \w++)?)?:\s*+{_GIVES_UP}|\bsuppress\((?:Base)?Exception\)"),
    (_BRACES, r"(?<![.\w])catch\b\s*+(?:\([^()]{0,200}+\)\s*+)?\{\s*+\}"),
    (
        f"{_JVM} csharp php",
        rf"\bcatch\s*+(?:\((?:\w++: )?\\?(?:Exception|Throwable)\b[ $\w]*+\)\s*+)?\{{\s*+{_GIVES_UP}\s*+\}}",
    ),
    (
        _SCRIPT,
        _NOT_CLEANING_UP
        + r"\.catch\(\s*+(?:(?:\(\w*+\)|\w++)\s*+=>|function ?\(\w*+\))\s*+(?:\{\s*+\}|null|undefined)\s*+\)",
    ),
    ("ruby", r"\brescue nil\b|\brescue(?: (?:StandardError|Exception))?(?: => \w++)?\s++(?:nil\s++)?end\b"),
    ("go", r"\berr != nil \{\s*+\}|(?<![\w.])_ = err\b"),
    ("go", r"(?<![\w.])_ :?= (?P<call>[\w.]++\()"),
    ("rust", r"\blet _ = (?P<call>[\w.:]++\()"),
    ("rust", rf"(?<![\w.:])(?P<call>[\w.:]++\(){_ARGUMENTS[2:]}\.(?:ok\(\);|unwrap_or_default\(\))"),
    ("rust", r"\bErr\(_\w*+\) => (?:\{\s*+\}|\(\))"),
    ("swift", r"\btry\? (?P<call>[\w.]++\()"),
)
# The group `heading` is the function's signature.
_STUBS = (
    (
        "python",
        r"(?P<ignored>@(?:\w++\.)?overload\s++(?:@[\w.]++\s++)*+(?:async )?def )|"
        rf"(?P<heading>\bdef \w++{_ARGUMENTS}[^:\n]{{0,200}}+:)\s*+"
        rf"(?:(?:pass|\.\.\.|return(?: {_CONSTANT})?){_END}|raise NotImplementedError)",
    ),
    (
        "ruby",
        rf"(?P<heading>\bdef [\w.?!]++(?:{_ARGUMENTS})?)\s++"
        rf"(?:(?:{_CONSTANT}\s++)?end\b|return {_CONSTANT}{_END}|raise NotImplementedError)",
    ),
    (
        _BRACES,
        rf"(?m:^)[ \t]*+(?P<heading>{_NOT_A_FUNCTION}\w[^\n(){{}};]{{0,200}}+"
        rf"(?:{_ARGUMENTS}[^\n(){{}};]{{0,100}}+){{1,3}}+\s*+\{{)\s*+"
        rf"(?:(?:{_CONSTANT}\s*+)?\}}|return(?: {_CONSTANT}(?:, nil)?)?{_END}|{_NOT_WRITTEN})",
    ),
)
_LOCKS = (
    ("python", r"\bwith [\w.]*?(?<![a-z])(?i:r?lock|mutex)(?:\([^()]*+\))?:|\.select_for_update\("),
    ("go", r"\.R?Lock\(\)"),
    (_JVM, r"\bsynchronized\b|@Synchronized\b|\.lock\(\)|\.withLock\b"),
    ("csharp", r"\block ?\("),
    ("ruby", r"\.synchronize\b|\bwith_lock\b|\.lock!"),
    ("php", r"->lockForUpdate\(|\bflock\("),
    ("c cpp", r"\b\w*mutex_lock\(|\b(?:lock_guard|scoped_lock|unique_lock)\b"),
    ("swift", r"\.lock\(\)|\.withLock\b"),
    (_SCRIPT, r"\.runExclusive\("),
)
_TRANSACTIONS = (
    ("python", r"\btransaction\.atomic\b|\bwith [\w.]++(?<=\.begin)\("),
    (_JVM, r"@Transactional\b"),
    ("csharp", r"\.BeginTransaction(?:Async)?\(|\bnew TransactionScope\b"),
    ("ruby", r"\btransaction(?: do\b| \{)"),
    (f"php go {_SCRIPT}", r"(?:\.|::|->)\$?(?:[tT]ransaction|beginTransaction|BeginTx)\("),
)
_AUTHORISATION = (
    ("python", r"@(?:\w++\.)*(?:\w*(?:login|permission|staff_member|auth|admin|jwt|roles?)_required|user_passes_test)"),
    ("python", r"@(?:requires?_(?:auth|login|admin|role|permission|sudo)|authori[sz]e|permission_classes)\w*+"),
    (_JVM, r"@(?:PreAuthorize|Secured|RolesAllowed|RequiresPermissions|RequiresRoles)\b"),
    ("csharp", r"\[Authorize\b"),
    ("php", r"#\[IsGranted\b"),
    ("ruby", r"\bbefore_action[ (]:(?:authenticate|authorize|require_(?:login|user|admin))"),
    (_SCRIPT, r"@(?:UseGuards|Roles|Authorized)\("),
)
# Each row is a pattern after its languages, which have spaces between them, or are `*` for all.
_GROUPS: tuple[tuple[Kind, str, tuple[tuple[str, str], ...]], ...] = (
    ("check_off", "verification", _CERTIFICATES),
    ("check_off", "CSRF", _CSRF),
    ("check_off", "signatures", _SIGNATURES),
    ("check_off", "authorisation", _OPEN_ACCESS),
    ("escaping_off", "escaping", _ESCAPING),
    ("silencer", "annotation", _SILENCERS),
    ("constant_guard", "guard", _CONSTANT_GUARDS),
    ("swallowed", "handler", _SWALLOWED),
    ("stub", "body", _STUBS),
    ("lock", "lock", _LOCKS),
    ("lock", "transaction", _TRANSACTIONS),
    ("authorisation", "authorisation", _AUTHORISATION),
)

# A line that checks the error of the call in it.
CHECKS_AN_ERROR = r"\berr\b|\?[;.)]|\.(?:unwrap|expect)\(|\btry |^\s*+return\b"
# The name that a decorator or annotation belongs to, in the code that follows it.
DECORATED_NAME = r"(?m)^[ \t]*+(?![@\[#])[^\n(=]{0,200}?(?:\b(?:class|def) \w++|\w++\()"


def signs_of(language: str | None) -> list[Sign]:
    """The signs to look for in a language."""
    return [
        Sign(kind, name, pattern)
        for kind, name, rows in _GROUPS
        for languages, pattern in rows
        if languages == "*" or language in languages.split()
    ]
