"""A finding for a model whose columns change while no migration does."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found_at
from brownfield.change.reading.code_edits import CodeSide, Location, code_edits
from brownfield.change.reading.selection import Base
from brownfield.languages.checks.orm import Column, columns_in, dialects_of
from brownfield.languages.file_types import language_of
from brownfield.languages.registry import family_of
from brownfield.patterns import compiled
from brownfield.text import decode

_SIGNS_OF_A_MIGRATION = ("migrat", "alembic", "changelog", "liquibase", "flyway", "drizzle")
_MOST_MIGRATIONS_READ = 100
_Placed = tuple[CodeSide, Column]


def columns_without_migration(evidence: ChangeEvidence) -> Iterator[Finding]:
    """Columns that are added, removed or redefined, in a project that has migrations, by a change that has none."""
    base, files = evidence.change.base, evidence.files
    if not base or any(file.role == "migration" and file.diff.added for file in files):
        return
    edits = code_edits([file for file in files if file.has_role("source") and dialects_of(file.language)])
    old, new = (
        [(side, column) for side in sides for column in columns_in(side.masked, side.file.language)]
        for sides in ([edit.old for edit in edits], [edit.new for edit in edits])
    )
    added, removed = _only_in(new, old), _only_in(old, new)
    redefined = {column[:2] for _, column in added}
    changed = {_place(side, column): (side, column) for side, column in added}
    for side, column in removed:
        if column[:2] not in redefined and not _is_inherited(side.other, column):
            changed.setdefault(side.other.place_of_line(side.line_across(column.line - 1)), (side, column))
    changed = _with_migrations(changed, base) if changed else {}
    names = [".".join(filter(None, (column.model, column.name))) or "a table" for _, column in changed.values()]
    yield from found_at("missing_migration", "A model's columns change, and no migration does", [*changed], names)


def _place(side: CodeSide, column: Column) -> Location:
    return side.place_of_line(column.line - 1)


def _only_in(columns: list[_Placed], others: list[_Placed]) -> list[_Placed]:
    """The columns of one side that the other lacks. A model that only moves to another file has the same ones.

    Nothing is claimed where the other side has the model in a form that is not read, or has the column from a base.
    """
    surplus = Counter(column[:3] for _, column in columns) - Counter(column[:3] for _, column in others)
    headings = {column.table: column.heading for _, column in others}
    names = {column[:2] for _, column in others}

    def is_comparable(side: CodeSide, column: Column) -> bool:
        if column.table in headings:
            return headings[column.table] == column.heading or column[:2] in names
        return not re.search(rf"\bclass {column.model}\b", side.other.masked.code)

    return [(side, column) for side, column in columns if surplus[column[:3]] and is_comparable(side, column)]


def _is_inherited(side: CodeSide, column: Column) -> bool:
    """Whether a base of the model, in the same file, declares a column that the model only repeated."""
    bases = "|".join(re.findall(r"\w+", column.heading)) or "(?!)"
    return bool(re.search(rf"\bclass (?:{bases})\b.*+\n(?:[ \t].*+\n|\r?\n)*?[ \t]++{column.name}\b", side.masked.code))


def _with_migrations(changed: dict[Location, _Placed], base: Base) -> dict[Location, _Placed]:
    """The columns whose tables the project keeps by migrations, written in the model's language or in none."""
    paths = [path for path in base.snapshot.blobs if any(sign in path.lower() for sign in _SIGNS_OF_A_MIGRATION)]
    families = {family_of(language_of(path)) for path in paths if base.classifier.role(path) == "migration"}

    @cache
    def listed_models(ending: str, pattern: str) -> set[str]:
        """Without the file that lists them, the migrations name their tables, mostly in the plural."""
        listing = [path for path in paths if path.endswith(ending)]
        texts = (decode(base.snapshot.read(path) or b"") for path in listing or paths[:_MOST_MIGRATIONS_READ])
        return {
            name if listing else name.removesuffix("s") for text in texts for name in compiled(pattern).findall(text)
        }

    def is_migrated(side: CodeSide, column: Column) -> bool:
        if model_list := dialects_of(side.file.language)[0].model_list:
            # A property whose type is a model is only a view of a relation.
            models = listed_models(*model_list)
            return column.model in models and models.isdisjoint(re.findall(r"\w+", column.definition))
        return None in families or family_of(side.file.language) in families

    return {place: each for place, each in changed.items() if is_migrated(*each)}
