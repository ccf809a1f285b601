"""Every symbol of some files, with its uses, for `export --symbols`."""

import msgspec

from brownfield.answers.export import Graph
from brownfield.answers.symbol_records import SymbolHeading
from brownfield.languages.binding.definitions import Definition
from brownfield.mapping.session import Map
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.uses import UseFinder, worth_binding


class ExportedSymbol(SymbolHeading, frozen=True, gc=False):
    """One declaration. The overloads of a name share an id."""

    complexity: int


class ExportedUse(msgspec.Struct, frozen=True, gc=False):
    """A line that names a symbol."""

    symbol: str
    path: str
    line: int
    certain: bool


class GraphWithSymbols(Graph, frozen=True):
    """The graph, with the symbols that its files declare and the uses of them in those files."""

    symbols: list[ExportedSymbol]
    uses: list[ExportedUse]


def with_symbols(project: Map, graph: Graph, *, is_whole: bool) -> GraphWithSymbols:
    """Adds symbols and uses to an exported graph. `is_whole` says that it has all of the map's files."""
    index = SymbolIndex.of_map(project)
    files = index.files(node.path for node in graph.files)
    ids = {each: each.id for file in files for each in file.definitions if each.is_listed}
    finder, uses = UseFinder(index, ids), []
    # A file outside the graph could rename a symbol unseen.
    spellings = finder.spellings(files) if is_whole else None
    for done, file in enumerate(files, 1):
        lines: dict[tuple[int, str], bool] = {}
        for found in finder.uses_in(file, worth_binding(file, spellings) if spellings else None):
            key = (found.use.line, ids[found.symbol])
            lines[key] = found.certain or lines.get(key, False)
        uses += [ExportedUse(symbol, file.path, line, certain) for (line, symbol), certain in sorted(lines.items())]
        project.progress.advance("Binding names", done, len(files))
    symbols = [_exported(each, id) for each, id in ids.items()]
    return GraphWithSymbols(graph.files, graph.edges, symbols, uses)


def _exported(definition: Definition, id: str) -> ExportedSymbol:
    symbol, name = definition.symbol, definition.dotted_name
    lines = (symbol.first_line, symbol.last_line)
    return ExportedSymbol(id, definition.file.path, name, symbol.kind, *lines, symbol.signature, symbol.complexity)
