"""How Doctrine's entities declare columns."""

from brownfield.languages.checks.orm import ARGUMENTS, VALUE, Dialect

ORM = (
    Dialect(  # Doctrine
        "php",
        r"ORM\\",
        r"\bclass (?P<name>\w++)",
        rf"#\[ORM\\(?:Column|JoinColumn|ManyToOne)\b(?:{ARGUMENTS})?[^$;]{{0,600}}+\$(?P<name>\w++)",
        rf"\b(?:type|name|nullable|length|unique|precision|scale){VALUE}(?:::\w+)?"
        r"|\b(?:string|int|float|bool|array)(?= \$\w++\Z)",
    ),
)
