"""Finds what runs code without naming it in code: by a route, a template, a string, or by starting the program."""

import re

from brownfield.answers.selection.callers import Callers
from brownfield.answers.selection.code import Code
from brownfield.answers.selection.ranking import LOOSE, POSSIBLE, REMOTE, WIRED
from brownfield.answers.selection.sources import (
    Sources,
    is_other_family,
    stands_for_its_folder,
    stem_of,
    without_symbols,
)
from brownfield.answers.selection.started import Started
from brownfield.answers.selection.suite import MOST_FILES_SEARCHED, Suite
from brownfield.answers.selection.units import Unit
from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.registry import has_symbols
from brownfield.memoising import memoised
from brownfield.patterns import regex
from brownfield.repository.paths import basename, parent
from brownfield.store.users import FileUser, paths_in_role
from brownfield.symbols.words import has_word, word_offsets

_QUOTES = regex(rb"[\"']|\s:\w")


class WiredCallers:
    """Follows the edges that frameworks make. Such an edge leads to a file, and not to one of its symbols."""

    def __init__(self, suite: Suite, sources: Sources, started: Started) -> None:
        self._suite, self._sources, self._started = suite, sources, started

    def add(self, unit: Unit, found: Callers) -> bool:
        """Adds what is wired to a unit's file, and tells whether anything is. Raises TooCostly."""
        suite = self._suite
        users = suite.users(unit.path)
        wired = [user for user in users if user.kind == "convention" and self._may_run(user, unit)]
        for user in wired:
            self._add_user(unit, user, found)
        if suite.has_only_untested_routes(unit.path):
            found.add_tests(self._started.tests_of_any_route(unit.path) + self._started.tests_with_any_request, REMOTE)
            return True
        if wired and suite.is_requested(unit.path):
            # A pair of files has one edge, so an import may hide a request.
            found.add_tests([user.path for user in users if suite.is_test_file(user.path)], WIRED)
            found.add_tests(self._started.tests_of_any_route(unit.path), REMOTE)
        return bool(wired)

    def add_started(self, unit: Unit, found: Callers, *, is_wired: bool) -> None:
        """Adds the tests that run a function or type which no code calls: it is a program, or a framework finds it."""
        suite, marks = self._suite, self._suite.marks(unit.path)
        if unit.name.lower() in ("main", "program"):
            found.add_tests(self._started.tests_of_program(unit.path), LOOSE)
        elif "request" in marks or ("start_up" in marks and (unit.kind == "type" or not found.tests)):
            found.add_tests(self._started.tests_of_file(unit.path), REMOTE)
        elif "loaded" in marks and "dispatched" not in marks and not (is_wired or found.units or found.tests):
            found.add_tests(list(suite.tests_named_for([unit.path])), WIRED)

    def of_program(self, unit: Unit) -> Callers:
        """What starts a file as a program. Raises TooCostly."""
        found = Callers()
        self.add(unit, found)
        found.add_tests(self._started.tests_of_program(unit.path), LOOSE)
        return found

    def of_template(self, unit: Unit) -> Callers:
        """What renders or includes a template. Raises TooCostly."""
        found = Callers()
        users = [user for user in self._suite.users(unit.path) if not user.by_pointer]
        for user in users:
            self._add_user(unit, user, found)
        if not users and "loaded" in self._suite.marks(unit.path):
            self._add_name_builders(unit.path, found)
        return found

    def is_in_route_table(self, user: Code, inside: int, handler: Unit) -> bool:
        """Whether a place only lists a handler for routes, whose own tests are known by their requests."""
        suite = self._suite
        is_listing = user.path != handler.path and user.unit_at(inside).kind in ("file", "variable")
        if not is_listing or "request" not in suite.marks(user.path):
            return False
        return suite.is_requested(handler.path) or suite.has_only_untested_routes(handler.path)

    def _may_run(self, user: FileUser, unit: Unit) -> bool:
        holds_name = self._sources.holds(user.path, unit.name)
        if unit.kind == "variable" or stands_for_its_folder(unit.path):
            # Most such edges to a package's own file only say that it is loaded.
            return holds_name or (user.role == "test" and bool(user.how) and self._suite.is_requested(unit.path))
        if user.role == "test":
            return True
        language = language_of(user.path)
        if user.by_pointer or not language:
            return False
        if record_of(language).is_markup:
            return holds_name or unit.kind != "function" or not self._is_spelled_in_markup(unit)
        # A script in a browser reaches the server only in the tests that see the whole from outside.
        return not is_other_family(user.path, unit.path) or not self._suite.is_requested(unit.path)

    @memoised
    def _is_spelled_in_markup(self, unit: Unit) -> bool:
        users = self._suite.users(unit.path)
        return any(self._sources.holds(user.path, unit.name) for user in users if not has_symbols(user.path))

    def _add_user(self, unit: Unit, user: FileUser, found: Callers) -> None:
        """An edge gives only the first line that makes it. Others are found where that line names the file."""
        if self._suite.is_test_file(user.path) or user.by_tests:
            found.add_tests([user.path], WIRED)
            return
        code = self._sources.outlined([user.path]).get(user.path)
        if code is None:
            found.add_unit(without_symbols(user.path), WIRED)
            return
        if self.is_in_route_table(code, code.symbol_on(user.line), unit):
            return
        stem = stem_of(unit.path).lstrip("_")
        if has_word(code.line(user.line), stem):
            lines = [line for line in code.lines_at(word_offsets(code.text, stem)) if _QUOTES.search(code.line(line))]
            exact = [line for line in lines if has_word(code.line(line), unit.name)]
            for line in exact or [user.line, *lines]:
                found.add_place(code, code.symbol_on(line), line, WIRED)
        else:
            found.add_place(code, code.symbol_on(user.line), user.line, WIRED)
            for each in code.units:
                found.add_unit(each, WIRED + POSSIBLE)

    def _add_name_builders(self, template: str, found: Callers) -> None:
        """For a template whose name is put together: the code with the longest start of that name in a string."""
        paths = paths_in_role(self._suite.database, "source")
        paths = list(filter(has_symbols, paths)) if len(paths) <= MOST_FILES_SEARCHED else []
        stem, text = stem_of(template), self._sources.index.text
        starts = [stem, *(stem[: each.start()] for each in reversed(list(re.finditer(r"(?<=\w)[-_]", stem))))]
        for start in (*starts, basename(parent(template))):
            spelled = re.escape(start.encode(errors="replace"))
            pattern = re.compile(rb"%b(?<=[\"'/]%b)[-_/]?[\"'{%%#$]" % (spelled, spelled))
            if holders := [path for path in paths if pattern.search(text(path))]:
                for code in self._sources.outlined(holders).values():
                    for line in code.lines_at(match.start() for match in pattern.finditer(code.text)):
                        found.add_place(code, code.symbol_on(line), line, WIRED)
                return
        found.add_tests(self._suite.everything(), REMOTE)
