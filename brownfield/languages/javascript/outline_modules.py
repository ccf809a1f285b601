"""The part of outlining JavaScript and TypeScript that reads imports, exports and namespaces."""

from tree_sitter import Node

from brownfield.languages.javascript import outline_words as words
from brownfield.languages.javascript.details import DEFAULT, REQUIRE
from brownfield.languages.javascript.outline_declarations import DeclarationReader
from brownfield.languages.javascript.outline_expressions import FUNCTION_VALUES
from brownfield.languages.outlines.expressions import NONE, Declared, Imported, Name
from brownfield.languages.outlines.records import Symbol
from brownfield.languages.parsing import parts
from brownfield.patterns import regex

_COMMONJS_TARGET = regex(rb"module\.exports|(?:module\.)?exports\.([\w$]+)")
_IMPORT_TAG = regex(rb"""@import\s+\{([^{}@]*)\}[\s*]*from\s*['"]([^'"\n]+)['"]""")
_RENAMING = regex(rb"([\w$]+)(?:\s+as\s+([\w$]+))?")


class ModuleReader(DeclarationReader):
    """Reads what joins a file to others."""

    def __init__(self, source: bytes, *, is_typescript: bool) -> None:
        super().__init__(source, is_typescript=is_typescript)
        self.exports = self.outline.exports
        self._exported_locals: list[tuple[str, Name]] = []
        self._is_commonjs = False

    def finish(self) -> None:
        for exported, mention in self._exported_locals:
            mention.definition = self.exports[exported] = self.top_level.get(mention.name, NONE)
        self._restore_imports()
        if self.is_checked:
            self.exports[words.CHECKED] = NONE
        if not self.is_module:
            self.exports[words.GLOBAL_SCRIPT] = NONE
        elif not self._is_commonjs:
            self._mark_private()

    def _restore_imports(self) -> None:
        """In a file that the grammar misread, each `import("x")` was parsed as a name."""
        for waiting in self.scopes.waiting.values():
            for text, uses in waiting.items():
                if uses and text.startswith("import(") and text.endswith(")"):
                    module = self.add(Imported(text[len("import(") : -1].strip()[1:-1]))
                    for use in uses:
                        self.expressions[use] = Name(text, 0, NONE, definition=module)

    def _mark_private(self) -> None:
        offered = (self.expressions[each] for each in self.exports.values() if each != NONE)
        public = set()
        for each in offered:
            if isinstance(each, Name | Declared):
                public.add(each.name if isinstance(each, Name) else self.symbols[each.symbol].name)
        for symbol in self.symbols:
            if symbol.owner == NONE and symbol.name and symbol.name not in public and symbol.kind != "namespace":
                symbol.traits += ("private",)

    # Imports

    def on_import_statement(self, node: Node) -> None:
        self.is_module = self.is_module or self.scopes.depth == 1
        module = self.text(node.child_by_field_name("source"))[1:-1]
        for clause in node.named_children:
            if clause.type == "import_require_clause":
                required = Imported(self.text(clause.child_by_field_name("source"))[1:-1], "", REQUIRE)
                self._import(clause.children[0], required)
            for part in clause.named_children if clause.type == "import_clause" else ():
                if part.type == "identifier":
                    self._import(part, Imported(module, DEFAULT), part)
                elif part.type == "namespace_import":
                    self._import(part.children[-1], Imported(module))
                for specifier in part.named_children if part.type == "named_imports" else ():
                    if name := specifier.child_by_field_name("name"):
                        self._import(specifier.children[-1], Imported(module, self.key_text(name)), name)

    def _import(self, local: Node, imported: Imported, mention: Node | None = None) -> None:
        position = self.add(imported)
        self.define(self.text(local), position, "value", "type")
        if mention:
            self.imported(mention, position)

    def on_import_alias(self, node: Node) -> None:
        name, *original = parts(node)
        self.define(self.text(name), self.visit(original[0] if original else None), "value", "type")

    def on_comment(self, node: Node) -> None:
        """Reads JSDoc's `@import`, and a `@typedef` with its properties."""
        if self.is_typescript or not self.source.startswith(b"/**", node.start_byte):
            return
        for tag in _IMPORT_TAG.finditer(self.source, node.start_byte, node.end_byte):
            for name, alias in _RENAMING.findall(tag[1]):
                imported = Imported(tag[2].decode("utf-8", "replace"), name.decode())
                self.define((alias or name).decode(), self.add(imported), "type")
        if self.source.find(b"@typedef", node.start_byte, node.end_byte) < 0:
            return
        outer = self.inside
        for word, name, written in self.doc_tags(node.start_byte, node.end_byte, node.start_point[0] + 1):
            line = written.line
            if word == "typedef" and name:
                declared = self.add(Declared(len(self.symbols)))
                self.define(name, declared, "type")
                self.exports.setdefault(name, declared)
                is_object = written.text.strip().lower() == b"object"
                symbol = Symbol(
                    name, "type", outer, line, line, line, ("interface", "open") if is_object else ("alias",)
                )
                self.inside = len(self.symbols)
            elif word in ("property", "prop") and name.isidentifier() and self.inside != outer:
                symbol = Symbol(name, "field", self.inside, line, line, line, ("optional",))
                self.symbols[self.inside].last_line = line
            else:
                continue
            self.symbols.append(symbol)
            symbol.type = NONE if "interface" in symbol.traits else self.doc_type(written)
        self.inside = outer

    # Exports

    def on_export_statement(self, node: Node) -> None:
        is_top = self.scopes.depth == 1
        exports = self.exports if is_top else {}
        self.is_module = self.is_module or is_top
        keywords = {child.type: child for child in node.children}
        if "decorator" in keywords:
            self.decorators(node)
        source = node.child_by_field_name("source")
        if declaration := node.child_by_field_name("declaration"):
            earlier = len(self.defined_in_order)
            self.visit(declaration)
            for name in self.defined_in_order[earlier:]:
                exports.setdefault(DEFAULT if "default" in keywords else name, self.top_level[name])
        elif value := node.child_by_field_name("value"):
            exports[DEFAULT] = self._exported_value(node, None, value)
        elif "=" in keywords and parts(node):
            exports[DEFAULT] = exports[words.WHOLE_MODULE] = self._exported_value(node, None, parts(node)[-1])
        for specifier in parts(keywords["export_clause"]) if "export_clause" in keywords else ():
            if local := specifier.child_by_field_name("name"):
                exported = self.key_text(specifier.children[-1])
                if source:
                    exports[exported] = self.add(Imported(self.text(source)[1:-1], self.key_text(local)))
                    self.imported(local, exports[exported])
                elif is_top and isinstance(mention := self.expressions[self.imported(local, NONE)], Name):
                    self._exported_locals.append((exported, mention))

    def _exported_value(self, whole: Node, name: Node | None, value: Node) -> int:
        """Reads what is exported as a value. Unless it is only a name, it is a symbol, by default called `default`."""
        if value.type in ("identifier", "assignment_expression") or self.source.startswith(
            b"require(", value.start_byte
        ):
            return self.visit(value)
        is_declaration = value.type in FUNCTION_VALUES or value.type == "class"
        name = name or (value.child_by_field_name("name") if is_declaration else None)
        text, position = self.text(name) or DEFAULT, len(self.symbols)
        if value.type == "class":
            self.read_class(whole, value, name, text)
        elif is_declaration:
            self.function(whole, value, name, text=text)
        else:
            with self.declaring(whole, name, "variable", text=text, body=value) as symbol:
                symbol.value = self.visit(value)
        return self.add(Declared(position))

    def commonjs_export(self, node: Node, left: Node, right: Node) -> int | None:
        """Reads an assignment to `module.exports` or to one of its members. None if it is any other."""
        target = _COMMONJS_TARGET.fullmatch(self.source, left.start_byte, left.end_byte)
        if target is None:
            return None
        self.is_module = self._is_commonjs = True
        if self.scopes.depth > 1 or right.type in ("unary_expression", "undefined"):  # `void 0` only reserves a name
            value = self.visit(right)
        elif target[1] or right.type != "object":
            value = self._exported_value(node, left.children[-1] if target[1] else None, right)
        else:
            value = self._exported_object(right)
        if target[1]:
            self.exports[target[1].decode()] = value
        else:
            self.exports[DEFAULT] = self.exports[words.WHOLE_MODULE] = value
        return value

    def _exported_object(self, node: Node) -> int:
        """In `module.exports = { total }`, the export is the function itself, not a field that holds it."""
        literal = len(self.symbols)
        value = self.visit(node)
        for position in range(literal + 1, len(self.symbols)):
            member = self.symbols[position]
            if member.owner == literal and member.name:
                is_name = (
                    member.kind == "field" and member.value != NONE and type(self.expressions[member.value]) is Name
                )
                self.exports[member.name] = member.value if is_name else self.add(Declared(position))
        return value

    # Namespaces

    def on_internal_module(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        if name and name.type == "string":
            self._namespace(node, [self.text(name)], node.child_by_field_name("body"), words.AMBIENT_MODULE)
        else:
            self._namespace(node, self.text(name).split("."), node.child_by_field_name("body"))

    on_module = on_internal_module

    def on_ambient_declaration(self, node: Node) -> None:
        if node.child_count > 2 and node.children[1].type == "global":
            self._namespace(node, [words.GLOBAL], node.children[-1], words.AMBIENT_MODULE)
        else:
            self._on_children(node)

    def _namespace(self, node: Node, names: list[str], body: Node | None, *modifiers: str) -> None:
        if not modifiers:
            self.define(names[0], self.add(Declared(len(self.symbols))), "value", "type")
        outer = self.outermost_depth
        with self.declaring(node, None, "namespace", ["unlisted"] if modifiers else [], text=names[0]) as symbol:
            symbol.modifiers, self.outermost_depth = modifiers, self.scopes.depth
            if len(names) > 1:
                self._namespace(node, names[1:], body)
            elif body:
                self._on_children(body)
        self.outermost_depth = outer
