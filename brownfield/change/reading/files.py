"""What each changed file is. Nothing that the change itself says can make a file count for less."""

import msgspec

from brownfield.change.reading.diff import Excerpt, FileDiff
from brownfield.change.reading.migrations import is_migration
from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.lexing import blanked, pieces
from brownfield.patterns import compiled
from brownfield.roles.classifier import Classifier, Role
from brownfield.roles.conventions import HEADER_BYTES, has_generated_header, is_code_without_language

_NOT_WRITTEN_HERE = ("lockfile", "vendored", "generated")


class ChangedFile(msgspec.Struct, frozen=True):
    """One file's diff, with the role and language that decide how it is judged."""

    diff: FileDiff
    role: Role
    old_role: Role  # the same, unless it was renamed
    language: str | None
    # The lines of tests among those changed: all of a test file's, and those of tests inside a source file.
    tests_added: int
    tests_removed: int
    guessed_role: Role | None = None  # what its name suggested, where the graph or its text shows otherwise
    keeps_its_logic: bool = False  # it is a template of which only the wording or looks change

    @property
    def path(self) -> str:
        """Its path after the change, or its last one if it is deleted."""
        return self.diff.path

    @property
    def paths(self) -> list[str]:
        """Its path, and its old path if it was renamed."""
        return [self.diff.path, self.diff.old_path] if self.diff.status == "renamed" else [self.diff.path]

    @property
    def is_written_here(self) -> bool:
        """Whether people edit it, unlike a lockfile or generated or vendored code."""
        return self.role not in _NOT_WRITTEN_HERE or self.old_role not in _NOT_WRITTEN_HERE

    @property
    def lines_changed(self) -> int:
        """The lines added and removed, which count only where people edit the file."""
        return self.diff.added + self.diff.removed if self.is_written_here else 0

    @property
    def is_test(self) -> bool:
        """Whether it is a test both before and after the change."""
        return self.role == self.old_role == "test"

    @property
    def is_source(self) -> bool:
        """Whether source code changes in it, beyond any tests that stand inside it."""
        only_tests = 0 < self.tests_added + self.tests_removed == self.lines_changed and self.role == self.old_role
        return self.has_role("source") and not only_tests

    @property
    def counts_towards_size(self) -> bool:
        """Whether it is source or a script that people write, unlike tests, docs, translations and data."""
        return (self.is_source and not self.has_generators_header) or self.is_code_without_language

    @property
    def has_generators_header(self) -> bool:
        """Whether it is named as generated and says so too, although it is rated as code."""
        top = self.diff.after[0].text[:HEADER_BYTES] if self.guessed_role == "generated" and self.diff.after else ""
        return has_generated_header(top.encode())

    @property
    def needs_tests(self) -> bool:
        """Whether it is source of the kind that has tests and coverage, unlike a template or a style sheet."""
        return self.is_source and record_of(self.language).form == "code"

    @property
    def is_template(self) -> bool:
        """Whether it is a template with logic, on either side, that people edit outside the tests."""
        if self.is_test or not self.is_written_here:
            return False
        texts = [excerpt.text for excerpt in self.diff.before + self.diff.after]
        records = [record_of(language_of(path)) for path in self.paths]
        return any(
            each.form == "template" or any(map(compiled(each.logic).search, texts))
            for each in records
            if each.is_markup
        )

    @property
    def changes_template_logic(self) -> bool:
        """Whether it is a template of which more than the wording and looks may change."""
        return self.is_template and not self.keeps_its_logic

    @property
    def is_schema(self) -> bool:
        """Whether it is a schema from which code is generated, that people edit outside the tests."""
        return record_of(self.language).form == "schema" and self.is_written_here and not self.is_test

    @property
    def holds_code(self) -> bool:
        """Whether it is in a programming or schema language or is a template, unlike a style sheet or a plain page."""
        is_data = self.role == self.old_role == "other"
        return bool(self.language) and not is_data and (not record_of(self.language).is_markup or self.is_template)

    @property
    def changes_tests(self) -> bool:
        """Whether it is a test, or tests inside it change."""
        return self.is_test or bool(self.tests_added or self.tests_removed)

    @property
    def is_code_without_language(self) -> bool:
        """Whether it is a script, build rule, template or schema that the map lists under no language."""
        if not self.has_role("other") or self.language:
            return False
        return self.is_script or any(map(is_code_without_language, self.paths))

    @property
    def is_script(self) -> bool:
        """Whether it is in no known language, and opens with `#!`."""
        return not self.language and _names_an_interpreter(self.diff)

    def has_role(self, *roles: Role) -> bool:
        """Whether it has one of these roles before or after the change."""
        return self.role in roles or self.old_role in roles


def classified(diff: FileDiff, classifier: Classifier) -> ChangedFile:
    """Gives a file's diff its roles and language, and counts its changed lines of tests."""
    role = _role(diff.path, diff, classifier)
    old_role = _role(diff.old_path, diff, classifier) if diff.status == "renamed" else role
    language = None if diff.is_submodule else language_of(diff.path) or language_of(diff.old_path)
    tests = (0, 0)
    if role == old_role == "test":
        tests = (diff.added, diff.removed)
    elif role == "source":
        tests = (_inline_test_lines(diff.after, language), _inline_test_lines(diff.before, language))
    return ChangedFile(diff, role, old_role, language, *tests)


def paths_of(files: list[ChangedFile]) -> list[str]:
    """The path of each file, in order."""
    return [file.path for file in files]


def old_paths_of(files: list[ChangedFile]) -> dict[str, str]:
    """Where each renamed file was, by its new path."""
    return {file.path: file.diff.old_path for file in files if file.diff.status == "renamed"}


def _role(path: str, diff: FileDiff, classifier: Classifier) -> Role:
    if diff.is_submodule:
        return "other"
    role = classifier.role(path)
    if role == "docs" and (_names_an_interpreter(diff) or diff.is_link):
        return "other"
    if role not in ("vendored", "docs") and is_migration(path, diff):
        return role if role == "generated" else "migration"
    # Only a header that the base already had is believed.
    top = diff.before[0].text[:HEADER_BYTES] if diff.before and diff.before[0].first_line == 1 else ""
    if role == "source" and has_generated_header(top.encode()) and not classifier.is_declared_handwritten(path):
        # A generator holds the header that it writes in a string.
        kept = (blanked(text) if kind == "string" else text for kind, text in pieces(top, language_of(path)))
        return "generated" if has_generated_header("".join(kept).encode()) else role
    return role


def _names_an_interpreter(diff: FileDiff) -> bool:
    return any(each.first_line == 1 and each.text.startswith("#!") for each in diff.before + diff.after)


def lines_of_inline_tests(text: str, language: str | None) -> set[int]:
    """The lines, counted from 0, that belong to tests inside a source file."""
    rules = record_of(language).tests
    if not rules.inline or not any(sign in text for sign in rules.inline_signs):
        return set()
    return {at for first, last in rules.inline(text.encode()) for at in range(first - 1, last)}


def _inline_test_lines(excerpts: list[Excerpt], language: str | None) -> int:
    """How many changed lines belong to tests that stand inside a source file."""
    total = 0
    for excerpt in excerpts:
        if excerpt.changed:
            inside = lines_of_inline_tests(excerpt.text, language)
            if not inside.isdisjoint(excerpt.changed):
                # The blank line before a new module of tests belongs to them.
                lines = excerpt.text.split("\n")
                total += sum(at in inside or not lines[at].strip() for at in excerpt.changed)
    return total
