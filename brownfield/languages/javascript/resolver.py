"""Turns a JavaScript or TypeScript file's imports into edges."""

import re

from brownfield.languages.facts import EdgeKind, Facts, Import, Reference
from brownfield.languages.javascript.auto_imports import AutoImports
from brownfield.languages.javascript.contracts import PackageContracts
from brownfield.languages.javascript.conventions import Conventions
from brownfield.languages.javascript.details import (
    DEFAULT,
    ERASED,
    FILE_PATH,
    GLOB,
    MENTION,
    REQUIRE,
    UNMARKED,
    URL,
    GlobPatterns,
)
from brownfield.languages.javascript.entries import ResolvedFile
from brownfield.languages.javascript.files import (
    SOURCE_ENDINGS,
    as_file,
    is_declaration_file,
    platform_variants,
    without_script_ending,
)
from brownfield.languages.javascript.names import Barrels
from brownfield.languages.javascript.patterns import GitIgnored, Selection
from brownfield.languages.javascript.specifiers import Missing, Specifiers, is_relative, without_bundler_syntax
from brownfield.languages.links import Links
from brownfield.languages.project import Project, tracked
from brownfield.patterns import regex
from brownfield.repository.paths import basename, is_within, join, parent

# What an install or a framework writes, and a repository does not hold.
_GENERATED = regex(r"(?:^|/)(?:node_modules|\.svelte-kit|\.nuxt|\.next|\.astro|\.wxt|\+types|\$types)(?:[/.]|$)")
_AUTO_IMPORTERS = frozenset({"nuxt", "nitro", "nitropack", "wxt", "unimport", "unplugin-auto-import"})
_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")


class Resolver:
    """Links JavaScript and TypeScript files, and reads their `package.json` and tsconfig files."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._specifiers = Specifiers(project)
        self.packages = self._specifiers.packages
        self.tool_settings = self._specifiers.aliases.tool_settings
        self.entries = self._specifiers.entries
        self.barrels = Barrels(self._specifiers)
        self._contracts = PackageContracts(self._specifiers, self.barrels)
        self._conventions = Conventions(self.packages)
        self._auto_imports = AutoImports(self.packages)
        self._ignored = GitIgnored(project)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the edges and marks of one source file or manifest."""
        links.module = package = self.packages.owner(parent(path))
        if path.endswith(".json"):
            self._link_manifest(path, links)
            return
        roots = (f"{package}/{name}".lstrip("/") for name in ("src", "lib", "source"))
        links.source_root = next((root for root in roots if is_within(path, root)), package)
        if reason := self._conventions.reason_loaded(path, package):
            links.loaded(path, reason)
        for each in facts.imports:
            if each.form == GLOB:
                self._link_glob(path, each, links)
            elif each.module in ("#components", "#imports") and self.imports_automatically(path):
                form = "tag" if each.module == "#components" else "call"
                for name in each.names:
                    for supplier in self._auto_imports.suppliers(package, Reference(name, each.line, form)):
                        links.add(supplier, "via", each.line)
            elif isinstance(outcome := self.resolve_import(path, each), ResolvedFile):
                self._link_found(path, each, outcome, links)
            else:
                self._link_missing(path, each, outcome, links)
        for reference in facts.references:
            for supplier in self._auto_imports.suppliers(package, reference):
                links.add(supplier, "reference", reference.line)

    def resolve_import(self, path: str, imported: Import) -> ResolvedFile | Missing:
        """The file that one import in `path` means, or why there is none. `barrels` then follows its names."""
        folder, specifier = parent(path), imported.module
        if imported.form in (FILE_PATH, URL):
            target = join(folder, without_bundler_syntax(specifier))
            found = target if self.project.exists(target) else as_file(self.project, target)
            if found and (imported.form == FILE_PATH or "." in basename(target)):
                return ResolvedFile(found)
            return Missing("no such file", certain=True, place=target)
        is_require = imported.form == REQUIRE or (imported.kind != "dynamic" and path.endswith((".cts", ".cjs")))
        return self._specifiers.resolve(self._specifiers.context_of(path), folder, specifier, is_require)

    def imports_automatically(self, path: str) -> bool:
        """Whether a file's package has a tool that lets it use names without importing them."""
        return not _AUTO_IMPORTERS.isdisjoint(self.packages.dependencies(self.packages.owner(parent(path))))

    def _link_found(self, path: str, imported: Import, found: ResolvedFile, links: Links) -> None:
        kind: EdgeKind = "via" if found.is_indirect else imported.kind
        if kind in ("import", "dynamic") and is_declaration_file(path):
            kind = "type"
        if kind == "import" and imported.form == ERASED and not self._keeps_imports(path):
            kind = "type"
        line = imported.line
        if self._has_platforms(links.module):
            for variant in platform_variants(self.project, without_script_ending(found.target)):
                links.add(variant, "via", line)
        if found.implementation and kind in ("import", "dynamic") and not path.endswith(_TYPESCRIPT):
            # Node.js or a bundler loads the script itself, and only an editor reads its declarations.
            links.add(found.implementation, kind, line, imported.module)
            kind = "type"
        elif found.implementation:
            links.add(found.implementation, "via", line)
        links.add(found.target, kind, line, imported.module)
        if found.target.endswith(SOURCE_ENDINGS) and "?" not in imported.module:
            for name in imported.names:
                self._link_name(imported, found, name, links)

    def _keeps_imports(self, path: str) -> bool:
        return any(options.keeps_imports for options in self._specifiers.context_of(path).options[:1])

    @tracked
    def _has_platforms(self, package: str) -> bool:
        return not {"react-native", "expo", "react-native-web"}.isdisjoint(self.packages.dependencies(package))

    def _link_name(self, imported: Import, found: ResolvedFile, name: str, links: Links) -> None:
        use = f"{imported.module}#{name}"
        # `require` gives the module as a whole, whether or not that has a default export.
        is_whole = name == DEFAULT and imported.form == REQUIRE
        absent = not is_whole and not imported.optional and not found.is_indirect
        for module in filter(None, (found.target, found.implementation)):
            origins = self.barrels.origins(module, name)
            for origin, declared in origins.places:
                links.types_named.add(declared)
                links.add(origin, "via", imported.line, "" if is_whole else use)
            # A declaration file may export names without saying so.
            is_open = is_declaration_file(module) and self.project.declared(module, UNMARKED)
            absent = absent and origins.absent and not is_open
        if absent:
            links.absent(use, imported.line)

    def _link_missing(self, path: str, imported: Import, missing: Missing, links: Links) -> None:
        specifier = imported.module
        if not missing.certain or imported.form in (MENTION, URL) or _GENERATED.search(specifier):
            return
        if is_relative(specifier) and (variants := platform_variants(self.project, join(parent(path), specifier))):
            for variant in variants:
                links.add(variant, imported.kind, imported.line, specifier)
            return
        if missing.place and self._ignored.holds(missing.place):
            links.unresolved(specifier, imported.line, "git ignores it, so a build or a generator must write it")
            return
        if not imported.optional:
            links.absent(specifier, imported.line)
        if missing.reason:
            links.unresolved(specifier, imported.line, missing.reason)

    def _link_glob(self, path: str, imported: Import, links: Links) -> None:
        # Vite reads a leading slash as the project's root.
        root = "../" * path[len(links.module) :].lstrip("/").count("/") + "./"
        globs = imported.detail_as(GlobPatterns).patterns
        named = Selection(parent(path), [re.sub("^(!?)/", rf"\1{root}", glob) for glob in globs])
        for pattern in named.included:
            for file in self.project.files_under(parent(pattern.partition("*")[0])):
                if (file.endswith(SOURCE_ENDINGS) or not pattern.endswith("*")) and named.holds(file):
                    links.add(file, "convention", imported.line)

    def _link_manifest(self, path: str, links: Links) -> None:
        is_package = basename(path) == "package.json"
        if problem := self.packages.manifest(path).problem:
            lost = "its entry points, workspaces and imports" if is_package else "its path aliases"
            links.problem(f"{problem}, so {lost} are unknown")
        if is_package:
            self._contracts.link(path, links)
            if self.packages.pnpm_patterns(parent(path)) is None:
                links.problem("The pnpm-workspace.yaml beside it is not valid YAML, so its members are unknown")
            return
        for base in self._specifiers.configs.read(path).missing_bases:
            if not _GENERATED.search(base):
                links.problem(f"It extends {base}, which is not in the repository, so path aliases may be missing")
