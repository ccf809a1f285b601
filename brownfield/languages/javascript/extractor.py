"""What a JavaScript or TypeScript file imports and exports."""

from tree_sitter import Node, QueryCursor

from brownfield.languages.facts import Facts
from brownfield.languages.javascript.alias_tables import alias_declarations
from brownfield.languages.javascript.calls import composables_called, read_calls
from brownfield.languages.javascript.components import COMPONENT_EXTENSIONS, scripts_of, tags_of
from brownfield.languages.javascript.details import ERASED
from brownfield.languages.javascript.erased_imports import erased_positions
from brownfield.languages.javascript.exports import Exports
from brownfield.languages.javascript.headings import type_headings
from brownfield.languages.javascript.imports import Imports, read_comments
from brownfield.languages.javascript.syntax import Script, parse_script
from brownfield.languages.parsing import query


def extract(source: bytes, extension: str) -> Facts:
    """The facts of a script, or of the scripts in a component."""
    is_component = extension in COMPONENT_EXTENSIONS
    tags = list(tags_of(source)) if extension == "vue" else []
    source, extension, named_in_markup = scripts_of(source, extension) if is_component else (source, extension, [])
    script = parse_script(source, extension)
    statements = _top_level_statements(script)

    imports = Imports(script, named_in_markup)
    for statement in statements.get("import", ()):
        imports.read_statement(statement)
    if script.grammar != "javascript" and not is_component and "import" in statements:
        imports.mark(erased_positions(script, imports, statements["import"][-1].end_byte), ERASED)
    for statement in statements.get("ambient", ()):
        imports.read_ambient_module(statement)
    read_calls(script, imports)
    read_comments(script, imports)

    exports = Exports(script, imports, statements.get("definition", []))
    for statement in statements.get("export", ()):
        exports.read_statement(statement)
    exports.read_commonjs(statements.get("assignment", []))
    if is_component:
        exports.add_component()
    if script.root.has_error:
        imports.salvage()
        exports.add_unknown()

    references = [*tags, *composables_called(script)]
    defining = (each for kind in ("definition", "export", "assignment") for each in statements.get(kind, ()))
    return Facts(
        imports=imports.finish(),
        references=tuple(each for each in references if each.name not in imports.bindings),
        declarations=(*exports.finish(), *alias_declarations(script)),
        error_line=script.error_line,
        notes=tuple(type_headings(script, defining, imports.bindings)),
    )


def _top_level_statements(script: Script) -> dict[str, list[Node]]:
    names = ("javascript",) if script.grammar == "javascript" else ("javascript", "typescript")
    cursor = QueryCursor(query(script.grammar, *names))
    cursor.set_max_start_depth(1)
    return {
        capture: sorted(nodes, key=lambda node: node.start_byte)
        for capture, nodes in cursor.captures(script.root).items()
    }
