"""The imports that worked before a change, and that it breaks."""

from typing import Literal

import msgspec

from brownfield.change.impact.doubts import Doubts
from brownfield.change.reading.files import ChangedFile, old_paths_of
from brownfield.languages.registry import linking_family
from brownfield.mapping.sides import Side
from brownfield.store.impact import misses_of

Fault = Literal["removed", "private", "arguments", "results", "unimplemented", "override"]


class BrokenImport(msgspec.Struct, frozen=True):
    """A place at the head that still uses something which the change removes."""

    path: str
    line: int
    target: str  # the file that supplied it at the base
    name: str  # what is asked for


class BrokenUse(msgspec.Struct, frozen=True):
    """A place at the head that the change breaks."""

    path: str
    line: int
    target: str  # the symbol, as `path::Outer.name`
    fault: Fault
    reason: str

    @property
    def name(self) -> str:
        """The target without its path."""
        return self.target.rpartition("::")[2]


def broken_imports(
    files: list[ChangedFile], doubts: Doubts, *, base: Side, head: Side, unreadable: set[str]
) -> list[BrokenImport]:
    """Finds the uses that the base supplies and the head, for certain, does not.

    Only a moved file, or one that asks something that the two sides answer differently, can have one.
    `unreadable` files are there at the head but were not parsed in full, so a name may only seem to have gone.
    """
    old_paths = old_paths_of(files)
    broken: dict[tuple[str, int], BrokenImport] = {}
    after = misses_of(head.database, filter(linking_family, [*head.disturbed_by(base), *old_paths]))
    before = misses_of(base.database, (path for path in after if old_paths.get(path, path) == path))
    for path in (path for path, misses in after.items() if before.get(path) != misses):
        links = head.linker.links_of(path)
        # One spelling can have two meanings in a file, and then its absence proves nothing.
        absences = [(use, line) for use, line in links.absences if use not in links.found]
        if links.misplaced and (old_path := old_paths.get(path, path)) in base.snapshot.blobs:
            # What was out of the autoloader's sight already is loaded in some other way.
            already = {use for use, _ in base.linker.links_of(old_path).misplaced}
            absences += [
                (use, line)
                for use, line in links.misplaced
                if use not in already and doubts.is_left_unloaded(links.found[use])
            ]
        supplied = _supplied_at_base(path, old_paths.get(path, path), base, head) if absences else {}
        for use, line in sorted(absences):
            target = supplied.get(use)
            if target and target not in unreadable and not doubts.may_still_work(use, target):
                broken.setdefault((path, line), BrokenImport(path, line, target, use))
    return [broken[place] for place in sorted(broken)]


def _supplied_at_base(path: str, old_path: str, base: Side, head: Side) -> dict[str, str]:
    """The head's text is resolved against the base too, for an import that the change adds of something it removes."""
    found = {}
    if base.snapshot.blobs.get(old_path) != head.snapshot.blobs[path]:
        old, new = base.snapshot.blobs, head.snapshot.blobs
        # A new import of an untouched file never worked at the base, so it cannot be known to have broken.
        supplied = base.linker.link(old_path, head.linker.facts(path)).found
        found = {use: target for use, target in supplied.items() if old.get(target) != new.get(target)}
    return found | (base.linker.links_of(old_path).found if old_path in base.snapshot.blobs else {})
