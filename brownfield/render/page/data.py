"""What the page's scripts are given. Scores, bands and advice are made in Python; scripts only present them."""

from brownfield.answers.cycles import Cycle
from brownfield.answers.report import Report
from brownfield.answers.trend import Trend
from brownfield.history.periods import date_of
from brownfield.render.cycles import cut_blocks
from brownfield.render.document import Block, warning_blocks
from brownfield.render.health import doctor_view
from brownfield.render.leaderboard import lead_order
from brownfield.render.module_names import ModuleNames
from brownfield.render.page.packs import Pack, Row, deflated, named_blocks
from brownfield.render.scorecard import averages
from brownfield.render.trend import series_of, trend_view
from brownfield.repository.paths import shared_folder
from brownfield.risk.score import Band, band_of
from brownfield.text import count

PackedReport = Report[list[Pack]]


def page_data(report: PackedReport) -> dict[str, object]:
    """Everything that the page's scripts draw, as plain data."""
    board, summary = report.board, report.diagnosis.map
    head = summary.history.head
    return {
        "name": report.name,
        "revision": f"{head[:7]} · {date_of(summary.history.head_time)}" if head else "no history",
        "summary": summary,
        "averages": "" if board.mean is None or board.median is None else averages(board.mean, board.median),
        "bands": _bands(),
        "score_counts": board.score_counts,
        "lead": board.look_first,
        "lead_note": _lead_note(report),
        "warnings": named_blocks(warning_blocks(board.warnings)),
        "ranking": report.ranking,
        "modules": _modules(report),
        "cycles": [_cycle(cycle, report) for cycle in sorted(report.cycles, key=lambda cycle: cycle.is_aside)],
        "boundaries": report.boundaries,
        "trend": report.trend and _trend(report.trend),
        "unseen": named_blocks([*doctor_view(report.diagnosis, limit=None), *_unchecked(report.unchecked_files)]),
        "unread": report.diagnosis.unread,
        "fields": Row.__struct_fields__,
        "packs": [pack for share in report.cards for pack in share],
    }


def _unchecked(files: int) -> list[Block]:
    note = f"The syntax of {count(files, 'file')} was not checked for this page. Run `brownfield doctor` for that."
    return warning_blocks([note] if files else [])


def _bands() -> list[dict[str, object]]:
    """The safest first."""
    scores: dict[Band, list[int]] = {}
    for score in range(101):
        scores.setdefault(band_of(score), []).append(score)
    return [{"name": band, "from": held[0], "to": held[-1]} for band, held in scores.items()]


def _lead_note(report: PackedReport) -> str:
    if report.board.look_first:
        return lead_order(report.board.look_first)
    if report.forecast_caveat:
        return f"There is no forecast, because {report.forecast_caveat}. So only the score can say where to look."
    return "None stands out: the files of highest priority are Safe, and need no special care."


def _modules(report: PackedReport) -> dict[str, object]:
    (graph, members, _), places = report.folding, report.contents.places
    number = {box.path: at for at, box in enumerate(graph.modules)}
    files = [[places[file.path] for file in members[box.path]] for box in graph.modules]
    module_of = {file: module for module, held in enumerate(files) for file in held}
    crossing = {
        file: far
        for file, targets in sorted(report.written_edges.items())
        if (own := module_of.get(file)) is not None
        and (far := [target for target in targets if module_of.get(target, own) != own])
    }
    looped, names = {(link.source, link.target) for link in report.links_in_cycles}, ModuleNames(graph.modules)
    return {
        "boxes": [
            {"label": box.label, "name": names.plain[box.path], "lines": box.lines, "files": held}
            for box, held in zip(graph.modules, files, strict=True)
        ],
        "links": [
            (number[link.source], number[link.target], link.count, (link.source, link.target) in looped)
            for link in graph.edges
        ],
        "cycles": [[number[path] for path in group] for group in report.module_cycles],
        "elided_folder": names.folder,
        "crossing": deflated(crossing),
    }


def _cycle(cycle: Cycle, report: PackedReport) -> dict[str, object]:
    folder = shared_folder(cycle.files)
    prefix = f"{folder}/" if folder else ""
    return {
        "folder": prefix,
        "files": [report.contents.places[path] for path in cycle.files],
        "loop": cycle.loop,
        "cuts": named_blocks(cut_blocks(cycle, len(prefix))),
        "is_aside": cycle.is_aside,
    }


def _trend(trend: Trend) -> dict[str, object]:
    dates = [point.date for point in trend.points]
    return {"blocks": named_blocks(trend_view(trend)), "series": list(series_of(trend).values()), "dates": dates}
