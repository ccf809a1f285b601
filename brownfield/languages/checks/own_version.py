"""Finds where a project states its own version, as opposed to the version of something that it depends on."""

from collections.abc import Callable
from typing import Any

import msgspec

from brownfield.languages.checks import tables_of
from brownfield.patterns import compiled
from brownfield.text import parse_toml

NUMBER = r"v?\d[\w.+-]{0,60}+"
QUOTED = rf"""(?=["'])["']{NUMBER}["']"""


class VersionFiles(msgspec.Struct, frozen=True):
    """A family's `OWN_VERSION`. File names are in lower case, and a path of keys has slashes between them."""

    json_keys: dict[str, str] = {}
    toml_keys: dict[str, str] = {}
    toml_lockfiles: str = ""
    # A pattern for whole file names, and one whose first group leads up to the version and whose rest is it.
    statements: tuple[tuple[str, str], ...] = ()
    # For a file that also gives the version of its fellow modules: what reads its own names, and what strips it.
    module_files: dict[str, tuple[Callable[[str], set[str]], Callable[[str, frozenset[str]], str]]] = {}


_IN_ANY_LANGUAGE = VersionFiles(
    statements=(
        (r"\.?version(?:\.txt)?", rf"\A(){NUMBER}"),
        (r"pubspec\.yaml", rf"(?m)^(version: *){NUMBER}"),
        (
            r"(?:_*version_*|__about__)\.\w+",
            rf"(?m)^([ \t]*+(?:[a-z]++ ){{0,4}}(?:VERSION|[Vv]ersion|RELEASE) *= *){QUOTED}",
        ),
    )
)


def without_own_version(name: str, text: str, own_artifacts: frozenset[str] = frozenset()) -> object:
    """A file's contents with the project's version left out, for comparing two revisions of the file.

    `own_artifacts` are the names of the project's modules, whose version is its own wherever it is given.
    """
    name = name.lower()
    tables: list[VersionFiles] = [*tables_of("own_version"), _IN_ANY_LANGUAGE]
    try:
        for table in tables:
            if name in table.json_keys:
                return _in_order(_without(msgspec.json.decode(text), table.json_keys[name]))
            if name in table.toml_keys:
                return _without(parse_toml(text), table.toml_keys[name])
            if name in table.toml_lockfiles.split():
                return _without_local_packages(parse_toml(text))
            if name in table.module_files:
                return table.module_files[name][1](text, own_artifacts)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return text
    for names, statement in (each for table in tables for each in table.statements):
        if compiled(names).fullmatch(name):
            text = compiled(statement).sub(lambda match: match[match.lastindex or 0], text)
    return text


def artifacts_in(name: str, text: str) -> set[str]:
    """The names that a module gives itself in its manifest."""
    readers = (table.module_files[name][0] for table in tables_of("own_version") if name in table.module_files)
    return {artifact for read in readers for artifact in read(text)}


def _without(document: Any, paths: str) -> Any:
    for *tables, key in (path.split("/") for path in paths.split()):
        table = document
        for each in tables:
            table = table.get(each) if isinstance(table, dict) else None
        if isinstance(table, dict) and isinstance(table.get(key), str):
            table[key] = ""
    return document


def _in_order(document: object) -> bytes:
    """The order of keys matters in `exports`."""
    return msgspec.json.encode(document)


def _without_local_packages(lockfile: dict[str, Any]) -> dict[str, Any]:
    """A package of the project itself has no source, or has a folder for one."""
    packages = lockfile.get("package")
    for package in packages if isinstance(packages, list) else ():
        source = package.get("source", {}) if isinstance(package, dict) else ""
        if isinstance(source, dict) and source.keys() <= {"editable", "virtual"}:
            package["version"] = ""
    return lockfile
