"""Paths that name something dangerous to get wrong. Only whole words count, so `author.py` is not one."""

import re
from itertools import pairwise

from brownfield.change.reading.files import ChangedFile
from brownfield.languages.file_types import extension_of
from brownfield.repository.globs import glob_matcher
from brownfield.repository.paths import basename, parent, words
from brownfield.settings import Settings

_SUBJECTS = {
    "authentication": "auth authn authenticate authenticated authentication authenticator authenticators oauth login "
    "logins logout signin sso saml oidc openid jwt csrf mfa totp webauthn token tokens",
    "sessions": "session sessions",
    "passwords": "password passwords passwd passphrase",
    "permissions": "permission permissions authz authorize authorise authorizer authorization authorisation "
    "authorizations acl acls rbac",
    "secrets": "secret secrets credential credentials apikey apikeys keystore",
    "payments": "payment payments billing payout payouts refund refunds stripe paypal",
}
_SUBJECT_OF_WORD = {word: subject for subject, names in _SUBJECTS.items() for word in names.split()}
# Beside these, a token is a piece of syntax, a colour or a way to stop work.
_OTHER_TOKENS = frozenset(
    {"lex", "lexer", "lexers", "parse", "parser", "parsers", "parsing", "syntax", "ast", "compiler", "grammar"}
    | {"tokenizer", "scanner", "design", "theme", "themes", "styles", "css", "cancel", "cancellation", "type", "stream"}
)
# Go and older Python write compounds in lower case: `authservice.go`.
_COMPOUND = re.compile(
    r"(\w+?)(?:service|middleware|handler|controller|gateway|provider|manager|store|client|server|helper|util|reset)s?"
)
_KEY_EXTENSIONS = ("pem", "key", "p12", "pfx", "jks", "keystore", "ppk")
_KEY_FILES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "authorized_keys", ".htpasswd", ".netrc", ".pypirc")
_KINDS_OF_KEY = ("api", "private", "signing", "ssh", "encryption", "master")


def subject_named(path: str) -> str | None:
    """Which of authentication, sessions, passwords, permissions, secrets and payments a path names."""
    names = words(path)
    ignored = () if _OTHER_TOKENS.isdisjoint(names) else ("token", "tokens")
    names += ["auth" for name in names if name.endswith("auth")]  # `basicauth`: no other word ends so
    names += [compound[1] for compound in map(_COMPOUND.fullmatch, names) if compound]
    names += [first + second for first, second in pairwise(names) if first in ("sign", "api")]
    return next((_SUBJECT_OF_WORD[name] for name in names if name in _SUBJECT_OF_WORD and name not in ignored), None)


def code_with_sensitive_names(files: list[ChangedFile]) -> list[ChangedFile]:
    """The changed code, tests aside, whose path names a sensitive subject."""
    return [file for file in files if file.holds_code and not file.is_test and any(map(subject_named, file.paths))]


def sensitive_code(files: list[ChangedFile], settings: Settings) -> list[ChangedFile]:
    """The files that need a human: sensitively named code, keys, and what the settings list. Never docs or tests."""
    is_listed = glob_matcher(settings.sensitive_paths)

    def is_sensitive(file: ChangedFile, path: str) -> bool:
        if file.holds_code:
            return bool(subject_named(path)) or _is_under_security(path)
        return _holds_keys(path) or subject_named(basename(path)) == "secrets" or "secrets" in path.split("/")

    return [
        file
        for file in files
        if not file.is_test and not file.role == file.old_role == "docs"
        if any(is_listed(path) or is_sensitive(file, path) for path in file.paths)
    ]


def sensitive_paths(files: list[ChangedFile], settings: Settings) -> list[ChangedFile]:
    """The files that call for a security review: a wider set than `sensitive_code`, in any role."""
    is_listed = glob_matcher(settings.sensitive_paths)
    tests = (is_listed, subject_named, _is_under_security, _holds_keys, _names_keys, _is_environment_file)
    return [file for file in files if file.has_role("migration") or any(t(path) for path in file.paths for t in tests)]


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
