"""The MCP tools. A method's docstring and parameters are what the agent is told about it."""

from functools import partial
from typing import Annotated

from pydantic import Field

from brownfield.answers.blast import Blast, blast_radius
from brownfield.answers.chains import why
from brownfield.answers.deleted import ask_even_if_deleted
from brownfield.answers.leaderboard import Order, leaderboard
from brownfield.answers.scorecard import Scorecard, score_path
from brownfield.answers.symbol_records import SymbolCard, SymbolRanking
from brownfield.change.check import check
from brownfield.change.reading.selection import warning_of_uncommitted_work
from brownfield.change.request import Request
from brownfield.change.tests_to_run import find_tests
from brownfield.editor.change_results import CheckResult, PullRequestResult, TestsResult
from brownfield.editor.results import BlastResult, LeaderboardResult, PathList, ScoreResult, WhyResult, fitted
from brownfield.editor.symbol_results import (
    AnyBlast,
    AnyScore,
    SymbolBlastResult,
    SymbolRankingResult,
    SymbolScoreResult,
)
from brownfield.errors import BrownfieldError
from brownfield.mapping.session import ask
from brownfield.review.inputs import Inputs
from brownfield.review.routing import prepare, routed

_NAMING = "A path, relative to the repository's root or absolute; or a symbol as PATH::Outer.name, PATH:LINE or NAME."
PathOrSymbol = Annotated[str, Field(min_length=1, description=_NAMING)]
Limit = Annotated[
    int | None, Field(ge=1, le=1000, description="The most entries in each list. By default, what fits a short answer.")
]
Staged = Annotated[bool, Field(description="Take the index, and not the working tree.")]
Base = Annotated[str | None, Field(description="Take in the branch's commits too, from its merge base with this one.")]

_MOST_TESTS_ON_A_CARD = 10
_USUAL_FILES_RANKED = 10


class Tools:
    """The tools, for the repository around one directory."""

    def __init__(self, directory: str) -> None:
        self._directory = directory

    def check(self, staged: Staged = False, base: Base = None, limit: Limit = None) -> CheckResult:
        """Is my edit safe? The lines that uncommitted work breaks, new files included, what else a reviewer would
        flag, the tests to run, and the verdict that it would get. Call it after editing, before you say you are
        done."""
        answer = check(self._directory, staged=staged, base=base)
        return fitted(partial(CheckResult.of_check, answer), limit)

    def tests(
        self,
        targets: Annotated[list[PathOrSymbol] | None, Field(description="By default, the uncommitted work.")] = None,
        staged: Staged = False,
        base: Base = None,
        limit: Limit = None,
    ) -> TestsResult:
        """Which tests should I run for my uncommitted work, or for these files and symbols? The likeliest first, with
        the project's own commands for them. It runs nothing."""
        selection = find_tests(self._directory, targets or (), base=base, staged=staged)
        return fitted(partial(TestsResult.shortened, selection), limit)

    def score(
        self,
        path: PathOrSymbol,
        symbols: Annotated[bool, Field(description="Rank the file's functions instead.")] = False,
        limit: Limit = None,
    ) -> AnyScore:
        """Why is this file or symbol risky? Its figures, the evidence, and what to do before editing it."""
        card = ask_even_if_deleted(self._directory, lambda project: score_path(project, path, symbols=symbols))
        if isinstance(card, SymbolRanking):
            return AnyScore(fitted(partial(SymbolRankingResult.shortened, card), limit))
        if not isinstance(card, Scorecard | SymbolCard):
            raise BrownfieldError(f"{path} is a folder.", "Name one file, or give the folder to `leaderboard`.")

        def shortened(entries: int) -> AnyScore:
            tests = limit or min(entries, _MOST_TESTS_ON_A_CARD)
            if isinstance(card, SymbolCard):
                return AnyScore(SymbolScoreResult.shortened(card, tests))
            return AnyScore(ScoreResult.of(card, tests=PathList.shortened(card.evidence.tests, tests)))

        return fitted(shortened, limit)

    def blast_radius(
        self,
        path: PathOrSymbol,
        depth: Annotated[int | None, Field(ge=1, description="Stop at this distance.")] = None,
        limit: Limit = None,
    ) -> AnyBlast:
        """What depends on this file, folder or symbol, by distance, and which tests reach it? Before changing one
        function, ask about that: the answer is far narrower than its file's."""
        blast = ask_even_if_deleted(self._directory, lambda project: blast_radius(project, path, depth=depth))
        if isinstance(blast, Blast):
            return AnyBlast(fitted(partial(BlastResult.shortened, blast), limit))
        return AnyBlast(fitted(partial(SymbolBlastResult.shortened, blast), limit))

    def why(self, source: PathOrSymbol, target: PathOrSymbol) -> WhyResult:
        """The shortest chain of dependencies from one file or symbol to another, with the line of each step."""
        return WhyResult.of(ask_even_if_deleted(self._directory, lambda project: why(project, source, target)))

    def leaderboard(
        self,
        path: Annotated[str | None, Field(description="Only this folder.")] = None,
        by: Order = "score",
        top: Limit = None,
    ) -> LeaderboardResult:
        """The riskiest source files: by how much breaks (score), the chance of a bug fix (forecast), the two multiplied
        (priority), or fixes per line (density)."""
        board = ask(self._directory, lambda project: leaderboard(project, path, top=top or _USUAL_FILES_RANKED, by=by))
        return fitted(lambda files: LeaderboardResult.of(board, files=board.files[:files]), top)

    def pull_request(
        self,
        target: Annotated[
            str | None, Field(description="A pull request's number or URL, a range A...B, or a base branch.")
        ] = None,
        limit: Limit = None,
    ) -> PullRequestResult:
        """How risky is a committed change, who should review it, and must a human merge it? By default, the current
        branch against its base. For uncommitted work call `check`. Nothing is posted."""
        request = Request(directory=self._directory, target=target)
        prepared = prepare(request, Inputs())
        warnings = warning_of_uncommitted_work(request, prepared.change)
        return fitted(partial(PullRequestResult.shortened, routed(prepared), warnings), limit)
