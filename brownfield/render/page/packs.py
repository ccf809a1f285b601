"""Shrinks the scorecards to a row for each file, and packs that the page opens on demand."""

import base64
import zlib
from collections.abc import Iterator
from itertools import islice

import msgspec

from brownfield.answers.report import Contents
from brownfield.answers.scorecard import Scorecard
from brownfield.languages.registry import has_symbols
from brownfield.render.document import Block, Histogram, Title
from brownfield.render.scorecard import scorecard_view, tone_of
from brownfield.risk.forecast import as_percent
from brownfield.risk.score import Band
from brownfield.store.files import Neighbour

# Cards repeat each other's words, so a pack of them deflates to about a tenth, and opens in a millisecond or two.
_CARDS_IN_A_PACK = 128
# Twice as quick as zlib's usual level, and a fifth larger.
_COMPRESSION = 3


class Row(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What the map, the plot and the lists show of a file."""

    path: str
    role: str
    lines: int
    score: int | None
    band: Band | None
    tone: Band | None  # the band whose colour it takes
    care: list[str]  # the kinds of reason
    forecast: float | None
    forecast_text: str | None
    priority: float | None
    coverage: float | None
    fan_in: int | None
    bug_fixes: int | None
    public_contract: bool
    in_cycle: bool
    has_tests: bool


class Pack(msgspec.Struct, frozen=True):
    """Some consecutive files' rows, and their cards."""

    rows: msgspec.Raw  # a JSON array of `Row`
    cards: str  # see `deflated`


def pack_cards(cards: Iterator[Scorecard], contents: Contents) -> list[Pack]:
    """Turns scorecards into the blocks that the terminal draws, and packs them."""
    packs = []
    while some := list(islice(cards, _CARDS_IN_A_PACK)):
        rows = msgspec.Raw(msgspec.json.encode(list(map(_row, some))))
        packs.append(Pack(rows, deflated([_card(card, contents) for card in some])))
    return packs


def deflated(value: object) -> str:
    """A value as JSON, compressed, in base 64. `inflated` in model.js undoes it."""
    return base64.b64encode(zlib.compress(msgspec.json.encode(value), _COMPRESSION)).decode()


def named_blocks(blocks: list[Block]) -> list[tuple[str, Block]]:
    """Each block with the name of its kind, without titles, as the page has its own."""
    return [(type(block).__name__, block) for block in blocks if not isinstance(block, Title)]


def _row(card: Scorecard) -> Row:
    chance = card.forecast.probability
    return Row(
        card.path,
        card.role,
        card.lines,
        card.score,
        card.band,
        tone_of(card.band, bool(card.care)) if card.band else None,
        [each.kind for each in card.care],
        chance,
        None if chance is None else as_percent(chance),
        card.priority,
        card.coverage,
        card.fan_in,
        card.bug_fixes,
        card.public_contract,
        card.in_cycle,
        card.has_tests,
    )


def _card(card: Scorecard, contents: Contents) -> dict[str, object]:
    places, evidence = contents.places, card.evidence

    def links(neighbours: list[Neighbour]) -> list[tuple[int, str, int]]:
        return [(places[each.path], each.kind, each.line) for each in neighbours]

    # Every card has the same counts, which the page holds once.
    blocks = [Histogram([], each.marked) if isinstance(each, Histogram) else each for each in scorecard_view(card)]
    return {
        "blocks": named_blocks(blocks),
        "dependents": links(evidence.dependents),
        "dependencies": links(evidence.dependencies),
        "tests": [places[path] for path in evidence.tests if path in places],
        "indirect_tests": [places[path] for path in evidence.indirect_tests],
        "knows_dependents": card.score is not None and not evidence.unread_users,
        "knows_dependencies": card.fan_out is not None,
        "lacks_functions": card.path not in contents.outlined and has_symbols(card.path),
    }
