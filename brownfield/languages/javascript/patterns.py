"""The patterns that bear on JavaScript's imports: globs over paths, keys with one star, and `.gitignore`."""

from collections.abc import Iterable

from brownfield.languages.javascript.files import without_script_ending
from brownfield.languages.project import Project, tracked
from brownfield.repository.globs import Globs, expand_braces
from brownfield.repository.paths import ancestors, join, parent


class Selection:
    """A set of paths given by globs from one folder. They may hold `{a,b}`, and one that starts with `!` excludes."""

    def __init__(self, folder: str, globs: Iterable[str]) -> None:
        self.included: list[str] = []
        excluded: list[str] = []
        for glob in globs:
            patterns = excluded if glob.startswith("!") else self.included
            patterns += [join(folder, each) for each in expand_braces(glob.removeprefix("!"))]
        self._included, self._excluded = Globs(self.included, brackets=False), Globs(excluded, brackets=False)

    def holds(self, path: str) -> bool:
        """Whether a path is in the set."""
        return self._included.matches(path) and not self._excluded.matches(path)


def best_key(keys: Iterable[str], specifier: str) -> tuple[str, str] | None:
    """The key that matches, and what its star stands for. An exact key wins, then the longest start."""
    best, best_rank = None, (-1, 0)
    for key in keys:
        start, star, end = key.partition("*")
        if not star and key == specifier:
            return key, ""
        fits = star and len(specifier) >= len(key) - 1 and specifier.startswith(start) and specifier.endswith(end)
        if fits and (len(start), len(key)) > best_rank:
            best, best_rank = (key, specifier[len(start) : len(specifier) - len(end)]), (len(start), len(key))
    return best


class GitIgnored:
    """Tells whether a missing file is one that git ignores, and so is generated rather than gone."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @tracked
    def holds(self, stem: str) -> bool:
        """Whether git ignores `stem`, which may lack its extension. Errs towards yes: `!` lines are not read."""
        bare = without_script_ending(stem)
        # Where all compiled scripts are ignored, `./cart.js` stands for its source, which is not.
        compiled = self._is_ignored(join(parent(stem), "any.js"))
        return any(map(self._is_ignored, {bare, bare + ".ts"} | (set() if compiled else {stem, bare + ".js"})))

    def _is_ignored(self, path: str) -> bool:
        return any(self._patterns(folder).matches(path[len(folder) :].lstrip("/")) for folder in ancestors(path))

    @tracked
    def _patterns(self, folder: str) -> Globs:
        lines = (line.strip().rstrip("/") for line in (self.project.text(join(folder, ".gitignore")) or "").split("\n"))
        rules = (line for line in lines if line and not line.startswith(("#", "!")))
        return Globs(join(rule.lstrip("/") if "/" in rule else f"**/{rule}", "**") for rule in rules)
