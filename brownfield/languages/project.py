"""All that a resolver may know of the other files in a snapshot.

Every question put to a `Project` is recorded as a key. A file's keys are its trace, and the file is resolved again
only when a change alters the answer to one of them. That is why an incremental map equals a full one, and why a
resolver must keep no cache of its own: it uses `@tracked`.
"""

import re
from ast import literal_eval
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache, wraps
from importlib import import_module
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from msgspec.structs import replace

from brownfield.errors import stops_the_run
from brownfield.languages.facts import Declaration, Facts
from brownfield.languages.file_types import extension_of
from brownfield.languages.tracing import Tracer, digest
from brownfield.languages.wiring.notes import Offer, Packed, index_key, unpack
from brownfield.repository.paths import ancestors, basename, join, parent
from brownfield.text import decode

Declarations = tuple[Declaration, ...]
Located = tuple[str, Declaration]
_Item = TypeVar("_Item")
_Offer = TypeVar("_Offer", bound=Offer)
_Part = TypeVar("_Part")
_Key = TypeVar("_Key")
_Method = TypeVar("_Method", bound=Callable[..., Any])
_CHECKPOINTS: dict[tuple[str, str], Callable[..., Any]] = {}  # by module and qualified name
_literal = lru_cache(maxsize=8192)(literal_eval)


class Offers(NamedTuple):
    """A file's offers, and the keys under which the index lists it."""

    packed: Packed
    keys: list[str]


class Contents(Protocol):
    """Where a `Project` reads a snapshot's files and their cached facts."""

    @property
    def blobs(self) -> Mapping[str, str]:
        """The blob id of each file, by path."""

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if the clone lacks them."""

    def declarations(self, path: str) -> Declarations:
        """What a file declares. Empty for one that is absent or is not source."""

    def paths_declaring_in(self, scope: str) -> list[str]:
        """The files that declare something in a package or namespace, sorted."""

    def is_test(self, path: str) -> bool:
        """Whether a file is a test."""

    def body(self, path: str) -> Facts:
        """The facts of a file that is there, which need not include its declarations."""

    def offers(self, path: str) -> Offers:
        """What a file offers through frameworks. Empty for one that is absent or is not source."""

    def paths_offering(self, key: str) -> list[str]:
        """The files with an offer under a key of the index, sorted."""


def tracked(method: _Method) -> _Method:
    """Memoises a method of any object that has a `project`, and records its questions again on each later call.

    Arguments are positional and hashable. Callers share the result, so they must not alter it. A tracked method must
    not reach itself with the same arguments: walk a graph that may loop iteratively, inside one call.
    """
    return cast(_Method, wraps(method)(Tracer.remembering(method, is_checkpoint=False)))


def checkpoint(method: _Method) -> _Method:
    """Like `tracked`, but an update first works the result out again, and disturbs its users only if it differs.

    It suits a small result that many files use and that rests on something often edited, or that takes long: a map
    keeps the result for later updates. The arguments must be literals, the result's `repr` must say all of it in
    the same way on every run (a set's does not), its annotation must be a type that msgspec can decode, and the owner
    must be one that `Project.part` can make.
    """
    remembered = wraps(method)(Tracer.remembering(method, is_checkpoint=True))
    _CHECKPOINTS[method.__module__, method.__qualname__] = remembered
    return cast(_Method, remembered)


class _Searches:
    def __init__(self, project: "Project") -> None:
        self.project = project

    @checkpoint
    def found_in(self, path: str, pattern: str, flags: int) -> list[str]:
        return re.findall(pattern, self.project.text(path) or "", flags)


class Project:
    """A resolver's view of the repository at one commit. It records each question that it answers."""

    def __init__(self, contents: Contents, *, source_roots: tuple[str, ...] = ()) -> None:
        self.source_roots = source_roots
        self.tracer = Tracer()
        self._contents = contents
        self._blobs = contents.blobs
        self._by_file: dict[str, dict[str, Declarations]] = {}
        self._by_files: dict[frozenset[str], dict[str, list[str]]] = {}
        self._by_scope: dict[str, dict[str, list[Located]]] = {}
        self._contexts: dict[str, Facts] = {}
        self._by_offer: dict[str, list[Any]] = {}
        self._by_offer_key: dict[tuple[str, type[Offer]], dict[str, list[Any]]] = {}
        self._parts: dict[object, Any] = {}

    def part(self, kind: Callable[["Project"], _Part]) -> _Part:
        """This project's one instance of a class, so that all its users share what it remembers."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        return cast(_Part, self._parts[kind])

    def exists(self, path: str) -> bool:
        """Whether the snapshot has a file at `path`."""
        self.tracer.ask(path)
        return path in self._blobs

    def first_existing(self, stem: str, endings: Iterable[str]) -> str | None:
        """The first file that is `stem` with one of these endings, each of which is empty or starts with a dot."""
        self.tracer.ask(_stem_key(stem))
        blobs = self._blobs
        for ending in endings:
            if stem + ending in blobs:
                return stem + ending
        return None

    def is_folder(self, folder: str) -> bool:
        """Whether any file lies under `folder`."""
        self.tracer.ask(f"folder\0{folder}")
        return _holds_files(self._sorted_paths, folder)

    def children(self, folder: str) -> list[str]:
        """The paths of the files and folders directly in `folder`, sorted. A folder's ends with a slash."""
        self.tracer.ask(f"children\0{folder}")
        paths, prefix = self._sorted_paths, folder + "/" if folder else ""
        found = []
        at = bisect_left(paths, prefix)
        while at < len(paths) and paths[at].startswith(prefix):
            slash = paths[at].find("/", len(prefix))
            found.append(paths[at] if slash < 0 else paths[at][: slash + 1])
            # "0" is the character after "/", so this skips the whole subfolder.
            at = at + 1 if slash < 0 else bisect_left(paths, paths[at][:slash] + "0", at)
        return found

    def files_under(self, folder: str) -> Iterator[str]:
        """Every file in `folder` and its subfolders."""
        pending = [folder]
        while pending:
            for child in self.children(pending.pop()):
                if child.endswith("/"):
                    pending.append(child[:-1])
                else:
                    yield child

    def nearest_with(self, folder: str, *names: str) -> str | None:
        """The closest of `folder` and its ancestors that holds a file with one of these names."""
        folders = (folder, *ancestors(folder))
        return next((each for each in folders if any(self.exists(join(each, name)) for name in names)), None)

    def named(self, name: str) -> list[str]:
        """Every file with this last component, sorted."""
        self.tracer.ask(f"named\0{name}")
        return self._by_name.get(name, [])

    def folders_named(self, name: str) -> list[str]:
        """Every folder with this last component, sorted."""
        self.tracer.ask(f"folders named\0{name}")
        return self._folders_by_name.get(name, [])

    def with_extension(self, extension: str) -> list[str]:
        """Every file with this lower-case extension, given without its dot, sorted. Meant for manifests."""
        self.tracer.ask(f"extension\0{extension}")
        return self._by_extension.get(extension, [])

    def paths(self) -> list[str]:
        """Every file, sorted. Any file that comes or goes sends the asker back to be resolved."""
        self.tracer.ask("paths\0")
        return self._sorted_paths

    def text(self, path: str) -> str | None:
        """A manifest's text. Any edit to it sends the asker back to be resolved, so source is never read this way."""
        self.tracer.ask(f"text\0{path}")
        data = self._contents.read(path) if path in self._blobs else None
        return None if data is None else decode(data).replace("\r\n", "\n").replace("\r", "\n")

    def found_in(self, path: str, pattern: re.Pattern[str]) -> list[str]:
        """What a pattern, or its one group, matches in a manifest. Unlike with `text`, other edits disturb nobody."""
        return self.part(_Searches).found_in(path, pattern.pattern, pattern.flags) if self.exists(path) else []

    def is_test(self, path: str) -> bool:
        """Whether a file is a test, going by its path and the settings."""
        return self._contents.is_test(path)

    def declarations(self, path: str) -> Declarations:
        """All that a file declares. Prefer `declared`, which fewer edits disturb."""
        self.tracer.ask(f"declarations\0{path}")
        return self._contents.declarations(path)

    def declared(self, path: str, name: str) -> Declarations:
        """A file's declarations of `name`. A member that has no scope goes by its qualified name."""
        self.tracer.ask(f"declared\0{path}\0{name}")
        return (self._by_file.get(path) or self._names_in(path)).get(name, ())

    def declarers(self, paths: frozenset[str], name: str) -> list[str]:
        """Those of many files in which `declared` finds `name`, sorted. Only edits to its namesakes disturb it."""
        self.tracer.ask(f"declarers\0{name}")
        if paths not in self._by_files:
            index = self._by_files[paths] = defaultdict(list)
            for path in sorted(paths):
                for each in self._names_in(path):
                    index[each].append(path)
        return self._by_files[paths].get(name, [])

    def declaring(self, scope: str, name: str) -> list[Located]:
        """Each declaration of `name` in a package or namespace, with its file, in path order."""
        self.tracer.ask(f"declaring\0{scope}\0{name}")
        return self._scope(scope).get(name, [])

    def members(self, scope: str) -> Mapping[str, list[Located]]:
        """Everything declared in a package or namespace. Prefer `declaring`, which fewer edits disturb."""
        self.tracer.ask(f"members\0{scope}")
        return self._scope(scope)

    def has_scope(self, scope: str) -> bool:
        """Whether any file declares something in a package or namespace."""
        self.tracer.ask(f"scope\0{scope}")
        return bool(self._scope(scope))

    def has_extension(self, extension: str) -> bool:
        """Whether any file has this lower-case extension. Unlike `with_extension`, a further one disturbs nobody."""
        self.tracer.ask(f"any\0{extension}")
        return extension in self._by_extension

    def context(self, path: str) -> Facts:
        """What gives the names in another file their meaning: its package and its imports, without their lines."""
        self.tracer.ask(f"context\0{path}")
        if path not in self._contexts:
            facts = self._contents.body(path) if path in self._blobs else Facts()
            imports = tuple(replace(each, line=0) for each in facts.imports)
            self._contexts[path] = replace(facts, imports=imports, references=(), declarations=())
        return self._contexts[path]

    def offers_in(self, path: str, kind: type[_Offer]) -> tuple[_Offer, ...]:
        """A file's offers of one class."""
        self.tracer.ask(f"offers\0{path}\0{kind.__name__}")
        return unpack(self._contents.offers(path).packed, kind)

    def offering(self, kind: type[_Offer], key: str = "") -> list[tuple[str, _Offer]]:
        """Each offer of one class under a key, with its file, in path order."""
        indexed = index_key(kind.__name__, key)
        self.tracer.ask(indexed)
        if indexed not in self._by_offer:
            self._by_offer[indexed] = [
                (path, offer)
                for path in self._contents.paths_offering(indexed)
                for offer in self._offers_by_key(path, kind).get(key, ())
            ]
        return self._by_offer[indexed]

    def _offers_by_key(self, path: str, kind: type[Offer]) -> dict[str, list[Any]]:
        if (path, kind) not in self._by_offer_key:
            by_key = self._by_offer_key[path, kind] = defaultdict(list)
            for offer in unpack(self._contents.offers(path).packed, kind):
                for key in dict.fromkeys(offer.keys()):
                    by_key[key].append(offer)
        return self._by_offer_key[path, kind]

    def forget(self) -> None:
        """Frees what is remembered. Later answers are the same."""
        wiring = (self._contexts, self._by_offer, self._by_offer_key)
        for remembered in (self.tracer.results, self._by_file, self._by_files, self._by_scope, *wiring):
            remembered.clear()

    def keys_altered_since(self, before: "Project", changed_paths: Iterable[str]) -> set[str]:
        """The questions that this snapshot may answer differently from `before`."""
        keys: set[str] = set()
        for path in changed_paths:
            keys.add(f"text\0{path}")
            if (path in self._blobs) != (path in before._blobs):
                keys.update(self._layout_keys(before, path))
            keys.update(self._declaration_keys(before, path))
            keys.update(self._wiring_keys(before, path))
        return keys

    def checkpoint_digest(self, name: str) -> bytes:
        """The digest of what a stored checkpoint gives in this snapshot. Empty where it fails."""
        module, method, arguments = name.split(" ", 2)
        try:
            # The name comes from a file, so it may lead only to a checkpoint of ours.
            loaded = import_module(module) if module.startswith(f"{__package__}.") else None
            function = _CHECKPOINTS[module, method]
            owner = self.part(getattr(loaded, method.partition(".")[0]))
            return digest(function(owner, *_literal(arguments)))
        except Exception as error:
            if stops_the_run(error):
                raise
            self.tracer.discard_checkpoint(name)
            return b""

    def _wiring_keys(self, before: "Project", path: str) -> Iterator[str]:
        if self.context(path) != before.context(path):
            yield f"context\0{path}"
        old, new = before._contents.offers(path), self._contents.offers(path)
        for kind in old.packed.keys() | new.packed.keys():
            if old.packed.get(kind) != new.packed.get(kind):
                yield f"offers\0{path}\0{kind}"
                yield from (key for key in {*old.keys, *new.keys} if key.startswith(index_key(kind, "")))

    def _layout_keys(self, before: "Project", path: str) -> Iterator[str]:
        yield from (path, f"named\0{basename(path)}", f"extension\0{extension_of(path)}", f"children\0{parent(path)}")
        yield from ("paths\0", _stem_key(path))
        if self.has_extension(extension_of(path)) != before.has_extension(extension_of(path)):
            yield f"any\0{extension_of(path)}"
        for folder in ancestors(path):
            if _holds_files(self._sorted_paths, folder) == _holds_files(before._sorted_paths, folder):
                break
            yield from (f"folder\0{folder}", f"children\0{parent(folder)}", f"folders named\0{basename(folder)}")

    def _declaration_keys(self, before: "Project", path: str) -> Iterator[str]:
        old, new = before._contents.declarations(path), self._contents.declarations(path)
        if old == new:
            return
        yield f"declarations\0{path}"
        old_names, new_names = _by_declared_name(old), _by_declared_name(new)
        scopes = set()
        for name in old_names.keys() | new_names.keys():
            if old_names.get(name) != new_names.get(name):
                yield f"declared\0{path}\0{name}"
                if (name in old_names) != (name in new_names):
                    yield f"declarers\0{name}"
                for declaration in old_names.get(name, ()) + new_names.get(name, ()):
                    if declaration.scope is not None:
                        scopes.add(declaration.scope)
                        yield f"declaring\0{declaration.scope}\0{name}"
        for scope in scopes:
            yield f"members\0{scope}"
            if bool(before._contents.paths_declaring_in(scope)) != bool(self._contents.paths_declaring_in(scope)):
                yield f"scope\0{scope}"

    def _names_in(self, path: str) -> dict[str, Declarations]:
        if path not in self._by_file:
            self._by_file[path] = _by_declared_name(self._contents.declarations(path))
        return self._by_file[path]

    def _scope(self, scope: str) -> dict[str, list[Located]]:
        members = self._by_scope.get(scope)
        if members is None:
            found = defaultdict(list)
            for path in self._contents.paths_declaring_in(scope):
                for declaration in self._contents.declarations(path):
                    if declaration.scope == scope:
                        found[declaration.name].append((path, declaration))
            members = self._by_scope[scope] = dict(sorted(found.items()))
        return members

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted(self._blobs)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return grouped(self._sorted_paths, basename)

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        holders = set(map(parent, self._blobs))
        return grouped(sorted(holders.union(*map(ancestors, holders)) - {""}), basename)

    @cached_property
    def _by_extension(self) -> dict[str, list[str]]:
        return grouped(self._sorted_paths, extension_of)


def _stem_key(path: str) -> str:
    """One question for all the files of a folder whose names are the same up to the first dot."""
    dot = path.find(".", path.rfind("/") + 1)
    return f"stem\0{path if dot < 0 else path[:dot]}"


def _holds_files(sorted_paths: list[str], folder: str) -> bool:
    at = bisect_left(sorted_paths, folder + "/")
    return not folder or (at < len(sorted_paths) and sorted_paths[at].startswith(folder + "/"))


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    """The items under each key, in their own order."""
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _by_declared_name(declarations: Declarations) -> dict[str, Declarations]:
    names = [each.qualified_name if each.owner and each.scope is None else each.name for each in declarations]
    alone: dict[str, Declarations] = dict(zip(names, zip(declarations, strict=True), strict=True))
    if len(alone) == len(names):
        return alone
    namesakes = grouped(range(len(names)), names.__getitem__)
    return {name: tuple(map(declarations.__getitem__, places)) for name, places in namesakes.items()}
