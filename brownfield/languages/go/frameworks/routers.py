"""The routes of net/http, chi, gin, echo, fiber and gorilla/mux, and the requests of Go tests and clients."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, cast

from brownfield.languages.go.headings import DeclaredMethods
from brownfield.languages.go.wiring import LanguageWiring
from brownfield.languages.reexports import Place
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Ask, Note
from brownfield.languages.wiring.routes import (
    ANY,
    HTTP_METHODS,
    REST,
    Endpoint,
    Mount,
    Request,
    Route,
    mounted_endpoints,
)
from brownfield.languages.wiring.source import Argument, CallSite, SourceText, with_format_holes
from brownfield.patterns import regex
from brownfield.repository.paths import parent

_FRAMEWORK = "go routers"
_ROUTER_MAKERS = ("Group", "Route", "PathPrefix", "Subrouter", "With", "Use", "NewRouter", "NewServeMux")
_MOST_NAMES = 8
_ROUTER_TYPE = r"\*?(?:chi|gin|echo|fiber|mux|http)\.(?:I?Route\w*+|Mux|ServeMux|Engine|Echo|Group|App)\b"
_FUNCTION = regex(r"^func (?:\([^()]*+\) )?(\w++)", re.MULTILINE)
_ROUTER_PARAMETER = regex(rf"(\w++) {_ROUTER_TYPE}")
_ROUTING = regex(r"\.(?:[A-Z]{3,7}|Get|Post|Put|Delete|Handle\w*+|Group|Route|Mount)\(|\.(?:New)?Router?\b")
_CALL = regex(r"(?<![\w.])(\.?(?:\w++\.)*+)(\w++)\(")
_ASSIGNMENT = regex(r"\s*+(?:var )?([\w.]++)\s*+:?=")
_TYPED_VARIABLE = regex(r"\b(\w++) (?:(?::= &?|\*)([\w.]++)[{,)]|:= (\w++\.|)New(\w++)\()")
_DOTTED_NAME = regex(r"[A-Za-z_][\w.]*+")
_PARAMETER = regex(r"(\{\w++\.\.\.\}|\*\w*+$|\{\w++:\.[*+]\})|\{\w(?:[^{}]|\{\d,?\d*+\})*+\}|(?<![\w}]):\w++\??")
_REQUEST = regex(r"\b(?:NewRequest(?:WithContext)?|(?:http|[cC]lient(?:\(\))?)\.(Get|Post|Head))\(")
_CONSTANT = regex(r'\b(\w++) ++(?:string )?:?= "(/[^"\n]*+)"\n')
_VERB = "|".join(HTTP_METHODS)
# In a test's table of cases, or a call of its helper: a path after its method, or under a telling key.
_LISTED_REQUEST = regex(
    rf'(?:(?:"({_VERB})"|http\.Method(\w++)),\s*+(?:\w++: ++)?|\b(?:url|path|target|route|endpoint): ++)'
    r'"(/\w[^"\s]*+)"(?! ?\+)'
)
_FORMAT = regex(r"fmt\.Sprintf\(\s*+\"([^\"]*+)\"")


class RouteHandler(Ask, frozen=True):
    """The functions and methods that a route names as its handler, the likeliest first and with spaces between."""

    name: str


class _Router(NamedTuple):
    function: str  # the one that makes or is handed the router that this one is a part of
    prefix: str


class Routers(Framework):
    """Reads routes with the prefixes of their groups. A function that is handed a router is mounted on it."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        functions = list(source.find(_FUNCTION))
        constants = {each[1]: each[2] for each in source.find(_CONSTANT)}
        for function, end in zip(
            functions, [*(each.start() for each in functions[1:]), len(source.text)], strict=False
        ):
            yield from _FunctionReader(source, constants, function[1], function.start(), end).notes()

    def link(self, file: WiredFile) -> None:
        for handler in file.notes(RouteHandler):
            file.wire((path for path, _ in self._functions(file.path, handler.name)), handler.line)

    def endpoints(self) -> Iterator[Endpoint]:
        endpoints = mounted_endpoints(
            self.project,
            _FRAMEWORK,
            routers=lambda path, mount: self._functions(path, mount.mounted),
            handlers=self._handlers,
        )
        # A pattern of parameters alone is nearly always under a prefix that could not be read.
        return (each for each in endpoints if re.search(r"\w", each.pattern))

    def _handlers(self, path: str, route: Route) -> list[str]:
        """A route that a test both declares and handles is for that test alone."""
        files = [file for file, _ in self._functions(path, route.handler)] or [path]
        return [file for file in files if not file.endswith("_test.go")]

    def _functions(self, path: str, names: str) -> list[Place]:
        """The first of some functions and methods that is in the repository, as a handler is inside its middleware."""
        return next(filter(None, (self._function(path, name) for name in names.split())), [])

    def _function(self, path: str, name: str) -> list[Place]:
        scope = cast(LanguageWiring, self.matcher.language(path)).scope_of(path)
        owner, dot, method = name.rpartition(".")
        if not dot or owner in scope.named:
            places = self.matcher.locate(path, name)
            return [each for each in places if self._is_function(*each)]
        types = {(parent(file), each) for file, each in self.matcher.locate(path, owner)} if owner else set()
        folders = {scope.package.folder, *(package.folder for _, package in scope.imports if package)}
        holders = [each for each in self.project.offering(DeclaredMethods, method) if parent(each[0]) in folders]
        holders = [each for each in holders if (parent(each[0]), each[1].type) in types] or holders
        holders = [each for each in holders if parent(each[0]) == parent(path)] if len(holders) > 1 else holders
        return [(file, method) for file, _ in holders] if len(holders) == 1 else []

    def _is_function(self, path: str, name: str) -> bool:
        return any(each.kind == "function" for each in self.project.declared(path, name))


class _FunctionReader:
    """Follows the routers in one function, from call to call."""

    def __init__(self, source: SourceText, constants: dict[str, str], name: str, start: int, end: int) -> None:
        self._source, self._constants, self._start, self._end = source, constants, start, end
        self._root = _Router(name, "")
        # Each variable's routers, with the offsets between which they hold. A later one hides an earlier.
        self._variables: dict[str, list[tuple[int, int, _Router]]] = {}
        self._results: dict[int, _Router] = {}  # by the offset at which a call ends

    def notes(self) -> Iterator[Note]:
        """The function's routes and mounts."""
        code = self._source.code
        if not _ROUTING.search(code, self._start, self._end):
            return
        body = code.find("{", self._start)
        for parameter in _ROUTER_PARAMETER.finditer(code, self._start, body):
            self._variables[parameter[1]] = [(self._start, self._end, self._root)]
        calls = list(self._source.calls(_CALL, body, self._end))
        for call in calls:
            if call.match[1].endswith("."):
                yield from self._method_call(call)
        for call in calls:
            for argument in call.arguments:
                router = self._results.get(argument.start + len(argument.text)) or self._router(argument)
                if router and call.match[2] not in ("Mount", "StripPrefix", "Handle"):
                    yield Mount(_FRAMEWORK, _pattern(router.prefix), self._typed(call.match[0][:-1]), router.function)

    def _method_call(self, call: CallSite) -> Iterator[Note]:
        source, (receiver, method), start = self._source, call.match.groups(), call.match.start()
        router = self._results.get(start) or self._router(Argument("", receiver[:-1], start)) or self._root
        written = self._path(call.argument(0))
        if method in _ROUTER_MAKERS or receiver + method in ("gin.New", "gin.Default", "echo.New", "fiber.New"):
            self._note_router(call, _Router(router.function, f"{router.prefix}/{written or ''}"))
        is_listed = method in ("Method", "MethodFunc") or (
            method == "Handle" and (written or "").upper() in HTTP_METHODS
        )
        rule = self._path(call.argument(1)) if is_listed else written
        if rule is None or len(call.arguments) < 2 or (receiver == "http." and "Handle" not in method):
            return
        last, rule = call.arguments[-1], rule.rpartition(" ")[2]
        if method in ("Mount", "Route") or "StripPrefix(" in last.text:
            yield Mount(_FRAMEWORK, _pattern(f"{router.prefix}/{rule}"), self._callees(last), router.function)
        elif is_listed or method.upper() in HTTP_METHODS or method in ("Handle", "HandleFunc", "Any", "All"):
            is_request = last.text == "nil" or any(source.string(each) for each in call.arguments[1 + is_listed :])
            if (rule.startswith("/") or not rule) and not is_request:
                tail = source.uncommented[call.end : call.end + 200].partition("\n")[0].partition(".Methods(")[2]
                verbs = _verbs(f"{method} {call.arguments[0].text.partition('/')[0]} {tail.partition(')')[0]}")
                handler = self._callees(last)
                yield Route(_FRAMEWORK, _pattern(f"{router.prefix}/{rule}"), verbs, router.function, handler)
                yield RouteHandler(call.line, handler)

    def _path(self, argument: Argument | None) -> str | None:
        """A string's value, with the file's constants filled in."""
        parts = self._source.operands(argument, "+") if argument else []
        if self._constants.keys().isdisjoint(each.text for each in parts):
            return self._source.string(argument)
        return "".join(self._constants.get(each.text) or self._source.string(each) or ANY for each in parts)

    def _note_router(self, call: CallSite, router: _Router) -> None:
        """Remembers the router that a call gives, or that it hands to a function literal."""
        self._results[call.end] = router
        code = self._source.code
        if assigned := _ASSIGNMENT.match(code, code.rfind("\n", 0, call.match.start()) + 1):
            self._variables.setdefault(assigned[1], []).append((call.end, self._end, router))
        for argument in call.arguments:
            if argument.text.startswith("func(") and (
                parameter := _ROUTER_PARAMETER.match(argument.text, len("func("))
            ):
                self._variables.setdefault(parameter[1], []).append((argument.start, call.end, router))

    def _router(self, variable: Argument) -> _Router | None:
        held = reversed(self._variables.get(variable.text, []))
        return next((router for start, end, router in held if start <= variable.start < end), None)

    def _callees(self, handler: Argument) -> str:
        """The functions that an expression names, the innermost first. A function literal names none."""
        code = self._source.code[handler.start : handler.start + len(handler.text)]
        names = [] if "func(" in code else list(_DOTTED_NAME.finditer(code))[:_MOST_NAMES]
        return " ".join(self._typed(name[0]) for name in reversed(names))

    def _typed(self, name: str) -> str:
        """A method's name with its variable replaced by the type, where the function shows that."""
        variable, _, method = name.rpartition(".")
        return f"{self._types[variable]}.{method}" if variable in self._types else name

    @cached_property
    def _types(self) -> dict[str, str]:
        found = _TYPED_VARIABLE.finditer(self._source.code, self._start, self._end)
        return {each[1]: each[2] or each[3] + each[4] for each in found}


class Requests(Framework):
    """Reads the URLs that tests and clients request."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Request]:
        for call in source.calls(_REQUEST):
            at = 0 if call.match[1] else 2 if "Context" in call.match[0] else 1
            if written := call.argument(at):
                formatted = _FORMAT.match(written.text)
                url = with_format_holes(formatted[1]) if formatted else source.string(written)
                verbs = _verbs(call.match[1] or call.arguments[at - 1].text)
                if url and url.strip("/"):  # a test of one handler asks it for "/"
                    yield Request(call.line, url, verbs[0] if verbs else "")
        if any(each.module == "testing" for each in source.facts.imports):
            for listed in source.find(_LISTED_REQUEST):
                method = (listed[1] or listed[2] or "").upper()
                if method or "NewRequest" in source.text:
                    yield Request(source.line_at(listed.start()), listed[3], method)


def _verbs(text: str) -> tuple[str, ...]:
    words = (word.removeprefix("METHOD") for word in re.findall(r"\w++", text.upper()))
    return tuple(word for word in words if word in HTTP_METHODS)


def _pattern(rule: str) -> str:
    return _PARAMETER.sub(lambda match: REST if match[1] else ANY, rule.replace("{$}", ""))
