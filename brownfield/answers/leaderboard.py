"""Where is the risk? Source files in rank order."""

import msgspec

from brownfield.answers.file_risk import FileRisk, file_risks, score_distribution
from brownfield.answers.lookup import find_path
from brownfield.mapping.session import Map
from brownfield.risk.score import Band
from brownfield.store.files import manifest_problems, select_files, within
from brownfield.store.history import history_state
from brownfield.text import count, listing, quoted


class Leaderboard(msgspec.Struct, frozen=True):
    path: str  # the folder; empty for the whole repository
    source_files: int
    mean: float | None
    median: float | None
    bands: dict[Band, int]
    files: list[FileRisk]
    warnings: list[str]


def leaderboard(project: Map, typed: str | None, *, top: int | None) -> Leaderboard:
    return rank_folder(project, "" if typed is None else find_path(project, typed), top=top)


def rank_folder(project: Map, folder: str, *, top: int | None) -> Leaderboard:
    condition, parameters = within(folder)
    ranked = (
        f"WHERE role = 'source' AND score IS NOT NULL AND {condition} ORDER BY score DESC, fan_in DESC, path LIMIT ?"
    )
    files = select_files(project.database, ranked, *parameters, -1 if top is None else top)
    scores = score_distribution(project.database, folder)
    return Leaderboard(
        path=folder,
        source_files=scores.files,
        mean=scores.mean,
        median=scores.median,
        bands=scores.by_band(),
        files=file_risks(project, files),
        warnings=_warnings(project, folder),
    )


def _warnings(project: Map, folder: str) -> list[str]:
    database = project.database
    condition, parameters = within(folder)
    by_language = f"""SELECT language, count(*) FROM files WHERE role = 'source' AND score IS NULL AND {condition}
                      GROUP BY language ORDER BY 2 DESC, 1"""
    warnings = [history_state(database).caveat]
    if unscored := dict(database.execute(by_language, *parameters)):
        files = count(sum(unscored.values()), "source file is", "source files are")
        warnings.append(f"{files} not ranked, as Brownfield does not analyse {listing(list(unscored))}.")
    if broken := sorted({quoted(problem.path) for problem in manifest_problems(database)}):
        warnings.append(f"Edges may be missing: {listing(broken)} could not be used in full. See `brownfield doctor`.")
    return [warning for warning in warnings if warning]
