"""The files that use the symbols which a change alters, counted only until there are enough."""

from collections.abc import Iterator

import msgspec

from brownfield.change.impact.changed_symbols import FileRevision, Revision, loose_lines
from brownfield.change.impact.versions import Versions
from brownfield.change.reading.edits import Line, changed_code
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.outlines.expressions import Imported
from brownfield.patterns import regex
from brownfield.store.impact import Neighbourhood
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.search import UNNAMED_EXPORTS
from brownfield.symbols.uses import FoundUse, UseFinder

_WORD = regex(r"\w+")


class UsedCode(msgspec.Struct, frozen=True):
    """A changed symbol, or a file that changes outside its symbols, with some of the files that use it."""

    path: str
    line: int  # at the head; 0 for the whole file, or for a symbol that is removed
    name: str  # empty for the whole file
    users: set[str]


def widely_used(files: list[ChangedFile], base: Neighbourhood, versions: Versions | None, least: int) -> list[UsedCode]:
    """The changed code that `least` or more files use between them, tests aside. Nothing, if fewer do.

    Users are those at the base, so a new symbol has none. Without `versions`, all of a file's dependents count.
    """
    altered = (file for file in files if file.diff.status != "copied" and not file.has_role("manifest"))
    dependents = {file.path: base.users.get(file.diff.old_path, []) for file in altered}
    if len({user for users in dependents.values() for user in users}) < least:
        return []
    revisions = {each.file.path: each for each in versions.files} if versions else {}
    found: dict[tuple[str, int, str], set[str]] = {}
    everyone: set[str] = set()
    for path in sorted(dependents, key=lambda path: (-len(dependents[path]), path)):
        revision = revisions.get(path)
        if not dependents[path]:
            break
        if not versions or not revision or _changes_as_a_whole(revision, versions):
            found[path, 0, ""] = set(dependents[path])
            everyone.update(dependents[path])
        else:
            for changed, user in _users(revision, dependents[path], versions):
                line = changed.new[0].symbol.line if changed.new else 0
                found.setdefault((path, line, changed.latest.dotted_name), set()).add(user)
                everyone.add(user)
                if len(everyone) >= least:
                    break
        if len(everyone) >= least:
            ranked = sorted(found, key=lambda key: (-len(found[key]), key))
            return [UsedCode(*key, found[key]) for key in ranked]
    return []


def _changes_as_a_whole(revision: FileRevision, versions: Versions) -> bool:
    """Whether a file changes outside its symbols, by more than the imports that its changed symbols need."""
    diff, language = revision.file.diff, revision.file.language
    if revision.symbols is None or not revision.old or not revision.new or diff.status == "renamed":
        return True
    removed = list(loose_lines(revision.old, diff.before, language))
    added = list(loose_lines(revision.new, diff.after, language))
    if not removed and not added:
        return False
    base, head = versions.base.index, versions.head.index
    if (
        not revision.symbols
        or not _are_imports(removed, revision.old, base)
        or not _are_imports(added, revision.new, head)
    ):
        return True
    # A name that now comes from elsewhere changes every symbol that uses it.
    before, after = _imported(revision.old, base), _imported(revision.new, head)
    return not {name for name, _ in before - after}.isdisjoint(name for name, _ in after - before)


def _are_imports(lines: list[Line], file: OutlinedFile, index: SymbolIndex) -> bool:
    imports = index.facts(file.path).imports
    numbers = {each.line for each in imports} | {use.line for _, use in file.uses() if use.role == "import"}
    spelled = " ".join(part for each in imports for part in (each.module, each.alias, *each.names))
    # A statement that spans lines has some with only a keyword, a bracket or the module's name.
    words = {"import", "from", *_WORD.findall(spelled)}
    return all(line.number in numbers or words.issuperset(_WORD.findall(line.code)) for line in lines)


def _imported(file: OutlinedFile, index: SymbolIndex) -> set[tuple[str, str]]:
    """Each name that a file imports, with where it comes from."""
    return {
        (name, each.module)
        for each in index.facts(file.path).imports
        for name in each.names or ([each.alias] if each.alias else _WORD.findall(each.module)[-1:])
    }


def _users(revision: FileRevision, dependents: list[str], versions: Versions) -> Iterator[tuple[Revision, str]]:
    """Each changed symbol of a file, with each dependent that uses it.

    A helper that only its own file uses is changed for the users of its callers there.
    """
    assert revision.old
    index, own = versions.base.index, revision.old
    ring = {symbol: each for each in _with_changed_code(revision) for symbol in _reached_through(each, versions)}
    seen = set(ring)
    while ring:
        used = set()
        for found in _uses(list(ring), dependents, index):
            if found.symbol in ring:
                used.add(found.symbol)
                yield ring[found.symbol], found.file.path
        callers: dict[Definition, Revision] = {}
        for found in _uses([each for each in ring if each not in used], [own.path], index):
            caller = next((each for each in own.enclosing(found.use.inside) if each.is_listed), None)
            if caller and found.symbol in ring:
                callers |= dict.fromkeys(_named_as(caller, versions), ring[found.symbol])
        ring = {symbol: changed for symbol, changed in callers.items() if symbol not in seen}
        seen.update(ring)


def _with_changed_code(revision: FileRevision) -> list[Revision]:
    """Leaves out the symbols in which only comments change, as a class does where one of its methods is documented."""
    diff, language = revision.file.diff, revision.file.language
    edited: set[Definition] = set()
    for file, excerpts in ((revision.old, diff.before), (revision.new, diff.after)):
        lines = {line.number for line in changed_code(excerpts, language)}
        edited.update(each for each in (file.definitions if file else ()) if lines & _own_lines(each))
    return [each for each in revision.symbols or () if each.change != "body" or edited & {*each.old, *each.new}]


def _own_lines(definition: Definition) -> set[int]:
    """The lines of a symbol, without those of its members if it is a type."""
    symbol = definition.symbol
    members = definition.file.declared_in(definition.position).values() if symbol.kind == "type" else ()
    lines = set(range(symbol.first_line, symbol.last_line + 1))
    for member in (each.symbol for overloads in members for each in overloads if each.is_listed):
        lines.difference_update(range(max(member.first_line, symbol.line + 1), member.last_line + 1))
    return lines


def _reached_through(revision: Revision, versions: Versions) -> list[Definition]:
    """The symbols of the base whose users a revision affects. A new override takes over from what was inherited."""
    if revision.old:
        return _named_as(revision.old[0], versions)
    new = revision.new[0]
    is_override = new.is_member and (_runs_unnamed(new) or versions.head.overridden(new))
    return [each.first_overload for each in versions.at_base(new.owner)] if new.owner and is_override else []


def _named_as(symbol: Definition, versions: Versions) -> list[Definition]:
    """What its users name: itself, a member that it overrides, or its type where the language or a library calls it."""
    inherited = versions.base.overridden(symbol) if symbol.is_member else []
    named = [symbol, *(each for each in inherited if not each.file.is_standard)]
    is_for_a_library = len(named) == 1 and (inherited or "override" in symbol.symbol.traits)
    if symbol.owner and symbol.is_member and (_runs_unnamed(symbol) or is_for_a_library):
        named.append(symbol.owner)
    return [each.first_overload for each in named]


def _runs_unnamed(member: Definition) -> bool:
    """Whether it is a constructor, or a special method such as `__eq__` or `==`."""
    name = member.symbol.name
    is_special = member.symbol.kind != "field" and (name.startswith("__") or not _WORD.match(name))
    return member.symbol.kind == "constructor" or is_special


def _uses(symbols: list[Definition], paths: list[str], index: SymbolIndex) -> Iterator[FoundUse]:
    """The certain and possible uses in these files, which are outlined one at a time and only if they may have one."""
    if not symbols:
        return
    finder, names = UseFinder(index, symbols), _spellings(symbols, paths, index)
    words = {word for name in names for word in _WORD.findall(name)[:1]}
    for path in paths:
        may_use = not names.isdisjoint(UNNAMED_EXPORTS) or any(index.mentioning(word, [path]) for word in words)
        if may_use and (file := index.file(path)):
            found = list(finder.uses_in(file, ((at, use) for at, use in file.uses() if use.name in names)))
            yield from found
            # An import may rename it. Binding them all is dear, as that outlines each imported file.
            if not {each.symbol for each in found}.issuperset(symbols):
                imports = ((at, use) for at, use in file.uses() if use.role == "import" and use.name not in names)
                yield from finder.uses_in(file, imports)


def _spellings(symbols: list[Definition], paths: list[str], index: SymbolIndex) -> set[str]:
    """The names of the symbols, with those under which their files, or any of `paths`, export them."""
    names = {name for e in symbols for name in (e.symbol.name, *index.binder(e.file.path).other_spellings(e))}
    for file in {each.file for each in symbols if not each.is_member}:
        exports = [(name, at) for name, at in file.outline.exports.items() if not _is_imported(file, at)]
        names.update(name for name, at in exports if not set(index.meaning(file, at).definitions).isdisjoint(symbols))
    return names | {each.name for path in paths for each in index.project.declarations(path) if each.original in names}


def _is_imported(file: OutlinedFile, position: int) -> bool:
    """Binding a name that a file only passes on would outline the file that it comes from."""
    return set(map(type, file.origins(position))) == {Imported}
