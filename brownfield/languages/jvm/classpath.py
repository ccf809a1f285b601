"""What the repository declares, as one source set sees it."""

from collections.abc import Iterator
from itertools import accumulate

from brownfield.languages.facts import WILDCARD
from brownfield.languages.jvm.builds import UNDECLARED, Builds, SourceSet, rank_of_set
from brownfield.languages.jvm.details import JAVA, SUPERTYPE, TYPES, Receiver, Supertype
from brownfield.languages.names.lookup import MOST_SUPERTYPES, Kinds, NameIndex, ResolvedName, breadth_first
from brownfield.languages.project import Located, Project, grouped, tracked
from brownfield.repository.paths import parent, shared_depth

_MOST_PARTS = 32


class Classpath:
    """Looks up packages, types and members by qualified name, across the JVM's languages."""

    def __init__(self, project: Project, builds: Builds) -> None:
        self.project = project
        self.lookup = NameIndex(project, JAVA, builds)
        self.builds = builds

    @tracked
    def member(self, module: SourceSet, scope: str, name: str, kinds: Kinds) -> ResolvedName | None:
        """The declarations of `name` directly in a package or type."""
        everywhere = self.lookup.anywhere(scope, name)
        if not everywhere and name.endswith("$"):
            # Java reaches the Scala object `Texts` as `Texts$`.
            return self.member(module, scope, name.rstrip("$"), frozenset({"object"}))
        if len(everywhere) == 1:
            # With no choice to make, the build files need not be read.
            path, declaration = everywhere[0]
            rank = rank_of_set(module.name, self.builds.module_of(path).name)
            if (kinds is None or declaration.kind in kinds) and rank is not None:
                return ResolvedName(JAVA.qualify(scope, name), (everywhere[0],))
        # Trying a test's own main code first spares measuring the distance to each namesake in other modules.
        main = SourceSet(module.folder, "main")
        within = self.lookup.within
        if len(everywhere) > 1 and not within(module, scope, name) and within(main, scope, name):
            module = main
        found = self.lookup.first(module, (scope,), name, kinds) if everywhere else None
        return found or (self._default_facade(module, scope, name) if name.endswith("Kt") else None)

    @tracked
    def qualified(self, module: SourceSet, name: str, kinds: Kinds) -> ResolvedName | None:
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

    def is_declared_dependency(self, module: SourceSet, found: ResolvedName) -> bool:
        """Whether what was found is in `module` itself, or in one that its build files say it depends on."""
        other = self.builds.module_of(found.declarations[0][0])
        return other == module or (self.builds.distance(module, other) or 0) < UNDECLARED

    @tracked
    def ancestors(self, module: SourceSet, scope: str) -> tuple[str, ...]:
        """The supertypes of a type that are in the repository, the nearest first."""
        return tuple(breadth_first(scope, lambda each: self._supertypes(module, each), MOST_SUPERTYPES))[1:]

    def _supertypes(self, module: SourceSet, scope: str) -> Iterator[str]:
        markers = self.member(module, scope, SUPERTYPE, None)
        for _, marker in markers.declarations if markers else ():
            names = (name.rpartition(".") for name in marker.detail_as(Supertype).candidates)
            if found := next(filter(None, (self.member(module, home, name, TYPES) for home, _, name in names)), None):
                yield found.use

    def inherited(self, module: SourceSet, owner: str, name: str, kinds: Kinds) -> ResolvedName | None:
        """A member that a type has from the nearest of its supertypes that declares it."""
        for ancestor in self.ancestors(module, owner):
            if found := self.member(module, ancestor, name, kinds):
                return found
        return None

    @tracked
    def by_receiver(self, module: SourceSet, use: str, kinds: Kinds) -> dict[str, list[Located]]:
        """The declarations of a name by the type that they extend, which is empty for all but extensions."""
        scope, _, name = use.rpartition(".")
        found = self.member(module, scope, name, kinds)
        return grouped(found.declarations if found else (), lambda located: located[1].detail_as(Receiver).name)

    def has_supertypes(self, scope: str) -> bool:
        """Whether a type may have members besides those that it declares."""
        return bool(self.lookup.anywhere(scope, SUPERTYPE))

    @tracked
    def is_fully_read(self, name: str) -> bool:
        """False if a file with a syntax error, or in a language that is not analysed, may declare this full name."""
        scope = ""
        for part in name.split(".", _MOST_PARTS):
            if self.lookup.anywhere(scope, WILDCARD) and scope:
                return False
            if part[:1].isupper() and any(self.project.named(f"{part}.{end}") for end in ("groovy", "aidl")):
                return False
            scope = JAVA.qualify(scope, part)
        return "." in name or not self.lookup.anywhere("", WILDCARD)

    def nearest_to(self, folder: str, module: SourceSet, found: ResolvedName) -> tuple[Located, ...]:
        """Of several types with one qualified name, the one closest to `folder`.

        A source set has one type of a name, so namesakes belong to separate programs, such as exercises.
        """
        if len(found.declarations) == 1:
            return found.declarations
        by_folder = self._types_by_folder(module, found.use)
        if len(by_folder) < 2:
            return found.declarations
        if folder not in by_folder:
            folder = max(by_folder, key=lambda other: shared_depth(folder, other))
        return tuple(by_folder[folder])

    @tracked
    def _types_by_folder(self, module: SourceSet, use: str) -> dict[str, list[Located]]:
        scope, _, name = use.rpartition(".")
        found = self.member(module, scope, name, TYPES - {"facade"})
        return grouped(found.declarations if found else (), lambda located: parent(located[0]))

    def _default_facade(self, module: SourceSet, package: str, name: str) -> ResolvedName | None:
        """Java reaches the functions of `Texts.kt` as `TextsKt`."""
        stem = name.removesuffix("Kt")
        candidates = []
        for spelling in dict.fromkeys((stem, stem[:1].lower() + stem[1:])):
            for path in self.project.named(f"{spelling}.kt"):
                declared = (one for one in self.project.declarations(path) if one.scope == JAVA.prefix + package)
                other = self.builds.module_of(path)
                distance = 0 if other == module else self.builds.distance(module, other)
                if (declaration := next(declared, None)) and distance is not None:
                    candidates.append((distance, (path, declaration)))
        nearest = min(candidates, key=lambda candidate: candidate[0], default=None)
        return nearest and ResolvedName(JAVA.qualify(package, name), (nearest[1],))
