"""The public names that a contract loses, and those that change in a way that can break its users."""

from collections.abc import Iterator

import msgspec

from brownfield.change.impact.changed_symbols import FileRevision, Revision
from brownfield.change.impact.versions import Versions
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.binding.definitions import Definition
from brownfield.languages.binding.errors import is_required
from brownfield.languages.facts import Declaration
from brownfield.languages.file_types import record_of
from brownfield.mapping.sides import Side
from brownfield.patterns import regex
from brownfield.risk.contracts import has_only_local_users
from brownfield.store.files import file_at
from brownfield.symbols.index import SymbolIndex

_HIDDEN = frozenset({"private", "internal"})
_QUALIFIER = regex(r".*(?:::|[.\\])")


class ContractChange(msgspec.Struct, frozen=True):
    """The public names that one file loses, and those that it alters incompatibly."""

    path: str
    lost: list[str]
    altered: list[str]
    lines: list[int]  # at the head, of the declarations that alter them


def contract_changes(files: list[ChangedFile], versions: Versions, *, base: Side, head: Side) -> list[ContractChange]:
    """Compares the public names of each changed file that was a public contract at the base."""
    changes, revisions = [], {each.file.path: each for each in versions.files}
    for file in files:
        row = file_at(base.database, file.diff.old_path)
        if row and row.contract and file.diff.status != "copied":
            old, new = _public(base, row.path), _public(head, file.path)
            lost = [declaration for key, declaration in old.items() if key not in new]
            if lost and file.path in head.snapshot.blobs and record_of(file.language).exports_its_imports:
                imports = (each for each in head.linker.facts(file.path).imports if each.kind != "dynamic")
                imported = {each.alias or name for each in imports for name in each.names}
                lost = [each for each in lost if each.owner or each.name not in imported]
            if lost and file.path in revisions:
                supplied = _still_supplied(revisions[file.path], versions)
                lost = [each for each in lost if (_bare(each.owner), _bare(each.name)) not in supplied]
            kept = [declaration for key, declaration in old.items() if key in new and not new[key].origin]
            altered = list(_altered(revisions[file.path], kept, lost, versions)) if file.path in revisions else []
            if has_only_local_users(row.contract):
                # Any use that is left of a lost name is a finding of its own, as is a type that lacks a new member.
                lost, altered = [], [each for each in altered if each[1].change != "added"]
            if lost or altered:
                lost_names, altered_names = {each.qualified_name for each in lost}, {name for name, _ in altered}
                lines = {revision.new[0].symbol.line for _, revision in altered if revision.new}
                changes.append(ContractChange(file.path, sorted(lost_names), sorted(altered_names), sorted(lines)))
    return changes


def _public(side: Side, path: str) -> dict[tuple[str | None, str], Declaration]:
    return {(each.scope, each.qualified_name): each for each in side.linker.project.declarations(path) if each.public}


def _altered(
    file: FileRevision, kept: list[Declaration], lost: list[Declaration], versions: Versions
) -> Iterator[tuple[str, Revision]]:
    """Of the public names that stay, those whose own signature or whose members change incompatibly, and by what."""
    supplied = _still_supplied(file, versions)
    harmful = [each for each in file.symbols or () if _can_break_users(each) and _key(each.latest) not in supplied]
    public = {(_bare(each.owner), _bare(each.name)): each.qualified_name for each in kept}
    reported = {(_bare(each.owner), _bare(each.name)) for each in lost}
    if harmful and file.old:
        for name, position in file.old.outline.exports.items():
            if ("", name) in public:  # perhaps under another name than its own
                exported = versions.base.index.meaning(file.old, position).definitions
                public |= {_key(each): name for each in exported if each.file is file.old and _key(each) not in public}
    for revision in harmful:
        symbol = (revision.old or revision.new)[0]
        index = versions.base.index if revision.old else versions.head.index
        if revision.change == "signature" and _key(symbol) in public:
            yield public[_key(symbol)], revision
        elif (
            _key(symbol) not in reported
            and symbol.owner
            and _key(symbol.owner) in public
            and _is_published(index, symbol)
        ):
            yield public[_key(symbol.owner)], revision


def _still_supplied(file: FileRevision, versions: Versions) -> set[tuple[str, str]]:
    """The removed members that their types still have: from a supertype, or as the language's default constructor."""
    return {
        _key(each.latest)
        for each in file.symbols or ()
        if each.change == "removed" and each.latest.owner
        for owner in versions.at_head(each.latest.owner)[:1]
        if all(old.symbol.kind == "constructor" and not old.symbol.parameters for old in each.old)
        or _is_inherited(each, owner, versions.head.index)
    }


def _is_inherited(removed: Revision, owner: Definition, index: SymbolIndex) -> bool:
    """Whether a supertype of `owner` has a compatible member to take the place of one that is removed."""
    binder, symbol = index.binder(owner.file.path), removed.latest.symbol
    if owner.symbol.kind != "type" or not owner.symbol.bases or symbol.kind == "constructor":
        return False
    meaning = index.guarded(lambda name: binder.member_named(owner.file, binder.own_instance(owner), name), symbol.name)
    inherited = tuple(meaning.definitions) if meaning else ()
    return bool(inherited) and Revision(removed.old, inherited, "signature").is_compatible()


def _can_break_users(revision: Revision) -> bool:
    if revision.change == "added":
        return any(map(is_required, revision.new))
    # What a wrapper such as `memo(...)` returns is usually called like the function that it replaces.
    is_wrapped = [each.symbol.kind for each in (*revision.old, *revision.new)] == ["function", "variable"]
    visible = Revision(_visible(revision.old), _visible(revision.new), revision.change)
    return revision.change != "body" and not is_wrapped and not visible.is_compatible()


def _visible(overloads: tuple[Definition, ...]) -> tuple[Definition, ...]:
    """Leaves out the members that users cannot call, though a public one may have their name."""
    return tuple(each for each in overloads if not each.is_member or _HIDDEN.isdisjoint(each.symbol.traits))


def _is_published(index: SymbolIndex, member: Definition) -> bool:
    return member.is_member and index.binder(member.file.path).is_published(member)


def _key(definition: Definition) -> tuple[str, str]:
    owner = definition.owner
    return _bare(owner.symbol.name) if owner and owner.symbol.kind != "namespace" else "", _bare(definition.symbol.name)


def _bare(name: str) -> str:
    """A name without its namespace or its count of type parameters, which declarations and outlines spell apart."""
    return _QUALIFIER.sub("", name).partition("`")[0]
