"""The one classifier that gives each path a role, for all commands."""

from typing import Literal

from brownfield.languages.file_types import language_of
from brownfield.memoising import memoised
from brownfield.repository.globs import glob_verdict
from brownfield.repository.snapshot import Snapshot
from brownfield.roles import conventions
from brownfield.roles.attributes import (
    AttributeRule,
    attribute_lookup,
    installed_as_vendored,
    linguist_rules,
    listed_as_generated,
)
from brownfield.settings import Settings

Role = Literal[
    "source", "test", "generated", "vendored", "docs", "migration", "manifest", "lockfile", "infrastructure", "other"
]


class Classifier:
    """Gives each path its role. The settings and `.gitattributes` override the naming conventions."""

    def __init__(
        self,
        test_patterns: tuple[str, ...] = (),
        attributes: tuple[AttributeRule, ...] = (),
        generated: tuple[str, ...] = (),
    ) -> None:
        # Two classifiers with the same identity give the same roles.
        self.identity = repr((test_patterns, attributes, generated))
        self._declared_test = glob_verdict(test_patterns)
        self._declared_vendored = attribute_lookup(attributes, "vendored")
        self._declared_generated = attribute_lookup(attributes, "generated")
        self._generated = frozenset(generated)
        self._made_from = (test_patterns, attributes, generated)

    def __reduce__(self) -> tuple[type["Classifier"], tuple[object, ...]]:
        return Classifier, self._made_from

    @classmethod
    def of(cls, snapshot: Snapshot, settings: Settings) -> "Classifier":
        """The classifier for what a snapshot declares, as in `.gitattributes`, and these settings."""
        attributes = installed_as_vendored(snapshot) + linguist_rules(snapshot)
        return cls(settings.tests, attributes, listed_as_generated(snapshot))

    def is_declared_handwritten(self, path: str) -> bool:
        """Whether `.gitattributes` says that a file is not generated, whatever its header says."""
        return self._declared_generated(path) is False

    @memoised
    def role(self, path: str) -> Role:
        """What the file at this path is for."""
        folder_path, _, name = path.rpartition("/")
        folder, language = conventions.folder_traits(folder_path), language_of(name)
        if _either(self._declared_vendored(path), conventions.is_vendored(folder, language)):
            return "vendored"
        if conventions.is_lockfile(name):
            return "lockfile"
        if _either(self._declared_generated(path), path in self._generated or conventions.is_generated(folder, name)):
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


def _either(declared: bool | None, by_convention: bool) -> bool:
    return by_convention if declared is None else declared
