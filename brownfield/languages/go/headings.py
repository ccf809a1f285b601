"""What wiring needs of Go's types: what each embeds, what an interface requires, and which methods a type has."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from brownfield.languages.parsing import text_of
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.languages.wiring.notes import Offer
from brownfield.patterns import regex

_TYPE_NAME = regex(r"[\w.]++")
_RECEIVER_TYPE = regex(r"\b(\w++)\s*+[\[,)]")
# The same type is `Row` in its own package and `store.Row` outside, and parameters of a function type may be named.
_SPELLING = regex(r"\w++\.(?!\.)|(?<=func)\(.*|\s++", re.DOTALL)


class RequiredMethods(Offer, frozen=True):
    """The methods that an interface lists, each as `Name(types)results`."""

    interface: str
    signatures: tuple[str, ...]


class DeclaredMethods(Offer, frozen=True):
    """The methods that a file gives a type, spelled as in `RequiredMethods`."""

    type: str
    signatures: tuple[str, ...]

    def keys(self) -> Iterable[str]:
        return [method_name(signature) for signature in self.signatures]


def method_name(signature: str) -> str:
    """The name in a method's signature."""
    return signature.partition("(")[0]


def receiver_type(receiver: str) -> str:
    """`Cart` for `(c *Cart[T])`."""
    match = _RECEIVER_TYPE.search(receiver)
    return match[1] if match else ""


def type_notes(root: Node) -> Iterator[Offer]:
    """The notes on a file's package-level types and methods."""
    methods: dict[str, list[str]] = defaultdict(list)
    for declaration in root.named_children:
        if declaration.type == "method_declaration" and (receiver := declaration.child_by_field_name("receiver")):
            methods[receiver_type(text_of(receiver))].append(_signature(declaration))
        elif declaration.type == "type_declaration":
            for spec in declaration.named_children:
                name, written = spec.child_by_field_name("name"), spec.child_by_field_name("type")
                if name and written and written.type in ("interface_type", "struct_type"):
                    yield from _heading(text_of(name), written)
    yield from (DeclaredMethods(name, tuple(signatures)) for name, signatures in methods.items())


def _heading(name: str, written: Node) -> Iterator[Offer]:
    if written.type == "struct_type":
        fields = [each for each in written.named_children[0].named_children if each.type == "field_declaration"]
        embedded = [each.child_by_field_name("type") for each in fields if not each.child_by_field_name("name")]
        yield from [TypeHeading(name, _names(embedded))] if embedded else []
        return
    signatures = tuple(_signature(each) for each in written.named_children if each.type == "method_elem")
    bases = _names(each for each in written.named_children if each.type == "type_elem")
    yield TypeHeading(name, bases, tuple(map(method_name, signatures)), is_interface=True)
    yield RequiredMethods(name, signatures)


def _names(types: Iterable[Node | None]) -> tuple[str, ...]:
    return tuple(match[0] for each in types if each and (match := _TYPE_NAME.search(text_of(each))))


def _signature(method: Node) -> str:
    name, parameters, result = (method.child_by_field_name(field) for field in ("name", "parameters", "result"))
    return f"{text_of(name) if name else ''}({_types(parameters)}){_types(result)}".replace("interface{}", "any")


def _types(node: Node | None) -> str:
    if node is None or node.type != "parameter_list":
        return _SPELLING.sub("", text_of(node)) if node else ""
    return ",".join(
        _types(written)
        for each in node.named_children
        if (written := each.child_by_field_name("type"))
        for _ in each.children_by_field_name("name") or [each]
    )
