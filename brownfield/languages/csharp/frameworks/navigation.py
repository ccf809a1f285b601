"""Links and redirects that name a controller's action, a page or a route, in code and in tag helpers."""

import re
from collections.abc import Iterator

from brownfield.languages.csharp.frameworks.controllers import ControllerClass, Controllers
from brownfield.languages.csharp.frameworks.reading import CSharpText, DotnetFramework
from brownfield.languages.csharp.frameworks.views import area_of
from brownfield.languages.markup.pages import Asset
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.routes import Request, RouteName
from brownfield.languages.wiring.source import HOLE, Argument, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import join, parent

_TAG_HELPER = regex(r"""asp-(action|controller|area|page|route)\s*+=\s*+["']([^"'\n]*+)""")
_ACTION = regex(
    r"(?:RedirectToAction(?:Permanent)?|(?:Created|Accepted)AtAction|Url\.Action(?:Link)?"
    r"|Html\.(?:(?:Render)?Action|BeginForm|(ActionLink)))\("
)
_PAGE = regex(r"(?:RedirectToPage(?:Permanent)?|Url\.Page(?:Link)?)\(")
_ROUTE = regex(r"(?:RedirectToRoute|CreatedAtRoute|Url\.RouteUrl|Url\.Link|Get(?:Path|Uri)ByName)\(")
_CALL_SIGNS = ("RedirectTo", "AtAction(", "AtRoute(", "Url.", "Html.", "ByName(")
_AREA = regex(r'\b[Aa]rea\s*+=\s*+"(\w*+)"')
_LINK = regex(r'<(?:a\s[^<>]{0,300}?href="(?!/)|[A-Z]\w*+\s[^<>]{0,300}?[Hh]ref=")~?(/?[A-Za-z][^"\s:.#]*+)"')
_CONTENT = regex(r'@(?:Assets\[|Url\.Content\()"([^"\n]++\.(?:m?js|css))"')
_EXPRESSION = regex(r"@[^/]*+")


class ActionLink(Ask, frozen=True):
    """A controller's action that the file links or redirects to."""

    action: str
    controller: str = ""  # empty for the current one
    area: str | None = None  # None for the current one


class PageLink(Ask, frozen=True):
    """A Razor page that the file links or redirects to."""

    page: str
    area: str | None = None


class Navigation(DotnetFramework):
    """Links a file to the controllers and pages that it sends users to."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        # In markup the calls stand inside attribute values, so their arguments are read from a piece of C#.
        for pattern in (_ACTION, _PAGE, _ROUTE) if source.has(*_CALL_SIGNS) else ():
            for call in source.find(pattern):
                piece = SourceText(source.uncommented[call.end() - 1 : call.end() + 400], "csharp")
                yield from _called(call, source.line_at(call.start()), CSharpText(piece), piece.arguments(0))
        if source.language == "razor":
            yield from _tag_helpers(source)
            for link in source.find(_LINK):
                yield Request(source.line_at(link.start()), "/" + _EXPRESSION.sub(HOLE, link[1]).lstrip("/"), "GET")
            yield from (Asset(source.line_at(each.start()), each[1]) for each in source.find(_CONTENT))

    def link(self, file: WiredFile) -> None:
        for action in file.notes(ActionLink):
            self._point(file, self._controller(file.path, action), action.line, "links to an action in")
        for page in file.notes(PageLink):
            self._point(file, self._page(file.path, page), page.line, "links to the page")

    def _point(self, file: WiredFile, targets: list[str], line: int, how: str) -> None:
        for target in targets:
            file.links.add_pointer(target, line, how)

    def _controller(self, path: str, link: ActionLink) -> list[str]:
        name = link.controller or f"/{parent(path)}".partition("/Views/")[2].partition("/")[0]
        by_area: dict[str, list[str]] = {}
        for file, controller in self.project.offering(ControllerClass, name.lower()) if name else ():
            lineage = Controllers(self.matcher).lineage(file, controller)
            owners = [at for at, each in lineage if any(a.name.lower() == link.action.lower() for a in each.actions)]
            if owners and not self.project.is_test(file):
                area = Controllers(self.matcher).area(file, controller)
                by_area.setdefault(area.lower(), []).append(owners[0])
        area = area_of(path) if link.area is None else link.area
        found = self.closest(by_area.get(area.lower()) or by_area.get("", []), path)
        return found if len(found) == 1 else []

    def _page(self, path: str, link: PageLink) -> list[str]:
        area = area_of(path) if link.area is None else link.area
        root = self.module(path) + (f"Areas/{area}/Pages" if area else "Pages")
        page = join(root, link.page.lstrip("/")) if link.page.startswith("/") else join(parent(path), link.page)
        # A page's model that redirects to its own page adds nothing.
        return [each for each in [f"{page}.cshtml"] if self.project.exists(each) and path != f"{each}.cs"]


def _called(call: re.Match[str], line: int, text: CSharpText, arguments: list[Argument]) -> Iterator[Ask]:
    labelled = {each.label: each for each in arguments}
    positional = [each for each in arguments if not each.label][1 if call.lastindex else 0 :]
    first = next(filter(None, map(labelled.get, ("action", "actionName", "pageName", "routeName"))), None)
    second = labelled.get("controller") or labelled.get("controllerName") or next(iter(positional[1:]), None)
    name = text.string(first or next(iter(positional), None))
    area = next((found[1] for each in arguments if (found := _AREA.search(each.text))), None)
    if name and call.re is _ACTION:
        is_values = second is None or second.text.startswith(("new", "null"))
        yield ActionLink(line, name, "" if is_values else text.string(second) or HOLE, area)
    elif name:
        yield PageLink(line, name, area) if call.re is _PAGE else RouteName(line, name)


def _tag_helpers(source: SourceText) -> Iterator[Ask]:
    tags: dict[int, dict[str, str]] = {}
    for attribute in source.find(_TAG_HELPER):
        opening = source.text.rfind("<", max(0, attribute.start() - 1000), attribute.start())
        tags.setdefault(max(opening, 0), {})[attribute[1]] = attribute[2]
    for opening, values in tags.items():
        line = source.line_at(opening)
        if "action" in values or "controller" in values:
            yield ActionLink(line, values.get("action", "Index"), values.get("controller", ""), values.get("area"))
        elif "page" in values:
            yield PageLink(line, values["page"], values.get("area"))
        elif "route" in values:
            yield RouteName(line, values["route"])
