"""Valid Swift that the grammar misreads."""

from tree_sitter import Node

from brownfield.languages.parsing import parse_around_gaps

_GAPS = rb"""(?P<blank>nonisolated\((?:unsafe|nonsending)\) | ^[ \t]*+\#(?:error|warning)\(.*
        | \b(?:unsafe|sending)[ ](?=\w) | (?<=for[ ])try[ ] | (?<=if[ ])await[ ] | (?<=switch[ ])await[ ])
    | (?<=[(,:=][ ])\(\)(?=[,)]) | (?<=\()\(\)(?=[,)]) | (?<=\()_(?=:[ ])"""


def parsed(source: bytes) -> Node:
    return parse_around_gaps("swift", source, _GAPS)
