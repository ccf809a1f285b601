"""Paths that name something dangerous to get wrong. Only whole words count, so `author.py` is not one."""

import re
from itertools import pairwise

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
_OTHER_SENSES = (
    (("token", "tokens"), _OTHER_TOKENS),
    (("policy", "policies"), _OTHER_POLICIES),
    (("charge", "charges"), _OTHER_CHARGES),
)
# Go and older Python write compounds in lower case: `authservice.go`.
_COMPOUND = re.compile(
    r"(\w+?)(?:service|middleware|handler|controller|gateway|provider|manager|store|client|server|helper|util|reset)s?"
)


def sensitive_subject(path: str) -> str | None:
    """What makes the code at a path sensitive: a subject that the path names, or a folder named for security."""
    return subject_named(path) or ("security" if "security" in words(parent(path)) else None)


def subject_named(path: str) -> str | None:
    """Which sensitive subject a path names, such as authentication, cryptography or payments."""
    names = words(path)
    ignored = [word for senses, beside in _OTHER_SENSES if not beside.isdisjoint(names) for word in senses]
    names += ["auth" for name in names if name.endswith("auth")]  # `basicauth`: no other word ends so
    names += [compound[1] for compound in map(_COMPOUND.fullmatch, names) if compound]
    names += [first + second for first, second in pairwise(names) if first in ("sign", "api", "two")]
    return next((_SUBJECT_OF_WORD[name] for name in names if name in _SUBJECT_OF_WORD and name not in ignored), None)
