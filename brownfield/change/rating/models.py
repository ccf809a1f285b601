"""A finding for a model whose columns change while no migration does."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found_at
from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.files import ChangedFile
from brownfield.change.reading.selection import Base
from brownfield.languages.checks import orm
from brownfield.languages.file_types import language_of
from brownfield.languages.record import compiled
from brownfield.languages.registry import family_of
from brownfield.text import decode

_SIGNS_OF_A_MIGRATION = ("migrat", "alembic", "changelog", "liquibase", "flyway", "drizzle")


def columns_without_migration(evidence: ChangeEvidence) -> Iterator[Finding]:
    """Columns that are added, removed or redefined, in a project that has migrations, by a change that has none."""
    base, files = evidence.change.base, evidence.files
    if not base or any(file.role == "migration" and file.diff.added for file in files):
        return
    sources = [file for file in files if file.has_role("source") and orm.dialects_of(file.language)]
    old = [(file, column) for file in sources for column in _columns(file.diff.before, file)]
    new = [(file, column) for file in sources for column in _columns(file.diff.after, file)]
    # A model that only moves to another file has the same columns.
    before, after = (Counter(column[:3] for _, column in side) for side in (old, new))
    changed = [(file, column) for file, column in new if after[column[:3]] > before[column[:3]]]
    redefined = {column[:2] for _, column in changed}
    changed += [
        (file, column._replace(line=1))
        for file, column in old
        if before[column[:3]] > after[column[:3]] and column[:2] not in redefined
    ]
    changed = _with_migrations(changed, base) if changed else []
    lines = [(file.path, column.line) for file, column in changed]
    names = [".".join(filter(None, column[:2])) or "a table" for _, column in changed]
    yield from found_at("missing_migration", "A model's columns change, and no migration does", lines, names)


def _columns(excerpts: list[Excerpt], file: ChangedFile) -> list[orm.Column]:
    return [
        column._replace(line=column.line + excerpt.first_line - 1)
        for excerpt in excerpts
        for column in orm.columns_in(excerpt.text, file.language)
    ]


def _with_migrations(changed: list[tuple[ChangedFile, orm.Column]], base: Base) -> list[tuple[ChangedFile, orm.Column]]:
    """The columns whose tables the project keeps by migrations, written in the model's language or in none."""
    paths = [path for path in base.snapshot.blobs if any(sign in path.lower() for sign in _SIGNS_OF_A_MIGRATION)]
    families = {family_of(language_of(path)) for path in paths if base.classifier.role(path) == "migration"}

    @cache
    def listed_models(ending: str, pattern: str) -> set[str]:
        lists = (decode(base.snapshot.read(path) or b"") for path in paths if path.endswith(ending))
        return {name for text in lists for name in compiled(pattern).findall(text)}

    def is_migrated(file: ChangedFile, column: orm.Column) -> bool:
        if model_list := orm.dialects_of(file.language)[0].model_list:
            return column.model in listed_models(*model_list)
        return None in families or family_of(file.language) in families

    return [each for each in changed if is_migrated(*each)]
