"""Finds the repository file that a path in a report means, or says that it cannot be told."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain
from urllib.parse import unquote

from brownfield.coverage.source import declared_package
from brownfield.memoising import memoised
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, is_within, join, parent
from brownfield.text import decode

# A path as a report spells it, and the folders that the report says it may be relative to.
Spelling = tuple[str, tuple[str, ...]]
# A folder on the machine that made the report, and the repository folder that it stands for.
_Anchor = tuple[str, str]

_CANDIDATES_KEPT = 3
_DRIVE = regex(r"^/?[A-Za-z]:/")
_INSTALLED_PYTHON = regex(r"(?:^|/)(?:site|dist)-packages/")
_THIRD_PARTY = regex(r"/(?:node_modules|vendor|\.cargo|\.rustup|pkg/mod|lib/ruby)/|^/(?:usr/(?:include|lib)|rustc)/")
# A Go profile spells files by import path, which starts with the name that this file gives its module.
MODULE_FILE = "go.mod"
_GO_MODULE = regex(r'^[ \t]*module[ \t]+"?([^\s"]+)', re.MULTILINE)


class PathMatcher:
    """Matches the paths in reports to a repository's files."""

    def __init__(self, root: str, paths: Collection[str], read: Callable[[str], bytes | None]) -> None:
        self._root, self._paths, self._read = normalised(root), paths, read
        self.packages: dict[str, str] = {}  # of each file whose declared package was looked at

    @cached_property
    def file_names(self) -> set[str]:
        """The names of the repository's files, in lower case."""
        return {basename(path).lower() for path in self._paths}

    def match(
        self,
        spellings: Collection[Spelling],
        report_folder: str,
        hopeless: Iterable[str] = (),
        *,
        by_package: bool = False,
    ) -> dict[Spelling, list[str]]:
        """For the paths of one report, the files that each could mean. Only a list of one is a match.

        `hopeless` are its other paths, whose names are not among `file_names`. They only count against a match.
        With `by_package`, a path's folder is the package that the file declares, wherever the file lies.
        """
        from_windows = any("\\" in text or _DRIVE.match(text) for path, roots in spellings for text in (path, *roots))
        fold: Callable[[str], str] = str.lower if from_windows else str
        names = {file_name(path) for path, _ in spellings}
        files: dict[str, list[str]] = defaultdict(list)
        for path in self._paths:
            if basename(path).lower() in names:
                files[fold(path)].append(path)
        bare = {spelling: fold(self._without_go_module(normalised(spelling[0]))) for spelling in spellings}
        rooted = {
            spelling: [join(fold(normalised(root)), path) for root in spelling[1]] for spelling, path in bare.items()
        }
        written = {path for spelling in spellings for path in rooted[spelling] or [bare[spelling]]}
        report = _ReportPaths(
            fold(self._root), files, fold(report_folder), chain(written, map(fold, map(normalised, hopeless)))
        )
        matches = {}
        for spelling, path in bare.items():
            found = [each for each in map(report.candidates, rooted[spelling]) if each]
            certain = sorted({each[0] for each in found if len(each) == 1})
            keys = certain or report.candidates(path) or next(iter(found), [])
            matches[spelling] = [file for key in keys[:_CANDIDATES_KEPT] for file in sorted(files[key])]
        return self._by_package(matches, files.values(), report_folder) if by_package else matches

    def _by_package(
        self, by_path: dict[Spelling, list[str]], namesakes: Iterable[list[str]], report_folder: str
    ) -> dict[Spelling, list[str]]:
        """A declaration outweighs a folder. A path that no file declares keeps its match, if nothing else claims it."""
        declaring = defaultdict(list)
        for file in sorted(chain.from_iterable(namesakes)):
            if file not in self.packages:
                self.packages[file] = declared_package(file, self._read(file))
            if self.packages[file]:
                declaring[f"{self.packages[file]}/{basename(file)}"].append(file)
        claimed = {file for path, _ in by_path for file in declaring.get(path, ())}
        return {
            spelling: _closest(declaring.get(spelling[0], []), report_folder)[:_CANDIDATES_KEPT]
            or [file for file in files if file not in claimed]
            for spelling, files in by_path.items()
        }

    def _without_go_module(self, path: str) -> str:
        if path.endswith(".go"):
            for prefix in ancestors(path):
                if len(folders := self._go_modules.get(prefix, [])) == 1:
                    return join(self._root, folders[0], path[len(prefix) + 1 :])
        return path

    @cached_property
    def _go_modules(self) -> dict[str, list[str]]:
        modules = defaultdict(list)
        for path in self._paths:
            if basename(path) == MODULE_FILE and (found := _GO_MODULE.search(decode(self._read(path) or b""))):
                modules[found[1]].append(parent(path))
        return modules


def normalised(path: str) -> str:
    """A report's path with forward slashes, and without a drive, `file://` or `..`."""
    if path.startswith("file://"):
        path = unquote(path.removeprefix("file://"))
    return posixpath.normpath(_DRIVE.sub("/", path.replace("\\", "/")))


def file_name(path: str) -> str:
    """A report path's last part, in lower case. Only files of this name bear on how it is matched."""
    return basename(normalised(path)).lower()


class _ReportPaths:
    """The paths of one report, which together show how its folders correspond to those here."""

    def __init__(self, root: str, files: Collection[str], report_folder: str, written: Iterable[str]) -> None:
        self._root, self._files = root, files
        self._bases = [report_folder, *ancestors(report_folder)] if report_folder else [""]
        self._ending_in: dict[str, list[str]] = defaultdict(list)
        for file in sorted(files):
            for tail in _tails(file):
                self._ending_in[tail].append(file)
        self._votes: dict[str, Counter[str]] = defaultdict(Counter)
        self._written_under: Counter[str] = Counter()
        folders: Counter[str] = Counter()
        for path in written:
            folders[parent(path)] += 1
            if (
                basename(path) in self._ending_in
                and len(found := self._exact(path) or self._nearest(self._longest_tail(path))) == 1
            ):
                there, here = _anchor(path, found[0])
                self._votes[there][here] += 1
        for folder, paths in folders.items():
            self._written_under.update(dict.fromkeys([folder, *ancestors(folder)], paths))
        self._usual = {there: _clear_winner(votes) for there, votes in self._votes.items() if there}

    def candidates(self, path: str) -> list[str]:
        """The files that one path could mean."""
        if exact := self._exact(path):
            return exact
        if installed := _INSTALLED_PYTHON.split(path)[1:]:
            return self._nearest(installed[-1])
        if is_within(path, self._root) and self._root != "/":
            return []
        tail = self._longest_tail(path)
        if _THIRD_PARTY.search("/" * (not path.startswith("/")) + path.removesuffix(tail)):
            return []
        if tail == path:  # relative to a package or a source root
            # A bare name, in a report whose other paths are complete, is a file that has since been deleted.
            complete = sum(self._votes[""][base] for base in self._bases)
            return [] if "/" not in path and 2 * complete > self._written_under[""] else self._nearest(tail)
        return self._from_elsewhere(path, tail)

    def _exact(self, path: str) -> list[str]:
        if path.startswith("/"):
            readings = [path[len(self._root) :].lstrip("/")] if is_within(path, self._root) else []
        else:
            readings = [join(base, path) for base in self._bases]
        return [reading for reading in readings if reading in self._files][:1]

    def _from_elsewhere(self, path: str, tail: str) -> list[str]:
        """A folder on another machine stands for one folder here, so the report's other paths decide or veto."""
        files = self._nearest(tail)
        own = _anchor(path, files[0]) if len(files) == 1 else None
        own_votes = self._votes[own[0]][own[1]] if own else 0
        usual = [(votes, there, here) for there in ancestors(path) for here, votes in self._usual.get(there, ())]
        votes, there, here = max(usual, default=(0, "", ""))
        if votes > own_votes and 2 * votes >= self._written_under[there]:
            moved = join(here, path[len(there) + 1 :])
            return [moved] if moved in self._files else []
        if own is None or "/" in tail or own[1] in self._bases:
            return files
        # Only the file's name agrees, which takes most of its folder's files to be more than chance.
        return files if own_votes > 1 and 2 * own_votes > self._written_under[own[0]] else []

    def _longest_tail(self, path: str) -> str:
        return next((tail for tail in _tails(path) if tail in self._ending_in), "")

    @memoised
    def _nearest(self, tail: str) -> list[str]:
        """The files that end so. A report that lies inside a package speaks of that package."""
        files = self._ending_in.get(tail, [])
        for base in self._bases if len(files) > 1 else ():
            if inside := [file for file in files if is_within(file, base)]:
                return [join(base, tail)] if join(base, tail) in self._files else inside
        return files


def _closest(files: list[str], folder: str) -> list[str]:
    """Those inside the nearest folder, from `folder` upwards, that holds any."""
    inside = ([file for file in files if is_within(file, base)] for base in (folder, *ancestors(folder)))
    return next(filter(None, inside), files)


def _anchor(path: str, file: str) -> _Anchor:
    there, here = path.split("/"), file.split("/")
    while there and here and there[-1] == here[-1]:
        del there[-1], here[-1]
    return "/".join(there), "/".join(here)


def _tails(path: str) -> Iterator[str]:
    """`a/b/c`, `b/c`, `c`."""
    while path:
        yield path
        path = path.partition("/")[2]


def _clear_winner(votes: Counter[str]) -> list[tuple[str, int]]:
    leading = votes.most_common(2)
    return [] if len(leading) == 2 and leading[0][1] == leading[1][1] else leading[:1]
