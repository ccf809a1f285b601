"""Whether a missing file is one that git ignores, and so is generated rather than gone."""

from brownfield.languages.javascript.files import without_script_ending
from brownfield.languages.javascript.patterns import matches_any
from brownfield.languages.project import Project, tracked
from brownfield.repository.paths import ancestors, join, parent


class Ignored:
    def __init__(self, project: Project) -> None:
        self.project = project

    @tracked
    def holds(self, stem: str) -> bool:
        """`stem` may lack its extension. Errs towards yes: `!` lines are not read."""
        patterns = [pattern for folder in ancestors(stem) for pattern in self._patterns(folder)]
        bare = without_script_ending(stem)
        # Where all compiled scripts are ignored, `./cart.js` stands for its source, which is not.
        compiled = matches_any(patterns, join(parent(stem), "any.js"))
        paths = {bare, bare + ".ts"} | (set() if compiled else {stem, bare + ".js"})
        return any(matches_any(patterns, path) for path in paths)

    @tracked
    def _patterns(self, folder: str) -> list[str]:
        lines = (line.strip().rstrip("/") for line in (self.project.text(join(folder, ".gitignore")) or "").split("\n"))
        return [
            join(folder, line.lstrip("/") if "/" in line else f"**/{line}", "**")
            for line in lines
            if line and not line.startswith(("#", "!"))
        ]
