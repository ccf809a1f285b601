"""Every language that Brownfield knows, whether or not it analyses it, and which of them a path is written in."""

from functools import lru_cache
from importlib import import_module

from brownfield.languages import unanalysed
from brownfield.languages.record import Language

# A family is a folder beside this file, for languages that can depend on each other. Its `__init__` has their records.
_FAMILY_NAMES = (
    "python",
    "javascript",
    "go",
    "jvm",
    "csharp",
    "rust",
    "ruby",
    "php",
    "c",
    "swift",
    "markup",
    "schemas",
)

FAMILIES: dict[str, tuple[Language, ...]] = {
    family: import_module(f"brownfield.languages.{family}").LANGUAGES for family in _FAMILY_NAMES
}
_TABLES = (unanalysed.DATA_FORMATS, unanalysed.LANGUAGES, *FAMILIES.values())
LANGUAGES = {language.name: language for table in _TABLES for language in table}

_UNKNOWN = Language("", "")
_BY_EXTENSION = {extension: name for name, record in LANGUAGES.items() for extension in record.extensions.split()}
_MINIFIED_ENDINGS = tuple({ending for record in LANGUAGES.values() for ending in record.minified_endings.split()})
_MINIFIED_BYTES_PER_LINE = 500
_MINIFIED_BYTES_PER_STATEMENT = 200
_SMALLEST_MINIFIED_BYTES = 4096


@lru_cache(maxsize=8192)
def extension_of(path: str) -> str:
    """The last extension in lower case, without its dot, or a language's double one such as `blade.php`; or empty."""
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    if "." in stem and (double := f"{stem.rpartition('.')[2]}.{extension}".lower()) in _BY_EXTENSION:
        return double
    return extension.lower() if stem else ""


def language_of(path: str) -> str | None:
    """The name of the language that a path's extension stands for, or None if it is not code."""
    return _BY_EXTENSION.get(extension_of(path))


def record_of(language: str | None) -> Language:
    """The record of a language by its name. For an unknown one, or None, every field has its default."""
    return LANGUAGES.get(language or "", _UNKNOWN)


def is_named_minified(path: str) -> bool:
    """Whether the name alone says that a file is minified, as `app.min.js` does."""
    return path.endswith(_MINIFIED_ENDINGS)


def looks_minified(path: str, source: bytes, lines: int) -> bool:
    """Whether a file has very long lines that are full of statements, unlike code with one long string of data."""
    if len(source) <= max(_SMALLEST_MINIFIED_BYTES, _MINIFIED_BYTES_PER_LINE * lines):
        return False
    statements = sum(map(source.count, record_of(language_of(path)).statement_marks.encode()))
    return statements > len(source) // _MINIFIED_BYTES_PER_STATEMENT
