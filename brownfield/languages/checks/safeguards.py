"""The table in which a family says how its languages switch off a check, handle an error or take a lock.

Patterns are searched for in text without comments. A match counts where it starts in code or at the opening quote of a
string, such as a key in a table of options. The syntax tree then confirms each that a change adds.
"""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Literal

import msgspec

from brownfield.languages.checks import table_of
from brownfield.languages.checks.statements import CALL_ALONE
from brownfield.languages.registry import family_of

if TYPE_CHECKING:
    from tree_sitter import Node

Kind = Literal[
    # These matter when a change adds them.
    "check_off",
    "access_opened",  # only on code that was there before
    "escaping_off",
    "silencer",
    "constant_guard",
    "dropped_error",  # only if the error was checked before
    "swallowed",
    "unawaited",  # only if the function that is called stays as it was
    "unwritten",
    "destruction",
    "injection",  # text that is put together and then run, or data that is loaded as code
    "protection_off",
    "knows_tests",  # source that asks whether a test is running
    "debugger",
    "retry",  # a test that gets another go when it fails
    # These matter when a change takes them from code that stays.
    "lock",
    "transaction",
    "authorisation",  # an annotation, or middleware
    "access_check",  # a statement that refuses a caller
    "verification",  # a call that checks a signature
    "escaping",
    "error_check",  # what makes a failure an error
    "refusal",  # a statement that fails, which is a guard where it stands under a condition
    "validation",  # a call or annotation that refuses bad input by itself
    "protection",
]


class Sign(msgspec.Struct, frozen=True):
    """One way to write something that the verdict looks for. Its pattern may have these groups:

    `ignored` passes over text in which the rest of the pattern means nothing. `call` is the function that is called.
    `route` is the opening of the route that middleware protects.
    """

    kind: Kind
    words: str  # in lower case; text without any of them is not searched
    pattern: str
    languages: str = ""  # where it is not for the whole family
    in_strings: bool = False  # it counts inside a string too, as a query or a command does
    replaces: str = ""  # a pattern for the line that it must take the place of; `OLD_CODE` for any
    is_whole_edit: bool = False  # with `replaces`: nothing else in the line may change
    beside: str = ""  # a pattern that the file must hold somewhere


class Syntax(msgspec.Struct, frozen=True):
    """The types of node in a family's grammars, and patterns for the statements in them."""

    parse: Callable[[bytes, str], "Node"]  # given a file's text and its extension
    functions: str
    types: str
    blocks: str  # nodes that only hold statements
    conditionals: str
    handler: str  # a pattern that ends inside the heading of an error's handler
    # Each type of handler, and how many levels above it the code that it watches begins.
    handlers: dict[str, int]
    annotations: str = ""
    broad: str = ""  # a pattern for the heading of a handler that takes every error
    expected: str = ""  # the same, for errors that are caught to ask a question rather than to hide a failure
    is_untyped: bool = False  # handlers seldom or never say which errors they take
    checks_error: str = ""  # where errors are values, a pattern for a line that passes one on
    tolerates_error: str = ""  # and one for a line that goes on only if there is none
    call: str = r"\b\w[\w.:>-]*+\("  # a pattern for the start of a call


class Safeguards(msgspec.Struct, frozen=True):
    """A family's `SAFEGUARDS`. Templates have signs, and no syntax."""

    signs: tuple[Sign, ...] = ()
    syntax: Syntax | None = None


# Parts for the families' patterns.
IS = r"""['"]?\]?[ \t]*+(?:=>|=(?!=)|:|\(|,)\s*+"""
OFF = rf"""{IS}['"]?(?i:false|0L?|!1)\b(?!\.)"""
ON = rf"{IS}(?i:true)\b"
OLD_CODE = r"(?=\w)"
ARGUMENTS = r"\((?:[^()]|\([^()]{0,200}+\)){0,400}+\)"
PATH = r"""\(\s*+r?['"`][^'"`\n]{0,200}+['"`]"""
ACCESS_WORDS = "auth login logged signed admin role permi jwt token csrf protect user owner staff scope key sudo"
_GUARDED = r"auth(?!ors?\b)|login|logged_?in|signed_?in|admin|role|permission|jwt|token|owner|staff|superuser|api_?key"
# The usual names of middleware that turns callers away, in any letter case and with or without underscores.
GUARD_NAME = (
    rf"\b(?i:(?:requires?|ensure|is|verify|check|must_?be|with|has|only|needs)_?(?:any_?)?(?:{_GUARDED}|user\b|scope|sudo)\w*+"
    r"|(?:basic|jwt|bearer|api|token|user|admin)?_?auth(?:enticat\w++|ori[sz]\w++|n|z)?(?:_?(?:middleware|guard))?"
    rf"|\w*?(?:{_GUARDED})\w*?_?(?:only|required|accepted|guard)|(?:admin|login|jwt)_?middleware|csrf\w*+|protect)\b"
)
# Libraries in every language put their options' names together from these words.
_TRANSPORT = r"(?:ssl|tls|https|cert(?:ificate)?s?|peer(?:_name)?|host_?names?)"
_VERIFIES = (
    rf"(?:ssl|tls|cert(?:ificate)?)_?(?:verif|validation)\w*+|(?:verify|validate)_?{_TRANSPORT}|verify_?host"
    r"|(?:verify|validate)_?(?:signature|exp|aud|iss|issuer(?:SigningKey)?|audience|lifetime)|(?:check|assert)_hostname"
    r"|reject_?unauthorized|strict_?ssl|require(?:HttpsMetadata|SignedTokens)"
    r"|csrf(?:_?(?:enabled|protection|prevention|check(?:_default)?))?"
)
_TRUSTS = (
    rf"insecure_?(?:skip_?(?:tls)?verify|tls)|(?:skip|disable|no)_?{_TRANSPORT}_?(?:verif|validat|check)\w*+"
    rf"|(?:accept|allow)_?invalid_?{_TRANSPORT}|ignore_?{_TRANSPORT}_?errors?|trust_?(?:all|server)_?cert\w*+"
    r"|allow_?self_?signed\w*+|ignore_?expiration|SkipClaimsValidation"
)
_NOT_NEGATED = r"(?!(?:\w*_)?(?:no|not|never)_|\w*?(?:skip|disable|ignore|insecure|without|exempt))"

_SQL_NAME = r"[^\s;\"'`]{0,200}+"
# A query up to the place of a value, and the ways of putting a variable there rather than a parameter.
_SQL_BEFORE_A_VALUE = r"\b(?i:where|and|or|set) [\w.\"`]{1,60}+ ?(?:[<>!]?=|[<>]|(?i:i?like|in)) ?\(?"
_SPLICED = (
    r"""(?:[$#]?\{(?!\w++:)[\w$}]|\$[a-z]|["'`] ?[+.] ?(?![A-Z]\w*+::|str_repeat)[\w$]"""
    r"""|%[sdv][^\n]{0,200}?["'] % )"""
)
_PARAMETER = r"(?<=[ =(])(?:\?|\$\d|%s|%\(\w++\)s|[:@]\w++)(?=[ ,;)\"'`])"
_QUERIES = r"\b(?:SELECT|UPDATE|DELETE)\b|(?i:\bselect [\w*][^\n]{0,200}? from |\bupdate \w++ set |\bdelete from )"
_STRONG_HASH = r"(?i)\w*?(?:sha-?(?:256|384|512|3)|blake2|bcrypt|argon2|scrypt|pbkdf2|password_hash)\w*+"
_SECURE_RANDOM = (
    r"(?i)(?:\w++[./])*?(?:secrets\.\w++|secure_?random|system_?random|urandom|crypto/rand|random_?(?:bytes|uuid|int\b)"
    r"|getRandomValues|RandomNumberGenerator|OsRng)[\w.]*+"
)
_IN_ANY_LANGUAGE = (
    Sign(
        "check_off",
        "verif validat hostname unauthorized ssl require csrf",
        rf"""['"]?\b(?i:{_NOT_NEGATED}\w{{0,40}}?(?:{_VERIFIES})){OFF}""",
    ),
    Sign(
        "check_off",
        "insecure skip disable no_ invalid ignore trust signed",
        rf"""['"]?\b(?i:\w{{0,40}}?(?:{_TRUSTS})){ON}""",
    ),
    Sign(
        "check_off",
        "insecure sslmode trustserver check-cert",
        r"""(?<=["'])--(?:insecure|no-check-certificate)(?=["'])|(?<=;)TrustServerCertificate=(?i:true)""",
        in_strings=True,
    ),
    Sign(
        "check_off", "sslmode", r"\bsslmode=(?:disable|allow)", in_strings=True, replaces="sslmode=(?:verify|require)"
    ),
    Sign("check_off", "none", r"""\balgorithms['"]? ?(?:[:=]|=>) ?\[[^\]]{0,100}['"]none['"]"""),
    Sign(
        "check_off",
        "decode unverified parseclaimsjwt",
        r"\b(?:decode(?:Jwt)?|get_unverified_claims|parseClaimsJwt)\(",
        replaces=r"(?i)(?:\w++\.)?(?:jwt)?verify\(.*|(?<=jwt\.)decode(?=\(.*,).*|parseClaimsJws|parseSignedClaims",
        beside=r"(?i)jwt|token",
    ),
    Sign(
        "verification",
        "verif digest equal compare construct",
        r"\b(?i:(?:verify|validate|check|is_?valid)_?\w{0,20}?(?:signature|hmac|webhook|csrf)\w*+|compare_digest|hash_equals"
        r"|hmac\.Equal|(?:timingSafe|fixedTime)Equals?|ConstantTimeCompare|secure_compare|MessageDigest\.isEqual"
        r"|webhooks?(?:\.|::)construct_?event)[!?]?\(",
    ),
    Sign(
        "escaping",
        "escape html saniti clean",
        r"(?<![\w.])(?:(?:html|markupsafe|bleach|CGI|ERB::Util|_|validator)\.)?(?:escape|clean(?<=bleach.clean))\("
        r"|\b(?i:(?:escape|saniti[sz]e)_?html\d?|html_?(?:escape|encode)\w*+|html\.EscapeString|htmlspecialchars|htmlentities"
        r"|DOMPurify\.sanitize|select_autoescape)\(",
        in_strings=True,
        beside=r"(?i)html|</?[a-z]++[ >]|autoescape",
    ),
    Sign(
        "constant_guard",
        "true false none nil",
        # In turn: a constant that no tree calls one, a loop that never runs, and a flag that is fixed and then tested.
        r"\b(?:if|unless)[ (](?:None|nil|null)(?=[:)]|\r?\n)|\bwhile[ (]++(?i:false)(?=:|\)? ?\{)"
        r"|(?m:^)(?P<indent>[ \t]*+)(?:\w++ ){0,2}(?P<flag>\$?\w++) :?= (?i:true|false);?(?:[ \t\r]*+\n)++"
        r"(?P=indent)if[ (]*+(?:not |!)?(?P=flag)\)?(?=[:{]| [{rt])",
    ),
    Sign(
        "constant_guard",
        "true",
        r"\b(?:assert|require|check)[ (](?i:true)\b",
        replaces=r"(?<=assert|equire)[ (].*|check\(.*",
    ),
    Sign("transaction", "begin start", r"""['"](?:BEGIN(?: \w++)?|START TRANSACTION);?['"]"""),
    Sign("lock", "for lock_ex", r"\bFOR UPDATE\b|\bLOCK_EX\b", in_strings=True),
    Sign(
        "destruction",
        "drop delete truncate",
        r"\b(?:DROP (?:TABLE|DATABASE|SCHEMA|COLUMN)|DELETE\s++FROM|TRUNCATE (?![a-z]++ [a-z]))"
        # In lower case these words may be prose, unless the statement ends after the table or goes on as SQL.
        rf"|\b(?:drop table|delete from|truncate table) {_SQL_NAME}"
        r"(?: (?:where|exists|cascade|using)\b| ?[;\"'`]|[ \t]*+(?m:$))",
        in_strings=True,
    ),
    Sign("destruction", "rm", r"""(?:(?m:^)[ \t]*+|["'`]|[;&] |sudo )rm(?: |["'], *["'])-[a-z]{0,4}[rR]""", "", True),
    Sign(
        "access_check",
        "403 401 forbidden denied unauthori",
        r"\b(?:raise|throw|return|abort\w*|head|render|status|sendStatus|Error|WriteHeader|Abort\w*+|Err)\b"
        r"[^\n;{]{0,80}?(?:\b40[13]\b|[fF]orbid|FORBIDDEN|(?:Permission|Access)Denied|[uU]n[aA]uthori[sz]ed"
        r"|UNAUTHORIZED)",
    ),
    Sign(
        "access_check",
        "owner author user",
        r"\bif\b[^\n]{0,80}?\.(?i:(?:owner|author"
        r"|user)(?:_?id)?) ?!==? ?[$\w.>-]*?(?i:user)[^\n]{0,80}?\s*+(?:raise|throw)\b",
    ),
    Sign(
        "refusal",
        "raise throw err bail abort status bad unprocessable false -1 -e",
        r"\b(?:raise|throw|bail!|err!|abort)(?=\(| [\w$\\\"']|;|\r?(?m:$))"
        r"|\breturn (?:Err\(|(?i:false)\b|-1;|-E[A-Z]++;)"
        r"|\breturn (?:[^\n]*, )?(?:errors\.New\(|fmt\.Errorf\(|(?:\w++\.)?Err[A-Z])"
        r"|\b(?:return|status(?=\()|head|render|Error(?=\())\b[^\n;{<>]{0,80}?(?:\b4(?:00|09|13|22|29)\b|(?i:bad_?request|unprocessable))",
    ),
    Sign("validation", "valid", rf"{CALL_ALONE}_?(?i:validate)\w*+!?\("),
    Sign("injection", "where and or set", rf"{_SQL_BEFORE_A_VALUE}\\?['\"]%?{_SPLICED}", "", True, beside=_QUERIES),
    Sign("injection", "where and or set", rf"{_SQL_BEFORE_A_VALUE}'?{_SPLICED}", "", True, replaces=_PARAMETER),
    Sign(
        "protection_off",
        "httponly http_only secure",
        rf"""['"]?\b(?i:\w*?http_?only|\w*?cookie_?secure){OFF}""",
    ),
    Sign(
        "protection_off",
        "secure",
        rf"""['"]?\b(?i:(?:set)?secure){OFF}""",
        replaces=rf"(?i:secure){ON}",
        beside="(?i)cookie",
    ),
    Sign("protection", "httponly http_only", rf"""['"]?\b(?i:(?:set)?http_?only){ON}"""),
    Sign(
        "protection_off",
        "origin",
        rf"""['"]?\b(?i:(?:\w*?allow(?:ed)?[-_]?)?origins?(?:_?patterns)?)(?:{IS}| )(?:\[\]string\{{|\[)?['"]\*['"]"""
        rf"|\b(?:\w*?ALLOW_ALL_ORIGINS|\w*?ORIGIN_ALLOW_ALL|AllowAllOrigins){ON}|\bAllowAnyOrigin\(",
    ),
    Sign(
        "protection_off",
        "tls ssl",
        r"\b(?:VersionTLS1[01]|PROTOCOL_(?:TLSv1(?:_1)?|SSLv3)|(?:TLSVersion|SslProtocols|SecurityProtocolType)\.(?i:tlsv?1?(?:_?1)?)"
        r"""|TLS1(?:_1)?_VERSION)\b|['"]TLSv1(?:\.[01])?['"]""",
        replaces=r"(?i)\w*?tls_?v?1[._]?[23]\w*+",
        is_whole_edit=True,
    ),
    Sign("protection_off", "md5 sha1 sha-1", r"(?i:\b\w*?(?:md5|sha-?1)(?!\d))", "", True, replaces=_STRONG_HASH),
    Sign(
        "protection_off",
        "rand",
        r"""\b(?:random\.(?:choices?|rand\w++|getrandbits)|Math\.random|(?:mt_)?rand|new Random|uniqid)\(|"math/rand""",
        replaces=_SECURE_RANDOM,
    ),
    Sign("protection_off", "777 666", r"\b0o?(?:777|666)\b", replaces=r"\b0o?[4-7][0-5]0\b"),
    Sign(
        "protection",
        "limit throttle",
        r"(?:@|\[|\.[uU]se\((?:[^\n]{0,100}?, )?)(?:\w++\.)*?(?i:(?:enable)?rate_?limit\w*+|throttle\w*+|limiter)\b",
    ),
)


def syntax_of(language: str | None) -> Syntax | None:
    """How to read the syntax tree of a language, if it is analysed."""
    return _table(language).syntax


@cache
def signs_of(language: str | None, *kinds: Kind) -> list[Sign]:
    """The signs of some kinds to look for in a language."""
    signs = (sign for sign in (*_table(language).signs, *_IN_ANY_LANGUAGE) if sign.kind in kinds)
    return [sign for sign in signs if not sign.languages or language in sign.languages.split()]


def _table(language: str | None) -> Safeguards:
    return table_of(family_of(language), "safeguards") or Safeguards()
