"""The declarations that a change leaves at odds with their supertypes."""

from collections.abc import Iterator

from brownfield.change.impact.breakage import BrokenUse
from brownfield.change.impact.changed_symbols import Revision
from brownfield.change.impact.suppliers import is_guarded
from brownfield.change.impact.versions import Versions
from brownfield.change.reading.code_edits import words_in
from brownfield.languages.binding.definitions import Definition
from brownfield.languages.binding.errors import is_required
from brownfield.symbols.search import SymbolSearch
from brownfield.text import quoted


def incomplete_types(versions: Versions) -> Iterator[BrokenUse]:
    """The types that lack a required member at the head, and did not at the base."""
    head = versions.head
    roots = dict.fromkeys(
        each for revision in versions.revisions for each in head.index.guarded(_unsettled, versions, revision) or ()
    )
    for declared in dict.fromkeys(each for root in roots for each in _with_heirs(versions, root)):
        if not declared.file.outline.error_line and (found := head.index.guarded(_shortfall, versions, declared)):
            yield found
    yield from _unmet_conversions(versions)


def _unmet_conversions(versions: Versions) -> Iterator[BrokenUse]:
    """The values, and their types, that are used as an interface which a changed method keeps them from being."""
    base, head = versions.base, versions.head
    names: set[str] = set()
    holders: list[Definition] = []
    for revision in versions.revisions:
        method = revision.latest
        if revision.change == "body" or method.symbol.kind != "method" or not method.owner:
            continue
        if not head.index.binder(method.file.path).IMPLICIT_INTERFACES:
            continue
        if is_required(method) and revision.new:
            siblings = (each for old in versions.at_base(method.owner) for each in _members(old))
            implementing = (each.owner for sibling in siblings for each in base.overrides(sibling))
            holders += [method.owner, *filter(None, implementing)]
        elif revision.old:
            holders.append(method.owner)
        else:
            continue
        names.add(method.symbol.name)
    for file in head.index.files(head.files_naming(each for each in holders if each.symbol.name)):
        unmet = [each for each in _unmet_in(head, file.path) if each[2].symbol.name in names]
        before = (
            {(each.symbol.name, lacked.symbol.name) for _, each, lacked in _unmet_in(base, file.path)} if unmet else ()
        )
        for line, declared, lacked in unmet:
            if (declared.symbol.name, lacked.symbol.name) not in before:
                reason = f"{quoted(declared.dotted_name)} does not implement {quoted(lacked.dotted_name)}"
                yield BrokenUse(file.path, line, lacked.id, "unimplemented", reason)
                if not declared.file.is_standard:
                    yield BrokenUse(declared.file.path, declared.symbol.line, lacked.id, "unimplemented", reason)


def _members(declared: Definition) -> list[Definition]:
    return [overloads[0] for overloads in declared.file.declared_in(declared.position).values()]


def _unmet_in(side: SymbolSearch, path: str) -> list[tuple[int, Definition, Definition]]:
    file = side.index.file(path)
    if file is None or file.outline.error_line:
        return []
    found = side.index.binder(path).unmet_conversions(file)
    return side.index.guarded(lambda: [each for each in found if not each[2].file.is_standard]) or []


def _unsettled(versions: Versions, revision: Revision) -> list[Definition]:
    """The types of the head that a revision may leave incomplete, or whose subtypes it may."""
    member = revision.latest
    if revision.change == "body":
        return []
    if member.symbol.kind == "type":
        return list(revision.new) if revision.change == "signature" else []
    if not member.is_member or not member.owner or not member.owner.symbol.name:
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
            symbol = each.symbol
            if symbol.bases and symbol.kind == "extension":
                # Its heading names the type that it extends, and any that it conforms to.
                if symbol.name in names or not names.isdisjoint(words_in(symbol.signature)):
                    yield each
            elif symbol.bases and symbol.kind == "type" and not symbol.name:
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


def orphaned_overrides(versions: Versions) -> Iterator[BrokenUse]:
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
