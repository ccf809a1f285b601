"""Findings for files that are neither harmless nor understood, and for changes that touch no line of code."""

from collections.abc import Iterator

import msgspec

from brownfield.change.impact.true_roles import holds_only_messages
from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found, found_at
from brownfield.change.rating.gate import gate_files
from brownfield.change.rating.sensitive import sensitive_code
from brownfield.change.reading.cosmetic import acts_through_comments
from brownfield.change.reading.files import ChangedFile, paths_of
from brownfield.languages.checks.directives import condition_in_name
from brownfield.languages.file_types import extension_of, is_named_minified, language_of, record_of
from brownfield.languages.registry import family_of
from brownfield.repository.paths import basename, parent, words
from brownfield.roles.harmless import is_harmless

_DATA_FOLDERS = frozenset({"fixture", "fixtures", "testdata", "data", "resources", "snapshots"})
# Running a migration rewrites these, and the migration is what to read.
_SCHEMA_DUMPS = frozenset({"schema", "structure", "snapshot", "designer"})
# So is the description from which a client is generated.
_API_DESCRIPTIONS = frozenset({"openapi", "swagger"})


def what_is_not_understood(evidence: ChangeEvidence) -> Iterator[Finding]:
    """`low` is earned: every file must be of a harmless kind, or be code that was read."""
    files = evidence.files
    settings = evidence.change.settings
    # These have graver rules of their own, unless the team has set the one for sensitive code.
    sensitive = [] if "sensitive_code" in settings.rules else sensitive_code(files, settings)
    known = set(paths_of(gate_files(evidence.change) + sensitive))
    unknown = [file for file in files if _is_of_unknown_kind(file) and file.path not in known]
    loaded = [file for file in unknown if file.guessed_role]
    yield from found("unknown_file", "Text or data that the program loads changes", paths_of(loaded))
    unknown = [file for file in unknown if not file.guessed_role]
    yield from found("unknown_file", "A file changes whose kind is not known to be harmless", paths_of(unknown))
    generated = [file for file in files if file.has_role("generated") and not _is_harmless(file)]
    if any(file.has_role("migration") for file in files):
        generated = [file for file in generated if _SCHEMA_DUMPS.isdisjoint(words(basename(file.path)))]
    if any(file.is_schema for file in files) or any(_API_DESCRIPTIONS.intersection(words(e.path)) for e in unknown):
        generated = [file for file in generated if is_named_minified(file.path)]
    yield from found("generated_code", "Generated code changes, and is not read", paths_of(generated))
    yield from found("not_analysed", "Test code is not analysed", paths_of(list(filter(_is_unread_test, files))))
    yield from found("not_parsed", "Data no longer parses", paths_of(list(filter(_stops_parsing, files))))
    lines = [(file.path, line) for file in files if evidence.impact.head and (line := acts_through_comments(file))]
    yield from found_at("directive", "A comment or a line break changes behaviour", lines)
    yield from _modes_and_names(evidence)


def _modes_and_names(evidence: ChangeEvidence) -> Iterator[Finding]:
    files = evidence.files
    yield from found("mode_or_link", "A symbolic link changes", [file.path for file in files if file.diff.is_link])
    modes = [file for file in files if file.diff.changes_mode and not file.diff.is_link]
    modes = [file for file in modes if not _is_harmless(file) and file.role != "docs"]
    yield from found("mode_or_link", "The executable bit changes", paths_of(modes))
    if evidence.impact.head:
        renamed = [file.path for file in files if _is_found_by_name(evidence, file)]
        yield from found("renamed", "A renamed or deleted file may still be looked for by name", renamed)


def _is_harmless(file: ChangedFile) -> bool:
    return all(map(is_harmless, file.paths)) or holds_only_messages(file)


def _is_of_unknown_kind(file: ChangedFile) -> bool:
    """Scripts, templates, schemas, submodules and links have rules of their own."""
    if file.language or file.is_code_without_language or file.diff.is_submodule or file.diff.is_link:
        return False
    sides = ((file.role, file.path), (file.old_role, file.diff.old_path))
    return any(role == "other" and not is_harmless(path) for role, path in sides)


def _is_unread_test(file: ChangedFile) -> bool:
    is_foreign = bool(file.language) and not family_of(file.language) and record_of(file.language).form == "code"
    return file.is_test and (is_foreign or file.is_script) and _DATA_FOLDERS.isdisjoint(words(parent(file.path)))


def _stops_parsing(file: ChangedFile) -> bool:
    """Whether a translation, or other data that no rule stops, is malformed now and was not before."""
    diff = file.diff
    is_whole = len(diff.after) == 1 and diff.after[0].first_line == 1
    if not is_whole or file.role != "other" or extension_of(file.path) not in ("json", "yml", "yaml"):
        return False
    if not holds_only_messages(file) or _parses(file.path, diff.after[0].text):
        return False
    return diff.status == "added" or _parses(file.path, diff.before[0].text)


def _parses(path: str, text: str) -> bool:
    if extension_of(path) == "json":
        try:
            msgspec.json.decode(text)
        except (msgspec.DecodeError, RecursionError):
            return False
        return True

    import yaml

    try:
        for _ in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            pass
    except yaml.YAMLError:
        return False
    return True


def _is_found_by_name(evidence: ChangeEvidence, file: ChangedFile) -> bool:
    """Whether a file leaves a path at which a framework, a compiler or an untouched file may look for it."""
    base, diff = evidence.impact.base, file.diff
    users = base.users.get(diff.old_path, [])
    if not file.holds_code:
        is_gone = diff.status in ("renamed", "deleted") and not file.has_role("docs", "test")
        return is_gone and not evidence.change.paths.issuperset(users)
    if diff.status != "renamed" or file.old_role != "source":
        return False
    if any(not row.lines for row in evidence.impact.mapped(file)):
        return False  # it only marks a package, whose other files move too
    old, new = (condition_in_name(basename(path), language_of(path)) for path in (diff.old_path, diff.path))
    return old != new or diff.old_path in base.loaded or not (users or base.tests.get(diff.old_path))
