"""Reads JSON and YAML manifests."""

import re
from typing import NamedTuple

import msgspec

from brownfield.languages.manifest_values import Table

_ONLY_COMMENTS = re.compile(r"(?:\s++|//[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_POSITION = re.compile(r" near (\d+)")


class Manifest(NamedTuple):
    settings: Table
    problem: str = ""


def read_json(text: str) -> Manifest:
    """Comments and trailing commas are allowed, as they are in a tsconfig."""
    try:
        settings = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        if _ONLY_COMMENTS.fullmatch(text):
            return Manifest({})
        import pyjson5

        try:
            settings = pyjson5.decode(text)
        except pyjson5.Json5Exception as error:
            position = _POSITION.search(str(error.message))
            line = text.count("\n", 0, int(position[1])) + 1 if position else 0
            return Manifest({}, "It is not valid JSON" + (f" (line {line})" if line else ""))
    return Manifest(settings) if isinstance(settings, dict) else Manifest({}, "It does not hold a JSON object")


def read_yaml_list(text: str, key: str) -> list[str] | None:
    """The strings listed under a top-level key, or None if the text is not YAML.

    It reads events, so that neither depth nor anchors can make the work grow.
    """
    import yaml

    found, depth, current = [], 0, ""
    try:
        for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.ScalarEvent) and depth == 1:
                current = event.value
            elif isinstance(event, yaml.ScalarEvent) and depth == 2 and current == key:
                found.append(event.value)
    except yaml.YAMLError:
        return None
    return found
