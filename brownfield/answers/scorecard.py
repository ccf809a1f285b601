"""Why is this file risky? For a folder: its summary and riskiest files."""

import math
from collections.abc import Iterator

import msgspec

from brownfield.answers.advice import next_step, recommend
from brownfield.answers.caveats import unseen_edges
from brownfield.answers.comparison import Comparison, compare
from brownfield.answers.coverage_commands import coverage_command_finder
from brownfield.answers.evidence import Evidence, gather_evidence
from brownfield.answers.explanation import explain
from brownfield.answers.file_risk import FileRisk, file_risks
from brownfield.answers.leaderboard import Leaderboard, rank_folder
from brownfield.answers.lookup import find_path
from brownfield.answers.owners import codeowners_of, knowledge_warnings
from brownfield.answers.related_tests import named_tests
from brownfield.graph.dependents import DependentsWalk
from brownfield.mapping.session import Map
from brownfield.mapping.syntax import with_syntax_checked
from brownfield.risk.score import Distribution
from brownfield.store.files import File, file_at
from brownfield.store.scores import score_counts

_RISKIEST_IN_FOLDER = 10


class Scorecard(FileRisk, frozen=True):
    """A file's figures, with what they mean, what to do, and the evidence."""

    meaning: list[str]
    recommendation: list[str]
    comparison: list[Comparison]
    next_step: str
    evidence: Evidence
    score_counts: list[int]  # how many source files have each score from 0 to 100


def score_path(project: Map, typed: str) -> Scorecard | Leaderboard:
    """The scorecard of a file, or a short leaderboard for a folder."""
    path = find_path(project, typed)
    if file := file_at(project.database, path):
        return next(scorecards(project, with_syntax_checked(project.repository, [file])))
    return rank_folder(project, path, top=_RISKIEST_IN_FOLDER)


def scorecards(project: Map, files: list[File], *, largest_cycle_searched: float = math.inf) -> Iterator[Scorecard]:
    """Makes the scorecard of each of `files` as it is asked for, sharing the work that they have in common."""
    database = project.database
    named, counts = named_tests(database, files), Distribution(score_counts(database)).counts
    codeowners, walk = codeowners_of(database), DependentsWalk(database)
    coverage_command = coverage_command_finder(database)
    for file, risk in zip(files, file_risks(project, files), strict=True):
        tests, owners = named.get(file.path, []), codeowners.owners(file.path)
        evidence = gather_evidence(database, file, tests, walk, owners, largest_cycle_searched)
        warnings = unseen_edges(database, file) + risk.warnings + knowledge_warnings(evidence.authors)
        risk = msgspec.structs.replace(risk, warnings=warnings)
        yield Scorecard(
            **msgspec.structs.asdict(risk),
            meaning=explain(risk, evidence),
            recommendation=recommend(risk, evidence, coverage_command(file)),
            comparison=compare(database, file),
            next_step=next_step(risk, evidence),
            evidence=evidence,
            score_counts=counts,
        )
