"""Outlines a C or C++ file: its functions, types, fields, variables and macros, and the uses of names."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from zlib import crc32

from tree_sitter import Node

from brownfield.languages.c.extractor import brace_error_line, is_cpp_code
from brownfield.languages.c.outline_expressions import ExpressionReader
from brownfield.languages.c.preprocessor import Macro, preprocess
from brownfield.languages.c.scan import scan
from brownfield.languages.outlines.expressions import NONE, Declared, Item, Member, Name, Operation
from brownfield.languages.outlines.records import Guard, Outline, Symbol, SymbolKind, Trait
from brownfield.languages.parsing import parse
from brownfield.patterns import regex
from brownfield.text import decode

# The family's own modifiers.
PROTOTYPE = "prototype"  # a function or variable that is defined elsewhere
FORWARD = "forward"  # a type that is defined elsewhere
MACRO, VIRTUAL, PLAIN_C = "macro", "virtual", "plain c"

# Macros that only annotate a declaration, known by where they stand or by their customary names.
_ANNOTATIONS = regex(
    r"""(?<=\bclass\ )[A-Z][A-Z0-9_]++(?:\([^()\n]*+\))?(?=\s++(?!final\b)\w)
    | \b(?=[A-Z])(?:[A-Z0-9]++_){0,4}(?:
        (?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED|(?:UN|TRY)?LOCK_FUNCTION|(?:EXCLUSIVE|SHARED)_LOCK)\((?:[^()\n]++|\([^()\n]*+\))*+\)
      | (?:API|EXPORT|EXTERN|INLINE|NORETURN|NODISCARD|BEGIN_DECLS|END_DECLS)\b(?=\s++\w))""",
    re.VERBOSE,
)
_MACRO_WORD = regex(
    r'"(?:[^"\\\n]++|\\.)*+"|/\*.*?\*/|//[^\n]*+|\#\#\s*+\w++|(\.|->)?\b([A-Za-z_]\w*+)(?!\s*+\#\#)', re.S
)
_NAMES = frozenset(
    {"identifier", "field_identifier", "type_identifier", "primitive_type", "qualified_identifier"}
    | {"destructor_name", "operator_name", "operator_cast", "template_function", "structured_binding_declarator"}
)


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a C or C++ file.

    Macros make the grammar report errors in valid code, so such an error only keeps breaks from being claimed near it.
    The file counts as broken where the map's scan says so.
    """
    written = decode(source)
    text = preprocess(written, for_outline=True)
    is_cpp = is_cpp_code(text.code, extension)
    code = _ANNOTATIONS.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text.code).encode()
    root = parse("cpp" if is_cpp else "c", code)
    if extension == "h" and root.has_error and not is_cpp and not (as_cpp := parse("cpp", code)).has_error:
        root, is_cpp = as_cpp, True  # C++ without its commonest marks, such as a struct with a base
    outline = CReader(code, text.definitions, is_cpp=is_cpp).read(root)
    outline.guards += [Guard(first, last) for first, last in text.conditionals]
    if root.has_error:
        plain = preprocess(written)
        outline.error_line = brace_error_line(plain, scan(plain.code, classes=False))
    outline.error_line = text.error_line or outline.error_line
    return outline


def _unwrapped(declarator: Node | None) -> tuple[Node | None, Node | None]:
    """The name that a declarator declares, and its function declarator unless it is a pointer to a function."""
    function = None
    while declarator and declarator.type not in _NAMES:
        if declarator.type == "function_declarator":
            function = declarator
        elif declarator.type in ("pointer_declarator", "array_declarator"):
            function = None
        inner = declarator.child_by_field_name("declarator")
        is_bare = declarator.type in ("reference_declarator", "parenthesized_declarator", "attributed_declarator")
        declarator = inner or (declarator.named_child(0) if is_bare and declarator.named_child_count else None)
    return declarator, function


class CReader(ExpressionReader):
    """Reads declarations. Names outside functions are left to the binder, as any included file may declare them."""

    def __init__(self, source: bytes, macros: list[Macro], *, is_cpp: bool) -> None:
        super().__init__(source)
        self._macros, self._is_cpp = macros, is_cpp
        self._template: list[Node] = []  # the parameter lists of the declaration that follows
        self._in_body = False

    def finish(self) -> None:
        for macro in self._macros:
            self._macro(macro)

    def _macro(self, macro: Macro) -> None:
        line, position = macro.first_line, len(self.symbols)
        kind: SymbolKind = "function" if macro.parameters else "variable"
        symbol = Symbol(macro.name, kind, NONE, line, line, line + macro.text.count("\n"), ("wrapped",))
        symbol.signature, symbol.modifiers = f"#define {macro.name}{macro.parameters}", (MACRO,)
        symbol.body_hash, symbol.complexity = crc32(macro.text.encode()), int(bool(macro.parameters))
        self.symbols.append(symbol)
        own, counted = {"define", macro.name, *re.findall(r"\w+", macro.parameters)}, 0
        for word in _MACRO_WORD.finditer(macro.text):
            if word[2] and word[2] not in own:
                line, counted = line + macro.text.count("\n", counted, word.start()), word.start()
                self.add(Member(word[2], line, position, NONE) if word[1] else Name(word[2], line, position))

    def on_ERROR(self, node: Node) -> None:
        self.guard(node)
        self.children(node)

    # Namespaces and templates

    def on_namespace_definition(self, node: Node) -> None:
        is_inline = self.source.startswith(b"inline", node.start_byte)
        with ExitStack() as opened:
            for name in () if is_inline else re.findall(r"\w+", self.text(node.child_by_field_name("name"))):
                opened.enter_context(self.declaring(node, None, "namespace", ["unlisted"], text=name))
            for each in body.named_children if (body := node.child_by_field_name("body")) else ():
                self.body(each)

    def on_using_declaration(self, node: Node) -> None:
        position = self.visit(node.named_children[-1])
        used = self.expressions[position] if position != NONE else None
        if not isinstance(used, Name | Member):
            return
        used.role = "import"
        if any(each.type == "namespace" for each in node.children):
            self.outline.wildcards.append(position)
        elif self.innermost_kind() == "type":
            self.symbols[self.inside].traits += ("open",)  # it brings in a base's overloads
        else:
            self.scopes.define(used.name, position)
            self.scopes.define(used.name, position, "type")

    def on_template_declaration(self, node: Node) -> None:
        parameters, *declared = node.named_children
        self._template.append(parameters)
        for each in declared:
            self.visit(each)
        self._template = []

    def _template_parameters(self) -> None:
        listed, self._template = self._template, []
        for each in (each for parameters in listed for each in parameters.named_children):
            if "type_parameter" in each.type and each.named_child_count:
                self.type_parameter(self.text(each.named_child(0)))
            else:
                self.local(self.text(_unwrapped(each.child_by_field_name("declarator"))[0]))

    @contextmanager
    def _qualified(self, whole: Node, name: Node | None) -> Iterator[Node | None]:
        """Opens an extension for the `A::B` of a definition of `A::B::name`. Gives the last name."""
        receiver = NONE
        words: list[str] = []
        while name and name.type == "qualified_identifier":
            if scope := name.child_by_field_name("scope"):
                scope = scope.child_by_field_name("name") or scope
                receiver = self.part(receiver, scope) if words else self.visit(scope)
                words.append(self.text(scope))
            name = name.child_by_field_name("name")
        name = name and (name.child_by_field_name("name") or name)
        if not words:
            yield name
            return
        with self.declaring(whole, None, "extension", ["unlisted"], text=".".join(words)) as extension:
            extension.type = receiver
            yield name

    # Types

    def on_struct_specifier(self, node: Node, typedef_name: Node | None = None) -> int:
        name, body = node.child_by_field_name("name") or typedef_name, node.child_by_field_name("body")
        if body is None:
            if (following := node.next_sibling) and following.type == ";":
                self._forward(node, name)
            return self.visit(name)
        is_plain_enum = node.type == "enum_specifier" and node.children[1].type not in ("class", "struct")
        is_special = name is not None and name.type == "template_type"
        with self._qualified(node, name) as last:
            position = len(self.symbols)
            if self._in_body and last:
                self.scopes.define(self.text(last), self.add(Declared(position)), "type")
            traits: list[Trait] = ["open"] if is_plain_enum or is_special or node.has_error else []
            # In C, a tag that is declared inside a struct belongs to the file.
            owner = NONE if last and not self._is_cpp and not self._in_body else None
            with self.declaring(node, last, "type", traits, owner=owner) as symbol:
                self._template_parameters()
                self._bases(node, symbol)
                if not is_plain_enum:
                    outer, self._in_body = self._in_body, False
                    self.children(body)
                    self._in_body = outer
            if is_plain_enum:
                self.children(body)
        return self.add(Declared(position))

    on_class_specifier = on_union_specifier = on_enum_specifier = on_struct_specifier

    def _bases(self, node: Node, symbol: Symbol) -> None:
        inside, self.inside = self.inside, symbol.owner  # the class's own members cannot hide a base's name
        for clause in (each for each in node.named_children if each.type == "base_class_clause"):
            symbol.bases = tuple(self.visit(each) for each in clause.named_children if each.type != "access_specifier")
        self.inside = inside

    def _forward(self, node: Node, name: Node | None, *, is_listed: bool = False) -> None:
        """Declares a type without its members. `typedef struct Cart Cart;` is listed, as a library's handle is."""
        with self.declaring(node, name, "type", ["open"] if is_listed else ["open", "unlisted"]) as symbol:
            symbol.modifiers = (FORWARD,)

    def on_friend_declaration(self, node: Node) -> None:
        for each in node.named_children:
            if each.type in ("declaration", "function_definition"):
                with self.declaring(each, None, "function"):
                    self._parameters_and_body(each, _unwrapped(each.child_by_field_name("declarator"))[1])
            else:
                self.visit(each)

    def on_enumerator(self, node: Node) -> None:
        self._variable(
            node,
            node.child_by_field_name("name"),
            NONE,
            node.child_by_field_name("value"),
            {"static"} if self.innermost_kind() == "type" else set(),
        )

    def on_type_definition(self, node: Node) -> None:
        specifier = node.child_by_field_name("type")
        names = [name for each in node.children_by_field_name("declarator") if (name := _unwrapped(each)[0])]
        if not specifier or not names:
            return
        own = ""
        if specifier.type in ("struct_specifier", "union_specifier", "enum_specifier", "class_specifier"):
            tag = specifier.child_by_field_name("name") or names[0]
            if not specifier.child_by_field_name("body"):
                self._forward(node, tag, is_listed=self.text(tag) in map(self.text, names))
            written, own = self.on_struct_specifier(specifier, tag), self.text(tag)
        else:
            written = self.visit(specifier)
        for name in names:
            if self.text(name) != own:
                self._alias(node, name, written)
        for each in node.children_by_field_name("declarator"):
            self._declarator_uses(each)

    def on_alias_declaration(self, node: Node) -> None:
        self._alias(node, node.child_by_field_name("name"), None)

    def _alias(self, node: Node, name: Node | None, written: int | None) -> None:
        position = len(self.symbols)
        with self.declaring(node, name, "type", ["alias"]) as symbol:
            self._template_parameters()
            symbol.type = self.field(node, "type") if written is None else written
        if self._in_body:
            self.scopes.define(symbol.name, self.add(Declared(position)), "type")

    # Variables and functions

    def on_declaration(self, node: Node) -> None:
        declarators, specifier = node.children_by_field_name("declarator"), node.child_by_field_name("type")
        members = specifier and not specifier.child_by_field_name("name") and specifier.child_by_field_name("body")
        if members and not declarators and specifier and specifier.type != "enum_specifier":
            self.children(members)  # those of a union or struct without a name belong to the type around it
            return
        written: int | None = None
        for declarator in declarators:
            name, function = _unwrapped(declarator)
            if function and not self._in_body:
                self._function(node, name, function)
                continue
            written = self.visit(specifier) if written is None else written
            if function:
                self._constructed(function, written)
            else:
                self._declarator_uses(declarator)
            given = declarator.child_by_field_name("value") or node.child_by_field_name("default_value")
            # An array counts as its element, but indexing a container's array must not reach into the container.
            is_nested = declarator.type == "array_declarator" and self.text(specifier).endswith(">")
            own_type = self.standard("array", written) if is_nested else written
            self._variable(node, name, own_type, given or node.child_by_field_name("value"), self._words(node))
        if not declarators:
            self.visit(specifier)

    on_field_declaration = on_parameter_declaration = on_declaration

    def _constructed(self, function: Node, written: int) -> None:
        """Reads the arguments in `Lock lock(mutex);`, which the grammar takes for the parameters of a function."""
        parameters = function.child_by_field_name("parameters")
        types = [each.child_by_field_name("type") for each in parameters.named_children] if parameters else []
        given = [self.name(t) if t and t.type == "type_identifier" else self.as_value(self.visit(t)) for t in types]
        if self._is_cpp:
            self.call(written, given, has_spread=True)

    def _declarator_uses(self, declarator: Node | None) -> None:
        """Reads the sizes of arrays, and the parameter types of a pointer to a function."""
        while declarator:
            self.field(declarator, "size")
            for each in listed.named_children if (listed := declarator.child_by_field_name("parameters")) else ():
                self.field(each, "type")
            declarator = declarator.child_by_field_name("declarator")

    def _variable(self, node: Node, name: Node | None, written: int, given: Node | None, words: set[str]) -> None:
        if self._in_body:
            is_call = given is not None and given.type == "argument_list"
            value = self.called(written, given) if is_call else self.initialiser(given, written)
            self._local(name, written, value)
            return
        with self._qualified(node, name) as last:
            is_field = self.innermost_kind() in ("type", "extension")
            traits: list[Trait] = [] if "static" not in words else ["static"] if is_field else ["private"]
            with self.declaring(node, last, "field" if is_field else "variable", traits, body=given) as symbol:
                symbol.type, symbol.value = written, self.initialiser(given, written)
                symbol.modifiers = (PROTOTYPE,) if "extern" in words else ()

    def _local(self, name: Node | None, written: int, value: int) -> None:
        if name and name.type == "structured_binding_declarator":
            for position, each in enumerate(name.named_children):
                self.local(self.text(each), value=self.add(Item(value, position)))
        elif name:
            self.local(self.text(name), written, value)

    def on_for_range_loop(self, node: Node) -> None:
        self.scopes.open()
        element = self.add(Operation("iterate", self.field(node, "right")))
        self._local(_unwrapped(node.child_by_field_name("declarator"))[0], self.field(node, "type"), element)
        self.field(node, "body")
        self.scopes.close()

    def on_function_definition(self, node: Node) -> None:
        name, function = _unwrapped(node.child_by_field_name("declarator"))
        if function and not self._in_body:
            self._function(node, name, function)
        else:  # a macro that takes a block, such as a loop
            self.guard(node)
            self.field(node, "body")

    def on_lambda_expression(self, node: Node) -> None:
        with self.declaring(node, None, "function"):
            self._parameters_and_body(node, node.child_by_field_name("declarator"))

    def _function(self, node: Node, name: Node | None, function: Node) -> None:
        body, words = node.child_by_field_name("body"), self._words(node) | self._words(function)
        with self._qualified(node, name) as last:
            spelled, is_member = "".join(self.text(last).split()), self.innermost_kind() in ("type", "extension")
            owner = self.symbols[self.inside].name.rpartition(".")[2] if is_member else ""
            if spelled.isupper() and spelled != owner and not node.child_by_field_name("type"):
                if body is None:  # a macro that may declare anything
                    if is_member:
                        self.symbols[self.inside].traits += ("open",)
                    return
                spelled = "_".join(re.findall(r"\w+", self.text(function)))  # `TEST(Cart, Total) { ... }`
            kind: SymbolKind = "constructor" if spelled == owner else "method" if is_member else "function"
            is_pure = "virtual" in words and (node.child_by_field_name("default_value") or "= 0" in words)
            traits: list[Trait] = [] if "static" not in words else ["static"] if is_member else ["private"]
            traits += ["abstract"] if is_pure else []
            traits += ["override"] if "override" in words else []
            traits += ["wrapped"] if function.has_error or (node.has_error and not body) else []
            with self.declaring(node, last, kind, traits, text=spelled) as symbol:
                self._template_parameters()
                symbol.type = self.field(node, "type")
                flags = {
                    PROTOTYPE: not body,
                    VIRTUAL: words & {"virtual", "override", "final"},
                    PLAIN_C: not self._is_cpp,
                }
                symbol.modifiers = tuple(flag for flag, holds in flags.items() if holds)
                self._parameters_and_body(node, function)

    def _parameters_and_body(self, node: Node, function: Node | None) -> None:
        listed = function and function.child_by_field_name("parameters")
        for each in listed.children if listed else ():
            if each.type in ("...", "variadic_parameter", "variadic_parameter_declaration"):
                self.parameter("", NONE, "rest")
            elif each.is_named and self.text(each) != "void":
                written, default = self.field(each, "type"), each.child_by_field_name("default_value")
                name = self.text(_unwrapped(each.child_by_field_name("declarator"))[0])
                self._declarator_uses(each.child_by_field_name("declarator"))
                self.visit(default)
                self.parameter(name, written, has_default=default is not None)
                self.local(name, written)
        if listed and not self._is_cpp and listed.child_count == 2:
            self.parameter("", NONE, "rest")  # in C, `f()` says nothing of its parameters
        outer, self._in_body = self._in_body, True
        for each in node.named_children:
            if each.type in ("field_initializer_list", "compound_statement", "try_statement"):
                if each.has_error:
                    self.guard(each)
                self.body(each)
        self._in_body = outer

    def on_field_initializer(self, node: Node) -> None:
        name, *arguments = node.named_children
        if name.type == "field_identifier":
            self.name(name, "write", None)
        for each in arguments:
            self.visit(each)

    def _words(self, node: Node) -> set[str]:
        """The specifiers of a declaration."""
        kinds = ("storage_class_specifier", "virtual", "virtual_specifier", "pure_virtual_clause")
        return {self.text(each).rstrip(";") for each in node.children if each.type in kinds}
