"""`compile_commands.json`: the include folders with which each file was really compiled."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import msgspec

from brownfield.languages.project import Project
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent

DATABASE = "compile_commands.json"
_WORD = regex(r"""(?:[^\s"']++|"[^"]*+"|'[^']*+')++""")
_QUOTES = str.maketrans("", "", "\"'")
_FLAG = regex(r"(-iquote|-I|/I|-isystem|-idirafter)(.*)")
_SEARCH_ORDER = {"-iquote": 0, "-I": 1, "/I": 1, "-isystem": 2, "-idirafter": 3}
_SAMPLE = 200


class _Entry(msgspec.Struct, frozen=True):
    file: str
    directory: str = ""
    command: str = ""
    arguments: tuple[str, ...] = ()


class CompilationDatabase(msgspec.Struct, frozen=True):
    """The include folders that a `compile_commands.json` gives, as repository paths."""

    by_file: dict[str, tuple[str, ...]] = {}
    by_folder: dict[str, tuple[str, ...]] = {}  # for headers: what the files compiled in or below a folder search
    problem: str = ""


def read_database(project: Project, path: str) -> CompilationDatabase:
    """Reads the database at `path`. One that cannot be used has a `problem` and no folders."""
    try:
        entries = msgspec.json.decode(project.text(path) or "", type=list[_Entry])
    except (msgspec.MsgspecError, RecursionError) as error:
        return CompilationDatabase(problem=f"not a compilation database ({error}), so include folders are inferred")
    files = [_absolute(parent(path), entry, entry.file) for entry in entries]
    root = _root_among(project, files)
    if root is None:
        return CompilationDatabase(
            problem="names no file of this repository, so include folders are inferred" if files else ""
        )
    by_file: dict[str, tuple[str, ...]] = {}
    by_folder: dict[str, dict[str, None]] = {}
    for entry, file in zip(entries, files, strict=True):
        if (source := _inside(root, file)) is not None:
            named = (_inside(root, _absolute(parent(path), entry, folder)) for folder in _include_folders(entry))
            folders = dict.fromkeys(folder for folder in named if folder is not None)
            by_file[source] = tuple(dict.fromkeys(by_file.get(source, ())) | folders)
            for above in ancestors(source):
                by_folder.setdefault(above, {}).update(folders)
    return CompilationDatabase(by_file, {folder: tuple(found) for folder, found in by_folder.items()})


def _include_folders(entry: _Entry) -> Iterator[str]:
    words = entry.arguments or [word.translate(_QUOTES) for word in _WORD.findall(entry.command)]
    flags = [(flag, following) for word, following in pairwise([*words, ""]) if (flag := _FLAG.match(word))]
    for flag, following in sorted(flags, key=lambda pair: _SEARCH_ORDER[pair[0][1]]):
        yield flag[2] or following


def _absolute(home: str, entry: _Entry, path: str) -> str:
    """Windows paths become `/C:/...`. A path stays relative to the repository where the entry's directory is."""
    parts = [part.replace("\\", "/") for part in (entry.directory, path)]
    return join(home, *(f"/{part[0].upper()}{part[1:]}" if part[1:2] == ":" else part for part in parts))


def _root_among(project: Project, files: list[str]) -> str | None:
    """Where the repository stood when the database was written: the prefix that leaves most files existing."""
    votes: Counter[str] = Counter()
    for file in files[:: len(files) // _SAMPLE + 1]:
        for path in project.named(basename(file)):
            if file == path or file.endswith("/" + path):
                votes[file[: -len(path)]] += 1
    return min(votes, key=lambda root: (-votes[root], len(root), root), default=None)


def _inside(root: str, path: str) -> str | None:
    if not path.startswith(("/", "..")):
        return path
    return (path + "/")[len(root) : -1] if root and (path + "/").startswith(root) else None
