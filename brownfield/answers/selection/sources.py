"""Reads the files that test selection searches, within a bound on how much it outlines."""

from collections.abc import Iterable

from brownfield.answers.selection.code import Code
from brownfield.answers.selection.units import Unit
from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.registry import family_of, has_symbols
from brownfield.repository.paths import basename, parent
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.words import has_word

_STANDS_FOR_ITS_FOLDER = ("index", "__init__", "mod")
_MOST_FILES_AT_ONCE = 200


class TooCostly(Exception):
    """Finding a unit's callers would take more reading than is left."""


class Sources:
    """The texts and outlines of one snapshot. It outlines at most `most_bytes` of source, cached or not."""

    def __init__(self, index: SymbolIndex, most_bytes: int) -> None:
        self.index, self._bytes_left = index, most_bytes
        self._code: dict[str, Code | None] = {}

    def outlined(self, paths: Iterable[str]) -> dict[str, Code]:
        """The code of those of `paths` that have symbols. Raises TooCostly, and then outlines none."""
        paths = [path for path in paths if has_symbols(path)]
        if wanted := [path for path in dict.fromkeys(paths) if path not in self._code]:
            text = self.index.text
            if (
                len(wanted) > _MOST_FILES_AT_ONCE
                or (cost := sum(len(text(each)) for each in wanted)) > self._bytes_left
            ):
                raise TooCostly
            self._bytes_left -= cost
            self._code.update(dict.fromkeys(wanted))
            self._code.update((file.path, Code(file, text(file.path))) for file in self.index.files(wanted))
        return {path: code for path in paths if (code := self._code[path])}

    def holds(self, path: str, word: str) -> bool:
        """Whether a file's text has a word."""
        return has_word(self.index.text(path), word)

    def declares(self, path: str, name: str) -> bool:
        """Whether a file declares or re-exports a name. No outline is made for this."""
        return bool(self.index.project.declared(path, name))


def without_symbols(path: str) -> Unit:
    """The unit for a file that has no outline."""
    return Unit(path, "template" if record_of(language_of(path)).is_markup else "file")


def is_other_family(path: str, other: str) -> bool:
    """Whether two files are code in languages that cannot call each other, such as a page's script and its server."""
    return has_symbols(path) and has_symbols(other) and family_of(language_of(path)) != family_of(language_of(other))


def stands_for_its_folder(path: str) -> bool:
    """Whether other code names a file by its folder, as it does `index.js`."""
    return basename(path).partition(".")[0] in _STANDS_FOR_ITS_FOLDER and has_symbols(path)


def stem_of(path: str) -> str:
    """The word by which other files name this one."""
    return basename(parent(path)) if stands_for_its_folder(path) else basename(path).partition(".")[0]
