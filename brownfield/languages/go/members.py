"""Finds the methods that a chain (see `chains.py`) calls, by following the types that declarations write out."""

from typing import NamedTuple

from brownfield.languages.go.details import CALL, COLLECTION, ELEMENT, EMBEDDED, SYNTAX, WrittenType
from brownfield.languages.go.packages import Caller, GoPackage, PackageIndex, members_of
from brownfield.languages.project import Located, Project, tracked
from brownfield.repository.paths import parent

# Declarations may lead to each other in a circle.
_MOST_DECLARATIONS_FOLLOWED = 8

_Found = tuple[Located, ...]


class GoType(NamedTuple):
    """A named type of the repository, perhaps as the element of a slice or map."""

    package: GoPackage
    name: str
    collections: int = 0  # the slices, arrays and maps around it


class ChainEnd(NamedTuple):
    """The type that a chain leads to, if it is known, and the files of the methods on the way."""

    type: GoType | None
    method_files: tuple[str, ...] = ()


class MethodFinder:
    """Follows chains from declaration to declaration, across packages."""

    def __init__(self, project: Project, packages: PackageIndex) -> None:
        self.project, self._packages = project, packages

    def method_files(self, package: GoPackage, chain: str, caller: Caller) -> tuple[str, ...]:
        """The files that declare the methods in a chain that starts in `package`.

        The last step is taken apart from the rest: its type is not needed, and finding it would double the work.
        """
        start, _, name = chain.rpartition(".")
        owner, files = self._follow(package, start, caller, 0)
        return files + self._member(owner, name, caller, 0)[1] if owner else files

    @tracked
    def _follow(self, package: GoPackage, chain: str, caller: Caller, depth: int) -> ChainEnd:
        """The type at the end of a chain that starts in `package`, and the files of the methods on the way."""
        first, *steps = chain.split(".")
        current = self._start(package, first, caller, depth)
        files: tuple[str, ...] = ()
        for step in steps:
            if current is None:
                break
            current, more = self._step(current, step, caller, depth)
            files += more
        return ChainEnd(current, files)

    def _start(self, package: GoPackage, step: str, caller: Caller, depth: int) -> GoType | None:
        name = step.rstrip(CALL)
        found = self._find(package, name, caller)
        if found and all(declaration.kind == "type" for _, declaration in found):
            return GoType(package, name)
        return self._value_type(found, step, caller, depth)

    def _step(self, owner: GoType, step: str, caller: Caller, depth: int) -> ChainEnd:
        if step == COLLECTION:
            return ChainEnd(owner._replace(collections=owner.collections + 1))
        if step.startswith(ELEMENT):
            return ChainEnd(self._element(owner, caller, depth) if step == ELEMENT else None)
        found, files = self._member(owner, step.rstrip(CALL), caller, depth)
        return ChainEnd(self._value_type(found, step, caller, depth) if not files or CALL in step else None, files)

    def _element(self, owner: GoType, caller: Caller, depth: int) -> GoType | None:
        written: GoType | None = owner
        if not owner.collections:
            written = self._value_type(self._find(owner.package, owner.name, caller), "", caller, depth)
        return written._replace(collections=written.collections - 1) if written and written.collections else None

    @tracked
    def _member(self, owner: GoType, name: str, caller: Caller, depth: int) -> tuple[_Found, tuple[str, ...]]:
        """The declarations of a type's field or method, and their files if it is a method."""
        if owner.collections:
            return (), ()
        found = self._find(members_of(owner.package, owner.name), name, caller) or self._promoted(
            owner, name, caller, depth
        )
        return found, tuple([path for path, declaration in found if declaration.kind == "method"])

    def _promoted(self, owner: GoType, name: str, caller: Caller, depth: int) -> _Found:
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
    def _embedded(self, owner: GoType, caller: Caller, depth: int) -> list[GoType | None]:
        markers = self._find(members_of(owner.package, owner.name), EMBEDDED, caller)
        return [self._written_type(marker, caller, depth) for marker in markers]

    def _value_type(self, found: _Found, step: str, caller: Caller, depth: int) -> GoType | None:
        """The type of the declarations found, if the variants for all platforms agree on it.

        What calling a value of a function type gives is not known.
        """
        if CALL in step and any(each.kind in ("field", "variable") and not each.origin for _, each in found):
            return None
        if len(found) == 1:
            return self._written_type(found[0], caller, depth)
        types = {self._written_type(located, caller, depth) for located in found}
        return types.pop() if len(types) == 1 else None

    def _written_type(self, located: Located, caller: Caller, depth: int) -> GoType | None:
        path, declaration = located
        written = WrittenType(declaration.original, declaration.origin) if declaration.origin else declaration.detail
        if not isinstance(written, WrittenType) or depth >= _MOST_DECLARATIONS_FOLLOWED:
            return None
        if written.import_path:
            return self._imported_type(parent(path), written, caller, depth + 1)
        name = (declaration.scope or "").removeprefix(SYNTAX.prefix).partition(".")[0]
        return self._follow(GoPackage(parent(path), name), written.chain, caller, depth + 1).type

    @tracked
    def _imported_type(self, importer: str, written: WrittenType, caller: Caller, depth: int) -> GoType | None:
        sample = written.chain.partition(".")[0].rstrip(CALL)
        package = self._packages.imported(importer, written.import_path, sample, caller)
        return package and self._follow(package, written.chain, caller, depth).type

    def _find(self, package: GoPackage, name: str, caller: Caller) -> _Found:
        return self._packages.declaring(package, name, caller.context_for(package.folder))
