"""The targets of a `Package.swift`, as far as it spells them out. It is a program, and is never run."""

from typing import NamedTuple

from tree_sitter import Node

from brownfield.languages.parsing import captures, line_of, text_of
from brownfield.languages.swift.extractor import parse_swift
from brownfield.repository.paths import is_within, join

_SOURCES = ("Sources", "Source", "src", "srcs")
# The function that makes a target: the folders in which SwiftPM looks for it.
_FOLDERS = {
    "target": _SOURCES,
    "executableTarget": _SOURCES,
    "macro": _SOURCES,
    "testTarget": ("Tests", *_SOURCES),
    "plugin": ("Plugins",),
}


class PackageTarget(NamedTuple):
    """A SwiftPM target, with its paths relative to the package."""

    name: str
    folders: tuple[str, ...]  # the first that exists is meant
    sources: tuple[str, ...]
    excluded: tuple[str, ...]
    line: int

    def holds(self, relative_path: str) -> bool:
        """Whether a file in the target's folder is compiled into it."""

        def is_under(parts: tuple[str, ...]) -> bool:
            return any(is_within(relative_path, join(part)) for part in parts)

        return (not self.sources or is_under(self.sources)) and not is_under(self.excluded)


def targets_of(manifest: str) -> list[PackageTarget]:
    """The targets that a manifest's text declares with literal names."""
    targets = []
    covered = 0
    calls = captures("swift", parse_swift(manifest.encode()), "swift-package").get("call", [])
    for call in sorted(calls, key=lambda node: node.start_byte):
        function = call.children[0].named_children[-1:]
        maker = text_of(function[0]).lstrip(".") if function else ""
        # Inside a target, `.target(name:)` names one of its dependencies.
        if maker not in _FOLDERS or call.start_byte < covered:
            continue
        arguments = _arguments(call)
        if arguments.get("name") and (maker != "plugin" or "capability" in arguments):
            covered, name = call.end_byte, arguments["name"][0]
            folders = arguments.get("path") or tuple(f"{folder}/{name}" for folder in _FOLDERS[maker])
            sources, excluded = arguments.get("sources", ()), arguments.get("exclude", ())
            targets.append(PackageTarget(name, folders, sources, excluded, line_of(call)))
    return targets


def _arguments(call: Node) -> dict[str, tuple[str, ...]]:
    """Each label, with the string or the strings given for it."""
    arguments = {}
    for listed in call.children[-1].named_children[:1]:
        for argument in listed.named_children:
            label, value = argument.child_by_field_name("name"), argument.child_by_field_name("value")
            if label and value:
                values = value.named_children if value.type == "array_literal" else [value]
                strings = [text_of(each)[1:-1] for each in values if each.type == "line_string_literal"]
                arguments[text_of(label)] = tuple(string for string in strings if "\\(" not in string)
    return arguments
