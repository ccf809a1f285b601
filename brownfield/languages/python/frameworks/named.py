"""Code and files that a string names: dotted paths, templates and static files."""

import re
from collections.abc import Iterator

from brownfield.languages.file_types import extension_of
from brownfield.languages.links import Loading
from brownfield.languages.markup.templates import Templates
from brownfield.languages.project import tracked
from brownfield.languages.python.conventions import is_settings
from brownfield.languages.python.modules import Importer
from brownfield.languages.python.strings import DottedPath, FileName
from brownfield.languages.python.wiring import PythonFramework
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest, outside_other_examples
from brownfield.languages.wiring.notes import Note
from brownfield.languages.wiring.source import HOLE, SourceText, with_format_holes
from brownfield.patterns import regex
from brownfield.repository.paths import basename, parent
from brownfield.text import quoted

_STATIC_FOLDER = regex(r"(?:^|/)(?:static\w*+|assets|public)$")
_STATIC_EXTENSIONS = ("js", "css", "scss")
_CONFIGURED_PATH = regex(
    r"""(?m)^[ \t-]*+["']?(?:\w*(?:class|factory|handler|callable|backend)(?:_path)?|_target_|\(\)|use|func(?:tion)?)"""
    r"""["']?[ \t]*+[:=][ \t]*+["']?(?:call:)?(\w++(?:[.:]\w++)++)["']?[ \t]*+(?:#.*)?$"""
)
# A table of plugins may be keyed by their classes.
_CLASS_AS_KEY = regex(r"""(?m)^[ \t-]*+["']?((?:[a-z_]\w*+\.){2,}+[A-Z]\w*+)["']?:(?!\S)""")
_COMPUTED_MODULE = regex(r"""["']((?:[\w.]|%s|\{[\w.]*+\}){2,200}+)["'](\s*+\+\s*+\w)?""")
_MODULE_ENDING = r"(?:/__init__)?\.py"
_MOST_COMPUTED_PARTS = 3
_COMPUTED = Loading("a template whose name the code puts together")
_ALTERNATIVE = Loading("one of several templates with a name that the code renders, as in themes")


class DottedPaths(PythonFramework):
    """Links a dotted string to the module that it names, if that module has the name at the string's end."""

    def link(self, file: WiredFile) -> None:
        importer = self.resolver.importer(file.path, file.facts)
        # The resolver has judged these by the setting that holds them.
        judged = {each.module for each in file.facts.imports if each.kind == "convention"}
        judged = judged if judged and is_settings(file.path, file.facts) else set()
        for path in file.notes(DottedPath):
            if path.name not in judged:
                file.wire(
                    self._files(importer, path.name, path.is_patched, path.is_key), path.line, how="names, in a string,"
                )

    @tracked
    def _files(self, importer: Importer, name: str, is_patched: bool, is_key: bool) -> list[str]:
        modules, parts = self.resolver.modules, re.split("[.:]", name)
        module, count = modules.find(importer, parts[0]).module, 1
        while module and count < len(parts) and (inner := modules.submodule(module, parts[count])):
            module, count = inner, count + 1
        if module is None or not module.file:
            return []
        if count == len(parts):
            # Loggers and other tables are keyed by module; `shop:views` is a route's name.
            return [] if is_key or ":" in name else [module.file]
        attribute = parts[count]
        declared = self.project.declared(module.file, attribute)
        if is_patched:
            return [module.file] if declared or count > 1 else []
        # `db.engine` or `user.name` is as likely a key or a field as a variable in a module.
        is_variable = attribute.islower() and all(each.kind in ("variable", "import") for each in declared)
        if count == 1 and ":" not in name and is_variable:
            return []
        places = self.resolver.names.origins(module, attribute).places
        return [module.file, *(file for file, _ in places)] if places else []


class ConfiguredPaths(DottedPaths):
    """Links the settings of logging, Hydra and the like to the classes and functions that they name."""

    def link(self, file: WiredFile) -> None:
        source = SourceText(self.project.text(file.path) or "", None)
        importer = Importer(parent(file.path), self.project.is_test(file.path))
        for each in (*source.find(_CONFIGURED_PATH), *source.find(_CLASS_AS_KEY)):
            file.wire(self._files(importer, each[1], False, False), source.line_at(each.start()), how="names")


class ModulePattern(Note, frozen=True):
    """A dotted name with a HOLE for each computed part, in a file that imports modules by name."""

    name: str


class ComputedModules(Framework):
    """Marks the modules that such a name may mean. One that starts with a computed part is below the file's package."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        for each in source.find(_COMPUTED_MODULE):
            name = with_format_holes(each[1]) + (HOLE if each[2] else "")
            if 0 < name.count(HOLE) <= _MOST_COMPUTED_PARTS and "." in name and not name.endswith("."):
                yield ModulePattern(name)

    def link(self, file: WiredFile) -> None:
        reason = Loading(f"a module that {quoted(file.path)} may import by a computed name")
        for each in file.notes(ModulePattern) if not self.project.is_test(file.path) else ():
            first, _, rest = each.name.partition(".")
            if first in ("", HOLE):
                # Two unknown parts say nothing, unless the file is the package's own.
                is_telling = first == "" or rest != HOLE or basename(file.path) == "__init__.py"
                roots = [parent(file.path)] if is_telling else []
            else:
                roots = self.project.folders_named(first)
            pattern = re.compile("[^/]+".join(map(re.escape, rest.replace(".", "/").split(HOLE))) + _MODULE_ENDING)
            for root in filter(None, roots):
                for path in self.project.files_under(root):
                    if pattern.fullmatch(path, len(root) + 1) and not self.project.is_test(path):
                        file.links.loaded(path, reason)


class NamedFiles(Templates):
    """Links a file's name to the template or the static file that has it."""

    def link(self, file: WiredFile) -> None:
        for each in file.notes(FileName):
            if HOLE not in each.name:
                found = self._files(each.name, file.path)
                file.wire(found if len(found) == 1 else [], each.line, how="names the file")
                for template in found if len(found) > 1 and not self.project.is_test(file.path) else ():
                    file.links.loaded(template, _ALTERNATIVE)
            elif not self.project.is_test(file.path):
                for template in self._templates_like(each.name):
                    file.links.loaded(template, _COMPUTED)

    def static_file(self, name: str, asker: str, *, is_certain: bool = False) -> list[str]:
        """The file with a name in a folder of static files; of several, the nearest to the asker.

        `is_certain` says that the name is known to be a static file's, and is not just any string.
        """
        name = re.split("[?#]", name)[0].lstrip("/")
        found = outside_other_examples(self.files_ending(name), asker)
        served = nearest((path for path in found if _STATIC_FOLDER.search(path[: -len(name) - 1])), asker)
        # Settings may name any folder as static, so elsewhere it is enough that the name is unique.
        chosen = served or (found if is_certain or "/" in name else [])
        return chosen if len(chosen) == 1 else []

    def _files(self, name: str, asker: str) -> list[str]:
        found = self.in_template_folders(name, asker)
        is_whole_path = name.endswith(".html") and (name.count("/") > 2 or "templates/" in name)
        if not found and (extension_of(name) in _STATIC_EXTENSIONS or is_whole_path):
            found = self.static_file(name, asker)
        return found

    @tracked
    def _templates_like(self, name: str) -> list[str]:
        parts = name.split(HOLE)
        if len(parts) > 3 or not re.search(r"\w", "".join(parts).rpartition(".")[0]):
            return self._named_for_models(parts) if parts[:2] == ["", "/"] and len(parts) <= 4 else []
        pattern = re.compile(r"templates/" + "[^/]+".join(map(re.escape, parts)) + "$")
        return list(filter(pattern.search, self.project.with_extension(extension_of(name))))

    def _named_for_models(self, parts: list[str]) -> list[str]:
        """Django's views name a template for an application and a model, and perhaps an action: `{}/{}_{}.html`."""
        folders = ".+" if parts[3:] else "[^/]+"
        pattern = re.compile(rf"templates/{folders}/([a-z0-9]+){'[a-z_]+'.join(map(re.escape, parts[2:]))}$")
        fitting = filter(None, map(pattern.search, self.project.with_extension(extension_of("x" + parts[-1]))))
        return [each.string for each in fitting if each[1] in self._models()]

    @tracked
    def _models(self) -> frozenset[str]:
        """The names of the classes in every module of models, in lower case."""
        inside = (path for folder in self.project.folders_named("models") for path in self.project.children(folder))
        modules = (*self.project.named("models.py"), *(path for path in inside if path.endswith(".py")))
        declared = (each for path in modules for each in self.project.declarations(path))
        return frozenset(each.name.lower() for each in declared if each.kind == "class" and not each.owner)
