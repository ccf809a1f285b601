"""How Prisma's models declare columns."""

from brownfield.languages.checks.orm import ARGUMENTS, Dialect

ORM = (
    Dialect(
        "prisma",
        r"\bmodel ",
        r"(?m)^(?:model|enum) (?P<name>\w++)",
        r"(?m)^[ \t]++(?P<name>[\w@]++)(?:[ \t]++(?P<type>\w++))?.*",
        rf"(?<=\w)[ \t]++\w++(?:\?|\[\])?"
        rf"|@(?!updatedAt|ignore|default\((?:[cu]uid|ulid|nanoid)\b)[\w.]++(?:(?!\(map:){ARGUMENTS})?",
        r"@relation|@@map|^\s*+\w++\s*+=",
        table=r'@@map\("(\w++)',
    ),
)
