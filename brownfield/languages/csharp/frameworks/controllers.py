"""MVC and Web API controllers: their attribute routes and conventional routes, and the actions that others name."""

import re
from collections.abc import Iterable, Iterator

from brownfield.languages.csharp.frameworks.reading import (
    Attributes,
    ClassText,
    CSharpText,
    DotnetFramework,
    MethodText,
    route_patterns,
)
from brownfield.languages.facts import Record
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.routes import Endpoint
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename

_VERBS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")
_SIGN = regex(r"class \w*Controller|Route\w*+\(|Http(?:Get|Post|Put|Patch|Delete)\b")
_CONVENTIONAL = regex(r"\.Map(Controller|AreaController|Area|Http|)Route\(")
_DEFAULT = regex(r"\.(?:MapDefaultControllerRoute|UseMvcWithDefaultRoute)\(")
_DEFAULT_TEMPLATE = "{controller=Home}/{action=Index}/{id?}"
_ROUTE_VALUE = regex(r'(\w++)\s*+=\s*+(?:"([^"]*+)"|\w++\.Optional)')
_TOKEN = regex(r"\[(controller|action|area)\]", re.IGNORECASE)


class ControllerAction(Record, frozen=True):
    """One way to reach a public method of a controller."""

    name: str
    methods: tuple[str, ...] = ()
    template: str | None = None  # from its own attribute
    route_name: str = ""


class ControllerClass(Offer, frozen=True):
    """A controller, or a class that controllers inherit routes from."""

    name: str
    templates: tuple[str, ...] = ()
    area: str = ""
    is_abstract: bool = False
    actions: tuple[ControllerAction, ...] = ()

    def keys(self) -> Iterable[str]:
        return ("", controller_name(self.name).lower())


class ConventionalRoute(Offer, frozen=True):
    """A route for the controllers that have no route attributes."""

    template: str
    defaults: tuple[tuple[str, str], ...] = ()
    name: str = ""


def controller_name(class_name: str) -> str:
    """What routes and folders call a controller."""
    return class_name.removesuffix("Controller")


def action_name(text: CSharpText, method: MethodText) -> str:
    """What routes and views call a controller's method."""
    return text.attribute_string(method.attributes, "ActionName") or method.name.removesuffix("Async")


class Controllers(DotnetFramework):
    """Serves the routes of controllers."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Offer]:
        if not _SIGN.search(source.text):
            return
        text = CSharpText(source)
        for each in text.classes():
            yield from _controller(text, each)
        yield from (ConventionalRoute(_DEFAULT_TEMPLATE) for _ in source.calls(_DEFAULT))
        for call in source.calls(_CONVENTIONAL):
            has_area = "Area" in call.match[1]
            template = text.string(call.argument(1 + has_area, "pattern", "template", "url", "routeTemplate"))
            written = call.argument(2 + has_area, "defaults")
            defaults = {name.lower(): value for name, value in _ROUTE_VALUE.findall(written.text if written else "")}
            defaults |= {"area": text.string(call.argument(1, "areaName")) or ""} if has_area else {}
            if template is not None:
                name = text.string(call.argument(0, "name")) or ""
                yield ConventionalRoute(template, tuple(sorted(defaults.items())), name)

    def endpoints(self) -> Iterator[Endpoint]:
        general: list[tuple[str, ConventionalRoute]] = []
        by_controller: dict[str, list[tuple[str, ConventionalRoute]]] = {}
        for path, route in self.project.offering(ConventionalRoute):
            name = dict(route.defaults).get("controller", "").lower()
            (general if "{controller" in route.template else by_controller.setdefault(name, [])).append((path, route))
        for path, controller in self.project.offering(ControllerClass):
            if not controller.is_abstract and not self.project.is_test(path):
                routes = [*general, *by_controller.get(controller_name(controller.name).lower(), ())]
                yield from self._served(path, controller, [each for at, each in routes if self.closest([path], at)])

    def lineage(self, path: str, controller: ControllerClass) -> list[tuple[str, ControllerClass]]:
        """A controller, its other parts and the controllers that it inherits from, each with its file."""
        namesakes = self.project.offering(ControllerClass, controller_name(controller.name).lower())
        folder = path.rpartition("/")[0]
        parts = [each for each in namesakes if each[0] != path and each[0].rpartition("/")[0] == folder]
        found = [(path, controller), *parts]
        for file, _ in found[:]:
            for heading in self.project.offers_in(file, TypeHeading):
                for at, base in (
                    self.matcher.hierarchy.supertypes(file, heading) if heading.name == controller.name else ()
                ):
                    found += [
                        (at, each) for each in self.project.offers_in(at, ControllerClass) if each.name == base.name
                    ]
        return found

    def area(self, path: str, controller: ControllerClass) -> str:
        """A controller's area, or "". Where a constant of another file names it, it is the one that has its views."""
        area = next((each.area for _, each in self.lineage(path, controller) if each.area), "")
        if HOLE not in area:
            return area
        views, areas = f"Views/{controller_name(controller.name)}", self.project.children(self.module(path) + "Areas")
        return next((basename(each[:-1]) for each in areas if self.project.is_folder(each + views)), "")

    def _served(self, path: str, controller: ControllerClass, routes: list[ConventionalRoute]) -> Iterator[Endpoint]:
        lineage = self.lineage(path, controller)
        prefixes = next((each.templates for _, each in lineage if each.templates), ())
        area = self.area(path, controller)
        for file, owner in lineage:
            # Another part of the class serves its own actions.
            for action in owner.actions if file == path or owner.name != controller.name else ():
                values = {"controller": controller_name(controller.name), "action": action.name, "area": area}
                by_attribute = bool(prefixes) or action.template is not None
                found = _by_attributes(prefixes, action, values) if by_attribute else _by_convention(routes, values)
                for pattern, name in found:
                    yield Endpoint(pattern, action.methods, tuple(dict.fromkeys([path, file])), name)


def _by_attributes(
    prefixes: tuple[str, ...], action: ControllerAction, values: dict[str, str]
) -> Iterator[tuple[str, str]]:
    own = action.template or ""
    for template in (
        [own.lstrip("~")] if own.startswith(("/", "~/")) else [f"{each}/{own}" for each in prefixes or [""]]
    ):
        filled = _TOKEN.sub(lambda token: values[token[1].lower()], template.lstrip("~"))
        if HOLE not in filled:
            yield from ((pattern, action.route_name) for pattern in route_patterns(filled, values))


def _by_convention(routes: list[ConventionalRoute], values: dict[str, str]) -> Iterator[tuple[str, str]]:
    for route in routes:
        defaults = {"area": "", **dict(route.defaults)}
        fitting = tuple(key for key, value in defaults.items() if values.get(key, value).lower() == value.lower())
        fixed = [key for key in values if f"{{{key}" not in route.template and key in defaults]
        if set(fixed) <= set(fitting) and (values["area"] or "{area" not in route.template):
            name = "" if "{controller" in route.template else route.name
            yield from ((pattern, name) for pattern in route_patterns(route.template, values, fitting))


def _controller(text: CSharpText, found: ClassText) -> Iterator[ControllerClass]:
    public = [each for each in found.methods if "public" in each.heading and "static" not in each.heading]
    methods = [each for each in public if each.name != found.name and "NonAction" not in each.attributes]
    actions = [action for each in methods for action in _actions(text, each)]
    templates = [
        template for name in ("Route", "RoutePrefix") for template, _ in _templates(text, found.attributes, name)
    ]
    is_named = found.name.endswith(("Controller", "ControllerBase"))
    if is_named or templates or any(each.template is not None for each in actions):
        is_abstract = "abstract " in found.heading or f"{found.name}<" in found.heading
        area = text.attribute_string(found.attributes, "Area") or (HOLE if "Area" in found.attributes else "")
        yield ControllerClass(found.name, tuple(each or "" for each in templates), area, is_abstract, tuple(actions))


def _actions(text: CSharpText, method: MethodText) -> Iterator[ControllerAction]:
    """A verb with a template is a route of its own. One without restricts the method's `[Route]`s."""
    name = action_name(text, method)
    verbs = [(verb.upper(), *each) for verb in _VERBS for each in _templates(text, method.attributes, f"Http{verb}")]
    yield from (ControllerAction(name, (verb,), own, route) for verb, own, route in verbs if own is not None)
    plain = [(verb, route_name) for verb, template, route_name in verbs if template is None]
    unrouted = [(None, plain[0][1] if plain else "")] if plain or not verbs else []
    for template, route_name in list(_templates(text, method.attributes, "Route")) or unrouted:
        yield ControllerAction(name, tuple(verb for verb, _ in plain), template, route_name)


def _templates(text: CSharpText, attributes: Attributes, name: str) -> Iterator[tuple[str | None, str]]:
    """The template and the route's name in each use of an attribute. A template that cannot be read is a HOLE."""
    for arguments in attributes.get(name, ()):
        labelled = {each.label: each for each in reversed(arguments)}
        written = labelled.get("") or labelled.get("template")
        template = text.string(written)
        yield HOLE if written and template is None else template, text.string(labelled.get("Name")) or ""
