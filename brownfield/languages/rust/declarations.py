"""Turns items into declarations.

A name inside an inline module is qualified (`tests::helper`), and a member follows its type (`Cart.total`). A kind
is one word, then flags.
"""

import re
from collections.abc import Iterator
from zlib import crc32

from tree_sitter import Node

from brownfield.languages.facts import WILDCARD, Declaration
from brownfield.languages.parsing import text_of
from brownfield.languages.rust.items import NAME, Item, body_of, name_of, qualified
from brownfield.repository.paths import basename, parent

RESTRICTED = "restricted"  # `pub(crate)` and the like
MACRO_USE = "macro_use"
TEST_ONLY = "test-only"
# Declared where a macro may add any name to the module.
OPAQUE = "!"
# Declared for each type with a derive macro from outside the standard library.
DERIVED = "#"

_KINDS = {"fn": "function", "const": "constant", "static": "static"} | dict.fromkeys(
    ("struct", "enum", "union", "trait", "type"), "type"
)
_PATH = re.compile(rb'(cfg_attr\b[^\]]{0,500}?)?\bpath\s*+=\s*+r?\#*+"([^"]*+)"')
_PROCEDURAL = re.compile(rb"\[\s*+proc_macro(?:_derive\s*+\(\s*+(%b))?" % NAME)
_INCLUDED = re.compile(rb'include\s*+!\s*+[({]\s*+"([^"]*+)"')
_ALIAS = re.compile(rb"extern\s++crate\s++%b\s++as\s++(%b)" % (NAME, NAME))
_DERIVE = re.compile(rb"derive\s*+\(([^()]*+)\)")
_PLAIN_DERIVES = frozenset(b"Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd Serialize Deserialize".split())
# These add no names but the ones written in them.
_TRANSPARENT_MACROS = frozenset({"cfg_if", "lazy_static", "thread_local", "bitflags", "compile_error"})


def declarations_of(item: Item, source: bytes) -> Iterator[Declaration]:
    """`use` is left to the caller, which has read its tree."""
    if item.keyword == "impl":
        yield from _methods(item, source)
    elif not item.name:
        return
    elif item.keyword == "mod":
        yield from _modules(item)
    elif item.keyword == "!":
        yield from _expanded(item, source)
    elif item.keyword == "crate":
        alias = _ALIAS.match(source, item.keyword_offset)
        yield declare(item, name_of(alias[1]) if alias else item.name, "crate", origin=item.name)
        if b"macro_use" in item.attributes:
            yield Declaration(MACRO_USE, "crate", origin=item.name, public=False)
    elif item.keyword == "macro_rules":
        exported = b"macro_export" in item.attributes
        yield Declaration(qualified(item.module, item.name), "macro", macro_index(item.name), public=exported)
    elif item.keyword == "macro":
        yield declare(item, item.name, "procedural")
    elif item.attributes and (procedural := _PROCEDURAL.search(item.attributes)):
        yield declare(item, name_of(procedural[1]) if procedural[1] else item.name, "procedural")
    elif item.keyword in _KINDS and item.name != "_":
        signature = _signature(item.keyword_offset, item.last, source) if item.keyword == "fn" else 0
        yield declare(item, item.name, _KINDS[item.keyword], signature=signature)
        if b"derive" in item.attributes and _has_foreign_derive(item.attributes):
            yield Declaration(DERIVED, "derived", original=item.name, public=False)
        if item.visibility == "public" and item.keyword in ("struct", "enum", "trait"):
            yield from _members(item, item.name, source)


def declare(
    item: Item, name: str, kind: str, *, origin: str = "", scope: str | None = None, signature: int = 0
) -> Declaration:
    flags = {
        RESTRICTED: item.visibility == "restricted",
        MACRO_USE: b"macro_use" in item.attributes,
        TEST_ONLY: item.in_tests,
    }
    kind = " ".join([kind, *(flag for flag, is_set in flags.items() if is_set)])
    return Declaration(qualified(item.module, name), kind, scope, origin, "", signature, item.visibility == "public")


def kind_of(declaration: Declaration) -> str:
    return declaration.kind.partition(" ")[0]


def macro_index(name: str) -> str:
    """The scope of every `macro_rules!` with this name."""
    return f"rust:macro:{name}"


def rule_import_index(name: str) -> str:
    """The scope of every `use` in a macro's rule that binds this name. Each is declared as `macro!`."""
    return f"rust:rule:{name}"


def file_index(path: str) -> str:
    """The scope of every `mod` and `include!` that could mean this file, judging by its name."""
    name = basename(path).removesuffix(".rs")
    return f"rust:file:{name}"


def file_indexes(path: str) -> list[str]:
    return [file_index(path), file_index(parent(path))] if basename(path) == "mod.rs" else [file_index(path)]


def _has_foreign_derive(attributes: bytes) -> bool:
    return not _PLAIN_DERIVES.issuperset(b" ".join(_DERIVE.findall(attributes)).replace(b",", b" ").split())


def _modules(item: Item) -> Iterator[Declaration]:
    paths = [(bool(condition), name_of(path).replace("\\", "/")) for condition, path in _PATH.findall(item.attributes)]
    if body_of(item.last):
        yield declare(item, item.name, "inline", origin=paths[0][1] if paths else "")
        return
    for _, path in paths:
        yield declare(item, item.name, "module", origin=path, scope=file_index(path))
    if all(conditional for conditional, _ in paths):
        yield declare(item, item.name, "module", scope=file_index(item.name))


def _expanded(item: Item, source: bytes) -> Iterator[Declaration]:
    if included := _INCLUDED.match(source, item.keyword_offset):
        path = name_of(included[1])
        kind = f"include {TEST_ONLY}" if item.in_tests else "include"
        yield Declaration(qualified(item.module, WILDCARD), kind, file_index(path), path, public=False)
    elif item.name not in _TRANSPARENT_MACROS:
        called = name_of(source[item.keyword_offset : source.index(b"!", item.keyword_offset)]).strip().lstrip("$")
        yield Declaration(qualified(item.module, OPAQUE), "opaque", origin=called, original=item.name, public=False)


def _methods(item: Item, source: bytes) -> Iterator[Declaration]:
    owner = item.last.child_by_field_name("type")
    if owner and not item.last.child_by_field_name("trait"):
        yield from _members(item, text_of(owner).partition("<")[0].rpartition("::")[2], source)


def _members(item: Item, owner: str, source: bytes) -> Iterator[Declaration]:
    body = item.last.child_by_field_name("body")
    all_public = item.keyword in ("enum", "trait")
    for member in body.named_children if body else ():
        if (all_public or source.startswith(b"pub ", member.start_byte)) and (
            name := member.child_by_field_name("name")
        ):
            full_name = qualified(item.module, f"{owner}.{text_of(name)}")
            yield Declaration(full_name, "member", signature=_signature(name.start_byte, member, source))


def _signature(start: int, node: Node, source: bytes) -> int:
    """A checksum of the text up to a function's body or a constant's value."""
    tail = node if node.type == "token_tree" else node.child_by_field_name("value")
    if node.type == "function_item":
        tail = node.child_by_field_name("body")
    text = b"".join(source[start : tail.start_byte if tail else node.end_byte].split())
    return crc32(text.replace(b",)", b")").rstrip(b",;"))
