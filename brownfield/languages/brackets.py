"""Finds where a bracket closes, in text that is scanned rather than parsed."""

import re
from collections.abc import Container, Iterable
from typing import AnyStr


def closing_mark(
    marks: Iterable[re.Match[AnyStr]], opening: Container[AnyStr], closing: Container[AnyStr], depth: int = 1
) -> re.Match[AnyStr] | None:
    """The mark that closes the `depth` brackets already open, or None. Other marks, such as strings, are skipped."""
    for mark in marks:
        depth += (mark[0] in opening) - (mark[0] in closing)
        if not depth:
            return mark
    return None
