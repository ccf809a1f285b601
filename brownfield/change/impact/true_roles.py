"""Corrects the roles that were guessed from names, by what the graph and the files' own text show."""

import msgspec

from brownfield.change.reading.edits import changed_code
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.file_types import is_named_minified, record_of
from brownfield.patterns import regex
from brownfield.repository.paths import parent
from brownfield.roles import harmless
from brownfield.roles.classifier import Role
from brownfield.roles.conventions import folder_traits
from brownfield.store.impact import Neighbourhood

# A line of a table of messages, once its strings are blanked: keys, brackets, and what opens the file.
_MESSAGES = regex(r"(?:[\s\[\]{},;:.+]|=>|\w++\s*+:|<\?php|return(?= *+\[)|export default|module\.exports =)*+")


def with_true_roles(files: list[ChangedFile], sides: list[Neighbourhood]) -> list[ChangedFile]:
    """The files, each with the role by which it is rated.

    A test, generated file or document that production code uses is code or its data. A translation is neither
    configuration nor source, wherever it lies, and access policy is infrastructure.
    """
    corrected = []
    for file in files:
        role, old_role = (_true_role(file, each, sides) for each in (file.role, file.old_role))
        if (role, old_role) != (file.role, file.old_role):
            tests = {"tests_added": 0, "tests_removed": 0} if file.is_test else {}
            file = msgspec.structs.replace(file, role=role, old_role=old_role, guessed_role=file.role, **tests)
        corrected.append(file)
    return corrected


def holds_only_messages(file: ChangedFile) -> bool:
    """Whether a file is a translation. If it is written as code, the changed lines must be plain data."""
    if not all(map(harmless.is_translation, file.paths)) or file.is_template:
        return False
    if not file.language:
        return True
    if not file.diff.after:
        return False
    lines = changed_code(file.diff.before + file.diff.after, file.language)
    return all(_MESSAGES.fullmatch(line.code) for line in lines)


def _true_role(file: ChangedFile, role: Role, sides: list[Neighbourhood]) -> Role:
    if role in ("source", "infrastructure", "other") and holds_only_messages(file):
        return "other"
    if role == "other" and not file.language and not harmless.is_harmless(file.path):
        text = "".join(excerpt.text for excerpt in file.diff.before + file.diff.after)
        return "infrastructure" if harmless.is_access_policy(file.path, text) else role
    if role == "docs" and _is_read_by_a_program(file, sides):
        return "source" if file.language else "other"
    if role in ("test", "generated") and not is_named_minified(file.path) and _is_in_production(file, sides):
        return "source" if file.language else "other"
    return role


def _is_read_by_a_program(file: ChangedFile, sides: list[Neighbourhood]) -> bool:
    if harmless.is_prose_for_people(file.path) or harmless.is_harmless(file.path):
        return False
    return harmless.is_named_as_prompt(file.path) or _is_in_production(file, sides)


def _is_in_production(file: ChangedFile, sides: list[Neighbourhood]) -> bool:
    """Whether shipped code uses the file, or the program runs it."""
    users = {user for side in sides for path in file.paths for user in side.source_users.get(path, ())}
    if any(map(harmless.is_shipped, users)):
        return True
    among_tests = folder_traits(parent(file.path)).test or record_of(file.language).tests.only_these_names
    return not among_tests and any(path in side.runs for side in sides for path in file.paths)
