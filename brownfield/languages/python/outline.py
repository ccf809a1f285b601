"""Outlines a Python file: its classes, functions and attributes, and the uses of names."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Literal

from msgspec.structs import replace
from tree_sitter import Node

from brownfield.languages.outlines.expressions import (
    NONE,
    Declared,
    Imported,
    InstanceOf,
    Item,
    Operation,
    SelfReference,
)
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.outlines.records import Guard, Outline, Passing, Symbol, SymbolKind, Trait
from brownfield.languages.parsing import parse
from brownfield.languages.python.outline_expressions import ExpressionReader, last_name
from brownfield.languages.python.outline_guards import guard_try
from brownfield.languages.python.syntax import error_line
from brownfield.patterns import regex

# Python's own modifiers.
ASSIGNED = "assigned"  # an attribute that only an assignment to `self` declares
RECORD = "record"  # a class whose constructor takes its fields
ABSTRACT_BASE = "abstract base"  # a class that makes `abstractmethod` count, for itself and its subclasses
SETS_ATTRIBUTES = "sets attributes"  # a class whose code assigns attributes under names that it computes
HAS_VALUE = "has value"  # a field that is given a value where it is declared
KEYWORD_ONLY = "keyword only"  # a field, or a record with fields, that the constructor takes only by name
NOT_TAKEN = "not taken"  # a field that a record's constructor does not take, or a record that makes no constructor
OVERLOAD, CONTEXT_MANAGER, GENERATOR = "overload", "context manager", "generator"
_MODIFIERS = {"overload": OVERLOAD, "contextmanager": CONTEXT_MANAGER, "asynccontextmanager": CONTEXT_MANAGER}
_BASE_MODIFIERS = {"ABC": (ABSTRACT_BASE,), "Protocol": (ABSTRACT_BASE,), "NamedTuple": (RECORD,)}

# What a decorator makes of a function or class. Any other may replace it with something else.
_DECORATORS: dict[str, tuple[Trait, ...]] = {
    **dict.fromkeys(("staticmethod", "classmethod"), ("static",)),
    **dict.fromkeys(("property", "cached_property", "setter", "getter", "deleter"), ("property",)),
    **dict.fromkeys(("overload", "final", "deprecated", "cache", "lru_cache", "runtime_checkable"), ()),
    **dict.fromkeys(("contextmanager", "asynccontextmanager", "total_ordering", "unique", "dataclass"), ()),
    "abstractmethod": ("abstract",),
    "abstractproperty": ("abstract", "property"),
    "override": ("override",),
}
_SETS_ATTRIBUTES = regex(rb"setattr_*\(|\b(?:self|cls)\.(?:__class__\.)?__dict__|vars\(self\)|locals\(\)")
_LEAVING = frozenset({"return_statement", "raise_statement", "continue_statement", "break_statement"})
_UNPACKING = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"})
_Receiver = Literal["instance", "type", ""]
_Local = tuple[str, int, int]  # a name, its written type, and its value


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a Python file."""
    root = parse("python", source)
    outline = PythonReader(source).read(root)
    if root.has_error:
        # The grammar stumbles over some valid syntax, which the interpreter's own parser can vouch for.
        outline.error_line = error_line(source)
    return outline


class _OpenClass:
    """A class whose body is being read."""

    def __init__(self, position: int) -> None:
        self.position = position
        # Each assignment to an attribute of `self`: the statement, the name, the written type and the value.
        self.assigned: list[tuple[Node, Node, int, int]] = []


class PythonReader(ExpressionReader):
    """Reads Python's statements and declarations."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._classes: list[_OpenClass] = []
        self._receiver = ""  # what the enclosing method calls `self`
        self._outer_names: set[str] = set()  # those that the function declares `global` or `nonlocal`
        self._sources: dict[str, set[str]] = defaultdict(set)  # the modules that each name is from; "" is this one

    def finish(self) -> None:
        """Exports the file's top-level names, and guards those that have definitions from several sources."""
        self.outline.exports = self.scopes.hoisted_names()
        # A name with rival definitions is bound to the first, but any of them may be the one that runs.
        rivalled = (name for name, sources in self._sources.items() if len(sources) > 1)
        self.outline.guards += [Guard(1, len(self.source), name) for name in rivalled]

    # Imports

    def on_import_statement(self, node: Node) -> None:
        """Binds the alias of `import a.b as c`, or else the top package."""
        for taken in node.children_by_field_name("name"):
            if alias := taken.child_by_field_name("alias"):
                name, module = self.text(alias), self.text(taken.child_by_field_name("name"))
            else:
                name = module = self.text(taken).partition(".")[0]
            self.scopes.define_in_function(name, self.add(Imported(module)))

    def on_import_from_statement(self, node: Node) -> None:
        """Binds each imported name, and notes a star import."""
        module = "".join(self.text(node.child_by_field_name("module_name")).split())
        for taken in node.children_by_field_name("name"):
            name = taken.child_by_field_name("name") or taken
            imported = self.add(Imported(module, self.text(name)))
            self.imported(name, imported)
            alias = self.text(taken.child_by_field_name("alias") or name)
            self.scopes.define_in_function(alias, imported)
            self._sources[alias].add(module)
        if node.named_children[-1].type == "wildcard_import":
            self.outline.wildcards.append(self.add(Imported(module)))

    # Declarations

    def on_decorated_definition(self, node: Node) -> None:
        """Reads a class or function together with its decorators."""
        *others, definition = node.named_children
        decorators = [each.named_children[0] for each in others if each.type == "decorator" and each.named_children]
        read = self.on_class_definition if definition.type == "class_definition" else self.on_function_definition
        read(definition, node, decorators)

    def on_function_definition(self, node: Node, whole: Node | None = None, decorators: Iterable[Node] = ()) -> None:
        """Declares a function or method. `whole` is its node with the decorators included."""
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        words = [last_name(self, each) for each in decorators]
        traits = [trait for word in words for trait in _traits_of(word)]
        is_method, spelled = self.innermost_kind() == "type", self.text(name)
        traits += ["async"] if node.children[0].type == "async" else []
        traits += ["static"] if spelled in ("__new__", "__init_subclass__", "__class_getitem__") else []
        kind: SymbolKind = "function" if not is_method else "constructor" if spelled == "__init__" else "method"
        self._define(len(self.symbols), spelled)
        outer = (self._receiver, self._outer_names, self.yielded)
        with self.declaring(whole or node, name, kind, dict.fromkeys(traits), body=body) as symbol:
            self._outer_names, self.yielded = set(), []
            for decorator in decorators:
                self.visit(decorator)
            self._type_parameters(node.child_by_field_name("type_parameters"))
            symbol.type = self.annotation(node.child_by_field_name("return_type"))
            receiver: _Receiver = "type" if "static" in traits else "instance"
            has_receiver = is_method and "staticmethod" not in words
            parameters = self._parameters(node.child_by_field_name("parameters"), receiver if has_receiver else "")
            start = len(self.expressions)
            self._body(body, parameters)
            if self.yielded and symbol.type == NONE:
                symbol.value = self.add(Operation("generator", self.either(self.yielded)))
            symbol.modifiers = tuple(_MODIFIERS[word] for word in words if word in _MODIFIERS)
            symbol.modifiers += (GENERATOR,) if self.yielded else ()
        if is_method:
            self.scopes.hide_from(start)
        self._receiver, self._outer_names, self.yielded = outer

    def on_lambda(self, node: Node) -> int:
        """Declares a nameless function that returns its body's value."""
        with self.declaring(node, None, "function"):
            function = self.anonymous()
            parameters = self._parameters(node.child_by_field_name("parameters"), "")
            self.returns(self._body(node.child_by_field_name("body"), parameters))
        return function

    def on_class_definition(self, node: Node, whole: Node | None = None, decorators: Iterable[Node] = ()) -> None:
        """Declares a class and its members. `whole` is its node with the decorators included."""
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        words = [last_name(self, each) for each in decorators]
        self._define(len(self.symbols), self.text(name))
        with self.declaring(whole or node, name, "type", body=body) as symbol:
            for decorator in decorators:
                self.visit(decorator)
            if any(word not in _DECORATORS for word in words):
                symbol.traits += ("open", "wrapped")
            for decorator in (each for each, word in zip(decorators, words, strict=True) if word == "dataclass"):
                symbol.modifiers = (RECORD, *self._record_options(decorator))
            self._type_parameters(node.child_by_field_name("type_parameters"))
            self._bases(symbol, node.child_by_field_name("superclasses"))
            self._classes.append(opened := _OpenClass(self.inside))
            self.scopes.open("function")  # the heading cannot see the class's own names
            self.children(body)
            self.scopes.close()
            self._classes.pop()
            self._assigned_attributes(opened)
            if _SETS_ATTRIBUTES.search(self.source, node.start_byte, node.end_byte):
                symbol.modifiers += (SETS_ATTRIBUTES,)

    def on_type_alias_statement(self, node: Node) -> None:
        """Declares the alias of `type Name = ...`."""
        left = node.named_children[0].named_children[0]
        name, *parameters = left.named_children if left.type == "generic_type" else (left,)
        self._define(len(self.symbols), self.text(name))
        with self.declaring(node, name, "type", ["alias"]) as symbol:
            self._type_parameters(parameters[0] if parameters else None)
            symbol.type = self.annotation(node.child_by_field_name("right"))

    def _define(self, position: int, name: str) -> None:
        self.scopes.define_in_function(name, self.add(Declared(position)))
        if self.innermost_kind() != "type":
            self._sources[name].add("")

    def _bases(self, symbol: Symbol, superclasses: Node | None) -> None:
        for base in superclasses.named_children if superclasses else ():
            word = last_name(self, base.child_by_field_name("value") or base)
            if base.type == "keyword_argument":
                given = self.visit(base)
                if self.text(base.child_by_field_name("name")) == "metaclass" and word != "ABCMeta":
                    symbol.traits, symbol.value = (*symbol.traits, "wrapped"), given  # a class's value is its metaclass
                symbol.modifiers += (ABSTRACT_BASE,) if word == "ABCMeta" else ()
            elif not base.is_extra:
                position = self.annotation(base)
                written = self.expressions[position] if position != NONE else None
                arguments = written.arguments if isinstance(written, Operation) else ()
                symbol.modifiers += _BASE_MODIFIERS.get(word, ())
                if word in ("Generic", "Protocol"):
                    symbol.type_parameters = arguments + symbol.type_parameters
                    symbol.traits += ("interface", "abstract") if word == "Protocol" else ()
                elif word not in ("ABC", "object"):
                    symbol.bases += (position,)
                    symbol.type_parameters += arguments

    def _type_parameters(self, node: Node | None) -> None:
        for each in node.named_children if node else ():
            inner = each.named_children[0] if each.named_children else each
            name, *bound = inner.named_children if inner.type == "constrained_type" else (inner,)
            self.type_parameter(self.text(name), "value").bound = self.annotation(bound[0]) if bound else NONE

    def _parameters(self, node: Node | None, receiver: _Receiver) -> list[_Local]:
        """Reads a function's parameters. `receiver` is what the first stands for, if it is not an ordinary one."""
        symbol = self.symbols[self.inside]
        passing: Passing = "either"
        values: list[_Local] = []
        for each in node.named_children if node else ():
            if each.type == "positional_separator":
                symbol.parameters = tuple(replace(one, passing="positional") for one in symbol.parameters)
            elif each.type == "keyword_separator":
                passing = "keyword"
            elif not each.is_extra:
                target = each if each.type.endswith(("identifier", "_pattern")) else each.named_children[0]
                name, default = self.text(target).lstrip("* "), each.child_by_field_name("value")
                written = self.annotation(each.child_by_field_name("type"))
                self.visit(default)
                if target.type == "list_splat_pattern":
                    self.parameter(name, written, "rest")
                    values.append((name, self.standard("list", written), NONE))
                    passing = "keyword"
                elif target.type == "dictionary_splat_pattern":
                    self.parameter(name, written, "keywords")
                    values.append((name, self.standard("dict", self.standard("str"), written), NONE))
                elif receiver:
                    values.append((name, NONE, self.add(SelfReference(self.inside, receiver))))
                    self._receiver = name
                else:
                    value = self.parameter(name, written, passing, has_default=default is not None)
                    values.append((name, written, value))
                receiver = ""
        return values

    def _body(self, body: Node | None, parameters: list[_Local]) -> int:
        """Reads a function's body in a scope of its own, which its decorators and defaults cannot see."""
        self.scopes.open("function")
        for name, written, value in parameters:
            self.scopes.declare_variable(name, written)
            self.scopes.assign(name, value)
        result = self.body(body)
        self.scopes.close()
        return result

    def _assigned_attributes(self, opened: _OpenClass) -> None:
        """Declares the attributes that methods assign to `self`. The first assignment of each is the one to show."""
        members = {each.name: each.kind for each in self.symbols[opened.position :] if each.owner == opened.position}
        for statement, name, written, value in opened.assigned:
            spelled = self.text(name)
            if members.get(spelled, "field") == "field":
                with self.declaring(statement, name, "field", ["unlisted"] if spelled in members else []) as symbol:
                    symbol.type, symbol.value, symbol.modifiers = written, value, (ASSIGNED,)
                members[spelled] = "field"

    # Assignments

    def on_assignment(self, node: Node) -> int:
        """Declares a variable or field at the top of a file or class, and elsewhere assigns to the target."""
        left, right = node.named_children[0], node.child_by_field_name("right")
        if left.type == "identifier" and self.innermost_kind() in (None, "type"):
            with self._declaring_variable(node, left, right) as symbol:
                symbol.type = self.annotation(node.child_by_field_name("type"))
                is_alias = self.text(node.child_by_field_name("type")).endswith("TypeAlias")
                symbol.value = self.annotation(right) if is_alias else self.visit(right)
                symbol.type = NONE if is_alias else symbol.type
                symbol.modifiers = self._field_modifiers(node.child_by_field_name("type"), right)
            return symbol.value
        written, value = self.annotation(node.child_by_field_name("type")), self.visit(right)
        if written != NONE:
            self.expect(value, InstanceOf(written))
        self.assign(left, value, written)
        return value

    def _field_modifiers(self, annotation: Node | None, value: Node | None) -> tuple[str, ...]:
        """How a record's constructor would take a field."""
        written = self.text(annotation)
        if not written or "ClassVar" in written:
            return (NOT_TAKEN,)
        if written.endswith("KW_ONLY"):
            return (NOT_TAKEN, KEYWORD_ONLY)
        if value is None or value.type != "call" or last_name(self, value) != "field":
            return (HAS_VALUE,) if value else ()
        has_default = "default" in self.text(value) or "**" in self.text(value)
        return (*self._record_options(value), *([HAS_VALUE] if has_default else []))

    def _record_options(self, call: Node) -> list[str]:
        """What the arguments of `dataclass(...)` or `field(...)` say of the constructor."""
        listed = call.child_by_field_name("arguments")
        given = {"".join(self.text(each).split()) for each in listed.named_children} if listed else set()
        return [option for text, option in (("kw_only=True", KEYWORD_ONLY), ("init=False", NOT_TAKEN)) if text in given]

    def on_named_expression(self, node: Node) -> int:
        """Reads `name := value`."""
        value = self.field(node, "value")
        self.assign(node.named_children[0], value)
        return value

    def assign(self, target: Node, value: int, written: int = NONE) -> None:
        """Reads what stands left of an assignment, or after `for` or `as`."""
        if target.type == "identifier":
            self._assign_name(target, value, written)
        elif target.type in _UNPACKING:
            is_counted = True
            for position, each in enumerate(part for part in target.named_children if not part.is_extra):
                is_counted = is_counted and "splat" not in each.type
                self.assign(each, self.add(Item(value, position)) if is_counted else NONE)
        elif target.type == "attribute":
            holder, name = target.named_children[0], target.named_children[-1]
            self.member(self.visit(holder), name, "write")
            if self._classes and self._receiver and self.text(holder) == self._receiver:
                self._classes[-1].assigned.append((target.parent or target, name, written, value))
        elif target.type == "subscript":
            self.visit(target)
        else:
            for inner in target.named_children:
                self.assign(inner, value if "splat" not in target.type else NONE)

    def _assign_name(self, target: Node, value: int, written: int) -> None:
        name = self.text(target)
        if self.innermost_kind() in (None, "type"):
            with self._declaring_variable(target, target, None) as symbol:
                symbol.value = value
                symbol.traits += ("unlisted",) if target.parent and "pattern_list" not in target.parent.type else ()
            return
        if name in self._outer_names:
            self.name(target, "write")
            self._sources[name].update(("", "global"))
        else:
            self.scopes.declare_variable(name, written, in_function=True)
        self.scopes.assign(name, value)

    def _declaring_variable(self, statement: Node, name: Node, value: Node | None) -> AbstractContextManager[Symbol]:
        self._define(len(self.symbols), self.text(name))
        return self.declaring(statement, name, "field" if self.innermost_kind() else "variable", body=value)

    def on_global_statement(self, node: Node) -> None:
        """Notes the names that the function assigns in an outer scope."""
        self._outer_names.update(self.text(each) for each in node.named_children)

    on_nonlocal_statement = on_global_statement

    # Control flow

    def on_if_statement(self, node: Node) -> None:
        """Narrows types in each branch, and after an `if` that always leaves."""
        condition = node.child_by_field_name("condition")
        self.visit(condition)
        leaves = self._branch(node.child_by_field_name("consequence"), condition)
        alternatives = node.children_by_field_name("alternative")
        for alternative in alternatives:
            self.scopes.open("branch")
            self.narrow(condition, holds=False)
            self.visit(alternative)
            self.scopes.close()
        if leaves and not alternatives:
            self.narrow(condition, holds=False)

    def on_elif_clause(self, node: Node) -> None:
        """Reads a branch with the types that its condition shows."""
        self.field(node, "condition")
        self._branch(node.child_by_field_name("consequence"), node.child_by_field_name("condition"))

    def on_else_clause(self, node: Node) -> None:
        """Reads a branch that may not run."""
        self._branch(node.child_by_field_name("body"))

    def on_while_statement(self, node: Node) -> None:
        """Reads a loop's body with the types that its condition shows."""
        self.field(node, "condition")
        self._branch(node.child_by_field_name("body"), node.child_by_field_name("condition"))
        self.field(node, "alternative")

    def on_for_statement(self, node: Node) -> None:
        """Assigns an element of the iterable to the target, then reads the body."""
        element = self.add(Operation("iterate", self.field(node, "right")))
        self.scopes.open("branch")
        self.assign(node.named_children[0], element)
        self.field(node, "body")
        self.scopes.close()
        self.field(node, "alternative")

    def on_try_statement(self, node: Node) -> None:
        """Notes which failures the handlers are ready for, then reads every block."""
        guard_try(self, node)
        self.children(node)

    def on_except_clause(self, node: Node) -> None:
        """Reads a handler. The name after `as` is an instance of what it catches."""
        self.scopes.open("branch")
        for child in node.named_children:
            if child.type == "as_pattern":
                self.assign(child.named_children[-1], self.add(InstanceOf(self.class_or_classes(child.children[0]))))
            else:
                self.visit(child)
        self.scopes.close(falls_through=not _leaves(node.named_children[-1] if node.named_children else None))

    def on_with_item(self, node: Node) -> None:
        """The name after `as` takes what entering the context manager gives."""
        item = node.named_children[0]
        if item.type == "as_pattern":
            self.assign(item.named_children[-1], self.add(Operation("enter", self.visit(item.named_children[0]))))
        else:
            self.visit(item)

    def on_match_statement(self, node: Node) -> None:
        """Reads each case as a branch, in which the subject has the type that its pattern shows."""
        subjects, body = node.children_by_field_name("subject"), node.child_by_field_name("body")
        for subject in subjects:
            self.visit(subject)
        for case in body.named_children if body else ():
            self.count_branch()
            self.scopes.open("branch")
            for child in case.named_children:
                matched = self._pattern(child) if child.type == "case_pattern" else self.visit(child)
                if child.type == "case_pattern" and matched != NONE and subjects[0].type == "identifier":
                    self.local(self.text(subjects[0]), value=matched)
            self.scopes.close()

    def _pattern(self, node: Node) -> int:
        """Reads a pattern of `match`, and gives the value that it shows the subject to be."""
        parts = node.named_children
        if node.type == "dotted_name" and len(parts) == 1:
            self.assign(parts[0], NONE)
        elif node.type in ("dotted_name", "string"):
            self.visit(node)
        elif node.type == "class_pattern":
            instance = self.add(InstanceOf(self.visit(parts[0])))
            for inner in parts[1:]:
                self._pattern(inner)
            return instance
        elif node.type in ("as_pattern", "splat_pattern") and parts:
            matched = self._pattern(parts[0]) if len(parts) > 1 else NONE
            self.assign(parts[-1], matched)
            return matched
        elif node.type != "identifier":
            matches = [self._pattern(inner) for inner in parts]
            return self.either(matches) if node.type in ("case_pattern", "union_pattern") else NONE
        return NONE

    def on_assert_statement(self, node: Node) -> None:
        """The asserted condition narrows types in the code that follows."""
        self.children(node)
        self.narrow(node.named_children[0], holds=True)

    on_return_statement = Reader.read_return

    def _branch(self, block: Node | None, condition: Node | None = None) -> bool:
        """Reads a block that runs only if `condition` holds. Gives whether it ends by leaving."""
        self.scopes.open("branch")
        self.narrow(condition, holds=True)
        self.visit(block)
        self.scopes.close(falls_through=not _leaves(block))
        return _leaves(block)


def _traits_of(decorator: str) -> tuple[Trait, ...]:
    return _DECORATORS.get(decorator, ("property", "wrapped") if decorator.endswith("property") else ("wrapped",))


def _leaves(block: Node | None) -> bool:
    return bool(block and block.named_child_count and block.named_children[-1].type in _LEAVING)
