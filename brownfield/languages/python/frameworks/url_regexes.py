"""Turns the regular expression of a route into the route table's patterns."""

import re

from brownfield.languages.wiring.routes import ANY, NUMBER, REST
from brownfield.languages.wiring.source import HOLE

_GROUP_MARK = re.compile(r"\\.|\[(?:\\.|[^\]\\])*+\]|[()]")
_CHOICES = re.compile(r"(?:\?P<\w++>|\?:)?([\w/.|-]*+)")
_UNGROUPED = re.compile(r"(?:\\[dwS]|\[[^\]]*+\])(?:[+*]|\{[\d,]++\})?|\.[+*]")
_MOST_SPELLINGS = 16


def regex_patterns(regex: str) -> list[str]:
    """The patterns of the URLs that a regular expression matches, with each optional part present and absent."""
    regex = re.sub(r"(?:\$|\\Z)\Z", "", regex.removeprefix("^").removeprefix(HOLE))
    spellings, at, depth, opened = [""], 0, 0, 0
    for mark in _GROUP_MARK.finditer(regex):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if mark[0] == "(" and depth == 1:
            opened = mark.start()
        elif mark[0] == ")" and depth == 0:
            is_optional = regex.startswith("?", mark.end())
            choices = _group_choices(regex[opened + 1 : mark.start()]) + [""] * is_optional
            spellings = [s + _plain(regex[at:opened]) + choice for s in spellings for choice in choices][
                :_MOST_SPELLINGS
            ]
            at = mark.end() + is_optional
    return [each + _plain(regex[at:]) for each in spellings]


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


def _plain(regex: str) -> str:
    regex = _UNGROUPED.sub(lambda match: REST if match[0].startswith(".") else ANY, regex)
    return re.sub(r"(?<=/)\?|\\", "", regex)
