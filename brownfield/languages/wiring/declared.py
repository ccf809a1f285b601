"""The edges and entry points that the settings declare."""

from brownfield.errors import BrownfieldError
from brownfield.languages.links import Links, Loading
from brownfield.languages.project import Project, tracked
from brownfield.repository.globs import glob_matcher
from brownfield.settings import Settings
from brownfield.text import quoted

# Two wide patterns would otherwise join every file to every other.
_MOST_EDGES_OF_AN_ENTRY = 100_000


class Declared:
    """Applies `edges` and `entry-points` to the files of one snapshot."""

    def __init__(self, project: Project, settings: Settings) -> None:
        self.project = project
        self._is_entry_point = glob_matcher(settings.entry_points) if settings.entry_points else None
        self._edges = [(glob_matcher([each.source]), each) for each in settings.edges]

    def covers(self, path: str) -> bool:
        """Whether the settings give a file edges, or make it an entry point."""
        is_entry_point = self._is_entry_point is not None and self._is_entry_point(path)
        return is_entry_point or any(is_source(path) for is_source, _ in self._edges)

    def link(self, links: Links) -> None:
        """Adds what is declared of one file."""
        if self._is_entry_point and self._is_entry_point(links.path):
            links.loaded(links.path, Loading("listed under `entry-points` in the settings"))
        for entry in (entry for is_source, entry in self._edges if is_source(links.path)):
            targets = self._matching(entry.target)
            if (pairs := len(self._matching(entry.source)) * len(targets)) > _MOST_EDGES_OF_AN_ENTRY:
                what = (
                    f"The `edges` from {quoted(entry.source)} to {quoted(entry.target)} join {pairs:,} pairs of files."
                )
                raise BrownfieldError(what, f"Narrow the patterns: an entry may join {_MOST_EDGES_OF_AN_ENTRY:,}.")
            for target in targets:
                if target not in links.edges:
                    links.add(target, "convention", 1, how="depends, by `edges` in the settings, on")

    @tracked
    def _matching(self, pattern: str) -> list[str]:
        return list(filter(glob_matcher([pattern]), self.project.paths()))


def unmatched_patterns(settings: Settings, paths: list[str]) -> list[tuple[str, str]]:
    """Each pattern of `edges` and `entry-points` that matches none of the paths, after the name of its setting."""
    patterns = [("edges", pattern) for entry in settings.edges for pattern in (entry.source, entry.target)]
    patterns += [("entry-points", pattern) for pattern in settings.entry_points]
    return [
        (setting, pattern)
        for setting, pattern in dict.fromkeys(patterns)
        if not any(map(glob_matcher([pattern.removeprefix("!")]), paths))
    ]
