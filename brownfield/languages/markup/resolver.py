"""Links a style sheet to those that it loads, as CSS, Sass and Less find them."""

from brownfield.languages.facts import Facts
from brownfield.languages.file_types import extension_of
from brownfield.languages.links import Links
from brownfield.languages.markup.pages import served_file
from brownfield.languages.project import Project, tracked
from brownfield.languages.wiring.framework import files_ending
from brownfield.patterns import regex
from brownfield.repository.globs import Globs
from brownfield.repository.paths import ancestors, basename, is_within, join, parent

# How bundlers' usual aliases for the source folder begin.
_ALIASES = ("@/", "~@/", "~/")
_INCLUDE_PATHS = regex(r'"includePaths"\s*+:\s*+\[([^\]]*+)')


class Resolver:
    """Links style sheets. Pages and templates get only their module here."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the edges of one file."""
        links.module = self.project.nearest_with(parent(path), "package.json") or ""
        for each in facts.imports:
            if ":" in each.module or each.module.startswith("//"):
                continue  # an address, or one of Sass's own modules
            if "*" in each.module:
                for sheet in self._matching(parent(path), each.module):
                    links.add(sheet, each.kind, each.line)
            elif target := self.style_sheet(parent(path), each.module, extension_of(path)):
                links.add(target, each.kind, each.line, each.module)
            elif each.module.startswith(".") and "node_modules" not in each.module and "{" not in each.module:
                links.unresolved(each.module, each.line, "no such style sheet")

    @tracked
    def _matching(self, folder: str, pattern: str) -> list[str]:
        """The style sheets that a glob means, as sass-glob and Rails expand it."""
        glob = Globs([join(folder, pattern)], brackets=False)
        sheets = (
            path for extension in ("scss", "sass", "less", "css") for path in self.project.with_extension(extension)
        )
        return list(filter(glob.matches, sheets))

    @tracked
    def style_sheet(self, folder: str, name: str, extension: str) -> str | None:
        """The file that a name means in a folder. The folders above it are taken for undeclared load paths."""
        name = name.partition("?")[0]
        if name.startswith("/"):
            return served_file(self.project, folder, name)
        declared = self._load_paths(folder) if extension != "css" else []
        folders = [folder, *declared] if name.startswith(".") else [folder, *declared, *ancestors(folder)]
        if name.startswith(_ALIASES):
            name, folders = name.partition("/")[2], [join(each, inner) for each in folders for inner in ("src", "")]
        elif name.startswith("~"):  # webpack looks for it among the modules, whose roots may include the sources
            name = name[1:]
        elif "/" not in name and extension == "css":
            folders = [folder]
        candidates = (each for base in folders for each in _spellings(join(base, name), extension))
        found = next(filter(self.project.exists, candidates), None) or self._in_package(name, extension)
        return found or (None if name.startswith(".") else self._only_partial(folder, name, extension))

    @tracked
    def _load_paths(self, folder: str) -> list[str]:
        """The folders in which an Angular workspace has Sass and Less look for any name, even one with `../`."""
        workspace = self.project.nearest_with(folder, "angular.json")
        lists = [] if workspace is None else self.project.found_in(join(workspace, "angular.json"), _INCLUDE_PATHS)
        return list(dict.fromkeys(join(workspace or "", path) for each in lists for path in each.split('"')[1::2]))

    def _only_partial(self, folder: str, name: str, extension: str) -> str | None:
        """A build may add any folder to Sass's load paths, so a name means its package's one partial that has it."""
        package = self.project.nearest_with(folder, "package.json") or ""
        endings = (join(parent(name), f"_{basename(name)}.{each}") for each in ("scss", "sass"))
        found = [path for ending in endings for path in files_ending(self.project, ending) if is_within(path, package)]
        return found[0] if len(found) == 1 and extension in ("scss", "sass") else None

    def _in_package(self, name: str, extension: str) -> str | None:
        """`@shop/ui/theme.css`, where that package is one of the repository's."""
        if not name.startswith("@") or name.count("/") < 2:
            return None
        scope, package, inside = name.split("/", 2)
        for home in self.project.folders_named(package):
            if f'"{scope}/{package}"' in (self.project.text(join(home, "package.json")) or ""):
                stems = (join(home, root, inside) for root in ("", "src"))
                candidates = (each for stem in stems for each in _spellings(stem, extension))
                return next(filter(self.project.exists, candidates), None)
        return None


def _spellings(stem: str, extension: str) -> list[str]:
    extensions = [extension] if extension in ("css", "less") else ["scss", "sass", "css"]
    stems = [stem, join(parent(stem), f"_{basename(stem)}"), f"{stem}/_index", f"{stem}/index"]
    return [*stems[:2], *(f"{each}.{ending}" for each in stems for ending in extensions)]


def whole_sheets(project: Project, folder: str) -> list[str]:
    """The Sass files in and below a folder that are compiled by themselves, which a `_partial` is not."""
    sheets = (path for path in project.files_under(folder) if extension_of(path) in ("scss", "sass"))
    return [path for path in sheets if not basename(path).startswith("_")]
