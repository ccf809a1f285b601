"""The tests that a coverage report says ran the changed lines."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from brownfield.answers.selection.suite import Suite
from brownfield.coverage.per_test import records_by_test
from brownfield.mapping.reports import present_reports
from brownfield.mapping.session import stored_settings
from brownfield.repository.paths import basename, on_disk, parent
from brownfield.repository.snapshot import Snapshot
from brownfield.store.coverage_data import has_contexts

_Words = tuple[str, ...]


def covering_tests(suite: Suite, snapshot: Snapshot, lines: Mapping[str, Sequence[range] | None]) -> dict[str, str]:
    """Each test that ran any of some files' lines, with that file. None stands for all of a file's lines."""
    root, names = snapshot.reader.repository.root, {basename(path).lower() for path in lines}
    ran: dict[str, str] = {}
    for report in present_reports(suite.database, root, stored_settings(suite.database)) if lines else ():
        if records := records_by_test(on_disk(root, report.name), names, has_contexts):
            from brownfield.coverage.matching import PathMatcher

            spellings = {(record.path, record.roots) for record in records}
            meant = PathMatcher(root, snapshot.blobs, snapshot.read).match(spellings, parent(report.name))
            for record in records:
                for path in (each for each in meant[record.path, record.roots] if each in lines):
                    spans = lines[path]
                    if any(spans is None or any(line in span for span in spans) for line in record.covered):
                        ran.setdefault(record.test, path)
    finder = _TestFinder(suite.everything() if ran else [])
    return {test: path for name, path in sorted(ran.items()) for test in finder.named(name)}


class _TestFinder:
    """Finds the file that a report means by `tests/test_cart.py`, `tests.test_cart.test_total` or `CartTest`."""

    def __init__(self, tests: list[str]) -> None:
        self._by_stem: dict[_Words, list[str]] = defaultdict(list)
        for test in tests:
            self._by_stem[_words(basename(test).rpartition(".")[0])].append(test)

    def named(self, name: str) -> list[str]:
        """The tests whose paths share the longest run of words with a name, up to the end of their stems."""
        spelled, fits = _words(name), dict[str, int]()
        for end in range(1, len(spelled) + 1):
            for test in (test for start in range(end) for test in self._by_stem.get(spelled[start:end], ())):
                pairs = zip(reversed(spelled[:end]), reversed(_words(test.rpartition(".")[0])), strict=False)
                shared = [own == other for own, other in pairs]
                fits[test] = max(fits.get(test, 0), [*shared, False].index(False))
        return [test for test, fit in fits.items() if fit == max(fits.values())]


def _words(text: str) -> _Words:
    """LCOV allows only letters, digits and underscores in a name, so every other character is a break too."""
    return tuple(re.findall(r"[^\W_]+", text.lower())[-40:])
