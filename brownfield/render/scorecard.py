"""The scorecard of one file."""

from decimal import ROUND_DOWN, Decimal
from functools import lru_cache

from brownfield.answers.explanation import YOUNG_DAYS
from brownfield.answers.scorecard import Scorecard
from brownfield.render.document import (
    Bar,
    Block,
    Bullets,
    Code,
    Column,
    Heading,
    Histogram,
    Paragraph,
    Styled,
    Table,
    Text,
    Title,
    warning_blocks,
)
from brownfield.risk.forecast import as_percent
from brownfield.risk.score import Band, Factor, band_of
from brownfield.text import count

_FACTOR_COLUMNS = [
    Column("Factor"),
    Column("Value"),
    Column("Weight"),
    Column("Points", "right"),
    Column("", optional=True),
]


def scorecard_view(card: Scorecard) -> list[Block]:
    """A file's score, its reasons, and what to do about it."""
    comparisons: list[Text] = [
        (
            f"{each.relation.capitalize()}: ",
            Code(each.path),
            " scores ",
            banded(str(each.score), each.band, each.needs_care),
            f"; {each.reason}.",
        )
        for each in card.comparison
    ]
    alone = "No source file has another score." if card.band else "It has no score to compare."
    return [
        Title(("Risk Score — ", Code(card.path))),
        Paragraph(card.summary),
        Heading("Overall Score"),
        *_overall(card),
        *_forecast(card),
        *warning_blocks(card.warnings),
        Heading("Contributing Factors"),
        *_factors(card),
        Paragraph(_flags(card)),
        Heading("What This Means"),
        *map(Paragraph, card.meaning or ["Nothing stands out."]),
        Heading("Recommendation"),
        Bullets(list(card.recommendation or ["Search for its name, to find what uses it."])),
        Heading("Comparison"),
        Bullets(comparisons) if comparisons else Paragraph(alone),
        Heading("Next Step"),
        Paragraph(Styled(card.next_step, tone_of(card.band, bool(card.care)) if card.band else "warning")),
    ]


def banded(score: str, band: Band, needs_care: bool, mark: str = ", needs care") -> Styled:
    """A score with its band, which is marked where the file has a reason for care."""
    return Styled(f"{score} {band}{mark * needs_care}", tone_of(band, needs_care))


def tone_of(band: Band, needs_care: bool) -> Band:
    """A file that needs care is never drawn in the colour of a safe one."""
    return "Moderate" if band == "Safe" and needs_care else band


def averages(mean: float, median: float) -> str:
    """A mean and a median score, each with its band."""
    return f"mean {mean:g} ({band_of(mean)}), median {median:g} ({band_of(median)})"


def _overall(card: Scorecard) -> list[Block]:
    if card.score is None or card.band is None:
        return [Paragraph(Styled("Not scored", "strong"))]
    tone = tone_of(card.band, bool(card.care))
    blocks: list[Block] = [
        Paragraph((banded(f"{card.score}/100", card.band, bool(card.care)), "  ", Bar(card.score, 100, tone, 40)))
    ]
    project = card.project
    if project.mean is None or project.median is None:
        return blocks
    place = f"In the top {project.top_percent}% of {count(project.files, 'source file')} (rank {project.rank}). "
    others = f"Project {averages(project.mean, project.median)}."
    return [
        *blocks,
        Paragraph(place + others if project.rank else others),
        Histogram(card.score_counts, card.score),
    ]


def _forecast(card: Scorecard) -> list[Block]:
    if card.forecast.probability is None:
        return []
    chance = Styled(as_percent(card.forecast.probability), "strong")
    return [Paragraph(("Forecast, apart from the score: ", chance, " chance of a bug fix in the next six months."))]


def _factors(card: Scorecard) -> list[Block]:
    if card.score is None or card.band is None:
        return []
    tone = tone_of(card.band, bool(card.care))
    return [_factor_table(tuple(card.factors), card.fan_in or 0, card.public_contract, card.coverage, card.score, tone)]


@lru_cache(maxsize=4096)  # `report` draws every card, and many have the same table
def _factor_table(
    factors: tuple[Factor, ...], fan_in: int, is_contract: bool, coverage: float | None, score: int, tone: Band
) -> Table:
    details = {
        "fan_in": ("Fan-in", count(fan_in, "file"), "1.2 each, to 50"),
        "public_contract": ("Public contract", "yes" if is_contract else "no", "25"),
        "coverage": ("Coverage", "unmeasured" if coverage is None else f"{coverage:g}%", "0.15 per % missed"),
    }
    # Rounded down, so that the total shown never seems to round the other way.
    points = [Decimal(str(factor.points)).quantize(Decimal("0.01"), ROUND_DOWN) for factor in factors]
    places = 2 if any(each * 10 % 1 for each in points) else 1
    rows: list[list[Text]] = [
        [
            *details[factor.name],
            f"{shown:.{places}f}",
            Bar(factor.points, factor.maximum, tone, factor.maximum // 3),
        ]
        for factor, shown in zip(factors, points, strict=True)
    ]
    rows.append(
        [Styled("Total", "strong"), "", "", Styled(f"{sum(points):.{places}f}", "strong"), f"rounds to {score}"]
    )
    return Table(_FACTOR_COLUMNS, rows)


def _flags(card: Scorecard) -> Text:
    flags = ["no history"]
    if card.commits is not None:
        flags = [count(card.commits, "commit"), count(card.bug_fixes or 0, "bug fix", "bug fixes")]
        flags[-1] += f" ({card.recent_bug_fixes} recent)" if card.recent_bug_fixes else ""
        flags.append("age unknown" if card.age_days is None else f"{_duration(card.age_days)} old")
    if card.score is not None:
        flags.append("in a cycle" if card.in_cycle else "no cycle")
    if card.role != "test":
        flags.append("has tests" if card.has_tests else "no direct tests")
    return (Styled("Flags, adding no points: ", "faint"), " · ".join(flags))


def _duration(days: int) -> str:
    if days < 2 * YOUNG_DAYS:
        return count(days, "day")
    return count(days * 12 // 365, "month") if days < 730 else f"{days / 365.25:.1f} years"
