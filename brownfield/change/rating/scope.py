"""Which part of a change the verdict is about, and how far the points count towards it."""

import msgspec

from brownfield.change.impact.comparison import Impact
from brownfield.change.impact.true_roles import with_true_roles
from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.gate import changes_only_docs, gate_files
from brownfield.change.rating.points import Points, score_points
from brownfield.change.reading.cosmetic import cosmetic_paths
from brownfield.change.reading.edits import added_code
from brownfield.change.reading.files import paths_of
from brownfield.change.request import LEVELS, Level


def narrowed(evidence: ChangeEvidence) -> ChangeEvidence:
    """The evidence as the raters see it: with roles corrected by the graph, and without the cosmetic edits."""
    impact = evidence.impact
    files = with_true_roles(evidence.files, impact.sides)
    # Only a diff between two commits holds whole files, without which a comment cannot be told from code.
    cosmetic = cosmetic_paths(evidence.files) - impact.unparsed.keys() if impact.head else set()
    if cosmetic:
        cosmetic -= set(paths_of(gate_files(evidence.change)))
        files = [file for file in files if file.path not in cosmetic]
        impact = _without(impact, cosmetic)
    added = {path: lines for path, lines in evidence.added.items() if path not in cosmetic}
    return msgspec.structs.replace(
        evidence,
        change=msgspec.structs.replace(evidence.change, files=files),
        points=score_points(files),
        impact=impact,
        added=added | added_code([file for file in files if file.guessed_role == "generated"]),
    )


def counted_level(points: Points, rated: ChangeEvidence) -> Level:
    """The level that a change's points give its verdict, which is never above their own.

    Docs and cosmetic edits alone give none. The bulk of tests, docs, translations and data cannot make it high.
    """
    if changes_only_docs(rated.change):
        return "low"
    level = rated.points.level
    if level == "high":
        sources = [file for file in rated.files if file.counts_towards_size]
        level = "high" if score_points(rated.files, sized=sources).level == "high" else "medium"
    return min(level, points.level, key=LEVELS.index)


def _without(impact: Impact, paths: set[str]) -> Impact:
    users = {user for side in impact.sides for path, each in side.users.items() if path not in paths for user in each}
    return msgspec.structs.replace(
        impact,
        dependents=[path for path in impact.dependents if path in users],
        changed_symbols=[symbol for symbol in impact.changed_symbols if symbol.path not in paths],
    )
