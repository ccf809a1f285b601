"""The view of dead files."""

from collections import Counter

from brownfield.answers.unused.records import NO_USER, ExplainedFile, Unused
from brownfield.render.document import Block, Code, Heading, Paragraph, Styled, Text, Title, shortened, warning_blocks
from brownfield.text import count

_KINDS_OF_ENTRY_POINT = 8


def unused_view(answer: Unused, *, limit: int | None) -> list[Block]:
    """The dead files, those that only tests use, and what was taken for an entry point."""
    title = Title(("Unused files — ", Code(answer.path)) if answer.path else "Unused files")
    blocks: list[Block] = [title, Paragraph(_summary(answer, lists_all=limit is None))]
    blocks += warning_blocks(answer.warnings)
    sections = {"Unused": answer.files, "Only tests use these": answer.only_tests}
    if limit is None:
        sections["Undecided"] = answer.undecided
    for heading, files in sections.items():
        if files:
            blocks += [Heading(f"{heading} ({len(files):,})"), shortened(list(map(_explained, files)), limit)]
    if answer.entry_points:
        kinds = _kinds(answer.entry_points)
        blocks += [Heading(f"Taken for entry points ({len(answer.entry_points):,})")]
        blocks += [shortened(kinds, limit and _KINDS_OF_ENTRY_POINT)]
    return [*blocks, Paragraph(Styled("Name further entry points under `entry-points` in the settings.", "faint"))]


def _summary(answer: Unused, *, lists_all: bool) -> str:
    sources = count(answer.source_files, "source file")
    if answer.files:
        lines = count(sum(file.lines for file in answer.files), "line")
        summary = f"No entry point or test reaches {len(answer.files):,} of {sources}, with {lines}."
    else:
        summary = f"Of {sources}, none is known to be unused."
    if answer.undecided:
        more = count(len(answer.undecided), "more file" if answer.files else "file")
        where = "" if lists_all else " (`--all` lists them as undecided)"
        summary += f" {more} may be unused, or used in a way that the map cannot see{where}."
    return summary


def _explained(file: ExplainedFile) -> Text:
    return Code(file.path) if file.reason == NO_USER else (Code(file.path), Styled(f": {file.reason}.", "faint"))


def _kinds(entry_points: list[ExplainedFile]) -> list[Text]:
    """One line for each reason, the commonest first."""
    first = {file.reason: file.path for file in reversed(entry_points)}
    return [
        (Code(first[reason]), f" and {number - 1:,} more" if number > 1 else "", Styled(f": {reason}", "faint"))
        for reason, number in Counter(file.reason for file in entry_points).most_common()
    ]
