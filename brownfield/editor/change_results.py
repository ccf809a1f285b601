"""What the MCP tools return about a change, committed or not, and about the tests to run."""

from typing import Self

from pydantic import Field

from brownfield.answers.selection.records import RunnerCommand, Selection
from brownfield.change.problems import Check
from brownfield.change.request import Level
from brownfield.change.short_verdict import short_verdict
from brownfield.editor.results import PathList, ToolResult
from brownfield.render.check import problem_lines
from brownfield.review.routing import Review

_CHARACTERS_OF_COMMAND_FOR_AN_ENTRY = 60
_NO_VERDICT = "Null where nothing has changed, which approves nothing."


class TestsResult(ToolResult):
    """The tests to run."""

    tests_to_run: PathList = Field(description="The likeliest to run the changed code first.")
    run_all_tests: str | None = Field(description="Why nothing less than the whole suite is safe.")
    commands: list[str] | None = Field(
        description="They run all of them, from the repository's root. Null where they are too long for `limit`: "
        "`brownfield tests --format command` prints them."
    )
    warnings: list[str]

    @classmethod
    def shortened(cls, selection: Selection, limit: int) -> Self:
        """The first `limit` tests."""
        tests, commands = PathList.shortened(selection.paths, limit), _if_short(selection.commands, limit)
        return cls.of(selection, tests_to_run=tests, commands=commands)


class _Findings(ToolResult):
    """Apart from `CheckResult` only so that these fields come first."""

    verdict: Level | None = Field(description=f"What the change would get once committed. {_NO_VERDICT}")
    files_changed: int
    broken: PathList = Field(description="Lines that certainly fail now, as path:line with the reason. Mend these.")
    risks: PathList = Field(description="What would make a reviewer look, the gravest first. Not faults as such.")
    usually_changed_too: PathList


class CheckResult(TestsResult, _Findings):
    """What uncommitted work breaks or risks, and the tests to run."""

    @classmethod
    def of_check(cls, check: Check, limit: int) -> Self:
        """The answer with each list cut to `limit` entries. The risks of each rule are shown before more of any."""
        turns: dict[str, int] = {}
        risks = []
        for problem in check.problems:
            if not problem.broken:
                turns[problem.rule] = turns.get(problem.rule, 0) + 1
                risks.append((turns[problem.rule], problem))
        lists = {
            "broken": problem_lines([problem for problem in check.problems if problem.broken], everything=True),
            "risks": problem_lines([each for _, each in sorted(risks, key=lambda risk: risk[0])], everything=True),
            "usually_changed_too": [each.path for each in check.usually_changed_too],
        }
        return cls.of(
            check,
            files_changed=len(check.files),
            tests_to_run=PathList.shortened(check.tests_to_run, max(1, limit // 2)),
            commands=_if_short(check.test_commands, limit),
            **{name: PathList.shortened(held, limit) for name, held in lists.items()},
        )


class RatingResult(ToolResult):
    """One rater's level and reasons."""

    level: Level
    reasons: list[str]


class RatersResult(ToolResult):
    """The ratings of what a change touches, and of how focused it is."""

    architecture: RatingResult
    precision: RatingResult


class SignalResult(ToolResult):
    """One rule that gave points."""

    rule: str
    points: int
    reason: str


class PointsResult(ToolResult):
    """A change's points from its diff alone."""

    score: int
    level: Level
    files_changed: int
    lines_changed: int
    signals: list[SignalResult]


class AssessmentResult(ToolResult):
    """A change's weighted risk score."""

    score: int
    level: str


class ReviewerResult(ToolResult):
    """A suggested reviewer."""

    reviewer: str
    reason: str


class ReviewersResult(ToolResult):
    """Who should review, and how many must approve."""

    primary_reviewers: list[ReviewerResult]
    optional_reviewers: list[ReviewerResult]
    required_approvals: int


class PullRequestResult(ToolResult):
    """A change's verdict, with its evidence."""

    head_sha: str | None
    verdict: Level | None = Field(description=_NO_VERDICT)
    needs_human: bool | None
    docs_only: bool
    raters: RatersResult
    points: PointsResult
    assessment: AssessmentResult
    broken_imports: PathList = Field(description="Each as path:line.")
    broken_uses: PathList = Field(description="Each as path:line, with the reason.")
    changed_symbols: PathList = Field(description="Each as path::name, with how it changes.")
    new_cycles: PathList = Field(description="Each as a loop of paths.")
    tests_to_run: PathList
    run_all_tests: str | None
    usually_changed_too: PathList
    reviewers: ReviewersResult
    warnings: list[str]

    @classmethod
    def shortened(cls, review: Review, warnings: list[str], limit: int) -> Self:
        """The review with each list cut to `limit` entries, and `warnings` after its own."""
        loops = [[cycle.loop[0].source, *(edge.target for edge in cycle.loop)] for cycle in review.new_cycles]
        lists = {
            "broken_imports": [f"{each.path}:{each.line}" for each in review.broken_imports],
            "broken_uses": [f"{each.path}:{each.line}: {each.reason}" for each in review.broken_uses],
            "changed_symbols": [f"{each.id} ({each.change})" for each in review.changed_symbols],
            "new_cycles": [" -> ".join(loop) for loop in loops],
            "tests_to_run": review.tests_to_run,
            "usually_changed_too": [each.path for each in review.usually_changed_too],
        }
        short = short_verdict(review)
        return cls.of(
            review,
            verdict=short.verdict,
            needs_human=short.needs_human,
            reviewers=review.routing.reviewer_recommendations,
            warnings=[*review.routing.warnings, *warnings],
            **{name: PathList.shortened(held, limit) for name, held in lists.items()},
        )


def _if_short(commands: list[RunnerCommand], limit: int) -> list[str] | None:
    """A command cannot be cut, as it would then run too little."""
    lines = [command.shell for command in commands]
    return lines if sum(map(len, lines)) <= _CHARACTERS_OF_COMMAND_FOR_AN_ENTRY * (limit + 2) else None
