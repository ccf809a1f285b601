"""Valid Rust that the grammar misreads."""

from tree_sitter import Node

from brownfield.languages.parsing import parse_around_gaps

_GAPS = rb"""(?P<blank>\bsafe(?=\s++(?:fn|static)\b) | \bunsafe(?=\s++extern\b[^{};()]{0,20}\{)
        | \bauto(?=\s++trait\b) | (?<=dyn[ ])'\w++[ ]\+ | \$(?=[ ]?[)\]]) | \#\[expect\([\w:, ]*+\)\])
    | \b(?:str|char|bool|try|[iuf](?:8|16|32|64|128|size))(?=!\s*+[(\[{]) | (?<=&)raw(?!\s++(?:const|mut)\b)\b | ~"""


def parsed(source: bytes) -> Node:
    return parse_around_gaps("rust", source, _GAPS)
