"""Bundlers' inputs, test runners' set-up files and manual mocks, and the imports of MDX pages."""

import re
from collections.abc import Iterator
from typing import cast

from brownfield.languages.facts import Import
from brownfield.languages.file_types import language_of
from brownfield.languages.javascript.details import MENTION
from brownfield.languages.javascript.entries import ResolvedFile
from brownfield.languages.javascript.files import as_file, as_index, implementation_of, without_script_ending
from brownfield.languages.javascript.resolver import Resolver
from brownfield.languages.javascript.tool_settings import SET_UP_KEYS, read_settings, value_at, written_path
from brownfield.languages.links import Loading
from brownfield.languages.markup import extractor as style_sheets
from brownfield.languages.markup.resolver import Resolver as StyleResolver
from brownfield.languages.markup.resolver import whole_sheets
from brownfield.languages.project import tracked
from brownfield.languages.registry import family_of
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Ask, Note
from brownfield.languages.wiring.source import SourceText
from brownfield.languages.wiring.spelled_paths import ONLY_CHECKS
from brownfield.patterns import regex
from brownfield.repository.globs import name_matches
from brownfield.repository.paths import ancestors, basename, is_within, join, parent
from brownfield.text import quoted

_INPUT_KEYS = ("input", "entry", "entryPoints", "entries")
_BUILD_SCRIPT = regex(r"config|rollup|webpack|build|bundle|gulpfile", re.IGNORECASE)
# The paths under these keys are files to check or to skip, and not files to load.
_LEFT_OUT = regex(r"(?i)(?:exclude|ignore|content|coverage|external|output|outfile|dest)\w*+\W[^\]})]*+\Z")
_PATH_IN_STRING = regex(
    r"""["'`](?:<rootDir>|[~@](?=/))?([\w./@-]{0,200}?(?:[\w*-]\.[a-z]{2,6}|\*\*/\*\.scss)|\./[\w/-]{1,200}+)["'`]"""
)
# A path whose last name has a computed part: `'themes/' + name + '.js'`, or the same in a template literal.
_COMPUTED_PATH = regex(
    r"""["'`]([\w./@-]{1,200}/[\w-]*+)(?:["']\s*+\+\s*+[\w.]++\s*+\+\s*+["']|\$\{[\w.]++\})([\w.-]++)["'`]"""
)
_STYLE_BLOCK = regex(r"^<style\b([^<>]*+)>((?s:.*?))(?:</style|\Z)", re.MULTILINE)
_ATTRIBUTE = regex(r"""\b(lang|src)=["']([^"']*+)""")
_RUN_AS_TEST = regex(r"[._-](?:test|spec|e2e-spec)\.\w+$|/__tests__/|(?:^|/)test/[^/]+$")
_CYPRESS_SPEC = regex(r"\.cy\.\w+$|(?:^|/)cypress/integration/")
_END_TO_END = regex(r"playwright|e2e")
_FENCED = regex(r"^([ \t]*+)(`{3,}+|~{3,}+)(?s:.*?)(?:^[ \t]*+\2|\Z)|\{/\*(?s:.*?)(?:\*/\}|\Z)", re.MULTILINE)
_MDX_IMPORT = regex(r"""^(?:import|export)\b([\w\s{},*$]{0,2000}?)(?:\bfrom\s*+)?["']([^"'\n]++)["']""", re.MULTILINE)


class BundlerInput(Ask, frozen=True):
    """A file from which a bundle starts."""

    path: str


class _Tool(Framework):
    @property
    def _resolver(self) -> Resolver:
        return cast(Resolver, self.matcher.resolver("javascript"))

    def _script(self, place: str) -> list[str]:
        """The script that a tool runs for a path, and not the declarations beside it."""
        found = as_file(self.project, place) or as_index(self.project, place)
        return [implementation_of(self.project, found) or found] if found else []


class Bundlers(_Tool):
    """Links the configuration of Vite, Rollup, webpack, esbuild and their like to its inputs."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        yield from read_settings(source)
        for setting in source.map_keys(*_INPUT_KEYS):
            for element in source.elements(value_at(source, setting.end())):
                for each in source.elements(element):
                    if path := written_path(each.text):
                        yield BundlerInput(source.line_at(each.start), path)

    def link(self, file: WiredFile) -> None:
        for each in file.notes(BundlerInput) if _BUILD_SCRIPT.search(file.path) else ():
            folders = dict.fromkeys((parent(file.path), file.links.module))
            places = (join(folder, each.path.lstrip("/")) for folder in folders if "/" in each.path or "." in each.path)
            for target in next(filter(None, map(self._script, places)), []):
                file.wire([target], each.line, how="bundles")
                file.links.loaded(target, Loading("a bundler's input"))


class ToolPaths(_Tool):
    """Links a build tool's configuration to each source file whose path it gives, whatever the setting."""

    def link(self, file: WiredFile) -> None:
        if ONLY_CHECKS.search(basename(file.path)):
            return
        source = SourceText(self.project.text(file.path) or "", "javascript")
        for written in (*source.find(_PATH_IN_STRING), *source.find(_COMPUTED_PATH)):
            pattern = "*".join(written.groups()).lstrip("/")
            places = (join(folder, pattern) for folder in (parent(file.path), file.links.module))
            targets: list[str] = next(filter(None, map(self._sources_at, places)), [])
            before = source.uncommented[max(0, written.start() - 300) : written.start()]
            for target in targets if targets and not _LEFT_OUT.search(before) else ():
                if target not in file.links.edges and not self.project.is_test(target):
                    file.wire([target], source.line_at(written.start()), how="gives the path of")
                    file.links.loaded(target, Loading(f"named in {quoted(file.path)}"))

    def _sources_at(self, pattern: str) -> list[str]:
        if "." not in basename(pattern):
            return list(filter(None, [as_file(self.project, pattern)]))
        if pattern.endswith("/**/*.scss"):
            return whole_sheets(self.project, pattern.removesuffix("/**/*.scss"))
        if "*" not in pattern:
            return [pattern] if family_of(language_of(pattern)) and self.project.exists(pattern) else []
        children = self.project.children(parent(pattern))
        return [path for path in children if language_of(path) and name_matches(basename(pattern), basename(path))]


class StyleImport(Ask, frozen=True):
    """A style sheet that a component's `<style>` block loads."""

    name: str
    extension: str


class ComponentStyles(Framework):
    """Links a Vue, Svelte or Astro component to the style sheets that it loads."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        for block in _STYLE_BLOCK.finditer(source.text):
            attributes, line = dict(_ATTRIBUTE.findall(block[1])), source.line_at(block.start(2))
            extension = attributes["lang"] if attributes.get("lang") in ("scss", "sass", "less") else "css"
            if "src" in attributes:
                yield StyleImport(line, attributes["src"], extension)
            for each in style_sheets.extract(block[2].encode(), extension).imports:
                yield StyleImport(line + each.line - 1, each.module, extension)

    def link(self, file: WiredFile) -> None:
        resolver = cast(StyleResolver, self.matcher.resolver("markup"))
        for each in file.notes(StyleImport):
            found = resolver.style_sheet(parent(file.path), each.name, each.extension)
            file.wire([found] if found else [], each.line, how="loads")


class TestRunners(_Tool):
    """Links each test to the set-up files that Jest, Vitest, Mocha or Cypress runs first, and to its manual mocks."""

    def link(self, file: WiredFile) -> None:
        if not self.project.is_test(file.path):
            return
        for each in file.facts.imports:
            if each.form == MENTION and each.kind == "dynamic":
                file.wire(self._manual_mock(file, each), each.line, how="gets its mock from")
            elif each.module not in file.links.found and not each.module.startswith("."):
                file.wire(self._package_mock(parent(file.path), each.module), each.line, how="gets its mock from")
        if _CYPRESS_SPEC.search(file.path):
            file.wire(self._cypress_support(file.path), 1, how="is set up by")
        elif _RUN_AS_TEST.search(file.path) and "cypress" not in file.path.split("/"):
            uses_playwright = any(each.module == "@playwright/test" for each in file.facts.imports)
            is_end_to_end = uses_playwright or "e2e" in file.path
            for script, folders in self._set_up(parent(file.path), is_end_to_end, uses_playwright):
                if not folders or any(is_within(file.path, folder) for folder in folders):
                    file.wire([script], 1, how="is set up by")

    def _cypress_support(self, spec: str) -> list[str]:
        names = ("e2e", "index") if re.search(r"(?:^|/)(?:e2e|integration)/", spec) else ("component",)
        places = (join(folder, "cypress/support", name) for folder in ancestors(spec) for name in names)
        return next(filter(None, map(self._script, places)), [])

    def _manual_mock(self, file: WiredFile, mock: Import) -> list[str]:
        found = self._resolver.resolve_import(file.path, mock)
        if isinstance(found, ResolvedFile):
            return self._script(join(parent(found.target), "__mocks__", without_script_ending(basename(found.target))))
        return self._package_mock(parent(file.path), mock.module)

    @tracked
    def _package_mock(self, folder: str, package: str) -> list[str]:
        """Jest uses the mock of a package even where no test asks for it."""
        folders = (join(each, "__mocks__") for each in (folder, *ancestors(folder)))
        places = (join(each, package) for each in folders if self.project.is_folder(each))
        return next(filter(None, map(self._script, places)), [])

    @tracked
    def _set_up(self, folder: str, is_end_to_end: bool, uses_playwright: bool) -> list[tuple[str, tuple[str, ...]]]:
        """The files that the nearest configuration names, each with the folders of its tests, if it is not for all.

        End-to-end tests often have a configuration of their own.
        """
        settings = [each for each in self._resolver.tool_settings.in_package(folder) if each[1].key in SET_UP_KEYS]
        own = [each for each in settings if bool(_END_TO_END.search(basename(each[0]))) == is_end_to_end]
        if settings:
            chosen = own or (settings if is_end_to_end and not uses_playwright else [])
            return [(path, setting.folders) for _, setting in chosen for path in self._script(setting.value)]
        if "react-scripts" in self._resolver.packages.dependencies(folder):
            return [(path, ()) for path in self._script(join(folder, "src/setupTests"))]
        # A package with a runner's configuration of its own does not take its parent's.
        is_configured = any(re.match(r"(?:jest|vitest)\.config\.", basename(e)) for e in self.project.children(folder))
        return self._set_up(parent(folder), is_end_to_end, uses_playwright) if folder and not is_configured else []


class Mdx(_Tool):
    """Links an MDX page to what it imports, outside its code samples."""

    def link(self, file: WiredFile) -> None:
        text = _FENCED.sub(lambda block: "\n" * block[0].count("\n"), self.project.text(file.path) or "")
        page, resolver = SourceText(text, None), self._resolver
        for statement in _MDX_IMPORT.finditer(text):
            line = page.line_at(statement.start())
            found = resolver.resolve_import(file.path, Import(statement[2], line))
            if isinstance(found, ResolvedFile):
                names = re.findall(r"[{,]\s*+(\w++)", statement[1].partition("{")[1] + statement[1].partition("{")[2])
                origins = (path for name in names for path, _ in resolver.barrels.origins(found.target, name).places)
                file.wire([found.target, *origins], line, how="imports")
