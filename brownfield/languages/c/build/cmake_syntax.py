"""CMake's commands, and the variables in their arguments."""

import re
from collections.abc import Mapping

from brownfield.patterns import regex

Command = tuple[str, list[str]]
Variables = Mapping[str, list[str]]

_TOKEN = regex(
    r"""\#?\[(?P<fence>=*+)\[.*?(?:\](?P=fence)\]|\Z)|\#[^\n]*+
    |"(?P<quoted>(?:[^"\\]++|\\.)*+)"?|(?P<word>(?:[^\s()#"\\]++|\\.)++)|(?P<mark>[()])""",
    re.DOTALL | re.VERBOSE,
)
_VARIABLE = regex(r"\$\{([^${}]*+)\}")
_BUILD_INTERFACE = regex(r"\$<BUILD_INTERFACE:|\$<TARGET_OBJECTS:")
_MOST_VALUES = 5_000
_MOST_ALTERNATIVES = 200
_MOST_EXPANSIONS = 20
_LONGEST_VALUE = 1_000


def commands_in(text: str) -> list[Command]:
    """The commands of a CMake file, each as its lower-case name and its unexpanded arguments."""
    commands: list[Command] = []
    depth, name = 0, ""
    for token in _TOKEN.finditer(text):
        if token["mark"] == "(":
            if not depth:
                commands.append((name.lower(), []))
            depth += 1
        elif token["mark"]:
            depth = max(depth - 1, 0)
        elif (word := token["word"] or token["quoted"]) is not None:
            if depth:
                commands[-1][1].append(word)
            name = word
    return commands


def expanded(arguments: list[str], variables: Variables) -> list[str]:
    """Arguments with their variables substituted and their lists split.

    A variable holds every value that any branch gives it, and an argument is repeated for each. An unknown variable
    becomes `?`, which keeps the argument's place and names no folder.
    """
    results = []
    for argument in arguments:
        values = [argument]
        for _ in range(_MOST_EXPANSIONS):
            if not any("${" in value for value in values):
                break
            values = _substituted(values, variables)
        if "$<" in argument or any("$<" in value for value in values):
            values = [_BUILD_INTERFACE.sub("", value).rstrip(">") for value in values]
        results += [part for value in values for part in value.split(";") if part]
        if len(results) > _MOST_VALUES:
            break
    return results


def _substituted(values: list[str], variables: Variables) -> list[str]:
    """Text such as `"${FLAGS} -Wall"` would double at each `if`, so alternatives inside a longer value are limited."""
    results: list[str] = []
    for value in values:
        if len(results) > _MOST_VALUES:
            break
        if match := _VARIABLE.search(value):
            before, after = value[: match.start()], value[match.end() :]
            most = 1 if " " in value else _MOST_ALTERNATIVES if before or after else _MOST_VALUES
            results += [(before + each + after)[:_LONGEST_VALUE] for each in variables.get(match[1], ["?"])[:most]]
        else:
            results.append(value.replace("${", "?"))
    return results
