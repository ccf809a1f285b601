"""The part of outlining JavaScript and TypeScript that reads written types, in the code and in JSDoc comments."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from brownfield.languages.javascript.outline_words import CALL_SIGNATURE, GUARDS, INDEX_SIGNATURE, QUOTE
from brownfield.languages.outlines.expressions import (
    NONE,
    Both,
    Declared,
    Either,
    Generic,
    InstanceOf,
    Member,
    Name,
    SelfReference,
    Standard,
    Tuple,
    TypeOf,
    TypeParameter,
)
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.outlines.records import Guard, Symbol, SymbolKind, Trait
from brownfield.languages.parsing import parse, parts
from brownfield.patterns import regex

_PREDEFINED = {"string": "String", "never": "null", "unknown": "any", "object": "any"}
_KEYWORD_TRAITS: dict[str, Trait] = {
    **dict.fromkeys(("get", "set"), "property"),
    "static": "static",
    "abstract": "abstract",
    "async": "async",
    "override_modifier": "override",
    "?": "optional",
}
_AFTER_DOC = regex(rb"\*/\s*(?:export\s+(?:default\s+)?)?(?:(?:const|let|var)\s+)?\Z")
_FARTHEST_DOC = 80
_DOC_TAG = regex(rb"@(\w+)[ \t]*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}[ \t]*\[?([\w$.]*)")
# Closure's marks for nullable, optional and repeated types, its `Array.<T>`, and the stars that start a line.
_DOC_MARKS = regex(rb"\A[?!]|\A\.\.\.|[=?]\Z|\.(?=<)|(?<=\n)[ \t]*\*")


class DocType(NamedTuple):
    """The text of a type in a JSDoc comment."""

    text: bytes
    line: int


class TypeReader(Reader, ABC):
    """Reads TypeScript's types, and the members of interfaces."""

    TYPE_NAMES = frozenset({"type_identifier"})

    def __init__(self, source: bytes, *, is_typescript: bool) -> None:
        super().__init__(source)
        self.is_typescript = is_typescript
        self.has_doc_types = not is_typescript and b"/**" in source and _DOC_TAG.search(source) is not None
        self._standard_types: dict[str, int] = {}
        self._inferred: dict[str, int] = {}  # what `infer` declares for the whole of the conditional type around it

    @abstractmethod
    def heading(self, node: Node, symbol: Symbol, documented: dict[str, DocType] | None = None) -> None:
        """Reads the type parameters, parameters and result of the open function."""

    def plain_type(self, name: str) -> int:
        """A standard type that takes no arguments."""
        if name not in self._standard_types:
            self._standard_types[name] = self.add(Standard(name))
        return self._standard_types[name]

    def add_symbol(
        self, node: Node, name: str, kind: SymbolKind, traits: tuple[Trait, ...] = (), type: int = NONE
    ) -> Symbol:
        """Adds a symbol that users never see, and that needs no scope."""
        line = node.start_point[0] + 1
        symbol = Symbol(name, kind, self.inside, line, line, line, traits, type)
        self.symbols.append(symbol)
        return symbol

    def key_text(self, key: Node) -> str:
        """A member's name, without quotes. A computed one keeps its brackets."""
        if key.type == "computed_property_name":
            self.children(key)
        return self.text(key)[1:-1] if key.type == "string" else self.text(key)

    def member_traits(self, node: Node) -> list[Trait]:
        """What the keywords around a member's name say of it."""
        traits: list[Trait] = []
        for child in node.children:
            word = child.type
            if word in _KEYWORD_TRAITS:
                traits.append(_KEYWORD_TRAITS[word])
            elif word == "private_property_identifier" or (
                word == "accessibility_modifier" and self.text(child) == "private"
            ):
                traits.append("private")
            elif word == "static get":
                traits += ("static", "property")
        return traits

    # Types

    def on_type_annotation(self, node: Node) -> int:
        return self._on_wrapper(node)

    on_opting_type_annotation = on_omitting_type_annotation = on_adding_type_annotation = on_type_annotation
    on_parenthesized_type = on_readonly_type = on_optional_type = on_constraint = on_default_type = on_type_annotation
    on_flow_maybe_type = on_type_annotation

    def on_predefined_type(self, node: Node) -> int:
        word = self.text(node)
        return self.plain_type(_PREDEFINED.get(word, word))

    def on_literal_type(self, node: Node) -> int:
        text = self.text(node)
        if text[0] in "'\"":
            return self.plain_type(QUOTE + text[1:-1])
        return self.plain_type({"n": "null", "u": "null", "t": "boolean", "f": "boolean"}.get(text[0], "number"))

    def on_template_literal_type(self, node: Node) -> int:
        self.children(node)
        return self.plain_type("String")

    def on_index_type_query(self, node: Node) -> int:
        self.children(node)
        return self.plain_type("PropertyKey")

    def on_this_type(self, node: Node) -> int:
        return self.add(SelfReference(self.inside))

    def on_nested_type_identifier(self, node: Node) -> int:
        holder, name = node.children[0], node.children[-1]
        return self.member(self.visit(holder), name, "type" if node.type == "nested_type_identifier" else "value")

    on_nested_identifier = on_nested_type_identifier

    def on_generic_type(self, node: Node) -> int:
        return self.add(Generic(self.visit(node.children[0]), tuple(self.children(node.children[-1]))))

    def on_array_type(self, node: Node) -> int:
        return self.array_of(self.visit(node.children[0]))

    def array_of(self, element: int) -> int:
        """The type of an array whose elements have a written type."""
        return self.add(Generic(self.plain_type("Array"), (element,)))

    def on_union_type(self, node: Node) -> int:
        joiner, members = node.type, []
        while node.type == joiner and (inner := parts(node)):  # a long union is a deep tree
            node, *others = inner
            members += others
        types = tuple(self.visit(each) for each in (node, *reversed(members)) if each.type != joiner)
        return self.add(Either(types) if joiner == "union_type" else Both(types))

    on_intersection_type = on_union_type

    def on_tuple_type(self, node: Node) -> int:
        items, is_open = [], False
        for each in parts(node):
            is_rest = self.source.startswith(b"...", each.start_byte)
            item = self.visit(each.children[-1] if is_rest or each.type.endswith("_parameter") else each)
            items.append(self.standard("IndexedAccess", item, self.plain_type("number")) if is_rest else item)
            is_open = is_open or is_rest
        return self.array_of(self.add(Either(tuple(items)))) if is_open else self.add(Tuple(tuple(items)))

    def on_lookup_type(self, node: Node) -> int:
        subject, index = parts(node)[0], parts(node)[-1]
        holder = self.visit(subject)
        if index.type == "literal_type" and self.text(index)[0] in "'\"":
            self.member(self.add(InstanceOf(holder)), index, text=self.text(index)[1:-1])
        return self.standard("IndexedAccess", holder, self.visit(index))

    def on_type_query(self, node: Node) -> int:
        return self.add(TypeOf(self._on_wrapper(node)))

    def on_conditional_type(self, node: Node) -> int:
        """Either branch, since which one holds is not worked out."""
        outer, self._inferred = self._inferred, {}
        self.scopes.open()
        branches = tuple(self.children(node)[2:])
        for name, position in self._inferred.items():
            self.scopes.define(name, position, "type", hoisted=True)
        self._inferred = outer
        self.scopes.close()
        return self.add(Either(branches))

    def on_infer_type(self, node: Node) -> int:
        name, *bound = parts(node)
        position = self.add(TypeParameter(self.text(name), self.visit(bound[0]) if bound else NONE))
        self._inferred[self.text(name)] = position
        return position

    def type_parameters(self, node: Node | None) -> None:
        """Reads the type parameters of the open symbol."""
        for each in parts(node) if node else ():
            parameter = self.type_parameter(self.text(each.child_by_field_name("name")))
            if each.child_count > 1:
                parameter.bound, parameter.default = self.field(each, "constraint"), self.field(each, "value")

    def result(self, node: Node | None, symbol: Symbol) -> None:
        """Reads what the open function is written to return, which may be a fact about one of its parameters."""
        predicate = node
        while predicate and predicate.type in ("type_predicate_annotation", "asserts_annotation", "asserts"):
            predicate = predicate.children[-1]
        if predicate is None or predicate.type != "type_predicate":
            symbol.type = self.visit(node) if predicate is node else self.plain_type("null")
            return
        names, subject = [each.name for each in symbol.parameters], self.text(predicate.children[0])
        symbol.modifiers += (f"{GUARDS}{names.index(subject) if subject in names else subject}",)
        symbol.type, symbol.value = self.plain_type("boolean"), self.field(predicate, "type")

    def on_function_type(self, node: Node) -> int:
        with self.declaring(node, None, "function") as symbol:
            self.heading(node, symbol)
            return self.add(Declared(self.inside))

    on_constructor_type = on_function_type

    # Interfaces and object types

    def on_object_type(self, node: Node) -> int:
        members = parts(node)
        if members and members[0].type == "index_signature":
            clause = next((each for each in members[0].named_children if each.type == "mapped_type_clause"), None)
            if clause:
                return self._mapped_type(members[0], clause)
        outer, position = self.inside, len(self.symbols)
        self.add_symbol(node, "", "type", ("interface",))
        self.inside = position
        self.signatures(members)
        self.inside = outer
        return self.add(Declared(position))

    def _mapped_type(self, node: Node, clause: Node) -> int:
        """`{ [K in keyof T]: ... T[K] ... }` has the members of T. Any other is a record."""
        name, keys = self.text(clause.child_by_field_name("name")), clause.child_by_field_name("type")
        written = node.child_by_field_name("type")
        self.scopes.open()
        self.scopes.define(name, self.add(TypeParameter(name)), "type", hoisted=True)
        source = keys.children[-1] if keys and keys.type == "index_type_query" else None
        mapped = self.visit(source or keys)
        self.field(clause, "alias")
        value = self.visit(written)
        self.scopes.close()
        if source and f"{self.text(source)}[{name}]" in self.text(written):
            view = self.standard("Partial", mapped)
            return self.add(Both((view, NONE))) if clause.child_by_field_name("alias") else view
        return self.standard("Record", NONE, value)

    def signatures(self, members: Iterable[Node]) -> None:
        """Reads the members of an interface or an object type."""
        for member in members:
            name = member.child_by_field_name("name")
            if member.type in ("call_signature", "construct_signature"):
                with self.declaring(member, None, "method", ["unlisted"], text=CALL_SIGNATURE) as symbol:
                    self.heading(member, symbol)
            elif name and member.type in ("property_signature", "method_signature"):
                traits = self.member_traits(member)
                self.signature(member, name, traits if "optional" in traits else [*traits, "abstract"])
            else:
                self.visit(member)

    def signature(self, member: Node, name: Node, traits: list[Trait]) -> None:
        """Reads a member with no value. A property of a function's type counts as a method."""
        written = member.child_by_field_name("type")
        function = written.children[-1] if written else member
        is_method = function.type in ("function_type", "method_signature", "abstract_method_signature")
        with self.declaring(member, name, "method" if is_method else "field", traits, text=self.key_text(name)) as new:
            if is_method:
                self.heading(function, new)
            else:
                new.type = self.visit(written)

    def on_index_signature(self, node: Node) -> None:
        self.field(node, "index_type")
        self.add_symbol(node, INDEX_SIGNATURE, "field", ("unlisted",), self.field(node, "type"))

    # JSDoc

    def documented(self, node: Node) -> dict[str, DocType]:
        """The types in the JSDoc comment before a node: each parameter's by its name, and `@type` and `@returns`."""
        start = node.start_byte
        after = _AFTER_DOC.search(self.source, max(0, start - _FARTHEST_DOC), start) if self.has_doc_types else None
        opening = self.source.rfind(b"/*", 0, after.start()) if after else -1
        if after is None or not self.source.startswith(b"/**", opening):
            return {}
        first_line = node.start_point[0] + 1 - self.source.count(b"\n", opening, start)
        found = {}
        for tag, name, written in self.doc_tags(opening, after.start(), first_line):
            if tag in ("typedef", "callback"):
                return {}
            found[name if tag in ("param", "arg", "argument") else "@" + tag.removesuffix("s")] = written
        return found

    def doc_tags(self, start: int, end: int, line: int) -> list[tuple[str, str, DocType]]:
        """Each tag that has a type in the comment between two offsets, with the name after the type."""
        found = []
        for tag in _DOC_TAG.finditer(self.source, start, end):
            line, start = line + self.source.count(b"\n", start, tag.start()), tag.start()
            found.append((tag[1].decode(), tag[3].decode(), DocType(tag[2], line)))
        return found

    def doc_type(self, written: DocType | None) -> int:
        """Reads a type from a JSDoc comment."""
        if written is None:
            return NONE
        source = b"type T = " + _DOC_MARKS.sub(b"", written.text.strip())
        root = parse("typescript", source)
        if root.has_error:
            return NONE
        self.outline.guards.append(Guard(written.line, written.line + source.count(b"\n"), ""))  # a comment cannot fail
        file_source, first_expression, first_symbol = self.source, len(self.expressions), len(self.symbols)
        self.source = source
        try:
            position = self.field(root.children[0], "value")
        finally:
            self.source = file_source
        for expression in self.expressions[first_expression:]:
            if isinstance(expression, Name | Member):
                expression.line += written.line - 1
        for symbol in self.symbols[first_symbol:]:
            symbol.line = symbol.first_line = symbol.last_line = symbol.line + written.line - 1
        return position
