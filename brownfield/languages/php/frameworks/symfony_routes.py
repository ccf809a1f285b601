"""Symfony's routes: attributes, annotations, and the YAML files that declare routes or import them under a prefix."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from brownfield.languages.links import Loading
from brownfield.languages.manifests import yaml_nodes
from brownfield.languages.php.doc_blocks import MARGIN
from brownfield.languages.php.frameworks.code import PhpCode, PhpFramework
from brownfield.languages.php.frameworks.laravel_routes import parameter_like
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.routes import Endpoint, Route
from brownfield.languages.wiring.source import CallSite, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join, parent

_SYMFONY = "symfony"
_ATTRIBUTE = regex(r"(?:#\[|,)\s*+(?:[\w\\]*\\)?(Route|Get|Post|Put|Patch|Delete)\(")
_ANNOTATION = regex(r"@(?:[\w\\]*\\)?(Route|Get|Post|Put|Patch|Delete)\(")
_FUNCTION = regex(r"\bfunction\s++(\w++)\s*+\(")
_OPTIONAL_ARGUMENT = regex(r"\$(\w++)\s*+=")
_PARAMETER = regex(r"\{!?(\w++)(?::[\w.]++)?(?:<([^>]*+)>)?(\?[^}]*+)?\}")
_ADDED = regex(r"\$routes\s*+->add\(")
_ROUTE_FILE = regex(r"(?:^|/)config/(?:[^/]++/)*?rout(?:es|ing)[^/]*+(?:/|$)")
_CONTROLLER = Loading("a Symfony controller, which routes reach")
_DEEPEST_IMPORT = 4


class _Entry(NamedTuple):
    """One entry of a YAML file: a route with its `patterns`, or the import of a `resource` under them."""

    name: str  # for an import, what it puts before its routes' names
    patterns: tuple[str, ...]
    methods: tuple[str, ...]
    controller: str
    resource: str


class SymfonyRoutes(PhpFramework):
    """Serves the routes, and marks the controllers that declare their own."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Route]:
        code = PhpCode(source)
        for call in source.calls(_ADDED):
            later = dict(code.chain(call))
            action = source.elements(later["controller"].argument(0)) if "controller" in later else []
            methods = tuple(code.strings(later["methods"].argument(0))) if "methods" in later else ()
            if action and (handler := code.class_name(action[0])) and (url := code.string(call.argument(1))):
                for pattern in _patterns(url, {}, set()):
                    yield Route(_SYMFONY, pattern, methods, handler=handler, name=code.string(call.argument(0)) or "")
        if re.search(r"(?:Routing|FrameworkExtraBundle|RestBundle)\\", source.text) and code.classes:
            yield from _declared_routes(code)

    def link(self, file: WiredFile) -> None:
        if file.path.endswith(".php"):
            if any(each.framework == _SYMFONY and not each.handler for each in file.notes(Route)):
                file.links.loaded(file.path, _CONTROLLER)
        elif _ROUTE_FILE.search(file.path) and self.project.has_extension("php") and self._entries(file.path) is None:
            file.links.problem("It is not valid YAML, so its routes are unknown")

    def endpoints(self) -> Iterator[Endpoint]:
        files = (path for each in ("yaml", "yml") for path in self.project.with_extension(each))
        tables = [path for path in files if _ROUTE_FILE.search(path) and not self.project.is_test(path)]
        imports: dict[str, list[tuple[str, _Entry]]] = {}
        for path in tables:
            for entry in self._entries(path) or ():
                if entry.resource:
                    imports.setdefault(self._resource(path, entry.resource), []).append((path, entry))
        routes = [
            (path, each) for path, each in self.project.offering(Route, _SYMFONY) if not self.project.is_test(path)
        ]
        for path in tables:
            for entry in (each for each in self._entries(path) or () if not each.resource):
                routes += [
                    (path, Route(_SYMFONY, each, entry.methods, "", entry.controller, entry.name))
                    for each in entry.patterns
                ]
        for path, route in routes:
            handlers = tuple(self.class_files(path, route.handler) if route.handler else ()) or (path,)
            for prefix, names in _prefixes(imports, path, _DEEPEST_IMPORT):
                yield Endpoint(f"{prefix}/{route.pattern}", route.methods, handlers, names + route.name)

    def _resource(self, path: str, written: str) -> str:
        """The file or folder that an import takes in."""
        if written == "routing.controllers":
            return join(self.composer.module_of(path), "src")
        if written.startswith("@"):
            bundle, _, rest = written[1:].partition("/")
            return next((join(parent(each), rest) for each in self.project.named(f"{bundle}.php")), written)
        return join(parent(path), written.partition("*")[0]).rstrip("/")

    @tracked
    def _entries(self, path: str) -> list[_Entry] | None:
        import yaml

        try:
            top = _mapping(yaml_nodes(self.project.text(path) or ""))
        except (yaml.YAMLError, RecursionError):
            return None
        sections = (_mapping(node) if name.startswith("when@") else {name: node} for name, node in top.items())
        return [_entry(name, _mapping(node)) for section in sections for name, node in section.items()]


def _entry(name: str, options: dict[str, Any]) -> _Entry:
    defaults = _mapping(options.get("defaults"))
    resource = _scalars(_mapping(options.get("resource")).get("path") or options.get("resource"))
    requirements = {key: "".join(_scalars(node)) for key, node in _mapping(options.get("requirements")).items()}
    urls = (_scalars(options.get("prefix")) or [""]) if resource else _scalars(options.get("path"))
    patterns = tuple(
        each for url in urls for each in _patterns(url, requirements, set() if resource else set(defaults))
    )
    controller = "".join(_scalars(options.get("controller") or defaults.get("_controller"))).partition(":")[0]
    methods = tuple(each for text in _scalars(options.get("methods")) for each in text.upper().split("|"))
    name = "".join(_scalars(options.get("name_prefix"))) if resource else name
    return _Entry(name, patterns, methods, controller, "".join(resource))


def _mapping(node: Any) -> dict[str, Any]:
    is_mapping = node is not None and node.id == "mapping"
    return {key.value: value for key, value in node.value if key.id == "scalar"} if is_mapping else {}


def _scalars(node: Any) -> list[str]:
    """A scalar, or those in a list, or a map's values."""
    if node is None:
        return []
    items = [node] if node.id == "scalar" else node.value if node.id == "sequence" else _mapping(node).values()
    return [each.value for each in items if each.id == "scalar"]


def _prefixes(imports: dict[str, list[tuple[str, _Entry]]], path: str, depth: int) -> list[tuple[str, str]]:
    """What the imports of a file, or of a folder around it, put before its URLs and its routes' names."""
    found = (
        (f"{outer}/{pattern}", names + entry.name)
        for place in (path, *ancestors(path))
        for origin, entry in (imports.get(place, ()) if depth else ())
        if origin != path
        for outer, names in _prefixes(imports, origin, depth - 1)
        for pattern in entry.patterns
    )
    return list(dict.fromkeys(found)) or [("", "")]


def _declared_routes(code: PhpCode) -> Iterator[Route]:
    """The routes of the file's first class. One on the class is a prefix, unless no method has any."""
    source, heading = code.source, code.classes[0]
    declared = [(call.match.start(), code, call) for call in source.calls(_ATTRIBUTE)]
    for match in _ANNOTATION.finditer(source.text):
        text = source.text[match.start() : match.start() + 2000].partition("*/")[0]
        annotation = PhpCode(SourceText(MARGIN.sub(" ", text), "php"))
        declared += [(match.start(), annotation, call) for call in annotation.source.calls(_ANNOTATION)][:1]
    on_class = [(reader, call) for at, reader, call in declared if at < heading.start()]
    on_methods = [each for each in declared if each[0] > heading.start()]
    prefixes = [url for reader, call in on_class for url in _urls(reader, call)] if on_methods else []
    names = "".join(reader.string(call.argument(1, "name")) or "" for reader, call in on_class[:1] if on_methods)
    for at, reader, call in on_methods or declared:
        method = _FUNCTION.search(source.code, at)
        signature = code.bracketed(method.end() - 1) if method else None
        optional = {*_OPTIONAL_ARGUMENT.findall(signature.text if signature else "")}
        optional.update(key for key, _ in reader.entries(call.argument(None, "defaults")))
        requirements = {
            key: reader.string(value) or (r"\d+" if re.search("DIGITS|POSITIVE_INT", value.text) else "")
            for key, value in reader.entries(call.argument(None, "requirements"))
        }
        methods = _methods(reader, call) if call.match[1] == "Route" else (call.match[1].upper(),)
        own = f"{code.full_name(heading[1])}_{method[1] if method else ''}".replace("\\", "_").lower()
        name = reader.string(call.argument(1, "name")) or re.sub(r"(?:bundle|controller)_|action$", "_", own)
        for url in (f"{prefix}{url}" for prefix in prefixes or [""] for url in _urls(reader, call)):
            for pattern in _patterns(url, requirements, optional):
                yield Route(_SYMFONY, pattern, methods, name=names + name.replace("__", "_").rstrip("_"))


def _urls(code: PhpCode, call: CallSite) -> list[str]:
    return code.strings(call.argument(0, "path")) or [""]


def _methods(code: PhpCode, call: CallSite) -> tuple[str, ...]:
    written = code.source.elements(call.argument(None, "methods"))
    return tuple((code.string(each) or each.text.rpartition("METHOD_")[2]).upper() for each in written)


def _patterns(url: str, requirements: dict[str, str], optional: set[str]) -> Iterable[str]:
    """A URL's pattern, and a shorter one for each parameter at its end that has a default."""
    ends = [len(url)]
    for each in reversed(list(_PARAMETER.finditer(url))):
        if each.end() != ends[-1] or not (each[3] or each[1] in optional):
            break
        ends.append(max(each.start() - 1, 0))
    return (_PARAMETER.sub(lambda m: parameter_like(m[2] or requirements.get(m[1], "")), url[:end]) for end in ends)
