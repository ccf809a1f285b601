"""Reads JSON and YAML manifests, and takes values out of them. A value may be of any type, whatever the schema says."""

import re
from typing import Any, NamedTuple

import msgspec

from brownfield.patterns import regex

Table = dict[str, Any]

_ONLY_COMMENTS = regex(r"(?:\s++|//[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_POSITION = regex(r" near (\d+)")


def table(value: Any, *keys: str) -> Table:
    """The table that `keys` lead to, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def string(value: Any) -> str:
    """The value if it is a string, and otherwise an empty one."""
    return value if isinstance(value, str) else ""


def strings(value: Any) -> list[str]:
    """The strings of a list, or a lone string as a list."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


class JsonManifest(NamedTuple):
    """A parsed JSON file, such as a `package.json`. One that cannot be read has no settings and a problem."""

    settings: Table
    problem: str = ""


def read_json(text: str) -> JsonManifest:
    """Parses a JSON manifest. Comments and trailing commas are allowed, as they are in a tsconfig."""
    try:
        settings = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        if _ONLY_COMMENTS.fullmatch(text):
            return JsonManifest({})
        import pyjson5

        try:
            settings = pyjson5.decode(text)
        except pyjson5.Json5Exception as error:
            position = _POSITION.search(str(error.message))
            line = text.count("\n", 0, int(position[1])) + 1 if position else 0
            return JsonManifest({}, "It is not valid JSON" + (f" (line {line})" if line else ""))
    return JsonManifest(settings) if isinstance(settings, dict) else JsonManifest({}, "It does not hold a JSON object")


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


def yaml_nodes(text: str) -> Any:
    """A document's nodes, with their lines. libyaml parses it, but its own composer would crash on deep nesting."""
    import yaml

    parser: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)(text)
    composer: Any = yaml.composer.Composer()
    for method in ("check_event", "peek_event", "get_event", "resolve", "descend_resolver", "ascend_resolver"):
        setattr(composer, method, getattr(parser, method))
    return composer.get_node() if composer.check_node() else None
