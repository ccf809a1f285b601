"""What each changed file is. Nothing that the change itself says can make a file count for less."""

import msgspec

from brownfield.change.reading.diff import Excerpt, FileDiff
from brownfield.change.reading.migrations import is_migration
from brownfield.languages.file_types import language_of
from brownfield.roles.classifier import Classifier, Role
from brownfield.roles.conventions import has_generated_header

_NOT_WRITTEN_HERE = ("lockfile", "vendored", "generated")


class ChangedFile(msgspec.Struct, frozen=True):
    diff: FileDiff
    role: Role
    old_role: Role  # the same, unless it was renamed
    language: str | None
    # The lines of tests among those changed: all of a test file's, and those of Rust's inline tests.
    tests_added: int
    tests_removed: int

    @property
    def path(self) -> str:
        return self.diff.path

    @property
    def paths(self) -> list[str]:
        """With the one that it left, if any."""
        return [self.diff.path, self.diff.old_path] if self.diff.status == "renamed" else [self.diff.path]

    @property
    def is_written_here(self) -> bool:
        return self.role not in _NOT_WRITTEN_HERE or self.old_role not in _NOT_WRITTEN_HERE

    @property
    def lines_changed(self) -> int:
        return self.diff.added + self.diff.removed if self.is_written_here else 0

    @property
    def is_test(self) -> bool:
        return self.role == self.old_role == "test"

    @property
    def is_source(self) -> bool:
        """Source that changes, which it does not where only its inline tests do."""
        only_tests = 0 < self.tests_added + self.tests_removed == self.lines_changed and self.role == self.old_role
        return self.has_role("source") and not only_tests

    @property
    def changes_tests(self) -> bool:
        return self.is_test or bool(self.tests_added or self.tests_removed)

    def has_role(self, *roles: Role) -> bool:
        return self.role in roles or self.old_role in roles


def classified(diff: FileDiff, classifier: Classifier) -> ChangedFile:
    role = _role(diff.path, diff, classifier)
    old_role = _role(diff.old_path, diff, classifier) if diff.status == "renamed" else role
    language = None if diff.is_submodule else language_of(diff.path) or language_of(diff.old_path)
    tests = (0, 0)
    if role == old_role == "test":
        tests = (diff.added, diff.removed)
    elif role == "source" and language == "rust":
        tests = (sum(map(_inline_test_lines, diff.after)), sum(map(_inline_test_lines, diff.before)))
    return ChangedFile(diff, role, old_role, language, *tests)


def paths_of(files: list[ChangedFile]) -> list[str]:
    return [file.path for file in files]


def old_paths_of(files: list[ChangedFile]) -> dict[str, str]:
    """Where each renamed file was, by its new path."""
    return {file.path: file.diff.old_path for file in files if file.diff.status == "renamed"}


def _role(path: str, diff: FileDiff, classifier: Classifier) -> Role:
    if diff.is_submodule:
        return "other"
    role = classifier.role(path)
    if role not in ("vendored", "docs") and is_migration(path, diff):
        return role if role == "generated" else "migration"
    # Only a header that the base already had is believed.
    top = diff.before[0].text[:1024] if diff.before and diff.before[0].first_line == 1 else ""
    if role == "source" and has_generated_header(top.encode()) and not classifier.is_declared_handwritten(path):
        return "generated"
    return role


def _inline_test_lines(excerpt: Excerpt) -> int:
    if not excerpt.changed or not any(sign in excerpt.text for sign in ("test]", "(test", "test)", "test(")):
        return 0

    from brownfield.languages.rust.extractor import test_line_ranges

    inside = {at for first, last in test_line_ranges(excerpt.text.encode()) for at in range(first - 1, last)}
    lines = excerpt.text.split("\n")
    tests = sum(at in inside for at in excerpt.changed)
    # The blank line before a new module of tests belongs to them.
    return tests and tests + sum(at not in inside and not lines[at].strip() for at in excerpt.changed)
