"""`tsconfig.json` and `jsconfig.json`: what each says once it is extended, and which of them governs a file."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from brownfield.languages.javascript.packages import Packages, split_specifier
from brownfield.languages.javascript.patterns import best_key
from brownfield.languages.manifests import Table, string, strings, table
from brownfield.languages.names.lookup import breadth_first
from brownfield.languages.project import Project, checkpoint, grouped, tracked
from brownfield.repository.globs import Globs
from brownfield.repository.paths import ancestors, basename, join, parent

_OWN_FOLDER = "${configDir}"
_NOT_INHERITED = ("extends", "references", "compilerOptions")


class PathTable:
    """A `paths` setting as it is written. Thousands of configs may inherit one, so they share it and its index."""

    def __init__(self, targets: Table) -> None:
        self._targets = {key: strings(value) for key, value in targets.items()}
        self._keys_by_start = grouped(targets, lambda key: key.partition("*")[0])
        self._start_lengths = sorted({len(start) for start in self._keys_by_start})
        self.uses_own_folder = any(each.startswith(_OWN_FOLDER) for found in self._targets.values() for each in found)

    def match(self, specifier: str) -> tuple[str, str, list[str]] | None:
        """The best key for a specifier, what its star stands for, and its targets."""
        starts = {specifier[:length] for length in self._start_lengths}
        found = best_key((key for start in starts for key in self._keys_by_start.get(start, ())), specifier)
        return found and (*found, self._targets[found[0]])


class Options(NamedTuple):
    """The compiler options that bear on resolution. Paths are from the repository's root."""

    paths: PathTable | None = None
    paths_start: str = ""  # the folder from which its targets lead
    own_folder: str = ""  # what `${configDir}` means in them, if any has it
    base_url: str | None = None
    root_dirs: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ("",)
    keeps_imports: bool = False  # even those whose names are only types

    def mapped(self, specifier: str) -> Iterator[tuple[str, str]]:
        """Each place that `paths` gives for a specifier, with the key that matches."""
        if self.paths and (match := self.paths.match(specifier)):
            key, star, targets = match
            for target in targets:
                yield join("", _located(target, self.paths_start, self.own_folder).replace("*", star, 1)), key


class Config(msgspec.Struct, frozen=True):
    """A tsconfig, merged with those that it extends."""

    options: Options
    files: frozenset[str]
    include: Globs
    exclude: Globs
    references: tuple[str, ...]
    output_folders: tuple[str, ...]
    input_folders: tuple[str, ...]
    missing_bases: tuple[str, ...]

    def covers(self, path: str) -> bool:
        """Whether its `files`, `include` and `exclude` take in a file."""
        return path in self.files or (self.include.matches(path) and not self.exclude.matches(path))


class Configs:
    """Reads tsconfig files, and finds the one for a source file."""

    def __init__(self, project: Project) -> None:
        self.project, self._packages = project, project.part(Packages)

    def governing(self, path: str) -> tuple[str, ...]:
        """The config that includes `path`, and then the nearest one, as tools fall back on that."""
        nearest, candidates = self._candidates(parent(path))
        covering = next((each for each in candidates if self.read(each).covers(path)), None)
        return nearest if covering is None or (covering,) == nearest else (covering, *nearest)

    @tracked
    def read(self, path: str) -> Config:
        """The tsconfig at `path`, with all that it inherits."""
        folder = parent(path)
        chain, missing = self._chain(path)
        # Each setting, with the file that gives it.
        given: dict[str, tuple[Any, str]] = {}
        for each in chain:
            settings = self._settings(each)
            for key, value in (*settings.items(), *table(settings.get("compilerOptions")).items()):
                if key not in _NOT_INHERITED:
                    given.setdefault(key, (value, each))

        def paths(key: str) -> tuple[str, ...]:
            value, config = given.get(key, (None, ""))
            return tuple(_located(each, parent(config), folder) for each in strings(value))

        def words(key: str) -> tuple[str, ...]:
            return tuple(strings(given.get(key, (None, ""))[0]))

        base_url = next(iter(paths("baseUrl")), None)
        aliases, config = given.get("paths", (None, ""))
        mapped = self._path_table(config) if table(aliases) else None
        start = (parent(config) if base_url is None else base_url) if mapped else ""
        own_folder = folder if mapped and mapped.uses_own_folder else ""
        include = paths("include") if "include" in given or "files" in given else (folder,)
        keeps = any(given.get(key, (None, ""))[0] is True for key in ("verbatimModuleSyntax", "preserveValueImports"))
        suffixes = words("moduleSuffixes") or ("",)
        return Config(
            Options(mapped, start, own_folder, base_url, paths("rootDirs"), words("customConditions"), suffixes, keeps),
            files=frozenset(paths("files")),
            include=Globs((each if "*" in basename(each) else join(each, "**") for each in include), brackets=False),
            exclude=Globs((join(each, "**") for each in paths("exclude")), brackets=False),
            references=tuple(self._references(path)),
            output_folders=paths("outDir") + paths("declarationDir"),
            input_folders=paths("rootDir") or tuple(each.partition("*")[0].rstrip("/") for each in include),
            missing_bases=tuple(missing),
        )

    @tracked
    def _path_table(self, config: str) -> PathTable:
        settings = self._settings(config)
        return PathTable(table(settings.get("paths", table(settings.get("compilerOptions")).get("paths"))))

    @tracked
    def _candidates(self, folder: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The nearest config, and those that may include a file of `folder`, best first."""
        above = self._candidates_above(folder)
        if not above:
            return (), ()
        candidates = [each for config in above for each in self._with_references(config)]
        nearest = self.read(above[0]).options
        # Where all agree there is nothing to choose, which spares matching each file against globs.
        return above[:1], tuple(candidates) if any(self.read(each).options != nearest for each in candidates) else ()

    def _candidates_above(self, folder: str) -> tuple[str, ...]:
        names = ("tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json")
        paths = (f"{each}/{name}" if each else name for each in (folder, *ancestors(folder)) for name in names)
        return tuple(filter(self.project.exists, paths))

    @tracked
    def _with_references(self, path: str) -> list[str]:
        """The projects that `path` refers to at any depth, then itself: a file is built by the innermost."""
        _, *referenced = breadth_first(path, lambda config: self.read(config).references)
        return [*referenced, path]

    def _references(self, path: str) -> Iterator[str]:
        references = self._settings(path).get("references")
        for reference in references if isinstance(references, list) else ():
            target = join(parent(path), string(table(reference).get("path")))
            if found := self._existing(target, join(target, "tsconfig.json")):
                yield found

    def _chain(self, path: str) -> tuple[list[str], list[str]]:
        """`path` and all that it extends, the strongest first; and the bases that it names in vain."""
        chain: dict[str, None] = {}
        missing, pending = [], [path]
        while pending:
            config = pending.pop()
            if config in chain:
                continue
            chain[config] = None
            for written in strings(self._settings(config).get("extends")):
                if base := self._base(parent(config), written.replace("\\", "/")):
                    pending.append(base)
                elif config == path and written.startswith("."):
                    missing.append(written)
        return list(chain), missing

    def _base(self, folder: str, written: str) -> str | None:
        # A path through node_modules names a package too.
        written = written.rpartition("node_modules/")[2]
        if written.startswith(("./", "../")) or written in (".", ".."):
            target = join(folder, written)
            return self._existing(target, target + ".json", join(target, "tsconfig.json"))
        name, subpath = split_specifier(written)
        package = self._packages.supply(self._packages.around(folder), name).member
        if package is None:
            return None
        settings = self._packages.settings(package)
        default = string(settings.get("tsconfig")) if subpath == "." else ""
        target = join(package, string(table(settings.get("exports")).get(subpath)) or default or subpath)
        return self._existing(target, target + ".json", join(target, "tsconfig.json"))

    def _existing(self, *paths: str) -> str | None:
        return next(filter(self.project.exists, paths), None)

    @checkpoint
    def _settings(self, path: str) -> Table:
        return self._packages.manifest(path).settings


def _located(text: str, start: str, own_folder: str) -> str:
    """A path in a config, from the repository's root."""
    text = text.replace("\\", "/")
    return join(own_folder, "." + text[len(_OWN_FOLDER) :]) if text.startswith(_OWN_FOLDER) else join(start, text)
