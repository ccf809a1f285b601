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
from brownfield.languages.wiring.spelled_paths import ONLY_CHECKS
from brownfield.languages.wiring.written_paths import constant
from brownfield.patterns import regex
from brownfield.repository.globs import expand_braces, name_matches
from brownfield.repository.paths import ancestors, basename, join, parent
from brownfield.text import quoted

_LISTING = regex(
    r"(?:glob(?:Sync|\s*+\.sync)?|readdir(?:Sync)?|read_dir|ReadDir|listdir|"
    r"scandir|iter_modules|walk_packages|allFiles|::files|->in|auto[lL]oad|require(?:All|Dir\w*+)|loadFiles\w*+"
    r"|\.[wW]alk(?:Dir)?|walkSync|WalkDir::new)\(|Dir\["
)
_RECURSIVE = regex(r"[wW]alk|allFiles|->in|auto[lL]oad|require(?:All|Dir)")
_OWN_LISTING = regex(r"\.(iterdir|r?glob)\(")
# A file that loads a module by a path which it has joined, and any other path that it joins.
_COMPUTED_LOAD = regex(r"(?:require|import)\((?:path\.)?(?:join|resolve)\([^'\"`()]*+\)")
_SIBLING_LOAD = regex(r"""(?:require|import)\((?:`\./\$\{\w++\}`|['"]\./['"] ?\+ ?\w++)\)""")
_JOINED = regex(r"= (?:path\.)?(?:join|resolve)\((.*)")
_NAME = regex(r"""(?<![\w.$'"/-])[A-Za-z]\w*+(?=\s*+[,)])""")
# All of a project's code lies in these, so to list one is to read the code.
_ROOTS = ("src", "lib", "app", "source")
_OWN_FOLDER = regex(r"__(?:dirname|dir__|DIR__|file__|FILE__|path__)|import\.meta")
_LITERAL = regex(r"""'([^'\n]*+)'|"([^"\n]*+)"|`([^`\n]*+)`""")
_LEADING_VARIABLE = regex(r"^[$#]?\{[^{},]*+\}")
_VARIABLE = regex(r"[$#]\{[^{}]*+\}")
_OPENS_A_FOLDER = regex(r"(?:index|init|__init__|main|plugin)\.\w+")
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
            yield from _listed(source, written, is_recursive=bool(_RECURSIVE.search(call.match[0])))
        for call in source.calls(_OWN_LISTING):  # `(HERE / "jobs").glob("*.py")`
            folder = source.uncommented[max(0, call.match.start() - 200) : call.match.start()].rpartition("\n")[2]
            written = _value_of(source, re.split(r" in | = ", folder)[-1].strip())
            if _OWN_FOLDER.search(written):
                yield from _listed(source, written, is_recursive=call.match[1] == "rglob")
        if any(source.find(_SIBLING_LOAD)):
            yield ListedFolder("*", is_beside=True)
        for joined in source.find(_JOINED) if any(source.find(_COMPUTED_LOAD)) else ():
            for choice in re.split(r" [?:] ", joined[1])[1:] or [joined[1]]:
                yield from _listed(source, choice, is_recursive=False)

    def link(self, file: WiredFile) -> None:
        if self.project.is_test(file.path) or ONLY_CHECKS.search(basename(file.path)):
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


def _listed(source: SourceText, written: str, *, is_recursive: bool) -> Iterator[ListedFolder]:
    """What is listed for an expression that gives a folder or a pattern."""
    is_beside = bool(_OWN_FOLDER.search(written))
    written = _NAME.sub(lambda name: f'"{value}"' if (value := constant(name[0], source.text)) else name[0], written)
    pieces = (_LEADING_VARIABLE.sub("", "".join(piece)) for piece in _LITERAL.findall(written))
    pattern = _VARIABLE.sub("*", "/".join(piece.strip("/") for piece in pieces)).strip("/")
    if is_beside or re.match(r"[\w./-]*\w(?:/|$)", pattern):
        goes_down = is_recursive and basename(pattern) not in ("", ".", "..", *_ROOTS)
        yield ListedFolder(pattern if "*" in pattern else join(pattern, "**/*" if goes_down else "*"), is_beside)


def _may_load(family: str | None, path: str) -> bool:
    is_compiled = path.endswith((".scss", ".sass")) and not basename(path).startswith("_")
    return (
        is_compiled
        or _is_template(path)
        or (family_of(language_of(path)) == family and hidden_uses(family).loads_by_name)
    )


def _is_template(path: str) -> bool:
    return record_of(language_of(path)).form == "template"


def _value_of(source: SourceText, expression: str) -> str:
    """An expression, or what it is first set to if it is a variable."""
    if not re.fullmatch(r"\$?\w++", expression):
        return expression
    name = re.escape(expression)
    assigned = re.search(rf"{name}(?<![\w$]{name})(?:: [&\w]++)? :?= (.*)", source.uncommented)
    return assigned[1] if assigned else expression
