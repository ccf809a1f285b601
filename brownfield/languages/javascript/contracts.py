"""What a `package.json` publishes and runs."""

from collections.abc import Iterator

from brownfield.languages.javascript.entries import MAIN_FIELDS, ResolvedFile, subpaths, targets_of
from brownfield.languages.javascript.files import SOURCE_ENDINGS, as_file, is_declaration_file, without_script_ending
from brownfield.languages.javascript.names import Barrels
from brownfield.languages.javascript.specifiers import Specifiers
from brownfield.languages.links import Links, Loading
from brownfield.languages.manifests import Table, string, strings, table
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent

_WORD = regex(r"[^\s'\"=;&|()]+")
_NO_PROMISE = regex(r"/_*(?:unsafe|internals?|private)/\*")


class PackageContracts:
    """Marks the files that a package publishes, and the programs that it runs."""

    def __init__(self, specifiers: Specifiers, barrels: Barrels) -> None:
        self.project = specifiers.project
        self._packages = specifiers.packages
        self._entries = specifiers.entries
        self._barrels = barrels

    def link(self, path: str, links: Links) -> None:
        """Records the entry points, commands and scripts of the `package.json` at `path`."""
        package = parent(path)
        settings = self._packages.whole(package)
        name = string(settings.get("name"))
        self._link_programs(path, settings, links)
        if name and settings.get("private") not in (True, "true"):
            self._publish(name, list(dict.fromkeys(self._entry_points(package, settings))), links)
        elif "main" in settings and (main := self._file(package, string(settings["main"]), ".")):
            loading = Loading(f"the main file of {path}, run at start-up", "start_up")
            links.loaded(main.implementation or main.target, loading)

    def _publish(self, name: str, entries: list[str], links: Links) -> None:
        entries = [entry for entry in entries if entry.endswith(SOURCE_ENDINGS) and not self.project.is_test(entry)]
        for entry in entries:
            links.publish(entry, f"{'an' if len(entries) > 1 else 'the'} entry point of the package `{name}`")
        for entry in entries:
            for source in self._barrels.reexported_by(entry):
                links.publish(source, f"re-exported by {entry}, an entry point of the package `{name}`")

    def _entry_points(self, package: str, settings: Table) -> Iterator[str]:
        if settings.get("exports") is not None:
            entries = subpaths(settings["exports"])
            named = [(subpath, target) for subpath, value in entries.items() for target in targets_of(value)]
        else:
            entries = {}
            named = [(".", target) for key in MAIN_FIELDS for target in strings(settings.get(key))]
            if "main" not in settings and (index := as_file(self.project, join(package, "index.js"))):
                yield from filter(None, self._entries.with_implementation(index)[:2])
        for subpath, target in named:
            if "*" in target:
                yield from self._matching(package, entries, subpath, target)
            elif found := self._file(package, target, subpath):
                yield from filter(None, (found.target, found.implementation))

    def _matching(self, package: str, entries: Table, subpath: str, target: str) -> Iterator[str]:
        """The files that an `exports` pattern publishes.

        `"./*": "./*"` only leaves a package open, and promises no file in it. Nor does a pattern for declaration files:
        it exposes every file's types, and scripts have a target of their own. Nor does `"./unsafe/*"` or the like.
        """
        if _NO_PROMISE.search(subpath):
            return
        if join("", target.partition("*")[0] + "*") == "*" or is_declaration_file(target):
            return
        for place in (join(package, target), *self._entries.source_places(package, target)):
            start, _, end = without_script_ending(place).partition("*")
            files = [path for path in self.project.files_under(parent(start)) if path.startswith(start)]
            for path in files:
                stem = without_script_ending(path)
                asked = subpath.replace("*", stem[len(start) : len(stem) - len(end)])
                if stem.endswith(end) and self._entries.mapped(entries, asked, frozenset()):
                    yield path
            if files:
                return

    def _link_programs(self, path: str, settings: Table, links: Links) -> None:
        package, text = parent(path), self.project.text(path) or ""
        commands = table(settings.get("bin")) or {basename(string(settings.get("name"))): settings.get("bin")}
        for command, target in commands.items():
            if isinstance(target, str) and (found := self._file(package, target, "")):
                program = found.implementation or found.target
                links.add(program, "convention", text.count("\n", 0, max(text.find('"bin"'), 0)) + 1)
                links.loaded(program, Loading(f"the command `{command}`, run at start-up", "start_up"))
        for script, command in table(settings.get("scripts")).items():
            for word in _WORD.findall(string(command)):
                if word.endswith(SOURCE_ENDINGS) and self.project.exists(program := join(package, word)):
                    when = " at start-up" if script == "start" else ""
                    reason = f"run{when} by the script `{script}` of {path}"
                    links.loaded(program, Loading(reason, "start_up" if script == "start" else None))

    def _file(self, package: str, target: str, subpath: str) -> ResolvedFile | None:
        # Only a script can have been bundled from a source of another name.
        is_script = target.endswith(SOURCE_ENDINGS) or "." not in basename(target)
        return self._entries.first(package, [target], subpath if is_script else "")
