"""Reads the columns that an ORM's models declare, to tell when the database must change with them.

Only ORMs whose models are the source of the schema are here. Active Record and Eloquent read theirs from the database.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from brownfield.languages.lexing import masked
from brownfield.languages.record import compiled


class Column(NamedTuple):
    """One column, as a model declares it."""

    model: str
    name: str
    definition: str  # only what reaches the database, without spacing
    line: int


class _Dialect(NamedTuple):
    """How one ORM writes its models. Patterns are matched against code without its comments and strings."""

    languages: str
    sign: str  # found in any file that holds a model
    model: str  # the opening of a model, with its `name`
    column: str  # a column in it, with its `name`; a bracket at the end stands for all that it encloses
    stored: str  # the parts of a column that reach the database, matched with strings left in
    not_stored: str = ""  # found in a member that only looks like a column


_ARGUMENTS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_ANNOTATIONS = rf"(?:@[\w.:]++(?:{_ARGUMENTS})?\s*+)"
_VALUE = r"\s*+[=:]\s*+[\w.\"'-]++"
_JPA_STORED = (
    rf"\b(?:name|nullable|length|unique|precision|scale|columnDefinition){_VALUE}|@(?:Id|Lob|\w+ToOne|ManyToMany)\b"
)
_JPA_SIGN = r"@(?:Entity|Embeddable|MappedSuperclass)\b"
_JPA_MODEL = rf"{_JPA_SIGN}(?:{_ARGUMENTS})?\s*+{_ANNOTATIONS}*+[\w ]*?\bclass (?P<name>\w+)"
_JPA_NOT_STORED = r"\b(?:static|transient|const|Transient|Formula|mappedBy)\b"
_PYTHON_CLASS = r"(?m)^[ \t]*+class (?P<name>\w++)\("
_DIALECTS = (
    _Dialect(  # Django, Tortoise
        "python",
        r"\bmodels\b|tortoise",
        r"(?m)^class (?P<name>\w++)\((?![^()]*(?:Form|Serializer|Filter|FilterSet|Admin|Migration)\b)",
        r"(?m)^ {4}(?P<name>\w++)(?: *:[^=\n]++)? *= *(?:(?:\w+\.)*models\.|fields\.)?"
        r"(?:\w+Field|\w*ForeignKey)\(",
        r"\w*(?:Field|ForeignKey)(?=\()|\b(?:max_length|null|unique|db_\w+|primary_key|max_digits|decimal_places)"
        + _VALUE,
        r"Generic|Serializer|\b(?:required|read_only|source|widget|label)=",
    ),
    _Dialect(  # SQLAlchemy
        "python",
        r"Column\(|Mapped\[",
        _PYTHON_CLASS + r"|(?<![\w])Table\(",
        r"(?m)^[ \t]++(?:(?P<name>\w++)(?: *: *[^=\n]+?)? *= *)?(?:\w+\.)?(?:Column|mapped_column)\("
        r"|^[ \t]++\w++: *Mapped\[[^=\n]++$",
        r"^\s*+\w++: *Mapped\[[^=\n]*|(?<![=.\w])(?:\w+\.)?[A-Z]\w++(?:\([\w\"'., ]*+\))?|Column\(\s*+[\"']\w+"
        rf"|\b(?:nullable|unique|index|primary_key|server_default){_VALUE}",
    ),
    _Dialect(  # SQLModel
        "python",
        r"table=True",
        r"(?m)^class (?P<name>\w++)\((?=[^()]*table=True)",
        r"(?m)^ {4}(?P<name>\w++): *[^=\n]++(?:= *\w++\()?",
        rf"^[^=]*|\b(?:nullable|unique|index|primary_key|foreign_key|max_length){_VALUE}",
        r"Relationship\(|ClassVar",
    ),
    _Dialect(  # JPA
        "java",
        _JPA_SIGN,
        _JPA_MODEL,
        rf"(?m)^[ \t]++{_ANNOTATIONS}*+(?:[\w.<>\[\],?]++ ++)+(?P<name>\w++) *+[;=]",
        rf"{_JPA_STORED}|[\w<>\[\]]++(?= ++\w++ *+[;=]\Z)",
        _JPA_NOT_STORED,
    ),
    _Dialect(
        "kotlin",
        _JPA_SIGN,
        _JPA_MODEL,
        rf"(?m)(?:^[ \t]++|(?<=[(,]) ?){_ANNOTATIONS}*+(?:(?!va[lr] )[a-z]++ )*+va[lr] (?P<name>\w++)"
        r" *+: *+[\w.<>?]++(?!\s*+get\()",
        rf"{_JPA_STORED}|[\w.<>?]++\Z",
        _JPA_NOT_STORED,
    ),
    _Dialect(  # TypeORM, MikroORM, sequelize-typescript
        "typescript javascript",
        r"typeorm|mikro-orm|sequelize-typescript",
        r"\bclass (?P<name>\w++)",
        rf"@(?:\w*Column|Property|PrimaryKey|ManyToOne)\b(?:{_ARGUMENTS})?\s*+{_ANNOTATIONS}*+(?:[a-z]++ )*"
        r"(?P<name>\w++)[!?]?(?: *+: *+\w++)?",
        rf"@\w*(?:Column|ToOne)\b(?:\([\"']\w+)?|\b(?:type|name|nullable|length|unique|precision|scale|default){_VALUE}"
        r"|\b(?:string|number|boolean|Date)\Z",
    ),
    _Dialect(  # Drizzle
        "typescript javascript",
        r"drizzle-orm",
        r"\b(?P<name>\w++) *+= *+(?:pg|mysql|sqlite)Table\(",
        rf"(?m)^[ \t]++(?P<name>\w++): *+(?:t\.)?\w++{_ARGUMENTS}(?:\s*+\.[\w$]++(?:<[^()]*>)?{_ARGUMENTS})*+",
        rf"(?<![$\w])\w++{_ARGUMENTS}",
        r": *+(?:one|many)\(",
    ),
    _Dialect(
        "prisma",
        r"\bmodel ",
        r"(?m)^(?:model|enum) (?P<name>\w++)",
        r"(?m)^[ \t]++(?P<name>[\w@]++)(?:[ \t]++(?P<type>\w++))?.*",
        rf"(?<=\w)[ \t]++\w++(?:\?|\[\])?"
        rf"|@(?!updatedAt|ignore|default\((?:[cu]uid|ulid|nanoid)\b)[\w.]++(?:{_ARGUMENTS})?",
        r"@relation|^\s*+\w++\s*+=",
    ),
    _Dialect(  # Doctrine
        "php",
        r"ORM\\",
        r"\bclass (?P<name>\w++)",
        rf"#\[ORM\\(?:Column|JoinColumn|ManyToOne)\b(?:{_ARGUMENTS})?[^$;]{{0,600}}+\$(?P<name>\w++)",
        rf"\b(?:type|name|nullable|length|unique|precision|scale){_VALUE}(?:::\w+)?"
        r"|\b(?:string|int|float|bool|array)(?= \$\w++\Z)",
    ),
    _Dialect(  # Entity Framework Core, whose models are plain classes: see `needs_model_list`
        "csharp",
        r"\bset;|\binit;",
        r"\b(?:class|record) (?P<name>\w++)",
        r"(?m)^[ \t]*+(?:\[[^\n]*\]\s*+)*+public (?:(?:required|virtual) )*+[\w.<>?\[\]]++ (?P<name>\w++)"
        r"\s*+\{\s*+get;\s*+(?:\w++ )?(?:set|init);",
        r"\[(?:Required|Key|(?:MaxLength|StringLength|Column|Precision)\([^()]*+\))|[\w.<>?\[\]]++(?= \w++\s*+\{)",
        r"NotMapped|\b(?:I?List|I\w*Collection|IEnumerable|HashSet)<",
    ),
)
_SAME_IN_THE_DATABASE = {
    **dict.fromkeys(("Date", "LocalDate", "LocalDateTime", "Instant", "Timestamp", "Calendar"), "DateTime"),
    "Integer": "int",
    "Long": "long",
    "Boolean": "boolean",
    "Double": "double",
}
_SNAPSHOT_ENDING = "ModelSnapshot.cs"


def has_models(language: str | None) -> bool:
    """Whether any ORM that is read here is written in a language."""
    return any(language in dialect.languages.split() for dialect in _DIALECTS)


def columns_in(text: str, language: str | None) -> list[Column]:
    """The columns of the models in a file."""
    dialects = [each for each in _DIALECTS if language in each.languages.split() and compiled(each.sign).search(text)]
    if not dialects:
        return []
    both = masked(text, language)
    return [column for dialect in dialects for column in _columns(dialect, both.code, both.uncommented)]


def needs_model_list(language: str | None) -> bool:
    """Whether a language's models are plain classes, which only a file that `lists_models` tells from others."""
    return language == "csharp"


def lists_models(path: str) -> bool:
    """Whether a file is the snapshot of all models that a migration tool keeps."""
    return path.endswith(_SNAPSHOT_ENDING)


def listed_models(text: str) -> set[str]:
    """The names of the classes in such a snapshot."""
    return set(re.findall(r'\.(?:Entity|OwnsOne|OwnsMany)\("(?:[\w.]*[.+])?(\w+)"', text))


def _columns(dialect: _Dialect, code: str, uncommented: str) -> Iterator[Column]:
    models = list(compiled(dialect.model).finditer(code))
    # In a schema, a field whose type is a model is only a view of a relation.
    related = {model["name"] for model in models if model[0].startswith("model ")}
    line, counted = 1, 0
    for model, following in zip(models, [*models[1:], None], strict=False):
        end = _end_of_model(code, model.end(), following.start() if following else len(code))
        for match in _members(dialect.column, code, model.end(), end):
            call = compiled(_ARGUMENTS).match(code, match.end() - 1, end)
            text = uncommented[match.start() : call.end() if call else match.end()]
            is_left_out = compiled(dialect.not_stored).search(code[match.start() : match.start() + len(text)])
            if not is_left_out and match.groupdict().get("type") not in related:
                at = match.start("name") if match["name"] else match.start()
                line, counted = line + code.count("\n", counted, at), at
                name = match["name"] or ""
                yield Column(model["name"] or "", name, _definition(name, compiled(dialect.stored).findall(text)), line)


def _definition(name: str, parts: list[str]) -> str:
    """Spacing, quotes, the class that holds a date, and a column name that repeats the field's all leave no trace."""
    spelt = ("".join(part.split()).replace("'", '"') for part in parts)
    kept = (part for part in spelt if part.lower().replace("_", "") != f'name="{name.lower().replace("_", "")}"')
    return " ".join(sorted(_SAME_IN_THE_DATABASE.get(part, part) for part in kept))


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
