"""The MCP tools. A method's docstring and parameters are what the agent is told about it."""

from typing import Annotated

from pydantic import Field

from brownfield.answers.blast import blast_radius
from brownfield.answers.chains import why
from brownfield.answers.leaderboard import Order, leaderboard
from brownfield.answers.scorecard import Scorecard, score_path
from brownfield.answers.symbol_records import SymbolBlast, SymbolCard, SymbolRanking
from brownfield.change.request import Request
from brownfield.editor import results
from brownfield.editor.results import PathList
from brownfield.editor.symbol_results import (
    AnyBlast,
    AnyScore,
    SymbolBlastResult,
    SymbolRankingResult,
    SymbolScoreResult,
)
from brownfield.errors import BrownfieldError
from brownfield.mapping.session import ask

_NAMING = "A path, relative to the repository's root or absolute; or a symbol as PATH::Outer.name, PATH:LINE or NAME."
PathOrSymbol = Annotated[str, Field(min_length=1, description=_NAMING)]
Limit = Annotated[int, Field(ge=1, le=1000, description="The most entries in each list.")]

_TESTS_ON_A_CARD = 10
_FUNCTIONS_RANKED = 20


class Tools:
    """The tools, for the repository around one directory."""

    def __init__(self, directory: str) -> None:
        self._directory = directory

    def score(
        self,
        path: PathOrSymbol,
        symbols: Annotated[bool, Field(description="Rank the file's functions instead.")] = False,
    ) -> AnyScore:
        """Why is this file or symbol risky? Its figures, the evidence, and what to do before editing it."""
        card = ask(self._directory, lambda project: score_path(project, path, symbols=symbols))
        if isinstance(card, SymbolCard):
            return AnyScore(SymbolScoreResult.shortened(card, _TESTS_ON_A_CARD))
        if isinstance(card, SymbolRanking):
            return AnyScore(SymbolRankingResult.shortened(card, _FUNCTIONS_RANKED))
        if not isinstance(card, Scorecard):
            raise BrownfieldError(f"{path} is a folder.", "Name one file, or give the folder to `leaderboard`.")
        return AnyScore(results.ScoreResult.of(card, tests=PathList.shortened(card.evidence.tests, _TESTS_ON_A_CARD)))

    def blast_radius(
        self,
        path: PathOrSymbol,
        depth: Annotated[int | None, Field(ge=1, description="Stop at this distance.")] = None,
        limit: Limit = 20,
    ) -> AnyBlast:
        """What depends on this file, folder or symbol, by distance, and which tests reach it? Before changing one
        function, ask about that: the answer is far narrower than its file's."""
        blast = ask(self._directory, lambda project: blast_radius(project, path, depth=depth))
        if isinstance(blast, SymbolBlast):
            return AnyBlast(SymbolBlastResult.shortened(blast, limit))
        result = results.BlastResult.of(
            blast,
            total=len(blast.dependents),
            direct=sum(each.distance == 1 for each in blast.dependents),
            dependents=blast.dependents[:limit],
            tests=PathList.shortened([test.path for test in blast.tests], limit),
        )
        return AnyBlast(result)

    def why(self, source: PathOrSymbol, target: PathOrSymbol) -> results.WhyResult:
        """The shortest chain of dependencies from one file or symbol to another, with the line of each step."""
        return results.WhyResult.of(ask(self._directory, lambda project: why(project, source, target)))

    def leaderboard(
        self,
        path: Annotated[str | None, Field(description="Only this folder.")] = None,
        by: Order = "score",
        top: Limit = 10,
    ) -> results.LeaderboardResult:
        """The riskiest source files: by how much breaks (score), the chance of a bug fix (forecast), or fixes per line
        (density)."""
        return results.LeaderboardResult.of(
            ask(self._directory, lambda project: leaderboard(project, path, top=top, by=by))
        )

    def pull_request(
        self,
        target: Annotated[
            str | None, Field(description="A pull request's number or URL, a range A...B, or a base branch.")
        ] = None,
        limit: Limit = 20,
    ) -> results.PullRequestResult:
        """How risky is a change, who should review it, and must a human merge it? By default, the current branch
        against its base. Only committed work counts. Nothing is posted."""
        from brownfield.review.routing import review

        analysis = review(Request(directory=self._directory, target=target))
        lists = {
            "broken_imports": [f"{each.path}:{each.line}" for each in analysis.broken_imports],
            "broken_uses": [f"{each.path}:{each.line}: {each.reason}" for each in analysis.broken_uses],
            "changed_symbols": [f"{each.id} ({each.change})" for each in analysis.changed_symbols],
            "new_cycles": [
                " -> ".join([c.loop[0].source, *(edge.target for edge in c.loop)]) for c in analysis.new_cycles
            ],
            "tests_to_run": analysis.tests_to_run,
            "usually_changed_too": [each.path for each in analysis.usually_changed_too],
        }
        shortened = {name: PathList.shortened(held, limit) for name, held in lists.items()}
        reviewers, warnings = analysis.routing.reviewer_recommendations, analysis.routing.warnings
        return results.PullRequestResult.of(analysis, reviewers=reviewers, warnings=warnings, **shortened)
