"""The MCP tools about the structure as a whole, with their results. A method's docstring is what the agent is told."""

from functools import partial
from typing import Annotated, Self

from pydantic import Field

from brownfield.answers.boundaries import Boundaries, boundaries
from brownfield.answers.cycles import Cut, Cycle, Cycles, cycles
from brownfield.answers.folded import Link
from brownfield.answers.modules import Module, Modules, modules
from brownfield.editor.results import PathList, ToolResult, fitted
from brownfield.editor.tools import Limit
from brownfield.mapping.session import ask

Folder = Annotated[str | None, Field(description="Only this folder.")]
_DETAILS = 3  # how many files, neighbours or people an entry names, unless a limit is given


class ModuleResult(ToolResult):
    """A folder's source files, without those of the modules below it."""

    path: str
    files: int
    uses: dict[str, int] = Field(description="The modules that it uses most, each with its number of edges.")
    used_by: int = Field(description="How many modules use it.")
    priority_file: str | None = Field(description="Its file of highest score times chance of a bug fix.")
    people: list[str] | None = Field(description="The active people who know it; null if history does not tell.")

    @classmethod
    def shortened(cls, module: Module, details: int) -> Self:
        """A module with its lists cut to `details` entries."""
        return cls.of(
            module,
            path=module.path or ".",
            uses=_by_target(module.dependencies[:details]),
            used_by=len(module.dependents),
            priority_file=next((each.path for each in module.priority_files), None),
            people=module.people and [each.name for each in module.people[:details]],
        )


class ModulesResult(ToolResult):
    """The main parts of a folder."""

    largest: list[ModuleResult]
    others: list[str] = Field(description="The smaller modules. Ask about one by its path.")
    cycles: list[PathList] = Field(description="Groups of modules that depend on each other.")
    changed_together: list[str] = Field(
        description="Modules with no edge between them that change in the same commits."
    )
    warnings: list[str]

    @classmethod
    def shortened(cls, found: Modules, details: int, limit: int) -> Self:
        """The `limit` largest modules, and the names of the rest."""
        ranked = sorted(found.modules, key=lambda each: -each.lines)
        return cls.of(
            found,
            largest=[ModuleResult.shortened(each, details) for each in ranked[:limit]],
            others=[each.path or "." for each in ranked[limit:]],
            cycles=[PathList.shortened([path or "." for path in group], limit) for group in found.cycles[:limit]],
            changed_together=[
                f"{each.module or '.'} with {each.changes_with or '.'}: {each.together} of {each.out_of} commits"
                for each in found.changed_together[:limit]
            ],
        )


class CutResult(ToolResult):
    """Dependencies to remove together."""

    remove: list[str] = Field(description="Each as source:line -> target (the names that it carries).")
    size_left: int = Field(description="Files in the largest cycle that is left; 0 for none.")

    @classmethod
    def shortened(cls, cut: Cut, details: int) -> Self:
        """A cut with at most `details` names on each edge."""
        edges = []
        for edge in cut.edges:
            names = ", ".join(edge.names[:details] + ["..."] * (len(edge.names) > details))
            edges.append(f"{edge.source}:{edge.line} -> {edge.target}" + (f" ({names})" if names else ""))
        return cls.of(cut, remove=edges)


class CycleResult(ToolResult):
    """A group of files that depend on each other."""

    files: PathList
    cuts: list[CutResult] = Field(description="Alternatives, single edges first. Empty if no small cut shrinks it.")

    @classmethod
    def shortened(cls, cycle: Cycle, details: int) -> Self:
        """A cycle with its lists cut to `details` entries."""
        cuts = [CutResult.shortened(cut, details) for cut in cycle.cuts]
        return cls(files=PathList.shortened(cycle.files, details), cuts=cuts)


class CyclesResult(ToolResult):
    """The cycles, the largest first, and those among tests and examples last."""

    total: int
    in_tests_or_examples: int
    first: list[CycleResult]

    @classmethod
    def shortened(cls, found: Cycles, details: int, limit: int) -> Self:
        """The first `limit` cycles."""
        first = sorted(found.cycles, key=lambda cycle: cycle.is_aside)[:limit]
        aside = sum(cycle.is_aside for cycle in found.cycles)
        return cls(
            total=len(found.cycles),
            in_tests_or_examples=aside,
            first=[CycleResult.shortened(each, details) for each in first],
        )


class BoundaryResult(ToolResult):
    """One of the team's rules."""

    summary: str
    reason: str
    violations: PathList = Field(description="Each as a chain: source:line -> target.")


class BoundariesResult(ToolResult):
    """Every rule, with its violations."""

    total_violations: int
    rules: list[BoundaryResult]
    warnings: list[str]

    @classmethod
    def shortened(cls, found: Boundaries, limit: int) -> Self:
        """Each rule with its first `limit` violations."""
        chains: dict[int, list[str]] = {rule.rule: [] for rule in found.rules}
        for each in found.violations:
            chains[each.rule].append(" -> ".join([*(f"{edge.source}:{edge.line}" for edge in each.chain), each.target]))
        rules = [
            BoundaryResult.of(rule, violations=PathList.shortened(chains[rule.rule], limit)) for rule in found.rules
        ]
        return cls.of(found, total_violations=len(found.violations), rules=rules)


class StructureTools:
    """The tools, for the repository around one directory."""

    def __init__(self, directory: str) -> None:
        self._directory = directory

    def modules(
        self,
        path: Folder = None,
        depth: Annotated[int | None, Field(ge=1, description="Fold to this many levels of folders.")] = None,
        limit: Limit = None,
    ) -> ModulesResult:
        """What are the main parts of this repository or folder, how do they depend on each other, and who knows them?
        Call it first in unfamiliar code."""
        found = ask(self._directory, lambda project: modules(project, path, depth=depth))
        return fitted(partial(ModulesResult.shortened, found, limit or _DETAILS), limit)

    def cycles(self, path: Folder = None, limit: Limit = None) -> CyclesResult:
        """Which files depend on each other, and which imports are best removed to untangle them?"""
        found = ask(self._directory, lambda project: cycles(project, path))
        return fitted(partial(CyclesResult.shortened, found, limit or _DETAILS), limit)

    def boundaries(self, path: Folder = None, limit: Limit = None) -> BoundariesResult:
        """The team's rules on which files may use which, and every violation, old ones too. For those that your own
        edit adds, call `check`."""
        found = ask(self._directory, lambda project: boundaries(project, path))
        return fitted(partial(BoundariesResult.shortened, found), limit)


def _by_target(links: list[Link]) -> dict[str, int]:
    return {link.target or ".": link.count for link in links}
