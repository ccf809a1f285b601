"""Which files are migrations, and which of their added lines destroy something."""

import re
from bisect import bisect_right
from itertools import accumulate

from brownfield.change.reading.diff import Excerpt, FileDiff
from brownfield.languages.file_types import extension_of, language_of, record_of
from brownfield.languages.rollback import forward_half, is_rollback_file
from brownfield.roles import conventions

# Patterns here compile on first use, as few changes need them.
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


def is_migration(path: str, diff: FileDiff) -> bool:
    """Whether a changed file is a migration, by its place or by its content.

    Its name may end in `_tests`, so only a folder of tests rules it out, and never for SQL.
    """
    folder_path, _, name = path.rpartition("/")
    folder, dialect = conventions.folder_traits(folder_path), _dialect(path)
    if dialect == "sql" or folder.test:
        return dialect == "sql"
    if conventions.is_migration(folder, name, language_of(name)):
        return True
    texts = [excerpt.text for excerpt in (diff.before if diff.status == "deleted" else diff.after)]
    rules = record_of(dialect).migrations
    signed = (text for text in texts if any(sign in text for sign in rules.signs))
    is_declared = any(re.search(f"(?m)^(?:{rules.declaration})", text) for text in signed)
    return is_declared and not conventions.is_test(folder, name, dialect)


def destructive_lines(diff: FileDiff) -> list[int]:
    """The numbers of the added lines that drop, rename, alter a column, truncate or delete."""
    if is_rollback_file(diff.path):
        return []
    return [line for excerpt in diff.after if excerpt.changed for line in _destructive(excerpt, _dialect(diff.path))]


def _dialect(path: str) -> str:
    return language_of(path) or extension_of(path).replace("yml", "yaml")


def _destructive(excerpt: Excerpt, dialect: str) -> list[int]:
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
        record = record_of(dialect)
        if record.migrations.destructive:
            # A data format, which has no extensions, may quote its keys.
            matches += re.finditer(
                record.migrations.destructive, forward.code if record.extensions else forward.uncommented
            )
    line_ends = list(accumulate(len(line) + 1 for line in text.split("\n")))
    # A match counts for the line of its verb; the heading is line -1.
    found = {bisect_right(line_ends, match.start(match.lastgroup or 0)) - 1 for match in matches}
    return [excerpt.first_line + at for at in excerpt.changed if at in found]


def _sql_matches(pattern: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE))
