"""Finds the half of a migration that undoes it, whose drops are expected."""

import re
from collections.abc import Iterator

from brownfield.languages.file_types import record_of
from brownfield.languages.lexing import Masked, blanked, masked
from brownfield.languages.record import Span
from brownfield.patterns import regex

_ROLLBACK_FILE = regex(r"(?:^|/)U\d[\d._]*__[^/]*$|(?i:(?:^|[/.])(?:down|undo|rollback)\.sql$|/(?:down|revert)/)")
# goose, sql-migrate, dbmate, Play and MyBatis keep both halves in one file of SQL.
_SQL_HALF = (
    r"(?im)^(?:--|#)[- \t]{0,9}+(?:\+goose |\+migrate |migrate:|!|//\s?@)?(?:(down|undo)|up)s?(?: migration)?[ \t]*+$"
)
_FORWARD_OPENING = r"\b(?:exports\.up|function up|def (?:self\.)?up|\w++\.up|void Up)\b|(?<![.\w])up *+[(:]"
_PUNCTUATION = regex(r"[\[\](){},\n]")
_NEXT_STATEMENT = regex(r"\n[ \t]*+\w")


def is_rollback_file(path: str) -> bool:
    """Whether a whole file undoes a migration, as `0001.down.sql` does."""
    return bool(_ROLLBACK_FILE.search(path))


def forward_half(text: str, dialect: str) -> Masked:
    """The text with its comments and its rollback turned to spaces."""
    whole = masked(text, dialect)
    spans = sorted(_rollback_spans(text, whole, dialect))
    return Masked(_without(whole.uncommented, spans), _without(whole.code, spans))


def ecto_reversals(uncommented: str, code: str) -> Iterator[Span]:
    """The second argument of each `execute` in an Ecto migration."""
    return (each[1] for each in call_arguments(code, code, r"\bexecute\b\(?") if len(each) > 1)


def json_rollbacks(uncommented: str, code: str) -> Iterator[Span]:
    """The value of each `rollback` key in a Liquibase changelog."""
    return (each[0] for each in call_arguments(uncommented, code, r'"rollback"\s*+:\s*+'))


def _rollback_spans(text: str, whole: Masked, dialect: str) -> Iterator[Span]:
    rules = record_of(dialect).migrations
    if rules.rollback:
        yield from indented_blocks(whole.code, rules.rollback)
    if rules.prose:
        yield from (match.span() for match in re.finditer(rules.prose, whole.uncommented))
    if rules.more_rollback:
        yield from rules.more_rollback(whole.uncommented, whole.code)
    if dialect == "sql":
        halves = list(re.finditer(_SQL_HALF, text))
        ends = [half.start() for half in halves[1:]] + [len(text)]
        yield from ((half.start(), end) for half, end in zip(halves, ends, strict=False) if half[1])


def call_arguments(text: str, code: str, opening: str) -> Iterator[list[Span]]:
    """For each match of `opening` in `text`, the arguments that follow it in `code`."""
    pattern, at = re.compile(opening), 0
    while call := pattern.search(text, at):
        arguments, start, depth, at = [], call.end(), 0, len(code)
        for mark in _PUNCTUATION.finditer(code, start):
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
            ends_bare_call = depth == 0 and not call[0].endswith("(") and _NEXT_STATEMENT.match(code, mark.start())
            if depth < 0 or ends_bare_call:
                at = mark.start()
                break
            if depth == 0 and mark[0] == ",":
                arguments.append((start, mark.start()))
                start = mark.end()
        yield [*arguments, (start, at)]


def indented_blocks(code: str, opening: str) -> Iterator[Span]:
    """From each match to the next line that is no deeper, brackets aside, or to the forward half's opening."""
    pattern, at = re.compile(opening), 0
    while match := pattern.search(code, at):
        line = code[max(0, match.start() - 200) : match.end()].rpartition("\n")[2]
        depth = len(line) - len(line.lstrip())
        sibling = r"(?!- )" if match[0] == "rollback:" else ""  # YAML lets a list stand level with its key
        no_deeper = rf"\n(?:[ \t]{{0,{max(depth - 1, 0)}}}-|[ \t]{{0,{depth}}}{sibling}[^\s{{)\]])"
        end = re.compile(rf"{no_deeper}|{_FORWARD_OPENING}").search(code, match.end())
        at = end.start() if end else len(code)
        yield match.start(), at


def _without(text: str, spans: list[Span]) -> str:
    parts, at = [], 0
    for start, end in spans:
        if end > at:
            parts += [text[at:start], blanked(text[max(at, start) : end])]
            at = end
    return "".join([*parts, text[at:]])
