"""How JPA's entities declare columns."""

from brownfield.languages.checks.orm import ANNOTATIONS, ARGUMENTS, VALUE, Dialect

_JPA_STORED = (
    rf"\b(?:name|nullable|length|unique|precision|scale|columnDefinition){VALUE}|@(?:Id|Lob|\w+ToOne|ManyToMany)\b"
)
_JPA_SIGN = r"@(?:Entity|Embeddable|MappedSuperclass)\b"
_JPA_MODEL = rf"{_JPA_SIGN}(?:{ARGUMENTS})?\s*+{ANNOTATIONS}*+[\w ]*?\bclass (?P<name>\w+)"
_JPA_TABLE = r'@Table\(\s*+name = "(\w++)'
_JPA_NOT_STORED = r"\b(?:static|transient|const|Transient|Formula|mappedBy)\b"
_SAME_TYPES = {
    **dict.fromkeys(("Date", "LocalDate", "LocalDateTime", "Instant", "Timestamp", "Calendar"), "DateTime"),
    "Integer": "int",
    "Long": "long",
    "Boolean": "boolean",
    "Double": "double",
}
ORM = (
    Dialect(  # JPA
        "java",
        _JPA_SIGN,
        _JPA_MODEL,
        rf"(?m)^[ \t]++{ANNOTATIONS}*+(?:[\w.<>\[\],?]++ ++)+(?P<name>\w++) *+[;=]",
        rf"{_JPA_STORED}|[\w<>\[\]]++(?= ++\w++ *+[;=]\Z)",
        _JPA_NOT_STORED,
        table=_JPA_TABLE,
        same_types=_SAME_TYPES,
    ),
    Dialect(
        "kotlin",
        _JPA_SIGN,
        _JPA_MODEL,
        rf"(?m)(?:^[ \t]++|(?<=[(,]) ?){ANNOTATIONS}*+(?:(?!va[lr] )[a-z]++ )*+va[lr] (?P<name>\w++)"
        r" *+: *+[\w.<>?]++(?!\s*+get\()",
        rf"{_JPA_STORED}|[\w.<>?]++\Z",
        _JPA_NOT_STORED,
        table=_JPA_TABLE,
        same_types=_SAME_TYPES,
    ),
)
