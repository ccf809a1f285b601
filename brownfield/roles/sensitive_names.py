"""Paths that name something dangerous to get wrong. Only whole words count, so `author.py` is not one."""

import re
from itertools import pairwise

from brownfield.patterns import regex
from brownfield.repository.paths import parent, words

_SUBJECTS = {
    "authentication": "auth authn authenticate authenticated authentication authenticator authenticators oauth login "
    "logins logout signin sso saml oidc openid jwt csrf mfa totp webauthn token tokens",
    "sessions": "session sessions",
    "passwords": "password passwords passwd passphrase",
    "permissions": "permission permissions authz authorize authorise authorizer authorization authorisation "
    "authorizations acl acls rbac policy policies",
    "cryptography": "crypto cryptography crypt bcrypt cipher ciphers encrypt encrypted encryption encryptor encrypter "
    "decrypt decryption",
    "one-time codes": "otp otps hotp twofactor",
    "secrets": "secret secrets credential credentials apikey apikeys keystore",
    "payments": "payment payments billing payout payouts refund refunds stripe paypal "
    "charge charges chargeback chargebacks",
}
_SUBJECT_OF_WORD = {word: subject for subject, names in _SUBJECTS.items() for word in names.split()}
# Beside these, a token is a piece of syntax, a colour or a way to stop work.
_OTHER_TOKENS = frozenset(
    {"lex", "lexer", "lexers", "parse", "parser", "parsers", "parsing", "syntax", "ast", "compiler", "grammar"}
    | {"tokenizer", "scanner", "design", "theme", "themes", "styles", "css", "cancel", "cancellation", "type", "stream"}
)
# Beside these, a policy is a strategy or a legal text, and a charge is electric.
_OTHER_POLICIES = frozenset(
    {"retry", "retries", "backoff", "cache", "caching", "eviction", "naming", "privacy", "cookie", "scheduling", "loop"}
    | {"destructuring", "serialization", "filter", "selection", "balancing", "rolling", "restart", "number", "refund"}
)
_OTHER_CHARGES = frozenset({"battery", "batteries", "electric", "particle", "atom"})
# Beside these, a session is a stretch of playing, recording or transferring.
_OTHER_SESSIONS = frozenset(
    {"playback", "bittorrent", "torrent", "rss", "tmux", "replay", "replays", "recording", "analytics", "workout"}
    | {"urlsession", "downloadsession", "mediasession", "audiosession", "capturesession"}
)
_OTHER_SENSES = (
    (("session", "sessions"), _OTHER_SESSIONS),
    (("token", "tokens"), _OTHER_TOKENS),
    (("policy", "policies"), _OTHER_POLICIES),
    (("charge", "charges"), _OTHER_CHARGES),
)
# Go and older Python write compounds in lower case: `authservice.go`.
_COMPOUND = regex(
    r"(\w+?)(?:service|middleware|handler|controller|gateway|provider|manager|store|client|server|helper|util|reset)s?"
)


# Each of these words has an everyday sense too. Code of the dangerous kind holds one of the fragments after it.
_ABOUT_ACCESS = "auth login logged password passwd credential secret jwt bearer csrf permission admin hmac crypt"
_EVIDENCE = {
    "charge charges": "amount price cents currency money pay card invoice stripe refund bill customer total fee cost "
    "order tax",
    "policy policies": f"{_ABOUT_ACCESS} user role allow deny access owner principal can_ can? grant origin security",
    "token tokens": f"{_ABOUT_ACCESS} user expir refresh revoke secure random sign( verify ttl api_key apikey",
    "session sessions": f"{_ABOUT_ACCESS} user cookie expir token ttl timeout secure lifetime max_age maxage",
    "security": f"{_ABOUT_ACCESS} role allow deny sanit escape verify header token cors vulnerab hash user trust",
    "crypto": "encrypt decrypt cipher hash digest sign hmac random secret aes rsa sha key nonce salt",
}
_EVIDENCE_OF_WORD = {word: signs.split() for names, signs in _EVIDENCE.items() for word in names.split()}


def sensitive_subject(path: str, text: str | None = None) -> str | None:
    """What makes the code at a path sensitive: a subject that the path names, or a folder named for security.

    Given the code's `text`, a word with an everyday sense, such as `charge`, counts only if that bears it out.
    """
    is_under_security = "security" in words(parent(path)) and _is_borne_out("security", path, text)
    return subject_named(path, text) or ("security" if is_under_security else None)


def subject_named(path: str, text: str | None = None) -> str | None:
    """Which sensitive subject a path names, such as authentication, cryptography or payments."""
    names = words(path)
    around = {*names, *(f"{first}session" for first, second in pairwise(names) if second == "session")}
    ignored = [word for senses, beside in _OTHER_SENSES if not beside.isdisjoint(around) for word in senses]
    names += ["auth" for name in names if name.endswith("auth")]  # `basicauth`: no other word ends so
    names += ["encrypt" for name in names if name.startswith(("encrypt", "decrypt"))]
    names += [compound[1] for compound in map(_COMPOUND.fullmatch, names) if compound]
    names += [first + second for first, second in pairwise(names) if first in ("sign", "api", "two")]
    named = (name for name in names if name in _SUBJECT_OF_WORD and name not in ignored)
    return next((_SUBJECT_OF_WORD[name] for name in named if _is_borne_out(name, path, text)), None)


def _is_borne_out(word: str, path: str, text: str | None) -> bool:
    # A list of constants, with no function or call in it, says too little to clear a name.
    if text is None or "(" not in text or word not in _EVIDENCE_OF_WORD:
        return True
    # The word itself is no evidence, and neither is an author.
    lowered = re.sub(rf"{word}|author(?!i)", "", f"{path} {text}".lower())
    return any(sign in lowered for sign in _EVIDENCE_OF_WORD[word])
