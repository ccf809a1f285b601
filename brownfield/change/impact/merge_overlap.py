"""Tells cheaply whether a change and the later commits of its base have anything to do with each other."""

from collections.abc import Iterator
from functools import cached_property

from brownfield.change.impact.versions import Versions
from brownfield.change.reading.files import ChangedFile
from brownfield.graph.reach import files_near
from brownfield.languages.binding.errors import is_required
from brownfield.languages.file_types import language_of
from brownfield.languages.registry import family_of
from brownfield.mapping.sides import Side
from brownfield.mapping.target import Target
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, parent
from brownfield.store.files import files_at, paths_by_id
from brownfield.text import decode

_WORD = regex(r"\w+")
# A value can be handed on, so a file may call a method of a type that it reaches only through others.
_MOST_STEPS_TO_A_MEMBER = 3


class Overlap:
    """Each answer errs towards yes, which only costs the time of a trial merge."""

    def __init__(self, files: list[ChangedFile], versions: Versions, head: Side, tip: Target) -> None:
        self._files, self._versions, self._head, self._tip = files, versions, head, tip.snapshot
        self._ancestor = versions.base.index.snapshot
        mapped = tip.without_excluded(tip.snapshot)
        self._changed_at_tip = {path for path, _ in mapped.blobs.items() ^ self._ancestor.blobs.items()}

    @cached_property
    def may_conflict(self) -> bool:
        """Whether both sides may change one path, as a file or a folder. Snapshots do not show links and submodules."""
        if any(file.diff.is_link or file.diff.is_submodule for file in self._files):
            return True
        paths = {path for file in self._files for path in file.paths}
        if any(self._tip.blobs.get(path) != self._ancestor.blobs.get(path) for path in paths):
            return True
        return not paths.isdisjoint(_folders(self._changed_at_tip)) or bool(_folders(paths) & self._changed_at_tip)

    @cached_property
    def base_may_use_the_change(self) -> bool:
        """Whether code that the base has since changed may rely on something that the change removes or alters."""
        code = sorted(path for path in self._changed_at_tip if path in self._tip.blobs and _is_code(path))
        if not code:
            return False
        if any(file.has_role("manifest") or _is_moved_code(file) for file in self._files):
            return True
        # A type can inherit a required member without naming the type that declares it.
        if any(each.change != "body" and any(map(is_required, each.new)) for each in self._versions.revisions):
            return True
        words = {word for name in self._unsettled_names() for word in _WORD.findall(name)}
        return bool(words) and any(self._may_hold(path, words) for path in code)

    @cached_property
    def used_by_the_change(self) -> set[str]:
        """The files that the base has since changed or removed, and that the added lines may use."""
        altered = self._changed_at_tip & self._ancestor.blobs.keys()
        writing = [file for file in self._files if file.diff.added and _is_code(file.path)]
        if not altered or not writing:
            return set()
        database, index = self._head.database, self._versions.head.index
        start = [row.id for row in files_at(database, [file.path for file in writing])]

        def altered_within(steps: int) -> set[str]:
            near = paths_by_id(database, files_near(database, start, "dependencies", steps))
            return altered.intersection(near.values())

        direct = altered_within(1)
        words = {word for file in writing for _, line in file.diff.added_lines() for word in _WORD.findall(line)}
        further = index.files(sorted(altered_within(_MOST_STEPS_TO_A_MEMBER) - direct))
        naming = {file.path for file in further if not words.isdisjoint([*file.by_name, *file.outline.exports])}
        return direct | naming

    def _unsettled_names(self) -> Iterator[str]:
        """The names by which other files know what the change removes, or gives another shape."""
        for revision in self._versions.revisions:
            symbol = revision.latest
            # A new field or constructor can change how its type is built.
            if revision.change in ("removed", "signature") or (revision.change == "added" and symbol.is_member):
                yield symbol.dotted_name
                yield from _module_names(symbol.file.path)
        base, head = self._versions.base.index.project, self._versions.head.index.project
        for file in self._files:
            if lost := set(base.declarations(file.diff.old_path)).difference(head.declarations(file.path)):
                yield from (each.name for each in lost)
                yield from _module_names(file.path)

    def _may_hold(self, path: str, words: set[str]) -> bool:
        data = self._tip.read(path)
        return data is None or not words.isdisjoint(_WORD.findall(decode(data)))


def _folders(paths: set[str]) -> set[str]:
    return {folder for path in paths for folder in ancestors(path)}


def _is_code(path: str) -> bool:
    return bool(family_of(language_of(path)))


def _is_moved_code(file: ChangedFile) -> bool:
    """Any file can be imported, if only as data."""
    return file.diff.status in ("deleted", "renamed") and not file.has_role("docs")


def _module_names(path: str) -> tuple[str, str]:
    """What an import of a file may spell, where the importer chooses its own name for what it takes."""
    return basename(path).partition(".")[0], basename(parent(path))
