"""Resolves the files of one snapshot against the cache of facts."""

from collections import defaultdict
from functools import cached_property

import msgspec

from brownfield.errors import stops_the_run
from brownfield.languages.facts import Declaration, Facts
from brownfield.languages.file_types import language_of
from brownfield.languages.links import NOT_RESOLVED, WHOLE_REPOSITORY, Links
from brownfield.languages.project import Offers, Project
from brownfield.languages.registry import family_of, is_linked, linking_family
from brownfield.languages.wiring.declared import Declared
from brownfield.languages.wiring.matcher import Matcher
from brownfield.languages.wiring.notes import Packed
from brownfield.mapping.target import Target
from brownfield.memoising import memoised
from brownfield.repository.snapshot import Snapshot
from brownfield.store.blob_cache import BlobCache
from brownfield.store.facts import (
    NO_INTERFACE,
    Interface,
    facts_key,
    keys_declaring_in,
    load_bodies,
    load_body,
    load_interface,
    load_notes,
)


class Linker:
    """Resolves any file of one snapshot on demand. It reads the blob cache, and never a map.

    It also serves as the `Contents` of its `project`, through which resolvers see the other files.
    """

    def __init__(self, cache: BlobCache, snapshot: Snapshot, rules: Target) -> None:
        self.snapshot, self.blobs, self.read = snapshot, snapshot.blobs, snapshot.read
        self.cache, self._classifier = cache, rules.classifier
        self._interfaces: dict[str, Interface] = {}
        self._read_ahead: dict[str, tuple[Facts, Packed]] = {}
        self.project = Project(self, source_roots=rules.settings.source_roots)
        self.matcher = self.project.part(Matcher)
        self._declared = Declared(self.project, rules.settings)

    def reopen(self, cache: BlobCache, snapshot: Snapshot) -> None:
        """Reads through another connection and reader from now on. The files must be the same."""
        self.cache, self.snapshot, self.read = cache, snapshot, snapshot.read

    def read_ahead(self, paths: list[str]) -> None:
        """A hint that these files are resolved next, so that their facts can be read together."""
        keys = {path: facts_key(path, self.blobs[path]) for path in paths if path in self.blobs}
        bodies = load_bodies(self.cache, keys.values())
        self._read_ahead = {path: bodies.get(key) or (Facts(), {}) for path, key in keys.items()}

    def is_linked(self, path: str) -> bool:
        """Whether a resolver, a framework or the settings may give a file edges or marks."""
        return is_linked(path) or self._declared.covers(path)

    def link(self, path: str, facts: Facts | None = None) -> Links:
        """Resolves a file, as if it held `facts` where those are given. The path may be `WHOLE_REPOSITORY`."""
        links = Links(path)
        if path == WHOLE_REPOSITORY:
            return self.matcher.link_repository()
        if not self.is_linked(path):
            return links
        facts = self.facts(path) if facts is None else facts
        try:
            if family := linking_family(path):
                self.matcher.resolver(family).link(path, facts, links)
            self.matcher.link(facts, self.notes(path), links)
        except Exception as error:
            if stops_the_run(error):
                raise
            links = _failure(path)
        self._declared.link(links)
        self._drop_strays(links)
        return links

    @memoised
    def links_of(self, path: str) -> Links:
        """`link` for an analysis, whose steps ask about the same files. They share the result."""
        return self.link(path)

    def _drop_strays(self, links: Links) -> None:
        """An edge or mark to a file that is not there is a framework's fault, and could not be stored."""
        targets = {*links.edges, *[target for target, _ in links.marks]} - {links.path}
        if not self.blobs.keys() >= targets:
            links.edges = {target: edge for target, edge in links.edges.items() if self.project.exists(target)}
            links.marks = {key: reason for key, reason in links.marks.items() if self.project.exists(key[0])}
            links.miswire("a link to a missing file")

    def forget(self) -> None:
        """Frees what resolving has remembered."""
        self.project.forget()
        self._interfaces.clear()

    def is_test(self, path: str) -> bool:
        """Whether a file's role is that of a test."""
        return self._classifier.role(path) == "test"

    def facts(self, path: str) -> Facts:
        """What a file imports, declares and refers to; nothing where it is not there."""
        return msgspec.structs.replace(self.body(path), declarations=self.declarations(path))

    def body(self, path: str) -> Facts:
        """A file's facts without its declarations, which are stored apart."""
        if path in self._read_ahead:
            return self._read_ahead[path][0]
        return load_body(self.cache, facts_key(path, self.blobs[path])) if path in self.blobs else Facts()

    def declarations(self, path: str) -> tuple[Declaration, ...]:
        """What a file declares; nothing where it is not there or is not analysed."""
        return (self._interfaces.get(path) or self._load_interface(path)).declarations

    def notes(self, path: str) -> Packed:
        """All that frameworks found in a file."""
        if path in self._read_ahead:
            return self._read_ahead[path][1]
        return load_notes(self.cache, facts_key(path, self.blobs[path])) if path in self.blobs else {}

    def offers(self, path: str) -> Offers:
        """What a file offers through frameworks."""
        return (self._interfaces.get(path) or self._load_interface(path)).offers

    def _load_interface(self, path: str) -> Interface:
        blob = self.blobs.get(path) if family_of(language_of(path)) else None
        found = self._interfaces[path] = load_interface(self.cache, facts_key(path, blob)) if blob else NO_INTERFACE
        return found

    def paths_offering(self, key: str) -> list[str]:
        """The files with an offer under a key of the index, sorted."""
        return self.paths_declaring_in(key)

    def paths_declaring_in(self, scope: str) -> list[str]:
        """The files that declare something in a package or namespace, sorted."""
        return sorted(
            path
            for key in keys_declaring_in(self.cache, scope)
            for path in self._paths_by_blob.get(key.partition(".")[0], ())
            if facts_key(path, self.blobs[path]) == key
        )

    @cached_property
    def _paths_by_blob(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path, blob in self.blobs.items():
            paths[blob].append(path)
        return paths


def _failure(path: str) -> Links:
    """What was found before the fault is dropped, as an absence among it may be wrong."""
    links = Links(path)
    if family_of(language_of(path)):
        links.fail()
    else:
        links.problem(NOT_RESOLVED)
    return links
