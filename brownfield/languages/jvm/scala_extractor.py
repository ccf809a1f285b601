"""Reads a Scala file."""

from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.facts import WILDCARD, Declaration, Facts, Import
from brownfield.languages.jvm.details import SCALA, SUPERTYPE, OpenScopes, ScalaImport, Supertype
from brownfield.languages.jvm.extractor import MOST_HOMES, selections
from brownfield.languages.jvm.headings import headings
from brownfield.languages.names.lookup import enclosing
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import NAMESPACE
from brownfield.languages.parsing import first_error_line, line_of, text_of
from brownfield.patterns import regex

_NAMED = ("identifier", "operator_identifier", "arrow_renamed_identifier", "as_renamed_identifier")
_TYPE_NAME = regex(r"[\w.]*+")


def extract_scala(source: bytes) -> Facts:
    """The packages, imports, declarations and references of one file."""
    structure = FileStructure(SCALA, source)
    clauses = structure.nodes("import")
    imports = [entry for clause in clauses for entry in _imports(structure, clause)]
    packages = [
        extent.scope for extent in structure.extents if extent.scope and extent.kind == NAMESPACE and extent.names
    ]
    package = packages[-1] if packages else ""
    scopes = OpenScopes(tuple(packages), tuple(extent.scope for extent, _ in structure.declared() if extent.scope))
    declarations = [*_declarations(structure), *_inherited(structure, imports, {*scopes.packages, *scopes.types})]
    if error_line := first_error_line(structure.root):
        declarations.append(Declaration(WILDCARD, scope=SCALA.prefix + package, public=False))
    # An import changes what a name means from where it stands to the end of its block.
    changes = [offset for clause in clauses for offset in (clause.end_byte, (clause.parent or clause).end_byte)]
    references = (*structure.references(again_after=changes), *selections(structure))
    is_program = b"@main" in source and any(each.name == "main" and each.form == "type" for each in references)
    declared = tuple(dict.fromkeys(declarations))
    return Facts(
        tuple(imports),
        references,
        declared,
        package,
        error_line=error_line,
        is_program=is_program,
        notes=tuple(headings(structure, imports)),
        detail=scopes,
    )


def _imports(structure: FileStructure, clause: Node) -> Iterator[Import]:
    """One import for each selector of `import a.b.{C, D => E, _}, f.G`, or of an `export`."""
    paths: list[list[Node]] = [[]]
    for child in clause.children[1:]:
        if child.type == ",":
            paths.append([])
        elif child.is_named and not child.is_extra:
            paths[-1].append(child)
    line, scope = line_of(clause), structure.scope_at(clause.start_byte)
    last_line = (clause.parent or clause).end_point[0] + 1
    for *qualifier, last in filter(None, paths):
        prefix = [SCALA.name_of(part.text or b"") for part in qualifier]
        shadows = structure.hidden.get(("value", prefix[0].encode()), ()) if prefix and prefix[0][:1].islower() else ()
        if any(start <= clause.start_byte < end for start, end in shadows):
            prefix.insert(0, "this")  # the members of a parameter or field, and not of a package of that name
        selectors = last.named_children if last.type == "namespace_selectors" else [last]
        named = [_selected(each) for each in selectors if each.type in _NAMED]
        reach = ScalaImport(last_line, tuple(name for name, _ in named), clause.type == "export_declaration")
        for name, alias in named:
            yield Import(".".join([*prefix, name]), line, alias=alias, scope=scope, detail=reach)
        if any(each.type not in _NAMED and not each.is_extra for each in selectors):
            yield Import(".".join(prefix), line, form="wildcard", scope=scope, detail=reach)


def _selected(selector: Node) -> tuple[str, str]:
    name, alias = selector.child_by_field_name("name") or selector, selector.child_by_field_name("alias")
    return SCALA.name_of(name.text or b""), SCALA.name_of(alias.text or b"") if alias else ""


def _declarations(structure: FileStructure) -> Iterator[Declaration]:
    for extent, _ in structure.declared():
        outer = extent.outer or structure.file
        # At the top of a file, `private` means private to the package. A constructor is named `this`.
        is_hidden = ("private" in extent.modifiers and outer.type_name) or extent.names == ["this"]
        for name in () if is_hidden else extent.names:
            is_extension = outer.kind == NAMESPACE and outer is not structure.file and not outer.names
            yield structure.declaration(extent, name, "extension" if is_extension else "")
            if "implicit" in outer.modifiers and outer.kind == "class" and outer.outer and extent.kind == "function":
                yield Declaration(name, "extension", f"{SCALA.prefix}{outer.outer.scope}", public=False)


def _inherited(structure: FileStructure, imports: list[Import], open_scopes: set[str]) -> Iterator[Declaration]:
    """What gives a type more members than it declares: its supertypes, its self type and its exports."""
    named = {each.alias or each.module.rpartition(".")[2]: each.module for each in imports if each.form != "wildcard"}
    wildcards = [each.module for each in imports if each.form == "wildcard"][:MOST_HOMES]

    def supertype(written: str, scope: str) -> Declaration:
        head, dot, rest = written.partition(".")
        names = [named[head] + dot + rest] if head in named else [written, *(f"{at}.{written}" for at in wildcards)]
        homes = [home for home in enclosing(scope) if home in open_scopes or not home]
        candidates = [SCALA.qualify(home, name) for name in names for home in homes][:MOST_HOMES]
        return Declaration(
            SUPERTYPE, "supertype", SCALA.prefix + scope, public=False, detail=Supertype(tuple(candidates))
        )

    named_types = {extent.start for extent in structure.extents if extent.scope}
    for node in structure.nodes("supertype"):
        owner = node
        while owner.parent and not owner.type.endswith(("_definition", "_object", "_case", "instance_expression")):
            owner = owner.parent
        if owner.start_byte in named_types and (written := _TYPE_NAME.findall(text_of(node))[0]):
            yield supertype(written, structure.scope_at(node.start_byte))
    for entry in imports:
        if entry.detail_as(ScalaImport).is_export and entry.form == "wildcard":
            yield supertype(entry.module, entry.scope)
        elif entry.detail_as(ScalaImport).is_export:
            yield Declaration(entry.alias or entry.module.rpartition(".")[2], "alias", SCALA.prefix + entry.scope)
