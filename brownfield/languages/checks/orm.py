"""Reads the columns that an ORM's models declare, to tell when the database must change with them.

Only ORMs whose models are the source of the schema are here. Active Record and Eloquent read theirs from the database.
"""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import msgspec

from brownfield.languages.brackets import closing_mark
from brownfield.languages.checks import table_of
from brownfield.languages.lexing import Masked, without_spacing
from brownfield.languages.registry import family_of
from brownfield.patterns import compiled


class Column(NamedTuple):
    """One column, as a model declares it."""

    table: str  # in lower case: the name that the model gives it, or else the model's own
    name: str
    definition: str  # only what reaches the database, without spacing
    line: int
    model: str
    heading: str  # the line that declares the model, with its bases


class Dialect(msgspec.Struct, frozen=True):
    """One ORM in a family's `ORM`. Patterns are matched against code without its comments and strings."""

    languages: str
    sign: str  # found in any file that holds a model
    model: str  # the opening of a model, with its `name`
    column: str  # a column in it, with its `name`; a bracket at the end stands for all that it encloses
    stored: str  # the parts of a column that reach the database, matched with strings left in
    not_stored: str = ""  # found in a member that only looks like a column
    table: str = ""  # in a model's text, with the name of its table as the group
    unmanaged: str = ""  # found in a model whose table no migration keeps
    same_types: dict[str, str] = {}  # types that are stored as another is
    # Where models are plain classes: how the name of the file that lists them ends, and a pattern for each name in it.
    model_list: tuple[str, str] | None = None


ARGUMENTS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
ANNOTATIONS = rf"(?:@[\w.:]++(?:{ARGUMENTS})?\s*+)"
_LONGEST_HEADING = 300
VALUE = r"\s*+[=:]\s*+[\w.\"'-]++"


def dialects_of(language: str | None) -> list[Dialect]:
    """The ORMs whose models are written in a language."""
    return [each for each in table_of(family_of(language), "orm") or () if language in each.languages.split()]


def columns_in(text: Masked, language: str | None) -> list[Column]:
    """The columns of the models in a file."""
    dialects = (each for each in dialects_of(language) if compiled(each.sign).search(text.uncommented))
    return [column for dialect in dialects for column in _columns(dialect, text.code, text.uncommented)]


def _columns(dialect: Dialect, code: str, uncommented: str) -> Iterator[Column]:
    models = list(compiled(dialect.model).finditer(code))
    # In a schema, a field whose type is a model is only a view of a relation.
    related = {model["name"] for model in models if model[0].startswith("model ")}
    line, counted = 1, 0
    for model, following in zip_longest(models, models[1:]):
        end = _end_of_model(code, model.end(), following.start() if following else len(code))
        if compiled(dialect.unmanaged).search(code, model.end(), end):
            continue
        named = compiled(dialect.table).search(uncommented, model.start(), end)
        table = (named[1] if named else model["name"] or "").lower()
        heading = without_spacing(code[model.end() : model.end() + _LONGEST_HEADING].partition("\n")[0].rstrip("{ \r"))
        for match in _members(dialect.column, code, model.end(), end):
            text = uncommented[match.start() : _end_of_member(match, end)]
            is_left_out = compiled(dialect.not_stored).search(code[match.start() : match.start() + len(text)])
            if not is_left_out and match.groupdict().get("type") not in related:
                at = match.start("name") if match["name"] else match.start()
                line, counted = line + code.count("\n", counted, at), at
                name = match["name"] or ""
                yield Column(table, name, _definition(name, text, dialect), line, model["name"] or "", heading)


def _end_of_member(match: re.Match[str], limit: int) -> int:
    marks = compiled(r"[()]").finditer(match.string, match.end(), limit) if match[0].endswith("(") else ()
    closing = closing_mark(marks, "(", ")")
    return closing.end() if closing else match.end()


def _definition(name: str, text: str, dialect: Dialect) -> str:
    """Spacing, quotes, the class that holds a date, and a column name that repeats the field's all leave no trace."""
    spelt = (without_spacing(part).replace("'", '"') for part in compiled(dialect.stored).findall(text))
    kept = (part for part in spelt if part.lower().replace("_", "") != f'name="{name.lower().replace("_", "")}"')
    return " ".join(sorted(dialect.same_types.get(part, part) for part in kept))


def _members(pattern: str, code: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The matches in a model's own body, and not in its methods or inner classes."""
    depth = 0
    for match in compiled(pattern).finditer(code, start, end):
        depth += code.count("{", start, match.start()) - code.count("}", start, match.start())
        start = match.start()
        if depth <= 1:
            yield match


def _end_of_model(code: str, start: int, limit: int) -> int:
    """A model ends where the next declaration starts at the margin."""
    following = compiled(r"\n[A-Za-z]").search(code, start, limit)
    return following.start() if following else limit
