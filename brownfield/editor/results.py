"""What the MCP tools return: the part of each answer that is worth an agent's tokens."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from brownfield.change.request import Level
from brownfield.risk.score import Band


class Result(BaseModel):
    model_config = ConfigDict(from_attributes=True, frozen=True)

    @classmethod
    def of(cls, answer: object, **replaced: Any) -> Self:
        """Each field comes from the answer's field of the same name, unless it is given."""
        return cls(**{name: getattr(answer, name) for name in cls.model_fields if name not in replaced}, **replaced)


class Paths(Result):
    total: int
    first: list[str]

    @classmethod
    def shortened(cls, paths: list[str], limit: int) -> Self:
        return cls(total=len(paths), first=paths[:limit])


class Forecast(Result):
    probability: float | None = Field(description="Of a bug fix in the next six months; null if history is too thin.")
    density: float | None


class Row(Result):
    path: str
    score: int | None = Field(description="0 to 100: how much breaks if it is wrong. Null is unknown, not safe.")
    band: Band | None
    forecast: Forecast
    fan_in: int | None
    public_contract: bool
    coverage: float | None = Field(description="Percent; null where unmeasured.")
    has_tests: bool
    in_cycle: bool
    bug_fixes: int | None


class Factor(Result):
    name: str
    points: float


class Standing(Result):
    mean: float | None
    median: float | None
    top_percent: int | None


class Comparison(Result):
    relation: str
    path: str
    score: int
    reason: str


class Score(Row):
    factors: list[Factor]
    project: Standing
    meaning: list[str]
    recommendation: list[str]
    comparison: list[Comparison]
    next_step: str
    tests: Paths
    warnings: list[str]


class Leaderboard(Result):
    source_files: int
    mean: float | None
    median: float | None
    files: list[Row]
    warnings: list[str]


class Reached(Result):
    path: str
    distance: int
    score: int | None


class Blast(Result):
    path: str
    total: int = Field(description="All the dependents that were found, tests aside.")
    direct: int
    dependents: list[Reached] = Field(description="The nearest first.")
    tests: Paths
    warnings: list[str]


class Edge(Result):
    source: str
    line: int
    kind: str
    target: str


class Why(Result):
    source: str
    target: str
    chain: list[Edge] = Field(description="Empty where the source is not known to depend on the target.")
    reverse_chain: list[Edge] = Field(description="Only without a chain: how the target depends on the source.")
    warnings: list[str]


class Rating(Result):
    level: Level
    reasons: list[str]


class Raters(Result):
    architecture: Rating
    precision: Rating


class Signal(Result):
    rule: str
    points: int
    reason: str


class Points(Result):
    score: int
    level: Level
    files_changed: int
    lines_changed: int
    signals: list[Signal]


class Assessment(Result):
    score: int
    level: str


class Reviewer(Result):
    reviewer: str
    reason: str


class Reviewers(Result):
    primary_reviewers: list[Reviewer]
    optional_reviewers: list[Reviewer]
    required_approvals: int


class PullRequest(Result):
    head_sha: str | None
    verdict: Level
    needs_human: bool
    docs_only: bool
    raters: Raters
    points: Points
    assessment: Assessment
    broken_imports: Paths = Field(description="Each as path:line.")
    new_cycles: Paths = Field(description="Each as a loop of paths.")
    tests_to_run: Paths
    usually_changed_too: Paths
    reviewers: Reviewers
    warnings: list[str]
