"""Django REST framework: the routes that a router makes for a viewset."""

from collections.abc import Iterator

from brownfield.languages.facts import Record
from brownfield.languages.python.frameworks.django import QUERIED_MODEL, class_bodies
from brownfield.languages.python.frameworks.url_regexes import regex_patterns
from brownfield.languages.wiring.framework import Framework
from brownfield.languages.wiring.notes import Note, Offer
from brownfield.languages.wiring.routes import ANY, Mount, Route
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

DJANGO = "django"  # the key of Django's routes and mounts

_REGISTER = regex(r"\b(\w*[rR]outer\w*+|api\w*+|v\d\w*+)\.register\(")
_NESTED_ROUTER = regex(r"\b(\w++) = (?:\w++\.)?Nested\w*Router\(")
_ACTION = regex(r"@(?:\w++\.)?action\(")
_FUNCTION = regex(r"\bdef (\w++)")


class Action(Record, frozen=True):
    """A viewset's extra route."""

    path: str
    name: str
    is_detail: bool


class ViewSet(Offer, frozen=True):
    """What a router takes from a viewset's class."""

    name: str
    model: str = ""  # of its queryset, which gives its routes their default name
    actions: tuple[Action, ...] = ()


class Registration(Offer, frozen=True):
    """A viewset that a router serves under a prefix."""

    router: str
    prefix: str
    viewset: str
    basename: str = ""


class RestFramework(Framework):
    """Reads viewsets and their registrations. Django's URL configuration serves them."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        yield from _registrations(source)
        actions = list(source.calls(_ACTION))
        for heading, end in class_bodies(source) if "ViewSet" in source.text else ():
            own = []
            while actions and actions[0].end < end:
                call = actions.pop(0)
                if function := _FUNCTION.search(source.code, call.end, end):
                    path, name = (source.string(call.argument(None, label)) for label in ("url_path", "url_name"))
                    detail = call.argument(None, "detail")
                    is_detail = detail is not None and detail.text == "True"
                    own.append(Action(path or function[1], name or function[1].replace("_", "-"), is_detail))
            model = QUERIED_MODEL.search(source.code, heading.end(), end)
            yield ViewSet(heading[1], model[1].rpartition(".")[2] if model else "", tuple(own))


def _registrations(source: SourceText) -> Iterator[Note]:
    for call in source.calls(_REGISTER):
        prefix, viewset = source.string(call.argument(0, "prefix")), call.argument(1, "viewset")
        if prefix is not None and viewset:
            name = source.string(call.argument(2, "basename", "base_name")) or ""
            yield from (Registration(call.match[1], each, viewset.text, name) for each in regex_patterns(prefix))
    for call in source.calls(_NESTED_ROUTER):
        if (outer := call.argument(0, "parent_router")) and (
            prefix := source.string(call.argument(1, "parent_prefix"))
        ):
            yield Mount(DJANGO, f"{prefix}/{ANY}", call.match[1], outer.text)


def viewset_routes(registration: Registration, viewset: ViewSet) -> Iterator[Route]:
    """A viewset's list, its items, and the actions on either."""
    prefix, name = registration.prefix, registration.basename or viewset.model.lower()
    yield Route(DJANGO, prefix, name=name and f"{name}-list")
    yield Route(DJANGO, f"{prefix}/{ANY}", name=name and f"{name}-detail")
    for action in viewset.actions:
        base = f"{prefix}/{ANY}" if action.is_detail else prefix
        for pattern in regex_patterns(action.path):
            yield Route(DJANGO, f"{base}/{pattern}", name=name and f"{name}-{action.name}")
