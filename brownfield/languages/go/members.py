"""Follows a chain (see `chains.py`) through the types that declarations write out."""

from typing import NamedTuple

from brownfield.languages.go.modules import ModuleIndex
from brownfield.languages.go.packages import Package, Packages, Viewer, members_of
from brownfield.languages.go.syntax import CALL, COLLECTION, ELEMENT, EMBEDDED, SYNTAX, assumed_package_name
from brownfield.languages.project import Located, Project, tracked
from brownfield.repository.paths import parent

# Declarations may lead to each other in a circle.
_MOST_DECLARATIONS_FOLLOWED = 8

_Found = tuple[Located, ...]


class Type(NamedTuple):
    package: Package
    name: str
    collections: int = 0  # the slices, arrays and maps around it


class Caller(NamedTuple):
    """A `Viewer` for each folder, ready made."""

    importer: Viewer
    own: Viewer
    test_folder: str | None  # the folder whose test files it sees

    def viewer_of(self, folder: str) -> Viewer:
        return self.own if folder == self.test_folder else self.importer


class Reached(NamedTuple):
    type: Type | None
    method_files: tuple[str, ...] = ()


class Members:
    def __init__(self, project: Project, modules: ModuleIndex, packages: Packages) -> None:
        self.project, self._modules, self._packages = project, modules, packages

    def method_files(self, package: Package, chain: str, caller: Caller) -> tuple[str, ...]:
        """The last step's type is not needed, and finding it would double the work."""
        start, _, name = chain.rpartition(".")
        owner, files = self._follow(package, start, caller, 0)
        return files + self._member(owner, name, caller, 0)[1] if owner else files

    @tracked
    def _follow(self, package: Package, chain: str, caller: Caller, depth: int) -> Reached:
        """The type at the end of a chain that starts in `package`, and the files of the methods on the way."""
        first, *steps = chain.split(".")
        current = self._start(package, first, caller, depth)
        files: tuple[str, ...] = ()
        for step in steps:
            if current is None:
                break
            current, more = self._step(current, step, caller, depth)
            files += more
        return Reached(current, files)

    def _start(self, package: Package, step: str, caller: Caller, depth: int) -> Type | None:
        name = step.rstrip(CALL)
        found = self._find(package, name, caller)
        if found and all(declaration.kind == "type" for _, declaration in found):
            return Type(package, name)
        return self._value_type(found, step, caller, depth)

    def _step(self, owner: Type, step: str, caller: Caller, depth: int) -> Reached:
        if step == COLLECTION:
            return Reached(owner._replace(collections=owner.collections + 1))
        if step.startswith(ELEMENT):
            return Reached(self._element(owner, caller, depth) if step == ELEMENT else None)
        found, files = self._member(owner, step.rstrip(CALL), caller, depth)
        return Reached(self._value_type(found, step, caller, depth) if not files or CALL in step else None, files)

    def _element(self, owner: Type, caller: Caller, depth: int) -> Type | None:
        written: Type | None = owner
        if not owner.collections:
            written = self._value_type(self._find(owner.package, owner.name, caller), "", caller, depth)
        return written._replace(collections=written.collections - 1) if written and written.collections else None

    @tracked
    def _member(self, owner: Type, name: str, caller: Caller, depth: int) -> tuple[_Found, tuple[str, ...]]:
        """Its declarations, and their files if it is a method."""
        if owner.collections:
            return (), ()
        found = self._find(members_of(owner.package, owner.name), name, caller) or self._promoted(
            owner, name, caller, depth
        )
        return found, tuple([path for path, declaration in found if declaration.kind == "method"])

    def _promoted(self, owner: Type, name: str, caller: Caller, depth: int) -> _Found:
        """The shallowest field or method of that name, through embedded types."""
        level, seen = [owner], {owner}
        while level:
            embedded = [each for outer in level for each in self._embedded(outer, caller, depth)]
            level = [each for each in dict.fromkeys(embedded) if each and each not in seen]
            seen.update(level)
            found = [self._find(members_of(each.package, each.name), name, caller) for each in level]
            # A library's type at this level may have the member, and would hide any that lies deeper.
            if any(found) or None in embedded:
                return next(filter(None, found), ())
        return ()

    @tracked
    def _embedded(self, owner: Type, caller: Caller, depth: int) -> list[Type | None]:
        markers = self._find(members_of(owner.package, owner.name), EMBEDDED, caller)
        return [self._written_type(marker, caller, depth) for marker in markers]

    def _value_type(self, found: _Found, step: str, caller: Caller, depth: int) -> Type | None:
        """Variants for different platforms must agree. What calling a value of a function type gives is not known."""
        if CALL in step and any(each.kind in ("field", "variable") and not each.origin for _, each in found):
            return None
        if len(found) == 1:
            return self._written_type(found[0], caller, depth)
        types = {self._written_type(located, caller, depth) for located in found}
        return types.pop() if len(types) == 1 else None

    def _written_type(self, located: Located, caller: Caller, depth: int) -> Type | None:
        path, declaration = located
        if not declaration.original or depth >= _MOST_DECLARATIONS_FOLLOWED:
            return None
        module, _, chain = declaration.original.rpartition(" ")
        if module := module or declaration.origin:
            return self._imported_type(parent(path), module, chain, caller, depth + 1)
        name = (declaration.scope or "").removeprefix(SYNTAX.prefix).partition(".")[0]
        return self._follow(Package(parent(path), name), chain, caller, depth + 1).type

    @tracked
    def _imported_type(self, importer: str, module: str, chain: str, caller: Caller, depth: int) -> Type | None:
        folder = self._modules.locate(importer, module).folder
        if folder is None:
            return None
        sample = chain.partition(".")[0].rstrip(CALL)
        package = self._packages.imported(folder, assumed_package_name(module), sample, caller.viewer_of(folder))
        return self._follow(package, chain, caller, depth).type

    def _find(self, package: Package, name: str, caller: Caller) -> _Found:
        return self._packages.declaring(package, name, caller.viewer_of(package.folder))
