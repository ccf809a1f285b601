"""How the models of Django, Tortoise, SQLAlchemy and SQLModel declare columns."""

from brownfield.languages.checks.orm import VALUE, Dialect

_PYTHON_CLASS = r"(?m)^[ \t]*+class (?P<name>\w++)\("
ORM = (
    Dialect(  # Django, Tortoise
        "python",
        r"\bmodels\b|tortoise",
        r"(?m)^class (?P<name>\w++)\((?![^()]*(?:Form|Serializer|Filter|FilterSet|Admin|Migration)\b)",
        r"(?m)^ {4}(?P<name>\w++)(?: *:[^=\n]++)? *= *(?:(?:\w+\.)*models\.|fields\.)?"
        r"(?:\w+Field|\w*ForeignKey)\(",
        r"\w*(?:Field|ForeignKey)(?=\()|\b(?:max_length|null|unique|db_\w+|primary_key|max_digits|decimal_places)"
        + VALUE,
        r"Generic|Serializer|\b(?:required|read_only|source|widget|label)=",
        table=r"""\bdb_table = ["'](\w++)""",
        unmanaged=r"\bmanaged = False",
    ),
    Dialect(  # SQLAlchemy
        "python",
        r"Column\(|Mapped\[",
        _PYTHON_CLASS + r"|(?<![\w])Table\(",
        r"(?m)^[ \t]++(?:(?P<name>\w++)(?: *: *[^=\n]+?)? *= *)?(?:\w+\.)?(?:Column|mapped_column)\("
        r"|^[ \t]++\w++: *Mapped\[[^=\n]++$",
        r"^\s*+\w++: *Mapped\[[^=\n]*|(?<![=.\w])(?:\w+\.)?[A-Z]\w++(?:\([\w\"'., ]*+\))?|Column\(\s*+[\"']\w+"
        rf"|\b(?:nullable|unique|index|primary_key|server_default){VALUE}",
        table=r"""\b__tablename__ = ["'](\w++)""",
    ),
    Dialect(  # SQLModel
        "python",
        r"table=True",
        r"(?m)^class (?P<name>\w++)\((?=[^()]*table=True)",
        r"(?m)^ {4}(?P<name>\w++): *[^=\n]++(?:= *\w++\()?",
        rf"^[^=]*|\b(?:nullable|unique|index|primary_key|foreign_key|max_length){VALUE}",
        r"Relationship\(|ClassVar",
    ),
)
