"""What the MCP tools return for a symbol, and the results of the tools that take a path or a symbol."""

from typing import Self

from pydantic import ConfigDict, Field, RootModel

from brownfield.answers.symbol_records import SymbolBlast, SymbolCard, SymbolRanking, User
from brownfield.editor.results import BlastResult, CareResult, PathList, ScoreResult, ToolResult

# The protocol asks for an object at the top of a schema, which a union alone does not say.
_AN_OBJECT = ConfigDict(json_schema_extra={"type": "object", "required": ["path", "warnings"]})


class SymbolBlastResult(ToolResult):
    """What uses a symbol."""

    id: str
    path: str
    signature: str
    users: PathList = Field(description="Certain, outside the tests, the nearest first; one for each function.")
    tests: PathList = Field(description="The files of the tests that certainly reach it, the likeliest first.")
    possible: PathList = Field(description="Uses whose name fits but whose type is unknown.")
    mentions: PathList = Field(description="Its name in strings, templates and configuration.")
    related: PathList = Field(description="What it overrides, what overrides it, and its subtypes.")
    dead_ends: PathList = Field(description="Users that only a framework or unknown code can be calling.")
    not_followed: PathList = Field(description="Users whose own users were left out. Give `depth` to follow them.")
    warnings: list[str]

    @classmethod
    def shortened(cls, blast: SymbolBlast, limit: int) -> Self:
        """The answer with each list cut to `limit` entries."""
        certain = {test.path for test in blast.tests}
        lists = {
            "users": _described(blast.users),
            "tests": [test for test in blast.tests_to_run if test in certain],
            "possible": _described(blast.possible_users + blast.possible_tests),
            "mentions": [f"{place.path}:{place.line}" for place in blast.mentions],
            "related": [each.id for each in blast.overrides + blast.overridden_by + blast.subtypes],
            "dead_ends": [each.id for each in blast.dead_ends],
            "not_followed": [each.id for each in blast.not_followed],
        }
        return cls.of(blast, **{name: PathList.shortened(held, limit) for name, held in lists.items()})


class SymbolFigures(ToolResult):
    """A symbol's risk in figures. Null is unknown, not safe."""

    name: str
    line: int
    users: int = Field(description="Functions outside the tests that certainly use it.")
    possible_users: int
    complexity: int | None
    coverage: float | None
    bug_fixes: int | None


class SymbolScoreResult(SymbolFigures):
    """A symbol's risk, with evidence and advice."""

    path: str
    signature: str
    file_score: int | None
    file_care: list[CareResult]
    latest_fixes: list[str]
    tests: PathList
    recommendation: list[str]
    warnings: list[str]

    @classmethod
    def shortened(cls, card: SymbolCard, limit: int) -> Self:
        """The card with its tests cut to `limit` files."""
        tests = PathList.shortened(card.tests_to_run, limit)
        return cls.of(card, tests=tests, latest_fixes=[f"{fix.sha[:8]} {fix.subject}" for fix in card.latest_fixes])


class SymbolRankingResult(ToolResult):
    """A file's functions, those that need most care first."""

    path: str
    total: int
    symbols: list[SymbolFigures]
    warnings: list[str]

    @classmethod
    def shortened(cls, ranking: SymbolRanking, limit: int) -> Self:
        """The first `limit` functions."""
        return cls.of(ranking, total=len(ranking.symbols), symbols=ranking.symbols[:limit])


class AnyScore(RootModel[ScoreResult | SymbolScoreResult | SymbolRankingResult]):
    """The risk of a file, of a symbol, or of each function in a file."""

    model_config = _AN_OBJECT


class AnyBlast(RootModel[BlastResult | SymbolBlastResult]):
    """What depends on a path, or uses a symbol."""

    model_config = _AN_OBJECT


def _described(users: list[User]) -> list[str]:
    described: dict[tuple[str, str | None], str] = {}
    for user in users:
        notes = [f"in {user.inside}" if user.inside else "at the top level", f"distance {user.distance}"]
        notes += ["by dispatch"] if user.dispatched_from else []
        described.setdefault((user.path, user.inside), f"{user.path}:{user.line} {', '.join(notes)}")
    return list(described.values())
