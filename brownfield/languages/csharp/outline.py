"""Outlines a C# file: its namespaces, types and members."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from brownfield.languages.csharp import outline_marks as marks
from brownfield.languages.csharp import razor
from brownfield.languages.csharp.branches import has_alternatives, trees_of
from brownfield.languages.csharp.details import SYNTAX
from brownfield.languages.csharp.outline_expressions import parts
from brownfield.languages.csharp.outline_statements import StatementReader
from brownfield.languages.outlines.expressions import NONE, Both, Declared, InstanceOf, TypeParameter
from brownfield.languages.outlines.records import Guard, Outline, Symbol, SymbolKind, Trait
from brownfield.languages.parsing import child_of_type, conditionals, first_error_line
from brownfield.patterns import regex

_TRAITS: dict[str, Trait] = {
    "static": "static",
    "const": "static",
    "abstract": "abstract",
    "override": "override",
    "async": "async",
}
_ACCESSIBLE = frozenset({"public", "protected", "internal"})
_TEST_ATTRIBUTE = regex(r"\b(?:Fact|Theory|Test|TestCase|TestMethod)\b")
# Attributes that make no source generator add a member which the code does not declare.
_INERT_ATTRIBUTE = regex(
    r"(?:.*\.)?(?:GeneratedRegex|LoggerMessage|LibraryImport|DllImport|Obsolete|Serializable|SuppressMessage|Debugger\w+"
    r"|UnconditionalSuppressMessage|MethodImpl|Requires\w+Code|Supported\w+|EditorBrowsable|ThreadStatic|Pure|Fact|Theory"
    r"|InlineData|Test|TestCase|TestMethod|ExcludeFromCodeCoverage|Json(?:Ignore|Property\w*|Converter))(?:Attribute)?"
)
_FILE_NAMESPACE = "file_scoped_namespace_declaration"


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a C# file, with the code in every branch of its `#if`s."""
    if extension in razor.EXTENSIONS:
        code = razor.translate(source, extension)
        outline = read_outline(code.csharp, "cs")
        outline.error_line = code.error_line
        return outline
    first, *others = trees_of(source)
    return CSharpReader(source, others[0] if others else None).read_file(first)


class CSharpReader(StatementReader):
    """Reads C#'s declarations. `alternative` is the tree of the `#else` branches, where they need one of their own."""

    def __init__(self, source: bytes, alternative: Node | None) -> None:
        super().__init__(source)
        self._alternative = alternative
        self._receiver: Node | None = None  # that of the enclosing `extension` block

    def read_file(self, root: Node) -> Outline:
        """The outline of the file whose tree is `root`."""
        self.outline.error_line = first_error_line(root) or first_error_line(self._alternative or root)
        self.outline.guards = [Guard(first, last, marks.IF + test) for first, last, test in conditionals(self.source)]
        self.scopes.open("function")
        self._members(root)
        self.scopes.close()
        return self.outline

    # Namespaces and the lists of members

    def _members(self, body: Node | None) -> None:
        for member in self._with_alternatives(body) if body else ():
            self.body(member)

    def _with_alternatives(self, body: Node) -> list[Node]:
        """The declarations in a body, and as their overloads those that differ where the `#else` branches hold."""
        members = [each for each in parts(body) if each != body.child_by_field_name("name")]
        other = _same_in(self._alternative, body) if body.parent else self._alternative
        by_start = {each.start_byte: each for each in members}
        for each in parts(other):
            twin, inner = by_start.get(each.start_byte), each.child_by_field_name("body")
            if twin and (each.type == _FILE_NAMESPACE or (inner and inner.type.endswith("declaration_list"))):
                continue  # its own members are compared when it is read
            is_same = twin and twin.end_byte == each.end_byte and not has_alternatives(each.text or b"")
            if not is_same and other and each != other.child_by_field_name("name"):
                members.append(each)
        return members

    def on_namespace_declaration(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        with self.declaring(node, name, "namespace", ["unlisted"], text=SYNTAX.name_of(self.text(name).encode())):
            self._members(body or node)

    on_file_scoped_namespace_declaration = on_namespace_declaration

    def on_using_directive(self, node: Node) -> None:
        alias, inner = node.child_by_field_name("name") if child_of_type(node, "=") else None, parts(node)
        if not inner or not (alias or child_of_type(node, "static")):
            return
        target = self.written(inner[-1])
        # The resolver knows an alias's target by name only, which leaves out type arguments and tuples.
        if alias and self.text(inner[-1]).endswith((">", ")", "]")):
            self.scopes.define(self.spelled(alias), target, "type")
            self.scopes.define(self.spelled(alias), target, "value")

    # What all declarations share

    @contextmanager
    def _declaration(
        self, node: Node, name: Node | None, kind: SymbolKind, text: str = "", body: Node | None = None
    ) -> Iterator[Symbol]:
        """Declares a symbol with its modifiers, attributes and type parameters."""
        owner = self.symbols[self.inside] if self.inside != NONE else None
        words = [self.text(each) for each in node.named_children if each.type == "modifier"]
        explicit = child_of_type(node, "explicit_interface_specifier")
        traits = [_TRAITS[word] for word in words if word in _TRAITS]
        is_internal = {"private", "protected"} <= {*words} or ("internal" in words and "protected" not in words)
        traits += ["internal"] if is_internal else []
        traits += ["by arity"] if kind == "type" else []
        if owner and "interface" in owner.traits:
            traits += ["private"] if "private" in words else []
            traits += ["abstract"] if kind != "type" and _is_bodiless(node, words) else []
        elif "file" in words or (owner and owner.kind == "type" and not explicit and _ACCESSIBLE.isdisjoint(words)):
            traits.append("private")
        with self.declaring(
            node, name, kind, dict.fromkeys(traits), text=text or self.spelled(name), body=body
        ) as symbol:
            symbol.modifiers = ("partial",) * ("partial" in words) + (marks.EXPLICIT,) * bool(explicit)
            self._type_parameters(node)
            self._attributes(node, symbol if kind == "type" else owner)
            if explicit:
                self.written(explicit.children[0])
            if self._receiver and self._receiver.parent and kind != "function":
                self._type_parameters(self._receiver.parent)
                symbol.bases = (self.written(self._receiver.child_by_field_name("type")),)
                symbol.modifiers += (marks.EXTENSION,)
                self.designate(self._receiver.child_by_field_name("name"), symbol.bases[0], NONE)
            yield symbol

    def _attributes(self, node: Node, holder: Symbol | None) -> None:
        for listed in node.named_children:
            for each in parts(listed) if listed.type == "attribute_list" else ():
                self.visit(each)
                name = self.text(each.child_by_field_name("name"))
                if _TEST_ATTRIBUTE.fullmatch(name):
                    self.symbols[self.inside].traits += ("test",)
                if name and holder and "partial" in holder.modifiers and not _INERT_ATTRIBUTE.fullmatch(name):
                    holder.modifiers += (marks.ANNOTATED,) * (marks.ANNOTATED not in holder.modifiers)

    def _type_parameters(self, node: Node) -> None:
        declared: dict[str, TypeParameter] = {}
        for each in parts(child_of_type(node, "type_parameter_list")):
            name = self.spelled(each.child_by_field_name("name"))
            declared[name] = self.type_parameter(name)
            self.scopes.define(name, self.symbols[self.inside].type_parameters[-1], hoisted=True)
            self.visit(child_of_type(each, "attribute_list"))
        for clause in node.named_children:
            if clause.type == "type_parameter_constraints_clause" and (inner := parts(clause)):
                written = (self.written(each.child_by_field_name("type")) for each in inner[1:])
                bounds = tuple(each for each in written if each != NONE)
                if bounds and (parameter := declared.get(self.spelled(inner[0]))):
                    parameter.bound = bounds[0] if len(bounds) == 1 else self.add(Both(bounds))

    # Types

    def on_class_declaration(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        keywords = tuple(each.type for each in node.children if each.type in ("struct", "enum", "record"))
        with self._declaration(node, name, "type") as symbol:
            symbol.modifiers += keywords
            symbol.traits += ("interface", "abstract") if node.type == "interface_declaration" else ()
            bases, listed = parts(child_of_type(node, "base_list")), child_of_type(node, "parameter_list")
            written = (each.child_by_field_name("type") if each.type.startswith("primary") else each for each in bases)
            types = tuple(self.written(each) for each in written if each and each.type != "argument_list")
            symbol.bases = () if "enum" in keywords else types
            if listed:
                self._primary_constructor(node, listed, bases, is_record="record" in keywords)
            self._members(body)

    on_struct_declaration = on_interface_declaration = on_record_declaration = on_class_declaration
    on_enum_declaration = on_class_declaration

    def _primary_constructor(self, node: Node, listed: Node, bases: list[Node], *, is_record: bool) -> None:
        name = node.child_by_field_name("name")
        with self.declaring(listed, name, "constructor", text=self.spelled(name)) as symbol:
            symbol.modifiers, symbol.first_line = (marks.PRIMARY,), symbol.line
            self.parameters(listed)
            for each in bases[:2]:
                if arguments := each if each.type == "argument_list" else child_of_type(each, "argument_list"):
                    self.call_with(self.name(each, space=None, text="base"), parts(arguments))
        members = set(self._member_names(node.child_by_field_name("body")))
        nodes = [each for each in listed.named_children if each.type == "parameter"]
        for at, parameter in enumerate(symbol.parameters):
            if parameter.name in members:
                continue
            written = self.standard("Array", parameter.type) if parameter.passing == "rest" else parameter.type
            if is_record:
                whole = nodes[at] if at < len(nodes) else listed
                with self.declaring(whole, whole.child_by_field_name("name"), "field", text=parameter.name) as field:
                    field.type = written
            else:
                self.local(parameter.name, written)

    def _member_names(self, body: Node | None) -> Iterator[str]:
        for member in parts(body):
            for each in parts(child_of_type(member, "variable_declaration")) or [member]:
                yield self.spelled(each.child_by_field_name("name"))

    def on_delegate_declaration(self, node: Node) -> None:
        with self._declaration(node, node.child_by_field_name("name"), "type") as symbol:
            symbol.modifiers += ("delegate",)
            symbol.type = self.written(node.child_by_field_name("type"))
            self.parameters(node.child_by_field_name("parameters"))

    def on_extension_declaration(self, node: Node) -> None:
        self._receiver = child_of_type(node, "receiver_parameter")
        self._members(child_of_type(node, "extension_body"))
        self._receiver = None

    # Members

    def on_enum_member_declaration(self, node: Node) -> None:
        name, owner = node.child_by_field_name("name"), self.inside
        with self.declaring(node, name, "field", ["static"], text=self.spelled(name)) as symbol:
            self._attributes(node, None)
            symbol.value = self.on_this(node) if owner != NONE else NONE
            self.field(node, "value")

    def on_field_declaration(self, node: Node) -> None:
        declaration = child_of_type(node, "variable_declaration")
        for each in parts(declaration):
            if declaration and each.type == "variable_declarator":
                with self._declaration(node, each.children[0], "field", body=child_of_type(each, "=")) as symbol:
                    symbol.type = self.written(declaration.child_by_field_name("type"))
                    self.expect(self.initial_value(each), InstanceOf(symbol.type))

    on_event_field_declaration = on_field_declaration

    def on_property_declaration(self, node: Node) -> None:
        listed, value = node.child_by_field_name("accessors"), node.child_by_field_name("value")
        name, is_indexer = node.child_by_field_name("name"), node.type == "indexer_declaration"
        kind: SymbolKind = "field" if _is_bodiless(node, []) and not is_indexer else "method"
        text = marks.INDEXER if is_indexer else ""
        with self._declaration(node, name or child_of_type(node, "this"), kind, text, listed or value) as symbol:
            symbol.traits += ("property",) if kind == "method" and not is_indexer else ()
            symbol.type = self.written(node.child_by_field_name("type"))
            self.parameters(node.child_by_field_name("parameters"))
            for accessor in parts(listed):
                self.scopes.open()
                self.local("field", symbol.type)
                if not child_of_type(accessor, "get"):
                    self.local("value", symbol.type)
                self.visit(child_of_type(accessor, "attribute_list"))
                self.function_body(accessor.child_by_field_name("body"))
                self.scopes.close()
            self.expect(self.body(value), InstanceOf(symbol.type))

    on_indexer_declaration = on_event_declaration = on_property_declaration

    def on_method_declaration(self, node: Node) -> None:
        self._function(node, node.child_by_field_name("name"), "method")

    def on_constructor_declaration(self, node: Node) -> None:
        self._function(node, node.child_by_field_name("name"), "constructor")

    def on_destructor_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self._function(node, name, "method", f"~{self.spelled(name)}")

    def on_operator_declaration(self, node: Node) -> None:
        name = (
            node.child_by_field_name("operator") or child_of_type(node, "implicit") or child_of_type(node, "explicit")
        )
        self._function(node, name, "method")

    on_conversion_operator_declaration = on_operator_declaration

    def on_local_function_statement(self, node: Node) -> None:
        position = len(self.symbols)
        self._function(node, node.child_by_field_name("name"), "function")
        self.scopes.define(self.symbols[position].name, self.add(Declared(position)), hoisted=True)

    def _function(self, node: Node, name: Node | None, kind: SymbolKind, text: str = "") -> None:
        initializer, body = child_of_type(node, "constructor_initializer"), node.child_by_field_name("body")
        with self._declaration(node, name, kind, text, initializer or body) as symbol:
            symbol.type = self.written(node.child_by_field_name("returns") or node.child_by_field_name("type"))
            self.parameters(node.child_by_field_name("parameters"))
            if initializer and (word := child_of_type(initializer, "base") or child_of_type(initializer, "this")):
                self.call_with(self.name(word, space=None), parts(child_of_type(initializer, "argument_list")))
            self.function_body(body)


def _is_bodiless(node: Node, modifiers: list[str]) -> bool:
    """Whether a member has no code. A static field of an interface has none to supply either, so it does not count."""
    value = node.child_by_field_name("value")
    if node.child_by_field_name("body") or (value and value.type == "arrow_expression_clause"):
        return False
    has_code = any(each.child_by_field_name("body") for each in parts(node.child_by_field_name("accessors")))
    return not has_code and "static" not in modifiers and "const" not in modifiers


def _same_in(tree: Node | None, body: Node) -> Node | None:
    """The body that opens at the same place in another tree."""
    brace = tree.descendant_for_byte_range(body.start_byte, body.start_byte + 1) if tree else None
    return brace.parent if brace and brace.parent and brace.parent.type == body.type else None
