"""A CMake project's targets, and the include folders that each one searches."""

from collections import defaultdict
from dataclasses import dataclass, field

from brownfield.repository.paths import ancestors, parent

# Each include folder in order, and whether it is searched whatever the platform and options.
Folders = dict[str, bool]


@dataclass
class CMakeTarget:
    """A library or program, with what it uses itself and what it exports to those that link it."""

    home: str | None = None  # the folder whose list declares it
    sources: list[str] = field(default_factory=list)
    source_trees: list[str] = field(default_factory=list)  # folders that a glob takes sources from
    own: Folders = field(default_factory=dict)
    exported: Folders = field(default_factory=dict)
    libraries: list[str] = field(default_factory=list)
    exported_libraries: list[str] = field(default_factory=list)


class CMakeTargets:
    """All the targets of a project, indexed by their sources and folders."""

    def __init__(self, targets: dict[str, CMakeTarget], directories: dict[str, Folders]) -> None:
        self._targets = targets
        self._directories = directories
        self._by_source = defaultdict(list)
        self._by_folder: dict[str, dict[str, None]] = defaultdict(dict)
        for name, target in targets.items():
            for source in target.sources:
                self._by_source[source].append(name)
            for folder in (*map(parent, target.sources), *target.source_trees):
                self._by_folder[folder][name] = None
        # A header that no target lists belongs to the target that exports its folder.
        compiled = set(self._by_folder)
        for name, target in targets.items():
            for home in (*(target.exported or target.own), target.home):
                if home is not None and home not in compiled:
                    self._by_folder[home][name] = None

    def listing(self, path: str) -> tuple[str, ...]:
        """The names of the targets that list this source file."""
        return tuple(self._by_source.get(path, ()))

    def enters(self, folder: str) -> bool:
        """Whether the project runs the `CMakeLists.txt` of this folder."""
        return folder in self._directories

    def searched(self, names: tuple[str, ...], folder: str) -> Folders:
        """The include folders of these targets, then of their libraries. With no names, those around `folder` serve."""
        above = list(ancestors(folder + "/file"))
        names = names or next((tuple(self._by_folder[each]) for each in above if each in self._by_folder), ())
        folders: Folders = {}
        pending: list[str] = []
        for target in (self._targets[name] for name in names):
            merge(folders, self._directories.get(target.home, {}) if target.home is not None else {})
            merge(folders, target.own or target.exported)
            pending += target.libraries or target.exported_libraries
        seen = set(names)
        for name in pending:
            if name not in seen and name in self._targets:
                seen.add(name)
                merge(folders, self._targets[name].exported)
                pending += self._targets[name].exported_libraries
        nearest = next(filter(self.enters, above), "")
        merge(folders, self._directories.get(nearest, {}))
        return folders


def merge(folders: Folders, more: Folders) -> None:
    """Adds `more` to `folders`. A folder is certain to be searched if either says so."""
    for folder, certain in more.items():
        folders[folder] = certain or folders.get(folder, False)
