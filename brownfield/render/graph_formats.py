"""The graph of files or of modules, for other tools."""

import re
from typing import NamedTuple

from brownfield.answers.export import Graph
from brownfield.answers.folded import FoldedGraph, Link
from brownfield.languages.file_types import language_of
from brownfield.patterns import regex
from brownfield.render.module_names import ModuleNames
from brownfield.text import count, printable

_MERMAID_SYNTAX = regex(r"[^\w ,./…-]|__")
# XML cannot hold these even as references. `printable` spells out all the others that it forbids.
_NOT_IN_XML = str.maketrans({"\ufffe": "\\ufffe", "\uffff": "\\uffff"})
_MOST_ARROWS = 60


class _Shape(NamedTuple):
    name: str
    lines: tuple[str, ...] = ()  # what it shows, where that is not its name
    is_dashed: bool = False


class _Arrow(NamedTuple):
    source: str
    target: str
    label: str
    is_dashed: bool


class _Drawing(NamedTuple):
    shapes: list[_Shape]
    arrows: list[_Arrow]
    notes: list[str]


def to_dot(graph: Graph | FoldedGraph, *, draws_all: bool = False) -> str:
    """The graph in Graphviz's DOT language. `draws_all` keeps the lightest edges of a crowded graph of modules."""

    def text(*lines: str) -> str:
        return "\\n".join(printable(line).replace("\\", "\\\\").replace('"', '\\"') for line in lines)

    def attributes(label: str, is_dashed: bool) -> str:
        listed = ", ".join(["style=dashed"] * is_dashed + [f'label="{label}"'] * bool(label))
        return f" [{listed}]" if listed else ""

    shapes, arrows, notes = _drawing(graph, draws_all)
    lines = ["digraph brownfield {", "  rankdir=LR;", "  node [shape=box];"]
    lines += [f'  label="{text(*notes)}";'] if notes else []
    lines += [f'  "{text(name)}"{attributes(text(*shown), is_dashed)};' for name, shown, is_dashed in shapes]
    lines += [f'  "{text(a)}" -> "{text(b)}"{attributes(label, is_dashed)};' for a, b, label, is_dashed in arrows]
    return "\n".join([*lines, "}\n"])


def to_mermaid(graph: Graph | FoldedGraph, *, draws_all: bool = False) -> str:
    """The graph as a Mermaid flowchart. `draws_all` keeps the lightest edges of a crowded graph of modules."""

    def escaped(match: re.Match[str]) -> str:
        return "".join(f"#{ord(each)};" for each in match[0])

    def text(*lines: str) -> str:
        return "<br>".join(_MERMAID_SYNTAX.sub(escaped, printable(line)) for line in lines)

    shapes, arrows, notes = _drawing(graph, draws_all)
    ids = {shape.name: f"n{number}" for number, shape in enumerate(shapes)}
    lines = ["flowchart LR"]
    lines += [f'  {ids[name]}["{text(*shown or [name])}"]' for name, shown, _ in shapes]
    for source, target, label, is_dashed in arrows:
        arrow = f"-. {label} .->" if is_dashed else f"-->|{label}|" if label else "-->"
        lines.append(f"  {ids[source]} {arrow} {ids[target]}")
    if dashed := [ids[shape.name] for shape in shapes if shape.is_dashed]:
        lines += ["  classDef outside stroke-dasharray: 4 4", f"  class {','.join(dashed)} outside"]
    lines += [f'  note["{text(*notes)}"]', "  style note fill:none,stroke:none"] if notes else []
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
        return _Drawing([_Shape(node.path) for node in graph.drawn()], arrows, [])
    labels = {box.path: box.label for box in graph.modules}
    links = graph.edges if draws_all else _heaviest(graph.edges)
    names = ModuleNames(graph.modules)
    shapes = []
    for box in graph.modules:
        shown, is_file = names.plain[box.path], box.files == 1 and language_of(box.path)
        shapes.append(_Shape(box.label, (shown,) if is_file else (shown, count(box.files, "file")), box.is_outside))
    notes = [f"… is {names.folder}"] if names.folder else []
    if left_out := len(graph.edges) - len(links):
        notes.append(f"{count(left_out, 'lighter edge is', 'lighter edges are')} drawn only with --all")
    return _Drawing(shapes, [_Arrow(labels[e.source], labels[e.target], str(e.count), False) for e in links], notes)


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
