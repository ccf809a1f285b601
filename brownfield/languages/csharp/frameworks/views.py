"""Razor views and pages: which ones controllers and other views render, and the routes that pages serve."""

import re
from collections.abc import Iterator

from brownfield.languages.csharp.frameworks.controllers import (
    ControllerClass,
    Controllers,
    action_name,
    controller_name,
)
from brownfield.languages.csharp.frameworks.reading import CSharpText, DotnetFramework, MethodText, route_patterns
from brownfield.languages.csharp.razor_files import is_razor
from brownfield.languages.links import Loading
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.routes import Endpoint
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent
from brownfield.text import quoted

_RENDERED = regex(r"\b(?:PartialView|View|Partial|RenderPartial\w*+|RenderView\w*+)\(")
_NAMED_VIEW = regex(
    r'\bLayout\s*+=\s*+"([^"@\n]++)"|Partial(?:Async)?\(\s*+"([^"\n]++)"\s*+[,)]'
    r"""|<partial\s[^<>]{0,500}?\bname=["']([^"'@\n]++)["']"""
    r'|"(_[A-Z][\w.]*+)"'  # only a partial view is named so
)
_VIEW_FAMILY = regex(r'Partial(?:Async)?\(\s*+(?:\$"([\w./-]{3,}+)\{[^{}]*+\}"|"([\w./-]{3,}+)"\s*+\+)')
_HOLDS_A_NAME = regex(r"[\w.]*?(?:[vV]iew|[tT]emplate)(?:Name|Path)?")
_VIEW_NAME = regex(r'"([\w/.~-]++)"|nameof\((\w++)\)')
_IN_PAGES_OR_VIEWS = regex(r"(?:^|/)(?:Pages(?:/|$)|Views/)")
_PAGE = regex(r'@page\b[ \t]*+(?:"([^"\n]*+)")?')
_FIXED_START = regex(r"[^{}]++(?:(?<=[^{}]{3})\{\})?")
_TEMPLATE_FOLDERS = ("EditorTemplates", "DisplayTemplates")
_PAGE_LOADING = Loading("a Razor page, which runs for each request", "request", is_endpoint=True)
_LOADED_BY_NAME = {
    "_ViewImports.cshtml": Loading("a file of directives for the views in its folder"),
    "_Imports.razor": Loading("a file of directives for the components in its folder"),
    "_ViewStart.cshtml": Loading("run before each view in its folder"),
}


class RazorView(Ask, frozen=True):
    """A view that the file renders."""

    name: str  # ends with a HOLE where only its start is known
    controller: str = ""  # the class that renders it
    is_component: bool = False  # that class is a view component, and `name` starts with its folder


class RazorPage(Offer, frozen=True):
    """An `@page` directive."""

    template: str = ""


class RenderedViews(DotnetFramework):
    """Links controllers, view components and page models to their views."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        text = CSharpText(source)
        for found in text.classes() if _RENDERED.search(source.text) else ():
            is_component = found.name.endswith("ViewComponent") or "ViewComponent" in found.bases
            component = text.attribute_string(found.attributes, "ViewComponent", "Name")
            folder = f"Components/{component or found.name.removesuffix('ViewComponent')}/" if is_component else ""
            for method in found.methods:
                for call in _RENDERED.finditer(source.code, method.start, method.end):
                    arguments = [each for each in source.arguments(call.end() - 1) if each.label != "model"]
                    name = text.string(arguments[0]) if arguments else None
                    if name is None and arguments and (choices := _choices(source, arguments[0].text, method)):
                        line = source.line_at(call.start())
                        yield from (RazorView(line, folder + each, found.name, is_component) for each in choices)
                        continue
                    if name is None and call[0].endswith("View(") and (is_component or len(arguments) <= 1):
                        name = "Default" if is_component else action_name(text, method)
                    if name and _FIXED_START.fullmatch(name):
                        name = name if _is_path(name) else folder + name
                        yield RazorView(source.line_at(call.start()), name, found.name, is_component)

    def link(self, file: WiredFile) -> None:
        for view in file.notes(RazorView):
            if view.name == HOLE:
                self._mark_own_views(file, view)
                continue
            find = self._family if view.name.endswith(HOLE) else self._find
            file.wire(find(file.path, view), view.line, how="renders")

    def _mark_own_views(self, file: WiredFile, view: RazorView) -> None:
        """A computed name makes no edge, but the views in the controller's own folder are not unused."""
        folder = self.module(file.path) + self._folders(file.path, view)[0]
        for path in self.project.children(folder):
            if path.endswith(".cshtml") and path not in file.links.edges:
                file.links.loaded(path, Loading(f"a view that {quoted(file.path)} may render by a computed name"))

    def _family(self, path: str, view: RazorView) -> list[str]:
        """The views in the asker's project that a name with an unknown ending may mean."""
        folders = dict.fromkeys(self.module(path) + each for each in self._folders(path, view))
        starts = (f"{folder.rstrip('/')}/{view.name.removesuffix(HOLE)}" for folder in folders)
        files = (each for start in starts for each in self.project.children(parent(start)) if each.startswith(start))
        return [each for each in files if each.endswith(".cshtml")]

    def _find(self, path: str, view: RazorView) -> list[str]:
        """The view in the first place where ASP.NET looks: in the asker's project, then in those that run with it."""
        module, name = self.module(path), view.name.removesuffix(".cshtml") + ".cshtml"
        if name.startswith(("/", "~/")):
            places = [name.lstrip("~/")]
        else:
            places = [join(folder, name) for folder in self._folders(path, view)]
        namesakes = [each for each in self.project.named(basename(name)) if each != path]
        for place in places:
            if module + place in namesakes:
                return [module + place]
        for place in places:
            found = self.closest([each for each in namesakes if each == self.module(each) + place], path)
            if found:
                return found if len(found) == 1 else []
        # A project may add places of its own, such as a folder for each feature.
        ending = name.lstrip("~/") if "/" in name else f"{controller_name(view.controller) or 'Shared'}/{name}"
        found = [each for each in namesakes if each.endswith(f"/{ending}") and area_of(each) in ("", area_of(path))]
        # Or one folder for all of a feature's views, beside its controllers.
        beside = (f"{each}/Views/{name}" for each in (parent(path), parent(parent(path))))
        found = self.closest(found, path) or [each for each in beside if each in namesakes]
        # Or a subfolder of the usual places, such as `Shared/Partials`.
        inner = ([each for each in namesakes if _without_last_folder(each, name) == module + place] for place in places)
        found = found or next(filter(None, inner), [])
        return found if len(found) == 1 else []

    def _folders(self, path: str, view: RazorView) -> list[str]:
        """The folders to search, from the root of a project."""
        inner = path[len(self.module(path)) :]
        area = area_of(path)
        for own in self.project.offers_in(path, ControllerClass):
            if own.name == view.controller:
                area = Controllers(self.matcher).area(path, own) or area
        roots = [f"Areas/{area}/", ""] if area else [""]
        own_folders = [] if view.is_component else [f"{roots[0]}Views/{controller_name(view.controller)}"]
        if is_razor(path) or path.endswith(".cshtml.cs"):
            own_folders = [parent(inner), *(each for each in ancestors(inner) if _IN_PAGES_OR_VIEWS.search(each))]
        kinds = ("Pages", "Views") if "Pages" in inner.split("/") else ("Views", "Pages")
        return [*own_folders, *(f"{root}{kind}/Shared" for root in roots for kind in kinds)]


class RazorViews(RenderedViews):
    """Links a Razor file to its layout, partial views, directives and companion files, and serves pages' routes."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        for view in source.find(_NAMED_VIEW):
            yield RazorView(source.line_at(view.start()), view[view.lastindex or 0])
        for family in source.find(_VIEW_FAMILY):
            yield RazorView(source.line_at(family.start()), (family[1] or family[2]) + HOLE)
        for page in source.find(_PAGE):
            if re.fullmatch(r"[^\S\n]*+", source.uncommented[max(0, page.start() - 80) : page.start()].split("\n")[-1]):
                # `@page {` is a rule of CSS.
                yield from [] if source.text.startswith("{", page.end()) else [RazorPage(page[1] or "")]

    def link(self, file: WiredFile) -> None:
        super().link(file)
        path, name, razor = file.path, basename(file.path), self.resolver.scopes.razor
        companions = (f"{path}.{extension}" for extension in ("cs", "css", "scss", "js", "ts"))
        file.wire(filter(self.project.exists, companions), 1, how="is completed by")
        if name in _LOADED_BY_NAME:
            file.links.loaded(path, _LOADED_BY_NAME[name])
            return
        file.wire(razor.imports(path), 1, how="takes directives from")
        if file.notes(RazorPage):
            file.links.loaded(path, _PAGE_LOADING)
        if re.search("(?:^|[/.])Themes?[/.]", path):
            file.links.loaded(path, Loading("a view of a theme, which is chosen at run time"))
        if basename(parent(path)) in _TEMPLATE_FOLDERS:
            file.links.loaded(path, Loading("a template that ASP.NET chooses by a value's type"))
        elif name.endswith(".cshtml") and not name.startswith("_") and "/Components/" not in path:
            file.wire(razor.above(path, "_ViewStart.cshtml"), 1, how="is rendered after")

    def endpoints(self) -> Iterator[Endpoint]:
        for path, page in self.project.offering(RazorPage):
            handlers = (path, *filter(self.project.exists, [f"{path}.cs"]))
            methods = ("GET",) if path.endswith(".razor") else ()
            for template in _page_templates(path[len(self.module(path)) :], page):
                yield from (Endpoint(pattern, methods, handlers) for pattern in route_patterns(template))


def _choices(source: SourceText, argument: str, method: MethodText) -> list[str]:
    """The names in a condition, or for a variable that holds a view's name, a HOLE and those that it is given."""
    if _HOLDS_A_NAME.fullmatch(argument):
        given = re.findall(rf"\b{re.escape(argument)} = (.*)", source.uncommented[method.start : method.end])
        return [*(a or b for value in given for a, b in _VIEW_NAME.findall(value)), HOLE]
    condition, _, choices = argument.partition(" ? ")
    return [] if "{" in condition else [a or b for a, b in _VIEW_NAME.findall(choices)]


def _page_templates(path: str, page: RazorPage) -> list[str]:
    if page.template.startswith(("/", "~/")):
        return [page.template.lstrip("~")]
    _, is_page, inner = f"/{path}".partition("/Pages/")
    route = f"{area_of(path)}/{inner.removesuffix('.cshtml')}"
    routes = [route, parent(route)] if basename(route) == "Index" else [route]
    return [f"{each}/{page.template}" for each in routes] if is_page and path.endswith(".cshtml") else []


def area_of(path: str) -> str:
    """The area whose folder holds a file, or ""."""
    return f"/{path}".partition("/Areas/")[2].partition("/")[0]


def _without_last_folder(path: str, name: str) -> str:
    """A view's path, less the folder in which its name starts."""
    return f"{parent(path.removesuffix(f'/{name}'))}/{name}"


def _is_path(name: str) -> bool:
    return name.startswith(("/", "~/", "../"))
