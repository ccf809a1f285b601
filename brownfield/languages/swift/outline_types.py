"""The part of outlining Swift that reads written types."""

from tree_sitter import Node

from brownfield.languages.outlines.expressions import NONE, Both, Generic, Role, SelfReference, TypeOf
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.parsing import child_of_type


def tokens(node: Node | None) -> list[Node]:
    """A node's children with their punctuation, and without comments."""
    return [each for each in node.children if not each.is_extra] if node else []


def split(nodes: list[Node], separator: str = ",") -> list[list[Node]]:
    """The stretches between separators, other than those in parentheses."""
    stretches: list[list[Node]] = [[]]
    depth = 0
    for node in nodes:
        depth += (node.type == "(") - (node.type == ")")
        if node.type == separator and not depth:
            stretches.append([])
        else:
            stretches[-1].append(node)
    return [each for each in stretches if each]


def after(nodes: list[Node], token: str) -> list[Node]:
    """What follows the first token of a type."""
    return next((nodes[at + 1 :] for at, each in enumerate(nodes) if each.type == token), [])


def before(nodes: list[Node], *stops: str) -> list[Node]:
    """What precedes the first token of any of these types."""
    return next((nodes[:at] for at, each in enumerate(nodes) if each.type in stops), nodes)


class TypeReader(Reader):
    """Reads Swift's written types."""

    def spelled(self, node: Node | None) -> str:
        """An identifier, without the backquotes that let a keyword be one."""
        return self.text(node).strip("`")

    def written(self, nodes: list[Node]) -> int:
        """Reads the first type among some tokens. `T!` is read as `T`."""
        node = next((each for each in nodes if each.type.endswith("_type") or each.type == "metatype"), None)
        return self.visit(node)

    def inner_type(self, node: Node) -> int:
        """Reads a node that only wraps a type, such as `some T`."""
        return self.written(node.named_children)

    on_type_annotation = on_opaque_type = on_existential_type = on_inheritance_specifier = inner_type

    def on_user_type(self, node: Node) -> int:
        return self.type_path(node.named_children)

    def type_path(self, nodes: list[Node], role: Role = "type") -> int:
        """Reads `Outer<T>.Inner`."""
        position = NONE
        for each in nodes:
            word = self.spelled(each) if each.type != "type_arguments" else ""
            if each.type == "type_arguments":
                position = self.add(Generic(position, tuple(self.written(one) for one in split(tokens(each)))))
            elif each.is_extra:
                continue
            elif position == NONE:
                is_self = word == "Self"
                position = (
                    self.add(SelfReference(self.inside, "type"))
                    if is_self
                    else self.name(each, role, "type", text=word)
                )
            elif word in ("Type", "Protocol"):
                position = self.add(TypeOf(position))
            else:
                position = self.member(position, each, role, text=word)
        return position

    def on_metatype(self, node: Node) -> int:
        return self.add(TypeOf(self.inner_type(node)))

    def on_optional_type(self, node: Node) -> int:
        return self.standard("Optional", self.inner_type(node))

    def on_array_type(self, node: Node) -> int:
        return self.standard("Array", self.inner_type(node))

    def on_dictionary_type(self, node: Node) -> int:
        return self.standard("Dictionary", *(self.written(each) for each in split(tokens(node), ":")))

    def on_protocol_composition_type(self, node: Node) -> int:
        return self.add(Both(tuple(self.children(node))))

    def on_suppressed_constraint(self, node: Node) -> int:
        return NONE

    def on_tuple_type(self, node: Node) -> int:
        items = self._tuple_items(node)
        return items[0][1] if len(items) == 1 else self.row(node, items, is_written=True)

    def _tuple_items(self, node: Node) -> list[tuple[str, int]]:
        items = (each for each in node.named_children if each.type == "tuple_type_item")
        return [(self.spelled(child_of_type(each, "simple_identifier")), self.inner_type(each)) for each in items]

    def on_function_type(self, node: Node) -> int:
        listed = node.children[0]
        with self.declaring(node, None, "function") as symbol:
            function = self.anonymous()
            for _, written in self._tuple_items(listed) if listed.type == "tuple_type" else [("", self.visit(listed))]:
                self.parameter("", written)
            symbol.type = self.written(after(tokens(node), "->"))
        return function
