"""The changed files that are dangerous to get wrong: sensitive code, keys, and what the settings list."""

from itertools import pairwise

from brownfield.change.reading.files import ChangedFile
from brownfield.languages.file_types import extension_of, record_of
from brownfield.repository.globs import glob_matcher
from brownfield.repository.paths import basename, words
from brownfield.roles.harmless import is_example_in_docs, is_harmless, is_translation
from brownfield.roles.sensitive_names import sensitive_subject, subject_named
from brownfield.settings import Settings

_KEY_EXTENSIONS = ("pem", "key", "p12", "pfx", "jks", "keystore", "ppk")
_KEY_FILES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "authorized_keys", ".htpasswd", ".netrc", ".pypirc")
_KINDS_OF_KEY = ("api", "private", "signing", "ssh", "encryption", "master")


def code_with_sensitive_names(files: list[ChangedFile]) -> list[ChangedFile]:
    """The changed code, tests aside, whose path names a sensitive subject."""
    return [file for file in files if _is_code(file) and not file.is_test and any(map(subject_named, file.paths))]


def is_sensitive_in_name_only(file: ChangedFile) -> bool:
    """Whether a file's code shows that the sensitive word in its path has an everyday sense, as a battery's charge."""
    return any(map(subject_named, file.paths)) and not any(
        subject_named(path, _whole_code(file)) for path in file.paths
    )


def sensitive_code(files: list[ChangedFile], settings: Settings) -> list[ChangedFile]:
    """The files that need a human: sensitively named code, keys, and in any role what the settings list."""
    is_listed = glob_matcher(settings.sensitive_paths)

    def is_sensitive(file: ChangedFile, path: str) -> bool:
        if file.is_test or file.keeps_its_logic or file.role == file.old_role == "docs":
            return False
        if _is_code(file):
            is_named_so = sensitive_subject(path) and not is_example_in_docs(path)
            return bool(is_named_so and sensitive_subject(path, _whole_code(file)))
        is_named = subject_named(basename(path)) == "secrets" or "secrets" in path.split("/")
        return _holds_keys(path) or (is_named and not is_harmless(path) and not is_translation(path))

    return [file for file in files if any(is_listed(path) or is_sensitive(file, path) for path in file.paths)]


def sensitive_paths(files: list[ChangedFile], settings: Settings) -> list[ChangedFile]:
    """The files that call for a security review: a wider set than `sensitive_code`, in any role."""
    is_listed = glob_matcher(settings.sensitive_paths)
    tests = (is_listed, sensitive_subject, _holds_keys, _names_keys, _is_environment_file)
    return [file for file in files if file.has_role("migration") or any(t(path) for path in file.paths for t in tests)]


def _whole_code(file: ChangedFile) -> str | None:
    """Both sides of a file without their comments, so that a change cannot remove the evidence against it."""
    excerpts = file.diff.before + file.diff.after
    is_whole = len(excerpts) == 2 and excerpts[0].first_line <= 1 and file.language
    return "".join(each.masked(file.language).uncommented for each in excerpts) if is_whole else None


def _is_code(file: ChangedFile) -> bool:
    """Scripts and templates are code too, and so is a page among the templates."""
    is_page = record_of(file.language).form == "page" and file.has_role("source")
    among_templates = is_page and not {"templates", "views"}.isdisjoint(file.path.split("/"))
    return file.holds_code or file.is_code_without_language or among_templates


def _holds_keys(path: str) -> bool:
    return extension_of(path) in _KEY_EXTENSIONS or basename(path) in _KEY_FILES


def _names_keys(path: str) -> bool:
    names = words(path)
    return "keys" in names or any(kind in _KINDS_OF_KEY and key == "key" for kind, key in pairwise(names))


def _is_environment_file(path: str) -> bool:
    name = basename(path).lower()
    return name.startswith(".env.") or name.endswith((".env", ".envrc"))
