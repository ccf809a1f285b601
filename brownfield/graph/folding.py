"""Chooses the folders to which a set of files is folded. A file belongs to the deepest chosen folder that holds it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from brownfield.repository.paths import ancestors, parent

# Shares of the whole, by size, above which a folder is opened even if small ones must be merged to make room: where
# there are few modules yet, where there are many, and for a folder of packages.
_DOMINANT, _OVERWHELMING, _DOMINANT_WORKSPACE = 1 / 2, 3 / 4, 1 / 6
# Others are opened only where there is room, if they are this large and their pieces on average are not crumbs.
_LARGE_FOLDER, _LARGE_PACKAGE, _CRUMB = 1 / 8, 1 / 4, 1 / 100
# A package is a unit that its authors chose, and below this size nobody needs it taken apart.
_SMALL_PACKAGE = 3000


def fold_to_depth(folders: Iterable[str], root: str, depth: int) -> dict[str, str]:
    """For each folder, itself or the folder above it that lies `depth` levels below `root`."""
    levels = depth + root.count("/") + bool(root)
    return {folder: "/".join(folder.split("/")[:levels]) for folder in folders}


def fold_to_fit(own_sizes: Counter[str], packages: Collection[str], most: int) -> dict[str, str]:
    """For each folder, given with the lines of the files directly in it, its module. There are `most` or fewer."""
    tree = _FolderTree(own_sizes, packages)
    # A module is a whole folder, or the rest of one that was opened.
    rests, whole, pending = set(tree.rest("")), list[str](), tree.children("")
    while pending:
        folder = pending.pop()
        is_crowded = 2 * (len(rests) + len(whole) + len(pending)) >= most
        if tree.must_open(folder, is_crowded=is_crowded):
            rests.update(tree.rest(folder))
            pending += tree.children(folder)
        else:
            whole.append(folder)
    whole.sort(key=lambda folder: (-tree.size[folder], folder))
    while whole and len(whole) + len(rests) > most:
        rests.add(parent(whole.pop()))
    while fitting := [
        folder
        for folder in filter(tree.may_open, whole)
        if len(whole) + len(rests) + len(tree.children(folder)) + len(tree.rest(folder)) - 1 <= most
    ]:
        whole.remove(largest := max(fitting, key=tree.size.__getitem__))
        whole += tree.children(largest)
        rests.update(tree.rest(largest))
    chosen = rests.union(whole)
    return {folder: next(each for each in (folder, *ancestors(folder)) if each in chosen) for folder in own_sizes}


class _FolderTree:
    """The folders above some files, each with the size of all that it holds."""

    def __init__(self, own_sizes: Counter[str], packages: Collection[str]) -> None:
        self.size = Counter[str]()
        self._own, self._packages = own_sizes, packages
        self._below: dict[str, list[str]] = defaultdict(list)
        for folder, size in own_sizes.items():
            for each in (folder, *ancestors(folder)):
                if each and each not in self.size:
                    self._below[parent(each)].append(each)
                self.size[each] += size

    def children(self, folder: str) -> list[str]:
        """The folders into which one opens, by name."""
        return sorted(self._below[self._fork(folder)])

    def rest(self, folder: str) -> list[str]:
        """The folder whose own files are left over when this one is opened, if there are any."""
        return [fork] if (fork := self._fork(folder)) in self._own else []

    def must_open(self, folder: str, *, is_crowded: bool) -> bool:
        """Whether a folder holds so much that a picture with it as one box would say little."""
        share = _OVERWHELMING if is_crowded else _DOMINANT
        share = _DOMINANT_WORKSPACE if self._holds_packages(folder) else share
        return self._can_open(folder) and self.size[folder] > share * self.size[""]

    def may_open(self, folder: str) -> bool:
        """Whether opening a folder would show more than it clutters."""
        size, total = self.size[folder], self.size[""]
        if not self._can_open(folder) or 2 * self._own[self._fork(folder)] > size:
            return False
        if self._holds_packages(folder) and not self._is_package(folder):
            return True
        is_large = size > total * (_LARGE_PACKAGE if self._is_package(folder) else _LARGE_FOLDER)
        return is_large and size > total * _CRUMB * len(self.children(folder))

    def _can_open(self, folder: str) -> bool:
        return bool(self.children(folder)) and (not self._is_package(folder) or self.size[folder] > _SMALL_PACKAGE)

    def _is_package(self, folder: str) -> bool:
        return folder in self._packages or self._fork(folder) in self._packages

    def _holds_packages(self, folder: str) -> bool:
        return any(map(self._is_package, self.children(folder)))

    def _fork(self, folder: str) -> str:
        """The folder itself or, where it only leads on to another as `src/main/java` does, the end of that corridor."""
        while folder not in self._own and len(self._below[folder]) == 1:
            [folder] = self._below[folder]
        return folder
