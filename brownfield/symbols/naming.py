"""Finds the symbol that a user means by a name or a line, or the nearest candidates where there is not just one."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches

from brownfield.errors import BrownfieldError, NotFound
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.languages.project import grouped
from brownfield.languages.registry import has_symbols
from brownfield.patterns import regex
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.search import MOST_FILES_OUTLINED, MOST_FILES_READ
from brownfield.text import count, listing

_CANDIDATES_SHOWN = 5
_FILES_PER_STEP = 1000
_MOST_FILES_FOR_A_SUGGESTION = 100
# What languages write between a type and its member. A `#` before a digit tells namesakes apart, and stays.
_SEPARATOR = regex(r"::|->|\\|(?<=\w)#(?!\d)")


def outlined_file(index: SymbolIndex, path: str) -> OutlinedFile:
    """A mapped file's outline, or an error that says why it has none."""
    if file := index.file(path):
        return file
    cause = "it was not parsed" if has_symbols(path) else "it is not in a language whose symbols Brownfield reads"
    raise BrownfieldError(f"{path} has no symbols, as {cause}.", "Ask about the whole file.")


def symbol_at(index: SymbolIndex, path: str, line: int) -> Definition:
    """The innermost function around a line, or else the field or type."""
    listed = _listed(outlined_file(index, path))
    around = [each for each in listed if each.symbol.first_line <= line <= each.symbol.last_line]
    if not around:
        nearest = sorted(listed, key=lambda each: abs(each.symbol.line - line))[:_CANDIDATES_SHOWN]
        raise BrownfieldError(f"Line {line} of {path} is in no symbol.", _suggestion(nearest, path))
    functions = [each for each in around if each.symbol.kind in CALLABLE_KINDS]
    return min(functions or around, key=lambda each: each.symbol.last_line - each.symbol.first_line).first_overload


def symbol_in(index: SymbolIndex, path: str, typed: str) -> Definition:
    """The symbol of a file with a qualified name, or the only one whose name ends so."""
    file, name = outlined_file(index, path), _dotted(typed)
    listed = _listed(file)
    exact = [each for each in listed if each.qualified_name in (typed, name)]
    if matches := exact[:1] or _ending_in(listed, name):
        return _only(matches, typed)
    by_name = grouped(listed, lambda each: (each.dotted_name if "." in name else each.symbol.name).lower())
    close = [each for word in get_close_matches(name.lower(), by_name, _CANDIDATES_SHOWN) for each in by_name[word]]
    # It may be inherited or re-exported, and so be declared in another file.
    last = name.rpartition(".")[2]
    exported = index.guarded(index.binder(path).exported, path, last)
    elsewhere = [each for each in (exported.definitions if exported else ()) if not each.file.is_standard]
    elsewhere = elsewhere or _suggestions_named(index, index.family_paths(path), [last])
    error = f" It has a syntax error at line {file.outline.error_line}." if file.outline.error_line else ""
    nearest = _ending_in(listed, last) + elsewhere[:3] + close
    raise NotFound(f"{path} declares no symbol {typed}.{error}", _suggestion(nearest, path))


def symbol_named(index: SymbolIndex, typed: str, near_paths: Callable[[], list[str]]) -> Definition:
    """The only symbol in the repository whose name ends so. It may also be a slip for one of `near_paths`."""
    name, everywhere = _dotted(typed), index.source_paths()
    paths = []
    for start in range(0, len(everywhere), _FILES_PER_STEP):
        holding = everywhere[start : start + _FILES_PER_STEP]
        for word in re.findall(r"\w+", name):
            holding = index.mentioning(word, holding)
        paths += holding
        index.progress.advance("Looking for the name", min(start + _FILES_PER_STEP, len(everywhere)), len(everywhere))
    if len(paths) > MOST_FILES_OUTLINED:
        raise BrownfieldError(f"{typed} stands in {len(paths):,} files.", f"Name its file too, as in PATH::{typed}.")
    if matches := _ending_in((each for file in index.files(paths) for each in _listed(file)), name):
        return _only(sorted(matches, key=lambda each: index.project.is_test(each.file.path)), typed)
    nearest = _suggestions_named(index, everywhere, _similar_words(index, everywhere, name.rpartition(".")[2]))
    hints = [*dict.fromkeys(each.id for each in nearest)][:_CANDIDATES_SHOWN] + near_paths()
    hint = f"Did you mean {_either(hints)}?" if hints else "Check the path or the name."
    raise NotFound(f"There is no file or symbol {typed} in this repository.", hint)


def _dotted(typed: str) -> str:
    return _SEPARATOR.sub(".", typed.strip().removesuffix("()"))


def _listed(file: OutlinedFile) -> list[Definition]:
    return [each for each in file.definitions if each.is_listed]


def _ending_in(definitions: Iterable[Definition], name: str) -> list[Definition]:
    """Those whose dotted name ends with `name`. A constructor that has its type's name gives way to the type."""
    found = dict.fromkeys(each.first_overload for each in definitions if f".{each.dotted_name}".endswith(f".{name}"))
    return [each for each in found if not (each.symbol.kind == "constructor" and each.owner in found)]


def _only(matches: list[Definition], typed: str) -> Definition:
    ids = list(dict.fromkeys(each.id for each in matches))
    if len(ids) > 1:
        raise BrownfieldError(f"{count(len(ids), 'symbol')} are called {typed}.", f"Name one: {_either(ids)}.")
    return matches[0]


def _suggestion(candidates: list[Definition], path: str) -> str:
    ids = list(dict.fromkeys(each.id for each in candidates))[:_CANDIDATES_SHOWN]
    return f"Did you mean {_either(ids)}?" if ids else f"`brownfield score {path} --symbols` lists its functions."


def _either(ids: list[str]) -> str:
    return listing(ids, 2 * _CANDIDATES_SHOWN).replace(" and ", " or ")


def _suggestions_named(index: SymbolIndex, paths: list[str], words: list[str]) -> list[Definition]:
    """The symbols with one of these names, where finding them is quick."""
    found: list[Definition] = []
    for word in words if len(paths) <= MOST_FILES_READ else ():
        holding = index.mentioning(word, paths) if word else []
        if len(holding) <= _MOST_FILES_FOR_A_SUGGESTION:
            found += _ending_in((each for file in index.files(holding) for each in _listed(file)), word)
    return found


def _similar_words(index: SymbolIndex, paths: list[str], name: str) -> list[str]:
    """The words in the code that are most like a name. A slip rarely alters both of its ends."""
    if len(paths) > MOST_FILES_READ:
        return []
    words: set[bytes] = set()
    for path in paths:
        words.update(re.findall(rb"\w{3,}", index.text(path)))
    wanted = name.lower()
    written = sorted(word.decode() for word in words)
    alike = (word for word in written if word[:2].lower() == wanted[:2] or word[-3:].lower() == wanted[-3:])
    spellings = grouped(alike, str.lower)
    return [
        word for close in get_close_matches(wanted, spellings, _CANDIDATES_SHOWN, 0.75) for word in spellings[close]
    ]
