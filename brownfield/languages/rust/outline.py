"""Outlines a Rust file: its items, their members, and the uses of names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

from tree_sitter import Node

from brownfield.languages.outlines.expressions import NONE, Imported, InstanceOf, Name, SelfReference
from brownfield.languages.outlines.records import Outline, Parameter, Symbol, SymbolKind, Trait
from brownfield.languages.outlines.scopes import Space
from brownfield.languages.parsing import first_error_line, parts
from brownfield.languages.rust.declarations import PLAIN_DERIVES, TRANSPARENT_MACROS
from brownfield.languages.rust.extractor import parse_file
from brownfield.languages.rust.items import expansions, limits_its_holder_to_tests, marks_test_code
from brownfield.languages.rust.outline_macros import MacroReader
from brownfield.languages.rust.outline_terms import (
    CONDITIONAL,
    DERIVES,
    IN_CALL,
    IN_RULE,
    LITERAL,
    MACRO,
    MACRO_WORDS,
    MAKES_MEMBERS,
    ON_REFERENCE,
    VARIANT,
)
from brownfield.patterns import regex

_ATTRIBUTE = regex(rb"\#\s*+\[\s*+([\w:]++)")
_DERIVE = regex(rb"\bderive\s*+\(([^()]*+)\)")
# Attributes that leave an item's signature and members as they are written. Any other may be a macro that does not.
_INERT = frozenset(
    b"""allow async_trait async_trait::async_trait automatically_derived bench cfg cfg_attr cold default deny deprecated
    derive doc error expect export_name forbid ignore inline instrument link link_name macro_export macro_use must_use
    no_mangle non_exhaustive path repr rustfmt::skip serde should_panic target_feature test tracing::instrument
    track_caller unsafe warn""".split()
)
_CHILD_MODULE = regex(rb"\bmod\s++[\w\#$]++\s*+;|\binclude!")
# The `ref` of `lazy_static!`, without which its input is ordinary items.
_STATIC_REF = regex(rb"(?<=\bstatic\s)ref\b")


_TYPE_KEYWORD = regex(rb"\b(?:impl|struct|enum|trait|mod)\b")
# The two forms in `bitflags!` that are not Rust.
_FLAGS_TYPE = regex(rb"\bstruct ++(\w++) *+: *+\w++")
_FLAG = regex(rb"\bconst ++(\w++) *+=")


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a Rust file."""
    return RustReader(source).read(parse_file(source))


class RustReader(MacroReader):
    """Reads Rust's items. Those of a module are left to the resolver, and those of a block are defined in its scope."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._attributes: list[Node] = []  # those of the item being read
        self._module: list[str] = []  # the inline modules around it
        self._in_block = self._in_tests = False
        # A module's children see its private items, so those are private to the file only if it has none elsewhere.
        self._keeps_private = not _CHILD_MODULE.search(source)

    def read(self, root: Node) -> Outline:
        self.outline.error_line = first_error_line(root)
        self.scopes.open("function")
        self._each(root, self.body)
        self.scopes.close()
        if self.macro_words:
            words = tuple(sorted(self.macro_words))
            self.symbols.append(Symbol(MACRO_WORDS, "namespace", NONE, 0, 0, 0, ("unlisted",), modifiers=words))
        return self.outline

    def statements(self, holder: Node | None) -> int:
        outer, self._in_block = self._in_block, True
        try:
            return self._each(holder, self.visit)
        finally:
            self._in_block = outer

    def _each(self, holder: Node | None, read: Callable[[Node], int | None]) -> int:
        """Reads each item or statement in a node with the attributes before it. Gives the value of the last."""
        value, attributes, in_tests = None, [], self._in_tests
        for node in parts(holder):
            if node.type == "attribute_item":
                attributes.append(node)
            elif node.type == "inner_attribute_item":
                self._in_tests = self._in_tests or limits_its_holder_to_tests(node)
            else:
                self._attributes, attributes = attributes, []
                value = read(node)
        self._in_tests = in_tests
        return NONE if value is None else value

    @contextmanager
    def _item(self, node: Node, kind: SymbolKind, *spaces: Space, text: str = "") -> Iterator[Symbol]:
        """Declares an item with what its attributes and visibility say, and reads its type parameters."""
        written, self._attributes = self._attributes, []
        attributes = b"".join([self.source[each.start_byte : each.end_byte] for each in written])
        names = set(_ATTRIBUTE.findall(attributes))
        in_tests, owner = self._in_tests, self._owner()
        self._in_tests = in_tests or marks_test_code(attributes)
        traits: list[Trait] = ["test"] if self._in_tests else []
        if not names <= _INERT or (owner and owner.kind == "extension" and "wrapped" in owner.traits):
            traits += ["wrapped", "open"] if kind in ("type", "extension") else ["wrapped"]
        if owner and owner.kind == "extension" and owner.bases:
            traits.append("override")
        elif self._is_private(node, kind, owner):
            traits.append("private")
        position, name = len(self.symbols), node.child_by_field_name("name")
        with self.declaring(node, name, kind, traits, text=text) as symbol:
            symbol.first_line = written[0].start_point[0] + 1 if written else symbol.first_line
            symbol.modifiers = (CONDITIONAL,) if b"cfg" in names else ()
            if b"derive" in attributes:
                self._derives(symbol, attributes)
            generics = self.generics
            self.generics = dict(generics)
            self.type_parameters(node)
            yield symbol
            self.generics = generics
        self._in_tests = in_tests
        if self._in_block and spaces and not (owner and owner.kind in ("type", "extension")):
            self.define_symbol(position, *spaces)

    def _owner(self) -> Symbol | None:
        return None if self.inside == NONE else self.symbols[self.inside]

    def _is_private(self, node: Node, kind: SymbolKind, owner: Symbol | None) -> bool:
        if not self._keeps_private or kind in ("extension", "namespace"):
            return False
        if owner and ("interface" in owner.traits or VARIANT in owner.modifiers):
            return False
        return node.type not in ("enum_variant", "macro_definition") and node.children[0].type != "visibility_modifier"

    def _derives(self, symbol: Symbol, attributes: bytes) -> None:
        for path in b" ".join(_DERIVE.findall(attributes)).replace(b",", b" ").split():
            name = path.rpartition(b":")[2]
            if name in PLAIN_DERIVES or name == b"Error":
                symbol.modifiers += (DERIVES + name.decode(),)
            elif "open" not in symbol.traits:
                symbol.traits += ("open",)

    def _is_member(self) -> bool:
        return self.innermost_kind() in ("type", "extension")

    def _in_trait(self) -> bool:
        return self.inside != NONE and "interface" in self.symbols[self.inside].traits

    # Modules and imports

    def on_mod_item(self, node: Node) -> None:
        if body := node.child_by_field_name("body"):
            with self._item(node, "namespace", "type") as symbol:
                self._module.append(symbol.name)
                self._each(body, self.body)
                self._module.pop()

    def on_foreign_mod_item(self, node: Node) -> None:
        self._each(node.child_by_field_name("body"), self.visit)

    def on_use_declaration(self, node: Node) -> None:
        self._use(node.child_by_field_name("argument"), "", NONE)

    def _use(self, node: Node | None, prefix: str, before: int, alias: str = "") -> None:
        """Reads one branch of a `use` tree. `before` is the expression for its `prefix`."""
        if node is None:
            return
        if node.type == "use_list":
            for each in parts(node):
                self._use(each, prefix, before)
        elif node.type == "scoped_use_list":
            path = self._use_path(node.child_by_field_name("path"), prefix, before)
            self._use(node.child_by_field_name("list"), *path)
        elif node.type == "use_as_clause":
            self._use(node.child_by_field_name("path"), prefix, before, self.text(node.child_by_field_name("alias")))
        elif node.type == "use_wildcard":
            self.outline.wildcards.append(self._use_path(next(iter(parts(node)), None), prefix, before)[1])
        else:
            if node.type != "self" or not prefix:
                prefix, before = self._use_path(node, prefix, before, alias or self.text(node).rpartition(":")[2])
            name = alias or prefix.rpartition(":")[2]
            if self._in_block:
                self.scopes.define(name, before, "type", hoisted=True)
                self.scopes.define(name, before, "value", hoisted=True)

    def _use_path(self, node: Node | None, prefix: str, before: int, binds: str = "") -> tuple[str, int]:
        """Reads a path in a `use`. Gives it with its prefix, and its expression. `binds` is given for a leaf."""
        if node is None:
            return prefix, before
        if node.type == "scoped_identifier":
            outer, node = node.child_by_field_name("path"), node.named_children[-1]
            prefix, before = self._use_path(outer, prefix, before) if outer else (":", NONE)
        name = self.text(node)
        path = f"::{name}" if prefix == ":" else f"{prefix}::{name}" if prefix else name
        if prefix.rpartition(":")[2][:1].isupper():
            return path, self.member(before, node, "import")
        if self._in_block and not prefix and name[:1].isupper() and binds != name:
            return path, self.name(node, "import", "type", text=name)  # it may be an enum of the same block
        imported = self.add(Imported(path, binds, "::".join(self._module)))
        return path, self.add(Name(name, node.start_point[0] + 1, self.inside, "import", imported))

    # Functions and constants

    def on_function_item(self, node: Node) -> None:
        body, in_trait = node.child_by_field_name("body"), self._in_trait()
        with self._item(node, "method" if self._is_member() else "function", "value") as symbol:
            has_receiver = self._parameters(node.child_by_field_name("parameters"))
            symbol.traits += ("static",) if symbol.kind == "method" and not has_receiver else ()
            symbol.traits += ("abstract",) if in_trait and body is None else ()
            modifiers = next((each for each in node.children[:2] if each.type == "function_modifiers"), None)
            symbol.traits += ("async",) if "async" in self.text(modifiers) else ()
            returned = node.child_by_field_name("return_type")
            symbol.type = self.visit(returned) if returned else self.standard("unit")
            self.returns(self.body(body))

    on_function_signature_item = on_function_item

    def _parameters(self, node: Node | None) -> bool:
        """Reads a function's parameters, and says whether the first is `self`."""
        has_receiver = is_conditional = False
        for each in parts(node):
            pattern = each.child_by_field_name("pattern")
            if each.type == "attribute_item":
                is_conditional = is_conditional or "cfg" in self.text(each)
            elif each.type == "self_parameter" or (pattern and pattern.type == "self"):
                written = self.field(each, "type") if pattern else self.add(SelfReference(self.inside))
                self.local("self", NONE, self.add(InstanceOf(written)))
                has_receiver = True
            elif each.type == "variadic_parameter":
                self.parameter("", NONE, "rest")
            else:
                written = self.field(each, "type") if each.type == "parameter" else self.visit(each)
                self.pattern(pattern, self.parameter(self.text(pattern), written, has_default=is_conditional))
                is_conditional = False
        return has_receiver

    def on_const_item(self, node: Node) -> None:
        is_member, in_trait, value = self._is_member(), self._in_trait(), node.child_by_field_name("value")
        with self._item(node, "field" if is_member else "variable", "value") as symbol:
            symbol.traits += ("static",) if is_member else ("unlisted",) if symbol.name == "_" else ()
            symbol.traits += ("abstract",) if in_trait and value is None else ()
            symbol.type = self.field(node, "type")
            self.expect(self.visit(value), InstanceOf(symbol.type))

    on_static_item = on_const_item

    # Types

    def on_struct_item(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        spaces: tuple[Space, ...] = ("type",) if body and body.type == "field_declaration_list" else ("type", "value")
        with self._item(node, "type", *spaces) as symbol:
            if parameters := self._fields(body, are_optional=node.type == "union_item"):
                traits: list[Trait] = ["unlisted", "wrapped"] if "wrapped" in symbol.traits else ["unlisted"]
                with self.declaring(node, None, "constructor", traits, text=LITERAL) as literal:
                    literal.parameters = parameters

    on_union_item = on_struct_item

    def on_enum_item(self, node: Node) -> None:
        with self._item(node, "type", "type"):
            self._each(node.child_by_field_name("body"), self.visit)

    def on_enum_variant(self, node: Node) -> None:
        with self._item(node, "field") as symbol:
            symbol.traits += ("static",)
            symbol.modifiers += (VARIANT,)
            symbol.parameters = self._fields(node.child_by_field_name("body"))
            self.field(node, "value")

    def _fields(self, body: Node | None, *, are_optional: bool = False) -> tuple[Parameter, ...]:
        """Declares the fields of a struct or variant, and gives them as the parameters with which it is made."""
        parameters: list[Parameter] = []

        def named(node: Node) -> None:
            with self._item(node, "field") as field:
                field.type = self.field(node, "type")
            is_optional = are_optional or CONDITIONAL in field.modifiers
            parameters.append(Parameter(field.name, field.type, "keyword", is_optional))

        def numbered(node: Node) -> None:
            if node.type != "visibility_modifier":
                written = self.visit(node)
                with self.declaring(node, None, "field", ["unlisted"], text=str(len(parameters))) as field:
                    field.type = written
                parameters.append(Parameter(field.name, written, has_default=has_conditions))

        has_conditions = bool(body and self.source.find(b"#[cfg(", body.start_byte, body.end_byte) >= 0)
        self._each(body, named if body and body.type == "field_declaration_list" else numbered)
        return tuple(parameters)

    def on_type_item(self, node: Node) -> None:
        """An associated type that a trait leaves open has its bounds as its `value`."""
        in_trait = self._in_trait()
        with self._item(node, "type", "type") as symbol:
            symbol.type = self.field(node, "type")
            symbol.value = self.all_of(self.types(node.child_by_field_name("bounds")))
            symbol.traits += ("alias", "abstract") if in_trait and symbol.type == NONE else ("alias",)

    on_associated_type = on_type_item

    def on_trait_item(self, node: Node) -> None:
        with self._item(node, "type", "type") as symbol:
            symbol.traits += ("interface", "abstract")
            symbol.bases += self.types(node.child_by_field_name("bounds"))
            self._each(node.child_by_field_name("body"), self._member)

    def on_impl_item(self, node: Node) -> None:
        extended, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
        with self._item(node, "extension", text=self._last_name(extended) or "impl") as symbol:
            symbol.bases = (self.visit(trait),) if trait else ()
            symbol.type = self.visit(extended)
            symbol.modifiers += (ON_REFERENCE,) if extended and extended.type == "reference_type" else ()
            self._each(node.child_by_field_name("body"), self._member)

    def _member(self, node: Node) -> None:
        macro = node.named_children[0] if node.type == "expression_statement" else node
        if macro.type != "macro_invocation":
            self.visit(node)
            return
        self.symbols[self.inside].traits += ("open",)
        super().on_macro_invocation(macro)

    def _last_name(self, written: Node | None) -> str:
        """The name of a written type, without its path, arguments or reference."""
        while written and (inner := next(filter(None, map(written.child_by_field_name, _TYPE_FIELDS)), None)):
            written = inner
        return self.text(written) if written and not written.named_child_count else ""

    # Macros

    def on_macro_definition(self, node: Node) -> None:
        name = self.text(node.child_by_field_name("name"))
        with self._item(node, "function", "value", text=f"{name}!") as symbol:
            symbol.traits += ("wrapped",)
            symbol.modifiers += (MACRO,)
            for rule in filter(None, expansions(node)):
                if self._may_make_members(rule, name):
                    symbol.modifiers += (MAKES_MEMBERS,)
                    self.note_words(rule, IN_RULE)
                self.guard(rule)
                self.tokens(rule)
        symbol.signature = f"macro_rules! {name}"

    def _may_make_members(self, rule: Node, name: str) -> bool:
        """Whether a rule declares a type or an `impl`, or has among its items a macro or a fragment that may."""
        if _TYPE_KEYWORD.search(self.source, rule.start_byte, rule.end_byte):
            return True
        tokens = list(rule.children)
        for token in tokens:
            tokens += token.children if token.type == "token_repetition" else []
        words = {token.type for token in tokens}
        called = {self.text(before) for before, token in pairwise(tokens) if token.type == "!"}
        return bool(called - {name}) or ("metavariable" in words and "fn" not in words)

    def on_macro_invocation(self, node: Node) -> int:
        """Items that are written out in a macro among a module's items count as the module's own."""
        if self._in_block or self.innermost_kind() not in (None, "namespace"):
            return super().on_macro_invocation(node)
        tokens, name = node.children[-1], self._last_name(node.named_children[0])
        if name not in TRANSPARENT_MACROS or name == "bitflags":
            self.note_words(tokens, IN_CALL, name)
        in_tests = self._in_tests
        attributes = b"".join([self.source[each.start_byte : each.end_byte] for each in self._attributes])
        self._in_tests = in_tests or marks_test_code(attributes)
        if name == "cfg_if":
            self._cfg_branches(tokens)
        elif self._items_in(tokens, name):
            self.macro_name(node)
        else:
            super().on_macro_invocation(node)
        self._in_tests = in_tests
        return NONE

    def _cfg_branches(self, tokens: Node) -> None:
        for branch in tokens.named_children:
            if self.source[branch.start_byte] == ord("{") and not self._items_in(branch, "cfg_if"):
                self.note_words(branch, IN_CALL, "cfg_if")

    def _items_in(self, tokens: Node, macro: str) -> bool:
        """Reads a macro's input as items, if it is that. A macro that is not known may change them."""
        first = len(self.symbols)
        text = _STATIC_REF.sub(b"   ", self.inner_text(tokens))
        if macro == "bitflags":
            text = _FLAG.sub(rb"pub const \1: Self =", _FLAGS_TYPE.sub(rb"struct \1; impl \1", text))
        is_exact = macro in TRANSPARENT_MACROS and macro != "bitflags"
        with self.reparsed(text, tokens) as root:
            if root is None or not all(map(_is_item, parts(root))):
                return False
            self._each(root, self.body)
        for symbol in self.symbols[first:]:
            symbol.modifiers += (CONDITIONAL,)
            symbol.traits += () if is_exact else ("wrapped", "open") if symbol.kind == "type" else ("wrapped",)
        return True


# The fields that lead from a written type to its name.
_TYPE_FIELDS = ("name", "type", "trait", "element")


def _is_item(node: Node) -> bool:
    return node.type.endswith(("_item", "macro_definition", "macro_invocation", "use_declaration", "empty_statement"))
