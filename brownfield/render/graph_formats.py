"""The graph of files or of modules, for other tools."""

import re
from typing import NamedTuple

from brownfield.answers.export import Graph
from brownfield.answers.folded import FoldedGraph, Link
from brownfield.text import count, printable

_MERMAID_SYNTAX = re.compile(r"[^\w ./-]|__")
# XML cannot hold these even as references. `printable` spells out all the others that it forbids.
_NOT_IN_XML = str.maketrans({"\ufffe": "\\ufffe", "\uffff": "\\uffff"})
_MOST_ARROWS = 60


class _Shape(NamedTuple):
    name: str
    caption: str = ""  # a second line
    is_dashed: bool = False


class _Arrow(NamedTuple):
    source: str
    target: str
    label: str
    is_dashed: bool


class _Drawing(NamedTuple):
    shapes: list[_Shape]
    arrows: list[_Arrow]
    note: str = ""


def to_dot(graph: Graph | FoldedGraph, *, draws_all: bool = False) -> str:
    """The graph in Graphviz's DOT language. `draws_all` keeps the lightest edges of a crowded graph of modules."""

    def text(words: str) -> str:
        return printable(words).replace("\\", "\\\\").replace('"', '\\"')

    def attributes(label: str, is_dashed: bool) -> str:
        listed = ", ".join(["style=dashed"] * is_dashed + [f'label="{label}"'] * bool(label))
        return f" [{listed}]" if listed else ""

    shapes, arrows, note = _drawing(graph, draws_all)
    lines = ["digraph brownfield {", "  rankdir=LR;", "  node [shape=box];", *[f'  label="{note}";'] * bool(note)]
    for name, caption, is_dashed in shapes:
        lines.append(f'  "{text(name)}"' + attributes(caption and rf"\N\n{caption}", is_dashed) + ";")
    lines += [f'  "{text(a)}" -> "{text(b)}"{attributes(label, is_dashed)};' for a, b, label, is_dashed in arrows]
    return "\n".join([*lines, "}\n"])


def to_mermaid(graph: Graph | FoldedGraph, *, draws_all: bool = False) -> str:
    """The graph as a Mermaid flowchart. `draws_all` keeps the lightest edges of a crowded graph of modules."""

    def text(words: str) -> str:
        return _MERMAID_SYNTAX.sub(lambda match: "".join(f"#{ord(each)};" for each in match[0]), printable(words))

    shapes, arrows, note = _drawing(graph, draws_all)
    ids = {shape.name: f"n{number}" for number, shape in enumerate(shapes)}
    lines = ["flowchart LR"]
    lines += [f'  {ids[name]}["{text(name)}{caption and f"<br>{caption}"}"]' for name, caption, _ in shapes]
    for source, target, label, is_dashed in arrows:
        arrow = f"-. {label} .->" if is_dashed else f"-->|{label}|" if label else "-->"
        lines.append(f"  {ids[source]} {arrow} {ids[target]}")
    if dashed := [ids[shape.name] for shape in shapes if shape.is_dashed]:
        lines += ["  classDef outside stroke-dasharray: 4 4", f"  class {','.join(dashed)} outside"]
    lines += [f'  note["{note}"]', "  style note fill:none,stroke:none"] if note else []
    return "\n".join(lines) + "\n"


def to_graphml(graph: Graph | FoldedGraph) -> str:
    """The graph as GraphML, with each file's language, role and score, or each module's size."""
    import networkx

    def name(path: str) -> str:
        return printable(path or ".").translate(_NOT_IN_XML)

    network: networkx.DiGraph[str] = networkx.DiGraph()
    if isinstance(graph, FoldedGraph):
        for box in graph.modules:
            network.add_node(name(box.path), files=box.files, lines=box.lines, is_outside=box.is_outside)
        for link in graph.edges:
            network.add_edge(name(link.source), name(link.target), count=link.count)
    else:
        for node in graph.drawn():
            known = {"language": node.language, "role": node.role, "score": node.score}
            network.add_node(name(node.path), **{key: value for key, value in known.items() if value is not None})
        for edge in graph.edges:
            network.add_edge(name(edge.source), name(edge.target), kind=edge.kind, line=edge.line)
    return "\n".join(networkx.generate_graphml(network)) + "\n"


def _drawing(graph: Graph | FoldedGraph, draws_all: bool) -> _Drawing:
    if isinstance(graph, Graph):
        arrows = [
            _Arrow(e.source, e.target, "" if e.kind == "import" else e.kind, e.kind != "import") for e in graph.edges
        ]
        return _Drawing([_Shape(node.path) for node in graph.drawn()], arrows)
    labels = {box.path: box.label for box in graph.modules}
    links = graph.edges if draws_all else _heaviest(graph.edges)
    left_out = len(graph.edges) - len(links)
    return _Drawing(
        [_Shape(box.label, count(box.files, "file"), box.is_outside) for box in graph.modules],
        [_Arrow(labels[link.source], labels[link.target], str(link.count), False) for link in links],
        f"{count(left_out, 'lighter edge is', 'lighter edges are')} drawn only with --all" if left_out else "",
    )


def _heaviest(links: list[Link]) -> list[Link]:
    """As many edges as a reader can follow: each module's heaviest in each direction, then the heaviest of the rest."""
    lightest_first = sorted(links, key=lambda link: link.count)
    kept = {
        *{link.source: link for link in lightest_first}.values(),
        *{link.target: link for link in lightest_first}.values(),
    }
    while lightest_first and len(kept) < _MOST_ARROWS:
        kept.add(lightest_first.pop())
    return [link for link in links if link in kept]
