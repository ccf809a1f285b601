"""Finds the family that analyses a file, and loads its parts. Their code is imported only when a file needs it."""

import os
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from msgspec.structs import replace

from brownfield.languages.file_types import FAMILIES, extension_of, language_of, record_of
from brownfield.languages.record import Wiring
from brownfield.languages.wiring import COMMON_WIRINGS
from brownfield.patterns import compiled
from brownfield.repository.paths import basename

if TYPE_CHECKING:
    from brownfield.languages.binding.binder import Binder
    from brownfield.languages.binding.definitions import OutlinedFile
    from brownfield.languages.binding.types import Sources
    from brownfield.languages.facts import Facts
    from brownfield.languages.links import Links
    from brownfield.languages.outlines.records import Outline
    from brownfield.languages.project import Project

_RECORDS = [(family, record) for family, records in FAMILIES.items() for record in records]
_BY_LANGUAGE = {record.name: family for family, record in _RECORDS}
_BY_MANIFEST = {name: family for family, record in _RECORDS for name in record.linked_manifests.split()}
WIRINGS = (*dict.fromkeys(wiring for _, record in _RECORDS for wiring in record.wirings), *COMMON_WIRINGS)
_WIRED_FILES = "|".join(wiring.files for wiring in WIRINGS if wiring.files)
_MANIFEST_PATTERNS = [(*name.split("*."), family) for name, family in _BY_MANIFEST.items() if "*" in name]


class Extractor(Protocol):
    """A family's `extractor` module."""

    def extract(self, source: bytes, extension: str) -> "Facts":
        """The facts of one file. `source` has no byte order mark, and its lines end in a line feed."""


class Outliner(Protocol):
    """A family's `outline` module."""

    def read_outline(self, source: bytes, extension: str) -> "Outline":
        """The outline of one file, whose source is prepared as it is for an extractor."""


class Resolver(Protocol):
    """The `Resolver` class in a family's `resolver` module, made with a `Project`."""

    def link(self, path: str, facts: "Facts", links: "Links") -> None:
        """Fills `links` for a source file, or for a manifest, whose facts are empty."""


def family_of(language: str | None) -> str | None:
    """The folder under `languages/` that analyses a language. None for a language that is not analysed."""
    return _BY_LANGUAGE.get(language or "")


def linking_family(path: str) -> str | None:
    """The family whose resolver links `path`, as source or as a manifest."""
    name = basename(path)
    if family := family_of(language_of(name)) or _BY_MANIFEST.get(name):
        return family
    extension = extension_of(name)
    return next(
        (family for start, end, family in _MANIFEST_PATTERNS if extension == end and name.startswith(start)), None
    )


def wirings_linking(path: str, noted: tuple[str, ...]) -> list[Wiring]:
    """The frameworks that may add edges from a file that has notes of these classes."""
    by_language, by_name = _wirings_asked(language_of(path), noted), _wirings_named(basename(path))
    if not by_name:
        return by_language
    others = [each for each in by_language if replace(each, asks="*") not in by_name]
    return sorted(others + by_name, key=lambda each: each.is_fallback)


@lru_cache(maxsize=4096)
def _wirings_named(name: str) -> list[Wiring]:
    """A file that is linked by its name has no notes to wait for."""
    candidates = WIRINGS if compiled(_WIRED_FILES).fullmatch(name) else ()
    return [replace(each, asks="*") for each in candidates if each.files and compiled(each.files).fullmatch(name)]


@cache
def _wirings_asked(language: str | None, noted: tuple[str, ...]) -> list[Wiring]:
    covering = _wirings_of(language) if family_of(language) else []
    return [each for each in covering if not {"*", *noted}.isdisjoint(each.asks.split())]


@cache
def families_with(framework: str) -> frozenset[str]:
    """The families whose records name a framework. None does, for one that belongs to no language."""
    return frozenset(
        family for family, record in _RECORDS if any(each.framework == framework for each in record.wirings)
    )


def is_linked(path: str) -> bool:
    """Whether a resolver or a framework looks for edges from a file."""
    return bool(linking_family(path) or _wirings_named(basename(path)))


@cache
def _wirings_of(language: str | None) -> list[Wiring]:
    return [wiring for wiring in WIRINGS if wiring.asks and wiring.covers(language)]


def extractor(family: str) -> Extractor:
    """The module that turns a family's source files into facts."""
    return cast(Extractor, _part(family, "extractor"))


def resolver(family: str, project: "Project") -> Resolver:
    """A new resolver, which turns the facts of a family's files into edges."""
    return cast(Resolver, _part(family, "resolver").Resolver(project))


def has_symbols(path: str) -> bool:
    """Whether a file is in a language whose symbols can be read."""
    return _has_outliner(family_of(language_of(path)))


def outliner(family: str) -> Outliner:
    """The module that turns a family's source files into outlines."""
    return cast(Outliner, _part(family, "outline"))


def binder(family: str, sources: "Sources", standard: "OutlinedFile") -> "Binder":
    """A new binder, which says what the names in a family's outlines mean."""
    return cast("Binder", _part(family, "binding").LanguageBinder(sources, standard))


def load_linking(paths: Iterable[str]) -> None:
    """Imports the resolvers and binders of files that have symbols, for a caller that would otherwise be waiting."""
    for family in {family_of(language_of(path)) or "" for path in paths}:
        _part(family, "resolver")
        _part(family, "binding")


def standard_library(family: str) -> tuple[bytes, str]:
    """The source that describes a family's standard library, and the extension to read it by. It may be empty."""
    location = os.path.join(os.path.dirname(__file__), family, "standard_library.stub")
    extension = FAMILIES[family][0].extensions.split()[0]
    if not os.path.exists(location):
        return b"", extension
    with open(location, "rb") as file:
        return file.read(), getattr(outliner(family), "STUB_EXTENSION", extension)


@cache
def _has_outliner(family: str | None) -> bool:
    return bool(family) and os.path.exists(os.path.join(os.path.dirname(__file__), family or "", "outline.py"))


def first_error_line(path: str, source: bytes) -> int:
    """The line of the first syntax error, or 0, in a file whose extractor left that unchecked."""
    check = record_of(language_of(path)).check_syntax
    return check(source, extension_of(path)) if check else 0


def _part(family: str, module: str) -> Any:
    return import_module(f"brownfield.languages.{family}.{module}")
