"""Turns items into declarations. A name inside an inline module is qualified: `tests::helper`."""

from collections.abc import Iterator

from brownfield.languages.facts import WILDCARD, Declaration
from brownfield.languages.parsing import text_of
from brownfield.languages.rust.details import (
    DERIVED,
    INDEXED,
    MACRO_USE,
    OPAQUE,
    DerivingType,
    ItemOptions,
    MacroCall,
    file_index,
    impl_index,
    macro_index,
    qualified,
    trait_index,
)
from brownfield.languages.rust.items import NAME, RustItem, body_of, name_of
from brownfield.patterns import regex

_KINDS = {"fn": "function", "const": "constant", "static": "static"} | dict.fromkeys(
    ("struct", "enum", "union", "trait", "type"), "type"
)
_PATH = regex(rb'(cfg_attr\b[^\]]{0,500}?)?\bpath\s*+=\s*+r?\#*+"([^"]*+)"')
_GIVEN_NAME = regex(rb'(?:=|\bname\s*+\()\s*+"?([A-Za-z_]\w*+)')
_PROCEDURAL = regex(rb"\[\s*+proc_macro(?:_derive\s*+\(\s*+(%b))?" % NAME)
_INCLUDED = regex(rb'include\s*+!\s*+[({]\s*+"([^"]*+)"')
_ALIAS = regex(rb"extern\s++crate\s++%b\s++as\s++(%b)" % (NAME, NAME))
_HEADING_WORD = regex(rb"->|[<>{]|'\w++|\w++::|(%b)" % NAME)
_DERIVE = regex(rb"derive\s*+\(([^()]*+)\)")
PLAIN_DERIVES = frozenset(b"Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd Serialize Deserialize".split())
# These add no names but the ones written in them.
TRANSPARENT_MACROS = frozenset({"cfg_if", "lazy_static", "thread_local", "bitflags", "compile_error"})


def declarations_of(item: RustItem, source: bytes) -> Iterator[Declaration]:
    """What one item declares. A `use` is left to the caller, which has read its tree."""
    if item.keyword == "impl":
        yield from _methods(item, source)
        yield from _implemented(item, source)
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
        yield declare(item, item.name, _KINDS[item.keyword])
        if b"derive" in item.attributes and _has_foreign_derive(item.attributes):
            asked_for = tuple(map(name_of, _GIVEN_NAME.findall(item.attributes)))
            yield Declaration(DERIVED, "derived", public=False, detail=DerivingType(item.name, asked_for))
        if item.keyword == "trait":
            yield from _trait_members(item)
        if item.visibility == "public" and item.keyword in ("struct", "enum", "trait"):
            yield from _members(item, item.name, source)


def declare(item: RustItem, name: str, kind: str, *, origin: str = "", path: str = "") -> Declaration:
    """The declaration of `item` under `name`. `path` is what a module's `#[path]` names."""
    options = ItemOptions(item.visibility == "restricted", b"macro_use" in item.attributes, item.in_tests, path)
    scope = file_index(path or name) if kind == "module" else None
    is_public, detail = item.visibility == "public", None if options == ItemOptions() else options
    return Declaration(qualified(item.module, name), kind, scope, origin, public=is_public, detail=detail)


def _has_foreign_derive(attributes: bytes) -> bool:
    return not PLAIN_DERIVES.issuperset(b" ".join(_DERIVE.findall(attributes)).replace(b",", b" ").split())


def _modules(item: RustItem) -> Iterator[Declaration]:
    paths = [(bool(condition), name_of(path).replace("\\", "/")) for condition, path in _PATH.findall(item.attributes)]
    if body_of(item.last):
        yield declare(item, item.name, "inline", path=paths[0][1] if paths else "")
        return
    for _, path in paths:
        yield declare(item, item.name, "module", path=path)
    if all(conditional for conditional, _ in paths):
        yield declare(item, item.name, "module")


def _expanded(item: RustItem, source: bytes) -> Iterator[Declaration]:
    if included := _INCLUDED.match(source, item.keyword_offset):
        path = name_of(included[1])
        options = ItemOptions(is_test_only=item.in_tests, path=path)
        yield Declaration(qualified(item.module, WILDCARD), "include", file_index(path), public=False, detail=options)
    elif item.name not in TRANSPARENT_MACROS:
        called = name_of(source[item.keyword_offset : source.index(b"!", item.keyword_offset)]).strip().lstrip("$")
        yield Declaration(qualified(item.module, OPAQUE), "opaque", public=False, detail=MacroCall(called, item.name))


def _methods(item: RustItem, source: bytes) -> Iterator[Declaration]:
    owner = item.last.child_by_field_name("type")
    if owner and not item.last.child_by_field_name("trait"):
        yield from _members(item, text_of(owner).partition("<")[0].rpartition("::")[2], source)


def _implemented(item: RustItem, source: bytes) -> Iterator[Declaration]:
    """Indexes an `impl` under its trait and its type, which are the words of its heading outside angle brackets."""
    depth = 0
    for word in _HEADING_WORD.finditer(source, item.keyword_offset + len("impl"), item.last.end_byte):
        if word[0] in (b"{", b"where"):
            break
        depth += (word[0] == b"<") - (word[0] == b">")
        if word[1] and not depth and word[1] not in (b"for", b"dyn", b"mut"):
            yield Declaration(INDEXED, "impl", impl_index(name_of(word[1])), public=False)


def _trait_members(item: RustItem) -> Iterator[Declaration]:
    body = item.last.child_by_field_name("body")
    for member in body.named_children if body else ():
        if name := member.child_by_field_name("name"):
            index = trait_index(name_of(name.text or b""))
            yield Declaration(INDEXED, "trait", index, qualified(item.module, item.name), public=False)


def _members(item: RustItem, owner: str, source: bytes) -> Iterator[Declaration]:
    body = item.last.child_by_field_name("body")
    all_public = item.keyword in ("enum", "trait")
    for member in body.named_children if body else ():
        is_public = all_public or source.startswith(b"pub ", member.start_byte)
        if is_public and (name := member.child_by_field_name("name")):
            yield Declaration(text_of(name), "member", owner=qualified(item.module, owner))
