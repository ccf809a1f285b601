"""The places that a change leaves using a symbol which is gone, or in a way that no longer fits."""

import re
from collections.abc import Iterable, Iterator

import msgspec

from brownfield.change.impact.breakage import BrokenImport, BrokenUse, Fault
from brownfield.change.impact.broken_types import incomplete_types, orphaned_overrides
from brownfield.change.impact.changed_symbols import FileRevision, Revision, signatures
from brownfield.change.impact.doubts import Doubts
from brownfield.change.impact.suppliers import Suppliers, is_guarded, receiver_types
from brownfield.change.impact.versions import PlacedUse, Versions
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.errors import ABSENT_UNLESS_ASSIGNED
from brownfield.languages.binding.values import Class, Function, Instance, Meaning, Super
from brownfield.languages.facts import Facts
from brownfield.languages.outlines.expressions import NONE, Member, Name, Use
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.languages.project import grouped
from brownfield.repository.paths import basename
from brownfield.symbols.uses import FoundUse
from brownfield.text import quoted


class Breaks(msgspec.Struct, frozen=True):
    """The places that are broken for certain, and those that may be uses of a removed name or an old signature."""

    certain: list[BrokenUse] = []
    possible: list[BrokenUse] = []


def broken_uses(versions: Versions, doubts: Doubts, imports: list[BrokenImport]) -> Breaks:
    """Finds what worked at the base and fails at the head. A line has one entry, and none if it is a broken import."""
    uses = _UseCheck(versions, Suppliers(versions, doubts), imports)
    uses.run()
    taken = {(each.path, each.line) for each in imports}
    certain = _one_a_line([*uses.certain, *incomplete_types(versions), *orphaned_overrides(versions)], taken)
    return Breaks(certain, _one_a_line(uses.possible, taken | {(each.path, each.line) for each in certain}))


def _one_a_line(found: Iterable[BrokenUse], taken: set[tuple[str, int]]) -> list[BrokenUse]:
    by_place: dict[tuple[str, int], BrokenUse] = {}
    for each in sorted(found, key=lambda each: (each.path, each.line, each.target, each.fault)):
        by_place.setdefault((each.path, each.line), each)
    return [each for place, each in by_place.items() if place not in taken]


def _imported_names(facts: Facts) -> set[str]:
    """Every word by which a file may know what it imports."""
    return {word for each in facts.imports for word in (*each.names, each.alias, *re.findall(r"\w+", each.module))}


def _is_an_extension(symbol: Definition) -> bool:
    """Whether a function is called as a method of some other type, which has no member of its name."""
    return symbol.symbol.kind == "function" and bool(symbol.symbol.bases)


def _is_reached_through(file: OutlinedFile, use: Member, owner: Definition) -> bool:
    receiver = file.expressions[use.receiver] if use.receiver != NONE else None
    return isinstance(receiver, Name | Member) and receiver.name == owner.symbol.name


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
        for revision in self._versions.files:
            self._head.guarded(self._check_dropped_imports, revision)
        suspects = list(dict.fromkeys(self._suspects()))
        if not suspects:
            return
        found = self._versions.base.uses(suspects)
        self._versions.head_files(each.file.path for each in found)
        for each in found:
            if not each.file.outline.error_line and (placed := self._versions.surviving(each)):
                self._head.guarded(self._check_old_line, each, placed)
        by_name = grouped(suspects, lambda suspect: suspect.symbol.name)
        for placed in self._versions.added_uses(set(by_name)):
            self._head.guarded(self._check_new_line, by_name[placed[2].name], placed)

    def _check_dropped_imports(self, revision: FileRevision) -> None:
        """Looks for the names that a file goes on using, though the change takes away the import that gave them."""
        old, new, diff = revision.old, revision.new, revision.file.diff
        if not old or not new or revision.symbols is None or not diff.removed:
            return
        dropped = _imported_names(self._base.facts(old.path)) - _imported_names(self._head.facts(new.path))
        binder = self._head.binder(new.path)
        for position, use in old.uses() if dropped else ():
            if type(use) is Name and use.name in dropped and use.role != "import":
                placed = self._versions.surviving_use(old, position, use)
                is_missing = placed and binder.is_missing(*placed) and not is_guarded(new, placed[2])
                if placed and is_missing and self._base.meaning(old, position).status in ("bound", "library"):
                    reason = f"{quoted(use.name)} is no longer imported"
                    self.certain.append(BrokenUse(new.path, placed[2].line, new.path, "removed", reason))

    def _suspects(self) -> Iterator[Definition]:
        """The symbols of the base whose uses may fail at the head."""
        for revision in self._versions.revisions:
            is_called_otherwise = revision.old and not revision.keeps_calls() and not self._follows_its_type(revision)
            if is_called_otherwise or (revision.change == "signature" and self._gives_other_results(revision)):
                yield from revision.old
            if revision.change == "signature" and revision.latest.symbol.kind == "type":
                yield from self._base.guarded(self._no_longer_inherited, revision) or ()
            yield from self._constructed_differently(revision)

    def _gives_other_results(self, revision: Revision) -> bool:
        count = self._head.binder(revision.latest.file.path).result_count
        return set(map(count, revision.old)) != set(map(count, revision.new))

    def _follows_its_type(self, revision: Revision) -> bool:
        """Whether a member only goes with its type, or moves with it unharmed. The type's own uses tell of that."""
        member, versions = revision.old[0], self._versions
        owner = member.owner
        if revision.new or not member.is_member or not owner or not owner.is_listed:
            return False
        if not versions.is_removed(owner):
            return False
        file = self._head.file(versions.head_path(member.file.path))
        if not versions.at_head(owner) and not file:
            return True
        # If the type was renamed, the member is in its file still.
        successors = versions.at_head(member) or versions.named_in(file, member.symbol.name)
        return Revision(revision.old, tuple(successors), "signature").keeps_calls()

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
        is_harmless = member.symbol.kind != "field" and revision.old and revision.keeps_calls()
        if not member.owner or is_harmless or not self._head.binder(member.file.path).shapes_constructor(member):
            return []
        owners = [revision.old[0].owner] if revision.old else self._versions.at_base(member.owner)
        types = [each for each in owners if each and each.symbol.kind == "type" and self._versions.at_head(each)]
        return [each for owner in types for each in (owner, *self._versions.base.subtypes(owner))]

    def _check_old_line(self, found: FoundUse, placed: PlacedUse) -> None:
        file, position, use = placed
        binder, symbol = self._head.binder(file.path), found.symbol
        if not found.certain:
            if self._head.meaning(file, position).status == "unknown" and self._is_within_reach(placed, symbol):
                self._note_possible(placed, symbol)
        elif binder.is_missing(file, position, use):
            self._claim(placed, symbol, "removed")
        elif self._head.meaning(file, position) is ABSENT_UNLESS_ASSIGNED and use.role != "write":
            if self._versions.is_renamed(symbol):
                self._claim(placed, symbol, "removed")
        elif binder.is_private_to_another(file, position):
            if "private" not in symbol.symbol.traits:
                self._claim(placed, symbol, "private")
        elif binder.refuses(file, position, use):
            if not self._base.binder(found.file.path).refuses(found.file, found.position, found.use):
                self._claim(placed, symbol, "arguments")
        elif binder.takes_other_results(file, position, use):
            if not self._base.binder(found.file.path).takes_other_results(found.file, found.position, found.use):
                self._claim(placed, symbol, "results")
        elif self._head.meaning(file, position).status == "library" and self._is_renamed_extension(symbol):
            self._claim(placed, symbol, "removed")
        elif self._head.meaning(file, position).status == "library" and self._may_be_only_ours(symbol):
            self._note_possible(placed, symbol)
        elif self._head.meaning(file, position).status == "unknown":
            is_free = isinstance(use, Name) and use.definition == NONE and not symbol.is_member
            # A system header or a wildcard import may supply it. A new import probably does.
            if is_free and not binder.is_dynamic(file) and not self._gains_import(found.file.path, file.path):
                self._note_possible(placed, symbol)

    def _is_within_reach(self, placed: PlacedUse, symbol: Definition) -> bool:
        """Whether a name on a value of unknown type is likelier to mean a removed symbol than a library's.

        Any file may be handed an instance of a type that stays. For the rest, it must name what held the symbol.
        """
        file, _, use = placed
        owner = symbol.owner
        if owner and self._is_on_a_foreign_type(file, use) and self._stays_what_it_was(owner):
            return False
        is_its_file = file.path == self._versions.head_path(symbol.file.path)
        if is_its_file or not isinstance(use, Member) or _is_an_extension(symbol):
            return True
        if owner and symbol.is_member and "static" not in symbol.symbol.traits and self._stays_what_it_was(owner):
            return not any(each.symbol.kind in CALLABLE_KINDS for each in owner.enclosing())
        holder = list(symbol.enclosing())[-1] if owner and not symbol.is_member else owner
        name = holder.symbol.name if holder else basename(symbol.file.path).partition(".")[0]
        return bool(name and self._head.mentioning(name, [file.path]))

    def _is_on_a_foreign_type(self, file: OutlinedFile, use: Use) -> bool:
        """Whether a member is taken from what is named like a type, and is declared nowhere in the repository."""
        if not isinstance(use, Member) or use.receiver == NONE:
            return False
        receiver = file.expressions[use.receiver]
        is_named_so = isinstance(receiver, Name) and receiver.name[:1].isupper() and not receiver.name.isupper()
        return is_named_so and self._head.meaning(file, use.receiver).status in ("library", "unknown")

    def _stays_what_it_was(self, declared: Definition) -> bool:
        """Whether the head still has it as the same kind of thing, unlike a class that becomes a function."""
        return any(each.symbol.kind == declared.symbol.kind for each in self._versions.at_head(declared))

    def _gains_import(self, base_path: str, head_path: str) -> bool:
        before = {each.module for each in self._base.facts(base_path).imports}
        return any(each.module not in before for each in self._head.facts(head_path).imports)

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
                # Whoever writes a name while removing it from a type mostly means another type's.
                is_in_sight = not symbol.owner or self._head.mentioning(symbol.owner.symbol.name, [file.path])
                if is_in_sight and use.role != "import" and self._is_within_reach(placed, symbol):
                    self._note_possible(placed, symbol)

    def _would_have_meant(self, placed: PlacedUse, symbol: Definition) -> bool:
        file, _, use = placed
        binder, owner = self._head.binder(file.path), symbol.owner
        if not symbol.is_member:
            if isinstance(use, Member) and (use.role == "key" or (owner and not _is_reached_through(file, use, owner))):
                return False
            is_gone = not self._versions.at_head(symbol)
            is_on_type = isinstance(use, Member) and any(receiver_types(binder, binder.value_of(file, use.receiver)))
            return is_gone and (not is_on_type or bool(owner))
        if isinstance(use, Member):
            receivers = [binder.value_of(file, use.receiver)]
        else:
            receivers = binder.implicit_receivers(file, use) if binder.IMPLICIT_SELF else []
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

    def _is_renamed_extension(self, symbol: Definition) -> bool:
        return _is_an_extension(symbol) and self._versions.is_renamed(symbol)

    def _may_be_only_ours(self, symbol: Definition) -> bool:
        """Whether it extends a library's type, or is a renamed method with no sign that it overrode a library's."""
        file, binder = symbol.file, self._base.binder(symbol.file.path)
        if _is_an_extension(symbol):
            return True
        if "override" in symbol.symbol.traits or not self._versions.is_renamed(symbol):
            return False
        namesakes = (use for _, use in file.uses() if isinstance(use, Member) and use.name == symbol.symbol.name)
        return not any(isinstance(binder.value_of(file, use.receiver), Super) for use in namesakes)

    def _claim(self, placed: PlacedUse, symbol: Definition, fault: Fault) -> None:
        file, position, use = placed
        is_reported = use.role == "import" and (file.path, symbol.file.path) in self._importing
        if is_reported or self._suppliers.may_excuse(placed, symbol):
            return
        if fault == "removed" and (kept := self._versions.at_head(symbol)) and "private" not in symbol.symbol.traits:
            fault = "private" if all("private" in each.symbol.traits for each in kept) else fault
        reason = f"{quoted(symbol.dotted_name)} is {'now private' if fault == 'private' else 'gone'}"
        if fault in ("arguments", "results"):
            called = self._head.binder(file.path).called(file, position)
            symbol = called.overloads[-1] if called else self._head.meaning(file, position).definitions[0]
            reason = f"the {fault} do not fit {quoted(symbol.symbol.signature if called else symbol.dotted_name)}"
        self.certain.append(BrokenUse(file.path, use.line, symbol.id, fault, reason))

    def _note_possible(self, placed: PlacedUse, symbol: Definition) -> None:
        file, _, use = placed
        if use.role in ("write", "key") or symbol.symbol.kind == "constructor":
            return
        if "override" in symbol.symbol.traits:  # a supertype still has it
            return
        if self._base.project.is_test(symbol.file.path) and not self._head.project.is_test(file.path):
            return
        kept = [] if self._versions.is_removed(symbol) else self._refusing(placed, symbol)
        if kept is None or self._suppliers.has_namesake(symbol, kept_as=kept):
            return
        if self._suppliers.may_excuse(placed, symbol):
            return
        name = quoted(symbol.dotted_name)
        reason = f"{name} is gone, and nothing else in the repository has its name"
        reason = f"the arguments do not fit {name}, the only method of that name in the repository" if kept else reason
        self.possible.append(BrokenUse(file.path, use.line, symbol.id, "arguments" if kept else "removed", reason))

    def _refusing(self, placed: PlacedUse, method: Definition) -> list[Definition] | None:
        """What a method has become, if a call of its name on a value of unknown type no longer fits that."""
        (file, position, use), kept = placed, self._versions.at_head(method)
        call, is_unknown = file.call_of(use), self._head.meaning(file, position).status == "unknown"
        if not (call and kept and is_unknown and all(each.symbol.kind == "method" for each in kept)):
            return None
        return kept if self._head.binder(file.path).refuses_call(Function(tuple(kept), {}, False), call) else None
