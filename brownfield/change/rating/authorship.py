"""Signs that a coding agent wrote the change. They are heuristics, and only choose how closely to review."""

import re
from collections import Counter
from itertools import groupby

import msgspec

from brownfield.change.reading.diff import OwnCommit
from brownfield.change.reading.edits import Line
from brownfield.patterns import regex
from brownfield.text import count, listing, named

_FOR_A_SIGNATURE, _FOR_A_UNIFORM_BLOCK, _FOR_REPETITION = 60, 20, 20
_AGENTS = (
    r"claude (?:code|opus|sonnet|haiku)|claude(?= *(?:<(?:no-?reply|claude)@anthropic|$|[].,]))|(?:github )?copilot"
    r"|cursor(?: ?agent)?\b(?! [a-z])|(?:openai )?codex|chatgpt|gpt-\d|gemini|aider|devin[- ]ai|openhands|windsurf"
    r"|google-labs-jules|amazon q\b|an? (?:ai|llm)\b|ai\b(?! \w)"
)
_SIGNATURE = regex(
    rf"^[ \t]*+(?:(?:co-authored|assisted|generated|made)-(?:by|with):[ \t]*+(?:{_AGENTS})|aider: )"
    rf"|\b(?:generated|written|created|authored) (?:with|by|using) \[?(?:{_AGENTS})|\bai[- ]generated\b"
    r"|noreply@anthropic\.com|cursoragent@cursor\.com|\+copilot@users|\(aider\)|devin-ai-integration|claude\.ai/code",
    re.IGNORECASE | re.MULTILINE,
)
_LONGEST_ORDINARY_BLOCK = 50
_REPEATED_LINES, _REPEATS = 4, 3
_WORD = regex(r"\w+")


class Authorship(msgspec.Struct, frozen=True):
    """The signs of an agent's work that a change shows, with their score and the files that show them."""

    score: int
    signs: list[str]
    files: list[str]


def agent_signs(commits: list[OwnCommit], added: dict[str, list[Line]]) -> Authorship:
    """Looks for an agent's signature in the commits, and for uniform or repeated code in the added lines."""
    signed = [c.sha[:7] for c in commits if _SIGNATURE.search(f"{c.message}\n{c.author_name} <{c.author_email}>")]
    uniform = [path for path, lines in added.items() if any(map(_is_uniform, _blocks(lines)))]
    repeated = [path for path, lines in added.items() if _repeats_itself(lines)]
    found = [
        (_FOR_A_SIGNATURE, signed, f"an agent's signature in {count(len(signed), 'commit')} ({listing(signed)})"),
        (_FOR_A_UNIFORM_BLOCK, uniform, f"a uniform new block of over 50 lines in {named(uniform)}"),
        (_FOR_REPETITION, repeated, f"repeated structure in {named(repeated)}"),
    ]
    score = sum(weight for weight, where, _ in found if where)
    return Authorship(score, [sign for _, where, sign in found if where], sorted({*uniform, *repeated}))


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """Runs of added code, across the few blank lines and comments between them."""
    starts, start = [], 0
    for at, line in enumerate(lines):
        start = at if at and line.number - lines[at - 1].number > 4 else start
        starts.append(start)
    return [[line for _, line in run] for _, run in groupby(zip(starts, lines, strict=True), key=lambda pair: pair[0])]


def _is_uniform(block: list[Line]) -> bool:
    """Whether a long block has at most a third as many shapes of line as it has lines."""
    return len(block) > _LONGEST_ORDINARY_BLOCK and 3 * len(set(map(_shape, block))) <= len(block)


def _repeats_itself(lines: list[Line]) -> bool:
    """Whether the same run of four line shapes, at least three of them different, comes three times."""
    shapes = [shape for shape in map(_shape, lines) if "w" in shape]
    windows = Counter(zip(*(shapes[start:] for start in range(_REPEATED_LINES)), strict=False))
    return any(times >= _REPEATS and len(set(window)) >= 3 for window, times in windows.items())


def _shape(line: Line) -> str:
    """A line with its words and spaces taken out, leaving the punctuation."""
    return "".join(_WORD.sub("w", line.code).split())
