"""Small text helpers that every layer shares."""

import re
from collections.abc import Sequence
from typing import Any

# Control characters, line separators and bidirectional overrides: each can forge or hide output.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# tomllib takes quadratic time and memory over the parts of one dotted key.
_MOST_DOTS_IN_A_LINE = 2000


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace")


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError, whatever is wrong."""
    import tomllib

    if any(line.count(".") > _MOST_DOTS_IN_A_LINE for line in text.split("\n")):
        raise ValueError(f"a line has over {_MOST_DOTS_IN_A_LINE:,} dots, which is Brownfield's limit")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def printable(text: str) -> str:
    """Repository text as one inert line: anything that a terminal would act on is spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def count(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listing(items: Sequence[str], limit: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 4 more`."""
    shown = [*items[:limit], f"{len(items) - limit:,} more"] if len(items) > limit else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(text: str) -> str:
    """Repository text inside a sentence. Renderers show what stands between backticks as code."""
    return "`" + text.replace("`", "'") + "`"


def named(names: Sequence[str]) -> str:
    """The first few paths or names from a repository, inside a sentence."""
    return listing([quoted(name) for name in names])
