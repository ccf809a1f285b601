"""Finds the plain imports that TypeScript leaves out of its output, because their names are used only as types."""

from collections import defaultdict

from brownfield.languages.javascript.imports import Imports
from brownfield.languages.javascript.syntax import Script
from brownfield.patterns import regex

# With `emitDecoratorMetadata`, the types of a decorated class's parameters are values.
_DECORATOR = regex(rb"\n[ \t]*+@[A-Za-z]")
# A name that is used more often is taken to be a value, which keeps the search short.
_MOST_USES = 200


def erased_positions(script: Script, imports: Imports, body_start: int) -> list[int]:
    """The positions of those imports whose every name is used, and only in types, from `body_start` on."""
    names: dict[int, list[str]] = defaultdict(list)
    for local, binding in imports.bindings.items():
        names[binding.position].append(local if binding.original else "")
    # Types are named in upper case, and nearly every import has a name that is not.
    likely = [position for position, bound in names.items() if all(name[:1].isupper() for name in bound)]
    if not likely or _DECORATOR.search(script.source):
        return []
    return [each for each in likely if all(_is_only_a_type(script, name, body_start) for name in names[each])]


def _is_only_a_type(script: Script, name: str, start: int) -> bool:
    source, spelled, uses = script.source, name.encode(), 0
    while (start := source.find(spelled, start)) >= 0:
        end = start + len(spelled)
        is_in_a_word = source[end : end + 1].isalnum() or source[start - 1 : start].isalpha()
        if not is_in_a_word and (token := script.token_at(start)).byte_range == (start, end):
            uses += 1
            if token.type != "type_identifier" or uses > _MOST_USES:
                return False
        start = end
    return uses > 0
