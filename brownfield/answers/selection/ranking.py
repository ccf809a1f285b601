"""Puts the selected tests in order, the likeliest to run the changed code first."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from brownfield.answers.selection.records import How, SelectedTest
from brownfield.answers.selection.units import Unit
from brownfield.repository.paths import basename, shared_depth, words

# Each step or doubt on a way halves what the way shows, and each further way to the same test adds half as much.
_DECAY = 0.5
# How the words of a caller's name lose weight with each step, and where they stop counting.
_WORD_DECAY, _FURTHEST_WORDS = 0.7, 6
_LIKE_A_CALLER, _NAMED_FOR_THE_FILE, _SAME_FOLDER = 4.0, 3.0, 0.3
_ONLY_NAMED = 0.02
_TEST_WORDS = frozenset({"test", "tests", "spec"})


class Way(NamedTuple):
    """One way by which a test reaches the change."""

    cost: float  # the steps, and the doubt of each
    doubt: float
    distance: int
    through: Unit  # what the test uses itself


def ranked(
    ways: Mapping[str, list[Way]], costs: Mapping[Unit, float], named: Mapping[str, str], surest: Container[str]
) -> list[SelectedTest]:
    """Orders the tests that have a way, and those that are `named` for a changed file. The `surest` come first.

    A test gains by short and certain ways, by a name like that of a caller in `costs`, and by lying near the change.
    """
    weights, nearest = _word_weights(costs), next(iter(costs), Unit("")).path

    def score(test: str) -> float:
        shown = sorted((_DECAY**way.cost for way in ways.get(test, ())), reverse=True)
        evidence = sum(each * _DECAY**place for place, each in enumerate(shown)) or _ONLY_NAMED
        own = [word for word in words(basename(test).partition(".")[0]) if word not in _TEST_WORDS]
        likeness = sum(weights.get(word, 0) for word in own) / max(len(own), 1) ** 0.5
        evidence *= (1 + _LIKE_A_CALLER * likeness) * (1 + _NAMED_FOR_THE_FILE * (test in named))
        return float(evidence * (1 + _SAME_FOLDER * shared_depth(test, nearest)))

    order = sorted({*ways, *named}, key=lambda test: (test not in surest, -score(test), test))
    return [_described(test, ways.get(test), named.get(test)) for test in order]


def _word_weights(costs: Mapping[Unit, float]) -> dict[str, float]:
    """A route leads only to a file. But `test_pause.py` is surely the test of the handler `pause` in it."""
    weights: dict[str, float] = {}
    for unit, cost in costs.items():
        if cost < _FURTHEST_WORDS:
            own = words(unit.name or basename(unit.path).partition(".")[0])
            shares = dict.fromkeys(words(unit.owner), 0.5) | dict.fromkeys(own, max(len(own), 1) ** -0.5)
            for word, share in shares.items():
                weights[word] = max(weights.get(word, 0), share * _WORD_DECAY**cost)
    return weights


def _described(test: str, ways: list[Way] | None, named_for: str | None) -> SelectedTest:
    if not ways:
        return SelectedTest(test, "named", 1, named_for or test)
    way = min(ways)
    how: How = "depends" if way.through.kind == "file" else "may_call" if way.doubt else "calls"
    return SelectedTest(test, "named" if named_for and how != "calls" else how, way.distance, str(way.through))
