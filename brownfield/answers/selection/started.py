"""The tests that run a file without depending on it: it is a program, or a framework runs it for every test."""

from brownfield.answers.selection.suite import MOST_FILES_SEARCHED, Suite
from brownfield.languages.testing import testing_of
from brownfield.memoising import memoised
from brownfield.repository.paths import basename
from brownfield.store.users import paths_in_role

_MAIN_FILES = ("main", "program", "cli")


class Started:
    """Answers for the files that no code imports."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite

    def tests_of_file(self, path: str) -> list[str]:
        """The tests that run a file's top level, beyond those that depend on it."""
        suite = self._suite
        marks = suite.marks(path)
        if "loaded" not in marks:
            return []
        if suite.is_requested(path):
            return suite.outside_tests(path)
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
        return [*(suite.black_box_tests(path) if is_main else ()), *suite.tests_depending_on(starters)]

    @memoised
    def _starters(self, module: str) -> list[str]:
        """The code among a module's tests that starts other processes."""
        paths, read = paths_in_role(self._suite.database, "test", module), self._suite.read
        if len(paths) > MOST_FILES_SEARCHED:
            return []
        return [path for path in paths if any(sign in read(path) for sign in testing_of(path).STARTS_PROCESS)]


def _stem(path: str) -> str:
    return basename(path).partition(".")[0].strip("_").lower()
