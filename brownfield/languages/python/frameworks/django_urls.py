"""Django's URL configurations, and the code that reverses their names."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from brownfield.languages.python.frameworks.rest_framework import DJANGO, Registration, ViewSet, viewset_routes
from brownfield.languages.python.frameworks.url_regexes import regex_patterns
from brownfield.languages.python.frameworks.values import UNREACHED, Values, with_constants
from brownfield.languages.python.wiring import PythonFramework
from brownfield.languages.reexports import Place
from brownfield.languages.wiring.notes import Note, Offer
from brownfield.languages.wiring.routes import ANY, NUMBER, REST, Endpoint, Mount, Prefixes, Route, RouteName
from brownfield.languages.wiring.source import HOLE, Argument, CallSite, SourceText
from brownfield.patterns import regex

_ENTRY = regex(r"(?<![\w.])(?:urls\.)?(path|re_path|url)\(")
_INCLUDE = regex(r"(?<![\w.])(?:urls\.)?include\(")
_LIST = regex(r"^[ \t]*+(\w++)(?:(?::[^=\n]++| )\+?= |\.(?:append|extend|insert)\()", re.MULTILINE)
_JOINED = regex(r"(?<![\w.])[A-Za-z_][\w.]*+(?![(=])|[(\[]|[)\]]|\n")
_NAME = regex(r"(?<![\w.])[A-Za-z_][\w.]*+(?!=)")
_APP_NAME = regex(r"""^app_name(?::[^=\n]++| )= ["']([^"'\n]++)""", re.MULTILINE)
_ROOT = regex(r"""ROOT_URLCONF\b[^\n]*?["']([\w.]++)["'],?\)?[ \t\r]*+$""", re.MULTILINE)
_REVERSED = regex(r"""(?:reverse(?:_lazy)?|redirect|resolve_url)\(\s*+(?:viewname=|to=)?["']([\w:.-]++)["']""")
_CONVERTER = regex(r"<(?:(\w++):)?\w++>")
_SITE: Place = ("", "")


class UrlRoot(Offer, frozen=True):
    """The module that `ROOT_URLCONF` names."""

    module: str


class DjangoUrls(PythonFramework):
    """Reads URL configurations. Each list of patterns is a router, and so is the module, by its `urlpatterns`."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        yield from (RouteName(source.line_at(each.start()), each[1]) for each in source.find(_REVERSED))
        yield from (UrlRoot(each[1]) for each in source.find(_ROOT))
        if "urlpatterns" in source.text or re.search(
            r"django\.(?:conf\.)?urls import[^#]{0,80}?(?:path|url)\b", source.text
        ):
            yield from _Configuration(source).notes()

    def endpoints(self) -> Iterator[Endpoint]:
        roots = [place for path, each in self.project.offering(UrlRoot) for place in self._module(path, each.module)]
        # The marker tells the patterns that lead from a root from those that nothing includes.
        prefixes = Prefixes([*((_SITE, Mount(DJANGO, "^", ""), root) for root in roots), *self._mounts()])
        for path, route, handlers in self._routes():
            pattern = with_constants(self.project, path, route.pattern, "") or (UNREACHED if route.pattern else "")
            for prefix, names in prefixes.of((path, route.router)):
                if roots:
                    prefix = prefix.removeprefix("/^") if prefix.startswith("/^") else UNREACHED
                yield Endpoint(f"{prefix}/{pattern}", (), handlers, route.name and names + route.name)

    def _routes(self) -> Iterator[tuple[str, Route, tuple[str, ...]]]:
        for path, route in self.project.offering(Route, DJANGO):
            views = self.matcher.locate(path, route.handler) if route.handler else []
            # A library's view is set up, and given its template, in the configuration itself.
            yield path, route, tuple(file for file, _ in views) or (path,)
        for path, each in self.project.offering(Registration):
            for file, name in self.matcher.locate(path, each.viewset):
                viewset = next((v for v in self.project.offers_in(file, ViewSet) if v.name == name), ViewSet(name))
                router = next(iter(self.matcher.locate(path, each.router)), (path, each.router))
                for route in viewset_routes(each, viewset):
                    yield router[0], replace(route, router=router[1]), (file,)

    def _mounts(self) -> Iterator[tuple[Place, Mount, Place]]:
        for path, mount in self.project.offering(Mount, DJANGO):
            filled = replace(mount, prefix=with_constants(self.project, path, mount.prefix, ""))
            if mount.mounted.startswith('"'):
                inner = self._module(path, mount.mounted[1:])
            else:
                places = [] if "@" in mount.mounted else self.matcher.locate(path, mount.mounted)
                inner = places or [(path, mount.mounted.removesuffix(".urls"))]
            for file, name in inner:
                if mount.name_prefix and not name and mount.mounted != "urlpatterns":
                    # Its routes go by the namespace that it is given here, and also by its own `app_name`.
                    yield (path, mount.router), filled, (file, "urlpatterns")
                    yield (path, mount.router), replace(filled, name_prefix=""), (file, name)
                elif (file, name) != (path, mount.router):
                    yield (path, mount.router), filled, (file, name)

    def _module(self, path: str, name: str) -> list[Place]:
        module = self.module_named(path, name)
        return [(module.file, "")] if module and module.file else []


class _Configuration:
    """One file's `path()` calls, each in the list that holds it."""

    def __init__(self, source: SourceText) -> None:
        self._source, self._values = source, Values(source)
        self._lists = list(_LIST.finditer(source.code))
        self._starts = [each.start() for each in self._lists]
        # Where a list is made anew from itself, as in `urlpatterns = [path("shop/", include(urlpatterns))]`.
        self._rebindings: dict[str, list[int]] = defaultdict(list)
        for each, end in zip(self._lists, [*self._starts[1:], len(source.code)], strict=False):
            if each[0].endswith(" = ") and each[1] in _NAME.findall(source.code, each.end(), end):
                self._rebindings[each[1]].append(each.start())
        self._includes = {call.end: call for call in source.calls(_INCLUDE)}

    def notes(self) -> Iterator[Note]:
        """The file's routes and mounts."""
        source = self._source
        if "urlpatterns" in source.code:
            app_name = next(source.find(_APP_NAME), None)
            yield Mount(DJANGO, "", "urlpatterns", name_prefix=f"{app_name[1]}:" if app_name else "")
        enclosing: list[tuple[int, str]] = []  # where each list that is written inside an `include` ends, and its name
        lists, entries = {"urlpatterns"}, {}
        for number, call in enumerate(source.calls(_ENTRY)):
            start, view = call.match.start(), call.argument(1, "view")
            while enclosing and enclosing[-1][0] <= start:
                enclosing.pop()
            if view is None or not (at := bisect_right(self._starts, start)):
                continue
            router = enclosing[-1][1] if enclosing else self._version(self._lists[at - 1][1], start)
            lists.add(self._lists[at - 1][1])
            entries[call.match.end() - 1] = call.end
            enclosing.append((call.end, f"#{number}"))
            yield from self._entry(call, view, router, f"#{number}")
        for each in self._lists:
            if each[1] in lists or each[1].endswith(("urls", "patterns")):
                names = list(self._joined(each, entries))
                # Under a condition, the list may also stay as it was.
                names += [each[1]] if each[0][0].isspace() else []
                router = self._version(each[1], each.start())
                yield from (Mount(DJANGO, "", self._used(name, each.start()), router) for name in names)

    def _version(self, name: str, offset: int, *, earlier: bool = False) -> str:
        """What a list is called at an offset. Only its last version has the bare name."""
        rebindings = self._rebindings.get(name, [])
        count = bisect_right(rebindings, offset) - earlier
        return name if count == len(rebindings) else f"{name}@{count}"

    def _used(self, name: str, offset: int) -> str:
        """The version of a list that the statement at an offset reads."""
        statement, rebindings = self._starts[bisect_right(self._starts, offset) - 1], self._rebindings.get(name, [])
        at = bisect_right(rebindings, statement)
        return self._version(name, offset, earlier=at > 0 and rebindings[at - 1] == statement)

    def _entry(self, call: CallSite, view: Argument, router: str, inline: str) -> Iterator[Note]:
        source, written = self._source, self._values.string(call.argument(0, "route", "regex"))
        include = self._includes.get(view.start + len(view.text))
        is_mount = bool(include or view.text.endswith(".urls") or view.text.startswith(("(", "[")))
        if written is None:
            patterns = ["" if is_mount else UNREACHED]
        elif call.match[1] == "path":
            patterns = [
                _CONVERTER.sub(lambda m: {"int": NUMBER, "path": REST}.get(m[1], ANY), written.removeprefix(HOLE))
            ]
        else:
            patterns = regex_patterns(written)
        for pattern in patterns:
            if is_mount:
                yield from self._mounts(pattern, include, view, router, inline)
            else:
                name = source.string(call.argument(3, "name")) or ""
                yield Route(DJANGO, pattern, (), router, self._view_name(view), name)

    def _mounts(
        self, prefix: str, include: CallSite | None, view: Argument, router: str, inline: str
    ) -> Iterator[Mount]:
        source = self._source
        included = include.argument(0, "arg") if include else view
        namespaces = [source.string(include.argument(1, "namespace"))] if include else []
        if included and included.text.startswith("("):  # the patterns and the application's name
            included, *names = source.elements(included) or [included]
            namespaces += map(source.string, names)
        if included is None:
            return
        module = source.string(included)
        mounted = (
            f'"{module}'
            if module
            else self._used(included.text, view.start)
            if _NAME.fullmatch(included.text)
            else inline
        )
        for namespace in dict.fromkeys(filter(None, namespaces)) or [""]:
            yield Mount(DJANGO, prefix, mounted, router, namespace and f"{namespace}:")
        if mounted == inline:
            for name in re.findall(
                r"[*+] ?([\w.]++)(?!\()", source.code[included.start : included.start + len(included.text)]
            ):
                yield Mount(DJANGO, "", name, inline)

    def _view_name(self, view: Argument) -> str:
        """The view inside any decorators: `Cart` in `login_required(Cart.as_view())`."""
        code = self._source.code[view.start : view.start + len(view.text)]
        if code.startswith("lambda"):
            return ""
        before, as_view, _ = code.partition(".as_view(")
        names: list[str] = _NAME.findall(re.sub(r"\w++=[^,()]*+", "", before) if not as_view else before)
        return names[-1] if names else ""

    def _joined(self, statement: re.Match[str], entries: dict[int, int]) -> Iterable[str]:
        """The other lists that a statement takes in, as `urlpatterns += router.urls` does."""
        code, at, depth = self._source.code, statement.end(), int(statement[0].endswith("("))
        following = bisect_right(self._starts, statement.start())
        end = self._starts[following] if following < len(self._starts) else len(code)
        while (token := _JOINED.search(code, at, end)) and (depth or token[0] != "\n"):
            at = entries.get(token.start(), token.end())
            if token[0] in "([" and token.start() not in entries:
                depth += 1
            elif token[0] in ")]":
                depth -= 1
            elif token[0][0] not in "(\n":
                yield token[0]
