"""Puts the selected tests in order, the likeliest to run the changed code first."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache

import msgspec

from brownfield.answers.selection.records import How, SelectedTest
from brownfield.answers.selection.units import Unit
from brownfield.repository.paths import basename, parent, shared_depth, words

# What each part of a way from a test to the change costs. The cheaper its ways, the higher a test ranks.
# One call, and one edge of the file graph.
STEP, IMPORT = 1.0, 1.5
# What a caller adds by being doubtful: a use of the name, a use that may be of a namesake, a route or a string that
# leads only to the file, a mere dependency, and a test that may run anything.
PLAIN, POSSIBLE, WIRED, LOOSE, REMOTE = 0.0, 0.7, 1.0, 2.0, 6.0
# Each step or doubt on a way halves what the way shows, and each further way to the same test adds half as much.
_DECAY = 0.5
_ONLY_NAMED = 0.02
# How the words of a caller's name lose weight with each step, and where they stop counting.
_WORD_DECAY, _FURTHEST_WORDS = 0.7, 6
# What the words of a caller's type, file and folder count for, beside those of its own name.
_IN_TYPE, _IN_FILE, _IN_FOLDER = 0.5, 0.2, 0.3
# To load a caller's file shows little, and it hardly matters through how many imports.
_ONLY_LOADED, _SHARE_OF_IMPORTS = 8.0, 0.25
# What a test gains by its names, its place, the number of its ways, and the change's words in its text.
_LIKE_A_CALLER, _NAMED_FOR_THE_FILE, _SAME_FOLDER, _BREADTH, _SAME_WORDS = 4.0, 3.0, 0.3, 0.25, 0.5
# The tests beyond these go by their cheapest way alone.
_MOST_TESTS_SCORED = 1000
_MOST_TEXTS_COMPARED, _MOST_WORDS_COMPARED, _MOST_MENTIONS = 40, 12, 5
_TEST_WORDS = frozenset({"test", "spec"})


class Way(msgspec.Struct, frozen=True, order=True, gc=False):
    """One way by which a test reaches the change."""

    cost: float  # the steps, and the doubt of each
    doubt: float
    distance: int
    through: Unit  # what the test uses itself


def ranked(
    ways: Mapping[str, list[Way]], costs: Mapping[Unit, float], named: Mapping[str, str], read: Callable[[str], bytes]
) -> list[SelectedTest]:
    """Orders the tests that have a way, and those that are `named` for a changed file. `costs` are of the callers."""
    weights, nearest = _word_weights(costs), next(iter(costs), Unit("")).path
    scores, tests = {}, sorted({*ways, *named})
    tests.sort(key=lambda test: 0 if test in named else min(ways[test]).cost)
    for test in tests[:_MOST_TESTS_SCORED]:
        shown = sorted((_DECAY ** _weighed_cost(way) for way in ways.get(test, ())), reverse=True)
        score = sum(each * _DECAY**place for place, each in enumerate(shown)) or _ONLY_NAMED
        score *= (1 + _LIKE_A_CALLER * _likeness(test, weights)) * (1 + _NAMED_FOR_THE_FILE * (test in named))
        scores[test] = score * (1 + _SAME_FOLDER * shared_depth(test, nearest)) * (1 + len(shown)) ** _BREADTH
    leading = sorted(scores, key=lambda test: -scores[test])[:_MOST_TEXTS_COMPARED]
    for test, shared in _shared_words(leading, [unit for unit, cost in costs.items() if not cost], read).items():
        scores[test] *= 1 + _SAME_WORDS * shared
    order = sorted(scores, key=lambda test: -scores[test]) + tests[_MOST_TESTS_SCORED:]
    return [_described(test, ways.get(test), named.get(test)) for test in order]


def _weighed_cost(way: Way) -> float:
    is_only_loaded = way.through.kind == "file" and way.doubt
    return _ONLY_LOADED + way.cost * _SHARE_OF_IMPORTS if is_only_loaded else way.cost


@lru_cache(maxsize=4096)
def _singular_words(name: str) -> tuple[str, ...]:
    """So that `test_category.py` is like `categories.py`."""
    return tuple(
        f"{word[:-3]}y" if word.endswith("ies") else word.removesuffix("s") if len(word) > 3 else word
        for word in words(name)
    )


def _likeness(test: str, weights: dict[str, float]) -> float:
    """How much of a test's name, and at half the weight of its folder's, is made of the callers' words."""
    own, folders = (
        [word for word in _singular_words(part) if word not in _TEST_WORDS]
        for part in (basename(test).partition(".")[0], parent(test))
    )
    by_name = sum(weights.get(word, 0) for word in own) / math.sqrt(max(len(own), 1))
    return by_name + max((weights.get(word, 0) for word in folders), default=0) / 2


def _shared_words(tests: list[str], changed: list[Unit], read: Callable[[str], bytes]) -> dict[str, float]:
    """How often each test spells the words of the changed names. A word that few of them have counts for more."""
    spelled = dict.fromkeys(
        word for unit in changed for word in _singular_words(f"{unit.owner} {unit.name}") if len(word) > 2
    )
    texts = {test: read(test).lower() for test in tests if spelled}
    shared = dict.fromkeys(texts, 0.0)
    for word in list(spelled)[:_MOST_WORDS_COMPARED]:
        counts = {test: count for test, text in texts.items() if (count := text.count(word.encode()))}
        for test, count in counts.items():
            shared[test] += math.log((len(tests) + 1) / len(counts)) * min(count / _MOST_MENTIONS, 1)
    return shared


def _word_weights(costs: Mapping[Unit, float]) -> dict[str, float]:
    """A route leads only to a file. But `test_pause.py` is surely the test of the handler `pause` in it."""
    weights: dict[str, float] = {}
    for unit, cost in costs.items():
        if cost < _FURTHEST_WORDS:
            stem = basename(unit.path).partition(".")[0]
            own = _singular_words(unit.name or stem)
            places = {basename(parent(unit.path)): _IN_FOLDER, stem: _IN_FILE, unit.owner: _IN_TYPE}
            shares = {word: share for name, share in places.items() for word in _singular_words(name)}
            shares |= dict.fromkeys(own, max(len(own), 1) ** -0.5)
            for word, share in shares.items():
                weights[word] = max(weights.get(word, 0), share * _WORD_DECAY**cost)
    return weights


def _described(test: str, ways: list[Way] | None, named_for: str | None) -> SelectedTest:
    if not ways:
        return SelectedTest(test, "named", 1, named_for or test)
    way = min(ways)
    how: How = "depends" if way.through.kind == "file" else "may_call" if way.doubt else "calls"
    return SelectedTest(test, "named" if named_for and how != "calls" else how, way.distance, str(way.through))
