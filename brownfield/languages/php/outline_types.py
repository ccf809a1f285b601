"""The part of outlining PHP that reads namespaces, qualified names, and types in code and in doc blocks."""

from tree_sitter import Node

from brownfield.languages.facts import Reference
from brownfield.languages.outlines.expressions import (
    NONE,
    Both,
    Declared,
    Generic,
    Imported,
    InstanceOf,
    Name,
    Role,
    SelfReference,
    TypeOf,
)
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.php.details import ARRAY, CLASS, SYNTAX, TRAIT
from brownfield.languages.php.doc_blocks import MIXED, DocType, Tag, tags_of
from brownfield.languages.php.extractor import Aliases, imports_of, resolved

NAME_NODES = frozenset({"name", "qualified_name", "relative_name"})
# Follows the form of an import whose name is looked for in the global namespace too.
OR_GLOBAL = " or global"

_KEYWORD_TYPES = {
    **dict.fromkeys(("array", "list", "non-empty-array", "non-empty-list"), ARRAY),
    **dict.fromkeys(("null", "void", "never", "false"), "null"),
    **dict.fromkeys(("mixed", "object", "callable", "parent"), "mixed"),
    **dict.fromkeys(("int", "integer", "float", "double"), "number"),
    **dict.fromkeys(("bool", "boolean", "true"), "bool"),
    **dict.fromkeys(("string", "resource", "scalar", "numeric"), "string"),
    "iterable": "Traversable",
}


class TypeReader(Reader):
    """Gives each name of a class, function or constant its full name, which depends on this file alone."""

    def __init__(self, source: bytes, root: Node) -> None:
        super().__init__(source)
        self.root = root
        self.namespace = ""
        self.classes: list[int] = []  # the positions of the open classes
        self.templates: dict[str, int] = {}  # the type parameters in force
        self._aliases: Aliases = {}
        self._targets: dict[tuple[str, str], int] = {}

    def on_namespace_definition(self, node: Node) -> None:
        self.namespace, self._aliases, self._targets = self.text(node.child_by_field_name("name")), {}, {}
        body = node.child_by_field_name("body")
        for statement in body.named_children if body else ():
            self.body(statement)

    def on_namespace_use_declaration(self, node: Node) -> None:
        listed = (node.child_by_field_name("body") or node).named_children
        clauses = (each for each in listed if each.type == "namespace_use_clause" and each.text)
        self._targets = {}
        for clause, each in zip(clauses, imports_of(node, self.namespace), strict=True):
            self._aliases[self.namespace, each.form, each.alias.lower()] = each.module
            name = each.module.rpartition("\\")[2]
            target = self.add(Imported(each.module, name, each.form))
            self.add(Name(name, clause.start_point[0] + 1, self.inside, "import", target))
        self.guard(node)  # an import loads nothing, so only its uses can fail

    def named(self, node: Node, kind: str = CLASS, role: Role = "value") -> int:
        """The use of a class, function or constant by a name that may be qualified."""
        written = self.text(node)
        target = self._target(written, kind)
        return self.add(Name(written.rpartition("\\")[2], node.start_point[0] + 1, self.inside, role, target))

    def own_class(self) -> int:
        """`self`, which in a trait is the class that uses it."""
        own = self.symbols[self.classes[-1]] if self.classes else None
        if own and own.name and TRAIT not in own.modifiers:
            return self.add(Declared(self.classes[-1]))
        return self.add(SelfReference(self.inside, "type"))

    def instance(self, type: int) -> int:
        """Some value of a type, or NONE for no type."""
        return NONE if type == NONE else self.add(InstanceOf(type))

    def _target(self, written: str, kind: str) -> int:
        if (written, kind) not in self._targets:
            full = resolved(Reference(written, 0, kind, self.namespace), self._aliases)
            form = kind + OR_GLOBAL if full.scope else kind
            target = Imported(SYNTAX.qualify(full.scope, full.name), full.name.rpartition("\\")[2], form)
            self._targets[written, kind] = self.add(target)
        return self._targets[written, kind]

    # Types in code

    def on_named_type(self, node: Node) -> int:
        return self.class_type(node.named_children[0])

    def class_type(self, name: Node) -> int:
        """The type that a name stands for, which may be a keyword such as `static`."""
        keyword = self._keyword_type(self.text(name).lower()) if name.type == "name" else None
        return self.named(name, role="type") if keyword is None else keyword

    def on_primitive_type(self, node: Node) -> int | None:
        return self._keyword_type(self.text(node).lower())

    on_bottom_type = on_cast_type = on_primitive_type

    def on_union_type(self, node: Node) -> int:
        return self.either(self.children(node))

    on_disjunctive_normal_form_type = on_type_list = on_union_type

    def on_optional_type(self, node: Node) -> int:
        return self.either([*self.children(node), self.standard("null")])

    def on_intersection_type(self, node: Node) -> int:
        return self.add(Both(tuple(self.children(node))))

    def _keyword_type(self, word: str) -> int | None:
        if word in ("static", "$this"):
            return self.add(SelfReference(self.inside))
        if word == "self":
            return self.own_class()
        return self.standard(_KEYWORD_TYPES[word]) if word in _KEYWORD_TYPES else None

    # Types in doc blocks

    def doc_block(self, node: Node) -> tuple[Node | None, list[Tag]]:
        """The doc block before a declaration, and its tags."""
        comment = node.prev_named_sibling
        while comment and comment.type == "comment":
            if self.source.startswith(b"/**", comment.start_byte):
                return comment, tags_of(self.text(comment))
            comment = comment.prev_named_sibling
        return None, []

    def declare_templates(self, tags: list[Tag]) -> None:
        """Gives the open symbol its type parameters. The caller restores `templates` when the symbol ends."""
        for tag in {each.name: each for each in tags if each.kind == "template" and each.name}.values():
            parameter = self.type_parameter(tag.name)
            self.templates = {**self.templates, tag.name: self.symbols[self.inside].type_parameters[-1]}
            parameter.bound = self.doc_type(tag.type)

    def documented(self, tags: list[Tag], kind: str, name: str = "") -> int:
        """The type that the last tag of a kind gives a name, or NONE."""
        fitting = (each for each in tags[::-1] if each.kind == kind and each.name in (name, "") and each.type != MIXED)
        tag = next((each for each in fitting if each.name or kind != "param"), None)
        return self.doc_type(tag.type) if tag else NONE

    def doc_type(self, written: DocType) -> int:
        """A type from a doc block. Its names are not uses, since PHP never reads them."""
        if written.name == "()":
            return self._callable(written)
        if written == MIXED:
            return NONE
        name, arguments = written.name, tuple(self.doc_type(each) for each in written.arguments)
        if name in ("|", "&"):
            return self.either(arguments) if name == "|" else self.add(Both(arguments))
        if name == "class-string" and arguments:
            return self.add(TypeOf(arguments[0]))
        base = self.templates.get(name, self._keyword_type(name.lower()))
        if base is None and not name.replace("\\", "").isidentifier():  # a literal, or one such as `positive-int`
            return self.standard("string")
        base = self._target(name, CLASS) if base is None else base
        return self.add(Generic(base, arguments)) if arguments and name != "static" else base

    def _callable(self, written: DocType) -> int:
        *parameters, result = (self.doc_type(each) for each in written.arguments)
        with self.declaring(self.root, None, "function") as symbol:
            symbol.first_line = symbol.last_line = 0
            for each in parameters:
                self.parameter("", each)
            symbol.type, function = result, self.add(Declared(self.inside))
        return function
