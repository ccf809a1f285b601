"""Links a PHP file to the files that declare its names, and to those that it includes."""

from brownfield.languages.facts import EdgeKind, Facts
from brownfield.languages.links import Links, Loading
from brownfield.languages.names.lookup import NameIndex, enclosing
from brownfield.languages.php.composer import MANIFEST, Composer, convention
from brownfield.languages.php.details import CLASS, DOCUMENTED, PATH, SYNTAX, index_key
from brownfield.languages.php.includes import Includes
from brownfield.languages.project import Project, tracked
from brownfield.repository.paths import ancestors, basename, is_within, parent

# More declarations of one name than this belong to separate scripts, and none is known to be meant.
_MOST_VARIANTS = 3
# PHP's own classes, which code for older versions declares.
_POLYFILLED = ("Attribute", "JsonException", "Override", "ReturnTypeWillChange", "Stringable", "ValueError")
# The kinds of edge whose name PHP must find. A string or a doc block may name anything.
_LOADING = ("import", "reference")
_PROGRAM, _AUTOLOADED = Loading("a Composer executable"), Loading("loaded by Composer at start-up", "start_up")


class Resolver:
    """Links PHP files, and reads their `composer.json`."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.composer = Composer(project)
        self.index = NameIndex(project, SYNTAX, self.composer)
        self.includes = Includes(project, self.composer, self.index)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the edges and marks of one source file or manifest."""
        root = links.module = self.composer.module_of(path)
        if basename(path) == MANIFEST:
            self._link_manifest(root, links)
            return
        package = self.composer.package(root)
        links.source_root = next((folder for _, folder in package.prefixes if is_within(path, folder)), root)
        if reason := convention(package, path.removeprefix(root).lstrip("/")):
            links.loaded(path, reason)
        for each in facts.imports:
            if each.form == PATH:
                self.includes.link(path, each, links, certain=not facts.error_line)
        self._link_names(path, facts, links)

    def _link_manifest(self, root: str, links: Links) -> None:
        package = self.composer.package(root)
        if package.problem:
            links.problem(package.problem)
        for path in filter(self.project.exists, (*package.files, *package.test_files, *package.programs)):
            links.add(path, "convention", 1)
            links.loaded(path, _PROGRAM if path in package.programs else _AUTOLOADED)
            if package.is_library and path in package.files:
                links.publish(path, f"an entry point of the package `{package.name}`")

    def _link_names(self, path: str, facts: Facts, links: Links) -> None:
        uses = [each for each in facts.imports if each.form != PATH]
        included, imported = set(links.edges), {each.module for each in uses}
        own = {(each.scope, each.name, each.kind) for each in facts.declarations if each.scope is not None}
        # `use` may name a namespace.
        namespaces = {scope for each in facts.references for scope in enclosing(each.name, "\\")[1:]}
        # A `use` loads nothing, so one that the code never mentions cannot fail.
        unused = imported.difference(each.name for each in facts.references if each.form != DOCUMENTED)
        mentions: list[tuple[tuple[str, ...], str, EdgeKind, int]] = [
            ((each.module,), each.form, "import", each.line) for each in uses
        ]
        for each in facts.references:
            names: tuple[str, ...] = (SYNTAX.qualify(each.scope, each.name), each.name) if each.scope else (each.name,)
            if each.form == "quoted":
                mentions.append((names, CLASS, "convention", each.line))
            elif each.form == DOCUMENTED:
                mentions.append((names, CLASS, "type", each.line))
            elif each.name not in imported:
                mentions.append((names, each.form, "reference", each.line))
        in_code = {names[0] for names, _, edge, _ in mentions if edge in _LOADING}
        for names, kind, edge, line in mentions:
            if edge == "type" and names[0] in in_code:
                continue
            for name in names:
                scope, last = index_key(name, kind)
                if (SYNTAX.prefix + scope, last, kind) in own:
                    break
                if self.index.anywhere(scope, last) and (homes := self.files_declaring(path, name, kind, included)):
                    for home in homes:
                        if edge != "type" or home not in links.edges:
                            links.add(home, edge, line, name)
                    is_loaded = kind == CLASS and edge in _LOADING and name not in unused
                    if is_loaded and not facts.error_line and self._is_misplaced(name, homes, included):
                        links.misplaced.append((name, line))
                    break
            else:
                if edge in _LOADING and not facts.error_line and names[0] not in namespaces:
                    self._report_missing(names, kind, line, facts, links, is_used=names[0] not in unused)

    def _is_misplaced(self, name: str, homes: list[str], included: set[str]) -> bool:
        return all(home not in included and self.composer.package_of(home).cannot_load(name, home) for home in homes)

    def files_declaring(self, path: str, name: str, kind: str, included: set[str]) -> list[str]:
        """The files that a full name means in `path`: of several, one that it includes, or else the nearest."""
        by_folder = self._declaring(self.composer.module_of(path), self.project.is_test(path), name, kind)
        if len(by_folder.get("", ())) <= 1:
            return by_folder.get("", [])
        last = index_key(name, kind)[1]
        if loaded := [each for each in sorted(included) if self.project.declared(each, last)]:
            return loaded
        nearest = next(by_folder[folder] for folder in ancestors(path) if folder in by_folder)
        return nearest if len(nearest) <= _MOST_VARIANTS else []

    @tracked
    def _declaring(self, module: str, from_test: bool, name: str, kind: str) -> dict[str, list[str]]:
        """The files that declare a name, under each folder that holds them. The autoloader's choice wins."""
        declared = self.index.visible(module, *index_key(name, kind), frozenset({kind}))
        paths = list(dict.fromkeys(path for path, _ in declared))
        autoloaded = [path for path in paths if path in self.composer.package_of(path).paths_for(name)]
        product = [path for path in paths if not self.project.is_test(path)]
        by_folder: dict[str, list[str]] = {}
        for path in autoloaded or (paths if from_test else product):
            for folder in ancestors(path):
                by_folder.setdefault(folder, []).append(path)
        return by_folder

    def _report_missing(
        self, names: tuple[str, ...], kind: str, line: int, facts: Facts, links: Links, *, is_used: bool
    ) -> None:
        name = names[0]
        scope, last = index_key(name, kind)
        if name.rpartition("\\")[2] in facts.probed or self.index.anywhere(scope, last):
            return
        # A bare function may be one of PHP's own.
        if len(names) > 1 or name in _POLYFILLED:
            return
        if is_used:
            links.absent(name, line)
        expected = self.composer.package(links.module).paths_for(name) if kind == CLASS and scope else []
        is_known = any(self.project.is_folder(parent(path)) for path in expected) and self.index.has_scope(scope)
        # Libraries may share a vendor's prefix, but `App` is by convention the application's alone.
        if is_known or (expected and name.startswith("App\\")):
            links.unresolved(name, line, f"no file declares it; the autoloader expects {expected[0]}")
