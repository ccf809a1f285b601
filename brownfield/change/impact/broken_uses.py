"""The places that a change leaves using a symbol which is gone, or in a way that no longer fits."""

from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec

from brownfield.change.impact.breakage import BrokenImport
from brownfield.change.impact.changed_symbols import Revision, signatures
from brownfield.change.impact.doubts import Doubts
from brownfield.change.impact.suppliers import Suppliers, is_guarded, receiver_types
from brownfield.change.impact.versions import PlacedUse, Versions
from brownfield.languages.binding.definitions import Definition
from brownfield.languages.binding.errors import is_required
from brownfield.languages.binding.values import Class, Function, Instance, Meaning, Super
from brownfield.languages.outlines.expressions import Member
from brownfield.symbols.uses import FoundUse
from brownfield.text import quoted

Fault = Literal["removed", "arguments", "unimplemented", "override"]


class BrokenUse(msgspec.Struct, frozen=True):
    """A place at the head that the change breaks."""

    path: str
    line: int
    target: str  # the symbol, as `path::Outer.name`
    fault: Fault
    reason: str

    @property
    def name(self) -> str:
        """The target without its path."""
        return self.target.rpartition("::")[2]


class Breaks(msgspec.Struct, frozen=True):
    """The places that are broken for certain, and those that may be uses of a removed name."""

    certain: list[BrokenUse] = []
    possible: list[BrokenUse] = []


def broken_uses(versions: Versions, doubts: Doubts, imports: list[BrokenImport]) -> Breaks:
    """Finds what worked at the base and fails at the head. A line has one entry, and none if it is a broken import."""
    uses, taken = _UseCheck(versions, Suppliers(versions, doubts), imports), {(i.path, i.line) for i in imports}
    uses.run()
    certain = _one_a_line([*uses.certain, *_incomplete_types(versions), *_orphaned_overrides(versions)], taken)
    return Breaks(certain, _one_a_line(uses.possible, taken | {(each.path, each.line) for each in certain}))


def _one_a_line(found: Iterable[BrokenUse], taken: set[tuple[str, int]]) -> list[BrokenUse]:
    by_place: dict[tuple[str, int], BrokenUse] = {}
    for each in sorted(found, key=lambda each: (each.path, each.line, each.target, each.fault)):
        by_place.setdefault((each.path, each.line), each)
    return [each for place, each in by_place.items() if place not in taken]


# Uses


class _UseCheck:
    """Looks at the head for each use of the symbols that are removed, or that take other arguments."""

    def __init__(self, versions: Versions, suppliers: Suppliers, imports: list[BrokenImport]) -> None:
        self._versions, self._suppliers = versions, suppliers
        self._base, self._head = versions.base.index, versions.head.index
        self._importing = {(each.path, each.target) for each in imports}
        self.certain: list[BrokenUse] = []
        self.possible: list[BrokenUse] = []

    def run(self) -> None:
        """Fills `certain` and `possible`."""
        suspects = list(dict.fromkeys(self._suspects()))
        if not suspects:
            return
        found = self._versions.base.uses(suspects)
        self._versions.head_files(each.file.path for each in found)
        for each in found:
            if not each.file.outline.error_line and (placed := self._versions.surviving(each)):
                self._head.guarded(self._check_old_line, each, placed)
        by_name: dict[str, list[Definition]] = {}
        for suspect in suspects:
            by_name.setdefault(suspect.symbol.name, []).append(suspect)
        for placed in self._versions.added_uses(set(by_name)):
            self._head.guarded(self._check_new_line, by_name[placed[2].name], placed)

    def _suspects(self) -> Iterator[Definition]:
        """The symbols of the base whose uses may fail at the head."""
        for revision in self._versions.revisions:
            if revision.old and not revision.keeps_calls() and not self._follows_its_type(revision):
                yield from revision.old
            if revision.change == "signature" and revision.latest.symbol.kind == "type":
                yield from self._base.guarded(self._no_longer_inherited, revision) or ()
            yield from self._constructed_differently(revision)

    def _follows_its_type(self, revision: Revision) -> bool:
        """Whether a member only goes with its type, or moves with it unharmed. The type's own uses tell of that."""
        member, versions = revision.old[0], self._versions
        owner = member.owner
        if revision.new or not member.is_member or not owner or not owner.is_listed:
            return False
        if not any(owner in each.old for each in versions.named(owner.symbol.name, "removed")):
            return False
        successors = tuple(each for added in versions.named(member.symbol.name, "added") for each in added.new)
        is_left_behind = not versions.at_head(owner) and not self._head.file(versions.head_path(member.file.path))
        return is_left_behind or Revision(revision.old, successors, "signature").keeps_calls()

    def _no_longer_inherited(self, revision: Revision) -> list[Definition]:
        """The members of the supertypes that a type gives up, and the type itself for its constructor."""
        old, new = revision.old[0], revision.new[0]
        if old.symbol.kind != "type" or signatures(revision.old)[0].bases == signatures(revision.new)[0].bases:
            return []
        base, head = self._base.binder(old.file.path), self._head.binder(new.file.path)
        inherited = (each for ancestor in base.ancestors(Instance(old))[1:] for each in base.members_of(ancestor))
        own = (each for each in inherited if each.is_listed and not each.file.is_standard)
        return [old, *(e for e in own if head.member_named(new.file, Instance(new), e.symbol.name).status == "absent")]

    def _constructed_differently(self, revision: Revision) -> list[Definition]:
        """The type, and its subtypes, whose constructor a revision may change."""
        member = revision.latest
        is_harmless = member.symbol.kind == "constructor" and revision.old and revision.keeps_calls()
        if not member.owner or is_harmless or not self._head.binder(member.file.path).shapes_constructor(member):
            return []
        owners = [revision.old[0].owner] if revision.old else self._versions.at_base(member.owner)
        types = [each for each in owners if each and each.symbol.kind == "type" and self._versions.at_head(each)]
        return [each for owner in types for each in (owner, *self._versions.base.subtypes(owner))]

    def _check_old_line(self, found: FoundUse, placed: PlacedUse) -> None:
        file, position, use = placed
        binder, symbol = self._head.binder(file.path), found.symbol
        if not found.certain:
            if self._head.meaning(file, position).status == "unknown":
                self._note_possible(placed, symbol)
        elif binder.is_missing(file, position, use):
            self._claim(placed, symbol, "removed")
        elif binder.refuses(file, position, use):
            if not self._base.binder(found.file.path).refuses(found.file, found.position, found.use):
                self._claim(placed, symbol, "arguments")
        elif self._head.meaning(file, position).status == "library" and self._seems_renamed(symbol):
            self._note_possible(placed, symbol)

    def _check_new_line(self, namesakes: list[Definition], placed: PlacedUse) -> None:
        """A new line has no meaning at the base, so it must plainly be meant for one of the changed symbols."""
        file, position, use = placed
        binder, meaning = self._head.binder(file.path), self._head.meaning(file, position)
        for symbol in (each for each in namesakes if self._head.binder(each.file.path) is binder):
            if binder.is_missing(file, position, use):
                if self._would_have_meant(placed, symbol):
                    self._claim(placed, symbol, "removed")
            elif binder.refuses(file, position, use):
                is_meant = not set(meaning.definitions).isdisjoint(self._versions.at_head(symbol))
                if is_meant and self._would_have_fitted(placed, meaning, symbol):
                    self._claim(placed, symbol, "arguments")
            elif meaning.status == "unknown" and binder.could_mean(file, use, symbol):
                self._note_possible(placed, symbol)

    def _would_have_meant(self, placed: PlacedUse, symbol: Definition) -> bool:
        file, _, use = placed
        binder, owner = self._head.binder(file.path), symbol.owner
        if not symbol.is_member:
            is_gone = not self._versions.at_head(symbol)
            is_on_type = isinstance(use, Member) and any(receiver_types(binder, binder.value_of(file, use.receiver)))
            return is_gone and (not is_on_type or bool(owner))
        receivers = (
            [binder.value_of(file, use.receiver)]
            if isinstance(use, Member)
            else binder.implicit_receivers(file, use) * binder.IMPLICIT_SELF
        )
        types = (each for receiver in receivers for each in receiver_types(binder, receiver))
        ancestors = (each for declared in types for each in binder.ancestors(Instance(declared)))
        names = {each.type.symbol.name for each in ancestors if isinstance(each, Instance)}
        return owner is not None and owner.symbol.name in names

    def _would_have_fitted(self, placed: PlacedUse, meaning: Meaning, symbol: Definition) -> bool:
        file, _, use = placed
        callee, call = self._head.binder(file.path).value_of_meaning(meaning), file.call_of(use)
        takes_receiver = isinstance(callee, Function) and callee.takes_receiver
        is_type = symbol.symbol.kind == "type"
        old = Class(Instance(symbol)) if is_type else Function(symbol.overloads, {}, takes_receiver)
        return call is not None and not self._base.binder(symbol.file.path).refuses_call(old, call)

    def _seems_renamed(self, symbol: Definition) -> bool:
        """Whether a member's type gains one like it, and nothing suggests that it overrode a library's."""
        file, binder = symbol.file, self._base.binder(symbol.file.path)
        if not symbol.is_member or symbol.symbol.kind == "field" or "override" in symbol.symbol.traits:
            return False
        for _, use in file.uses():
            is_namesake = isinstance(use, Member) and use.name == symbol.symbol.name
            if is_namesake and isinstance(binder.value_of(file, use.receiver), Super):  # type: ignore[union-attr]
                return False
        added = (each.new for each in self._versions.revisions if each.change == "added")
        owners, old = self._versions.at_head(symbol.owner) if symbol.owner else [], signatures((symbol,))[0]
        return any(new[0].owner in owners and signatures(new)[0].is_same(old) for new in added)

    def _claim(self, placed: PlacedUse, symbol: Definition, fault: Fault) -> None:
        file, position, use = placed
        is_reported = use.role == "import" and (file.path, symbol.file.path) in self._importing
        if is_reported or self._suppliers.may_excuse(placed, symbol):
            return
        reason = f"{quoted(symbol.dotted_name)} is gone"
        if fault == "arguments":
            called = self._head.binder(file.path).called(file, position)
            symbol = called.overloads[-1] if called else self._head.meaning(file, position).definitions[0]
            reason = f"the arguments do not fit {quoted(symbol.symbol.signature if called else symbol.dotted_name)}"
        self.certain.append(BrokenUse(file.path, use.line, symbol.id, fault, reason))

    def _note_possible(self, placed: PlacedUse, symbol: Definition) -> None:
        file, _, use = placed
        is_removed = any(symbol in each.old for each in self._versions.named(symbol.symbol.name, "removed"))
        if not is_removed or use.role in ("write", "key") or symbol.symbol.kind == "constructor":
            return
        if not self._suppliers.has_namesake(symbol) and not self._suppliers.may_excuse(placed, symbol):
            reason = f"{quoted(symbol.dotted_name)} is gone, and nothing else in the repository has its name"
            self.possible.append(BrokenUse(file.path, use.line, symbol.id, "removed", reason))


# Declarations


def _incomplete_types(versions: Versions) -> Iterator[BrokenUse]:
    """The types that lack a required member at the head, and did not at the base."""
    head = versions.head
    roots = dict.fromkeys(
        each for revision in versions.revisions for each in head.index.guarded(_unsettled, versions, revision) or ()
    )
    for declared in dict.fromkeys(each for root in roots for each in _with_heirs(versions, root)):
        if not declared.file.outline.error_line and (found := head.index.guarded(_shortfall, versions, declared)):
            yield found


def _unsettled(versions: Versions, revision: Revision) -> list[Definition]:
    """The types of the head that a revision may leave incomplete, or whose subtypes it may."""
    member = revision.latest
    if revision.change == "body":
        return []
    if member.symbol.kind == "type":
        return list(revision.new) if revision.change == "signature" else []
    if not member.is_member or not member.owner:
        return []
    if any(map(is_required, revision.new)):
        return [member.owner] if versions.at_base(member.owner) else []
    if not revision.old or revision.keeps_calls() or not (owner := revision.old[0].owner):
        return []
    was_needed = any(is_required(each) for old in revision.old for each in versions.base.overridden(old))
    return versions.at_head(owner) if was_needed else []


def _with_heirs(versions: Versions, root: Definition) -> Iterator[Definition]:
    """A type and its subtypes, with every extension, literal or type without a name that takes one as a supertype."""
    types = [root, *versions.head.subtypes(root)] if root.symbol.kind == "type" else [root]
    yield from types
    names = {each.symbol.name for each in types}
    for file in versions.head.index.files(versions.head.files_naming([root])):
        for each in file.definitions:
            is_unnamed = each.symbol.kind == "type" and not each.symbol.name
            if each.symbol.bases and (is_unnamed or (each.symbol.kind == "extension" and each.symbol.name in names)):
                yield each


def _shortfall(versions: Versions, declared: Definition) -> BrokenUse | None:
    file, binder = declared.file, versions.head.index.binder(declared.file.path)
    missing = binder.unimplemented(declared) if declared.symbol.kind in ("type", "extension") else []
    if not missing or any(guard.covers(declared.symbol.line, "") for guard in file.outline.guards):
        return None
    were = versions.at_base(declared)
    lacked = {
        (each.symbol.name, len(each.symbol.parameters))
        for old in were
        for each in versions.base.index.binder(old.file.path).unimplemented(old)
    }
    is_dynamic = binder.is_dynamic(file)
    missing = [
        each
        for each in missing
        if not each.file.outline.error_line
        if not any(name == each.symbol.name and (is_dynamic or n == len(each.symbol.parameters)) for name, n in lacked)
    ]
    if not missing or any(each.file.outline.error_line for each in were):
        return None
    # In a dynamic language, an incomplete class may be no more than a base for others, or a stand-in for a test.
    may_be_meant = is_dynamic and (lacked or not were or versions.head.subtypes(declared))
    if may_be_meant and not _is_instantiated(versions, declared):
        return None
    reason = f"{quoted(declared.dotted_name or 'this type')} does not implement {quoted(missing[0].dotted_name)}"
    reason += f", and {len(missing) - 1} more" if missing[1:] else ""
    return BrokenUse(file.path, declared.symbol.line, missing[0].id, "unimplemented", reason)


def _is_instantiated(versions: Versions, declared: Definition) -> bool:
    calls = (each for each in versions.head.uses([declared]) if each.certain and each.file.call_of(each.use))
    return any(not is_guarded(each.file, each.use) for each in calls)


def _orphaned_overrides(versions: Versions) -> Iterator[BrokenUse]:
    """The members that are declared to override one which the change removes or gives other parameters."""
    altered = (each for each in versions.revisions if each.old and each.old[0].is_member and each.change != "body")
    for member in (old for revision in altered if _loses_overload(revision) for old in revision.old):
        binder = versions.head.index.binder(member.file.path)
        if binder.is_dynamic(member.file) or {"private", "static"} & {*member.symbol.traits}:
            continue
        for old in versions.base.overrides(member) if member.symbol.kind != "field" else ():
            for new in versions.at_head(old) if "override" in old.symbol.traits else ():
                file, line = new.file, new.symbol.line
                is_doubtful = file.outline.error_line or any(each.covers(line, "") for each in file.outline.guards)
                if not is_doubtful and versions.head.index.guarded(binder.overrides_nothing, new):
                    reason = f"it overrides {quoted(member.dotted_name)}, which is gone"
                    yield BrokenUse(file.path, line, member.id, "override", reason)


def _loses_overload(revision: Revision) -> bool:
    counts = {len(each.symbol.parameters) for each in revision.new}
    return any(len(each.symbol.parameters) not in counts for each in revision.old)
