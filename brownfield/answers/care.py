"""The reasons to do more before editing a file than its band says. The score measures only what depends on it."""

from itertools import islice
from typing import Literal

import msgspec

from brownfield.answers.unread import UnreadFiles
from brownfield.languages.file_types import record_of
from brownfield.mapping.forecasting import calibration_of, most_fixed_paths, signs_of
from brownfield.mapping.session import Map
from brownfield.memoising import memoised
from brownfield.repository.globs import glob_matcher
from brownfield.repository.paths import ancestors
from brownfield.risk.forecast import Signs, as_percent
from brownfield.roles.harmless import is_translation
from brownfield.roles.sensitive_names import sensitive_subject
from brownfield.store.files import File, Marks, count_without_users, marks_by_file
from brownfield.text import listing, quoted

CareKind = Literal["hotspot", "sensitive", "entry_point", "unseen_users"]

# Tools also load files that do next to nothing: a linter's settings, a package's description, an empty `__init__.py`.
_FEWEST_LINES_ON_ITS_OWN, _FEWEST_LINES_USING_OTHERS = 100, 10
_FEWEST_LONE_FILES, _SHARE_OF_LONE_FILES = 10, 2 / 3


class Care(msgspec.Struct, frozen=True, gc=False):
    """One reason for care, with its evidence."""

    kind: CareKind
    reason: str  # a clause that opens with "it" or "its"


class CareFinder:
    """Finds the reasons for care of a map's files, and remembers them."""

    def __init__(self, project: Map) -> None:
        self.database, self.unread = project.database, UnreadFiles(project.database)
        self._calibration = calibration_of(project.database)
        self._most_fixed = set(most_fixed_paths(project.database))
        self._is_listed = glob_matcher(project.settings.sensitive_paths)
        self._found: dict[int, list[Care]] = {}

    def of(self, files: list[File]) -> dict[int, list[Care]]:
        """By id, the reasons of each of `files`, read in bulk."""
        if ids := [file.id for file in files if file.id not in self._found]:
            signs, marks = signs_of(self.database, ids), marks_by_file(self.database, ids)
            for file in files:
                if file.id not in self._found:
                    self._found[file.id] = self._reasons(file, signs.get(file.id), marks.get(file.id, {}))
        return {file.id: self._found[file.id] for file in files}

    def _reasons(self, file: File, signs: Signs | None, marks: Marks) -> list[Care]:
        is_source = file.role == "source"
        reasons: dict[CareKind, str] = {
            "hotspot": self._hotspot(file, signs) if signs else "",
            "sensitive": self._sensitive(file),
            "entry_point": _entry_point(file, marks) if is_source else "",
            "unseen_users": self._unseen_users(file, marks) if is_source else "",
        }
        return [Care(kind, reason) for kind, reason in reasons.items() if reason]

    def _hotspot(self, file: File, signs: Signs) -> str:
        forecast = self._calibration.forecast(signs)
        if forecast.probability and self._calibration.is_high(forecast):
            return f"it is a hotspot, {as_percent(forecast.probability)} likely to need a bug fix within six months"
        return "it is among the files with the most bug fixes" if file.path in self._most_fixed else ""

    def _sensitive(self, file: File) -> str:
        if self._is_listed(file.path):
            return "it is listed under `sensitive-paths`"
        is_code = file.role == "source" and record_of(file.language).form in ("code", "template")
        subject = sensitive_subject(file.path) if is_code else None
        return f"its path says that it deals with {subject}" if subject else ""

    def _unseen_users(self, file: File, marks: Marks) -> str:
        if "loaded" not in marks and (kinds := self.unread.that_may_use(file)):
            return f"its users may be in {listing([quoted(each.kind) for each in kinds])} files, which are not read"
        if record_of(file.language).is_markup and _is_only_loaded(file, marks):
            return f"it is {marks['loaded']}, so its users do not show"
        is_lone = not (file.fan_in or marks or file.is_example) and file.score is not None
        if not is_lone or file.lines < _FEWEST_LINES_USING_OTHERS or is_translation(file.path):
            return ""
        folders = filter(None, islice(ancestors(file.path), 2))
        reasons = (self._loaded_by_name(folder, file.path.count("/"), file.language) for folder in folders)
        return next(filter(None, reasons), "")

    @memoised
    def _loaded_by_name(self, folder: str, depth: int, language: str | None) -> str:
        """One file with no user is likely dead or a leaf. A folder full of them is likelier plugins or templates."""
        lone, total = count_without_users(self.database, folder, depth, language, _FEWEST_LINES_USING_OTHERS)
        if lone < max(_FEWEST_LONE_FILES, _SHARE_OF_LONE_FILES * total):
            return ""
        return f"it may be loaded by name, as no use is seen of {lone:,} of the {total:,} files in {quoted(folder)}"


def _entry_point(file: File, marks: Marks) -> str:
    if "handler" in marks:
        return f"it handles requests from outside the repository, such as {quoted(marks['handler'])}"
    if always_run := marks.get("start_up") or marks.get("request"):
        return f"it is {always_run}"
    if not record_of(file.language).is_markup and _is_only_loaded(file, marks):
        return f"it is {marks['loaded']}, so its fan-in understates the risk"
    return ""


def _is_only_loaded(file: File, marks: Marks) -> bool:
    """Whether a framework is its only known user. The callers of a dispatched file are known, though not counted."""
    is_loaded = "loaded" in marks and "dispatched" not in marks
    fewest_lines = _FEWEST_LINES_USING_OTHERS if file.fan_out else _FEWEST_LINES_ON_ITS_OWN
    return is_loaded and not file.fan_in and file.lines >= fewest_lines
