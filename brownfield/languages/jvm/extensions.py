"""Which Kotlin extensions a name means. Types are not inferred, so this goes by the types that the file names."""

from collections.abc import Set
from functools import cached_property

from brownfield.languages.facts import Facts
from brownfield.languages.jvm.builds import SourceSet
from brownfield.languages.jvm.classpath import Classpath
from brownfield.languages.jvm.details import EXTENSIONS, JAVA
from brownfield.languages.jvm.platform import EVERYDAY_MEMBERS, NUMBER_MEMBERS, WIDE_RECEIVERS
from brownfield.languages.names.lookup import Kinds, ResolvedName
from brownfield.languages.project import Located

_NUMBERS = frozenset({"Int", "Long", "Boolean"})


class ExtensionChooser:
    """Narrows the overloads of a name to the extensions that one file is likely to use. Others always pass."""

    def __init__(self, classpath: Classpath, module: SourceSet, facts: Facts) -> None:
        self._classpath, self._module, self._facts = classpath, module, facts
        # The repository's types that the file has been found to name.
        self.named_types = {JAVA.qualify(facts.scope, one.name) for one in facts.declarations if one.kind == "class"}

    def imported(self, found: ResolvedName) -> tuple[Located, ...]:
        """The overloads that an import means: all, unless the file names the receiver of a few."""
        if len(found.declarations) == 1:
            return found.declarations
        groups = self._classpath.by_receiver(self._module, found.use, None)
        receivers = groups.keys() & self._mentioned
        return _extending(groups, receivers | WIDE_RECEIVERS | {""}) if receivers else found.declarations

    def in_scope(self, found: ResolvedName, kinds: Kinds) -> tuple[Located, ...]:
        """The overloads that a name without an import means: none, if it may well be a member of its receiver."""
        if len(found.declarations) == 1 and found.declarations[0][1].kind not in EXTENSIONS:
            return found.declarations
        groups = self._classpath.by_receiver(self._module, found.use, kinds)
        if groups.keys() <= {""}:
            return found.declarations
        name = found.use.rpartition(".")[2]
        owners = {owner.rpartition(".")[2] for owner in self.named_types if self._has_member(owner, name)}
        if name in NUMBER_MEMBERS:
            owners |= _NUMBERS
        likely = _extending(groups, (groups.keys() & self._mentioned) - owners | {""})
        return likely or (() if owners or name in EVERYDAY_MEMBERS else found.declarations)

    def _has_member(self, owner: str, name: str) -> bool:
        own = self._classpath.member(self._module, owner, name, None)
        return bool(own or self._classpath.inherited(self._module, owner, name, None))

    @cached_property
    def _mentioned(self) -> set[str]:
        facts = self._facts
        names = [*(use.name for use in facts.references), *(entry.module for entry in facts.imports)]
        return {part for name in names for part in name.split(".") if part} | {one.name for one in facts.declarations}


def _extending(groups: dict[str, list[Located]], receivers: Set[str]) -> tuple[Located, ...]:
    return tuple(located for receiver in sorted(receivers) for located in groups.get(receiver, ()))
