"""Paths that name something dangerous to get wrong. Only whole words count, so `author.py` is not one."""

import re
from itertools import pairwise

from brownfield.change.reading.files import ChangedFile
from brownfield.languages.file_types import extension_of, record_of
from brownfield.repository.globs import glob_matcher
from brownfield.repository.paths import basename, parent, words
from brownfield.roles.harmless import is_harmless, is_translation
from brownfield.settings import Settings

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
_KEY_EXTENSIONS = ("pem", "key", "p12", "pfx", "jks", "keystore", "ppk")
_KEY_FILES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "authorized_keys", ".htpasswd", ".netrc", ".pypirc")
_KINDS_OF_KEY = ("api", "private", "signing", "ssh", "encryption", "master")


def subject_named(path: str) -> str | None:
    """Which sensitive subject a path names, such as authentication, cryptography or payments."""
    names = words(path)
    ignored = [word for senses, beside in _OTHER_SENSES if not beside.isdisjoint(names) for word in senses]
    names += ["auth" for name in names if name.endswith("auth")]  # `basicauth`: no other word ends so
    names += [compound[1] for compound in map(_COMPOUND.fullmatch, names) if compound]
    names += [first + second for first, second in pairwise(names) if first in ("sign", "api", "two")]
    return next((_SUBJECT_OF_WORD[name] for name in names if name in _SUBJECT_OF_WORD and name not in ignored), None)


def code_with_sensitive_names(files: list[ChangedFile]) -> list[ChangedFile]:
    """The changed code, tests aside, whose path names a sensitive subject."""
    return [file for file in files if _is_code(file) and not file.is_test and any(map(subject_named, file.paths))]


def sensitive_code(files: list[ChangedFile], settings: Settings) -> list[ChangedFile]:
    """The files that need a human: sensitively named code, keys, and in any role what the settings list."""
    is_listed = glob_matcher(settings.sensitive_paths)

    def is_sensitive(file: ChangedFile, path: str) -> bool:
        if file.is_test or file.role == file.old_role == "docs":
            return False
        if _is_code(file):
            return bool(subject_named(path)) or _is_under_security(path)
        is_named = subject_named(basename(path)) == "secrets" or "secrets" in path.split("/")
        return _holds_keys(path) or (is_named and not is_harmless(path) and not is_translation(path))

    return [file for file in files if any(is_listed(path) or is_sensitive(file, path) for path in file.paths)]


def sensitive_paths(files: list[ChangedFile], settings: Settings) -> list[ChangedFile]:
    """The files that call for a security review: a wider set than `sensitive_code`, in any role."""
    is_listed = glob_matcher(settings.sensitive_paths)
    tests = (is_listed, subject_named, _is_under_security, _holds_keys, _names_keys, _is_environment_file)
    return [file for file in files if file.has_role("migration") or any(t(path) for path in file.paths for t in tests)]


def _is_code(file: ChangedFile) -> bool:
    """Scripts and templates are code too, and so is a page among the templates."""
    is_page = record_of(file.language).form == "page" and file.has_role("source")
    among_templates = is_page and not {"templates", "views"}.isdisjoint(file.path.split("/"))
    return file.holds_code or file.is_code_without_language or among_templates


def _is_under_security(path: str) -> bool:
    return "security" in words(parent(path))


def _holds_keys(path: str) -> bool:
    return extension_of(path) in _KEY_EXTENSIONS or basename(path) in _KEY_FILES


def _names_keys(path: str) -> bool:
    names = words(path)
    return "keys" in names or any(kind in _KINDS_OF_KEY and key == "key" for kind, key in pairwise(names))


def _is_environment_file(path: str) -> bool:
    name = basename(path).lower()
    return name.startswith(".env.") or name.endswith((".env", ".envrc"))
