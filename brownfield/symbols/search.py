"""Finds the uses, overrides and subtypes of a few symbols, outlining only the files that can hold one."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from brownfield.graph.reach import files_near, nearest_dependents
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import Instance, Super, options_of
from brownfield.languages.outlines.expressions import NONE, Declared, Either, Imported, Member, Name, Use
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.memoising import memoised
from brownfield.store.database import Database
from brownfield.store.files import files_at, paths_by_id
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.uses import FoundUse, UseFinder

# What a module exports under one of these, each importer names as it likes.
UNNAMED_EXPORTS = frozenset({"", "default", "export="})
# A bounded search reads the text of a whole family up to this size, and else only of the nearest dependents.
MOST_FILES_READ = 10_000
_NEAREST_FILES_READ = 500
MOST_FILES_OUTLINED = 1000


class SymbolSearch:
    """Answers for single symbols what binding every file would. `database` holds the graph of the index's snapshot.

    A `bounded` search stays quick in a large repository by leaving out the files furthest from the symbol.
    """

    def __init__(self, index: SymbolIndex, database: Database, *, bounded: bool = False) -> None:
        self.index, self._database, self._bounded = index, database, bounded
        self.reads_only_dependents = False  # files that do not depend on a symbol were not searched
        self.left_out: set[str] = set()  # files that hold a name that was looked for, and were not outlined
        self.files_read = 0  # to find names among a symbol's dependents
        self._mentions: dict[tuple[str, str], list[str]] = {}
        self._nearest: dict[tuple[str, ...], list[str]] = {}

    def uses(self, symbols: Iterable[Definition]) -> list[FoundUse]:
        """Every certain and possible use of these symbols, by path and line."""
        symbols = list(symbols)
        finder, named = UseFinder(self.index, symbols), list(symbols)
        built = [self._owning_type(each) for each in symbols if each.symbol.kind == "constructor"]
        builders = [each for owner in built if owner for each in (owner, *self.subtypes(owner))]
        # A type and its subtypes also call a constructor by other words, such as `super`.
        own_files = {each.file for each in builders}
        found: list[FoundUse] = []
        files = self._names_by_file(named + builders)
        for builder in builders:
            if word := self.index.binder(builder.file.path).UNTYPED_CONSTRUCTOR:
                for file in self._outlined(self._calling(word, builder), builder):
                    files.setdefault(file, set()).add(word)
        for done, (file, names) in enumerate(files.items(), 1):
            found += finder.uses_in(file, _spelling(file, names, calls_count=file in own_files))
            self.index.progress.advance("Finding uses", done, len(files))
        return sorted(found, key=lambda each: (each.file.path, each.use.line, each.position))

    def files_naming(self, symbols: Iterable[Definition]) -> list[str]:
        """The files whose text holds the name of any of these symbols. None is outlined for this."""
        paths = (path for symbol in symbols for name in self._spellings(symbol) for path in self._holding(name, symbol))
        return sorted(set(paths))

    def overridden(self, member: Definition) -> list[Definition]:
        """The members that this one overrides or implements, the nearest first. A call of those can reach it."""
        if member.symbol.kind == "constructor":
            return []
        binder = self.index.binder(member.file.path)
        found = (
            each for overload in member.overloads for each in self.index.guarded(binder.overridden, overload) or ()
        )
        return list(dict.fromkeys(found))

    def overrides(self, member: Definition) -> list[Definition]:
        """The members that override or implement this one, at any depth."""
        if not member.is_member or member.symbol.kind == "constructor":
            return []
        name, overloads = member.symbol.name, set(member.overloads)
        files = self._outlined(self._holding(name, member), member)
        namesakes = (each for file in files for each in file.definitions if each.symbol.name == name)
        return [each for each in namesakes if each.is_member and overloads.intersection(self.overridden(each))]

    @memoised
    def subtypes(self, type: Definition) -> list[Definition]:
        """The types that inherit from this one or are declared to implement it, at any depth, and its aliases."""
        found: dict[Definition, None] = {}
        ring = [type]
        while ring:
            declared = (each for file in self._names_by_file(ring) for each in file.definitions)
            heirs = (self._owning_type(each) for each in declared if self._inherits(each, type))
            # An extension makes an heir of one of the standard library's types, which has no file to search from.
            own = (each for each in dict.fromkeys(heirs) if each and not each.file.is_standard)
            ring = [each for each in own if each is not type and each not in found]
            found.update(dict.fromkeys(ring))
        return list(found)

    def dispatches_to(self, found: FoundUse, override: Definition) -> bool:
        """Whether a use of an overridden member can run `override`: not through `super`, or on an unrelated subtype."""
        owner, use = self._owning_type(override), found.use
        if not isinstance(use, Member) or owner is None:
            return use.role != "import"
        binder = self.index.binder(found.file.path)
        receiver = self.index.guarded(binder.value_of, found.file, use.receiver)
        if isinstance(receiver, Super) or use.role == "key":
            return False
        for option in options_of(receiver) if receiver else ():
            value = binder.concrete(option)
            if not isinstance(value, Instance) or "interface" in value.type.symbol.traits:
                return True
            if self._inherits(owner, value.type) or any(self._inherits(t, value.type) for t in self.subtypes(owner)):
                return True
        return receiver is None

    def _inherits(self, definition: Definition, ancestor: Definition) -> bool:
        symbol, binder = definition.symbol, self.index.binder(definition.file.path)
        if symbol.kind not in ("type", "extension") or not (symbol.bases or "alias" in symbol.traits):
            return False
        written = (symbol.type,) if "alias" in symbol.traits else symbol.bases
        bases = (self.index.guarded(binder.written_type, definition.file, position) for position in written)
        return any(base and self.index.guarded(binder.as_ancestor, base, ancestor) for base in bases)

    def _owning_type(self, definition: Definition) -> Definition | None:
        """The type that a definition is, extends, or is a member of."""
        holder = next((each for each in definition.enclosing() if each.symbol.kind in ("type", "extension")), None)
        if holder is None or holder.symbol.kind == "type":
            return holder
        extended = self.index.guarded(self.index.binder(holder.file.path).own_instance, holder)
        return extended.type if isinstance(extended, Instance) else None

    def _names_by_file(self, symbols: list[Definition]) -> dict[OutlinedFile, set[str]]:
        """The files that may use these symbols, each with the names by which it may know them."""
        names: dict[OutlinedFile, set[str]] = {}
        pending = [
            (name, symbol, self._holding(name, symbol)) for symbol in symbols for name in self._spellings(symbol)
        ]
        exported: set[tuple[OutlinedFile, str, Definition]] = set()
        if not self._bounded or sum(len(paths) for _, _, paths in pending) <= MOST_FILES_OUTLINED:
            self.index.files(sorted({path for _, _, paths in pending for path in paths}))
        while pending:
            name, symbol, paths = pending.pop()
            for file in dict.fromkeys([symbol.file, *self._outlined(paths, symbol)]):
                names.setdefault(file, set()).add(name)
                if symbol.is_member and "static" not in symbol.symbol.traits and name == symbol.symbol.name:
                    continue
                for alias in self._aliases(file, name, symbol):
                    if (file, alias, symbol) not in exported:
                        exported.add((file, alias, symbol))
                        pending.append((alias, symbol, self._importers(file, alias, symbol)))
        return names

    def _spellings(self, symbol: Definition) -> list[str]:
        return [symbol.symbol.name, *self.index.binder(symbol.file.path).other_spellings(symbol)]

    def _aliases(self, file: OutlinedFile, name: str, symbol: Definition) -> Iterator[str]:
        """The other names that a file gives to what it knows as `name`, for itself or for its importers."""
        for alias, position in file.outline.exports.items():
            is_renamed = alias != name or name in UNNAMED_EXPORTS
            if is_renamed and _leads_to(file, position, {name}):
                meaning = self.index.meaning(file, position)
                if not set(symbol.overloads).isdisjoint(meaning.definitions):
                    yield alias
        if not file.outline.exports and name:
            facts = self.index.facts(file.path)
            yield from (each.name for each in facts.declarations if each.original == name != each.name)
            for each in facts.imports:
                if each.alias and name in (*each.names, *re.findall(r"\w+", each.module)[-1:]):
                    yield each.alias

    def _importers(self, file: OutlinedFile, alias: str, symbol: Definition) -> list[str]:
        """The files that may know a symbol by the name under which `file` offers it."""
        start = [each.id for each in files_at(self._database, [file.path, symbol.file.path])]
        return self._near(start, 1) if alias in UNNAMED_EXPORTS else self.index.mentioning(alias, self._near(start, 2))

    def _calling(self, word: str, type: Definition) -> list[str]:
        """The files that call a word, as in `new()`, and know a type or some code that may expect it."""
        start = [each.id for each in files_at(self._database, [type.file.path])]
        call = re.compile(re.escape(word.encode()) + rb"\s*\(")
        paths = dict.fromkeys([*self._holding(type.symbol.name, type), *self._near(start, 2)[:MOST_FILES_READ]])
        return [path for path in paths if call.search(self.index.text(path))]

    def _near(self, start: list[int], depth: int) -> list[str]:
        return list(paths_by_id(self._database, files_near(self._database, start, "dependents", depth)).values())

    def _holding(self, name: str, symbol: Definition) -> list[str]:
        """The files that hold a name. One with no word in it, such as an indexer's, may be used in any."""
        path, word = symbol.file.path, next(iter(re.findall(r"\w+", name)), "")
        if _is_local(symbol):
            return [path]
        paths = self.index.family_paths(path)
        if self._bounded and len(paths) > MOST_FILES_READ:
            self.reads_only_dependents = True
            return self.index.mentioning(word, self._dependents(symbol)) if word else self._dependents(symbol)
        key = (word, paths[0])
        if key not in self._mentions:
            self._mentions[key] = self.index.mentioning(word, paths) if word else paths
        return self._mentions[key]

    def _dependents(self, symbol: Definition) -> list[str]:
        """The files that are likeliest to use a symbol, the nearest first.

        They are the direct dependents of its file. A value can be handed on, so for a member some more follow.
        """
        owner = self._owning_type(symbol) if symbol.is_member else None
        paths = (symbol.file.path, owner.file.path) if owner else (symbol.file.path,)
        if paths not in self._nearest:
            start = [each.id for each in files_at(self._database, paths)]
            direct = len(files_near(self._database, start, "dependents", 1))
            most = max(min(direct, MOST_FILES_READ), _NEAREST_FILES_READ if owner else 0)
            self._nearest[paths] = nearest_dependents(self._database, start, most)
            self.files_read += len(self._nearest[paths])
        return self._nearest[paths]

    def _outlined(self, paths: list[str], symbol: Definition) -> list[OutlinedFile]:
        if self._bounded and len(paths) > MOST_FILES_OUTLINED:
            rank = {path: place for place, path in enumerate(self._dependents(symbol))}
            paths = sorted(paths, key=lambda path: rank.get(path, len(rank)))
            self.left_out.update(paths[MOST_FILES_OUTLINED:])
            paths = paths[:MOST_FILES_OUTLINED]
        return self.index.files(paths)


def _is_local(symbol: Definition) -> bool:
    """Whether it is declared in a function's body, or is private to its file, so that no other file can name it."""
    owner = symbol.owner
    is_hidden = owner.symbol.kind in CALLABLE_KINDS if owner else "private" in symbol.symbol.traits
    return is_hidden and not symbol.is_member and symbol.symbol.name not in symbol.file.outline.exports


def _spelling(file: OutlinedFile, names: set[str], *, calls_count: bool) -> Iterator[tuple[int, Use]]:
    """The uses that have one of `names`, or are a local name for something that has."""
    leads_to = cache(partial(_leads_to, file, names=names))
    for position, use in file.uses():
        if use.name in names or (type(use) is Name and leads_to(use.definition)) or (calls_count and use.call != NONE):
            yield position, use


def _leads_to(file: OutlinedFile, position: int, names: set[str]) -> bool:
    """Whether an expression imports, declares or repeats one of `names`. It looks at no other file."""
    pending, seen = [position], {NONE}
    while pending:
        position = pending.pop()
        if position in seen:
            continue
        seen.add(position)
        match expression := file.expressions[position]:
            case Imported() if expression.name in UNNAMED_EXPORTS and not names.isdisjoint(UNNAMED_EXPORTS):
                return True
            case Name() | Member() | Imported() if expression.name in names:
                return True
            case Declared() if file.outline.symbols[expression.symbol].name in names:
                return True
            case Name():
                pending.append(expression.definition)
            case Either():
                pending += expression.options
    return False
