"""Why is this file risky? For a folder: its summary and riskiest files."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import msgspec

from brownfield.answers.advice import next_step, recommend
from brownfield.answers.care import CareFinder
from brownfield.answers.comparison import Comparison, comparisons
from brownfield.answers.coverage_commands import coverage_command_finder
from brownfield.answers.evidence import Evidence, gather_evidence
from brownfield.answers.explanation import explain
from brownfield.answers.file_risk import FileRisk, file_risks
from brownfield.answers.leaderboard import Leaderboard, rank_folder
from brownfield.answers.lookup import TypedSymbol, find_path_or_symbol
from brownfield.answers.owners import Authorship
from brownfield.answers.risk_summary import summarise_risk
from brownfield.mapping.session import Map
from brownfield.risk.score import Distribution
from brownfield.store.files import File, file_at
from brownfield.store.scores import score_counts
from brownfield.symbols.complexity import ComplexFunction, most_complex_functions

if TYPE_CHECKING:
    from brownfield.answers.symbol_records import SymbolCard, SymbolRanking

_RISKIEST_IN_FOLDER = 10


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
        return next(scorecards(project, [file], most_complex_functions(project, [file])))
    return rank_folder(project, path, top=_RISKIEST_IN_FOLDER)


def scorecards(
    project: Map,
    files: list[File],
    functions: dict[str, list[ComplexFunction]],
    *,
    largest_cycle_searched: float = math.inf,
) -> Iterator[Scorecard]:
    """The scorecard of each of `files`, read in bulk. `functions` holds their most complex ones, by path."""
    database, finder, authorship = project.database, CareFinder(project), Authorship(project.database)
    risks, compared = file_risks(project, files, finder, authorship), comparisons(finder, files)
    all_evidence = gather_evidence(project, files, authorship, finder.unread, largest_cycle_searched)
    counts, coverage_command = Distribution(score_counts(database)).counts, coverage_command_finder(database)
    for file, risk, evidence in zip(files, risks, all_evidence, strict=True):
        yield Scorecard(
            **msgspec.structs.asdict(risk),
            summary=summarise_risk(risk),
            complex_functions=functions.get(file.path, []),
            meaning=explain(risk, evidence, functions.get(file.path, [])),
            recommendation=recommend(risk, evidence, coverage_command(file)),
            comparison=compared[file.id],
            next_step=next_step(risk, evidence),
            evidence=evidence,
            score_counts=counts,
        )
