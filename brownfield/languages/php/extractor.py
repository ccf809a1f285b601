"""Facts of a PHP file. Names are resolved against its `use` statements here, since those concern no other file."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.facts import Declaration, EdgeKind, Facts, Import, Reference
from brownfield.languages.names.references import bounds_of
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import NAMESPACE
from brownfield.languages.parsing import first_error_line, line_of, parse, text_of
from brownfield.languages.php.blade import as_php
from brownfield.languages.php.details import CLASS, DOCUMENTED, FUNCTION, PATH, SYNTAX, VALUE, DefinedValue, index_key
from brownfield.languages.php.doc_blocks import classes_in
from brownfield.languages.php.values import arguments_of, value_of
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.patterns import regex

_RESERVED = frozenset({"self", "static", "parent", "never", "mixed", "object", "iterable", "callable"})
_KINDS = {"class": CLASS, "function": FUNCTION, "constant": VALUE, "const": VALUE}
_NAMES = ("name", "qualified_name", "relative_name")
_DOC_BLOCK = regex(rb"/\*\*\s(?s:.*?)(?:\*/|\Z)")
_TEMPLATE = regex(rb"@(?:phpstan-|psalm-)?(?:template(?:-co\w++)?|type|import-type)[ \t]++(\w++)")
_DEFINE = regex(rb"define\s*+\(")
_QUOTED_CLASS = regex(rb"""['"]\\{0,2}+([A-Z]\w*+(?:\\{1,2}+[A-Z]\w*+)++)['"@:]""")
# Two patterns that each start with a literal are found far sooner than one with alternatives.
_PROBES = [regex(word + rb"\s*+\(\s*+['\"]?+(?:\w*+\\++)*+(\w++)") for word in (b"_exists", b"defined")]

Aliases = dict[tuple[str, str, str], str]  # namespace, kind and lower-case alias: the full name

# Valid PHP that the grammar misreads.
_GAPS = regex(
    rb"""<\?(?=xml)                                       # a PHP tag only where short tags are on
    | (?<=[ed])\(set\)                                    # asymmetric visibility, in a promoted parameter
    | \bfinal(?=[\w\s]{1,40}+[\w\s?|\\]{0,80}+\$)         # a final promoted parameter
    | \(void\)
    | \((?:int|float|string|bool|array)\)(?=\s*+match\b)  # a cast of a match
    | \bclone(?=\s*+\()                                   # cloning with new values
    | ,(?=\s*+\}\s*+;)                                    # a comma at the end of a group `use`
    | \b__halt_compiler\s*+\(\s*+\)\s*+;(?s:.*)           # data follows
    """,
    re.VERBOSE,
)
_CONSTANT_TYPE = regex(rb"(?<=\bconst )[\w?|\\]++(?= ++\w++ *+=)")
_NOT_A_LINE_FEED = regex(rb"[^\n]")


def extract(source: bytes, extension: str) -> Facts:
    """The facts of a PHP file. It probes the names that it tests with `class_exists` and its kin."""
    source = as_php(source, extension)
    structure = FileStructure(SYNTAX, *parse_mended(source))
    statements = structure.nodes("use")
    uses = [each for node in statements for each in imports_of(node, structure.scope_at(node.start_byte))]
    aliases = {(each.scope, each.form, each.alias.lower()): each.module for each in uses}
    named = (resolved(each, aliases) for each in structure.references() if each.name.lower() not in _RESERVED)
    return Facts(
        imports=(*uses, *_includes(structure)),
        references=(*named, *_quoted_classes(structure), *_documented_classes(structure, aliases)),
        declarations=tuple(dict.fromkeys((*_declarations(structure), *_defines(structure)))),
        probed=tuple(sorted({name.decode() for probe in _PROBES for name in probe.findall(source)})),
        notes=tuple(_headings(structure, aliases)),
        error_line=first_error_line(structure.root),
    )


def imports_of(statement: Node, scope: str) -> Iterator[Import]:
    """The names that one `use` statement brings into a namespace."""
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


def resolved(reference: Reference, aliases: Aliases) -> Reference:
    """A reference under its full name. Only a bare function or constant keeps its scope, as it may be global."""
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


def _includes(structure: FileStructure) -> Iterator[Import]:
    nodes = structure.nodes("include")
    bodies = (extent for extent in structure.extents if nodes and extent.kind in ("function", "method"))
    in_function = bounds_of((extent.start, extent.end) for extent in bodies)
    is_probing = bool(nodes) and (b"file_exists" in structure.source or b"is_file" in structure.source)
    for node in nodes:
        if path := value_of(node.children[-1]):
            kind: EdgeKind = "dynamic" if bisect_right(in_function, node.start_byte) & 1 else "import"
            yield Import(path.replace("\\", "/"), line_of(node), kind, form=PATH, optional=is_probing)


def _quoted_classes(structure: FileStructure) -> Iterator[Reference]:
    for match in _QUOTED_CLASS.finditer(structure.source) if b"\\" in structure.source else ():
        node = structure.root.named_descendant_for_byte_range(*match.span())
        if node and node.type in ("string", "encapsed_string"):
            yield Reference(match[1].decode().replace("\\\\", "\\"), line_of(node), "quoted")


def _documented_classes(structure: FileStructure, aliases: Aliases) -> list[Reference]:
    found: dict[str, Reference] = {}
    templates = {name.decode() for name in _TEMPLATE.findall(structure.source)}
    for match in _DOC_BLOCK.finditer(structure.source):
        names = [each for each in classes_in(match[0].decode("utf-8", "replace")) if each[0] not in templates]
        node = structure.root.named_descendant_for_byte_range(*match.span()) if names else None
        if node and node.type == "comment":
            for name, line in names:
                full_name = resolved(Reference(name, 0, CLASS, structure.scope_at(match.start())), aliases).name
                found.setdefault(full_name, Reference(full_name, line_of(node) + line, DOCUMENTED))
    return list(found.values())


def _headings(structure: FileStructure, aliases: Aliases) -> Iterator[TypeHeading]:
    """The classes that extend, implement or use another, or that leave methods to their subclasses."""
    for extent in structure.extents:
        is_class = extent.kind == "class" and extent.names
        node = structure.root.named_descendant_for_byte_range(extent.start, extent.end) if is_class else None
        if node is None or (body := node.child_by_field_name("body")) is None:
            continue
        members, scope = body.named_children, structure.scope_at(extent.start)
        clauses = [each for each in node.children if each.type in ("base_clause", "class_interface_clause")]
        clauses += [each for each in members if each.type == "use_declaration"]
        written = (text_of(each) for clause in clauses for each in clause.named_children if each.type in _NAMES)
        bases = tuple(resolved(Reference(name, 0, CLASS, scope), aliases).name for name in written)
        methods = (each for each in members if each.type == "method_declaration")
        names = (each.child_by_field_name("name") for each in methods if not each.child_by_field_name("body"))
        abstract, is_interface = tuple(text_of(name) for name in names if name), node.type == "interface_declaration"
        if bases or abstract or is_interface:
            yield TypeHeading(extent.names[0], bases, abstract, is_interface)


def _declarations(structure: FileStructure) -> Iterator[Declaration]:
    """Each declaration as it is spelled, for comparing contracts, and again under its `index_key` if it is global."""
    for extent in structure.extents:
        outer = extent.outer
        if outer is None or extent.kind == NAMESPACE:
            continue
        for name in extent.names:
            if outer.kind == "class":
                if outer.names and SYNTAX.is_public(extent):
                    owner = outer.names[0]
                    yield Declaration(name, extent.kind, owner=owner, separator="::")
            elif outer.kind != "anonymous" and extent.kind in _KINDS:
                full_name = SYNTAX.qualify(structure.scope_at(extent.start), name)
                yield Declaration(full_name, extent.kind)
                yield _indexed(full_name, _KINDS[extent.kind])


def _defines(structure: FileStructure) -> Iterator[Declaration]:
    for match in _DEFINE.finditer(structure.source):
        call = structure.root.named_descendant_for_byte_range(*match.span())
        if not call or call.type != "function_call_expression" or call.children[0].text not in (b"define", b"\\define"):
            continue
        name, value, *_ = [*map(value_of, arguments_of(call)[:2]), None, None]
        if name:
            yield _indexed(name, VALUE, value or "")


def _indexed(full_name: str, kind: str, value: str = "") -> Declaration:
    scope, name = index_key(full_name, kind)
    return Declaration(
        name, kind, SYNTAX.prefix + scope, public=False, detail=DefinedValue(value[:200]) if value else None
    )


def parse_mended(source: bytes) -> tuple[bytes, Node]:
    """Parses a file, with what the grammar misreads blanked out if there are errors. Gives the text used too."""
    root = parse("php", source)
    if not root.has_error:
        return source, root
    mended = _CONSTANT_TYPE.sub(_blank, _GAPS.sub(_blank, source))
    return (source, root) if mended == source else (mended, parse("php", mended))


def _blank(match: re.Match[bytes]) -> bytes:
    return b"_____" if match[0] == b"clone" else _NOT_A_LINE_FEED.sub(b" ", match[0])
