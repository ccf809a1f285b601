"""The tests that run a file without depending on it: they start it, request it, or a framework runs it for all."""

from functools import cached_property

from brownfield.answers.selection.requests import may_make_requests, requests_unknown_urls
from brownfield.answers.selection.suite import MOST_FILES_SEARCHED, Suite
from brownfield.languages.registry import has_symbols
from brownfield.languages.testing import testing_of
from brownfield.memoising import memoised
from brownfield.patterns import compiled
from brownfield.repository.paths import basename, is_within
from brownfield.store.users import paths_in_role, tests_without_source

_MAIN_FILES = ("main", "program", "cli")
# The folders of tests that drive a browser, and so go on to pages that they never name.
_BROWSER_FOLDERS = frozenset({"system", "features", "e2e", "cypress", "playwright", "browser", "Browser"})
_STARTS_THE_SUITE = r"(?:run[-_]?)?tests?\.(?:sh|bash|ps1|bat|cmd)"


class Started:
    """Answers for the files that no code imports."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite

    def tests_of_file(self, path: str) -> list[str]:
        """The tests that run a file's top level, beyond those that depend on it."""
        suite = self._suite
        marks, file = suite.marks(path), suite.file(path)
        if file and file.role == "infrastructure" and has_symbols(path):
            return suite.tests_around(path)  # what the application's settings name, a library may run in any test
        if "loaded" not in marks:
            return []
        if suite.is_requested(path):
            return self.tests_of_any_route(path)
        is_program = _stem(path) in _MAIN_FILES or "/bin/" in f"/{path}"
        runs_for_all = "request" in marks or ("start_up" in marks and not is_program)
        return suite.tests_around(path) if runs_for_all else self.tests_of_program(path)

    def tests_of_program(self, path: str) -> list[str]:
        """The tests that may start a program: those that use no source, and those that start processes and name it."""
        suite, file, stem = self._suite, self._suite.file(path), _stem(path)
        if file is None or file.is_example:
            return []
        is_main = stem in _MAIN_FILES or "start_up" in suite.marks(path)
        starters = [each for each in self._starters(file.module) if is_main or stem.encode() in suite.read(each)]
        return [*(self._black_box_tests(file.module) if is_main else ()), *suite.tests_depending_on(starters)]

    def tests_of_any_route(self, path: str) -> list[str]:
        """The tests that may request any route of a file: in a browser, with no source, or by URLs from elsewhere."""
        file = self._suite.file(path)
        black_box = self._black_box_tests(file.module) if file and not file.is_example else []
        return black_box + self._browser_tests + self._tests_with_unknown_urls

    @cached_property
    def tests_with_any_request(self) -> list[str]:
        """The tests that may run a handler to which no request is known to lead, as one may have gone unread."""
        suite = self._suite
        unread = (path for path in suite.among_tests if may_make_requests(suite.read(path)))
        return sorted(suite.tests_depending_on(suite.making_requests.union(unread)))

    @memoised
    def _black_box_tests(self, module: str) -> list[str]:
        """The tests that use no source file and so may start a program, if they are in a module or in none."""
        suite = self._suite
        tests = [path for path, own in self._without_source if (own == module or not own) and suite.is_test_file(path)]
        wrappers = {path for path in tests if compiled(_STARTS_THE_SUITE).fullmatch(basename(path))}
        # Such a script is itself the test only where there is nothing else for it to start.
        has_others = wrappers and any(map(suite.is_runnable, suite.among_tests - wrappers))
        return [path for path in tests if path not in wrappers] if has_others else tests

    @cached_property
    def _without_source(self) -> list[tuple[str, str]]:
        return tests_without_source(self._suite.database)

    @cached_property
    def _browser_tests(self) -> list[str]:
        among = (path for path in self._suite.among_tests if not _BROWSER_FOLDERS.isdisjoint(path.split("/")))
        return sorted(path for path in among if self._suite.is_test_file(path) and not is_within(path, "src"))

    @cached_property
    def _tests_with_unknown_urls(self) -> list[str]:
        suite = self._suite
        if len(suite.among_tests) > MOST_FILES_SEARCHED:
            return []
        known, paths = suite.making_requests, suite.among_tests
        unknown = (path for path in paths if requests_unknown_urls(suite.read(path), has_known_request=path in known))
        return sorted(suite.tests_depending_on(unknown))

    @memoised
    def _starters(self, module: str) -> list[str]:
        """The code among a module's tests that starts other processes."""
        paths, read = paths_in_role(self._suite.database, "test", module), self._suite.read
        if len(paths) > MOST_FILES_SEARCHED:
            return []
        return [path for path in paths if any(sign in read(path) for sign in testing_of(path).STARTS_PROCESS)]


def _stem(path: str) -> str:
    return basename(path).partition(".")[0].strip("_").lower()
