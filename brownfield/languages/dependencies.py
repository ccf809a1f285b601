"""Tells which of a file's imports are of packages that no manifest declares.

A family that can tell has a `dependencies` module, with a subclass of `Dependencies` called `LanguageDependencies`.
"""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from brownfield.languages.facts import Facts
from brownfield.languages.project import Project

# A shorter name turns up inside too many others.
_SHORTEST_PART_OF_A_NAME = 3


class PackageUse(NamedTuple):
    """A line that needs a package from outside the repository."""

    package: str  # as the code spells it
    line: int


class Dependencies:
    """What the manifests of one snapshot declare. Where there are none, or they cannot be read, it claims nothing."""

    # Whether an import spells its package as a manifest does. If not, any new dependency may be the one that it needs.
    NAMES_ARE_EXACT = False

    def __init__(self, project: Project, resolver: Any) -> None:
        self.project, self.resolver = project, resolver

    def undeclared(self, path: str, facts: Facts) -> Iterator[PackageUse]:
        """The packages that a source file cannot do without, and that nothing is declared to supply."""
        raise NotImplementedError

    def nowhere(self, path: str, facts: Facts) -> Iterator[tuple[PackageUse, bool]]:
        """The imports under the project's own name of a namespace that no file has, each with whether that is certain.

        This is for languages in which any library may add to a namespace, so that a resolver alone cannot tell.
        """
        return iter(())


def dependencies_of(family: str, project: Project, resolver: Any) -> Dependencies | None:
    """The family's reader of manifests, or None if it has none."""
    module = f"brownfield.languages.{family}.dependencies"
    return import_module(module).LanguageDependencies(project, resolver) if find_spec(module) else None


def squashed(name: str) -> str:
    """A name without case or separators, as `rest_framework` and `djangorestframework` are compared."""
    return re.sub(r"[\W_]+", "", name).lower()


def is_named_in(imported: str, packages: Iterable[str]) -> bool:
    """Whether an imported name is one of these packages' names, or part of one, as `yaml` is of `PyYAML`."""
    name = squashed(imported)
    is_long = len(name) >= _SHORTEST_PART_OF_A_NAME
    return any(name == each or (is_long and name in each) for each in map(squashed, packages))


def supplied_by(packages: Iterable[str], table: str) -> set[str]:
    """The names that these packages supply, by a table whose lines read `package other-package: name name`."""
    declared = set(map(squashed, packages))
    rows = (line.partition(":") for line in table.split("\n"))
    return {name for keys, _, names in rows if declared & set(map(squashed, keys.split())) for name in names.split()}
