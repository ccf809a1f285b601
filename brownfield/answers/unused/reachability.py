"""Divides a map's files into entry points, what they reach, and the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from brownfield.languages.file_types import record_of
from brownfield.store.database import Database
from brownfield.store.edges import steps_from
from brownfield.store.usage import UsedFile, all_files, entry_marks, reached_from

# Files that may be in use, each with a sentence that says why, less its full stop.
Doubts = Iterator[tuple[int, str]]
_ROLES = {
    "migration": "a migration",
    "generated": "generated",
    "vendored": "vendored",
    "docs": "documentation",
    "manifest": "a manifest",
}


class Reachability:
    """One map's files, and the edges that lead to those which no entry point reaches."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.files = all_files(database)
        marks = entry_marks(database)
        self.published = {mark.file for mark in marks if mark.kind == "published"}
        # The entry points that run as, or inside, a program of this repository.
        self.programs = {mark.file for mark in marks if mark.kind in ("start_up", "request")}
        self.configured = {mark.file for mark in marks if mark.kind == "loaded" and mark.is_configured}
        marked = {mark.file: mark.reason for mark in marks if mark.kind in ("loaded", "published")}
        reasons = ((file.id, _why_an_entry_point(file, marked.get(file.id))) for file in self.files.values())
        self.entry_points = {file: reason for file, reason in reasons if reason}
        self.in_use = reached_from(database, self.entry_points)
        self.unreached = {file.id for file in self.files.values() if file.role == "source"} - self.in_use
        # For each unreached file, all that depend on it; and for each of those, the unreached files that it uses.
        self.users: dict[int, list[int]] = defaultdict(list)
        self._uses: dict[int, list[int]] = defaultdict(list)
        self._inline_tested: set[int] = set()
        tests = (file.id for file in self.files.values() if file.role == "test" and file.id not in self.in_use)
        self._tests = set(tests)
        for target, source, by_tests in steps_from(database, self.unreached | self._tests, "dependents"):
            self.users[target].append(source)
            if by_tests:
                self._inline_tested.add(target)
            else:
                self._uses[source].append(target)

    def spread(self, start: Iterable[int], among: set[int]) -> dict[int, int]:
        """The files of `among` that `start` reaches through such files, each with the start that is nearest to it."""
        origins = {file: file for file in self.in_path_order(start)}
        pending = list(origins)
        for file in pending:
            fresh = [each for each in self._uses.get(file, ()) if each in among and each not in origins]
            origins.update(dict.fromkeys(fresh, origins[file]))
            pending += fresh
        return origins

    def reached_by_tests(self) -> set[int]:
        """The unreached files that a test reaches."""
        return self.unreached.intersection(self.spread(self._tests | self._inline_tested, self.unreached))

    def in_path_order(self, files: Iterable[int]) -> list[int]:
        """Ids depend on the order in which files were mapped, so no answer may follow them."""
        return sorted(files, key=lambda file: self.files[file].path)


def _why_an_entry_point(file: UsedFile, mark: str | None) -> str | None:
    """What follows "It is" for a file that needs no user. Only source that was parsed can be dead."""
    if file.role == "test":
        return None
    if file.role != "source":
        return (mark or _ROLES.get(file.role, "configuration")) if file.fan_out else None
    if mark:
        return mark
    if file.is_example:
        return "an example"
    if not file.is_read:
        return "not parsed"
    return "a schema, which other programs may use" if record_of(file.language).form == "schema" else None
