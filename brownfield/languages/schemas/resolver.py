"""Links a schema to those that it imports."""

from brownfield.languages.facts import Facts
from brownfield.languages.links import Links
from brownfield.languages.project import Project
from brownfield.languages.wiring.framework import files_ending, nearest
from brownfield.repository.paths import ancestors, join


class Resolver:
    """The compiler's include folders are taken to be those above the importer, and failing that, any."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the edges of one schema."""
        for each in facts.imports:
            above = (join(folder, each.module) for folder in ancestors(path))
            found = [file for file in above if file != path and self.project.exists(file)][:1]
            found = found or nearest(files_ending(self.project, each.module), path)
            if len(found) == 1:
                links.add(found[0], each.kind, each.line, each.module)
            elif not found:
                links.absent(each.module, each.line)
