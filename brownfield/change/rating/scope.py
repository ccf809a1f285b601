"""Which part of a change the verdict is about."""

import msgspec

from brownfield.change.impact.comparison import Impact
from brownfield.change.impact.true_roles import with_true_roles
from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.gate import gate_files
from brownfield.change.rating.points import score_points
from brownfield.change.reading.cosmetic import cosmetic_paths, keeps_its_logic
from brownfield.change.reading.edits import added_code
from brownfield.change.reading.files import paths_of


def narrowed(evidence: ChangeEvidence) -> ChangeEvidence:
    """The evidence as the raters see it: with roles corrected by the graph, and without the cosmetic edits."""
    impact = evidence.impact
    files = with_true_roles(evidence.files, impact.sides)
    # Only a diff between two commits holds whole files, without which a comment cannot be told from code.
    cosmetic = cosmetic_paths(evidence.files) - impact.unparsed.keys() if impact.head else set()
    if cosmetic:
        cosmetic -= set(paths_of(gate_files(evidence.change)))
    if impact.head:
        files = [msgspec.structs.replace(file, keeps_its_logic=keeps_its_logic(file)) for file in files]
    added = evidence.added | added_code([file for file in files if file.guessed_role == "generated"])
    change = msgspec.structs.replace(evidence.change, files=files)
    return leaving_out(msgspec.structs.replace(evidence, change=change, added=added), cosmetic)


def leaving_out(evidence: ChangeEvidence, paths: set[str]) -> ChangeEvidence:
    """The evidence as if these files had not changed."""
    files = [file for file in evidence.files if file.path not in paths]
    return msgspec.structs.replace(
        evidence,
        change=msgspec.structs.replace(evidence.change, files=files),
        points=score_points(files),
        impact=_without(evidence.impact, paths) if paths else evidence.impact,
        added={path: lines for path, lines in evidence.added.items() if path not in paths},
    )


def _without(impact: Impact, paths: set[str]) -> Impact:
    users = {user for side in impact.sides for path, each in side.users.items() if path not in paths for user in each}
    return msgspec.structs.replace(
        impact,
        dependents=[path for path in impact.dependents if path in users],
        changed_symbols=[symbol for symbol in impact.changed_symbols if symbol.path not in paths],
    )
