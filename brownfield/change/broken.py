"""Imports that the change breaks. Only what is certain is claimed."""

import re

import msgspec

from brownfield.change.files import ChangedFile
from brownfield.languages.facts import WILDCARD
from brownfield.languages.registry import linking_family
from brownfield.mapping.linking import Linker
from brownfield.repository.paths import basename

_NAME = re.compile(r"\w+")


class BrokenImport(msgspec.Struct, frozen=True):
    path: str
    line: int
    target: str  # the file that supplied it at the base
    name: str  # what is asked for


def broken_imports(
    files: list[ChangedFile], *, base: Linker, head: Linker, disturbed: list[str], unreadable: set[str]
) -> list[BrokenImport]:
    """A use is broken where the base supplies it and the head, for certain, does not.

    `unreadable` files are there at the head but were not parsed in full, so a name may only seem to have gone.
    """
    old_paths = {file.path: file.diff.old_path for file in files if file.diff.status == "renamed"}
    elsewhere = _SuppliedElsewhere(files)
    broken: dict[tuple[str, int], BrokenImport] = {}
    for path in sorted({*disturbed, *(file.path for file in files)}):
        if path not in head.snapshot.blobs or not linking_family(path):
            continue
        absences = head.link(path).absences
        supplied = _supplied_at_base(path, old_paths.get(path, path), base, head) if absences else {}
        for use, line in sorted(absences):
            target = supplied.get(use)
            if not target or target in unreadable:
                continue
            is_doubtful = (
                _only_a_wildcard_had(use, target, base, head)
                if target in head.snapshot.blobs
                else elsewhere(use, target)
            )
            if not is_doubtful:
                broken.setdefault((path, line), BrokenImport(path, line, target, use))
    return [broken[place] for place in sorted(broken)]


def _supplied_at_base(path: str, old_path: str, base: Linker, head: Linker) -> dict[str, str]:
    """The head's text is resolved against the base too, for an import that the change adds of something it removes."""
    found = {}
    if base.snapshot.blobs.get(old_path) != head.snapshot.blobs[path]:
        found = base.link(old_path, head.facts(path)).found
    return found | (base.link(old_path).found if old_path in base.snapshot.blobs else {})


def _only_a_wildcard_had(use: str, target: str, base: Linker, head: Linker) -> bool:
    """A name that a lost `__getattr__` or star import might have supplied may have been missing all along."""
    if base.project.declared(target, WILDCARD) == head.project.declared(target, WILDCARD):
        return False
    name = "".join(_NAME.findall(use)[-1:])
    return not any(base.project.declared(path, name) for path in (target, *base.link(target).edges))


class _SuppliedElsewhere:
    """Whether a file that left the repository now comes from a library, or from the build."""

    def __init__(self, files: list[ChangedFile]) -> None:
        manifests = [file for file in files if file.role == "manifest"]
        gained, lost = (
            {name for file in manifests for part in getattr(file.diff, side) for name in _names(part.text)}
            for side in ("after", "before")
        )
        self._new_libraries = gained - lost
        ignores = (file for file in files if basename(file.path) == ".gitignore")
        self._newly_ignored = [line.strip().strip("/") for file in ignores for _, line in file.diff.added_lines()]

    def __call__(self, use: str, target: str) -> bool:
        if not use.startswith(".") and not self._new_libraries.isdisjoint(_names(use)[:1]):
            return True
        if not self._newly_ignored:
            return False
        from fnmatch import fnmatchcase

        return any(fnmatchcase(f"/{target}/", f"*/{pattern}/*") for pattern in self._newly_ignored if pattern)


def _names(text: str) -> list[str]:
    return _NAME.findall(text.lower().replace("-", "_"))
