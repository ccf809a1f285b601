"""How the models of Entity Framework Core declare columns."""

from brownfield.languages.checks.orm import Dialect

ORM = (
    Dialect(  # Entity Framework Core, whose models are plain classes
        "csharp",
        r"\bset;|\binit;",
        r"\b(?:class|record) (?P<name>\w++)",
        r"(?m)^[ \t]*+(?:\[[^\n]*\]\s*+)*+public (?:(?:required|virtual) )*+[\w.<>?\[\]]++ (?P<name>\w++)"
        r"\s*+\{\s*+get;\s*+(?:\w++ )?(?:set|init);",
        r"\[(?:Required|Key|(?:MaxLength|StringLength|Column|Precision)\([^()]*+\))|[\w.<>?\[\]]++(?= \w++\s*+\{)",
        r"NotMapped|\b(?:I?List|I\w*Collection|IEnumerable|HashSet)<",
        same_types={"String": "string", "Int32": "int", "Int64": "long", "Boolean": "bool", "Decimal": "decimal"},
        model_list=(
            "ModelSnapshot.cs",
            r'(?:\.(?:Entity|OwnsOne|OwnsMany)\("(?:[\w.]*[.+])?|CreateTable\(\s*+name: ")(\w+)"',
        ),
    ),
)
