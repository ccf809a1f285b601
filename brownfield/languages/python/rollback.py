"""Finds the parts of a Django migration that undo it."""

import re
from collections.abc import Iterator

from brownfield.languages.record import Span
from brownfield.languages.rollback import call_arguments, indented_blocks


def django_reversals(uncommented: str, code: str) -> Iterator[Span]:
    """The second argument of RunSQL and RunPython, and any function that is named only there."""
    forward: set[str] = set()
    backward: set[str] = set()
    for arguments in call_arguments(code, code, r"\bRun(?:SQL|Python)\("):
        for position, (start, end) in enumerate(arguments):
            keyword, value = re.findall(r"\s*+(?:(\w++)\s*+=)?\s*+(\w*+)", code[start:end])[0]
            is_reverse = keyword.startswith("reverse_") if keyword else position == 1
            (backward if is_reverse else forward).add(value)
            if is_reverse:
                yield start, end
    only_backward = backward - forward
    for start, end in indented_blocks(code, r"(?m)^(?:def \w++\(|\w++ = )"):
        if re.findall(r"(?:def )?(\w++)", code[start : start + 200])[0] in only_backward:
            yield start, end
