"""How the models of TypeORM, MikroORM, Sequelize and Drizzle declare columns."""

from brownfield.languages.checks.orm import ANNOTATIONS, ARGUMENTS, VALUE, Dialect

ORM = (
    Dialect(  # TypeORM, MikroORM, sequelize-typescript
        "typescript javascript",
        r"typeorm|mikro-orm|sequelize-typescript",
        r"\bclass (?P<name>\w++)",
        rf"@(?:\w*Column|Property|PrimaryKey|ManyToOne)\b(?:{ARGUMENTS})?\s*+{ANNOTATIONS}*+(?:[a-z]++ )*"
        r"(?P<name>\w++)[!?]?(?: *+: *+\w++)?",
        rf"@\w*(?:Column|ToOne)\b(?:\([\"']\w+)?|\b(?:type|name|nullable|length|unique|precision|scale|default){VALUE}"
        r"|\b(?:string|number|boolean|Date)\Z",
    ),
    Dialect(  # Drizzle
        "typescript javascript",
        r"drizzle-orm",
        r"\b(?P<name>\w++) *+= *+(?:pg|mysql|sqlite)Table\(",
        rf"(?m)^[ \t]++(?P<name>\w++): *+(?:t\.)?\w++{ARGUMENTS}(?:\s*+\.[\w$]++(?:<[^()]*>)?{ARGUMENTS})*+",
        rf"(?<![$\w])\w++{ARGUMENTS}",
        r": *+(?:one|many)\(",
    ),
)
