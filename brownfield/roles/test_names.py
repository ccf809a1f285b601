"""What a file's name says about tests: whether it is one, whether it only helps them, and which file it tests."""

import re
from collections.abc import Iterable
from functools import lru_cache

from brownfield.languages.file_types import language_of, record_of
from brownfield.patterns import compiled
from brownfield.repository.paths import basename, parent, words

_TEST_WORDS = frozenset({"test", "tests", "spec", "specs", "unittest", "e2e", "cy"})
_SUPPORT_WORDS = frozenset(
    {"conftest", "init", "setup", "support", "testdata", "testutil", "testutils", "stories", "factories"}
    | {word + plural for word in ("fixture", "helper", "mock", "util", "preview") for plural in ("", "s")}
)
_LAYOUT_WORDS = _TEST_WORDS | {"src", "lib", "main", "unit", "app", "sources"}
_STANDS_FOR_ITS_FOLDER = frozenset({"", "index", "init", "mod"})
_EXTENSION = r"(?:[.-]d)?\.[^.]*$"
# These three hold in every language. Each language's record adds its own.
_NAMES = r".*(?:[._]test|\.spec|[-_.]unittest|[.-]test-d|\.tests|\.cy|\.e2e|\.e2e-spec)\.[^.]*"
_LIKELY_NAMES = r"tests?_.*|tests?\.[^.]*|.*[-_]tests?\.[^.]*"
_RUNNABLE_NAMES = r".*[._-](?:tests?|spec)\.\w+|.*\w(?:Tests?|Spec|IT)\.\w+"
# Not every name that ends so: Maven runs `CartTestCase.java`.
_BASE_CLASS_NAMES = r"(?i)(?:(?:base|abstract)\w*?)?test_?case\.\w+"


def is_named_as_test(name: str, language: str | None, *, among_shipped_code: bool) -> bool:
    """Whether a file's name makes it a test. Among shipped code, a name such as `speed_tests.ts` is not enough."""
    rules = record_of(language).tests
    if rules.only_these_names:
        return _matches(name, rules.names)
    is_likely = not among_shipped_code and _matches(name, _LIKELY_NAMES, rules.likely_names)
    return is_likely or _matches(name, _NAMES, rules.names)


def is_runnable_test(path: str) -> bool:
    """Whether a file among the tests has a name that runners collect: `test_utils.py`, but not `test-utils.ts`."""
    name, record = basename(path), record_of(language_of(path))
    rules = record.tests
    if record.form != "code":
        return False
    if rules.only_these_names:
        return _matches(name, rules.names)
    return _matches(name, _RUNNABLE_NAMES, rules.runnable_names) and not _matches(name, rules.support_names)


def is_test_support(path: str) -> bool:
    """Whether a file among the tests only helps them, as `conftest.py` and `fixtures/users.js` do."""
    if is_runnable_test(path):
        return False
    language = language_of(path)
    # Of the files in no language, only Gherkin's are run as tests.
    if record_of(language).form != "code" or not (language or path.endswith(".feature")):
        return True
    telling = words(basename(path) if has_test_word(path) else path)
    is_base_class = _matches(basename(path), _BASE_CLASS_NAMES)
    return record_of(language).tests.only_these_names or is_base_class or not _SUPPORT_WORDS.isdisjoint(telling)


def has_test_word(path: str) -> bool:
    """Whether a word of the file's name marks a test. `login.e2e.ts` has one, but `e2e.ts` is only about tests."""
    first, *rest = words(basename(path)) or [""]
    return first in ("test", "tests", "spec") or not _TEST_WORDS.isdisjoint(rest)


def owner_of_snapshot(path: str) -> str:
    """The test that a snapshot belongs to: `cart.test.js` for `__snapshots__/cart.test.js.snap`."""
    return f"{parent(parent(path))}/{basename(path).removesuffix('.snap')}".lstrip("/")


def subject_of(path: str, *, is_test: bool) -> str:
    """A name that a source file and its tests share: `cart.py`, `test_cart.py` and `CartTest.java` give `cart`."""
    stem = compiled(_EXTENSION).sub("", basename(path))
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


def _matches(name: str, *patterns: str) -> bool:
    return any(compiled(pattern).fullmatch(name) for pattern in patterns)


def _joined(name: str, is_test: bool) -> str:
    parts = words(name) if name.isascii() else re.split(r"[-_.]", name.lower())
    return "".join(part for part in parts if not (is_test and part in _TEST_WORDS))


@lru_cache(maxsize=4096)
def _folder_words(folder: str) -> frozenset[str]:
    return frozenset(words(folder)) - _LAYOUT_WORDS
