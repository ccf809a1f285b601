"""A file's traits and their implementations, as dispatch needs them."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from brownfield.languages.rust.items import RustItem, name_of
from brownfield.languages.wiring.hierarchy import TypeHeading, last_word

_PATHS = frozenset({"type_identifier", "scoped_type_identifier", "generic_type"})
_METHODS = frozenset({"function_item", "function_signature_item"})


def headings_of(items: Iterable[RustItem], source: bytes) -> Iterator[TypeHeading]:
    """A heading for each trait and each `impl Trait for Type`, outside tests and macros.

    Every trait counts as an interface: code that calls its provided methods must name it, and so has an edge already.
    """

    def path(node: Node) -> str:
        return name_of(source[node.start_byte : node.end_byte].partition(b"<")[0]).strip()

    for item in items:
        if item.in_tests or item.keyword not in ("trait", "impl"):
            continue
        field = item.last.child_by_field_name
        if item.last.type == "trait_item":
            bounds, body = field("bounds"), field("body")
            supertraits = [path(each) for each in bounds.named_children if each.type in _PATHS] if bounds else []
            methods = [each for each in body.named_children if each.type in _METHODS] if body else []
            names = sorted(map(path, filter(None, (each.child_by_field_name("name") for each in methods))))
            yield TypeHeading(item.name, tuple(supertraits), tuple(names), is_interface=True, scope=item.module)
        elif (trait := field("trait")) and (owner := field("type")):
            yield TypeHeading(last_word(path(owner)), (path(trait),), scope=item.module)
