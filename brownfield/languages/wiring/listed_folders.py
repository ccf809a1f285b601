"""Folders of code that a program lists, so as to load whatever it finds there: plug-ins, commands, tools."""

import re
from collections.abc import Iterator

from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.hidden_uses import hidden_uses
from brownfield.languages.links import Loading
from brownfield.languages.registry import family_of
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Note
from brownfield.languages.wiring.source import SourceText
from brownfield.repository.globs import expand_braces, name_matches
from brownfield.repository.paths import ancestors, basename, join, parent
from brownfield.text import quoted

_LISTING = re.compile(
    r"(?:glob(?:Sync|\s*+\.sync)?|readdir(?:Sync)?|read_dir|ReadDir|listdir|"
    r"scandir|iter_modules|walk_packages|allFiles|::files|->in)\(|Dir\["
)
_OWN_FOLDER = re.compile(r"__(?:dirname|dir__|DIR__|file__|FILE__|path__)|import\.meta")
_LITERAL = re.compile(r"""'([^'\n]*+)'|"([^"\n]*+)"|`([^`\n]*+)`""")
_LEADING_VARIABLE = re.compile(r"^[$#]?\{[^{},]*+\}")
_VARIABLE = re.compile(r"[$#]\{[^{}]*+\}")
_OPENS_A_FOLDER = re.compile(r"(?:index|init|__init__|main|plugin)\.\w+")
# A listing of more files than this reads the code, as a linter or a search for translations does.
_MOST_FILES = 200


class ListedFolder(Note, frozen=True):
    """A pattern for the paths that the file lists."""

    pattern: str
    is_beside: bool  # it starts at the file's own folder, and not at the project's


class ListedFolders(Framework):
    """Marks the templates, and the code in the program's own language, that a listing finds."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        for call in source.calls(_LISTING):
            written = _value_of(source, call.arguments[0].text) if call.arguments else ""
            pieces = (_LEADING_VARIABLE.sub("", "".join(piece)) for piece in _LITERAL.findall(written))
            pattern = _VARIABLE.sub("*", "/".join(piece.strip("/") for piece in pieces)).strip("/")
            is_beside = bool(_OWN_FOLDER.search(written))
            if is_beside or re.match(r"[\w./]*\w(?:/|$)", pattern):
                yield ListedFolder(pattern if "*" in pattern else f"{pattern}/*".lstrip("/"), is_beside)

    def link(self, file: WiredFile) -> None:
        if self.project.is_test(file.path):
            return
        family = family_of(language_of(file.path))
        for listed in file.notes(ListedFolder):
            above = (join(folder, inner) for folder in ancestors(file.path) for inner in ("", "app"))
            patterns = (join(start, listed.pattern) for start in ([parent(file.path)] if listed.is_beside else above))
            found = next(filter(None, map(self._matching, patterns)), [])
            code = [path for path in found if _may_load(family, path) and path != file.path]
            for path in code if len(code) <= _MOST_FILES else ():
                if path not in file.links.edges:
                    file.links.loaded(path, Loading(f"in a folder that {quoted(file.path)} lists"))

    def _matching(self, pattern: str) -> list[str]:
        """The files that a pattern matches. A folder stands for its templates and its main file."""
        folder, star, rest = pattern.partition("*")
        if not parent(folder) or pattern.startswith(".."):
            return []
        found = [parent(folder) + "/"]
        for name in (basename(folder) + star + rest).split("/"):
            folders = [path[:-1] for path in found if path.endswith("/")]
            if name == "**":
                inside = {parent(path) for each in folders for path in self.project.files_under(each)}
                found = [f"{each}/" for each in sorted(inside | set(folders))]
            else:
                children = (path for each in folders for path in self.project.children(each))
                globs = expand_braces(name)
                found = [path for path in children if any(name_matches(g, basename(path.rstrip("/"))) for g in globs)]
        inner = (path for each in found if each.endswith("/") for path in self.project.children(each[:-1]))
        files = [path for path in found if not path.endswith("/")]
        return files + [path for path in inner if _OPENS_A_FOLDER.fullmatch(basename(path)) or _is_template(path)]


def _may_load(family: str | None, path: str) -> bool:
    return _is_template(path) or (family_of(language_of(path)) == family and hidden_uses(family).loads_by_name)


def _is_template(path: str) -> bool:
    return record_of(language_of(path)).form == "template"


def _value_of(source: SourceText, expression: str) -> str:
    """An expression, or what it is first set to if it is a variable."""
    if not re.fullmatch(r"\$?\w++", expression):
        return expression
    assigned = re.search(rf"(?<![\w$]){re.escape(expression)} = (.*)", source.uncommented)
    return assigned[1] if assigned else expression
