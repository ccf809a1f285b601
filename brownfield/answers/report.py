"""Everything that the page shows, for the whole repository at once."""

import os
from collections.abc import Iterator

import msgspec

from brownfield.answers.chains import Cycle, cycles
from brownfield.answers.doctor import Diagnosis, diagnose
from brownfield.answers.file_risk import FileRisk, file_risks
from brownfield.answers.leaderboard import Leaderboard, leaderboard
from brownfield.answers.report_hotspots import Hotspots, find_hotspots
from brownfield.answers.scorecard import Scorecard, scorecards
from brownfield.mapping.forecasting import calibration_of
from brownfield.mapping.session import Map
from brownfield.store.files import File, select_files
from brownfield.store.remembering import RememberingDatabase

# A shortest loop through every file of a group takes time that grows with the square of the group.
_LARGEST_CYCLE_SEARCHED = 500
_CODE_OR_JOINED = """WHERE language IS NOT NULL OR role = 'source'
                     OR id IN (SELECT source FROM edges) OR id IN (SELECT target FROM edges) ORDER BY path"""


class Report(msgspec.Struct, frozen=True):
    name: str
    board: Leaderboard
    hotspots: Hotspots
    cycles: list[Cycle]
    diagnosis: Diagnosis
    files: list[FileRisk]  # the leaderboard's, then the rest of the code and whatever it uses
    cards: Iterator[Scorecard]  # of `files`; each is made when it is asked for, so the map must still be open


def gather_report(project: Map) -> Report:
    board, diagnosis = leaderboard(project, None, top=None), diagnose(project)
    by_path = _files(project, diagnosis)
    ranked = [by_path.pop(file.path) for file in board.files]
    others = list(by_path.values())
    return Report(
        name=os.fsencode(os.path.basename(project.repository.root)).decode(errors="replace"),
        board=board,
        hotspots=find_hotspots(board.files, calibration_of(project.database).caveat),
        cycles=cycles(project).cycles,
        diagnosis=diagnosis,
        files=board.files + file_risks(project, others),
        cards=_cards(project, ranked + others),
    )


def _files(project: Map, diagnosis: Diagnosis) -> dict[str, File]:
    """With the syntax errors that the diagnosis found, so that no file is parsed twice."""
    files = {file.path: file for file in select_files(project.database, _CODE_OR_JOINED)}
    for error in diagnosis.parse_errors:
        files[error.path] = msgspec.structs.replace(files[error.path], error_line=error.line)
    return files


def _cards(project: Map, files: list[File]) -> Iterator[Scorecard]:
    database = RememberingDatabase(project.database)
    remembering = Map(project.directory, project.repository, database, project.progress)
    for done, card in enumerate(scorecards(remembering, files, largest_cycle_searched=_LARGEST_CYCLE_SEARCHED), 1):
        project.progress.advance("Writing scorecards", done, len(files))
        yield card
