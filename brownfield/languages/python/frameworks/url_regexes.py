"""Turns the regular expression of a route into the route table's patterns."""

import re

from brownfield.languages.wiring.routes import ANY, NUMBER, REST
from brownfield.languages.wiring.source import HOLE
from brownfield.patterns import regex

_GROUP_MARK = regex(r"\\.|\[(?:\\.|[^\]\\])*+\]|[()]")
_CHOICES = regex(r"(?:\?P<\w++>|\?:)?([\w/.|-]*+)")
_UNGROUPED = regex(r"(?:\\[dwS]|\[[^\]]*+\])(?:[+*]|\{[\d,]++\})?|\.[+*]")
_MOST_SPELLINGS = 16


def regex_patterns(written: str) -> list[str]:
    """The patterns of the URLs that a regular expression matches, with each optional part present and absent."""
    written = re.sub(r"(?:\$|\\Z)\Z", "", written.removeprefix("^").removeprefix(HOLE))
    spellings, at, depth, opened = [""], 0, 0, 0
    for mark in _GROUP_MARK.finditer(written):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if mark[0] == "(" and depth == 1:
            opened = mark.start()
        elif mark[0] == ")" and depth == 0:
            is_optional = written.startswith("?", mark.end())
            choices = _group_choices(written[opened + 1 : mark.start()]) + [""] * is_optional
            spellings = [s + _plain(written[at:opened]) + choice for s in spellings for choice in choices][
                :_MOST_SPELLINGS
            ]
            at = mark.end() + is_optional
    return [each + _plain(written[at:]) for each in spellings]


def _group_choices(group: str) -> list[str]:
    if group.startswith(("?!", "?=", "?<")):
        return [""]
    body = re.sub(r"\A(?:\?P<\w++>|\?:)", "", group)
    if _CHOICES.fullmatch(group):
        return body.split("|")
    if "(" in body and "|" not in body and body.count("(") < _MOST_SPELLINGS:
        return regex_patterns(body)
    if re.fullmatch(r"(?:\\d|\[0-9\])(?:[+*]|\{[\d,]++\})?", body):
        return [NUMBER]
    return [REST if re.fullmatch(r"\.[+*]\??", body) else ANY]


def _plain(written: str) -> str:
    written = _UNGROUPED.sub(lambda match: REST if match[0].startswith(".") else ANY, written)
    return re.sub(r"(?<=/)\?|\\", "", written)
