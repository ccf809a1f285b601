"""Resolves a module specifier as TypeScript does, and where that finds nothing, as a bundler would."""

from collections.abc import Iterator
from typing import NamedTuple

from brownfield.languages.javascript.aliases import Alias, Aliases
from brownfield.languages.javascript.details import is_builtin
from brownfield.languages.javascript.entries import Entries, ResolvedFile
from brownfield.languages.javascript.files import as_file, as_index
from brownfield.languages.javascript.packages import Packages, split_specifier
from brownfield.languages.javascript.tsconfig import Configs, Options
from brownfield.languages.manifests import table
from brownfield.languages.project import Project, tracked
from brownfield.repository.paths import basename, is_within, join, parent


class ImportContext:
    """The tsconfig options, packages and aliases that apply to an importing file.

    Files with equal ones share an instance, and with it the remembered results.
    """

    def __init__(self, options: tuple[Options, ...], packages: tuple[str, ...], aliases: tuple[Alias, ...]) -> None:
        self.options = options
        self.packages = packages
        self.aliases = aliases
        self.suffixes = options[0].suffixes if options else ("",)
        self.conditions = frozenset({"types", "node", "default"}.union(*(each.conditions for each in options)))


class Missing(NamedTuple):
    """Why a specifier resolves to no file."""

    reason: str = ""  # why it looks local; empty if it does not
    certain: bool = False  # nothing outside the repository is declared to supply it
    place: str = ""  # where it was expected


_UNDEFINED_ALIAS = Missing("no tsconfig or bundler configuration that can be read defines this alias", certain=True)


def is_relative(specifier: str) -> bool:
    """Whether a specifier starts from the importing file's folder."""
    return specifier.startswith(("./", "../")) or specifier in (".", "..")


def without_bundler_syntax(specifier: str) -> str:
    """Drops webpack's `loader!` prefixes, and a `?query`."""
    return specifier.rpartition("!")[2].partition("?")[0]


class Specifiers:
    """Resolves the string in an import to a file."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.packages = project.part(Packages)
        self.configs = project.part(Configs)
        self.entries = Entries(self.packages, self.configs)
        self.aliases = project.part(Aliases)

    @tracked
    def context_of(self, path: str) -> ImportContext:
        """What governs the imports of the file `path`."""
        return self._context_in(parent(path), self.configs.governing(path))

    def resolve(self, context: ImportContext, folder: str, specifier: str, is_require: bool) -> ResolvedFile | Missing:
        """The file that `specifier` means when it is imported from `folder`."""
        if is_relative(without_bundler_syntax(specifier)):
            return self._relative(context, folder, specifier)
        outcome = self._bare(context, specifier, is_require)
        if outcome == _UNDEFINED_ALIAS:  # such an alias nearly always means the `src` that the importer is in
            root, is_within, _ = f"/{folder}/".rpartition("/src/")
            place = join(root[1:], "src", without_bundler_syntax(specifier)[2:])
            return (is_within and self._at(context, place)) or outcome
        return outcome

    @tracked
    def _context_in(self, folder: str, configs: tuple[str, ...]) -> ImportContext:
        options = tuple(self.configs.read(each).options for each in configs)
        return self._shared(options, self.packages.around(folder), self.aliases.in_force(folder))

    @tracked
    def _shared(
        self, options: tuple[Options, ...], packages: tuple[str, ...], aliases: tuple[Alias, ...]
    ) -> ImportContext:
        return ImportContext(options, packages, aliases)

    @tracked
    def _relative(self, context: ImportContext, folder: str, written: str) -> ResolvedFile | Missing:
        plain = without_bundler_syntax(written)
        # `?` and `#` may also be part of a name.
        for specifier in dict.fromkeys((plain, written, plain.partition("#")[0])):
            target = join(folder, specifier.replace("\\", "/"))
            folder_only = specifier.endswith(("/", "/.", "/..")) or specifier in (".", "..")
            for place in (target, *_in_other_roots(context, target)):
                if found := self._at(context, place, folder_only):
                    return found
        target = join(folder, plain)
        return self._unbuilt(target) or Missing("no such file", certain=True, place=target)

    def _at(self, context: ImportContext, path: str, folder_only: bool = False) -> ResolvedFile | None:
        if not folder_only and path and (file := as_file(self.project, path, context.suffixes)):
            return self.entries.with_implementation(file)
        if not self.project.is_folder(path):
            return None
        if self.project.exists(join(path, "package.json")):
            return self.entries.main(path)
        index = as_index(self.project, path, context.suffixes)
        return self.entries.with_implementation(index) if index else None

    def _unbuilt(self, target: str) -> ResolvedFile | None:
        """The source of a path into a package's build output, such as `../dist/index.js`."""
        package = self.packages.owner(parent(target))
        inside = target[len(package) :].lstrip("/")
        first = inside.partition("/")[0]
        if first not in ("dist", "build", "lib", "out") or self.project.is_folder(join(package, first)):
            return None
        source = self.entries.source_of(package, inside)
        if not source and basename(inside).partition(".")[0] == basename(package):
            source = self.entries.named_for(package, ".")
        return ResolvedFile(source, is_indirect=True) if source else None

    @tracked
    def _bare(self, context: ImportContext, written: str, is_require: bool) -> ResolvedFile | Missing:
        specifier = without_bundler_syntax(written)
        missing = Missing(certain=True)
        for place, why in self._aliased_places(context, specifier):
            if found := self._at(context, place) or (why and self._unbuilt(place)):
                return found
            if why and not missing.reason:
                missing = Missing() if "node_modules" in place else Missing(why, certain=True, place=place)
        renamed = (each.applied(specifier) for each in context.aliases if not each.is_path)
        specifier = next(filter(None, renamed), specifier)
        if is_builtin(specifier) or ":" in specifier.partition("/")[0]:
            return Missing()
        conditions = context.conditions | {"require" if is_require else "import"}
        outcome = (self._internal if specifier.startswith("#") else self._in_package)(context, specifier, conditions)
        if isinstance(outcome, ResolvedFile) or outcome.reason or not outcome.certain:
            return outcome
        if not missing.reason and specifier.startswith(("@/", "~/")):
            return _UNDEFINED_ALIAS
        return missing

    def _aliased_places(self, context: ImportContext, specifier: str) -> Iterator[tuple[str, str]]:
        """Each path that `specifier` may stand for, with the reason to give if nothing is there."""
        for options in context.options:
            for mapped, key in options.mapped(specifier):
                yield mapped, "" if key == "*" else f"the tsconfig path {key} leads to no file"
            if options.base_url is not None and not specifier.startswith("/"):
                yield join(options.base_url, specifier), ""
        for alias in context.aliases:
            if alias.is_path and (place := alias.applied(specifier)) is not None:
                yield place, "" if alias.key in ("", "@theme") else f"the alias {alias.key} leads to no file"
        if specifier.startswith("/"):
            # Bundlers serve the project's root at `/`.
            yield join(context.packages[0] if context.packages else "", "." + specifier), ""

    def _internal(self, context: ImportContext, specifier: str, conditions: frozenset[str]) -> ResolvedFile | Missing:
        """A `#name` from the nearest package's `imports`."""
        package = context.packages[0] if context.packages else ""
        targets = self.entries.mapped(table(self.packages.settings(package).get("imports")), specifier, conditions)
        if targets and not targets[0].startswith("./"):
            return self._in_package(context, targets[0], conditions)
        reason = "the package's imports lead to no file" if targets else ""
        return self.entries.first(package, targets, "") or Missing(reason, certain=True)

    def _in_package(self, context: ImportContext, specifier: str, conditions: frozenset[str]) -> ResolvedFile | Missing:
        name, subpath = split_specifier(specifier)
        package = self._itself(context, name)
        if package is None:
            supply = self.packages.supply(context.packages, name)
            if (package := supply.member) is None:
                if supply.must_be_member:
                    return Missing(f"no workspace member is named {name}", certain=True)
                return Missing(certain=not supply.is_listed)
        found = self.entries.exported(package, subpath, conditions)
        return found or Missing(f"the package {name} has no source for it", certain=True)

    def _itself(self, context: ImportContext, name: str) -> str | None:
        """The enclosing package, if it is called `name` and has `exports`, which lets it import itself by name."""
        for package in context.packages:
            settings = self.packages.settings(package)
            if "name" in settings:
                return package if settings["name"] == name and "exports" in settings else None
        return None


def _in_other_roots(context: ImportContext, target: str) -> Iterator[str]:
    """The same path under each of the other `rootDirs`, which TypeScript treats as one folder."""
    for options in context.options:
        own = max((root for root in options.root_dirs if is_within(target, root)), key=len, default=None)
        if own is not None:
            yield from (join(root, target[len(own) :].lstrip("/")) for root in options.root_dirs if root != own)
