"""Edits that cannot change behaviour: to comments, docstrings and spacing, or to the project's own version."""

from collections import Counter

import msgspec

from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.edits import changes_meaning
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.checks import directives
from brownfield.languages.checks.own_version import artifacts_in, without_own_version
from brownfield.languages.file_types import record_of
from brownfield.languages.lexing import pieces, without_spacing
from brownfield.languages.registry import family_of
from brownfield.repository.paths import basename

# Larger edits are not read as a new version number, which spares parsing large lockfiles.
_MOST_LINES_FOR_A_VERSION = 200


class _Comments(msgspec.Struct):
    """What one side of a file says outside its code."""

    acting: list[object]  # directives with their places, and line breaks that end a statement
    silencing: Counter[str]


def cosmetic_paths(files: list[ChangedFile]) -> set[str]:
    """The files whose edit cannot change behaviour. Each must be a diff of the whole file."""
    edited = [file for file in files if _is_edited_in_place(file)]
    found = {file.path for file in edited if _changes_only_comments(file)}
    if renumbered := [file for file in edited if file.path not in found and _may_change_only_version(file)]:
        own = frozenset(name for file in edited for name in artifacts_in(basename(file.path), file.diff.before[0].text))
        found.update(file.path for file in renumbered if _changes_only_version(file, own))
    return found


def keeps_its_logic(file: ChangedFile) -> bool:
    """Whether a template changes only in its text, classes and plain markup. It must be a diff of the whole file."""
    if not file.is_template or not _is_edited_in_place(file):
        return False

    from brownfield.languages.checks.template_logic import logic_of

    old, new = (logic_of(file.path, side[0].text, file.language) for side in (file.diff.before, file.diff.after))
    return old is not None and old == new


def acts_through_comments(file: ChangedFile) -> int:
    """The first changed line, if only comments or spacing change and yet the program does; otherwise 0."""
    if not _is_edited_in_place(file) or not _has_the_same_code(file):
        return 0
    old, new = file.diff.before[0], file.diff.after[0]
    if _comments(old, file.language).acting == _comments(new, file.language).acting:
        return 0
    return max(1, min(min(old.changed[:1] + new.changed[:1]) + 1, new.text.count("\n")))


def _is_edited_in_place(file: ChangedFile) -> bool:
    diff = file.diff
    is_whole = len(diff.before) == len(diff.after) == 1 and diff.before[0].first_line <= 1
    return diff.status == "modified" and is_whole and not diff.changes_mode and not diff.is_link


def _has_the_same_code(file: ChangedFile) -> bool:
    is_analysed = bool(family_of(file.language)) and record_of(file.language).form == "code"
    return is_analysed and not changes_meaning(file)


def _changes_only_comments(file: ChangedFile) -> bool:
    if not _has_the_same_code(file):
        return False
    old, new = (_comments(side[0], file.language) for side in (file.diff.before, file.diff.after))
    return old.acting == new.acting and new.silencing <= old.silencing


def _may_change_only_version(file: ChangedFile) -> bool:
    diff = file.diff
    if file.has_role("vendored") or diff.added != diff.removed or not 0 < diff.added <= _MOST_LINES_FOR_A_VERSION:
        return False
    return len(diff.after[0].changed) <= 1 or all(any(map(str.isdigit, text)) for _, text in diff.added_lines())


def _changes_only_version(file: ChangedFile, own_artifacts: frozenset[str]) -> bool:
    diff, name = file.diff, basename(file.path)
    old, new = (without_own_version(name, side[0].text, own_artifacts) for side in (diff.before, diff.after))
    return old == new and diff.before[0].text != diff.after[0].text


def _comments(excerpt: Excerpt, language: str | None) -> _Comments:
    text = excerpt.text
    found = _Comments([*directives.live_comments(text, language)], Counter())
    parts = list(pieces(text, language))
    code = "".join(piece if kind == "code" else "_" if kind == "string" else "" for kind, piece in parts)
    found.acting += directives.meaningful_spacing(code, language)
    position, previous = 0, ""  # the position counts characters of code, so that spacing does not move it
    for kind, piece in parts:
        if kind != "comment":
            position += len(without_spacing(piece))
        elif previous.endswith(("http:", "https:")):
            found.acting.append(piece)  # the rest of an address in markup, which only looks like a comment
        else:
            found.acting += [(position, each) for each in directives.directives_in(piece, language)]
            found.silencing.update(f"{position} {each}" for each in directives.checker_directives_in(piece))
        previous = piece
    return found
