"""Routes that are named by the paths of their files: those of Next.js, and the servers of Nuxt and SvelteKit."""

import re
from collections.abc import Iterator

from brownfield.languages.javascript.files import as_file
from brownfield.languages.javascript.frameworks.values import Values
from brownfield.languages.javascript.packages import Packages
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.routes import ANY, HTTP_METHODS, REST, Endpoint, Request, RouteTable
from brownfield.languages.wiring.source import Argument, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent

_SCRIPT = r"\.[cm]?[jt]sx?"
_NEXT_FOLDERS = "app pages src/app src/pages"
# For each dependency: the folders to search, and the paths within the package of its handlers and of its pages.
_CONVENTIONS = {
    "next": (
        _NEXT_FOLDERS,
        rf"(?:src/)?(?:app(?P<url>(?:/[^_/][^/]*)*)/route|pages(?P<named>/api/.*)){_SCRIPT}",
        rf"(?:src/)?(?:app(?P<url>(?:/[^_/][^/]*)*)/page|pages(?P<named>/(?!api/|_).*))(?:{_SCRIPT}|\.mdx)",
    ),
    "nuxt": (
        "server pages app/pages",
        rf"server(?:/routes|(?=/api/))(?P<named>/.*?)(?:\.(?P<verb>get|post|put|patch|delete))?{_SCRIPT}",
        r"(?:app/)?pages(?P<named>/.*)\.vue",
    ),
    "@sveltejs/kit": (
        "src/routes",
        rf"src/routes(?P<url>.*)/\+server{_SCRIPT}",
        r"src/routes(?P<url>.*)/\+page\.svelte",
    ),
}
_NEXT_SETTINGS = ("next.config.js", "next.config.mjs", "next.config.ts")
_LAYOUTS = ("layout.tsx", "layout.jsx", "layout.js", "layout.ts", "+layout.svelte")
_SVELTE_PAGE = regex(r"/(\+(?:page|layout))\.svelte$")
_PAGE_SETTINGS = regex(r"definePageMeta\(")
_WRAPPER_FOLDERS = {"layout": "layouts", "middleware": "middleware"}
_GROUP_OR_SLOT = regex(r"/(?:\([^/]*\)|@[^/]*+)(?=/|$)")
_PARAMETER = regex(r"\[\[?(\.\.\.)?[^\]]*+\]\]?")
_LOCALE = regex(r"/\[(?:locale|lang|lng|language)\](?:/|$)")
_LINK = regex(r"""href(?:=\{?|: )(?:\w++\()?(?=["'`]/)""")
_NAVIGATION = regex(r"(?:outer\.(?:push|replace)|edirect|goto|\.visit|navigateTo)\((?:\w++\()?(?=[\"'`]/)")
_LITERAL = regex(r"""'[^'\n]*+'|"[^"\n]*+"|`[^`]*+`""")
_JOINED = regex(r"\s*+\+")


class PageVisit(Ask, frozen=True):
    """A page that the file links to, or opens in a browser."""

    url: str


class PageWrapper(Ask, frozen=True):
    """A layout or middleware that a Nuxt page asks for."""

    folder: str
    name: str


class FileRoutes(Framework):
    """Serves handlers through the route table. Pages are kept apart, as an API client never means one."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        values = Values(source)
        for call in source.calls(_PAGE_SETTINGS):
            for setting in (each for each in source.elements(call.argument(0)) if each.label in _WRAPPER_FOLDERS):
                names = filter(None, map(source.string, source.elements(setting)))
                yield from (PageWrapper(call.line, _WRAPPER_FOLDERS[setting.label], name) for name in names)
        for match in (*source.find(_LINK), *source.find(_NAVIGATION)):
            literal = _LITERAL.match(source.text, match.end())
            if literal and source.code[match.start()] != " ":
                url = values.string(Argument("", literal[0], match.end())) or ""
                rest = ANY if _JOINED.match(source.text, literal.end()) else ""
                yield from [PageVisit(source.line_at(match.start()), url + rest)] if url else []

    def link(self, file: WiredFile) -> None:
        packages = self._packages()
        package = next((each for each in ancestors(file.path) if each in packages), "")
        if package not in packages and self.project.is_test(file.path) and len(packages) == 1:
            [package] = packages
        if package not in packages:
            return
        for visit in file.notes(PageVisit):
            request = Request(visit.line, visit.url, "GET")
            pages = self._pages(package).handling(request, file.path)
            targets = pages or self.matcher.routes().handling(request, file.path)
            if self.project.is_test(file.path):
                file.wire(targets, visit.line, how="opens")
            else:
                for target in targets:
                    file.links.add_pointer(target, visit.line, "links to")
        if packages[package] == "next" and re.match(r"(?:page|layout)\.\w+$", basename(file.path)):
            file.wire(self._layout_around(file.path, package), 1, how="is shown inside")
        elif packages[package] == "@sveltejs/kit" and (page := _SVELTE_PAGE.search(file.path)):
            loaders = (as_file(self.project, page.string[: page.end(1)] + ending) for ending in ("", ".server"))
            file.wire(filter(None, loaders), 1, how="gets its data from")
            file.wire(self._layout_around(file.path, package), 1, how="is shown inside")
        for wrapper in file.notes(PageWrapper) if packages[package] == "nuxt" else ():
            places = (join(package, root, wrapper.folder, wrapper.name) for root in ("app", "src", ""))
            found = (
                f"{each}.vue" if self.project.exists(f"{each}.vue") else as_file(self.project, each) for each in places
            )
            file.wire(filter(None, found), wrapper.line, how="is wrapped in")

    def endpoints(self) -> Iterator[Endpoint]:
        for package, framework in self._packages().items():
            folders, handlers, _ = _CONVENTIONS[framework]
            yield from self._found(package, folders, handlers)

    @tracked
    def _pages(self, package: str) -> RouteTable:
        folders, _, pages = _CONVENTIONS[self._packages()[package]]
        return RouteTable(self._found(package, folders, pages))

    @tracked
    def _packages(self) -> dict[str, str]:
        """The folder of each application, with its framework."""
        found = {parent(path): "next" for name in _NEXT_SETTINGS for path in self.project.named(name)}
        packages = self.project.part(Packages)
        for folder in map(parent, self.project.named("package.json")):
            found.update((folder, name) for name in _CONVENTIONS if name in packages.dependencies(folder))
        return found

    def _found(self, package: str, folders: str, convention: str) -> Iterator[Endpoint]:
        for folder in folders.split():
            for path in self.project.files_under(join(package, folder)):
                match = re.fullmatch(convention, path[len(package) :].lstrip("/"))
                # An intercepting route, `(.)photo`, shows another's page in place.
                if not match or "/(." in path or re.search(r"\.(?:test|spec|d)\.", basename(path)):
                    continue
                parts = match.groupdict()
                url = _GROUP_OR_SLOT.sub("", parts.get("url") or (parts.get("named") or "").removesuffix("/index"))
                methods = [parts["verb"].upper()] if parts.get("verb") else []
                methods += [method for method in HTTP_METHODS if self.project.declared(path, method)]
                pattern = _PARAMETER.sub(lambda parameter: REST if parameter[1] else ANY, url)
                # Only `[[...slug]]` also takes the URL with nothing in its place.
                needs_more = re.search(r"/\[\.\.\.", url)
                pattern = pattern.replace(REST, f"{ANY}/{REST}") if needs_more else pattern
                for each in _with_and_without_locale(pattern) if _LOCALE.match(url) else [pattern]:
                    yield Endpoint(each, tuple(methods), (path,))

    def _layout_around(self, path: str, package: str) -> list[str]:
        """The nearest layout that wraps a page or another layout."""
        inside = (
            each for each in ancestors(path) if re.match(r"/?(?:src/)?(?:app|routes)(?:/|$)", each[len(package) :])
        )
        layouts = (join(folder, name) for folder in inside for name in _LAYOUTS)
        return [layout for layout in layouts if layout != path and self.project.exists(layout)][:1]


def _with_and_without_locale(pattern: str) -> list[str]:
    """Links leave out the language, which middleware adds. So a URL of one segment does not mean the home page."""
    rest = pattern.removeprefix(f"/{ANY}")
    return [pattern, rest] if rest else [rest]
