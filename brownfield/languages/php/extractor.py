"""Facts of a PHP file. Names are resolved against its `use` statements here, since those concern no other file."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.facts import Declaration, EdgeKind, Facts, Import, Reference
from brownfield.languages.names.outline import Outline
from brownfield.languages.names.references import bounds_of
from brownfield.languages.names.syntax import NAMESPACE
from brownfield.languages.parsing import first_error_line, line_of, text_of
from brownfield.languages.php.mending import parse_mended
from brownfield.languages.php.syntax import CLASS, FUNCTION, SYNTAX, VALUE, index_key
from brownfield.languages.php.values import arguments_of, value_of

_RESERVED = frozenset({"self", "static", "parent", "never", "mixed", "object", "iterable", "callable"})
_KINDS = {"class": CLASS, "function": FUNCTION, "constant": VALUE, "const": VALUE}
_DEFINE = re.compile(rb"define\s*+\(")
_QUOTED_CLASS = re.compile(rb"""['"]\\{0,2}+([A-Z]\w*+(?:\\{1,2}+[A-Z]\w*+)++)['"@:]""")
# Two patterns that each start with a literal are found far sooner than one with alternatives.
_PROBES = [re.compile(word + rb"\s*+\(\s*+['\"]?+(?:\w*+\\++)*+(\w++)") for word in (b"_exists", b"defined")]

Aliases = dict[tuple[str, str, str], str]  # namespace, kind and lower-case alias: the full name


def extract(source: bytes, extension: str) -> Facts:
    """`Facts.traits` are the names that the file tests with `class_exists` and its kin."""
    outline = Outline(SYNTAX, *parse_mended(source))
    uses = [each for node in outline.nodes("use") for each in _uses(node, outline.scope_at(node.start_byte))]
    aliases = {(each.scope, each.form, each.alias.lower()): each.module for each in uses}
    named = (_resolved(each, aliases) for each in outline.references() if each.name.lower() not in _RESERVED)
    return Facts(
        imports=(*uses, *_includes(outline)),
        references=(*named, *_quoted_classes(outline)),
        declarations=tuple(dict.fromkeys((*_declarations(outline), *_defines(outline)))),
        traits=tuple(sorted({name.decode() for probe in _PROBES for name in probe.findall(source)})),
        error_line=first_error_line(outline.root),
    )


def _uses(statement: Node, scope: str) -> Iterator[Import]:
    group = statement.child_by_field_name("body")
    prefix = next((text_of(node) for node in statement.children if node.type == "namespace_name"), "")
    kind = _kind_in(statement) or CLASS
    for clause in (group or statement).named_children:
        if clause.type == "namespace_use_clause" and clause.text:
            # Outside a group, the first clause holds the keyword for all of them.
            kind = kind if group else _kind_in(clause) or kind
            names = [text_of(node) for node in clause.named_children if node.type != "comment"]
            name, alias = SYNTAX.qualify(prefix, names[0]).lstrip("\\"), names[-1].rpartition("\\")[2]
            yield Import(name, line_of(statement), form=_kind_in(clause) or kind, alias=alias, scope=scope)


def _kind_in(node: Node) -> str | None:
    return next((_KINDS[child.type] for child in node.children if child.type in ("function", "const")), None)


def _resolved(reference: Reference, aliases: Aliases) -> Reference:
    """The full name. `scope` is left only on a bare function or constant, which falls back to the global one."""
    name, line, kind, scope = reference.name, reference.line, reference.form, reference.scope
    first, separator, rest = name.partition("\\")
    if not first:
        return Reference(rest, line, kind)
    if separator and first.lower() == "namespace":
        return Reference(SYNTAX.qualify(scope, rest), line, kind)
    if imported := aliases.get((scope, CLASS if separator else kind, first.lower())):
        return Reference(imported + separator + rest, line, kind)
    if separator or kind == CLASS:
        return Reference(SYNTAX.qualify(scope, name), line, kind)
    return Reference(name, line, kind, scope)


def _includes(outline: Outline) -> Iterator[Import]:
    nodes = outline.nodes("include")
    bodies = (extent for extent in outline.extents if nodes and extent.kind in ("function", "method"))
    in_function = bounds_of((extent.start, extent.end) for extent in bodies)
    is_probing = bool(nodes) and (b"file_exists" in outline.source or b"is_file" in outline.source)
    for node in nodes:
        if path := value_of(node.children[-1]):
            kind: EdgeKind = "dynamic" if bisect_right(in_function, node.start_byte) & 1 else "import"
            yield Import(path.replace("\\", "/"), line_of(node), kind, form="probed path" if is_probing else "path")


def _quoted_classes(outline: Outline) -> Iterator[Reference]:
    for match in _QUOTED_CLASS.finditer(outline.source) if b"\\" in outline.source else ():
        node = outline.root.named_descendant_for_byte_range(*match.span())
        if node and node.type in ("string", "encapsed_string"):
            yield Reference(match[1].decode().replace("\\\\", "\\"), line_of(node), "quoted")


def _declarations(outline: Outline) -> Iterator[Declaration]:
    """Each is listed as it is spelled, for comparing contracts, and what has a global name is indexed too."""
    for extent in outline.extents:
        outer = extent.outer
        if outer is None or extent.kind == NAMESPACE:
            continue
        for name in extent.names:
            if outer.kind == "class":
                if outer.names and SYNTAX.is_public(extent):
                    yield Declaration(f"{outer.names[0]}::{name}", extent.kind, signature=extent.signature)
            elif outer.kind != "anonymous" and extent.kind in _KINDS:
                full_name = SYNTAX.qualify(outline.scope_at(extent.start), name)
                yield Declaration(full_name, extent.kind, signature=extent.signature)
                yield _indexed(full_name, _KINDS[extent.kind])


def _defines(outline: Outline) -> Iterator[Declaration]:
    for match in _DEFINE.finditer(outline.source):
        call = outline.root.named_descendant_for_byte_range(*match.span())
        if not call or call.type != "function_call_expression" or call.children[0].text not in (b"define", b"\\define"):
            continue
        name, value, *_ = [*map(value_of, arguments_of(call)[:2]), None, None]
        if name:
            yield _indexed(name, VALUE, value or "")


def _indexed(full_name: str, kind: str, value: str = "") -> Declaration:
    scope, name = index_key(full_name, kind)
    return Declaration(name, kind, SYNTAX.prefix + scope, value[:200], public=False)
