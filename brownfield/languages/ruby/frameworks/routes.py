"""Rails's routes: the controllers that routes files name, and the URLs and route helpers in other files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from inflection import underscore
from tree_sitter import Node

from brownfield.languages.project import tracked
from brownfield.languages.ruby.extractor import parse_mended
from brownfield.languages.ruby.frameworks.code import calls_of, free_names, on_lines_with, ruby_text
from brownfield.languages.ruby.frameworks.inflections import RailsFramework
from brownfield.languages.ruby.frameworks.route_drawing import Drawing, DrawnRoute, Scope
from brownfield.languages.wiring.framework import WiredFile, nearest
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.routes import ANY, REST, Endpoint, Request, RouteName
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import join, parent
from brownfield.text import quoted

ROUTES_FILE = "config/routes.rb"

_ROUTES_PATH = regex(r"(?:(.*)/)?config/routes(?:/.*)?\.rb")
_HELPER_ENDING = regex(r"_(?:path|url)\b")
_HELPER = regex(r"(?<![\w@$.:])(?:([\w.]{0,80})\.)?(([a-z]\w*)_(?:path|url))\b(?![:?!/\"']\w|[:?!]\s|\s*+=[^=>])")
_HELPER_HOLDER = regex(r"(?:.*\.)?(?:\w*helpers|routes|router|main_app|view_context|h|self)")
_TEST_REQUEST = regex(r"""(get|post|put|patch|delete|head|visit)(?:\((?=\s*+["'])| (?=["']))""")
_LINK = regex(r"(link_to|button_to|form_with|form_tag)[( ]")
_FORMAT = regex(r"\.(?:\w++|\{\})(?=\?|$)")
_OPTIONAL_PART = regex(r"\(([^()]*+)\)")
_MOST_SPELLINGS = 16


class SpecRequest(Ask, frozen=True):
    """`get "/cart"`. In a test that is a request, and elsewhere it declares a route."""

    url: str
    method: str


class Drawn(NamedTuple):
    """What the routes files of one application or engine draw."""

    drawing: Drawing
    actions: dict[str, set[str]]  # by controller


class Routing(RailsFramework):
    """Draws routes files. They are read as settings are, because a file's meaning depends on where it is drawn."""

    @tracked
    def drawn(self, root: str) -> Drawn:
        """The routes of the application or engine in a folder."""
        folder = join(root, "config/routes")
        drawing = Drawing(self.inflector(root), lambda name: self._tree(join(folder, f"{name}.rb")))
        # A file that nothing draws is on the application's list of routes files, or is loaded by hand.
        for path in [join(root, ROUTES_FILE), *sorted(self.project.files_under(folder))]:
            is_drawn = any(path == each for _, _, each in drawing.draws)
            if path.endswith(".rb") and not is_drawn and (tree := self._tree(path)):
                drawing.read(tree[1], Scope(path))
        actions = defaultdict(set)
        for route in drawing.routes:
            actions[route.controller].add(route.action)
        return Drawn(drawing, dict(actions))

    @tracked
    def _tree(self, path: str) -> tuple[str, Node] | None:
        text = self.project.text(path)
        return None if text is None else (path, parse_mended(text.encode()))

    @tracked
    def controller_files(self, root: str, controller: str) -> tuple[str, ...]:
        """The file of a controller such as `admin/posts`."""
        asker = join(root, ROUTES_FILE)
        found = nearest(self.files_ending(f"app/controllers/{controller}_controller.rb"), asker)
        constant = f"{self.inflector(root).constant(controller)}Controller"
        return tuple(found if len(found) == 1 else self.files_of(asker, constant))


class RailsRoutes(Routing):
    """Serves the routes, and reads the requests for them."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        code = ruby_text(source)
        for helper in free_names(code, on_lines_with(code, _HELPER_ENDING, _HELPER), 2):
            holder = "" if not helper[1] or _HELPER_HOLDER.fullmatch(helper[1]) else f"{helper[1]}."
            yield RouteName(code.line_at(helper.start()), holder + helper[3])
        for call in calls_of(code, _TEST_REQUEST) if code is source else ():
            if code.text[call.match.start() - 1] not in ".:" and (url := code.string(call.argument(0))):
                url = re.sub(r"^https?://(?:www\.)?example\.(?:com|org)", "", url)
                yield SpecRequest(call.line, url, call.match[1].replace("visit", "get").upper())
        for call in calls_of(code, _LINK) if code is not source else ():
            urls = (code.string(each) or "" for each in call.arguments[:2] if each.label in ("", "url"))
            yield from (Request(call.line, url) for url in urls if re.match(r"/\w", url))

    def link(self, file: WiredFile) -> None:
        if in_routes := _ROUTES_PATH.fullmatch(file.path):
            self._link_table(file, in_routes[1] or "")
        elif self.project.is_test(file.path):
            for each in file.notes(SpecRequest):
                url = each.url if each.url.startswith(("/", "{", "http")) else f"/{each.url}"
                # Any route takes a format, as in `/avatar.png`.
                requests = (Request(each.line, path, each.method) for path in (url, _FORMAT.sub("", url)))
                handlers = next(filter(None, (self.matcher.routes().handling(one, file.path) for one in requests)), [])
                file.wire(handlers, each.line, how=f"requests {quoted(f'{each.method} {url}')}, which is handled in")

    def _link_table(self, file: WiredFile, root: str) -> None:
        drawing = self.drawn(root).drawing
        for route in drawing.routes:
            if route.file == file.path:
                file.wire(self._handlers(root, route), route.line, how="routes requests to")
        for path, line, drawn in drawing.draws:
            if path == file.path:
                file.wire([drawn], line, how="draws the routes in")

    def endpoints(self) -> Iterator[Endpoint]:
        roots = [parent(parent(path)) for path in self.files_ending(ROUTES_FILE)]
        mounts = {engine: path for root in roots for engine, path in self.drawn(root).drawing.mounts.items()}
        for root in roots:
            for route in self.drawn(root).drawing.routes:
                if route.path is None:
                    continue
                handlers = self._handlers(root, route)
                for pattern in _patterns(f"{mounts.get(route.engine, '')}/{route.path}"):
                    yield Endpoint(pattern, route.methods, handlers, route.name)
                    if route.engine and route.name:
                        proxy = underscore(route.engine.removesuffix("::Engine").replace("::", ""))
                        yield Endpoint(pattern, route.methods, handlers, f"{proxy}.{route.name}")

    def _handlers(self, root: str, route: DrawnRoute) -> tuple[str, ...]:
        if not route.controller:
            return ()
        found = self.controller_files(root, route.controller)
        if route.engine and not found:
            # An engine that does not isolate its namespace puts no module before its controllers.
            return self.controller_files(root, route.controller.split("/", route.engine.count("::"))[-1])
        return found


def _patterns(path: str) -> list[str]:
    """A path in the route table's notation, with and without each of its optional parts."""
    pending = [path.replace("(.:format)", "").removesuffix(".:format")]
    spellings: list[str] = []
    while pending and len(spellings) < _MOST_SPELLINGS:
        spelling = pending.pop()
        if part := _OPTIONAL_PART.search(spelling):
            pending += [spelling[: part.start()] + inner + spelling[part.end() :] for inner in (part[1], "")]
        else:
            spellings.append(re.sub(r"\*\w+.*", REST, re.sub(r":\w+", ANY, spelling)))
    return list(dict.fromkeys(spellings))
