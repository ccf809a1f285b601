"""The `alias` tables of bundler configuration, as far as they are written out."""

import posixpath
from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.facts import Declaration
from brownfield.languages.javascript.details import ALIAS, BundlerAlias
from brownfield.languages.javascript.syntax import Script, field
from brownfield.languages.parsing import parts
from brownfield.patterns import regex

_TABLE = regex(rb"""alias['"]?\s*[:=]\s*[{\[]""")
_PIECE = regex(r"""'([^'\n]*)'|"([^"\n]*)"|`([^`$]*)(?:\$1)?`""")
# The expression with which a template starts, which may hold pieces of its own.
_OPENING_EXPRESSION = regex(r"`\$\{([^{}]*)\}")
# A regular expression that only says "starts with this": /^@\//, /^~\/(.*)/ or /^name$/.
_PLAIN_EXPRESSION = regex(r"/\^?((?:[\w@~#-]|\\[/$.])+)(\$|\(\.[*+]\)\$?)?/")
_LONGEST_ENTRY = 400


def alias_declarations(script: Script) -> Iterator[Declaration]:
    """A private declaration for each entry of the `alias` tables in a script."""
    for match in _TABLE.finditer(script.source):
        table = script.bracketed_at(match.end() - 1)
        if table.type not in ("object", "array"):
            continue
        for key, value in _entries(script, table):
            if value.end_byte - value.start_byte <= _LONGEST_ENTRY:
                name, target = _key(script, key), _target(script, value)
                if name and target:
                    yield Declaration(ALIAS, "alias", public=False, detail=BundlerAlias(name, target))


def _entries(script: Script, table: Node) -> Iterator[tuple[Node, Node]]:
    if table.type == "object":
        yield from _pairs(table)
        return
    for entry in parts(table):
        settings = {script.name(key): value for key, value in _pairs(entry)}
        if "find" in settings and "replacement" in settings:
            yield settings["find"], settings["replacement"]


def _pairs(table: Node) -> Iterator[tuple[Node, Node]]:
    for pair in parts(table):
        if (key := field(pair, "key")) and (value := field(pair, "value")):
            yield key, value


def _key(script: Script, key: Node) -> str:
    if key.type == "regex":
        plain = _PLAIN_EXPRESSION.fullmatch(script.text(key))
        return plain[1].replace("\\", "") + ("$" if plain[2] == "$" else "") if plain else ""
    return script.name(key).removesuffix("/*") if key.type in ("string", "property_identifier") else ""


def _target(script: Script, value: Node) -> str:
    """A computed value, such as `path.resolve(__dirname, "src")`, is taken to start at the file's own folder."""
    if value.type == "string":
        target = script.name(value).removesuffix("*").removesuffix("$1")
        return "." + target if target.startswith("/") else target
    text = script.text(value)
    pieces = ["".join(piece) for piece in _PIECE.findall(_OPENING_EXPRESSION.sub(r"\1 `", text))]
    if "require.resolve" in text or "?" in text or not (pieces or text.endswith("dirname")):
        return ""
    return "./" + posixpath.normpath("/".join([".", *pieces]).removesuffix("$1"))
