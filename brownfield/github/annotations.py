"""Workflow commands, by which a step of GitHub Actions puts a message on its run or on a line of the diff."""

from collections import Counter
from collections.abc import Iterator

from brownfield.change.analysis import Analysis
from brownfield.change.request import Level
from brownfield.text import printable

_COMMANDS: dict[Level, str] = {"low": "notice", "medium": "warning", "high": "error"}
# GitHub keeps ten of each kind from a step. One is left for the Action's own word on the gate.
_MOST_OF_A_KIND = 9
_LONGEST_MESSAGE = 4096  # the runner's limit


def annotations(analysis: Analysis) -> Iterator[str]:
    """A command for each of the places to read first, as far as the head has the line."""
    deleted = {file.path for file in analysis.files if file.status == "deleted"}
    given: Counter[Level] = Counter()
    for place in analysis.read_first:
        if not place.commit and place.path not in deleted and given[place.level] < _MOST_OF_A_KIND:
            given[place.level] += 1
            title = f"Merge risk {place.level} ({', '.join(place.rules)})"
            message = place.message.replace("`", "")
            yield workflow_command(_COMMANDS[place.level], message, file=place.path, line=str(place.line), title=title)


def workflow_command(name: str, message: str, **properties: str) -> str:
    """One command as a line, which nothing in the message or the properties can end or add to."""
    values = (f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items())
    return f"::{name} {','.join(values)}".rstrip() + f"::{_escaped(message[:_LONGEST_MESSAGE])}"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25")  # `printable` has spelled out any line break
