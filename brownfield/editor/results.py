"""What the MCP tools return: the part of each answer that is worth an agent's tokens."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from brownfield.answers.blast import Blast
from brownfield.risk.score import Band

_Result = TypeVar("_Result", bound=BaseModel)
# About 1,000 tokens, as JSON that is full of paths takes a token for every three characters or so.
_USUAL_CHARACTERS = 3000
_USUAL_LIMITS = (20, 15, 10, 7, 5, 3)


def fitted(shortened: Callable[[int], _Result], limit: int | None) -> _Result:
    """A result with lists of `limit` entries, or without one, of as many as keep it to the usual size."""
    for each in _USUAL_LIMITS if limit is None else (limit,):
        result = shortened(each)
        if len(result.model_dump_json()) <= _USUAL_CHARACTERS:
            break
    return result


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


class CareResult(ToolResult):
    """A reason to take care with a file, whatever its score."""

    kind: str
    reason: str


class FileResult(ToolResult):
    """A file's risk in figures."""

    path: str
    score: int | None = Field(description="0 to 100: how much breaks if it is wrong. Null is unknown, not safe.")
    band: Band | None
    forecast: ForecastResult
    priority: float | None = Field(description="The score times the probability of a bug fix.")
    care: list[CareResult] = Field(description="A file with any is not safe, whatever its band.")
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

    summary: str
    factors: list[FactorResult]
    project: StandingResult
    meaning: list[str]
    recommendation: list[str]
    comparison: list[ComparisonResult]
    next_step: str
    tests: PathList
    warnings: list[str]


class LeadingResult(ToolResult):
    """A file to look at first."""

    path: str
    reason: str


class LeaderboardResult(ToolResult):
    """The riskiest source files."""

    source_files: int
    mean: float | None
    median: float | None
    look_first: list[LeadingResult]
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
    tests: PathList = Field(description="Those to run, the likeliest first.")
    warnings: list[str]

    @classmethod
    def shortened(cls, blast: Blast, limit: int) -> Self:
        """The answer with each list cut to `limit` entries."""
        return cls.of(
            blast,
            total=len(blast.dependents),
            direct=sum(each.distance == 1 for each in blast.dependents),
            dependents=blast.dependents[:limit],
            tests=PathList.shortened(blast.tests_to_run, limit),
        )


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
