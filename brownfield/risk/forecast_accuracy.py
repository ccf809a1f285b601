"""How well an order of files foretold which of them were fixed."""

from collections.abc import Callable, Sequence
from itertools import groupby

import msgspec

from brownfield.risk.forecast import Signs

READING_BUDGET = 0.2


class Outcome(msgspec.Struct, frozen=True):
    """A file as it was at a past commit, the cut, and whether it was fixed afterwards."""

    path: str
    signs: Signs  # at the cut
    fixed: bool  # after it


class Accuracy(msgspec.Struct, frozen=True):
    """Two measures of an order of files. Each is None where there is nothing to tell apart."""

    auc: float | None  # the chance that a fixed file ranks above an unfixed one; a tie counts half
    recall_at_20: float | None  # the share of fixed files met while reading the first 20% of all lines


def accuracy(outcomes: Sequence[Outcome], rank: Callable[[Signs], float]) -> Accuracy:
    """Measures how well `rank` foretold the fixes, when the files are read from the highest rank down."""
    ranked = sorted(outcomes, key=lambda outcome: (-rank(outcome.signs), outcome.path))
    fixed = sum(outcome.fixed for outcome in ranked)
    pairs = fixed * (len(ranked) - fixed)
    return Accuracy(
        auc=round(_pairs_in_order(ranked, rank) / pairs, 4) if pairs else None,
        recall_at_20=round(_met_within_budget(ranked) / fixed, 4) if fixed else None,
    )


def _pairs_in_order(ranked: list[Outcome], rank: Callable[[Signs], float]) -> float:
    above, pairs = 0, 0.0
    for _, tied in groupby(ranked, lambda outcome: rank(outcome.signs)):
        were_fixed = [outcome.fixed for outcome in tied]
        pairs += were_fixed.count(False) * (above + sum(were_fixed) / 2)
        above += sum(were_fixed)
    return pairs


def _met_within_budget(ranked: list[Outcome]) -> int:
    budget, met = READING_BUDGET * sum(outcome.signs.lines for outcome in ranked), 0
    for outcome in ranked:
        budget -= outcome.signs.lines
        met += outcome.fixed and budget >= 0
    return met
