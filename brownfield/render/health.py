"""The state of the set-up: what `init` installed, what `map` built, and what `doctor` found missing."""

from collections.abc import Mapping

from brownfield.answers.doctor import Diagnosis, FileProblem
from brownfield.answers.summary import MapSummary
from brownfield.answers.unread import UnreadKind
from brownfield.coverage.lines import StrayPath
from brownfield.languages.project import grouped
from brownfield.render.document import Block, Bullets, Code, Heading, Paragraph, Text, Title, shortened, warning_blocks
from brownfield.store.files import Gap
from brownfield.text import count, listing, named, quoted

_OUTCOMES = {
    "wrote": "Wrote",
    "updated": "Updated",
    "unchanged": "Already there",
    "kept": "Kept your version (delete it and run this again for Brownfield's)",
}


def init_view(outcomes: Mapping[str, str]) -> list[Block]:
    """The files that `init` installed, given what happened to each path."""
    blocks: list[Block] = []
    for outcome, heading in _OUTCOMES.items():
        if paths := [path for path in outcomes if outcomes[path] == outcome]:
            blocks += [Heading(heading), Bullets([Code(path) for path in paths])]
    advice = "Commit these to share them. In a new Claude Code session, try `/brownfield-score FILE`."
    if len(outcomes.keys() & {".mcp.json", ".claude/settings.json"}) < 2:
        advice += " `--mcp` also registers the MCP server, and `--hook` a check of the agent's edits when it stops."
    return [*blocks, Heading("Next"), Paragraph(advice)]


def summary_view(summary: MapSummary) -> list[Block]:
    """What `map` built, in a few lines."""
    languages = listing([f"{files:,} {language}" for language, files in summary.languages.items()], 5)
    blocks: list[Block] = [Title(f"Mapped {count(summary.files, 'file')}")]
    lines: list[Text] = [
        f"Code: {languages or 'none in a language that Brownfield analyses'}",
        f"Graph: {count(summary.edges, 'edge')}, {count(summary.cycles, 'cycle')}{_resolved(summary)}",
        f"History: {_history(summary)}",
        f"Coverage: {_coverage(summary)}",
    ]
    unseen = [count(summary.unresolved, "unresolved import")] * bool(summary.unresolved)
    unseen += [count(summary.unread_files, "file") + " not read in full"] * bool(summary.unread_files)
    if unseen:
        lines.append(f"Unseen: {listing(unseen)}; see `brownfield doctor`")
    return [
        *blocks,
        Bullets(lines),
        *warning_blocks(summary.warnings),
        Paragraph("Next: `brownfield leaderboard`, or `brownfield score FILE`."),
    ]


def doctor_view(diagnosis: Diagnosis, *, limit: int | None) -> list[Block]:
    """What the map could not see, with at most `limit` items in each list."""
    summary = diagnosis.map
    sections: dict[str, list[Text]] = {
        "Files that could not be used in full": list(map(_finding, diagnosis.manifest_problems)),
        "Unresolved imports": [
            (Code(f"{gap.path}:{gap.line}"), " ", Code(gap.name), f": {gap.reason}") for gap in _rarest_first(diagnosis)
        ],
        "Syntax errors, which may hide imports": [Code(f"{each.path}:{each.line}") for each in diagnosis.parse_errors],
        "Files that were not parsed": list(map(_finding, diagnosis.skipped)),
        "Taken for tests, but used by source; see the `tests` setting": list(map(_finding, diagnosis.doubtful_tests)),
        "Wiring that failed (`BROWNFIELD_DEBUG=1 brownfield map --full` shows where)": [
            (Code(part), f": {count(len(faults), 'file')} may lack its edges: {named([each.path for each in faults])}")
            for part, faults in grouped(diagnosis.wiring_faults, lambda each: each.reason).items()
        ],
        "Kinds of file that may hold code and are not read": list(map(_unread, diagnosis.unread)),
        "Settings that have no effect": list(diagnosis.unmatched_settings),
    }
    blocks: list[Block] = [
        Title("What the map could not see"),
        Paragraph(f"{count(summary.files, 'file')}, {count(summary.edges, 'edge')}{_resolved(summary)}."),
        *_listed(sections, limit),
    ]
    if not any(sections.values()):
        blocks.append(Paragraph("Every code file was parsed, and no import that looks local is unresolved."))
    return [*blocks, Heading("History"), Paragraph(_history(summary)), *_coverage_blocks(diagnosis, limit)]


def _rarest_first(diagnosis: Diagnosis) -> list[Gap]:
    """Hundreds of imports of one generated folder would hide the few that are really missing."""
    by_reason = grouped(diagnosis.unresolved, lambda gap: gap.reason)
    return [gap for gaps in sorted(by_reason.values(), key=len) for gap in gaps]


def _coverage_blocks(diagnosis: Diagnosis, limit: int | None) -> list[Block]:
    unmeasured = f"{count(diagnosis.unmeasured_files, 'source file is', 'source files are')} unmeasured"
    sections: dict[str, list[Text]] = {
        "Reports that were not read": [
            (Code(name), f" {reason}") for name, reason in diagnosis.map.coverage.unread.items()
        ],
        "Report paths that were not used": list(map(_stray, diagnosis.stray_coverage)),
        "Stale coverage": list(map(_finding, diagnosis.stale_coverage)),
    }
    return [Heading("Coverage"), Paragraph(f"{unmeasured}; {_coverage(diagnosis.map)}."), *_listed(sections, limit)]


def _listed(sections: dict[str, list[Text]], limit: int | None) -> list[Block]:
    blocks: list[Block] = []
    for title, items in sections.items():
        if items:
            blocks += [Heading(f"{title} ({len(items):,})"), shortened(items, limit)]
    return blocks


def _coverage(summary: MapSummary) -> str:
    coverage = summary.coverage
    if not coverage.reports:
        return "no usable report was found" if coverage.unread else "no report was found"
    reports = named(coverage.reports)
    if coverage.percent is None:
        return f"no source file is measured by {reports}"
    return f"{coverage.percent:g}% of the lines in {count(coverage.measured_files, 'source file')}, from {reports}"


def _unread(kind: UnreadKind) -> Text:
    language = f" ({kind.language})" if kind.language else ""
    return (Code(kind.kind), f"{language}: {count(kind.count, 'file')}: {named(kind.paths)}")


def _stray(stray: StrayPath) -> Text:
    candidates = " or ".join(map(quoted, stray.candidates))
    reason = f"is ambiguous: it could be {candidates}" if candidates else "matches no file"
    return (Code(stray.path), " in ", Code(stray.report), f" {reason}")


def _resolved(summary: MapSummary) -> str:
    return "" if summary.resolved_share is None else f"; {summary.resolved_share:.1%} of local imports resolved"


def _history(summary: MapSummary) -> str:
    history = summary.history
    return ". ".join(filter(None, [count(history.commits, "commit") if history.commits else "", history.caveat]))


def _finding(finding: FileProblem) -> Text:
    return (Code(finding.path), f": {finding.reason}")
