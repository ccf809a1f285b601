"""Tells when the new tests of a file surely exercise only its other functions, and not those that change."""

import re
from collections.abc import Iterator

from brownfield.change.impact.changed_symbols import FileRevision, changed_symbols
from brownfield.change.reading.altered_tests import lines_of_untouched_tests, new_test_lines
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.binding.definitions import Definition
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.roles.test_names import is_runnable_test
from brownfield.symbols.reach import Effort, Step, UsersWalk
from brownfield.symbols.search import SymbolSearch

_EFFORT = Effort(symbols_in_a_ring=10, source_bytes=200_000, files_read=200)
_CALLED_UNSEEN = frozenset({"wrapped", "override", "property"})
_WORD = re.compile(r"\w+")


def tests_miss_the_change(revision: FileRevision, tests: list[ChangedFile], search: SymbolSearch) -> bool:
    """Whether the altered `tests` that reach a file surely reach none of its changed functions. In doubt, no."""
    changed = [each for symbol in revision.symbols or () for each in symbol.new if "test" not in each.symbol.traits]
    if not revision.new or not changed or not all(map(_is_called_by_name, changed)):
        return False
    others = {each.symbol.name for each in revision.new.definitions if each.symbol.kind in CALLABLE_KINDS}
    names = {each.symbol.name for each in changed}
    for test in tests:
        words = {word for line in new_test_lines(test) for word in _WORD.findall(line.uncommented)}
        if words & names or not words & others:
            return False
    if any(each.kind == "file" for each in changed_symbols([revision])):
        return False
    untouched = {test.path: lines_of_untouched_tests(test) for test in tests}
    walk, reached, used = UsersWalk(search, _EFFORT), set(changed), set()
    for step in _calls(walk, changed):
        path = step.found.file.path
        used.add(step.reaches)
        if step.in_tests and path in untouched:
            if step.found.use.line not in untouched[path]:
                return False
        elif not (step.in_tests and is_runnable_test(path)):
            if not step.found.certain or not step.user or not _is_called_by_name(step.user):
                return False
            reached.add(step.user)
    # What nothing is seen to call, a framework or the runtime may.
    return not walk.not_followed and reached <= used


def _calls(walk: UsersWalk, start: list[Definition]) -> Iterator[Step]:
    return (step for ring in walk.rings(start) for step in ring if not step.is_import)


def _is_called_by_name(definition: Definition) -> bool:
    symbol = definition.symbol
    is_plain = _CALLED_UNSEEN.isdisjoint(symbol.traits) and not symbol.name.startswith("__")
    return symbol.kind in ("function", "method") and is_plain
