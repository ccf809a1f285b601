"""Finds the dead files: walks from the entry points, then sets aside each file about which there is a doubt."""

from collections.abc import Iterable

from brownfield.answers.caveats import settings_warnings
from brownfield.answers.lookup import find_path
from brownfield.answers.unused.doubts import StructuralDoubts
from brownfield.answers.unused.mentions import Mentions
from brownfield.answers.unused.reachability import Reachability
from brownfield.answers.unused.records import NO_USER, ExplainedFile, Unused
from brownfield.mapping.identity import answers_identity
from brownfield.mapping.session import Map
from brownfield.repository.paths import is_within
from brownfield.store.answers import remembered
from brownfield.text import listing, quoted


def unused(project: Map, typed: str | None = None) -> Unused:
    """The dead source files in a folder, or in the whole repository."""
    folder = find_path(project, typed) if typed else ""
    question = (answers_identity(), folder)
    return remembered(project.database, project.cache, question, Unused, lambda: (_work_out(project, folder), True))


class _Suspects:
    """The unreached files. One that is doubted is set aside, with all that it uses."""

    def __init__(self, reach: Reachability) -> None:
        self._reach = reach
        self.left = set(reach.unreached)
        self.undecided: dict[int, str] = {}

    def set_aside(self, doubts: Iterable[tuple[int, str]]) -> list[int]:
        """Takes files with a reason for each, and gives all that were set aside."""
        reasons: dict[int, str] = {}
        for file, reason in doubts:
            reasons.setdefault(file, reason)
        origins = self._reach.spread(reasons, self.left)
        for file, origin in origins.items():
            path = quoted(self._reach.files[origin].path)
            self.undecided[file] = reasons.get(file) or f"It is reached from {path}, which may be in use"
        self.left.difference_update(origins)
        return self._reach.in_path_order(origins)


def _work_out(project: Map, folder: str) -> Unused:
    reach = Reachability(project.database)
    suspects, files = _Suspects(reach), reach.files
    for rule in StructuralDoubts(project, reach).rules():
        suspects.set_aside(rule(suspects.left) if suspects.left else ())
    tested = reach.reached_by_tests()
    if suspects.left:
        _set_aside_mentioned(Mentions(project, reach, suspects.left), reach, suspects, tested)

    def explained(reasons: dict[int, str], within: str = folder) -> list[ExplainedFile]:
        listed = (files[file] for file in reach.in_path_order(reasons))
        return [
            ExplainedFile(each.path, reasons[each.id], each.lines) for each in listed if is_within(each.path, within)
        ]

    return Unused(
        path=folder,
        source_files=sum(file.role == "source" and is_within(file.path, folder) for file in files.values()),
        files=explained({file: _who_uses(reach, file) for file in suspects.left - tested}),
        only_tests=explained({file: _who_uses(reach, file) for file in suspects.left & tested}),
        undecided=explained(suspects.undecided),
        entry_points=explained(reach.entry_points, ""),
        warnings=settings_warnings(project.database),
    )


def _set_aside_mentioned(mentions: Mentions, reach: Reachability, suspects: _Suspects, tested: set[int]) -> None:
    """A dead file's words do not count, so a file that is set aside is searched in its turn."""
    users = [file for file in reach.files.values() if file.id not in suspects.left and file.role != "test"]
    while users:
        users = [reach.files[file] for file in suspects.set_aside(mentions.search(users, suspects.left))]
    tests = (file for file in reach.files.values() if file.role == "test")
    suspects.set_aside(mentions.search(tests, suspects.left - tested))


def _who_uses(reach: Reachability, file: int) -> str:
    users = [reach.files[user].path for user in reach.in_path_order(reach.users.get(file, ()))]
    if not users:
        return NO_USER
    return f"Only {listing(list(map(quoted, users)), 1)} {'uses' if len(users) == 1 else 'use'} it"
