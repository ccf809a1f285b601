"""The record of what may run one unit of code."""

import msgspec

from brownfield.answers.selection.code import Code
from brownfield.answers.selection.ranking import POSSIBLE
from brownfield.answers.selection.units import Unit
from brownfield.repository.paths import words
from brownfield.symbols.words import string_offsets, word_offsets

# A name that more source files use leads nearly everywhere, so its callers are not followed one by one.
MOST_FILES_WITH_CALLS = 25


class Callers(msgspec.Struct):
    """The units and the tests that may run a unit, each with its doubt."""

    units: dict[Unit, float] = {}
    tests: dict[str, float] = {}
    # For a method: its type. The callers above count only for the tests that also reach that.
    only_with: Unit | None = None

    def add_unit(self, unit: Unit, doubt: float) -> None:
        """Records a caller. The least doubt is kept."""
        self.units[unit] = min(doubt, self.units.get(unit, doubt))

    def add_tests(self, tests: list[str], doubt: float) -> None:
        """Records tests by their paths. The least doubt is kept."""
        for test in tests:
            self.tests[test] = min(doubt, self.tests.get(test, doubt))

    def add_place(self, code: Code, inside: int, line: int, doubt: float) -> None:
        """Records whatever runs a line, which stands in the symbol at the position `inside`."""
        if code.is_inline_test(inside):
            self.add_tests([code.path], doubt)
        else:
            self.add_unit(code.unit_running(inside, line), doubt)

    def add_mentions(self, code: Code, name: str, *, is_helper: bool) -> None:
        """Records the places that an outline does not show as uses, such as a name in quotes.

        Any mention counts in a file that could not be parsed in full, and in a helper of the tests, where a parameter
        may ask for a fixture.
        """
        is_loose = is_helper or code.file.outline.error_line
        # A plain word in quotes is mostly just a word, except where a symbol is the usual way to name a method.
        if not is_loose and code.rules.FILES_ARE_MODULES and len(words(name)) < 2:
            return
        for line in code.lines_at((word_offsets if is_loose else string_offsets)(code.text, name)):
            inside = code.symbol_on(line)
            unit = code.unit_at(inside)
            is_import = unit.kind == "file" and any(use.line == line for use in code.uses(name))
            # A variable such as `__all__` lists names, and calls none.
            if not is_import and not (unit.kind == "variable" and unit.name.startswith("__")):
                self.add_place(code, inside, line, POSSIBLE)
