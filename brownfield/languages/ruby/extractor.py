"""Facts of a Ruby file."""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.facts import WILDCARD, Declaration, Facts
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import Extent
from brownfield.languages.parsing import first_error_line, parse, text_of
from brownfield.languages.ruby.calls import Calls, ancestor, innermost, note
from brownfield.languages.ruby.details import ASSIGNED, AUTOLOADER, NAMESPACE, SUBCLASS, SYNTAX, full_name
from brownfield.languages.ruby.templates import TEMPLATE_EXTENSIONS, ruby_in
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.patterns import regex

# The grammar misreads an unnamed block argument at the end of a line.
_FORWARDED = regex(rb"(?<=[\s,(])&(?=\s*+(?:\)|(?:end|els(?:e|if)|when|rescue|ensure)\b))")
_UNIMPLEMENTED = regex(rb"def [^\n;]*+[\n;]\s*+(?:raise|fail)[ (]NotImplementedError")
_METHODS = {"method": "#", "singleton": "."}


def extract(source: bytes, extension: str) -> Facts:
    """The facts of a Ruby file. It probes the constants that it tests with `defined?`, or whose absence it rescues."""
    source = ruby_in(source, extension)
    structure = FileStructure(SYNTAX, source, parse_mended(source))
    calls = Calls(structure)
    extents = [
        extent for extent in structure.extents if extent.outer and extent.outer.scope is not None and extent.names
    ]
    declarations = [*_constants(structure, extents, calls), *_methods(structure, extents, calls), *calls.declarations]
    references = structure.references()
    if any(reference.name.lstrip(".") == "Zeitwerk.Loader" for reference in references):
        declarations.append(note(AUTOLOADER, AUTOLOADER))
    return Facts(
        imports=tuple(calls.imports),
        references=tuple(references),
        declarations=() if extension in TEMPLATE_EXTENSIONS else tuple(dict.fromkeys(declarations)),
        notes=(*_headings(structure, extents, calls), *calls.class_names),
        probed=tuple(calls.probed),
        error_line=first_error_line(structure.root),
    )


def parse_mended(source: bytes) -> Node:
    """Parses a file, with what the grammar misreads overwritten if there are errors."""
    root = parse("ruby", source)
    if root.has_error and _FORWARDED.search(source):
        root = parse("ruby", _FORWARDED.sub(b"a", source))
    return root


def _constants(structure: FileStructure, extents: list[Extent], calls: Calls) -> Iterator[Declaration]:
    parents = {
        structure.scope_at(node.start_byte): SYNTAX.name_of(node.text or b"")
        for node in structure.nodes("reference.base")
    }
    holders = {extent.outer for extent in extents if extent.kind not in _METHODS}
    holders -= {extent.outer for extent in extents if extent.kind in _METHODS}
    for extent in extents:
        if extent.kind in _METHODS:
            continue
        kind = NAMESPACE if extent in holders else extent.kind
        if extent.scope and extent.scope in parents:
            kind = SUBCLASS
            yield ancestor(extent.scope, parents[extent.scope], _scope_around(extent))
        for name in extent.names:
            parts = full_name(_owner(extent), name).split("::")
            is_public = kind == NAMESPACE or (_scope_around(extent), name) not in calls.private_names
            yield Declaration(parts[-1], kind, SYNTAX.prefix + "::".join(parts[:-1]), public=is_public)
            # Rails makes a module of each folder, so `class A::B` may be the only sign of `A`.
            for at in range(max(len(parts) - name.count(".") - 1, 0), len(parts) - 1) if kind != ASSIGNED else ():
                yield Declaration(parts[at], NAMESPACE, SYNTAX.prefix + "::".join(parts[:at]), public=False)


def _methods(structure: FileStructure, extents: list[Extent], calls: Calls) -> Iterator[Declaration]:
    words = [node for node in structure.nodes("word") if node.text in (b"private", b"public", b"protected")][::-1]
    visibility: dict[str, str] = {}
    for extent in extents:
        while words and words[-1].start_byte < extent.start:
            word = words.pop()
            visibility[structure.scope_at(word.start_byte)] = text_of(word)
        if extent.kind in _METHODS:
            name, scope = extent.names[0], _scope_around(extent)
            if name == "const_missing":
                yield note(WILDCARD, _owner(extent))
            in_private_part = extent.kind == "method" and visibility.get(scope) == "private"
            if not in_private_part and (scope, name) not in calls.private_names:
                owner, separator = _owner(extent) or "Object", _METHODS[extent.kind]
                yield Declaration(name, "method", owner=owner, separator=separator)


def _headings(structure: FileStructure, extents: list[Extent], calls: Calls) -> Iterator[TypeHeading]:
    """The classes and modules with a parent, a mixin, or a method that only raises `NotImplementedError`."""
    bases, abstract = defaultdict(list), defaultdict(list)
    for node in structure.nodes("reference.base"):
        bases[structure.scope_at(node.start_byte)].append(SYNTAX.name_of(node.text or b""))
    for scope, name in calls.mixins:
        bases[scope].append(name)
    for extent in extents if b"NotImplementedError" in structure.source else ():
        if extent.kind in _METHODS and _UNIMPLEMENTED.match(structure.source, extent.start, extent.end):
            abstract[_scope_around(extent)].append(extent.names[0].rstrip("?!="))
    for scope in filter(None, dict.fromkeys([*bases, *abstract])):
        name = innermost(scope).rpartition("::")[2]
        yield TypeHeading(name, tuple(bases[scope]), tuple(abstract[scope]), scope=scope)


def _scope_around(extent: Extent) -> str:
    return (extent.outer.scope or "") if extent.outer else ""


def _owner(extent: Extent) -> str:
    return innermost(_scope_around(extent))
