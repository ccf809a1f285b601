"""Why is this file risky? For a folder: its summary and riskiest files."""

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Literal

import msgspec

from brownfield.answers.advice import next_step, recommend
from brownfield.answers.care import CareFinder
from brownfield.answers.coverage_commands import coverage_command_finder
from brownfield.answers.evidence import Evidence, gather_evidence
from brownfield.answers.explanation import explain
from brownfield.answers.file_risk import FileRisk, factors_of, file_risks
from brownfield.answers.leaderboard import Leaderboard, rank_folder
from brownfield.answers.lookup import TypedSymbol, find_path_or_symbol
from brownfield.answers.owners import codeowners_of
from brownfield.answers.related_tests import named_tests
from brownfield.answers.risk_summary import summarise_risk
from brownfield.graph.dependents import DependentsWalk
from brownfield.mapping.session import Map
from brownfield.risk.score import Band, Distribution, band_of
from brownfield.store.files import File, file_at
from brownfield.store.scores import nearest_in_score, score_counts
from brownfield.symbols.complexity import ComplexFunction, most_complex_functions
from brownfield.text import count

if TYPE_CHECKING:
    from brownfield.answers.symbol_records import SymbolCard, SymbolRanking

_RISKIEST_IN_FOLDER = 10
# A neighbour one point away teaches nothing, so a clear difference is preferred.
_TELLING_DIFFERENCE = 5


class Comparison(msgspec.Struct, frozen=True):
    """Another source file, and the factor that most sets its score apart."""

    relation: Literal["riskier", "safer"]
    path: str
    score: int
    band: Band
    needs_care: bool
    factor: str
    reason: str


class Scorecard(FileRisk, frozen=True):
    """A file's figures, with what they mean, what to do, and the evidence."""

    summary: str  # one sentence: why it is risky, or that nothing says so
    complex_functions: list[ComplexFunction]
    meaning: list[str]
    recommendation: list[str]
    comparison: list[Comparison]
    next_step: str
    evidence: Evidence
    score_counts: list[int]  # how many source files have each score from 0 to 100


def score_path(
    project: Map, typed: str, *, symbols: bool = False
) -> "Scorecard | Leaderboard | SymbolCard | SymbolRanking":
    """The scorecard of a file or symbol, or a short leaderboard for a folder. `symbols` ranks a file's functions."""
    path = find_path_or_symbol(project, typed)
    if symbols or isinstance(path, TypedSymbol):
        from brownfield.answers.symbol_risk import rank_symbols, symbol_card

        return symbol_card(project, path) if isinstance(path, TypedSymbol) else rank_symbols(project, typed)
    if file := file_at(project.database, path):
        return next(scorecards(project, [file], outlined=[file]))
    return rank_folder(project, path, top=_RISKIEST_IN_FOLDER)


def scorecards(
    project: Map, files: list[File], *, outlined: list[File], largest_cycle_searched: float = math.inf
) -> Iterator[Scorecard]:
    """Makes the scorecard of each of `files` as it is asked for, sharing the work that they have in common.

    Only those in `outlined` name their most complex functions, which takes a full parse.
    """
    database, finder = project.database, CareFinder(project)
    named, counts = named_tests(database, files), Distribution(score_counts(database)).counts
    codeowners, walk = codeowners_of(database), DependentsWalk(database)
    coverage_command, functions = coverage_command_finder(database), most_complex_functions(project, outlined)
    for file, risk in zip(files, file_risks(project, files, finder), strict=True):
        tests, owners = named.get(file.path, []), codeowners.owners(file.path)
        evidence = gather_evidence(database, file, tests, walk, owners, largest_cycle_searched)
        unread_users = [each.kind for each in finder.unread.that_may_use(file)]
        evidence = msgspec.structs.replace(evidence, unread_users=unread_users)
        yield Scorecard(
            **msgspec.structs.asdict(risk),
            summary=summarise_risk(risk),
            complex_functions=functions.get(file.path, []),
            meaning=explain(risk, evidence, functions.get(file.path, [])),
            recommendation=recommend(risk, evidence, coverage_command(file)),
            comparison=_compare(finder, file),
            next_step=next_step(risk, evidence),
            evidence=evidence,
            score_counts=counts,
        )


def _compare(finder: CareFinder, file: File) -> list[Comparison]:
    """Picks a riskier and a safer source file whose scores are near this one's, where there are such."""
    if file.score is None:
        return []
    nearest = partial(nearest_in_score, finder.database, file)
    others = [other for sign in (1, -1) if (other := nearest(sign * _TELLING_DIFFERENCE) or nearest(sign))]
    care = finder.of(others)
    return [_comparison(file, other, needs_care=bool(care[other.id])) for other in others]


def _comparison(file: File, other: File, *, needs_care: bool) -> Comparison:
    assert file.score is not None and other.score is not None
    direction = 1 if other.score > file.score else -1
    pairs = zip(factors_of(file), factors_of(other), strict=True)
    factor = max(pairs, key=lambda pair: direction * (pair[1].points - pair[0].points))[0].name
    reasons = {
        "fan_in": f"it has {count(other.fan_in, 'dependent')}, against {file.fan_in:,}",
        "public_contract": "it is a public contract" if other.contract else "it is not a public contract",
        "coverage": f"its coverage is {_coverage(other)}, against {_coverage(file)}",
    }
    relation: Literal["riskier", "safer"] = "riskier" if direction > 0 else "safer"
    return Comparison(relation, other.path, other.score, band_of(other.score), needs_care, factor, reasons[factor])


def _coverage(file: File) -> str:
    return "unmeasured" if file.coverage is None else f"{file.coverage:g}%"
