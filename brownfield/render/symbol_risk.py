"""The card of one symbol, and the ranking of a file's functions."""

from brownfield.answers.symbol_records import SymbolCard, SymbolRanking, SymbolRisk
from brownfield.render.document import (
    Block,
    Bullets,
    Code,
    Column,
    Heading,
    Paragraph,
    Styled,
    Table,
    Text,
    Title,
    shortened,
    warning_blocks,
)
from brownfield.render.scorecard import banded
from brownfield.render.symbol_reach import lines_for_tests, lines_of, user_lines
from brownfield.text import count

_ITEMS_ON_A_CARD = 5
_RANKING_COLUMNS = [
    Column("Users", "right", legend="Ranked by users, complexity, bug fixes and missed coverage together."),
    Column("Tests", "right", optional=True, legend="Tests: files that use it directly."),
    Column("Complexity", "right"),
    Column("Coverage", "right"),
    Column("Fixes", "right", legend="+N: possible users. Uses in templates are not counted. ?: unknown."),
    Column("Line", "right", optional=True),
    Column("Function"),
]


def symbol_risk_view(answer: SymbolCard | SymbolRanking) -> list[Block]:
    """A symbol's figures with their evidence, or a table of a file's functions."""
    return _card(answer) if isinstance(answer, SymbolCard) else _ranking(answer)


def _card(card: SymbolCard) -> list[Block]:
    blocks: list[Block] = [
        Title(("Risk — ", Code(card.id))),
        Paragraph((Code(card.signature), Styled(f"  ({lines_of(card.line, card.end_line)})", "faint"))),
        Bullets([(Styled(f"{name}:", "strong"), " ", value) for name, value in _figures(card).items()]),
        *warning_blocks(card.warnings),
    ]
    fixes: list[Text] = [(Code(fix.sha[:8]), f" {fix.date} ", Code(fix.subject)) for fix in card.latest_fixes]
    lists = {"Users": user_lines(card.direct_users), "Tests, nearest first": lines_for_tests(card.tests)}
    for title, items in (lists | {"Latest bug fixes": fixes}).items():
        blocks += [Heading(title), shortened(items, _ITEMS_ON_A_CARD, "brownfield blast")] if items else []
    return [*blocks, Heading("Recommendation"), Bullets(list(card.recommendation))]


def _figures(card: SymbolCard) -> dict[str, str | Styled]:
    users = f"{card.users:,} in {count(card.user_files, 'file')}" if card.users else "none is certain"
    figures: dict[str, str | Styled] = {
        "Users": users + f", and {card.possible_users:,} possible" * bool(card.possible_users)
    }
    if card.complexity:
        figures["Complexity"] = str(card.complexity)
    figures["Coverage"] = "unmeasured" if card.coverage is None else f"{card.coverage:g}%"
    figures["Bug fixes"] = "unknown"
    if card.commits is not None:
        recent = f" ({card.recent_bug_fixes} recent)" if card.recent_bug_fixes else ""
        figures["Bug fixes"] = f"{card.bug_fixes}{recent} in {count(card.commits, 'commit')} to its lines"
    if card.file_band:
        figures["Its file"] = banded(f"{card.file_score}/100", card.file_band, bool(card.file_care))
    return figures


def _ranking(ranking: SymbolRanking) -> list[Block]:
    table = Table(_RANKING_COLUMNS, list(map(_row, ranking.symbols)))
    body = table if ranking.symbols else Paragraph("It declares no function.")
    return [Title(("Functions — ", Code(ranking.path))), *warning_blocks(ranking.warnings), body]


def _row(risk: SymbolRisk) -> list[Text]:
    return [
        f"{risk.users:,}" + f"+{risk.possible_users:,}" * bool(risk.possible_users),
        f"{risk.direct_tests:,}",
        str(risk.complexity),
        "?" if risk.coverage is None else f"{risk.coverage:.4g}%",
        "?" if risk.bug_fixes is None else str(risk.bug_fixes),
        str(risk.line),
        Code(risk.name),
    ]
