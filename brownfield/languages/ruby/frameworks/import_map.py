"""How a Rails application's scripts and styles find each other: by its import map, and by Sprockets's directives."""

import re
from collections.abc import Iterator

from brownfield.languages.file_types import language_of
from brownfield.languages.links import Loading
from brownfield.languages.project import Project, tracked
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent

_SCRIPT_FOLDERS = """app/javascript app/assets/javascripts app/javascript/packs app/javascript/entrypoints
    app/packs/entrypoints app/frontend/entrypoints lib/assets/javascripts vendor/assets/javascripts vendor/javascript"""
_STYLE_FOLDERS = """app/assets/stylesheets app/javascript/packs app/javascript/entrypoints app/frontend/entrypoints
    lib/assets/stylesheets vendor/assets/stylesheets app/packs/entrypoints app/javascript"""
_SCRIPT_ENDINGS = ("", ".js", ".ts", ".jsx", ".tsx", ".js.erb", ".coffee", ".js.coffee", "/index.js")
_STYLE_ENDINGS = (
    "",
    ".css",
    ".scss",
    ".sass",
    ".css.scss",
    ".css.erb",
    ".scss.erb",
    ".tailwind.css",
    ".bootstrap.scss",
)
_PIN = regex(r"\b(pin|pin_all_from)[ (]")
_DIRECTIVE = regex(r"""^[ \t]*+(?://|/?\*)= *+(require|link)(_tree|_directory)? ++["']?([^\s"']++)""", re.MULTILINE)


def find_asset(project: Project, folder: str, name: str, *, is_style: bool) -> list[str]:
    """The source of the script or style sheet that a file in a folder asks for by name, if there is one."""
    if is_style and name == "tailwind":
        name = "../tailwind/application"
    places = (_STYLE_FOLDERS if is_style else _SCRIPT_FOLDERS).split()
    for root in (folder, *ancestors(folder)):
        stems = [join(root, place, name) for place in places] if project.is_folder(join(root, "app")) else []
        if found := _first(project, stems, is_style=is_style):
            return found
    return []


def _first(project: Project, stems: list[str], *, is_style: bool) -> list[str]:
    endings = _STYLE_ENDINGS if is_style else _SCRIPT_ENDINGS
    candidates = (stem.removesuffix(endings[1]) + ending for stem in stems for ending in endings)
    return next(([path] for path in candidates if project.exists(path)), [])


class ImportMap(Framework):
    """Resolves a script's bare imports through `config/importmap.rb`."""

    def link(self, file: WiredFile) -> None:
        for path in self.project.named("importmap.rb"):
            root = parent(parent(path))
            if file.path.startswith(join(root, "app") + "/"):
                for each in file.facts.imports:
                    if target := self._pins(path).get(each.module):
                        file.links.add(target, each.kind, each.line)
                if file.path in self._entry_points(path):
                    file.links.loaded(file.path, Loading("a script that the browser loads through Rails's import map"))

    @tracked
    def _entry_points(self, path: str) -> frozenset[str]:
        """Stimulus loads each pinned controller, and a pin under another name stands in for a library."""
        pins = self._pins(path).items()
        return frozenset(
            file
            for name, file in pins
            if name.endswith("_controller") or not file.endswith((f"/{name}.js", "/index.js"))
        )

    @tracked
    def _pins(self, path: str) -> dict[str, str]:
        source, root = SourceText(self.project.text(path) or "", "ruby"), parent(parent(path))
        pins: dict[str, str] = {}
        for call in source.calls(_PIN):
            name = source.string(call.argument(0)) or ""
            if call.match[1] == "pin":
                asset = source.string(call.argument(None, "to")) or name
                if found := find_asset(self.project, root, asset, is_style=False):
                    pins[name] = found[0]
            elif name:
                folder, under = join(root, name), source.string(call.argument(None, "under")) or ""
                for file in self.project.files_under(folder):
                    if file.endswith(".js"):
                        pins[join(under, file[len(folder) + 1 : -3]).removesuffix("/index")] = file
        return pins


class SprocketsDirective(Ask, frozen=True):
    """`//= require cart`, or the same for a folder."""

    name: str
    extent: str = ""  # `_tree` or `_directory`


class Sprockets(Framework):
    """Reads the directives in the comments of a script or style sheet."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        for each in _DIRECTIVE.finditer(source.text):
            yield SprocketsDirective(source.line_at(each.start()), each[3], each[2] or "")

    def link(self, file: WiredFile) -> None:
        folder, is_style = parent(file.path), _is_style(file.path)
        if is_manifest := basename(file.path) == "manifest.js" or folder.endswith("assets/config"):
            file.links.loaded(file.path, Loading("the list of assets that Sprockets builds"))
        for each in file.notes(SprocketsDirective):
            named = join(folder, each.name)
            if each.extent:
                files = self.project.files_under(named) if each.extent == "_tree" else self.project.children(named)
                found = [path for path in files if language_of(path) and (is_manifest or _is_style(path) == is_style)]
            elif each.name.startswith("."):
                found = _first(self.project, [named], is_style=is_style)
            else:
                found = find_asset(self.project, folder, each.name, is_style=is_style or _is_style(each.name))
            file.wire(found, each.line, how="bundles")


def _is_style(path: str) -> bool:
    return path.removesuffix(".erb").endswith(("css", ".sass", ".less"))
