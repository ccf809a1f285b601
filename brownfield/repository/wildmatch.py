"""Git's path patterns as regular expressions that cannot run away.

pathspec's take exponential time over `*a*a*a*a*b`, and `fnmatch` knows neither folders, escapes nor `[[:digit:]]`.
"""

import re

_TOKEN = re.compile(r"\*++|\\.|\[[!^]?+\]?+(?:\[:[a-z]++:\]|\\.|[^\]\\])*+\]|.", re.DOTALL)
_MEMBER = re.compile(r"\[:([a-z]++):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


def path_regex(pattern: str) -> str:
    """For a whole path from the pattern's folder. Raises ValueError at a pattern that git never matches."""
    names: list[list[str]] = [[]] if "/" in pattern else [["**"], []]
    for token in _tokens(pattern.removeprefix("/")):
        if token in ("/", "\\/"):
            names.append([])
        else:
            names[-1].append(token)
    if names[-1] == ["**"]:
        names.append(["*"])
    stretches = [""]
    for name in names:
        if name == ["**"]:
            stretches.append("")
        else:
            stretches[-1] += _name_regex(name) + "/"
    return _joined(stretches, "(?:[^/]++/)*").removesuffix("/")


def _tokens(pattern: str) -> list[str]:
    tokens = []
    for match in _TOKEN.finditer(pattern):
        if match[0] in ("[", "\\"):
            raise ValueError("it has an open bracket or ends in a backslash")
        tokens.append(match[0][:2] if match[0][0] == "*" else match[0])
    return tokens


def _name_regex(tokens: list[str]) -> str:
    stretches = [""]
    for token in tokens:
        if token[0] == "*":
            stretches.append("")
        else:
            stretches[-1] += "[^/]" if token == "?" else _bracket(token) if token[0] == "[" else re.escape(token[-1])
    return "[^/]++" if stretches == ["", ""] else _joined(stretches, "[^/]*")


def _joined(stretches: list[str], wildcard: str) -> str:
    """Between two wildcards the earliest place is always the best, so no other is tried."""
    middle = "".join(f"(?>{wildcard}?{stretch})" for stretch in stretches[1:-1])
    return stretches[0] + middle + (wildcard + stretches[-1] if stretches[1:] else "")


def _bracket(token: str) -> str:
    is_negated, members = token[1] in "!^", ""
    for name, first, last in _MEMBER.findall(token[1 + is_negated : -1]):
        if name and name not in _CLASSES:
            raise ValueError(f"there is no class `{name}`")
        members += _CLASSES[name] if name else f"{re.escape(first)}-{re.escape(max(first, last))}"
    return f"(?!/)[{'^' * is_negated}{members}]"
