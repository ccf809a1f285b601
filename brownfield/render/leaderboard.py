"""The leaderboard, and a folder's summary."""

from brownfield.answers.explanation import as_percent
from brownfield.answers.file_risk import FileRisk
from brownfield.answers.leaderboard import Leaderboard, Order
from brownfield.render.document import Bar, Block, Code, Column, Paragraph, Styled, Table, Text, Title, warning_blocks
from brownfield.render.scorecard import averages
from brownfield.text import count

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
_TITLES: dict[Order, str] = {
    "score": "Riskiest files",
    "forecast": "Likeliest to need a bug fix",
    "density": "Likeliest to need a bug fix, for each line read",
}


def leaderboard_view(board: Leaderboard) -> list[Block]:
    """The totals of a repository or folder, and its files in rank order."""
    title = Title((f"{_TITLES[board.by]} — ", Code(board.path)) if board.path else _TITLES[board.by])
    if board.mean is None or board.median is None:
        return [
            title,
            Paragraph("There is no source file here that Brownfield can score."),
            *warning_blocks(board.warnings),
        ]
    bands = [part for band, files in board.bands.items() for part in (" · ", Styled(f"{files:,} {band}", band))][1:]
    unscored = f", and {board.unscored_files:,} with no score" if board.unscored_files else ""
    totals = f"{count(board.source_files, 'source file')}{unscored}: {averages(board.mean, board.median)}."
    if board.example_files:
        totals += f" Examples and fixtures ({board.example_files:,}) are left out; name their folder to rank them."
    return [
        title,
        Paragraph(totals),
        Paragraph(tuple(bands)),
        *_table(board),
        Paragraph(Styled("For the reasons, run `brownfield score FILE`.", "faint")),
        *warning_blocks(board.warnings),
    ]


def _table(board: Leaderboard) -> list[Block]:
    """A column of nothing but question marks is left out, and a sentence says what is missing."""
    columns = _DENSITY_COLUMNS if board.by == "density" else _COLUMNS
    rows = [_row(place, file, board.by) for place, file in enumerate(board.files, 1)]
    known = [at for at in range(len(columns)) if any(row[at] != "?" for row in rows)]
    missing = [_WHEN_UNKNOWN[column.title] for at, column in enumerate(columns) if rows and at not in known]
    table = Table([columns[at] for at in known], [[row[at] for at in known] for row in rows])
    return [table, Paragraph(" ".join(missing))] if missing else [table]


def _row(place: int, file: FileRisk, by: Order) -> list[Text]:
    assert file.score is not None and file.band
    raised = (file.public_contract, file.in_cycle, not file.has_tests)
    return [
        Styled(str(place), "faint"),
        Styled(f"{file.score} {file.band}", file.band),
        "?" if file.forecast.probability is None else as_percent(file.forecast.probability),
        f"{file.lines if by == 'density' else file.fan_in:,}",
        "".join(letter for letter, is_raised in zip(_FLAGS, raised, strict=True) if is_raised),
        "?" if file.bug_fixes is None else f"{file.bug_fixes:,}",
        "?" if file.coverage is None else f"{file.coverage:.0f}%",
        Bar(file.score, 100, file.band, 10),
        Code(file.path),
    ]
