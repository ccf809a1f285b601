"""Finds where a project states its own version, as opposed to the version of something that it depends on."""

import re
from typing import Any

import msgspec

from brownfield.languages.record import compiled
from brownfield.text import parse_toml

_NUMBER = r"v?\d[\w.+-]{0,60}+"
_QUOTED = rf"""(?=["'])["']{_NUMBER}["']"""
_JSON_KEYS = {
    **dict.fromkeys(("package.json", "composer.json", "deno.json", "jsr.json", "lerna.json"), (("version",),)),
    **dict.fromkeys(("package-lock.json", "npm-shrinkwrap.json"), (("version",), ("packages", "", "version"))),
}
_TOML_KEYS = {
    "pyproject.toml": (
        ("project", "version"),
        ("tool", "poetry", "version"),
        ("tool", "bumpversion", "current_version"),
        ("tool", "commitizen", "version"),
    ),
    "cargo.toml": (("package", "version"), ("workspace", "package", "version")),
}
_TOML_LOCKFILES = ("cargo.lock", "uv.lock")
# For a whole file name in lower case, a pattern whose first group leads up to the version and whose rest is it.
_STATEMENTS = (
    (r"version(?:\.txt)?", rf"\A(){_NUMBER}"),
    (r"setup\.cfg|\.bumpversion\.cfg|gradle\.properties", rf"(?m)^((?:current_)?version *= *|VERSION_NAME=){_NUMBER}"),
    (r"pubspec\.yaml", rf"(?m)^(version: *){_NUMBER}"),
    (r"setup\.py", rf"(?m)((?:^[ \t]*+|setup\(|, )(?:version|VERSION|__version__) *= *){_QUOTED}"),
    (r"build\.gradle(?:\.kts)?", rf"(?m)^(version *=? *|[ \t]*+versionName *=? *){_QUOTED}"),
    (r"build\.gradle(?:\.kts)?", r"(?m)^([ \t]*+versionCode *=? *)\d++"),
    (r"(?:build|version)\.sbt", rf"(?m)^((?:ThisBuild */ *)?version *:= *){_QUOTED}"),
    (r".*\.(?:gem|pod)spec", rf"(\.version *= *){_QUOTED}"),
    (r".*\.py", rf"(?m)^(__version__(?: *: *\w+)? *= *){_QUOTED}"),
    (
        r"(?:_*version_*|__about__)\.\w+",
        rf"(?m)^([ \t]*+(?:[a-z]++ ){{0,4}}(?:VERSION|[Vv]ersion|RELEASE) *= *){_QUOTED}",
    ),
    # Inside a `PackageReference`, the same element gives a package's version, and so it must not come first.
    (
        r".*\.(?:cs|fs|vb)proj|directory\.(?:build|version)\.props",
        r"(?s)(<PackageReference\b[^<>]*+(?<!/)>.*?</PackageReference>)"
        rf"|(<(?:(?:Assembly|File|Package|Informational)?Version|VersionPrefix)>){_NUMBER}",
    ),
)
_POM_TAG = re.compile(r"<!--(?s:.*?)(?:-->|\Z)|<(/?)([\w.-]++)[^<>]*?(/?)>([^<]*+)")


def without_own_version(name: str, text: str, own_artifacts: frozenset[str] = frozenset()) -> object:
    """A file's contents with the project's version left out, for comparing two revisions of the file.

    `own_artifacts` are the names of the project's Maven modules, whose version is its own in a `<parent>` too.
    """
    name = name.lower()
    try:
        if name in _JSON_KEYS:
            return _in_order(_without(msgspec.json.decode(text), _JSON_KEYS[name]))
        if name in _TOML_KEYS:
            return _without(parse_toml(text), _TOML_KEYS[name])
        if name in _TOML_LOCKFILES:
            return _without_local_packages(parse_toml(text))
    except (ValueError, RecursionError, msgspec.DecodeError):
        return text
    if name == "pom.xml":
        return _pom_without_version(text, own_artifacts)
    for names, statement in _STATEMENTS:
        if compiled(names).fullmatch(name):
            text = compiled(statement).sub(lambda match: match[match.lastindex or 0], text)
    return text


def artifacts_in(name: str, text: str) -> set[str]:
    """The name that a Maven module gives itself."""
    elements = _pom_elements(text) if name == "pom.xml" else []
    return {match[4].strip() for path, match in elements if path == "project/artifactId"}


def _without(document: Any, paths: tuple[tuple[str, ...], ...]) -> Any:
    for *tables, key in paths:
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


def _pom_elements(text: str) -> list[tuple[str, re.Match[str]]]:
    """Each opening tag with the text after it, and its path from the root."""
    elements = []
    path: list[str] = []
    for match in _POM_TAG.finditer(text):
        if match[1]:
            del path[-1:]
        elif match[2] and not match[3]:
            path.append(match[2])
            elements += [("/".join(path), match)] if len(path) <= 3 else []
    return elements


def _pom_without_version(text: str, own_artifacts: frozenset[str]) -> str:
    elements = _pom_elements(text)
    own = {"project/version", "project/properties/revision", "project/scm/tag"}
    if any(path == "project/parent/artifactId" and match[4].strip() in own_artifacts for path, match in elements):
        own.add("project/parent/version")
    for path, match in reversed(elements):
        if path in own:
            text = text[: match.start(4)] + text[match.end(4) :]
    return text
