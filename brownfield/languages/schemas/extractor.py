"""What a schema imports, and for Protocol Buffers, what code will be generated from it."""

import re

from brownfield.languages.facts import Facts, Import
from brownfield.languages.file_types import language_of
from brownfield.languages.schemas.protobuf import generated_names
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

_PROTO_IMPORT = regex(r"""^[ \t]*+import\s++(?:public\s++|weak\s++)?["']([^"'\n]++)["']""", re.MULTILINE)
# Not GraphQL's own, but read by its loaders.
_GRAPHQL_IMPORT = regex(r"""^#[ \t]*+import\b[^"'\n]*+["']([^"'\n]++)["']""", re.MULTILINE)


def extract(source: bytes, extension: str) -> Facts:
    """The facts of one schema."""
    text = SourceText(source.decode("utf-8", "replace"), language_of(f"file.{extension}"))
    if text.language == "protobuf":
        imports = tuple(Import(each[1], text.line_at(each.start(1))) for each in text.find(_PROTO_IMPORT))
        return Facts(imports, notes=(generated_names(text),))
    found = _GRAPHQL_IMPORT.finditer(text.text)
    return Facts(tuple(Import(each[1], text.line_at(each.start()), "convention") for each in found))
