"""The view of `cycles`."""

from brownfield.answers.cycles import Cut, CutEdge, Cycle, Cycles
from brownfield.graph.cuts import MOST_EDGES_IN_A_CUT
from brownfield.render.document import Block, Bullets, Code, Heading, Paragraph, Title
from brownfield.render.module_names import LONG_FOLDER
from brownfield.repository.paths import shared_folder
from brownfield.store.files import Edge
from brownfield.text import count, listing, quoted

# A cut that frees less than this share of a group's files is said to do little.
_SLIGHT = 0.1


def cycles_view(found: Cycles, *, limit: int | None) -> list[Block]:
    """Each cycle, with where to cut it and a shortest loop through it."""
    if not found.cycles:
        return [Paragraph("No cycles.")]
    files = sum(len(cycle.files) for cycle in found.cycles)
    blocks: list[Block] = [Title(f"{count(len(found.cycles), 'cycle')}, holding {count(files, 'file')}")]
    own = [cycle for cycle in found.cycles if not cycle.is_aside]
    shown = (own or found.cycles)[:limit] if limit else found.cycles
    for number, cycle in enumerate(shown, 1):
        blocks += _cycle(number, cycle, limit)
    if rest := len(found.cycles) - len(shown):
        where = ", all in tests, examples or vendored code" if len(shown) >= len(own) else ""
        blocks.append(Title(f"And {count(rest, 'more cycle')}{where} (`--all` lists them)"))
    return blocks


def _cycle(number: int, cycle: Cycle, limit: int | None) -> list[Block]:
    folder, size = shared_folder(cycle.files), len(cycle.files)
    # Whole paths can be opened from a terminal, so only a long folder is left out of them.
    skip = len(folder) + 1 if len(folder) >= LONG_FOLDER else 0
    where = f" in {quoted(folder)}" if folder else ""
    blocks: list[Block] = [Heading(f"{number}. {count(size, 'file')}{where}"), *cut_blocks(cycle, skip)]
    blocks.append(Paragraph(f"A shortest loop: {_loop(cycle.loop, skip, limit)}."))
    in_loop = {edge.source for edge in cycle.loop}
    if others := [quoted(path[skip:]) for path in cycle.files if path not in in_loop]:
        blocks.append(Paragraph(f"Also in the group: {listing(others, 5 if limit else len(others))}."))
    return blocks


def cut_blocks(cycle: Cycle, skip: int) -> list[Block]:
    """Where to cut a cycle, and what is left then. Each path loses its first `skip` characters."""
    size = len(cycle.files)
    blocks: list[Block] = []
    freed = max((size - cut.size_left for cut in cycle.cuts if len(cut.edges) == 1), default=0)
    if not cycle.cuts:
        blocks.append(Paragraph(f"No single cut shrinks it, and no good one of up to {MOST_EDGES_IN_A_CUT} was found."))
    elif not freed:
        blocks.append(Paragraph("No single cut shrinks it."))
    elif freed < _SLIGHT * size:
        blocks.append(Paragraph(f"No single cut helps much: the best frees {count(freed, 'file')}."))
    if singles := [cut for cut in cycle.cuts if len(cut.edges) == 1]:
        blocks.append(Bullets([(f"To leave {_left(cut)}, cut ", *_cut_edge(cut.edges[0], skip)) for cut in singles]))
    for cut in cycle.cuts[len(singles) :]:
        blocks += [
            Paragraph(
                f"To leave {_left(cut)}, cut {'both' if len(cut.edges) == 2 else f'all {len(cut.edges)}'} of these:"
            ),
            Bullets([_cut_edge(edge, skip) for edge in cut.edges]),
        ]
    return blocks


def _left(cut: Cut) -> str:
    if not cut.size_left:
        return "no cycle"
    others = cut.files_left - cut.size_left
    return f"{cut.size_left:,} files" + (f" (and {others:,} in other groups)" if others else "")


def _cut_edge(edge: CutEdge, skip: int) -> tuple[str | Code, ...]:
    place = f"{edge.source[skip:]}:{','.join(map(str, edge.lines[:4]))}"
    carried = f" ({listing([quoted(name) for name in edge.names], 4)})" if edge.names else ""
    return (Code(place), " → ", Code(edge.target[skip:]), carried)


def _loop(edges: list[Edge], skip: int, limit: int | None) -> str:
    steps = [quoted(f"{edge.source[skip:]}:{edge.line}") for edge in edges]
    if limit and len(steps) > limit + 1:
        steps[limit:] = [f"{len(steps) - limit:,} more"]
    return " → ".join([*steps, quoted(edges[0].source[skip:])])
