"""What outlining Java, Kotlin and Scala have in common."""

from collections.abc import Iterable, Sequence

from tree_sitter import Node

from brownfield.languages.facts import Reference
from brownfield.languages.outlines.expressions import NONE, Declared, Generic, Imported, Member, Name, Operation
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.outlines.records import Symbol

# The family's own modifiers.
COMPONENT = "component"  # a field that a pattern or destructuring takes out by its position
SINGLETON = "singleton"  # an `object`: a type whose name is also its one instance
COMPANION = "companion"  # the singleton whose members are reached through the class around it
COMPLETE = "complete"  # a standard type of which the description lists every member
ENUM, CASE = "enum", "case"
# The operation that gives a written type's constructors.
CONSTRUCTORS = "constructors"
# The label of a lambda that follows a call's parentheses.
TRAILING = "{}"


class JvmReader(Reader):
    """Reads what the three languages write alike. The `bases` of a function hold the type that it extends."""

    def import_path(self, parts: Sequence[Node]) -> None:
        """Reads the mentions of types and members in `import a.b.Outer.name`."""
        names = [self.text(each).strip("`") for each in parts]
        for count, part in enumerate(parts, 1):
            if count == len(parts) or names[count - 1][:1].isupper():
                self.imported(part, self.add(Imported(".".join(names[:count]))))

    def rescue(self, references: Iterable[Reference]) -> None:
        """Adds the names in the text that had to be hidden from the grammar."""
        for reference in references:
            head, *rest = reference.name.split(".")
            position = self.add(Name(head, reference.line, NONE, "type" if reference.form == "annotation" else "value"))
            for name in rest:
                position = self.add(Member(name, reference.line, NONE, position))

    def local_type(self, name: str, *, hoisted: bool = False) -> None:
        """Lets a name in the open block mean the type that is declared next."""
        declared = self.add(Declared(len(self.symbols)))
        self.scopes.define(name, declared, "type", hoisted=hoisted)
        self.scopes.define(name, declared, hoisted=hoisted)

    def type_name(self, position: int) -> str:
        """The simple name in a written type."""
        written = self.expressions[position] if position != NONE else None
        if isinstance(written, Generic):
            return self.type_name(written.base)
        return written.name if isinstance(written, Name | Member) else ""

    def constructors_of(self, written: int, line: int, name: str = "") -> int:
        """The use of a type's constructors on a line that need not spell its name, as in `super(...)`."""
        receiver = self.add(Operation(CONSTRUCTORS, written))
        return self.add(Member(name or self.type_name(written), line, self.inside, receiver))

    def method_reference(self, use: int) -> int:
        """Makes `Cart::total` of a use: it means a function, as a call does, but shows no arguments."""
        self.call(use, has_spread=True)
        return use

    def generated(self, node: Node, name: str, result: int, parameters: Iterable[int] = ()) -> None:
        """Declares a method that the compiler or a generator writes."""
        with self.declaring(node, None, "method", ["unlisted"], text=name) as method:
            method.type = result
            for each in parameters:
                self.parameter("", each)

    def copy_method(self, node: Node, constructor: Symbol, own: int) -> None:
        """Declares the `copy` of a data class or a case class."""
        with self.declaring(node, None, "method", ["unlisted"], text="copy") as method:
            method.type = own
            for each in constructor.parameters:
                self.parameter(each.name, each.type, each.passing, has_default=True)

    def choice(self, branches: Iterable[int]) -> int:
        """The value of an `if`, a `when` or the like: of the type that its branches share."""
        return self.add(Operation("choice", self.either(branches)))

    def label(self, callee: int, name: Node | None) -> None:
        """Reads the name of a named argument, which is a use of a field where it is passed to a constructor."""
        if name:
            self.member(self.add(Operation("label", callee)), name, "key")

    def enclosing_type(self) -> Symbol | None:
        """The innermost type that is being read."""
        position = self.inside
        while position != NONE and self.symbols[position].kind != "type":
            position = self.symbols[position].owner
        return self.symbols[position] if position != NONE else None


def child(node: Node, *types: str) -> Node | None:
    """The first child that has one of these types."""
    for each in node.children:
        if each.type in types:
            return each
    return None


def named(node: Node | None, *types: str) -> list[Node]:
    """The named children that are not comments, or only those of some types."""
    children = node.named_children if node else ()
    return [each for each in children if (each.type in types if types else not each.is_extra)]
