"""Where a Maven, Gradle or sbt build states its own version."""

import re

from brownfield.languages.checks.own_version import NUMBER, QUOTED, VersionFiles
from brownfield.patterns import regex

_POM_TAG = regex(r"<!--(?s:.*?)(?:-->|\Z)|<(/?)([\w.-]++)[^<>]*?(/?)>([^<]*+)")


def _artifacts_in(text: str) -> set[str]:
    return {match[4].strip() for path, match in _pom_elements(text) if path == "project/artifactId"}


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


OWN_VERSION = VersionFiles(
    statements=(
        (r"gradle\.properties", rf"(?m)^(version *= *|VERSION_NAME=){NUMBER}"),
        (r"build\.gradle(?:\.kts)?", rf"(?m)^(version *=? *|[ \t]*+versionName *=? *){QUOTED}"),
        (r"build\.gradle(?:\.kts)?", r"(?m)^([ \t]*+versionCode *=? *)\d++"),
        (r"(?:build|version)\.sbt", rf"(?m)^((?:ThisBuild */ *)?version *:= *){QUOTED}"),
    ),
    module_files={"pom.xml": (_artifacts_in, _pom_without_version)},
)
