"""Which files are migrations, and which of their added lines destroy something."""

import re
from bisect import bisect_right
from itertools import accumulate

from brownfield.change.reading.diff import Excerpt, FileDiff
from brownfield.languages.file_types import extension_of, language_of
from brownfield.roles import conventions

# Patterns here compile on first use, as few changes need them.
# These words are a quick first test for a migration that lies outside its tool's usual folder.
_SIGNATURES = {
    "python": ("igration", "down_revision"),
    "ruby": ("::Migration",),
    "php": ("extends Migration",),
    "elixir": ("Ecto.Migration",),
    "csharp": ("MigrationBuilder",),
    "java": ("JavaMigration",),
    "javascript": ("knex",),
    "typescript": ("knex",),
    "xml": ("databaseChangeLog",),
    "yaml": ("databaseChangeLog",),
    "json": ("databaseChangeLog",),
}
_DECLARATION = (
    r"(?m)^(?:class Migration\(migrations\.Migration\)|down_revision\b[^\n]{0,80}="
    r"|class \w+ < ActiveRecord::Migration\b"
    r"|(?:return new class|class \w+) extends Migration\b|  use Ecto\.Migration\b"
    r"|[ \t]{0,12}protected override void Up\(MigrationBuilder |public class \w+ extends BaseJavaMigration\b"
    r"|(?:exports\.up =|export (?:async )?function up|export const up =)[^\n]{0,30}\bknex\b"
    r"|<databaseChangeLog\b|databaseChangeLog:|[ \t{]{0,8}\"databaseChangeLog\")"
)

_OBJECTS = (
    "TABLE|COLUMN|INDEX|SCHEMA|DATABASE|VIEW|MATERIALIZED|CONSTRAINT|TYPE|SEQUENCE|TRIGGER|FUNCTION|PROCEDURE|EXTENSION"
    "|PARTITION|FOREIGN|PRIMARY|POLICY|DOMAIN|ROLE|USER|OWNED"
)
_ALTERATION = r"(?:DROP|RENAME|MODIFY|CHANGE|ALTER)"
_NAME = r"[\w.\"`\[\]{}#$%\\]{1,200}+"
_SQL = (
    rf"\bDROP\s++(?:{_OBJECTS})\b|\bRENAME\s++(?:TABLE|COLUMN|TO|INDEX|CONSTRAINT|VALUE)\b|\bSP_RENAME\b"
    rf"|\b(?:ALTER|MODIFY|CHANGE)\s++COLUMN\b|\bDELETE\s++(?:{_NAME}\s++)?FROM\b|\bTRUNCATE\s++TABLE\b"
    rf"|\bALTER\s++TABLE\s++(?:IF\s++EXISTS\s++)?(?:ONLY\s++)?{_NAME}\s++(?P<verb>{_ALTERATION})\b"
    rf"|(?:^|[;\"'`>])[ \t]{{0,80}}+(?P<opening>TRUNCATE)\s++(?!ON\b|OR\b)[\w\"`\[#$%{{]"
)
# In a file of SQL there is no prose, so a verb that opens a statement or a clause is enough.
_SQL_CLAUSE = (
    rf"(?:^|[;,])[ \t]{{0,80}}+(?P<opening>(?:DROP|RENAME|MODIFY|CHANGE|DELETE)|ALTER(?=\s++{_NAME}\s++(?:TYPE|SET)\b))"
    r"\s++(?!ON\b|OR\b|TO\b|INT|TEXT\b|BOOL|VARCHAR|NUMERIC|DECIMAL|REAL\b|FLOAT|DOUBLE|JSON|FROM\b|AS\b)[\w\"`\[]"
)
_DYNAMIC_SQL = r"\b(?:EXEC|EXECUTE|IMMEDIATE|FORMAT|SP_EXECUTESQL)[\s(]{1,80}+N?'"
_CALLS = {
    "ruby": r"\b(?:drop_\w++|remove_\w++|rename_\w++|change_column(?:_null|_default)?|truncate(?:_tables)?)\b(?![:?])"
    r"|\.(?:remove|rename|change(?:_null|_default)?|delete(?:_all|_by)?|destroy(?:_all|_by)?)\b",
    "python": r"\b(?:DeleteModel|Remove(?:Field|Index|Constraint)\w*+|Rename(?:Field|Model|Index)|AlterField"
    r"|AlterModelTable)\s*+\(|\.(?:drop(?:_\w++)?|alter_column|rename_table|delete|delete_model|remove_field"
    r"|alter_field)\s*+\(",
    "php": r"(?:->|::)\s*+(?:drop\w*+|rename\w*+|removeColumn|change|truncate|delete|forceDelete|destroy)\s*+\(",
    "javascript": r"\.(?:drop\w*+|rename\w*+|alter|truncate|del|delete\w*+|remove(?:Column|Index|Constraint)"
    r"|changeColumn|bulkDelete|setNullable)\s*+\(",
    "elixir": r"(?<![:\w.])(?:drop|drop_if_exists|remove|remove_if_exists|rename|modify)[ (]|\.delete(?:_all)?!?\b",
    "csharp": r"\b(?:Drop\w++|Rename\w++|AlterColumn|DeleteData)\s*+[(<]",
}
_CALLS["typescript"] = _CALLS["javascript"]
_LIQUIBASE = r"(?:drop[A-Z]\w*+|rename[A-Z]\w*+|modifyDataType|mergeColumns|addNotNullConstraint|delete)"
_CHANGE_TYPES = {"xml": rf"<{_LIQUIBASE}(?![\w-])", "yaml": rf"\b{_LIQUIBASE}\"?:", "json": rf"\"{_LIQUIBASE}\"\s*+:"}


def is_migration(path: str, diff: FileDiff) -> bool:
    """By place or by content. Its name may end in `_tests`, so only a folder of tests rules it out, and not for SQL."""
    folder_path, _, name = path.rpartition("/")
    folder, dialect = conventions.folder_traits(folder_path), _dialect(path)
    if dialect == "sql" or folder.test:
        return dialect == "sql"
    if conventions.is_migration(folder, name, language_of(name)):
        return True
    texts = [excerpt.text for excerpt in (diff.before if diff.status == "deleted" else diff.after)]
    signed = [text for text in texts if any(sign in text for sign in _SIGNATURES.get(dialect, ()))]
    return bool(signed) and not conventions.is_test(folder, name, dialect) and any(map(_declares_migration, signed))


def destructive_lines(diff: FileDiff) -> list[int]:
    """The numbers of the added lines that drop, rename, alter a column, truncate or delete."""
    from brownfield.change.reading.rollback import is_rollback_file

    if is_rollback_file(diff.path):
        return []
    return [line for excerpt in diff.after if excerpt.changed for line in _destructive(excerpt, _dialect(diff.path))]


def _declares_migration(text: str) -> bool:
    return bool(re.search(_DECLARATION, text))


def _dialect(path: str) -> str:
    return language_of(path) or extension_of(path).replace("yml", "yaml")


def _destructive(excerpt: Excerpt, dialect: str) -> list[int]:
    from brownfield.change.reading.rollback import forward_half

    text = f"{excerpt.heading}\n{excerpt.text}"
    forward = forward_half(text, dialect)
    if dialect == "sql":
        matches = [*_sql_matches(_SQL, forward.code), *_sql_matches(_SQL_CLAUSE, forward.code)]
        run_later = {match.end() for match in _sql_matches(_DYNAMIC_SQL, forward.uncommented)}
        in_strings = _sql_matches(_SQL, forward.uncommented) if run_later else []
        matches += [match for match in in_strings if not run_later.isdisjoint((match.start(), match.start() + 1))]
    else:
        # "Delete from the list" is help text: SQL is written in one case.
        in_strings = _sql_matches(_SQL, re.sub(r"-- [^\n]*", lambda match: " " * len(match[0]), forward.uncommented))
        matches = [match for match in in_strings if not re.match(r"\W*[A-Z][a-z]+\s+[a-z]", match[0])]
        matches += re.finditer(_CALLS[dialect], forward.code) if dialect in _CALLS else []
        matches += re.finditer(_CHANGE_TYPES[dialect], forward.uncommented) if dialect in _CHANGE_TYPES else []
    line_ends = list(accumulate(len(line) + 1 for line in text.split("\n")))
    # A match counts for the line of its verb; the heading is line -1.
    found = {bisect_right(line_ends, match.start(match.lastgroup or 0)) - 1 for match in matches}
    return [excerpt.first_line + at for at in excerpt.changed if at in found]


def _sql_matches(pattern: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE))
