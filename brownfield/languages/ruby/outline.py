"""Outlines a Ruby file: its classes, modules, methods, attributes and constants, and the uses of names."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from brownfield.languages.outlines.expressions import NONE, Imported, InstanceOf, Member, Operation, SelfReference
from brownfield.languages.outlines.records import Outline, Passing, Symbol, SymbolKind, Trait
from brownfield.languages.ruby.calls import innermost
from brownfield.languages.ruby.details import (
    ACCESSOR,
    BOTH_SIDES,
    FOR_HOSTS,
    MODULE,
    SETTER,
    SUPERCLASS,
    SYNTAX,
    full_name,
    named,
)
from brownfield.languages.ruby.extractor import parse_mended
from brownfield.languages.ruby.outline_expressions import ExpressionReader
from brownfield.languages.ruby.templates import ruby_in
from brownfield.languages.ruby.values import arguments_of, field_text
from brownfield.patterns import regex

_PASSING: dict[str, Passing] = {
    "splat_parameter": "rest",
    "forward_parameter": "rest",
    "hash_splat_parameter": "keywords",
    "keyword_parameter": "keyword",
}
_ATTRIBUTES = {"attr": (), "attr_reader": (), "attr_writer": (SETTER,), "attr_accessor": (ACCESSOR,)}
_ASSOCIATIONS = frozenset({"belongs_to", "has_one", "has_many", "has_and_belongs_to_many"})
_VISIBILITY = frozenset({"private", "protected", "public", "private_class_method", "module_function"})
# Any other call in a class's body may add members.
_HARMLESS = _VISIBILITY | {"require", "require_relative", "autoload", "private_constant", "freeze", "raise"}
# Macros whose symbols name methods of an instance, and options whose symbols do.
_CALLBACK = regex(r"(?:\w+_)?(?:before|after|around)_\w+|validate|helper_method|private|protected|public")
_CALLBACK_OPTIONS = frozenset({"if", "unless", "with", "to"})
_RECORDS = frozenset({"Struct.new", "Data.define"})
_GENERATING = regex(rb"\b(?:define_(?:singleton_)?method|(?:class|module|instance)_(?:eval|exec)|singleton_class)\b")


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a Ruby file."""
    source = ruby_in(source, extension)
    root = parse_mended(source)
    return RubyReader(source, root).read(root)


class RubyReader(ExpressionReader):
    """Reads Ruby's declarations, and the macros that declare members."""

    def __init__(self, source: bytes, root: Node) -> None:
        super().__init__(source, root)
        self._class = NONE  # the position of the open class or module
        self._side = ""  # "static" in `class << self`, and FOR_HOSTS in a concern's `class_methods`
        self._variables: set[tuple[int, str]] = set()  # the instance variables that each class has declared

    # Classes

    @contextmanager
    def _opening(self, node: Node, name: Node, body: Node | None) -> Iterator[Symbol]:
        """Declares a class or module, and makes it `self`."""
        outer = (self._class, self._side, self.scope, self.own, self.method, self.locals)
        self.field(name, "scope")
        with self.declaring(node, name.child_by_field_name("name") or name, "type", body=body) as symbol:
            symbol.modifiers = (self._full_name(name), *([MODULE] if node.type == "module" else []))
            symbol.traits = ("open",) if _GENERATING.search(self.source, *node.byte_range) else ()
            self._class, self._side, self.method, self.locals = self.inside, "", "", set()
            self.own = self.add(SelfReference(self.inside, "type"))
            yield symbol
        self._class, self._side, self.scope, self.own, self.method, self.locals = outer

    def _full_name(self, name: Node) -> str:
        return named(full_name(innermost(self.scope), SYNTAX.name_of(name.text or b"")))

    def on_class(self, node: Node) -> None:
        name, body = node.named_children[0], node.child_by_field_name("body")
        with self._opening(node, name, body) as symbol:
            if superclass := node.child_by_field_name("superclass"):
                self._inherit(symbol, superclass.named_children[-1])
            self.scope = SYNTAX.qualify(self.scope, SYNTAX.name_of(name.text or b""))
            self.visit(body)

    on_module = on_class

    def _inherit(self, symbol: Symbol, parent: Node) -> None:
        if _maker(parent) in _RECORDS:
            for each in filter(self.symbol_name, arguments_of(parent)):
                with self._declaring_member(each, each, "field") as field:
                    field.modifiers = (ACCESSOR,)
            base = self.standard("Struct")
        else:
            base = self.on_constant(parent, "type") if parent.type == "constant" else self.visit(parent)
        symbol.bases += (self.add(Operation(SUPERCLASS, base)),)

    def on_singleton_class(self, node: Node) -> None:
        outer = (self._class, self._side, self.method)
        if node.named_children[0].type != "self":
            self.field(node, "value")
            self._class = NONE
        self._side, self.method = "static", ""
        self.field(node, "body")
        self._class, self._side, self.method = outer

    @contextmanager
    def _declaring_member(self, node: Node, name: Node, kind: SymbolKind, *traits: Trait) -> Iterator[Symbol]:
        spelled = self.symbol_name(name) or self.text(name)
        is_setter = spelled.endswith("=") and spelled[:-1].isidentifier()
        traits += ("static",) if self._side and "static" not in traits else ()
        # A class method has nothing to do with an instance method of its name.
        traits += ("separate",) if "static" in traits else ()
        text = spelled[:-1] if is_setter else spelled
        with self.declaring(node, name, kind, traits, text=text, owner=self._class) as symbol:
            symbol.modifiers = (*([SETTER] if is_setter else []), *([FOR_HOSTS] if self._side == FOR_HOSTS else []))
            yield symbol

    # Methods

    def on_method(self, node: Node) -> None:
        name, holder = node.child_by_field_name("name") or node, node.child_by_field_name("object")
        outer = (self._class, self.own, self.method, self.locals)
        is_own = holder is None or self._class == NONE or self.text(holder) in ("self", self.symbols[self._class].name)
        # One that is defined in a block with another `self`, or on another object, is no member of the open class.
        if self.own == NONE or not is_own:
            self._class = NONE
        is_static = bool(holder or self._side)
        is_constructor = self.text(name) == "initialize" and not is_static
        kind: SymbolKind = "constructor" if is_constructor else "method"
        if self._class == NONE and not is_static:
            kind = "function"
        traits: list[Trait] = ["static"] if is_static else []
        traits += ["wrapped"] if self._is_wrapped(node) else []
        position = len(self.symbols)
        with self._declaring_member(node, name, kind, *traits) as symbol:
            self.method, self.locals = symbol.name, set()
            form = SelfReference(self.inside, "type" if is_static else "instance")
            self.own = NONE if self._class == NONE else self.add(form)
            self._parameters(node.child_by_field_name("parameters"))
            self.returns(self.body(node.child_by_field_name("body")))
        if kind == "function":
            self.define_symbol(position)
        self._class, self.own, self.method, self.locals = outer

    on_singleton_method = on_method

    def _is_wrapped(self, method: Node) -> bool:
        """Whether it is given to a macro, as in `memoize def total`, or defined where several may share its name."""
        holder = method.parent.parent if method.parent else None
        if holder is not None and holder.type == "call" and field_text(holder, "method") in _VISIBILITY:
            return False
        return holder is not None and holder.type not in ("class", "module", "singleton_class")

    def _parameters(self, node: Node | None) -> None:
        for each in (each for each in node.named_children if not each.is_extra) if node else ():
            default = each.child_by_field_name("value")
            given = self.visit(default)
            if each.type not in ("block_parameter", "hash_splat_nil"):
                name = self.text(each.child_by_field_name("name") or each)
                self.parameter(name, NONE, _PASSING.get(each.type, "positional"), has_default=default is not None)
            if each.type == "forward_parameter":
                self.parameter("", NONE, "keywords")
            self.declare(each, self.either([NONE, given]) if default else NONE)

    def on_alias(self, node: Node) -> None:
        if node.named_children[0].type != "global_variable":
            self._alias(node, node.named_children[0], node.named_children[-1])

    def _alias(self, node: Node, new: Node, old: Node) -> None:
        if self._class != NONE:
            with self._declaring_member(node, new, "method", "wrapped") as symbol:
                symbol.value = self._mention_own(old, self.symbol_name(old) or self.text(old))

    def _mention_own(self, node: Node, name: str) -> int:
        own = self.add(SelfReference(self.inside, "type" if self._side else "instance"))
        if name.endswith("=") and name[:-1].isidentifier():
            return self.member(own, node, "write", text=name[:-1])
        return self.mention(own, node, name)

    # Assignments

    def on_assignment(self, node: Node) -> int:
        left, right = node.named_children[0], node.child_by_field_name("right")
        if right is not None and left.type in ("constant", "scope_resolution"):
            self._constant(node, left, right)
            return NONE
        value = self.visit(right)
        self.assign(left, value)
        return value

    def on_operator_assignment(self, node: Node) -> int:
        left = node.named_children[0]
        if self.text(node.child_by_field_name("operator")) != "||=":
            return self.children(node)[0]
        self.count_branch()
        if left.type in ("constant", "scope_resolution", "instance_variable", "class_variable"):
            return self.on_assignment(node)
        is_new = left.type == "identifier" and self.text(left) not in self.locals
        value = self.field(node, "right") if is_new else self.either(self.children(node))
        if left.type == "identifier":
            self.assign(left, value)
        return value

    def assign(self, target: Node, value: int) -> None:
        """Each assignment to an instance variable declares it, and the first is the one to show."""
        if target.type not in ("instance_variable", "class_variable") or NONE in (self._class, self.own):
            super().assign(target, value)
            return
        key = (self._class, self.text(target))
        if key in self._variables:
            self.member(self.own, target, "write")
        traits: list[Trait] = ["unlisted"] if key in self._variables else []
        self._variables.add(key)
        with self.declaring(target, target, "field", traits, owner=self._class) as symbol:
            symbol.value = value

    def _constant(self, node: Node, name: Node, value: Node) -> None:
        maker, block = _maker(value), value.child_by_field_name("block")
        if maker in _RECORDS or maker == "Class.new":
            with self._opening(node, name, block) as symbol:
                for parent in [value] if maker in _RECORDS else arguments_of(value)[:1]:
                    self._inherit(symbol, parent)
                self.visit(block.child_by_field_name("body") if block else None)
            return
        kind: SymbolKind = "variable" if self._class == NONE else "field"
        with self.declaring(node, name.child_by_field_name("name") or name, kind, ["static"]) as symbol:
            symbol.modifiers, symbol.value = (self._full_name(name),), self.visit(value)

    # Macros

    def on_identifier(self, node: Node) -> int:
        if self._is_in_class_body() and node.parent and node.parent.type == "body_statement":
            self._note_macro(self.text(node))
        return super().on_identifier(node)

    def on_call(self, node: Node) -> int:
        if not self._is_in_class_body() or field_text(node, "receiver") not in ("", "self"):
            return super().on_call(node)
        macro, arguments = field_text(node, "method"), arguments_of(node)
        block, symbol = node.child_by_field_name("block"), self.symbols[self._class]
        names = [each for each in arguments if self.symbol_name(each)]
        if macro in ("include", "prepend", "extend"):
            for each in reversed(arguments):
                if each.type == "self":
                    symbol.modifiers += (BOTH_SIDES,)
                else:
                    how = "extend" if self._side else macro
                    symbol.bases = (self.add(Operation(how, self.visit(each))), *symbol.bases)
        elif macro in _ATTRIBUTES and len(names) == len(arguments):
            for each in names:
                with self._declaring_member(node if len(names) == 1 else each, each, "field") as field:
                    own = self.add(SelfReference(self.inside, "type" if self._side else "instance"))
                    field.modifiers += _ATTRIBUTES[macro]
                    field.value = self.add(Member("@" + field.name, 0, self.inside, own))
        elif macro == "alias_method" and len(names) == 2:
            self._alias(node, *names)
        elif macro in ("included", "class_methods") and block:
            outer, self._side = self._side, FOR_HOSTS if macro == "class_methods" else ""
            self.field(block, "body")
            self._side = outer
        else:
            self._note_macro(macro)
            self._read_symbols(node, macro, names, [each for each in arguments if each.type == "pair"])
            return super().on_call(node)
        return NONE

    def _is_in_class_body(self) -> bool:
        return self._class != NONE and self.own != NONE and not self.method

    def _note_macro(self, macro: str) -> None:
        symbol = self.symbols[self._class]
        if macro == "module_function":
            symbol.modifiers += (BOTH_SIDES,)
        elif macro not in _HARMLESS and "open" not in symbol.traits:
            symbol.traits += ("open",)

    def _read_symbols(self, call: Node, macro: str, names: list[Node], pairs: list[Node]) -> None:
        """Reads the symbols that a macro takes, which declare methods or name them."""
        options = {self.symbol_name(each.named_children[0]): each.named_children[-1] for each in pairs}
        for key, value in options.items():
            if key in _CALLBACK_OPTIONS and value.type == "simple_symbol":
                self._mention_own(value, self.symbol_name(value))
        if _CALLBACK.fullmatch(macro):
            for each in names:
                self._mention_own(each, self.symbol_name(each))
        elif macro == "def_delegators" or (macro == "delegate" and "prefix" not in options):
            for each in names[macro == "def_delegators" :]:
                with self._declaring_member(each, each, "method", "wrapped"):
                    self.mention(NONE, each, self.symbol_name(each))
        elif names and (macro in _ASSOCIATIONS or macro in ("scope", "define_method")):
            traits: list[Trait] = ["wrapped", "static"] if macro == "scope" else ["wrapped"]
            with self._declaring_member(
                call, names[0], "field" if macro in _ASSOCIATIONS else "method", *traits
            ) as made:
                made.modifiers += (ACCESSOR,) if macro in _ASSOCIATIONS else ()
                if macro in ("belongs_to", "has_one") and not options.keys() & {"polymorphic", "source"}:
                    model = self.symbol_name(options.get("class_name")) or made.name.title().replace("_", "")
                    target = Imported(model.replace("::", "."), model.rpartition(":")[2], self.scope)
                    made.value = self.add(InstanceOf(self.add(target)))


def _maker(node: Node) -> str:
    """`Struct.new` for a call of that, and so on."""
    receiver = node.child_by_field_name("receiver") if node.type == "call" else None
    if receiver is None or receiver.type not in ("constant", "scope_resolution"):
        return ""
    return f"{field_text(node, 'receiver').lstrip(':')}.{field_text(node, 'method')}"
