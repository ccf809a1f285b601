"""What `map` built, and what `doctor` found missing."""

from brownfield.answers.doctor import Diagnosis, Finding
from brownfield.answers.summary import MapSummary
from brownfield.render.document import Block, Bullets, Code, Heading, Paragraph, Text, Title, shortened
from brownfield.text import count, listing


def summary_view(summary: MapSummary) -> list[Block]:
    languages = listing([f"{files:,} {language}" for language, files in summary.languages.items()], 5)
    blocks: list[Block] = [Title(f"Mapped {count(summary.files, 'file')}")]
    lines: list[Text] = [
        f"Code: {languages or 'none in a language that Brownfield analyses'}",
        f"Graph: {count(summary.edges, 'edge')}, {count(summary.cycles, 'import cycle')}{_resolved(summary)}",
        f"History: {_history(summary)}",
    ]
    unseen = [count(summary.unresolved, "unresolved import")] * bool(summary.unresolved)
    unseen += [count(summary.unread_files, "file") + " not read in full"] * bool(summary.unread_files)
    if unseen:
        lines.append(f"Unseen: {listing(unseen)}; see `brownfield doctor`")
    return [*blocks, Bullets(lines), Paragraph("Next: `brownfield leaderboard`, or `brownfield score FILE`.")]


def doctor_view(diagnosis: Diagnosis, *, limit: int | None) -> list[Block]:
    summary = diagnosis.map
    sections: dict[str, list[Text]] = {
        "Manifests that could not be used in full": list(map(_finding, diagnosis.manifest_problems)),
        "Unresolved imports": [
            (Code(f"{gap.path}:{gap.line}"), " ", Code(gap.name), f": {gap.reason}") for gap in diagnosis.unresolved
        ],
        "Syntax errors, which may hide imports": [Code(f"{each.path}:{each.line}") for each in diagnosis.parse_errors],
        "Files that were not parsed": list(map(_finding, diagnosis.skipped)),
        "Languages that are not analysed": [
            f"{language}: {count(files, 'source file')}" for language, files in diagnosis.not_analysed.items()
        ],
    }
    blocks: list[Block] = [
        Title("What the map could not see"),
        Paragraph(f"{count(summary.files, 'file')}, {count(summary.edges, 'edge')}{_resolved(summary)}."),
    ]
    for title, items in sections.items():
        if items:
            blocks += [Heading(f"{title} ({len(items):,})"), shortened(items, limit)]
    if not any(sections.values()):
        blocks.append(Paragraph("Every code file was parsed, and no import that looks local is unresolved."))
    unmeasured = f"{count(diagnosis.unmeasured_files, 'source file is', 'source files are')} unmeasured."
    return [*blocks, Heading("History"), Paragraph(_history(summary)), Heading("Coverage"), Paragraph(unmeasured)]


def _resolved(summary: MapSummary) -> str:
    return "" if summary.resolved_share is None else f"; {summary.resolved_share:.1%} of local imports resolved"


def _history(summary: MapSummary) -> str:
    history = summary.history
    return ". ".join(filter(None, [count(history.commits, "commit") if history.commits else "", history.caveat]))


def _finding(finding: Finding) -> Text:
    return (Code(finding.path), f": {finding.reason}")
