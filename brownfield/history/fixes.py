"""Tells a bug fix from its commit message. A heuristic: docs/forecast.md gives its precision and recall."""

import re
from collections.abc import Callable

from brownfield.patterns import regex

_LEADING_DECORATION = regex(r"^(?::\w+:|[^\w\[(`])+")
_CODE = regex(r"`[^`]*`")
_CONVENTIONAL_TYPE = regex(r"\[?(\w+)(?:\([^)]*\))?!?[:\]]\s*")
_PREFIX = regex(r"(?:(?:\[[^\]]*\]|[\w./,-]+(?:\([^)]*\))?:|[a-z]+-\d+\b)\s*)*")
_OTHER_TYPES = regex(r"feat|feature|docs?|chore|style|tests?|ci|build|refactor|perf|release|deps|enh|maint")
# Renovate gives the type `fix` to every routine upgrade.
_UPGRADE = regex(r"fix\(deps\)!?: (?:update|upgrade|bump)\b")
_REVERTS_A_CHORE = regex(r'revert "(?:docs?|chore|style|tests?|ci|build)(?:\([^)]*\))?:')
_FIX_TYPES = regex(r"fix|fixes|bug|bugfix|hotfix")
# Work on the text of the code, or for a checker, rather than on what the program does.
_COSMETIC = regex(
    r"\b(?:typos?|spelling|misspell\w*|wording|lint(?:s|ers?|ing)?|docstrings?|docblocks?|javadocs?|readme|changelog"
    r"|flake8|mypy|pyright|pylint|ruff|clippy|eslint|rubocop|phpstan|psalm|gofmt|rustfmt|clang-tidy|checkstyle"
    r"|phpcs|code ?style|flaky|type[- ]?check(?:s|ers?|ing)? (?:errors?|failures?|issues?))\b"
    r"|\bfix\w*:? (?:(?:an?|the|some|more|minor|few) )*(?:typings?|type (?:hints?|annotations?)|style"
    r"|merge|review \w+|(?:cs|reviews?)\W*$"
    r"|(?:compiler|build|compilation) warnings?|warnings?\W*(?:#\d+\W*)?$)(?!\w)"
    r"|\bfix\w*:? (?:(?!(?:when|if|in|during|on) )\S+ ){0,2}(?:builds?|compilation)"
    r"(?: (?:on|with|for|in|errors?|failures?)\b|\W*(?:#\d+\W*)?$)"
)
# Usually cosmetic too, but a parser has bugs about comments, and a fix may mention its test.
_OFTEN_COSMETIC = regex(r"\b(?:formatting|whitespace|indentation|docs?|documentation|comments?|tests?|ci)\b")
_WITH_TESTS = regex(r"(?:\b(?:and|with)|[,;+&]) (?:add(?:ed)? |updated? )?(?:an? )?(?:\w+ )?(?:tests?|docs)\b")
_MALFUNCTION = regex(
    r"\b(?:crash\w*|leak\w*|race|deadlock\w*|panic\w*|segfault\w*|(?:over|under)flow\w*|hangs?|npe|cve-\d+"
    r"|infinite (?:loop|recursion)|use[- ]after[- ]free|double[- ]free|out[- ]of[- ]bounds|off[- ]by[- ]one)\b"
)
_FAILURE = regex(r"\b(?:fix(?:e[sd]|ing)?|bugs?|bugfix|hotfix|regression|incorrect\w*|wrong\w*|broken)\b")
_OPENING_VERB = regex(
    r"(?:avoid|prevent|handle|revert|correct(?:ly)?|properly|ensure|make sure|don't|do not|guard|restore|resolve"
    r"|preserve|reject|respect|honou?r|forbid|disallow|escape|sanitize|never|stop|work ?around|switch back)\b"
    r"|merge commit from fork"  # how GitHub lands the fix for a security advisory
)
_BODY_TELLS_OF_BUG = regex(
    r"\bfix(?:e[sd])?:? +(?:(?:[\w-]{1,40}/[\w.-]{1,100})?#\d|gh-\d|https?://\S{1,200}/issues/\d)"
    r"|\bthis (?:\w+ )?fixes\b|\b(?:a|the|this) (?:bug|regression|crash|panic|deadlock|race condition|memory leak)\b"
)
_OTHER_WORK = regex(
    r"(?:add|implement|support|introduce|allow|new|feature|expose|document|move|rename|refactor|bump|upgrade"
    r"|deprecate|optimi[sz]e|clean ?up|simplify|rewrite)(?:s|e?d)?\b|.*\b(?:perf|performance|speed ?up)\b"
)
# What a pull request's template leaves in every message: headings, comments and boxes that nobody ticked.
_BOILERPLATE = regex(r"(?m)^(?:#{1,6} |\*\*[^\n]*\*\*:?[ \t]*$|[ \t]*[-*] \[ \]).*|<!--(?s:.*?)(?:-->|\Z)")
# The kind that its author gave it, as Prow's `/kind` command does.
_DECLARED_KIND = regex(r"(?m)^/kind +([\w-]+)")
_KINDS_OF_FIX = frozenset({"bug", "bugfix", "regression"})
_LONGEST_SUBJECT = 500


def fix_detector(pattern: str | None) -> Callable[[str], bool]:
    """A test for bug-fix messages: a search for the user's own pattern, or else the built-in rule."""
    if pattern is None:
        return reads_as_fix
    search = re.compile(pattern, re.IGNORECASE).search
    return lambda message: bool(search(message))


def reads_as_fix(message: str) -> bool:
    """The built-in rule: whether a commit message tells of a fix to what the program does."""
    subject, _, body = message.lower().partition("\n")
    subject = _CODE.sub("_", _LEADING_DECORATION.sub("", subject[:_LONGEST_SUBJECT]))
    kind = typed[1] if (typed := _CONVENTIONAL_TYPE.match(subject)) else ""
    is_routine = _UPGRADE.match(subject) or _REVERTS_A_CHORE.match(subject)
    if _OTHER_TYPES.fullmatch(kind) or is_routine or _COSMETIC.search(subject):
        return False
    body = _BOILERPLATE.sub("", body)
    if "/kind" in body and (kinds := _DECLARED_KIND.findall(body)):
        return not _KINDS_OF_FIX.isdisjoint(kinds)
    if _MALFUNCTION.search(subject):
        return True
    if _OFTEN_COSMETIC.search(_WITH_TESTS.sub("", subject)):
        return False
    statement = _PREFIX.sub("", subject, count=1)
    if _FIX_TYPES.fullmatch(kind) or _FAILURE.search(subject) or _OPENING_VERB.match(statement):
        return True
    return bool(_BODY_TELLS_OF_BUG.search(body)) and not _OTHER_WORK.match(statement)
