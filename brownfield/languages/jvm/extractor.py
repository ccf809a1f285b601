"""Reads a Java or Kotlin file, and hands a Scala file to its own extractor."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.facts import WILDCARD, Declaration, Facts, Import, Reference
from brownfield.languages.jvm.details import JAVA, KOTLIN, SCALA, SUPERTYPE, Receiver, Supertype
from brownfield.languages.jvm.grammar_gaps import as_written, error_line, parse_java, parse_kotlin
from brownfield.languages.jvm.headings import headings
from brownfield.languages.names.lookup import enclosing
from brownfield.languages.names.references import spelled_references
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import NAMESPACE, Extent
from brownfield.languages.parsing import line_of, text_of
from brownfield.patterns import regex

_QUALIFIED_NAME = regex(r"(?<![@\w])[\w$][\w$.]*+")
_JVM_NAME = regex(r'JvmName\s*+\(\s*+(?:name\s*+=\s*+)?"([^"]*+)"')
_CALL_FOLLOWS = regex(rb"[ \t]*+[({<]")
_DOT = ord(".")
_VISIBILITIES = frozenset({"public", "protected", "private", "internal"})
_COMMENT = regex(r"//.*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?")
_IMPORT = regex(
    r"import\s*+(static\s++)?((?:[\w$]++|`[^`]*+`|\*)(?:\s*+\.\s*+(?:[\w$]++|`[^`]*+`|\*))*+)(?:\s++as\s++(\S+))?"
)
# Comments that hold no other, as Kotlin's may, and the lines that can come before imports.
_PREAMBLE = rb"(?:\s++|//.*+|/\*(?:[^*/]++|\*(?!/)|/(?!\*))*+\*/|package [\w.]++;?|@file:[\w.]++(?:\(.*\)$)?)*+"
_NAME = rb"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+(?:\.\*)?"
_PLAIN_JAVA = regex(rb"%b((?:import (?:static )?%b;\n++)*+)" % (_PREAMBLE, _NAME), re.MULTILINE)
_PLAIN_KOTLIN = regex(rb"%b((?:import %b\n++(?=\w|[/@]|\Z))*+)" % (_PREAMBLE, _NAME), re.MULTILINE)
# Every supertype lists each wildcard import as a possible home, so their number is bounded.
MOST_HOMES = 64


def extract(source: bytes, extension: str) -> Facts:
    """The package, imports, declarations and references of one file."""
    if extension == "scala":
        from brownfield.languages.jvm.scala_extractor import extract_scala

        return extract_scala(source)
    is_java = extension == "java"
    plain_imports, source = _take_plain_imports(source, is_java=is_java)
    root, rescued = parse_java(source) if is_java else parse_kotlin(source, is_script=extension == "kts")
    structure = FileStructure(JAVA if is_java else KOTLIN, source, root)
    package = next((extent.scope or "" for extent in structure.extents if extent.kind == NAMESPACE), "")
    imports = (*plain_imports, *filter(None, (_read_import(node, source) for node in structure.nodes("import"))))
    first_error = error_line(root)
    # What a script declares is its own.
    declarations = [] if extension == "kts" else [*_declarations(structure), *_supertypes(structure, package, imports)]
    declarations += _facades(structure, package)
    if first_error:
        declarations.append(Declaration(WILDCARD, scope=JAVA.prefix + package, public=False))
    references = (*structure.references(), *rescued, *selections(structure))
    declared, notes = tuple(dict.fromkeys(declarations)), tuple(headings(structure, imports))
    return Facts(imports, references, declared, package, error_line=first_error, notes=notes)


def _declarations(structure: FileStructure) -> Iterator[Declaration]:
    for extent, _ in structure.declared():
        receiver = _receiver(extent)
        kind = "" if not receiver else "extension" if extent.kind == "function" else "extension_property"
        for name in () if "private" in extent.modifiers else extent.names:
            yield structure.declaration(extent, name, kind, Receiver(receiver) if receiver else None)


def _receiver(declaration: Extent) -> str:
    """The simple name of the type that a Kotlin extension extends."""
    for word in declaration.modifiers:
        if word not in _VISIBILITIES:
            name = _QUALIFIED_NAME.search(word)
            return name[0].rstrip(".").rpartition(".")[2] if name else "Function"
    return ""


def _supertypes(structure: FileStructure, package: str, imports: tuple[Import, ...]) -> Iterator[Declaration]:
    imported = {
        entry.alias or entry.module.rpartition(".")[2]: entry.module for entry in imports if entry.form != "wildcard"
    }
    wildcards = [entry.module for entry in imports if entry.form == "wildcard"]
    for node in structure.nodes("supertype"):
        if written := _QUALIFIED_NAME.search(as_written(node, structure.source)):
            scope = structure.scope_at(node.start_byte)
            head, dot, rest = written[0].partition(".")
            homes = [*(home for home in enclosing(scope)[1:] if len(home) >= len(package)), *wildcards]
            names = [JAVA.qualify(home, written[0]) for home in homes[:MOST_HOMES]] + [written[0]] * bool(dot)
            supertype = Supertype((imported[head] + dot + rest,) if head in imported else tuple(names))
            yield Declaration(SUPERTYPE, "supertype", JAVA.prefix + scope, public=False, detail=supertype)
    if any(entry.module.startswith("lombok") for entry in imports):
        # Lombok generates members, which are as hard to see as those of a library's supertype.
        scopes = (JAVA.prefix + extent.scope for extent, _ in structure.declared() if extent.scope)
        yield from (Declaration(SUPERTYPE, "supertype", scope, public=False) for scope in scopes)


def _facades(structure: FileStructure, package: str) -> list[Declaration]:
    """`@file:JvmName("Texts")` names the class through which Java reaches a Kotlin file's functions."""
    names = [name for node in structure.nodes("file_annotation") for name in _JVM_NAME.findall(text_of(node))]
    return [Declaration(name, "facade", JAVA.prefix + package) for name in names]


def selections(structure: FileStructure) -> list[Reference]:
    """The `b` of `a.b`, which may be an extension unless the file has a declaration of that name."""
    source, is_scala = structure.source, structure.syntax is SCALA
    first_uses: dict[tuple[bytes, str, str], int] = {}
    for start, end in sorted([node.byte_range for node in structure.captures.get("selected", ())]):
        is_call = source[start - 1] != _DOT or _CALL_FOLLOWS.match(source, end)
        form = "selected_call" if is_call else "selected_value"
        first_uses.setdefault((source[start:end], form, structure.scope_at(start) if is_scala else ""), start)
    own = {name for extent in structure.extents for name in extent.names} if first_uses else set()
    return [reference for reference in spelled_references(KOTLIN, source, first_uses) if reference.name not in own]


def _take_plain_imports(source: bytes, *, is_java: bool) -> tuple[list[Import], bytes]:
    """The first run of imports in their usual spelling, and the source with those lines left empty.

    They are a large part of a short file's tree, and are read far sooner as lines.
    """
    header = (_PLAIN_JAVA if is_java else _PLAIN_KOTLIN).match(source)
    assert header
    start, end = header.span(1)
    lines = header[1].decode().split("\n")
    imports = [
        _import(text.rpartition(" ")[2].rstrip(";"), line, is_static=text.startswith("import static "))
        for line, text in enumerate(lines, source.count(b"\n", 0, start) + 1)
        if text
    ]
    return imports, source[:start] + b"\n" * (len(lines) - 1) + source[end:]


def _read_import(node: Node, source: bytes) -> Import | None:
    """The import that a node of the syntax tree holds, however it is laid out."""
    parts = _IMPORT.match(_COMMENT.sub(" ", source[node.start_byte : node.end_byte].decode("utf-8", "replace")))
    if not parts:
        return None
    name, alias = ("".join(part.split()).replace("`", "").rstrip(";") for part in (parts[2], parts[3] or ""))
    return _import(name, line_of(node), is_static=bool(parts[1]), alias=alias)


def _import(name: str, line: int, *, is_static: bool, alias: str = "") -> Import:
    form = "wildcard" if name.endswith(".*") else "static" if is_static else ""
    return Import(name.removesuffix(".*"), line, form=form, alias=alias)
