"""Gathers a file's include folders from every kind of build file."""

import msgspec

from brownfield.languages.c.build.cmake import LISTS, read_targets
from brownfield.languages.c.build.commands import DATABASE, CompilationDatabase, read_database
from brownfield.languages.c.build.flags import folders_named_in
from brownfield.languages.c.build.targets import CMakeTargets
from brownfield.languages.project import Project, tracked
from brownfield.repository.paths import ancestors, join, parent


class IncludePath(msgspec.Struct, frozen=True):
    """The include folders of one file."""

    likely: tuple[str, ...]  # in search order
    certain: tuple[str, ...]  # those searched on every platform, which alone can hide a system header


class BuildFolders:
    """Asks compilation databases, CMake and other build files where a file's includes are searched for."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def compiled(self, path: str) -> tuple[str, ...] | None:
        """The whole search path of a file that a compilation database lists."""
        return next((each.by_file[path] for each in self._databases() if path in each.by_file), None)

    def of(self, path: str) -> IncludePath:
        """A file's include folders: exact ones if a compilation database lists it, and otherwise inferred."""
        if (compiled := self.compiled(path)) is not None:
            return IncludePath(compiled, compiled)
        folder = parent(path)
        top = self._cmake_top(folder)
        return self._search(folder, () if top is None else self._targets(top).listing(path))

    @tracked
    def database(self, path: str) -> CompilationDatabase:
        """The compilation database at `path`."""
        return read_database(self.project, path)

    @tracked
    def _databases(self) -> list[CompilationDatabase]:
        paths = sorted(self.project.named(DATABASE), key=lambda path: path.count("/"))
        return [self.database(path) for path in paths if not self.project.is_test(path)]

    @tracked
    def _search(self, folder: str, target_names: tuple[str, ...]) -> IncludePath:
        top = self._cmake_top(folder)
        by_cmake = {} if top is None else self._targets(top).searched(target_names, folder)
        above = list(ancestors(folder + "/file"))
        by_database = [each for home in above for found in self._databases() for each in found.by_folder.get(home, ())]
        by_flags = [each for home in above for each in self._named_in(home)]
        own_flags = next(filter(None, map(self._named_in, above)), [])
        return IncludePath(
            likely=tuple(dict.fromkeys([*by_cmake, *by_database, *by_flags])),
            certain=tuple([each for each, always in by_cmake.items() if always] if by_cmake else own_flags),
        )

    @tracked
    def _cmake_top(self, folder: str) -> str | None:
        """The outermost project that takes in the nearest list above `folder`."""
        homes = [above for above in ancestors(folder + "/file") if self.project.exists(join(above, LISTS))]
        return next((top for top in reversed(homes) if self._targets(top).enters(homes[0])), None)

    @tracked
    def _targets(self, top: str) -> CMakeTargets:
        return read_targets(self.project, top)

    @tracked
    def _named_in(self, folder: str) -> list[str]:
        return folders_named_in(self.project, folder)
