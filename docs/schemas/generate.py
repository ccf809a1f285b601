"""Writes the JSON Schemas in this folder from the records that the commands print."""

import json
from pathlib import Path
from typing import Any, TypedDict

import msgspec

from brownfield.answers.backtest import Backtest
from brownfield.answers.blast import Blast
from brownfield.answers.boundaries import Boundaries
from brownfield.answers.chains import Why
from brownfield.answers.cycles import Cycles
from brownfield.answers.doctor import Diagnosis
from brownfield.answers.export import Graph
from brownfield.answers.folded import FoldedGraph
from brownfield.answers.leaderboard import Leaderboard
from brownfield.answers.modules import Modules
from brownfield.answers.scorecard import Scorecard
from brownfield.answers.selection.records import Selection
from brownfield.answers.summary import MapSummary
from brownfield.answers.symbol_export import GraphWithSymbols
from brownfield.answers.symbol_records import SymbolBlast, SymbolCard, SymbolRanking, SymbolWhy
from brownfield.answers.trend import Trend
from brownfield.answers.unused.records import Unused
from brownfield.change.problems import Check
from brownfield.change.rating.points import Points
from brownfield.change.short_verdict import ShortVerdict
from brownfield.editor.install import Installed
from brownfield.review.log import LogEntry
from brownfield.review.routing import Review, Routing

FOLDER = Path(__file__).parent
# Each file's name, title, and the records that the output may be.
OUTPUTS: dict[str, tuple[str, list[Any]]] = {
    "backtest": ("brownfield backtest --format json", [Backtest]),
    "blast": ("brownfield blast --format json", [Blast, SymbolBlast]),
    "check": ("brownfield check --format json", [Check]),
    "boundaries": ("brownfield boundaries --format json", [Boundaries]),
    "cycles": ("brownfield cycles --format json", [Cycles]),
    "doctor": ("brownfield doctor --format json", [Diagnosis]),
    "error": ("Any machine format, when there is no answer", [TypedDict("Error", {"error": str, "hint": str})]),
    "export": ("brownfield export --format json", [Graph, GraphWithSymbols, FoldedGraph]),
    "init": ("brownfield init --format json", [TypedDict("Init", {"files": list[Installed]})]),
    "leaderboard": ("brownfield leaderboard --format json", [Leaderboard]),
    "map": ("brownfield map --format json", [MapSummary]),
    "modules": ("brownfield modules --format json", [Modules]),
    "pr": ("brownfield pr --format json", [Review]),
    "pr-log": ("One line of brownfield pr --log", [LogEntry]),
    "pr-points": ("brownfield pr --format points", [Points]),
    "pr-routing": ("brownfield pr --format routing", [Routing]),
    "pr-verdict": ("brownfield pr --format verdict", [ShortVerdict]),
    "score": ("brownfield score --format json", [Scorecard, Leaderboard, SymbolCard, SymbolRanking]),
    "tests": ("brownfield tests --format json", [Selection]),
    "trend": ("brownfield trend --format json", [Trend]),
    "unused": ("brownfield unused --format json", [Unused]),
    "why": ("brownfield why --format json", [Why, SymbolWhy]),
}


def schema_text(name: str) -> str:
    title, records = OUTPUTS[name]
    references, definitions = msgspec.json.schema_components(records)
    root = references[0] if len(references) == 1 else {"anyOf": references}
    if name == "score":  # for several paths, an array of them
        root = {"anyOf": [*references, {"type": "array", "items": {"anyOf": references}}]}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": title, **root}
    records_text = {key: _record(definitions[key]) for key in sorted(definitions)}
    return _object({key: json.dumps(value) for key, value in head.items()} | {"$defs": _object(records_text)}) + "\n"


def _record(definition: dict[str, Any]) -> str:
    """Every key is always printed, whatever default it has in Python."""
    keys = {
        key: json.dumps({word: value for word, value in schema.items() if word != "default"})
        for key, schema in definition["properties"].items()
    }
    return _object({"type": '"object"', "properties": _object(keys), "required": json.dumps(list(keys))})


def _object(members: dict[str, str]) -> str:
    """One member a line, from members that are JSON already."""
    lines = ",\n".join(f"{json.dumps(key)}: {value}" for key, value in members.items())
    return "{\n  " + lines.replace("\n", "\n  ") + "\n}"


if __name__ == "__main__":
    for each in OUTPUTS:
        (FOLDER / f"{each}.json").write_text(schema_text(each), encoding="utf-8", newline="\n")
