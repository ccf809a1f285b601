"""Runs the frameworks: has them read each blob, and link each file."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import cast

from brownfield.errors import stops_the_run
from brownfield.languages.facts import Facts
from brownfield.languages.file_types import FAMILIES, language_of, record_of
from brownfield.languages.links import WHOLE_REPOSITORY, Links
from brownfield.languages.project import Project, checkpoint, tracked
from brownfield.languages.record import Wiring
from brownfield.languages.reexports import Place
from brownfield.languages.registry import WIRINGS, Resolver, families_with, family_of, resolver, wirings_linking
from brownfield.languages.wiring.framework import Framework, LanguageWiring, WiredFile
from brownfield.languages.wiring.hierarchy import Hierarchy
from brownfield.languages.wiring.notes import Note, Packed, ReadingFault, pack
from brownfield.languages.wiring.routes import Endpoint, Request, RouteName, RouteTable
from brownfield.languages.wiring.source import SourceText
from brownfield.text import quoted


def read_notes(source: bytes, language: str | None, facts: Facts) -> Iterator[Note]:
    """What the frameworks find in one blob. Each is loaded only when a blob has one of its signs."""
    text = SourceText(source.decode("utf-8", "replace"), language, facts)
    readers, all_signs = _readers_of(language)
    signs = text.signs_among(all_signs)
    for wiring in readers if signs else ():
        if not signs.isdisjoint(wiring.signs):
            try:
                if notes := list(_class_of(wiring).read(text)):
                    pack(notes)  # so that a note which cannot be stored is this framework's fault alone
            except Exception as error:
                if stops_the_run(error):
                    raise
                notes = [ReadingFault(wiring.framework)]
            yield from notes


def load_readers(languages: list[str]) -> None:
    """Imports the frameworks that are likely to read a repository's files in these languages."""
    families = set(map(family_of, languages))
    for wiring in (each for language in languages for each in _readers_of(language)[0]):
        if families >= families_with(wiring.framework):
            _class_of(wiring)


class Matcher:
    """Joins what files ask for to what others offer, in one snapshot. It also keeps the languages' resolvers."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.hierarchy = Hierarchy(self)
        self._resolvers: dict[str, Resolver] = {}
        self._languages: dict[str | None, LanguageWiring] = {}
        self._frameworks: dict[str, Framework] = {}

    def link(self, facts: Facts, packed: Packed, links: Links) -> None:
        """Adds the edges that frameworks make from a file, then those of inheritance and dispatch.

        An error in one of them costs only its own edges.
        """
        file = WiredFile(facts, packed, links)
        for fault in file.notes(ReadingFault):
            links.miswire(fault.framework)
        for wiring in wirings_linking(file.path, tuple(packed)):
            if wiring.asks != "*" or self._is_in_use(wiring.framework):
                _isolated(wiring.framework, partial(self._link_framework, wiring), file)
        if Request.__name__ in packed or RouteName.__name__ in packed:
            _isolated("routes", self._link_routes, file)
        _isolated("inheritance", self.hierarchy.link, file)

    def link_repository(self) -> Links:
        """The marks that no one file makes: those on the files, other than tests, that handle routes."""
        links = Links(WHOLE_REPOSITORY)
        try:
            handled = self.routes().handled()
        except Exception as error:
            if stops_the_run(error):
                raise
            return links  # each file that asks for a route reports the fault
        for path, route in handled.items():
            if self.project.exists(path) and not self.project.is_test(path):
                links.handles(path, route)
        return links

    def _link_framework(self, wiring: Wiring, file: WiredFile) -> None:
        self.framework(wiring).link(file)

    def _link_routes(self, file: WiredFile) -> None:
        """Tests and clients run the handlers that they name. Pages and redirects only point to them."""
        table, is_test = self.routes(), self.project.is_test(file.path)
        is_code = record_of(language_of(file.path)).form == "code"

        def link(handlers: list[str], line: int, how: str, *, is_followed: bool) -> None:
            for handler in handlers:
                if is_followed:
                    file.wire([handler], line, how=how)
                else:
                    file.links.add_pointer(handler, line, how)

        for request in file.notes(Request):
            how = f"requests {quoted(f'{request.method} {request.url}'.strip())}, which is handled in"
            link(table.handling(request, file.path), request.line, how, is_followed=is_test or is_code)
        for route in file.notes(RouteName):
            how = f"names the route {quoted(route.name)}, which is handled in"
            link(table.named(route.name, file.path), route.line, how, is_followed=is_test)
        for framework in table.faults:
            file.links.miswire(framework)

    def resolver(self, family: str) -> Resolver:
        """The resolver of a family of languages."""
        if family not in self._resolvers:
            self._resolvers[family] = resolver(family, self.project)
        return self._resolvers[family]

    def framework(self, wiring: Wiring) -> Framework:
        """The framework that a record describes."""
        if wiring.framework not in self._frameworks:
            self._frameworks[wiring.framework] = _class_of(wiring)(self)
        return self._frameworks[wiring.framework]

    def language(self, path: str) -> LanguageWiring:
        """How code is found in a file's language."""
        family = family_of(language_of(path))
        if family not in self._languages:
            module = f"brownfield.languages.{family}.wiring"
            kind = import_module(module).LanguageWiring if family and find_spec(module) else LanguageWiring
            self._languages[family] = kind(self)
        return self._languages[family]

    @tracked
    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        """Where a name that is written in a file is defined. See `LanguageWiring.locate`."""
        return self.language(path).locate(path, name, scope)

    @tracked
    def routes(self) -> RouteTable:
        """The routes of every framework in the repository."""
        return RouteTable(*self._endpoints())

    @checkpoint
    def _endpoints(self) -> tuple[list[Endpoint], list[str]]:
        """Every endpoint, and the frameworks that raised an error while they were listed."""
        endpoints: list[Endpoint] = []
        faults = []
        for wiring in (each for each in WIRINGS if each.serves_routes and self._has_language_of(each)):
            try:
                # What a generator gave before an error stays in the list.
                endpoints.extend(self.framework(wiring).endpoints())
            except Exception as error:
                if stops_the_run(error):
                    raise
                faults.append(wiring.framework)
        return endpoints, faults

    @tracked
    def _is_in_use(self, framework: str) -> bool:
        """Django's tags need not be loaded for the pages of a repository that has no Python."""
        records = [record for family in sorted(families_with(framework)) for record in FAMILIES[family]]
        return not records or any(
            self.project.has_extension(each) for record in records for each in record.extensions.split()
        )

    def _has_language_of(self, wiring: Wiring) -> bool:
        extensions = (each for language in wiring.languages.split() for each in record_of(language).extensions.split())
        return any(map(self.project.has_extension, extensions))


def _isolated(part: str, link: Callable[[WiredFile], None], file: WiredFile) -> None:
    """Turns an error into a mark on the file. The absences that the part found are dropped, as they may be wrong."""
    links, absences = file.links, len(file.links.absences)
    try:
        link(file)
    except Exception as error:
        if stops_the_run(error):
            raise
        del links.absences[absences:]
        links.miswire(part)


@cache
def _readers_of(language: str | None) -> tuple[list[Wiring], frozenset[str]]:
    """The frameworks that read a language, and all their signs."""
    readers = [each for each in WIRINGS if each.signs and each.covers(language)]
    return readers, frozenset(sign for each in readers for sign in each.signs)


def _class_of(wiring: Wiring) -> type[Framework]:
    module, _, name = wiring.framework.rpartition(".")
    return cast(type[Framework], getattr(import_module(f"brownfield.languages.{module}"), name))
