"""The leaderboard, and a folder's summary."""

from brownfield.answers.file_risk import FileRisk
from brownfield.answers.leaderboard import Leaderboard, LeadingFile, Order
from brownfield.render.document import (
    Bar,
    Block,
    Bullets,
    Code,
    Column,
    Heading,
    Paragraph,
    Span,
    Styled,
    Table,
    Text,
    Title,
    warning_blocks,
)
from brownfield.render.scorecard import averages, banded
from brownfield.risk.forecast import as_percent
from brownfield.text import count, listing

_FLAGS = {"P": "public contract", "C": "in a cycle", "U": "no direct tests"}
_COLUMNS = [
    Column("#", "right"),
    Column("Score"),
    Column("Forecast", "right", legend="Forecast: the chance of a bug fix in the next six months."),
    Column("Fan-in", "right", optional=True),
    Column("Flags", optional=True, legend=f"Flags: {', '.join(map(' '.join, _FLAGS.items()))}."),
    Column("Fixes", "right", optional=True),
    Column("Coverage", "right", optional=True),
    Column("", optional=True),
    Column("File"),
]
_DENSITY_COLUMNS = [*_COLUMNS[:3], Column("Lines", "right"), *_COLUMNS[4:]]
_WHEN_UNKNOWN = {
    "Forecast": "History is too thin for a bug forecast.",
    "Fixes": "Bug fixes are unknown.",
    "Coverage": "Coverage is unmeasured, which adds 15 to each of these scores.",
}
_CARE_LEGEND = "A file marked ! needs more care than its band says."
_TITLES: dict[Order, str] = {
    "score": "Riskiest files",
    "priority": "Most likely to break the most",
    "forecast": "Likeliest to need a bug fix",
    "density": "Likeliest to need a bug fix, for each line read",
}


def leaderboard_view(board: Leaderboard) -> list[Block]:
    """The totals of a repository or folder, and its files in rank order."""
    title = Title((f"{_TITLES[board.by]} — ", Code(board.path)) if board.path else _TITLES[board.by])
    if board.mean is None or board.median is None:
        return [
            title,
            *(_look_first(board.look_first) if board.by == "score" else []),
            Paragraph("There is no source file here that Brownfield can score."),
            *(_table(board) if board.files else []),
            *warning_blocks(board.warnings),
        ]
    bands = [part for band, files in board.bands.items() for part in (" · ", Styled(f"{files:,} {band}", band))][1:]
    unscored = f", and {board.unscored_files:,} with no score" if board.unscored_files else ""
    totals = f"{count(board.source_files, 'source file')}{unscored}: {averages(board.mean, board.median)}."
    if board.example_files:
        totals += f" Examples and fixtures ({board.example_files:,}) are left out; name their folder to rank them."
    return [
        title,
        *(_look_first(board.look_first) if board.by == "score" else []),
        Paragraph(totals),
        Paragraph(tuple(bands)),
        *_table(board),
        Paragraph(Styled("For the reasons, run `brownfield score FILE`.", "faint")),
        *warning_blocks(board.warnings),
    ]


def _look_first(leading: list[LeadingFile]) -> list[Block]:
    """The files of highest priority with their reasons."""
    if not leading:
        return []
    items: list[Text] = [(Code(each.path), " (", _score(each), f"): {each.reason}.") for each in leading]
    order = Paragraph(Styled(lead_order(leading), "faint"))
    return [Heading("Look at these first"), Bullets(items), order, Heading("By score")]


def lead_order(leading: list[LeadingFile]) -> str:
    """Says how the files to look at first were chosen, and how that differs from the order by score."""
    if all(each.rank_by_score for each in leading):
        ranks = listing([f"{each.rank_by_score:,}" for each in leading], len(leading))
        by_score = f"By score alone {'they rank' if len(leading) > 1 else 'it ranks'} {ranks}."
        return f"These lead by priority, which is score × forecast. {by_score}"
    return "Most of the code has no score, so these lead by their forecast alone."


def _score(file: LeadingFile) -> Span:
    return banded(str(file.score), file.band, file.needs_care, " !") if file.band else "no score"


def _table(board: Leaderboard) -> list[Block]:
    """A column of nothing but question marks is left out, and a sentence says what is missing."""
    columns = _DENSITY_COLUMNS if board.by == "density" else _COLUMNS
    rows = [_row(place, file, board.by) for place, file in enumerate(board.files, 1)]
    known = [at for at in range(len(columns)) if any(row[at] != "?" for row in rows)]
    unknown = [column.title for at, column in enumerate(columns) if rows and at not in known]
    notes = [] if "Score" in unknown else [_WHEN_UNKNOWN[title] for title in unknown]
    if any(file.care and file.band for file in board.files):
        notes.insert(0, _CARE_LEGEND)
    table = Table([columns[at] for at in known], [[row[at] for at in known] for row in rows])
    return [table, Paragraph(" ".join(notes))] if notes else [table]


def _row(place: int, file: FileRisk, by: Order) -> list[Text]:
    size = file.lines if by == "density" else file.fan_in
    raised = (file.public_contract, file.in_cycle, file.score is not None and not file.has_tests)
    return [
        Styled(str(place), "faint"),
        banded(str(file.score), file.band, bool(file.care), " !") if file.band else "?",
        "?" if file.forecast.probability is None else as_percent(file.forecast.probability),
        "?" if size is None else f"{size:,}",
        "".join(letter for letter, is_raised in zip(_FLAGS, raised, strict=True) if is_raised),
        "?" if file.bug_fixes is None else f"{file.bug_fixes:,}",
        "?" if file.coverage is None else f"{file.coverage:.0f}%",
        Bar(file.score or 0, 100, file.band, 10) if file.band else "",
        Code(file.path),
    ]
