"""Files that code opens or embeds by a fixed path, in any language."""

import re
from collections.abc import Iterator
from typing import Literal

from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join, parent

# Where a path starts: the file's own folder, that or one above it, the working folder, the class path, or a .NET
# assembly, whose resources have a namespace before their path and dots for its slashes.
Start = Literal["beside", "above", "working", "resources", "assembly"]

_PART = r"""["']([\w./@ -]{1,200}+)["']"""
_PACKAGE = r"""(?:["']([\w.]++)["']|__package__|__name__)"""
# Parts that are joined on with `/`, `+`, `.`, `,` or a method.
_PARTS = rf"""((?:(?:\s*+[,/+.]\s*+|\.(?:joinpath|join|with_name)\(){_PART}\)?){{0,8}}+)"""
_UP = r"""(?:\)|\.parent\b|\.parents\[\d\]|\.(?:resolve|absolute)\(\)){0,12}+"""
_NAME_AND_PATH = regex(rf"(?<!\w)(?:import\.meta\.|Rails\.)?\w++({_UP}){_PARTS}(?!\s*+[/+])")
_ENDS_STATEMENT = regex(r"[ );]*+(?:\n|#|//|\Z)")
_ANCHORS: dict[str, Start] = {
    "__file__": "above",
    "__FILE__": "above",
    "__dirname": "beside",
    "import.meta.dirname": "beside",
    "__DIR__": "beside",
    "__dir__": "beside",
    "Rails.root": "above",
    "BASE_DIR": "above",
}
# Calls whose literals are the whole path, each after a word that any file with such a call holds.
_CALLS: tuple[tuple[str, str, Start], ...] = (
    ("import.meta.url", rf"URL\(\s*+{_PART},\s*+import\.meta\.url", "beside"),
    ("__dirname}", r"[(=,] ?`\$\{__dirname\}/([\w./-]{1,200}+)`", "beside"),
    ("__dir__", rf"expand_path\(\s*+{_PART},\s*+__dir__", "beside"),
    ("include_", rf"include_(?:str|bytes)!\(\s*+{_PART}\s*+\)", "beside"),
    ("Resource", rf"Resource(?:AsStream)?\(\s*+{_PART}\s*+\)", "resources"),
    ("open(", rf"open\((?:(?<![\w.]open\()|(?<=File\.open\()|(?<=File::open\()){_PART}\s*+[,)]", "working"),
    ("Path(", rf"Path\({_PART}\)\.(?:read_|open)", "working"),
    ("readFile", rf"readFile(?:Sync)?\(\s*+{_PART}\s*+[,)]", "working"),
    ("os.", rf"os\.(?:Open|ReadFile)\({_PART}\)", "working"),
    ("filepath.Join(", rf"(?:Open|ReadFile)\(filepath\.Join\({_PART}(?:, {_PART})?(?:, {_PART})?\)", "working"),
    ("loadFile(", rf"loadFile\({_PART}\)", "working"),
    ("@Sql(", rf"@Sql\((?:scripts = )?{_PART}", "resources"),
    ("classpath:", r'\(\s*+(?:\w++ = )?"classpath:([\w./-]{1,200}+)"', "resources"),
    ("GetManifestResourceStream(", rf"GetManifestResourceStream\({_PART}\)", "assembly"),
    ("File.", rf"File\.(?:read\w*+|ReadAll\w++|OpenRead|OpenText)\({_PART}\s*+[,)]", "working"),
    ("load_file", rf"load_file\({_PART}\s*+[,)]", "working"),
    ("read_to_string", rf"read_to_string\({_PART}\)", "working"),
    ("compile_protos", rf"compile_protos\((?:&\[)?{_PART}", "working"),
    ("files(", rf"files\({_PACKAGE}\)(?:\.joinpath\(| / ){_PART}(?! /)", "above"),
    ("get_data(", rf"get_data\({_PACKAGE},\s*+{_PART}\)", "above"),
    ("pkg_resources", rf"resource_(?:string|stream|filename)\({_PACKAGE},\s*+{_PART}\)", "above"),
    ("file_get_contents", rf"file_get_contents\({_PART}\s*+[,)]", "working"),
)
_SIGNS = frozenset([*_ANCHORS, *(sign for sign, _, _ in _CALLS)])
_WRITING = regex(r"write|unlink|remove|mkdir|put_contents|\brm", re.IGNORECASE)
_WRITE_MODE = regex(r""",\s*+(?:mode=)?["'][wax][bt+]*+["']""")
_ASSIGNED = regex(r"\s*+(?:export )?(?:const |let |var )?([A-Za-z_]\w*+)\s*+(?::[^=]{1,40})?=(?!=)")
_FILE_NAME = regex(r"\w\.\w++$")
_MOST_FOLDER_NAMES = 16
# A tool that opens one of these in its working folder means its user's.
_ANY_PROJECTS_FILE = regex(r"(?:\./)?(?:package\.json|tsconfig\.json|pyproject\.toml|composer\.json|go\.mod|\.\w+)")
_PROJECT_FILES = ("package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "Gemfile", "composer.json")


class OpenedFile(Ask, frozen=True):
    """A path that the file reads."""

    path: str
    start: Start


class OpenedFiles(Framework):
    """Reads paths that are made of literals and a known folder. A path with any other part makes no edge."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        present = source.signs_among(_SIGNS)
        for sign, pattern, start in _CALLS:
            for call in source.find(re.compile(pattern)) if sign in present else ():
                if _is_read_in_code(source, call):
                    *folders, path = filter(None, call.groups())
                    folders = [each.replace(".", "/") for each in folders] if start == "above" else folders
                    yield OpenedFile(source.line_at(call.start()), "/".join([*folders, path]), start)
        anchors = [(name, "", start) for name, start in _ANCHORS.items() if name in present]
        for name, folder, start in anchors:
            yield from _paths_from(source, name, folder, start, anchors)

    def link(self, file: WiredFile) -> None:
        # A linter's baseline lists the files whose faults it is to pass over.
        for opened in file.notes(OpenedFile) if not file.path.endswith("baseline.php") else ():
            spellings = _undotted(opened.path) if opened.start == "assembly" else [opened.path.lstrip("/")]
            paths = (join(folder, each) for folder in self._folders(file.path, opened) for each in spellings)
            target = next(filter(self.project.exists, paths), None)
            file.wire([target] if target else [], opened.line, how="has a fixed path to")

    def _folders(self, path: str, opened: OpenedFile) -> list[str]:
        folder = parent(path)
        if opened.start == "resources":
            module, _, inside = f"/{folder}".rpartition("/src/")
            source_set, _, package = [*inside.split("/", 2), "", ""][:3]
            roots = [join(module[1:], "src", each, "resources") for each in (source_set, "main")]
            return roots if opened.path.startswith("/") else [*(join(root, package) for root in roots), *roots]
        if opened.start == "working":
            if opened.path.startswith("/") or _ANY_PROJECTS_FILE.fullmatch(opened.path):
                return []
            return [folder, self.project.nearest_with(folder, *_PROJECT_FILES) or ""]
        return [folder] if opened.start == "beside" else list(ancestors(path))


def _undotted(resource: str) -> list[str]:
    """The paths that `Shop.Data.seed.json` may have, from the longest."""
    *names, extension = resource.split(".")
    return [f"{'/'.join(names[start:])}.{extension}" for start in range(1, len(names))]


def _paths_from(
    source: SourceText, name: str, folder: str, start: Start, anchors: list[tuple[str, str, Start]]
) -> Iterator[OpenedFile]:
    """The paths that are built on a name for a folder. A variable that is given such a path joins `anchors`."""
    for match in _uses_of(name, source.text):
        if not _is_read_in_code(source, match):
            continue
        parts = [folder, *(each.strip("/") for each in re.findall(_PART, match[2]))]
        before, after = _rest_of_line(source, match)
        # `dirname(__DIR__)` and `HERE.parent` leave the folder.
        origin = "above" if "parent" in match[1] or "dirname(" in before else start
        # What follows a file's name is another argument, such as an encoding.
        if end := next((count for count, part in enumerate(parts, 1) if _FILE_NAME.search(part)), 0):
            yield OpenedFile(source.line_at(match.start()), "/".join(filter(None, parts[:end])), origin)
        elif (variable := _ASSIGNED.match(before)) and not after.strip(" );"):
            known = [each[0] for each in anchors]
            if variable[1] not in known and len(known) < _MOST_FOLDER_NAMES:
                anchors.append((variable[1], "/".join(filter(None, parts)), origin))


def _uses_of(name: str, text: str) -> Iterator[re.Match[str]]:
    """Each use of a name, with the path that follows it. One pattern serves all names, as compiling is slow."""
    at = text.find(name)
    while at >= 0:
        match = _NAME_AND_PATH.match(text, at)
        if match and match.start(1) == at + len(name) and (match[2] or _ENDS_STATEMENT.match(text, match.end())):
            yield match
        at = text.find(name, at + len(name))


def _is_read_in_code(source: SourceText, match: re.Match[str]) -> bool:
    """Whether a match is outside any string, and on a line that does not write or delete the file."""
    line = match[0].join(_rest_of_line(source, match))
    is_written = _WRITING.search(re.sub(_PART, "", line)) or _WRITE_MODE.search(line)
    return source.code[match.start()] != " " and not is_written


def _rest_of_line(source: SourceText, match: re.Match[str]) -> tuple[str, str]:
    """What stands before a match on its line, and what after."""
    before = source.uncommented[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
    return before, source.uncommented[match.end() : match.end() + 200].partition("\n")[0]
