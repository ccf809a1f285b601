"""Whether the name and folder of a file among the tests make a runner look for tests in it."""

from brownfield.languages.checks.suites import suites_of
from brownfield.languages.file_types import language_of
from brownfield.patterns import compiled
from brownfield.repository.paths import basename, parent
from brownfield.roles.test_names import has_test_word, is_runnable_test, is_test_support


def is_collected(path: str) -> bool:
    """Whether a runner does so with its usual settings."""
    return bool(language_of(path)) and _is_collected(path, is_named=False)


def may_be_collected(path: str) -> bool:
    """Whether it does so with any likely settings, for which a word such as `test` in the name is enough."""
    return _is_collected(path, is_named=has_test_word(path))


def _is_collected(path: str, *, is_named: bool) -> bool:
    suites, rooted = suites_of(language_of(path)), f"/{parent(path).lower()}/{basename(path)}"
    if compiled(suites.ignored).search(rooted):
        return False
    if is_runnable_test(path):
        return True
    return not is_test_support(path) and (is_named or bool(compiled(suites.collected).search(rooted)))
