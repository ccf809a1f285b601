"""The one classifier that gives each path a role, for all commands."""

import codecs
import re
from typing import Literal

import msgspec

from brownfield.languages.file_types import language_of
from brownfield.repository.globs import Globs, from_git, glob_verdict
from brownfield.repository.snapshot import Snapshot
from brownfield.roles import conventions
from brownfield.settings import Settings
from brownfield.text import decode

Role = Literal[
    "source", "test", "generated", "vendored", "docs", "migration", "manifest", "lockfile", "infrastructure", "other"
]


# git passes over a pattern that starts with `!`.
_ATTRIBUTES_LINE = re.compile(r'\s*+(?:"(?!!)([^"]*+)"|([^\s#!"]\S*+))\s(.*)')
_ATTRIBUTE = re.compile(r"([-!]?)linguist-(generated|vendored)(?:=(\S*))?")


class AttributeRule(msgspec.Struct, frozen=True):
    """A `linguist-generated` or `linguist-vendored` attribute on one line of a `.gitattributes` file."""

    prefix: str  # the folder of its .gitattributes, with a closing slash unless it is the root
    pattern: str
    role: str
    value: bool | None  # None hands the path back to the classifier


class Classifier:
    """Gives each path its role. The settings and `.gitattributes` override the naming conventions."""

    def __init__(self, test_patterns: tuple[str, ...] = (), attributes: tuple[AttributeRule, ...] = ()) -> None:
        # Two classifiers with the same identity give the same roles.
        self.identity = repr((test_patterns, attributes))
        self._declared_test = glob_verdict(test_patterns)
        self._attributes = [(rule, Globs([from_git(rule.pattern)])) for rule in reversed(attributes)]
        self._roles: dict[str, Role] = {}
        self._made_from = (test_patterns, attributes)

    def __reduce__(self) -> tuple[type["Classifier"], tuple[object, ...]]:
        return Classifier, self._made_from

    @classmethod
    def of(cls, snapshot: Snapshot, settings: Settings) -> "Classifier":
        """The classifier for a snapshot's `.gitattributes` files and these settings."""
        return cls(settings.tests, _linguist_rules(snapshot))

    def role(self, path: str) -> Role:
        """What the file at this path is for."""
        role = self._roles.get(path)
        if role is None:
            role = self._roles[path] = self._classify(path)
        return role

    def is_declared_handwritten(self, path: str) -> bool:
        """Whether `.gitattributes` says that a file is not generated, whatever its header says."""
        return self._attribute(path, "generated") is False

    def _classify(self, path: str) -> Role:
        folder_path, _, name = path.rpartition("/")
        folder, language = conventions.folder_traits(folder_path), language_of(name)
        if _either(self._attribute(path, "vendored"), conventions.is_vendored(folder, language)):
            return "vendored"
        if conventions.is_lockfile(name):
            return "lockfile"
        if _either(self._attribute(path, "generated"), conventions.is_generated(folder, name)):
            return "generated"
        if _either(self._declared_test(path), conventions.is_test(folder, name, language)):
            return "test"
        if conventions.is_manifest(folder, name):
            return "manifest"
        if conventions.is_migration(folder, name, language):
            return "migration"
        if conventions.is_docs(folder, name, language):
            return "docs"
        if conventions.is_infrastructure(folder, name, language):
            return "infrastructure"
        return "source" if language else "other"

    def _attribute(self, path: str, role: str) -> bool | None:
        """Unlike in .gitignore, a pattern that matches a folder says nothing of the files in it."""
        for rule, globs in self._attributes:
            if rule.role == role and path.startswith(rule.prefix) and globs.matches(path[len(rule.prefix) :]):
                return rule.value
        return None


def _linguist_rules(snapshot: Snapshot) -> tuple[AttributeRule, ...]:
    """The snapshot's rules in git's order, in which a later rule overrides an earlier one."""
    files = [path for path in snapshot.blobs if path.endswith("/.gitattributes") or path == ".gitattributes"]
    rules = []
    for path in sorted(files, key=lambda path: (path.count("/"), path)):
        for line in decode(snapshot.read(path) or b"").split("\n"):
            if "linguist-" in line and (parts := _ATTRIBUTES_LINE.match(line)):
                for match in filter(None, map(_ATTRIBUTE.fullmatch, parts[3].split())):
                    value = None if match[1] == "!" else not match[1] and match[3] != "false"
                    prefix = path.removesuffix(".gitattributes")
                    rules.append(AttributeRule(prefix, parts[2] or _unquoted(parts[1]), match[2], value))
    return tuple(rules)


def _unquoted(pattern: str) -> str:
    """Between quotes, a name is escaped as in C."""
    try:
        return decode(codecs.decode(pattern.encode(), "unicode_escape").encode("latin-1"))
    except ValueError:
        return ""


def _either(declared: bool | None, by_convention: bool) -> bool:
    return by_convention if declared is None else declared
