"""Fits the forecast's weights, and tests them on repositories that they were not fitted to. Needs numpy.

    python -m benchmarks.fit_forecast CLONES [--labels FILE...] [--cuts 5] [--cache FOLDER]

CLONES holds git clones, which may be bare. Each is cut every six months back from its head, and Brownfield's own rule
says which files were fixed before the next cut. A label file replaces the newest cut of the clone that it names: it is
gzipped JSON with `repo`, `cut_commit`, `end_commit` and `files: {path: {fixes_after}}`.
"""

import argparse
import gzip
import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from math import log1p
from pathlib import Path
from statistics import mean
from typing import Any

import msgspec
import numpy

from brownfield.answers.backtest import FEWEST_LINES, outcomes_in
from brownfield.history.periods import SIX_MONTHS
from brownfield.mapping.forecasting import fix_record
from brownfield.mapping.progress import Progress
from brownfield.mapping.session import Map
from brownfield.mapping.target import Target
from brownfield.repository.git import Git
from brownfield.repository.location import Repository
from brownfield.repository.snapshot import commit_snapshot
from brownfield.risk.forecast import SHORTEST_READ, WEIGHTS, Signs, chance
from brownfield.risk.forecast_accuracy import Outcome, accuracy
from brownfield.risk.forecast_calibration import FixRecord, Strengths, expected_files
from brownfield.roles.classifier import Classifier
from brownfield.store.activity import fixed_lineages
from brownfield.store.database import Database
from brownfield.store.history import history_state
from brownfield.store.history_writer import Moment, last_moment_by

Weights = dict[str, float]

THREE_TERMS = {"lines": 0.512, "commits": 0.335, "bug_fixes": 0.593}
# Left out because they are seldom fixed and easy to rank last, which would flatter the figures.
_SIDE_CODE = re.compile(r"example|bench|sample|playground|scripts/", re.IGNORECASE)
_FEWEST_OF_EACH_OUTCOME = 4


class Cut(msgspec.Struct, frozen=True):
    repository: str
    labelled: bool  # by a label file
    outcomes: list[Outcome]
    others: list[Signs]  # source files that are not judged, but share in the calibration
    record: FixRecord


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--labels", nargs="+", type=Path, default=[])
    parser.add_argument("--cuts", type=int, default=5)
    parser.add_argument("--cache", type=Path, help="keeps each clone's table; empty it when the fix rule changes")
    arguments = parser.parse_args()
    label_files = [json.loads(gzip.decompress(path.read_bytes())) for path in arguments.labels]
    labels = {each["repo"].split("/")[1].lower(): each for each in label_files}
    cuts = []
    for clone in sorted(arguments.clones.iterdir()):
        cuts += cached(arguments.cache, clone.name, partial(cuts_of, clone, arguments.cuts, labels.get(clone.name)))
    report([cut for cut in cuts if is_telling(cut)])


def cached(folder: Path | None, name: str, extract: Callable[[], list[Cut]]) -> list[Cut]:
    if folder is None:
        return extract()
    folder.mkdir(parents=True, exist_ok=True)
    if not (table := folder / f"{name}.json").exists():
        table.write_bytes(msgspec.json.encode(extract()))
    return msgspec.json.decode(table.read_bytes(), type=list[Cut])


def cuts_of(clone: Path, count: int, labels: dict[str, Any] | None) -> list[Cut]:
    root = str(clone.resolve())
    project = Map(root, Repository(root, Git(root)), Database(":memory:"), Progress())
    database, cuts = project.database, []
    with project.writing():
        outcomes_at(project, labels["end_commit"] if labels else project.repository.head(), set())
        state = history_state(database)
        moments = [Moment(state.commits, state.head, state.head_time)]
        moments += filter(
            None, (last_moment_by(database, state.head_time - (n + 1) * SIX_MONTHS) for n in range(count))
        )
        periods = [
            (cut.sha, fixed_lineages(database, after=cut.position, until=end.position))
            for end, cut in pairwise(moments)
        ]
        for number, (commit, fixed) in enumerate(periods):
            given = labels if number == 0 else None
            outcomes = outcomes_at(project, given["cut_commit"] if given else commit, fixed)
            judged = _labelled(outcomes, given["files"]) if given else list(filter(_is_judged, outcomes))
            paths = {outcome.path for outcome in judged}
            others = [outcome.signs for outcome in outcomes if outcome.path not in paths]
            cuts.append(Cut(clone.name, bool(given), judged, others, fix_record(database)))
    return cuts


def outcomes_at(project: Map, commit: str, fixed: set[int]) -> list[Outcome]:
    snapshot, settings = commit_snapshot(project.repository, commit), project.settings
    project.store(Target(snapshot, commit, settings, Classifier.of(snapshot, settings)))
    return outcomes_in(project.database, fixed)


def _labelled(outcomes: list[Outcome], files: dict[str, Any]) -> list[Outcome]:
    return [
        Outcome(each.path, each.signs, files[each.path]["fixes_after"] > 0) for each in outcomes if each.path in files
    ]


def _is_judged(outcome: Outcome) -> bool:
    return outcome.signs.lines >= FEWEST_LINES and not _SIDE_CODE.search(outcome.path)


def is_telling(cut: Cut) -> bool:
    fixed = sum(outcome.fixed for outcome in cut.outcomes)
    return min(fixed, len(cut.outcomes) - fixed) >= _FEWEST_OF_EACH_OUTCOME


def report(cuts: list[Cut]) -> None:
    terms = list(WEIGHTS)
    print(f"{len({cut.repository for cut in cuts})} repositories, {len(cuts)} cuts")
    print("fitted to all:", {term: round(weight, 3) for term, weight in fit(cuts, terms).items()})
    print(f"{'':34}{'all cuts':30}cuts from label files\n{'':34}" + f"{'AUC':8}{'recall':8}{'within 2x':14}" * 2)
    show("lines alone", cuts, lambda _: {"lines": 1.0})
    show("three fixed terms", cuts, lambda _: THREE_TERMS)
    show("shipped weights", cuts, lambda _: WEIGHTS)
    show("leaving each repository out", cuts, leave_one_out(cuts, terms))
    for dropped in terms:
        show(f"  without {dropped}", cuts, leave_one_out(cuts, [term for term in terms if term != dropped]))
    for cut in cuts:
        if cut.labelled:
            area, recall, ratio = judge(cut, WEIGHTS)
            print(f"{cut.repository:34}{area:<8.3f}{recall:<8.3f}predicted / observed {ratio:.2f}")


def leave_one_out(cuts: list[Cut], terms: list[str]) -> Callable[[str], Weights]:
    names = {cut.repository for cut in cuts}
    tables = [(cut.repository, _table(cut, terms)) for cut in cuts]
    return {name: _newton([table for other, table in tables if other != name], terms) for name in names}.__getitem__


def show(title: str, cuts: list[Cut], weights_for: Callable[[str], Weights]) -> None:
    figures = [(cut.labelled, *judge(cut, weights_for(cut.repository))) for cut in cuts]
    line = f"{title:34}"
    for rows in filter(None, (figures, [row for row in figures if row[0]])):
        _, areas, recalls, ratios = zip(*rows, strict=True)
        close = f"{sum(0.5 <= ratio <= 2 for ratio in ratios)} of {len(ratios)}"
        line += f"{mean(areas):<8.4f}{mean(recalls):<8.3f}{close:14}"
    print(line)


def judge(cut: Cut, weights: Weights) -> tuple[float, float, float]:
    """ROC AUC, recall at 20% of lines, and predicted over observed fixed files."""
    files = [outcome.signs for outcome in cut.outcomes] + cut.others
    strength = {signs: sum(weight * log1p(getattr(signs, term)) for term, weight in weights.items()) for signs in files}
    expected = expected_files(Strengths(map(Signs.strength, files)), cut.record)
    offset = Strengths(strength[signs] for signs in files).offset_for(expected)
    dense = accuracy(cut.outcomes, lambda signs: chance(strength[signs] + offset) / max(signs.lines, SHORTEST_READ))
    predicted = sum(chance(strength[outcome.signs] + offset) for outcome in cut.outcomes)
    observed = sum(outcome.fixed for outcome in cut.outcomes)
    return accuracy(cut.outcomes, strength.__getitem__).auc, dense.recall_at_20, predicted / observed


def fit(cuts: list[Cut], terms: list[str]) -> Weights:
    return _newton([_table(cut, terms) for cut in cuts], terms)


def _table(cut: Cut, terms: list[str]) -> tuple[Any, Any]:
    values = numpy.log1p([[getattr(outcome.signs, term) for term in terms] for outcome in cut.outcomes])
    return values - values.mean(axis=0), numpy.array([outcome.fixed for outcome in cut.outcomes], dtype=float)


def _newton(tables: Sequence[tuple[Any, Any]], terms: list[str]) -> Weights:
    """Logistic regression with an offset for each cut. Large repositories are weighed down, so that none rules."""
    values, fixed = (numpy.concatenate(part) for part in zip(*tables, strict=True))
    cut = numpy.repeat(range(len(tables)), [len(outcomes) for _, outcomes in tables])
    importance = numpy.bincount(cut, fixed)[cut] ** -0.5
    weights, offsets = numpy.zeros(len(terms)), numpy.full(len(tables), -1.5)
    for _ in range(10):
        predicted = 1 / (1 + numpy.exp(-values @ weights - offsets[cut]))
        error, slope = importance * (fixed - predicted), importance * predicted * (1 - predicted)
        # The offsets are eliminated from the system of equations, which leaves one unknown for each term.
        cut_error, cut_slope = numpy.bincount(cut, error), numpy.bincount(cut, slope)
        mixed = numpy.array([numpy.bincount(cut, slope * column) for column in values.T])
        curvature = (values.T * slope) @ values - (mixed / cut_slope) @ mixed.T
        step = numpy.linalg.solve(curvature, values.T @ error - mixed @ (cut_error / cut_slope))
        weights += step
        offsets += numpy.clip((cut_error - step @ mixed) / cut_slope, -2, 2)
    return dict(zip(terms, weights.tolist(), strict=True))


if __name__ == "__main__":
    main()
