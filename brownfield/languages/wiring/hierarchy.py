"""Inheritance and dispatch: links the users of a type to its supertypes, and those of an interface to its classes."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from brownfield.languages.facts import WILDCARD
from brownfield.languages.file_types import language_of
from brownfield.languages.project import Project, tracked
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.held_types import HeldTypes
from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.text import quoted

if TYPE_CHECKING:
    from brownfield.languages.wiring.matcher import Matcher

# With more implementations than this, a caller depends on the interface and on none of them in particular.
MOST_IMPLEMENTATIONS = 3
# A class with more supertypes than this is generated, and its users' edges would grow with the square of the code.
_MOST_SUPERTYPES = 64
# Looking for this many names in a file is quicker than listing all the members that it uses.
_MOST_NAMES_TO_LOOK_FOR = 16
_DOUBLE = regex(
    r"(?:^|/)(?:mocks?|fakes?|testutils?)/|(?:^|/)(?:mock|fake)_[^/]*$|_mocks?\.\w+$"
    r"|(?-i:(?:^|/)testing/(?:.*/)?(?:Test|Fake|Mock|Stub)[A-Z][^/]*$)",
    re.IGNORECASE,
)
_LAST_WORD = regex(r"(\w++)\W*+$")
_MEMBER_ACCESS = regex(r"(?:\.|->|::)\s*+(\w++)")
_MEMBER_CALL = regex(rf"{_MEMBER_ACCESS.pattern}\(")
_MEMBER_OF_HOLDER = regex(rf"\b(\w++)(?:\([^()]*+\))?[?!]*+\s*+{_MEMBER_ACCESS.pattern}")


class TypeHeading(Offer, frozen=True, cache_hash=True):
    """A type that has supertypes or is abstract. A language's extractor notes one for each."""

    name: str  # bare, as `LanguageWiring.locate` gives it
    bases: tuple[str, ...] = ()  # as written, without type arguments; mixins and interfaces too
    # An empty name among these stands for a member that is called without its name, as Kotlin's `invoke` is.
    abstract_members: tuple[str, ...] = ()  # those that subtypes supply; none for a marker, or a type of plain data
    is_interface: bool = False  # it has no code for a subtype to inherit
    scope: str = ""  # the namespace or type in which its bases are written
    other_name: str = ""  # another that its users know it by, such as `default`
    has_default_code: bool = False  # it is an interface, but some of its methods have a body

    def keys(self) -> Iterable[str]:
        return [last_word(base) for base in self.bases]


Typed = tuple[str, TypeHeading]  # with its file


@lru_cache(maxsize=8192)
def last_word(name: str) -> str:
    """`Cart` for each of `shop.Cart`, `Shop::Cart` and `./cart#Cart`."""
    match = _LAST_WORD.search(name[-200:])
    return match[1] if match else ""


class _SpelledMembers:
    """Where one file names the members of anything, outside comments. The file is read when it is first asked."""

    def __init__(self, project: Project, path: str) -> None:
        self._project, self._path = project, path
        self._searches: dict[re.Pattern[str], tuple[dict[str, int], Iterator[re.Match[str]]]] = {}

    def first_line(self, names: frozenset[str], pattern: re.Pattern[str]) -> list[int]:
        """The first line on which the pattern finds one of these members, if it does. It searches no further."""
        if pattern not in self._searches:
            if len(names) <= _MOST_NAMES_TO_LOOK_FOR and not self._source.has(*names):
                return []
            self._searches[pattern] = ({}, pattern.finditer(self._source.uncommented))
        passed, rest = self._searches[pattern]
        if passed.keys().isdisjoint(names):
            for match in rest:
                if (name := match[1]) not in passed:
                    passed[name] = match.start(1)
                    if name in names:
                        break
        offsets = [passed[name] for name in passed.keys() & names]
        return [self._source.text.count("\n", 0, min(offsets)) + 1] if offsets else []

    def line_of_use(self, holder: str, names: frozenset[str]) -> int:
        """The first line that takes one of these members from a field or result of that name, or 0."""
        source, at = self._source, -1
        while (at := source.text.find(holder, at + 1)) >= 0:
            member = _MEMBER_OF_HOLDER.match(source.text, at)
            if member and member[1] == holder and member[2] in names and source.code[at] != " ":
                return source.line_at(member.start(2))
        return 0

    @cached_property
    def _source(self) -> SourceText:
        return SourceText(self._project.text(self._path) or "", language_of(self._path))


class Hierarchy:
    """The types of one snapshot."""

    def __init__(self, matcher: "Matcher") -> None:
        self.project, self._matcher = matcher.project, matcher

    def link(self, file: WiredFile) -> None:
        """Adds the `via` edges of the types that a file uses, and the marks of those that it declares or publishes."""
        own = file.notes(TypeHeading)
        supertypes = {each for heading in own for each in self.supertypes(file.path, heading)}
        if not self.project.is_test(file.path):
            self._mark_implementations(file, own, supertypes)
        used = self._types_used(file)
        self._publish_supertypes(file, {typed for typed, _, _ in used})
        spelled = _SpelledMembers(self.project, file.path)
        for (path, heading), line, by_tests in used:
            inherited, how = self._inheritance(path, heading)
            for target in inherited:
                file.links.add(target, "via", line, by_tests=by_tests, how=how)
            is_real = (path, heading) not in supertypes and heading.name not in file.links.types_mocked
            if not is_real or not self._callees(path, heading):
                continue
            members = self._abstract_members(path, heading)
            if file.links.methods_called is not None and path != file.path:
                lines = [at for name, at in file.links.methods_called.get(path, {}).items() if name in members]
            else:
                # In the interface's own file, only a call shows that a namesake is not a type in its signatures.
                lines = spelled.first_line(members, _MEMBER_CALL if path == file.path else _MEMBER_ACCESS)
            if "" in members and path != file.path:
                lines.append(line)
            if not lines:
                continue
            self._dispatch(file, (path, heading), min(lines), by_tests=by_tests)
        self._link_held(file, spelled, {typed for typed, _, _ in used} | supertypes)

    def _dispatch(self, file: WiredFile, interface: Typed, line: int, *, by_tests: bool) -> None:
        callees, (path, heading) = self._callees(*interface), interface
        if len(callees) <= MOST_IMPLEMENTATIONS:
            for target in self._whole(self._matcher.language(file.path).reached(file.path, callees)):
                file.links.add_dispatch(target, line, heading.name, by_tests=by_tests)
        elif not by_tests:
            file.links.calls_through(path, heading.name)

    def _link_held(self, file: WiredFile, spelled: _SpelledMembers, named: set[Typed]) -> None:
        """Links a call such as `this.mail.send()`, where only the file that declares `mail` names its interface."""
        links = file.links
        holders = [path for path, (kind, _) in links.edges.items() if kind != "convention"]
        for holder in (path for path in holders if path not in links.reached_by_dispatch):
            for name, typed in self._held(holder):
                is_new = typed not in named and typed[1].name not in links.types_mocked
                if is_new and (line := spelled.line_of_use(name, self._abstract_members(*typed))):
                    self._dispatch(file, typed, line, by_tests=holder in links.used_by_tests_only)
                    named.add(typed)

    @tracked
    def _held(self, path: str) -> list[tuple[str, Typed]]:
        """The fields and functions of a file whose values are of an interface that has implementations."""
        return [
            (name, (file, heading))
            for offer in self.project.offers_in(path, HeldTypes)
            for name, written in offer.types
            if self.project.offering(TypeHeading, last_word(written))
            for file, declared in self._matcher.language(path).locate(path, written, offer.scope)
            for heading in self.headings(file).get(declared, ())
            if self._callees(file, heading)
        ]

    def _whole(self, paths: tuple[str, ...]) -> list[str]:
        """The files that declare some types, with those that hold the rest of their code."""
        return [file for path in paths for file in self._matcher.language(path).files_of(path)]

    @tracked
    def _inheritance(self, path: str, heading: TypeHeading) -> tuple[list[str], str]:
        """The files whose code a type's users get, and what `why` says of the edges to them."""
        how = f"uses {quoted(heading.name)}, which inherits from a type in"
        return self._whole(self.inherited_files(path, heading)), how

    def _mark_implementations(self, file: WiredFile, own: tuple[TypeHeading, ...], supertypes: set[Typed]) -> None:
        if any(not heading.is_interface for heading in own):
            for path, name in sorted((path, each.name) for path, each in supertypes if each.abstract_members):
                file.links.implements(path, name)
        for heading in own:
            if len(callees := self._callees(file.path, heading)) > MOST_IMPLEMENTATIONS:
                for target in self._whole(callees):
                    file.links.dispatches(target, heading.name)

    def _publish_supertypes(self, file: WiredFile, used: set[Typed]) -> None:
        """The users of a published type rely on its supertypes too."""
        published = [path for path, kind in file.links.marks if kind == "published"]
        exports_all = any(each.name == WILDCARD for each in file.facts.declarations) if published else False
        for path in published:
            # A file that re-exports names publishes those alone. A manifest names none, and publishes all.
            is_whole = exports_all or path == file.path or not file.facts.imports
            for heading in self.project.offers_in(path, TypeHeading):
                declared = self.project.declared(path, heading.name)
                if (is_whole or (path, heading) in used) and (not declared or any(each.public for each in declared)):
                    for target, _ in self.supertypes(path, heading):
                        if target != path and not self.project.is_test(target):
                            file.links.publish(
                                target, f"the source of a supertype of the published {quoted(heading.name)}"
                            )

    @tracked
    def supertypes(self, path: str, heading: TypeHeading) -> tuple[Typed, ...]:
        """A type's supertypes in the repository, at any depth, the nearest first."""
        found = {(path, heading): None}
        pending = [(path, heading)]
        for typed in pending:
            fresh = [each for each in self._bases(*typed) if each not in found and len(found) <= _MOST_SUPERTYPES]
            found.update(dict.fromkeys(fresh))
            pending += fresh
        return tuple(pending[1:])

    @tracked
    def inherited_files(self, path: str, heading: TypeHeading) -> tuple[str, ...]:
        """The files of the supertypes whose code a type's users get. From an interface, a class gets only defaults."""
        supertypes = self.supertypes(path, heading)
        has_code = (
            file for file, each in supertypes if heading.is_interface or each.has_default_code or not each.is_interface
        )
        return tuple(dict.fromkeys(has_code))

    @tracked
    def implementations(self, path: str, heading: TypeHeading) -> tuple[str, ...]:
        """The files, other than tests, with classes that have a type as a supertype."""
        seen = {(path, heading)}
        language = self._matcher.language(path)
        pending = [(path, heading), *language.implicit_subtypes(path, heading)]
        for typed in pending if language.SUBTYPES_IMPLEMENT else ():
            for each in self.project.offering(TypeHeading, typed[1].name):
                if each not in seen and not self._is_double(each[0]) and typed in self._bases(*each):
                    seen.add(each)
                    pending.append(each)
        classes = (file for file, each in pending[1:] if not each.is_interface and not self._is_double(file))
        return tuple(sorted(set(classes)))

    def _is_double(self, path: str) -> bool:
        """Whether a file is a test, or a mock that is kept outside the tests for many of them to share."""
        return self.project.is_test(path) or bool(_DOUBLE.search(path))

    def _callees(self, path: str, heading: TypeHeading) -> tuple[str, ...]:
        if not (heading.abstract_members or heading.is_interface) or not self._abstract_members(path, heading):
            return ()
        return self.implementations(path, heading)

    @tracked
    def _abstract_members(self, path: str, heading: TypeHeading) -> frozenset[str]:
        inherited = (name for _, each in self.supertypes(path, heading) for name in each.abstract_members)
        return frozenset({*heading.abstract_members, *inherited})

    @tracked
    def _bases(self, path: str, heading: TypeHeading) -> tuple[Typed, ...]:
        locate = self._matcher.language(path).locate
        places = dict.fromkeys(place for base in heading.bases for place in locate(path, base, heading.scope))
        found = (
            (file, each)
            for file, name in places
            for each in self.headings(file).get(name) or ([TypeHeading(name)] if name else [])
        )
        return tuple(each for each in found if each != (path, heading))

    @tracked
    def headings(self, path: str) -> dict[str, list[TypeHeading]]:
        """A file's types, under each name that their users know."""
        by_name: dict[str, list[TypeHeading]] = {}
        for heading in self.project.offers_in(path, TypeHeading):
            for name in filter(None, (heading.name, heading.other_name)):
                by_name.setdefault(name, []).append(heading)
        return by_name

    def _types_used(self, file: WiredFile) -> list[tuple[Typed, int, bool]]:
        """The types that a file names in the files that it depends on, with the line and whether only tests do."""
        links = file.links
        # A file may call through an interface of its own.
        used = [
            ((file.path, each), 1, False) for each in file.notes(TypeHeading) if each.is_interface and not each.bases
        ]
        names: set[str] | None = None
        for path, (kind, line) in links.edges.items():
            if kind != "convention" and (headings := self.headings(path)):
                names = names or {*map(last_word, links.found), *links.types_named, ""} - links.outer_types
                named = names & headings.keys()
                if called := (links.methods_called or {}).get(path, {}).keys():
                    # A file that adds methods to a type names it too, and calls through its fields.
                    owners = {each.owner for each in file.facts.declarations}
                    named |= _sole_declarers(headings, called - self._own_methods(path, names - owners))
                for name in sorted(named):
                    used += [((path, each), line, path in links.used_by_tests_only) for each in headings[name]]
        return used

    def _own_methods(self, path: str, types: set[str]) -> set[str]:
        """The methods of a file's concrete types that a caller names, which it calls through no interface."""
        interfaces = {name for name, found in self.headings(path).items() if found[0].is_interface}
        methods = (each for each in self.project.declarations(path) if each.kind == "method")
        return {each.name for each in methods if each.owner in types and each.owner not in interfaces}


def _sole_declarers(headings: dict[str, list[TypeHeading]], methods: Iterable[str]) -> set[str]:
    """The types of a file that alone declare one of these methods. A call of a shared name could mean any."""
    declarers = ([name for name, found in headings.items() if each in found[0].abstract_members] for each in methods)
    return {names[0] for names in declarers if len(names) == 1}
