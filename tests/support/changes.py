"""Small helpers for tests of `brownfield pr`."""

import difflib
import textwrap

from brownfield.change.rating.points import score_points
from brownfield.change.reading.selection import read_change
from brownfield.change.request import Request


def patch(path, new, old=""):
    """A plain unified diff with three lines of context."""
    sides = (textwrap.dedent(text).lstrip("\n").splitlines(keepends=True) for text in (old, new))
    return "".join(
        difflib.unified_diff(*sides, f"a/{path}" if old else "/dev/null", f"b/{path}" if new else "/dev/null")
    )


def points_of(*patches):
    """{rule: points}"""
    files = read_change(Request(diff="".join(patches).encode())).files
    return {signal.rule: signal.points for signal in score_points(files).signals}


def numbered(lines, name="value"):
    return "".join(f"{name}_{number} = {number}\n" for number in range(lines))


def rules(analysis, rater):
    """{rule: level}"""
    return {finding["rule"]: finding["level"] for finding in analysis["raters"][rater]["findings"]}


def factor_scores(analysis):
    return {factor["name"]: factor["score"] for factor in analysis["assessment"]["factors"]}
