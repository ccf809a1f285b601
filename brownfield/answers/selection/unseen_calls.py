"""Tells whether a library, a framework or reflection may call a method, besides the calls that are written."""

from brownfield.answers.selection.code import Code
from brownfield.answers.selection.sources import Sources
from brownfield.answers.selection.suite import Suite
from brownfield.answers.selection.units import Unit
from brownfield.languages.binding.definitions import Definition
from brownfield.patterns import regex
from brownfield.repository.paths import words

# What libraries commonly call on the subclasses of their types. Such a method may have callers here and there.
_HOOKS = regex(
    r"(?i)run|start|stop|handle|call|execute|process|dispatch|render|emit|format|filter|save|delete|create|update"
    r"|destroy|clean|validate|get|set|post|put|patch|list|load|dump|parse|encode|decode|default|visit|send|open|connect"
    r"|setup|build|init|boot|register|convert|transform|write|read|close|on_?[a-z]+"
)


class UnseenCalls:
    """Answers `are_possible` from a method's annotations and from what its type inherits."""

    def __init__(self, suite: Suite, sources: Sources) -> None:
        self._suite, self._sources = suite, sources

    def are_possible(self, unit: Unit, code: Code, namesakes: list[tuple[Code, Unit]], *, is_called: bool) -> bool:
        """Whether a method may have unseen callers. `is_called` says that source code calls it. Raises TooCostly."""
        declarations = code.declarations(unit)
        if any(map(code.is_annotated, declarations)):
            return True
        on_super = (use for use in code.uses(unit.name) if code.receiver_form(use) == "super")
        calls_super = any(code.unit_at(use.inside) == unit for use in on_super)
        if calls_super or any("override" in each.symbol.traits for each in declarations):
            # What it overrides is a library's, unless a type that its file uses declares the name first.
            used = (unit.path, *self._suite.dependencies(unit.path))
            is_own = any(user.path in used and _declares_first(user, each) for user, each in namesakes)
            return not (is_called and is_own)
        if is_called and not _HOOKS.fullmatch(unit.name):
            return False
        if not is_called and (self._suite.is_requested(unit.path) or _is_reflected(code, unit)):
            return True
        return any(self._has_unseen_base(code, each.owner, unit) for each in declarations if each.owner)

    def _has_unseen_base(self, code: Code, type: Definition, member: Unit) -> bool:
        """Whether a type inherits from a library's, or from one that calls methods by names that it puts together."""
        pending, seen = [(code, type)], {type}
        while pending:
            holder, subtype = pending.pop()
            for name in holder.base_names(subtype):
                bases = [(each, base) for each, base in self._types_named(holder, name) if base is not subtype]
                if not bases or any(_is_reflected(each, member) for each, _ in bases):
                    return True
                if not code.rules.MARKS_OVERRIDES:
                    pending += [(each, base) for each, base in bases if base not in seen]
                    seen.update(base for _, base in bases)
        return False

    def _types_named(self, code: Code, name: str) -> list[tuple[Code, Definition]]:
        """The types of a name in a file and in those that it uses."""
        near = (code.path, *self._suite.dependencies(code.path))
        outlined = self._sources.outlined(path for path in near if self._sources.declares(path, name))
        named = ((each, found) for each in outlined.values() for found in each.file.by_name.get(name, ()))
        return [(each, found) for each, found in named if found.symbol.kind == "type"]


def _is_reflected(code: Code, member: Unit) -> bool:
    """Whether a file may call a method by a name that it puts together from several words."""
    return len(words(member.name)) > 1 and code.shows(code.rules.REFLECTION)


def _declares_first(code: Code, member: Unit) -> bool:
    """Whether a method surely overrides no other, as its type has no base or it is abstract."""
    declarations = code.declarations(member)
    return any(
        "abstract" in each.symbol.traits or (each.owner and not each.owner.symbol.bases) for each in declarations
    )
