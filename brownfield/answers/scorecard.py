"""Why is this file risky? For a folder: its summary and riskiest files."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

import msgspec

from brownfield.answers.advice import next_step, recommend
from brownfield.answers.caveats import unseen_edges
from brownfield.answers.coverage_commands import coverage_command_finder
from brownfield.answers.evidence import Evidence, gather_evidence
from brownfield.answers.explanation import explain
from brownfield.answers.file_risk import FileRisk, factors_of, file_risks
from brownfield.answers.leaderboard import Leaderboard, rank_folder
from brownfield.answers.lookup import TypedSymbol, find_path_or_symbol
from brownfield.answers.owners import codeowners_of, knowledge_warnings
from brownfield.answers.related_tests import named_tests
from brownfield.answers.unread import UnreadFiles
from brownfield.graph.dependents import DependentsWalk
from brownfield.mapping.session import Map
from brownfield.mapping.syntax import with_syntax_checked
from brownfield.risk.score import Band, Distribution, band_of
from brownfield.store.database import Database
from brownfield.store.files import File, file_at
from brownfield.store.scores import nearest_in_score, score_counts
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
    factor: str
    reason: str


class Scorecard(FileRisk, frozen=True):
    """A file's figures, with what they mean, what to do, and the evidence."""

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
        return next(scorecards(project, with_syntax_checked(project.repository, [file])))
    return rank_folder(project, path, top=_RISKIEST_IN_FOLDER)


def scorecards(project: Map, files: list[File], *, largest_cycle_searched: float = math.inf) -> Iterator[Scorecard]:
    """Makes the scorecard of each of `files` as it is asked for, sharing the work that they have in common."""
    database = project.database
    named, counts = named_tests(database, files), Distribution(score_counts(database)).counts
    codeowners, walk = codeowners_of(database), DependentsWalk(database)
    coverage_command, unread = coverage_command_finder(database), UnreadFiles(database)
    for file, risk in zip(files, file_risks(project, files), strict=True):
        tests, owners = named.get(file.path, []), codeowners.owners(file.path)
        evidence = gather_evidence(database, file, tests, walk, owners, largest_cycle_searched)
        evidence = msgspec.structs.replace(evidence, unread_users=[each.kind for each in unread.that_may_use(file)])
        warnings = (
            unseen_edges(database, file) + unread.warnings(file) + risk.warnings + knowledge_warnings(evidence.authors)
        )
        risk = msgspec.structs.replace(risk, warnings=warnings)
        yield Scorecard(
            **msgspec.structs.asdict(risk),
            meaning=explain(risk, evidence),
            recommendation=recommend(risk, evidence, coverage_command(file)),
            comparison=_compare(database, file),
            next_step=next_step(risk, evidence),
            evidence=evidence,
            score_counts=counts,
        )


def _compare(database: Database, file: File) -> list[Comparison]:
    """Picks a riskier and a safer source file whose scores are near this one's, where there are such."""
    if file.score is None:
        return []
    others = (
        nearest_in_score(database, file, sign * _TELLING_DIFFERENCE) or nearest_in_score(database, file, sign)
        for sign in (1, -1)
    )
    return [_comparison(file, other) for other in others if other]


def _comparison(file: File, other: File) -> Comparison:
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
    return Comparison(relation, other.path, other.score, band_of(other.score), factor, reasons[factor])


def _coverage(file: File) -> str:
    return "unmeasured" if file.coverage is None else f"{file.coverage:g}%"
