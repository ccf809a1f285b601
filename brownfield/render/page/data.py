"""What the page's script is given: a row for each file, and the scorecards in packs that it opens on demand."""

import base64
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice

import msgspec

from brownfield.answers.file_risk import FileRisk
from brownfield.answers.report import Report
from brownfield.answers.scorecard import Scorecard
from brownfield.history.periods import date_of
from brownfield.render.document import Block, Title, warning_blocks
from brownfield.render.health import doctor_view
from brownfield.render.scorecard import averages, scorecard_view
from brownfield.risk.forecast import as_percent
from brownfield.risk.score import Band, band_of
from brownfield.store.files import Neighbour

# Cards repeat each other's words, so a pack of them deflates to about a tenth, and opens in a millisecond or two.
_CARDS_IN_A_PACK = 128


class _Row(msgspec.Struct, frozen=True, array_like=True, gc=False):
    path: str
    role: str
    lines: int
    score: int | None
    forecast: float | None
    forecast_text: str | None
    coverage: float | None
    fan_in: int | None
    bug_fixes: int | None
    public_contract: bool
    in_cycle: bool
    has_tests: bool
    high_on_both: bool


def page_data(report: Report) -> dict[str, object]:
    """Everything that the page's scripts draw, as plain data."""
    board, summary, hotspots = report.board, report.diagnosis.map, report.hotspots
    places = {file.path: place for place, file in enumerate(report.files)}
    head = summary.history.head
    return {
        "name": report.name,
        "revision": f"{head[:7]} · {date_of(summary.history.head_time)}" if head else "no history",
        "summary": summary,
        "averages": "" if board.mean is None or board.median is None else averages(board.mean, board.median),
        "bands": _bands(board.bands),
        "hotspots": {"score": hotspots.least_score, "forecast": hotspots.least_forecast, "rule": hotspots.rule},
        "warnings": _named(warning_blocks(board.warnings)),
        "cycles": report.cycles,
        "unseen": _named(doctor_view(report.diagnosis, limit=None)),
        "fields": _Row.__struct_fields__,
        "rows": [_row(file, hotspots.includes(file)) for file in report.files],
        "ranked": len(board.files),
        "cards_in_a_pack": _CARDS_IN_A_PACK,
        "packs": list(_packs(_card(card, places) for card in report.cards)),
    }


def _bands(files: dict[Band, int]) -> list[dict[str, object]]:
    """The safest first."""
    scores: dict[Band, list[int]] = {}
    for score in range(101):
        scores.setdefault(band_of(score), []).append(score)
    return [{"name": band, "from": held[0], "to": held[-1], "files": files[band]} for band, held in scores.items()]


def _row(file: FileRisk, high_on_both: bool) -> _Row:
    return _Row(
        file.path,
        file.role,
        file.lines,
        file.score,
        file.forecast.probability,
        None if file.forecast.probability is None else as_percent(file.forecast.probability),
        file.coverage,
        file.fan_in,
        file.bug_fixes,
        file.public_contract,
        file.in_cycle,
        file.has_tests,
        high_on_both,
    )


def _card(card: Scorecard, places: dict[str, int]) -> dict[str, object]:
    def links(neighbours: list[Neighbour]) -> list[tuple[int, str, int]]:
        return [(places[each.path], each.kind, each.line) for each in neighbours]

    return {
        "blocks": _named(scorecard_view(card)),
        "dependents": links(card.evidence.dependents),
        "dependencies": links(card.evidence.dependencies),
    }


def _named(blocks: list[Block]) -> list[tuple[str, Block]]:
    """The page has titles of its own."""
    return [(type(block).__name__, block) for block in blocks if not isinstance(block, Title)]


def _packs(cards: Iterable[object]) -> Iterator[str]:
    remaining = iter(cards)
    while pack := list(islice(remaining, _CARDS_IN_A_PACK)):
        yield base64.b64encode(zlib.compress(msgspec.json.encode(pack))).decode()
