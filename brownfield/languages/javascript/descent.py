"""Finds what stands at an offset in a tree, and what holds it."""

from bisect import bisect_right
from typing import NamedTuple

from tree_sitter import Node

FUNCTIONS = frozenset(
    {
        "arrow_function",
        "function_declaration",
        "function_expression",
        "function_signature",
        "generator_function",
        "generator_function_declaration",
        "method_definition",
    }
)
# tree-sitter walks a run of comments, or the pieces of an error, one by one. Past this many they are bisected.
_MOST_CHILDREN_WALKED = 500


class Step(NamedTuple):
    node: Node
    type: str
    in_function: bool
    in_try: bool


class Descent:
    """Keeps the way from the root between calls. `Node.parent` and its kin start over from the root each time."""

    def __init__(self, root: Node) -> None:
        self._steps = [Step(root, root.type, False, False)]
        self._wide: dict[int, list[Node]] = {}

    def to(self, offset: int) -> list[Step]:
        """Outermost first. Valid until the next call."""
        steps = self._steps
        while len(steps) > 1 and not steps[-1].node.start_byte <= offset < steps[-1].node.end_byte:
            steps.pop()
        node, outer, in_function, in_try = steps[-1]
        while (child := self._child_reaching(node, offset)) is not None and child.start_byte <= offset:
            inner = child.type
            in_function = in_function or outer in FUNCTIONS
            in_try = in_try or (outer == "try_statement" and inner == "statement_block")
            steps.append(Step(child, inner, in_function, in_try))
            node, outer = child, inner
        return steps

    def _child_reaching(self, node: Node, offset: int) -> Node | None:
        if node.child_count <= _MOST_CHILDREN_WALKED:
            return node.first_child_for_byte(offset)
        children = self._wide.get(node.id) or self._wide.setdefault(node.id, node.children)
        at = bisect_right(children, offset, key=lambda child: child.end_byte)
        return children[at] if at < len(children) else None
