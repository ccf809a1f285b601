"""A CMake project's targets, and the include folders that each one searches."""

from collections import defaultdict
from dataclasses import dataclass, field

from brownfield.repository.paths import ancestors, parent

# Each include folder in order, and whether it is searched whatever the platform and options.
Folders = dict[str, bool]


@dataclass
class Target:
    home: str | None = None  # the folder whose list declares it
    sources: list[str] = field(default_factory=list)
    source_trees: list[str] = field(default_factory=list)  # folders that a glob takes sources from
    own: Folders = field(default_factory=dict)
    exported: Folders = field(default_factory=dict)
    libraries: list[str] = field(default_factory=list)
    exported_libraries: list[str] = field(default_factory=list)


class Targets:
    def __init__(self, targets: dict[str, Target], directories: dict[str, Folders]) -> None:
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
        return tuple(self._by_source.get(path, ()))

    def enters(self, folder: str) -> bool:
        return folder in self._directories

    def searched(self, names: tuple[str, ...], folder: str) -> Folders:
        """What these targets search, then what their libraries export. With none, the targets around `folder` serve."""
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
    for folder, certain in more.items():
        folders[folder] = certain or folders.get(folder, False)
