"""What the repository declares, as one source set sees it."""

from itertools import accumulate

from brownfield.languages.facts import WILDCARD
from brownfield.languages.jvm.builds import UNDECLARED, Builds, rank_of_set
from brownfield.languages.jvm.syntax import EXTENSIONS, JAVA, SUPERTYPE, TYPES
from brownfield.languages.names.lookup import Kinds, NameIndex, ResolvedName
from brownfield.languages.project import Located, Project, tracked
from brownfield.repository.paths import parent, shared_depth

_MOST_ANCESTORS = 64
_MOST_PARTS = 32


class Classpath:
    def __init__(self, project: Project, builds: Builds) -> None:
        self.project = project
        self.lookup = NameIndex(project, JAVA, builds)
        self._builds = builds

    @tracked
    def member(self, module: str, scope: str, name: str, kinds: Kinds) -> ResolvedName | None:
        """`name` directly in a package or type."""
        everywhere = self.lookup.anywhere(scope, name)
        if len(everywhere) == 1:
            # With no choice to make, the build files need not be read.
            path, declaration = everywhere[0]
            sets = (key.partition("\0")[2] for key in (module, self._builds.module_of(path)))
            if (kinds is None or declaration.kind in kinds) and rank_of_set(*sets) is not None:
                return ResolvedName(JAVA.qualify(scope, name), (everywhere[0],))
        # Trying a test's own main code first spares measuring the distance to each namesake in other modules.
        main = module.partition("\0")[0] + "\0main"
        if (
            len(everywhere) > 1
            and not self.lookup.within(module, scope, name)
            and self.lookup.within(main, scope, name)
        ):
            module = main
        found = self.lookup.first(module, (scope,), name, kinds) if everywhere else None
        return found or (self._default_facade(module, scope, name) if name.endswith("Kt") else None)

    @tracked
    def qualified(self, module: str, name: str, kinds: Kinds) -> ResolvedName | None:
        """The top-level declaration with which a full name starts. With no `kinds`, only its end may be a non-type."""
        parts = name.split(".", _MOST_PARTS)
        packages = list(accumulate(parts, "{}.{}".format))
        # A package may share its name with a property of its parent, so those are tried from the end.
        attempts = [(at, kinds if at == len(parts) - 1 else TYPES) for at in range(1, len(parts))]
        attempts += [(at, kinds) for at in range(len(parts) - 2, 0, -1) if kinds not in (None, TYPES)]
        for at, wanted in attempts:
            if found := self.member(module, packages[at - 1], parts[at], wanted):
                return ResolvedName(found.use, found.declarations, tuple(parts[at + 1 :]))
        return None

    def is_declared_dependency(self, module: str, found: ResolvedName) -> bool:
        other = self._builds.module_of(found.declarations[0][0])
        return other == module or (self._builds.distance(module, other) or 0) < UNDECLARED

    @tracked
    def ancestors(self, module: str, scope: str) -> tuple[str, ...]:
        """The supertypes of a type that are in the repository, the nearest first."""
        known = [scope]
        for at in known:
            supertypes = self.member(module, at, SUPERTYPE, None)
            for _, supertype in supertypes.declarations if supertypes else ():
                names = (name.rpartition(".") for name in supertype.origin.split())
                found = next(filter(None, (self.member(module, home, name, TYPES) for home, _, name in names)), None)
                if found and found.use not in known and len(known) <= _MOST_ANCESTORS:
                    known.append(found.use)
        return tuple(known[1:])

    def inherits_member(self, module: str, owner: str, name: str, kinds: Kinds) -> bool:
        return any(self.member(module, ancestor, name, kinds) for ancestor in self.ancestors(module, owner))

    @tracked
    def by_receiver(self, module: str, use: str, kinds: Kinds) -> dict[str, list[Located]]:
        """The declarations of a name by the type that they extend, which is empty for all but extensions."""
        scope, _, name = use.rpartition(".")
        found = self.member(module, scope, name, kinds)
        groups: dict[str, list[Located]] = {}
        for located in found.declarations if found else ():
            groups.setdefault(located[1].original if located[1].kind in EXTENSIONS else "", []).append(located)
        return groups

    def inherits(self, scope: str) -> bool:
        return bool(self.lookup.anywhere(scope, SUPERTYPE))

    @tracked
    def is_fully_read(self, name: str) -> bool:
        """False if a file with a syntax error, or in a language that is not analysed, may declare this full name."""
        scope = ""
        for part in name.split(".", _MOST_PARTS):
            if self.lookup.anywhere(scope, WILDCARD) and scope:
                return False
            if part[:1].isupper() and any(self.project.named(f"{part}.{end}") for end in ("scala", "groovy", "aidl")):
                return False
            scope = JAVA.qualify(scope, part)
        return "." in name or not self.lookup.anywhere("", WILDCARD)

    def nearest_to(self, folder: str, module: str, found: ResolvedName) -> tuple[Located, ...]:
        """A source set has one type of a name, so namesakes belong to separate programs, such as exercises."""
        if len(found.declarations) == 1:
            return found.declarations
        by_folder = self._types_by_folder(module, found.use)
        if len(by_folder) < 2:
            return found.declarations
        if folder not in by_folder:
            folder = max(by_folder, key=lambda other: shared_depth(folder, other))
        return by_folder[folder]

    @tracked
    def _types_by_folder(self, module: str, use: str) -> dict[str, tuple[Located, ...]]:
        scope, _, name = use.rpartition(".")
        by_folder: dict[str, list[Located]] = {}
        found = self.member(module, scope, name, TYPES - {"facade"})
        for located in found.declarations if found else ():
            by_folder.setdefault(parent(located[0]), []).append(located)
        return {folder: tuple(held) for folder, held in by_folder.items()}

    def _default_facade(self, module: str, package: str, name: str) -> ResolvedName | None:
        """Java reaches the functions of `Texts.kt` as `TextsKt`."""
        stem = name.removesuffix("Kt")
        candidates = []
        for spelling in dict.fromkeys((stem, stem[:1].lower() + stem[1:])):
            for path in self.project.named(f"{spelling}.kt"):
                declared = (one for one in self.project.declarations(path) if one.scope == JAVA.prefix + package)
                other = self._builds.module_of(path)
                distance = 0 if other == module else self._builds.distance(module, other)
                if (declaration := next(declared, None)) and distance is not None:
                    candidates.append((distance, (path, declaration)))
        nearest = min(candidates, key=lambda candidate: candidate[0], default=None)
        return nearest and ResolvedName(JAVA.qualify(package, name), (nearest[1],))
