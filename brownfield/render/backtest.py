"""How the forecast would have done, beside the line-count baseline."""

from brownfield.answers.backtest import Backtest
from brownfield.render.document import Block, Column, Paragraph, Styled, Table, Text, Title, warning_blocks
from brownfield.text import count

_COLUMNS = [Column("Files in order of"), Column("ROC AUC", "right"), Column("Found in 20% of lines", "right")]
_LEGEND = (
    "ROC AUC is the chance that a file which was fixed ranks above one that was not: 0.5 is luck, 1 is perfect. "
    "The last column is the share of fixed files met while reading a fifth of all lines, in that order."
)


def backtest_view(test: Backtest) -> list[Block]:
    """The forecast's accuracy beside that of the baselines."""
    orders = {
        "Forecast": test.forecast,
        "Density": test.density,
        "Baseline: most lines": test.lines,
        "Baseline: fewest lines": test.fewest_lines,
    }
    rows: list[list[Text]] = [
        [name, _figure(accuracy.auc, ".3f"), _figure(accuracy.recall_at_20, ".0%")] for name, accuracy in orders.items()
    ]
    outcome = f"Of {count(test.files, 'source file')}, {test.fixed_files:,} got a bug fix by {test.head_date}"
    if test.predicted_fixed_files is not None:
        outcome += f"; the forecast expected {test.predicted_fixed_files:,.0f}"
    return [
        Title("Backtest of the forecast"),
        Paragraph(f"Forecast from {test.cut_date} ({test.cut_commit[:7]}), knowing nothing later. {outcome}."),
        Table(_COLUMNS, rows),
        Paragraph(Styled(_LEGEND, "faint")),
        *warning_blocks(test.warnings),
    ]


def _figure(value: float | None, form: str) -> str:
    return "?" if value is None else format(value, form)
