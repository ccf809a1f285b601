"""Rewrites valid syntax that the grammar misreads. Every offset and line stays where it was."""

import re

from tree_sitter import Node

from brownfield.languages.parsing import parse

_GAPS = re.compile(
    rb"""(?P<blank>nonisolated\((?:unsafe|nonsending)\) | ^[ \t]*+\#(?:error|warning)\(.*
        | \b(?:unsafe|sending)[ ](?=\w) | (?<=for[ ])try[ ] | (?<=if[ ])await[ ])
    | (?<=[(,:=][ ])\(\)(?=[,)]) | (?<=\()\(\)(?=[,)]) | (?<=\()_(?=:[ ]) """,
    re.VERBOSE | re.MULTILINE,
)


def parsed(source: bytes) -> Node:
    root = parse("swift", source)
    if not root.has_error:
        return root
    rewritten = _GAPS.sub(lambda gap: (b" " if gap["blank"] else b"x") * len(gap[0]), source)
    return root if rewritten == source else parse("swift", rewritten)
