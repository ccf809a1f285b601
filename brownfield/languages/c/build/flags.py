"""Include folders in the build files of one folder: Make, Automake, Meson, Bazel, GYP, qmake and Visual Studio."""

import re
from collections.abc import Iterator

from brownfield.languages.project import Project
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join

_MAKEFILES = frozenset({"Makefile", "makefile", "GNUmakefile", "Kbuild", "compile_flags.txt", ".clangd"})
_MAKEFILE_ENDINGS = (".mk", ".mak", "/Makefile.am", "/Makefile.in", "/Makefile.inc")
_COMMENT = regex(r"#.*")
_FLAG = regex(r"""(?<![\w-])-(?:I|isystem|iquote)\s*+["']?([^\s"',\]]++)""")
_PREFIXED = regex(r"\$\(addprefix\s++-I\s*+,((?:[^()]++|\([^()]*+\))*+)\)")
_ASSIGNMENT = regex(r"^[ \t]*+(?:export[ \t]++)?(\w++)[ \t]*+([:?+]?)=(.*)", re.MULTILINE)
_VARIABLE = regex(r"\$[({](\w++)[)}]")
_HERE = ("srcdir", "CURDIR", "PWD", "src", "LOCAL_PATH", "ProjectDir", "MSBuildThisFileDirectory")
_TOP = ("top_srcdir", "abs_top_srcdir", "srctree", "SolutionDir")
_QUOTED = regex(r"""["']([^"'\n]*+)["']""")
# The end of a file's name: its lists of folders, and the folders in such a list.
_LISTS = {
    ("/meson.build",): (regex(r"include_directories\s*+[(:]\s*+(?!include_)\[?([^()\[\]:]*+)"), _QUOTED),
    ("/BUILD", "/BUILD.bazel"): (regex(r"\b(?:includes|strip_include_prefix)\s*+=\s*+\[?([^\[\]=]*+)"), _QUOTED),
    (".gyp", ".gypi", "/BUILD.gn"): (regex(r"include_dirs[\"'\s:=+]++\[([^\[\]]*+)"), _QUOTED),
    (".vcxproj", ".props"): (regex(r"<AdditionalIncludeDirectories>([^<]*+)"), regex(r"[^;]+")),
    (".pro", ".pri"): (regex(r"INCLUDEPATH\s*+[+*]?=(.*)"), regex(r"(?:\$\$PWD/?)?(\S+)")),
}
_LONGEST_VALUE = 10_000


def folders_named_in(project: Project, folder: str) -> list[str]:
    """The include folders that the build files in `folder` name, in order, except those with an unknown variable."""
    found = []
    for path in project.children(folder):
        for spelled, variables in _spelled_in(project, path):
            for word in _expanded(spelled, variables):
                target = join("", word[1:].lstrip("/")) if word[0] == "\0" else join(folder, word)
                if "$" not in target and project.is_folder(target):
                    found.append(target)
    return found


def _spelled_in(project: Project, path: str) -> Iterator[tuple[str, dict[str, str]]]:
    # A NUL, which no path holds, stands for the repository's root.
    known = dict.fromkeys(_HERE, "./") | dict.fromkeys(_TOP, "\0")
    if basename(path) in _MAKEFILES or ("/" + path).endswith(_MAKEFILE_ENDINGS):
        text = _uncommented(project, path)
        variables = _assignments(text) | known
        yield from ((spelled, variables) for spelled in _FLAG.findall(text) + _PREFIXED.findall(text))
    for endings, (lists, items) in _LISTS.items():
        if ("/" + path).endswith(endings):
            for listed in lists.findall(_uncommented(project, path)):
                yield from ((spelled.replace("\\", "/"), known) for spelled in items.findall(listed))


def _uncommented(project: Project, path: str) -> str:
    return _COMMENT.sub("", project.text(path) or "").replace("\\\n", " ")


def _assignments(text: str) -> dict[str, str]:
    variables: dict[str, str] = {}
    for name, operator, value in _ASSIGNMENT.findall(text):
        earlier = variables.get(name, "") if operator == "+" else ""
        variables[name] = f"{earlier} {value}".strip()[:_LONGEST_VALUE]
    return variables


def _expanded(spelled: str, variables: dict[str, str]) -> list[str]:
    for _ in range(4 if "$" in spelled else 0):
        spelled = _VARIABLE.sub(lambda match: variables.get(match[1], "$"), spelled[:1000])
    return spelled.split()
