"""Tells a bug fix from its commit message. A heuristic: docs/numbers.md gives its precision and recall."""

import re
from collections.abc import Callable

_LEADING_DECORATION = re.compile(r"^(?::\w+:|[^\w\[(])+")
_CONVENTIONAL_TYPE = re.compile(r"(\w+)(?:\([^)]*\))?!?:\s*")
_PREFIX = re.compile(r"(?:\[[^\]]*\]|[\w./-]+(?:\([^)]*\))?:)\s*")
_OTHER_TYPES = re.compile(r"feat|feature|docs?|chore|style|tests?|ci|build|refactor|perf|release|deps")
_FIX_TYPES = re.compile(r"fix|fixes|bug|bugfix|hotfix")
_COSMETIC = re.compile(
    r"\b(?:typos?|spelling|lint\w*|formatting|whitespace|docs?|docstrings?|documentation|readme|changelog|comments?"
    r"|tests?|ci|flake8|mypy|clippy)\b"
)
_FAILURE = re.compile(
    r"\b(?:fix(?:e[sd]|ing)?|bugs?|bugfix|hotfix|crash\w*|leak\w*|race|regression|deadlock|panic\w*|segfault|overflow"
    r"|incorrect\w*|wrong\w*|broken)\b"
)
_OPENING_VERB = re.compile(r"(?:avoid|prevent|handle|revert|correct|ensure|don't|do not|guard|restore|resolve)\b")
_CLOSES_ISSUE = re.compile(r"\bfix(?:e[sd])?:? +(?:#\d|https?://\S{1,200}/issues/\d)")
_FEATURE = re.compile(r"(?:add|implement|support|introduce|allow|new|feature)")
_LONGEST_SUBJECT = 500


def fix_detector(pattern: str | None) -> Callable[[str], bool]:
    """The user's own pattern, searched in the whole message, or else the built-in rule."""
    if pattern is None:
        return reads_as_fix
    search = re.compile(pattern, re.IGNORECASE).search
    return lambda message: bool(search(message))


def reads_as_fix(message: str) -> bool:
    subject, _, body = message.lower().partition("\n")
    subject = _LEADING_DECORATION.sub("", subject[:_LONGEST_SUBJECT])
    typed = _CONVENTIONAL_TYPE.match(subject)
    if (typed and _OTHER_TYPES.fullmatch(typed[1])) or _COSMETIC.search(subject):
        return False
    if typed and _FIX_TYPES.fullmatch(typed[1]):
        return True
    statement = subject[prefix.end() :] if (prefix := _PREFIX.match(subject)) else subject
    if _FAILURE.search(subject) or _OPENING_VERB.match(statement):
        return True
    return bool(_CLOSES_ISSUE.search(body)) and not _FEATURE.match(statement)
