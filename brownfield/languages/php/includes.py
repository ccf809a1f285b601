"""Finds the file that `require` or `include` loads."""

from brownfield.languages.facts import Import
from brownfield.languages.links import Links
from brownfield.languages.names.lookup import NameIndex
from brownfield.languages.php.composer import Composer
from brownfield.languages.php.details import APPLICATION, HERE, DefinedValue
from brownfield.languages.project import Project, tracked
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join, parent

_CONSTANT = regex(r"<([^<>]++)>")
_DEEPEST_CONSTANT = 4
_MOST_VALUES = 8
# Stands for the repository's root in a path whose constants have been replaced. No path holds it.
_ROOT = "\0"


class Includes:
    """Resolves `require` and `include`, whose paths may be built from constants that other files define."""

    def __init__(self, project: Project, composer: Composer, index: NameIndex) -> None:
        self.project = project
        self.composer = composer
        self.index = index

    def link(self, path: str, each: Import, links: Links, *, certain: bool) -> None:
        """Records the edge for one include. Unless `certain`, a missing file is not called absent."""
        use = _CONSTANT.sub(r"\1", each.module)
        values = self._values(path, each.module, _DEEPEST_CONSTANT)
        tried = [target for value in values for target in self._places(path, value)]
        if target := next(filter(self.project.exists, tried), None):
            links.add(target, each.kind, each.line, use)
        elif values and not each.optional and "vendor/" not in use:
            if certain:
                links.absent(use, each.line)
            # A bare name may be a library's, on the `include_path`.
            if values[0].startswith((_ROOT, ".")):
                links.unresolved(use, each.line, "no such file")

    def _places(self, path: str, value: str) -> list[str]:
        """The files that a path may mean. A relative one may start beside the file, or in any folder above it."""
        if value.startswith(_ROOT):
            return [join("", "./" + value[1:])]
        return [join(folder, value) for folder in (*ancestors(path), *self.project.source_roots)]

    def _values(self, path: str, spelled: str, depth: int) -> list[str]:
        """Every path that `spelled` may be in the file `path`."""
        module = self.composer.module_of(path)
        spelled = spelled.replace(HERE, _ROOT + parent(path)).replace(APPLICATION, _ROOT + module)
        constant = _CONSTANT.search(spelled)
        if not constant:
            return [spelled]
        if not depth:
            return []
        own = [
            each.detail for each in self.project.declared(path, constant[1]) if isinstance(each.detail, DefinedValue)
        ]
        values = self._values(path, own[0].text, depth - 1) if own else []
        before, after = spelled[: constant.start()], spelled[constant.end() :]
        results: list[str] = []
        for value in values or self._constant(module, constant[1], depth - 1):
            results += self._values(path, before + value + after, depth - 1) if len(results) < _MOST_VALUES else []
        return results

    @tracked
    def _constant(self, module: str, name: str, depth: int) -> list[str]:
        visible = self.index.visible(module, "", name)
        defined = [(path, each.detail.text) for path, each in visible if isinstance(each.detail, DefinedValue)]
        values = (value for path, text in defined[:_MOST_VALUES] for value in self._values(path, text, depth))
        return list(dict.fromkeys(values))[:_MOST_VALUES]
