"""Everything that the page shows, for the whole repository at once."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

import msgspec

from brownfield.answers.boundaries import Boundaries, check_boundaries
from brownfield.answers.cycles import Cycle, cycles
from brownfield.answers.doctor import Diagnosis, diagnose
from brownfield.answers.folded import Folding, Link, fold, module_cycles
from brownfield.answers.leaderboard import Leaderboard, Orders, rank_folder
from brownfield.answers.scorecard import Scorecard, scorecards
from brownfield.answers.trend import Trend
from brownfield.languages.facts import UNCHECKED
from brownfield.mapping.forecasting import calibration_of
from brownfield.mapping.session import Map
from brownfield.mapping.shares import in_shares
from brownfield.mapping.syntax import with_syntax_checked
from brownfield.store.files import File, code_files
from brownfield.symbols.complexity import most_complex_functions

_Packed = TypeVar("_Packed")

# A shortest loop through every file of a group takes time that grows with the square of the group.
_LARGEST_CYCLE_SEARCHED = 500
# Naming a file's functions takes a full parse, and so does checking the syntax of one that the map only scanned. In a
# repository with more lines, only the files of highest priority are parsed.
_MOST_LINES_OUTLINED = 100_000
_FILES_OUTLINED_OTHERWISE = 50
_FILES_ON_THE_BOARD = 20


class Contents(msgspec.Struct, frozen=True):
    """The files that have a scorecard: all code, and whatever else has an edge."""

    places: dict[str, int]  # each path's position, in path order
    outlined: set[str]  # those whose cards name their most complex functions


class Report(msgspec.Struct, Generic[_Packed], frozen=True):
    """The data of the HTML report. A file is given by its place in the `Contents`, or by its path."""

    name: str
    board: Leaderboard
    ranking: list[int]  # the whole leaderboard
    forecast_caveat: str  # why there is no forecast; empty where there is one
    folding: Folding
    module_cycles: list[list[str]]
    links_in_cycles: list[Link]
    written_edges: dict[int, list[int]]  # by source, the edges that the links between modules count
    cycles: list[Cycle]
    boundaries: Boundaries
    trend: Trend | None
    diagnosis: Diagnosis
    unchecked_files: int  # their imports are read, but not their syntax
    contents: Contents
    cards: list[_Packed]  # in shares, which together follow the contents


def gather_report(
    project: Map, pack: Callable[[Iterator[Scorecard], Contents], _Packed], trend: Trend | None = None
) -> Report[_Packed]:
    """Reads all that the page shows.

    Scorecards are most of the work, and are made on every core. `pack` shrinks each share of them where it is made.
    """
    database = project.database
    mapped, orders = code_files(database), Orders(database, "")
    outlined = with_syntax_checked(project, _to_outline(mapped, orders))
    checked = {file.id: file for file in outlined}
    files = [checked.get(file.id, file) for file in mapped]
    unchecked = sum(file.error_line == UNCHECKED for file in files)
    # Or the cards and the diagnosis would each check them after all.
    files = [msgspec.structs.replace(file, error_line=0) if file.error_line == UNCHECKED else file for file in files]
    functions = most_complex_functions(project, outlined)
    contents = Contents({file.path: place for place, file in enumerate(files)}, {file.path for file in outlined})

    def make_cards(own: Map, share: Sequence[File]) -> _Packed:
        return pack(scorecards(own, list(share), functions, largest_cycle_searched=_LARGEST_CYCLE_SEARCHED), contents)

    with in_shares(project, files, make_cards) as cards:
        folding, place_of = fold(database, ""), {file.id: place for place, file in enumerate(files)}
        groups, links_in_cycles = module_cycles(database, folding)
        edges = {place_of[file]: sorted(map(place_of.__getitem__, to)) for file, to in folding.file_edges.items()}
        return Report(
            name=os.fsencode(os.path.basename(project.repository.root)).decode(errors="replace"),
            board=rank_folder(project, "", top=_FILES_ON_THE_BOARD, orders=orders),
            ranking=[place_of[file] for file in orders.by("score")],
            forecast_caveat=calibration_of(database).caveat,
            folding=folding,
            module_cycles=groups,
            links_in_cycles=links_in_cycles,
            written_edges=edges,
            cycles=cycles(project).cycles,
            boundaries=check_boundaries(database, project.settings.boundaries),
            trend=trend,
            diagnosis=diagnose(project, [file for file in files if file.score is not None]),
            unchecked_files=unchecked,
            contents=contents,
            cards=list(cards),
        )


def _to_outline(files: list[File], orders: Orders) -> list[File]:
    if sum(file.lines for file in files if file.score is not None) <= _MOST_LINES_OUTLINED:
        return files
    foremost = set(orders.by("priority")[:_FILES_OUTLINED_OTHERWISE])
    return [file for file in files if file.id in foremost]
