"""The graph for other tools. Files that are not code appear only where an edge touches them."""

import re

from brownfield.answers.export import Graph
from brownfield.store.files import Node
from brownfield.text import printable

_MERMAID_SYNTAX = re.compile(r"[^\w ./-]|__")
# XML cannot hold these even as references. `printable` spells out all the others that it forbids.
_NOT_IN_XML = str.maketrans({"\ufffe": "\\ufffe", "\uffff": "\\uffff"})


def to_dot(graph: Graph) -> str:
    """The graph in Graphviz's DOT language."""

    def name(path: str) -> str:
        return '"' + printable(path).replace("\\", "\\\\").replace('"', '\\"') + '"'

    lines = ["digraph brownfield {", "  rankdir=LR;", "  node [shape=box];"]
    lines += [f"  {name(node.path)};" for node in _drawn(graph)]
    for edge in graph.edges:
        style = "" if edge.kind == "import" else f' [style=dashed, label="{edge.kind}"]'
        lines.append(f"  {name(edge.source)} -> {name(edge.target)}{style};")
    return "\n".join([*lines, "}\n"])


def to_mermaid(graph: Graph) -> str:
    """The graph as a Mermaid flowchart."""

    def label(path: str) -> str:
        return _MERMAID_SYNTAX.sub(lambda match: "".join(f"#{ord(each)};" for each in match[0]), printable(path))

    ids = {node.path: f"n{number}" for number, node in enumerate(_drawn(graph))}
    lines = ["flowchart LR", *(f'  {node}["{label(path)}"]' for path, node in ids.items())]
    for edge in graph.edges:
        arrow = "-->" if edge.kind == "import" else f"-. {edge.kind} .->"
        lines.append(f"  {ids[edge.source]} {arrow} {ids[edge.target]}")
    return "\n".join(lines) + "\n"


def to_graphml(graph: Graph) -> str:
    """The graph as GraphML, with each file's language, role and score."""
    import networkx

    def name(path: str) -> str:
        return printable(path).translate(_NOT_IN_XML)

    network: networkx.DiGraph[str] = networkx.DiGraph()
    for node in _drawn(graph):
        known = {"language": node.language, "role": node.role, "score": node.score}
        network.add_node(name(node.path), **{key: value for key, value in known.items() if value is not None})
    for edge in graph.edges:
        network.add_edge(name(edge.source), name(edge.target), kind=edge.kind, line=edge.line)
    return "\n".join(networkx.generate_graphml(network)) + "\n"


def _drawn(graph: Graph) -> list[Node]:
    joined = {path for edge in graph.edges for path in (edge.source, edge.target)}
    return [node for node in graph.files if node.language or node.path in joined]
