"""Which source file a test is named for."""

import re
from collections.abc import Iterable
from functools import lru_cache

from brownfield.repository.paths import basename, parent, words

_TEST_WORDS = frozenset({"test", "tests", "spec", "specs", "unittest", "e2e", "cy"})
_LAYOUT_WORDS = _TEST_WORDS | {"src", "lib", "main", "unit", "app", "sources"}
_STANDS_FOR_ITS_FOLDER = frozenset({"", "index", "init", "mod"})
_EXTENSION = re.compile(r"(?:[.-]d)?\.[^.]*$")


def subject_of(path: str, *, is_test: bool) -> str:
    """A name that a source file and its tests share: `cart.py`, `test_cart.py` and `CartTest.java` give `cart`."""
    stem = _EXTENSION.sub("", basename(path))
    subject = _joined(stem, is_test)
    return _joined(basename(parent(path)), is_test) if subject in _STANDS_FOR_ITS_FOLDER else subject


def closest_namesakes(test: str, namesakes: Iterable[str]) -> list[str]:
    """Of the source files that share a test's subject, those whose folders are most like the test's."""
    wanted = _folder_words(parent(test))
    likeness = {}
    for path in namesakes:
        folders = _folder_words(parent(path))
        likeness[path] = (len(wanted & folders), -len(folders - wanted))
    best = max(likeness.values(), default=None)
    return [path for path, value in likeness.items() if value == best]


def _joined(name: str, is_test: bool) -> str:
    parts = words(name) if name.isascii() else re.split(r"[-_.]", name.lower())
    return "".join(part for part in parts if not (is_test and part in _TEST_WORDS))


@lru_cache(maxsize=4096)
def _folder_words(folder: str) -> frozenset[str]:
    return frozenset(words(folder)) - _LAYOUT_WORDS
