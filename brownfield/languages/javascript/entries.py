"""What a package offers: `exports`, `imports` and `main`, traced back to source where they name a build product."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import Any, NamedTuple

from brownfield.languages.javascript.files import (
    SOURCE_ENDINGS,
    as_file,
    as_index,
    implementation_of,
    is_declaration_file,
    without_script_ending,
)
from brownfield.languages.javascript.packages import Packages
from brownfield.languages.javascript.patterns import best_key
from brownfield.languages.javascript.tsconfig import Configs
from brownfield.languages.manifests import Table, strings, table
from brownfield.languages.project import tracked
from brownfield.repository.paths import basename, is_within, join

MAIN_FIELDS = ("types", "typings", "main", "module", "svelte", "browser", "source")
_BUILD_CONFIGS = ("tsconfig.build.json", "tsconfig.lib.json", "tsconfig.json", "tsconfig.esm.json", "tsconfig.cjs.json")
_SOURCE_FOLDERS = ("src", "source", "src/lib", "lib", "")
# Folders that a build adds in front of a source file's path.
_OUTPUT_FOLDERS = """
    dist lib build out output distribution es esm cjs umd es5 es6 es2015 esnext module commonjs mjs types typings dts
    dist-cjs dist-es dist-types lib-esm lib-cjs _esm _cjs _types release pkg package
    src node browser development production
"""
_OUTPUT_NAMES = frozenset(_OUTPUT_FOLDERS.split())
_FEWEST_NAMES_ACROSS_PACKAGES = 3  # the package, its source folder and the file


class ResolvedFile(NamedTuple):
    """The file that a specifier means."""

    target: str
    implementation: str | None = None  # the script that runs, where the target only declares its types
    is_indirect: bool = False  # the import names something made from the target, such as a build product


def subpaths(exports: Any) -> Table:
    """`exports` in its long form, with a key for each subpath."""
    return exports if any(key.startswith(".") for key in table(exports)) else {".": exports}


def targets_of(value: Any, conditions: frozenset[str] | None = None) -> Iterator[str]:
    """The targets of one entry in order, under these conditions or under any. `null` ends the search."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            pending += [value[key] for key in reversed(value) if conditions is None or key in conditions]
        elif conditions is not None:
            return


class Entries:
    """Finds the file behind a package's entry point or subpath."""

    def __init__(self, packages: Packages, configs: Configs) -> None:
        self.project = packages.project
        self._packages = packages
        self._configs = configs

    @tracked
    def exported(self, package: str, subpath: str, conditions: frozenset[str]) -> ResolvedFile | None:
        """The file that `subpath`, such as `.` or `./total`, means to a user of the package."""
        settings = self._packages.settings(package)
        if settings.get("exports") is not None:
            targets = self.mapped(subpaths(settings["exports"]), subpath, conditions)
            return self.first(package, targets, subpath) if targets else None
        if subpath == ".":
            return self.main(package)
        target = join(package, subpath)
        if found := as_file(self.project, target):
            return self.with_implementation(found)
        return self.main(target) or self.first(package, [subpath], subpath)

    def main(self, package: str) -> ResolvedFile | None:
        """The file that an import of a folder means: its `package.json`'s main file, or else its index."""
        if not self.project.exists(join(package, "package.json")):
            index = as_index(self.project, package)
            return self.with_implementation(index) if index else None
        settings = self._packages.settings(package)
        return self.first(
            package, [each for key in MAIN_FIELDS for each in strings(settings.get(key))] + ["index"], "."
        )

    def mapped(self, entries: Table, specifier: str, conditions: frozenset[str]) -> list[str]:
        """The targets that an `exports` or `imports` table gives for `specifier`.

        Those whose conditions apply come first. The others follow, as a bundler has conditions of its own, such as
        `svelte`.
        """
        match = best_key(entries, specifier)
        if match is None:
            return []
        value = entries[match[0]]
        targets = dict.fromkeys((*targets_of(value, conditions), *targets_of(value)))
        return [target.replace("*", match[1]) for target in targets]

    def first(self, package: str, targets: list[str], subpath: str) -> ResolvedFile | None:
        """The first target that is in the repository, or else whose source is."""
        files = [file for target in targets if (file := self._file(join(package, target)))]
        if not files or is_declaration_file(files[0]):
            built = (self.source_of(package, target) for target in targets)
            files += filter(None, (*built, self.named_for(package, subpath)))
        if not files:
            files += filter(None, map(self._in_another_package, targets))
        if not files:
            return None
        found = self.with_implementation(files[0])
        if is_declaration_file(found.target) and not found.implementation:
            return ResolvedFile(found.target, next((each for each in files if not is_declaration_file(each)), None))
        return found

    def with_implementation(self, path: str) -> ResolvedFile:
        """`path` as a result, with the script beside it if it is a declaration file."""
        return ResolvedFile(path, implementation_of(self.project, path) if is_declaration_file(path) else None)

    @tracked
    def source_of(self, package: str, target: str) -> str | None:
        """The source of a file that the package's build would write."""
        stem = without_script_ending(target)
        # `index.esm.js` and `index.min.js` come from `index`.
        plain = stem[: len(stem) - len(basename(stem))] + basename(stem).partition(".")[0]
        places = (place for each in dict.fromkeys((stem, plain)) for place in self.source_places(package, each))
        return next(filter(None, map(self._file, places)), None)

    def source_places(self, package: str, target: str) -> Iterator[str]:
        """Where the source of `target` may be: by the package's tsconfig, then by custom."""
        built = join(package, target)
        for name in _BUILD_CONFIGS:
            if self.project.exists(path := join(package, name)):
                config = self._configs.read(path)
                for output in config.output_folders:
                    if output and is_within(built, output):
                        yield from (join(folder, "." + built[len(output) :]) for folder in config.input_folders)
        names = join("", target).split("/")
        for skipped in range(len(names)):
            rest = "/".join(names[skipped:])
            yield from (join(package, folder, rest) for folder in _SOURCE_FOLDERS if folder or skipped)
            if names[skipped] not in _OUTPUT_NAMES:
                break

    def _in_another_package(self, target: str) -> str | None:
        """The one source whose path ends as `dist/types/shapes/src/arc.d.ts` does, where a build spans packages."""
        names = list(dropwhile(_OUTPUT_NAMES.__contains__, join("", without_script_ending(target)).split("/")))
        if len(names) < _FEWEST_NAMES_ACROSS_PACKAGES:
            return None
        namesakes = (path for ending in SOURCE_ENDINGS for path in self.project.named(names[-1] + ending))
        found = [path for path in namesakes if without_script_ending(path).split("/")[-len(names) :] == names]
        return found[0] if len(found) == 1 else None

    def named_for(self, package: str, subpath: str) -> str | None:
        """The source file that is named for `subpath`, as a bundle's source usually is."""
        if not subpath:
            return None
        places = [f"{folder}/{subpath}" for folder in _SOURCE_FOLDERS if folder]
        if subpath == ".":
            named = strings(self._packages.settings(package).get("source"))
            places = [*named, *(f"{each}/index" for each in places), "src/main"]
        return next((found for place in places if (found := self._file(join(package, place)))), None)

    def _file(self, path: str) -> str | None:
        return as_file(self.project, path) or as_index(self.project, path)
