"""What the MCP tools return: the part of each answer that is worth an agent's tokens."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from brownfield.change.request import Level
from brownfield.risk.score import Band


class ToolResult(BaseModel):
    """A part of a tool's result. Each subclass's docstring and field descriptions go into the output schema."""

    model_config = ConfigDict(from_attributes=True, frozen=True)

    @classmethod
    def of(cls, answer: object, **replaced: Any) -> Self:
        """Builds the result from an answer's fields of the same names, apart from those that are given."""
        return cls(**{name: getattr(answer, name) for name in cls.model_fields if name not in replaced}, **replaced)


class PathList(ToolResult):
    """The first few of a list, and its full length."""

    total: int
    first: list[str]

    @classmethod
    def shortened(cls, paths: list[str], limit: int) -> Self:
        """The list cut to `limit` entries."""
        return cls(total=len(paths), first=paths[:limit])


class ForecastResult(ToolResult):
    """How likely a bug fix is."""

    probability: float | None = Field(description="Of a bug fix in the next six months; null if history is too thin.")
    density: float | None


class FileResult(ToolResult):
    """A file's risk in figures."""

    path: str
    score: int | None = Field(description="0 to 100: how much breaks if it is wrong. Null is unknown, not safe.")
    band: Band | None
    forecast: ForecastResult
    fan_in: int | None
    public_contract: bool
    coverage: float | None = Field(description="Percent; null where unmeasured.")
    has_tests: bool
    in_cycle: bool
    bug_fixes: int | None


class FactorResult(ToolResult):
    """One part of a score."""

    name: str
    points: float


class StandingResult(ToolResult):
    """The project's scores, and this file's rank among them."""

    mean: float | None
    median: float | None
    top_percent: int | None


class ComparisonResult(ToolResult):
    """Another file to compare with."""

    relation: str
    path: str
    score: int
    reason: str


class ScoreResult(FileResult):
    """A file's risk, with evidence and advice."""

    factors: list[FactorResult]
    project: StandingResult
    meaning: list[str]
    recommendation: list[str]
    comparison: list[ComparisonResult]
    next_step: str
    tests: PathList
    warnings: list[str]


class LeaderboardResult(ToolResult):
    """The riskiest source files."""

    source_files: int
    mean: float | None
    median: float | None
    files: list[FileResult]
    warnings: list[str]


class ReachedResult(ToolResult):
    """A file that depends on the one asked about."""

    path: str
    distance: int
    score: int | None


class BlastResult(ToolResult):
    """What depends on a path."""

    path: str
    total: int = Field(description="All the dependents that were found, tests aside.")
    direct: int
    dependents: list[ReachedResult] = Field(description="The nearest first.")
    tests: PathList
    warnings: list[str]


class EdgeResult(ToolResult):
    """One dependency, with the line that makes it."""

    source: str
    line: int
    kind: str
    target: str
    how: str = Field(default="uses", description="The words that join the source to the target.")


class WhyResult(ToolResult):
    """How one file or symbol depends on another."""

    source: str
    target: str
    chain: list[EdgeResult] = Field(description="Empty where the source is not known to depend on the target.")
    reverse_chain: list[EdgeResult] = Field(description="Only without a chain: how the target depends on the source.")
    warnings: list[str]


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
    verdict: Level
    needs_human: bool
    docs_only: bool
    raters: RatersResult
    points: PointsResult
    assessment: AssessmentResult
    broken_imports: PathList = Field(description="Each as path:line.")
    broken_uses: PathList = Field(description="Each as path:line, with the reason.")
    changed_symbols: PathList = Field(description="Each as path::name, with how it changes.")
    new_cycles: PathList = Field(description="Each as a loop of paths.")
    tests_to_run: PathList
    usually_changed_too: PathList
    reviewers: ReviewersResult
    warnings: list[str]
