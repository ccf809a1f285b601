"""The imports that a change adds of packages which no manifest declares."""

from collections.abc import Iterator

import msgspec

from brownfield.change.impact.versions import Versions
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.dependencies import Dependencies, PackageUse, dependencies_of
from brownfield.languages.file_types import language_of
from brownfield.languages.registry import family_of
from brownfield.mapping.sides import Side
from brownfield.memoising import memoised
from brownfield.patterns import regex
from brownfield.roles.samples import is_sample

_WORD = regex(r"\w+")
_NAME = regex(r"[A-Za-z][\w.-]*")


class UndeclaredImport(msgspec.Struct, frozen=True):
    """An added line that needs a package which no manifest declares."""

    path: str
    line: int
    package: str


class UndeclaredImports:
    """Compares what the changed files need at the head with what the project already did without declaring."""

    def __init__(self, files: list[ChangedFile], versions: Versions, *, base: Side, head: Side) -> None:
        self._files, self._versions, self._base, self._head = files, versions, base, head

    def find(self, reported: set[tuple[str, int]]) -> list[UndeclaredImport]:
        """The first line for each package in each file, other than the lines `reported` already."""
        found: dict[tuple[str, str], UndeclaredImport] = {}
        for file in self._files:
            is_code = file.diff.added and file.holds_code and file.is_written_here and not file.has_role("docs")
            if is_code and not is_sample(file.path) and file.path in self._head.snapshot.blobs:
                for package, line in sorted(self._added_in(file), key=lambda use: use.line):
                    if (file.path, line) not in reported:
                        found.setdefault((file.path, package), UndeclaredImport(file.path, line, package))
        return sorted(found.values(), key=lambda each: (each.path, each.line))

    def _added_in(self, file: ChangedFile) -> Iterator[PackageUse]:
        family, index = family_of(language_of(file.path)), self._versions.head.index
        if not family or not self._asks_for_more(file) or not (declared := self._dependencies(family, "head")):
            return
        if not declared.NAMES_ARE_EXACT and self._manifests_gain_names():
            return
        facts = index.facts(file.path)
        uses = index.guarded(lambda: list(declared.undeclared(file.path, facts))) if facts.error_line <= 0 else None
        added = {word for _, text in file.diff.added_lines() for word in _WORD.findall(text)} if uses else set()
        for use in uses or ():
            outlined = index.file(file.path)
            guards = outlined.outline.guards if outlined else []
            is_guarded = any(guard.covers(use.line) and guard.first_line < use.line for guard in guards)
            is_added = added.issuperset(_WORD.findall(use.package)[-1:])
            if is_added and not is_guarded and not self._was_undeclared(use.package, family):
                yield use

    def _asks_for_more(self, file: ChangedFile) -> bool:
        """Whether a file gains an import, or a path that may lead into a package without one."""
        old_path = file.diff.old_path
        before = _asked_for(self._base, old_path) if old_path in self._base.snapshot.blobs else set()
        return not _asked_for(self._head, file.path) <= before

    @memoised
    def _was_undeclared(self, package: str, family: str) -> bool:
        """Whether the base already relied on a package that it did not declare, which then comes from elsewhere."""
        index = self._versions.base.index
        declared = self._dependencies(family, "base")
        assert declared
        paths = (path for path in index.source_paths() if family_of(language_of(path)) == family)
        holders = index.mentioning(_WORD.findall(package)[-1], paths)

        def is_used() -> bool:
            uses = (
                use for each in holders if not is_sample(each) for use in declared.undeclared(each, index.facts(each))
            )
            return any(use.package == package for use in uses)

        return bool(index.guarded(is_used))

    @memoised
    def _dependencies(self, family: str, side: str) -> Dependencies | None:
        linker = (self._head if side == "head" else self._base).linker
        return dependencies_of(family, linker.project, linker.matcher.resolver(family))

    @memoised
    def _manifests_gain_names(self) -> bool:
        manifests = [file.diff for file in self._files if file.role == "manifest"]
        before = {name for diff in manifests for excerpt in diff.before for name in _NAME.findall(excerpt.text)}
        return any(not before.issuperset(_NAME.findall(text)) for diff in manifests for _, text in diff.added_lines())


def _asked_for(side: Side, path: str) -> set[tuple[str, bool]]:
    facts = side.linker.facts(path)
    qualified = {(each.name, False) for each in facts.references if "::" in each.name or "\\" in each.name}
    return qualified | {(each.module, each.optional) for each in facts.imports}
