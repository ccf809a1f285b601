"""The tests for paths and symbols that the user names."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from brownfield.answers.lookup import TypedSymbol, find_path_or_symbol
from brownfield.answers.selection.choosing import Touched, select_tests
from brownfield.answers.selection.commands import with_commands
from brownfield.answers.selection.records import Selection
from brownfield.answers.selection.suite import Suite
from brownfield.answers.selection.whole_suite import effect_on_all_tests
from brownfield.languages.registry import family_of
from brownfield.mapping.session import Map
from brownfield.repository.snapshot import BlobReader, Snapshot
from brownfield.store.database import Database
from brownfield.store.files import files_at, mapped_blobs, nodes_by_id, paths_within

if TYPE_CHECKING:
    from brownfield.languages.binding.definitions import Definition
    from brownfield.symbols.index import SymbolIndex


def tests_for_targets(project: Map, targets: Sequence[str]) -> Selection:
    """The tests to run after changing these files, folders and symbols, with their commands."""
    database, index = project.database, _index_of(project)
    suite, touched = Suite(database, index.text), []
    for target in [find_path_or_symbol(project, typed) for typed in targets]:
        if isinstance(target, TypedSymbol):
            from brownfield.answers.symbol_lookup import find_symbol

            touched.append(_touched_symbol(suite, find_symbol(project, index, target)))
        else:
            touched += _touched_files(suite, target)
    return with_commands(select_tests(suite, touched, index.snapshot, index), suite, index.project)


def tests_for_path(project: Map, suite: Suite, path: str) -> Selection:
    """The tests to run after changing one mapped file or folder, without commands."""
    touched = _touched_files(suite, path)
    if any(each.is_template for each in touched):
        index = _index_of(project)
        return select_tests(suite, touched, index.snapshot, index)
    return select_tests(suite, touched, Snapshot(mapped_blobs(project.database), BlobReader(project.repository)))


def tests_for_symbol(database: Database, index: "SymbolIndex", symbol: "Definition") -> Selection:
    """The tests to run after changing one symbol, without commands."""
    suite = Suite(database, index.text)
    return select_tests(suite, [_touched_symbol(suite, symbol)], index.snapshot, index)


def _index_of(project: Map) -> "SymbolIndex":
    from brownfield.symbols.index import SymbolIndex

    return SymbolIndex.of_map(project)


def _touched_files(suite: Suite, path: str) -> list[Touched]:
    """A folder stands for its code. Its manifest or its data would only give a reason to run everything."""
    files = list(nodes_by_id(suite.database, paths_within(suite.database, path)).values())
    code = (file for file in files if family_of(file.language) and file.role in ("source", "test"))
    files = [file for file in code if not effect_on_all_tests(file.path, file.role)] or files
    return [Touched(file.path, file.role, changes_tests=suite.is_runnable(file.path)) for file in files]


def _touched_symbol(suite: Suite, symbol: "Definition") -> Touched:
    from brownfield.answers.selection.code import lines_of, unit_of

    [file] = files_at(suite.database, [symbol.file.path])
    if suite.is_test_file(file.path):
        return Touched(file.path, file.role, changes_tests=True)
    if symbol.is_in_inline_tests:
        return Touched(file.path, file.role, [], [], changes_tests=True)
    # To change a type is to change any of its members, and those that are not implied by it have callers of their own.
    members = [each for each in symbol.file.definitions if each.owner is symbol and symbol.symbol.kind == "type"]
    units = dict.fromkeys(map(unit_of, [symbol, *members]))
    return Touched(file.path, file.role, list(units), list(map(lines_of, symbol.overloads)))
