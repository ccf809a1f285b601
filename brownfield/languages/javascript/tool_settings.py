"""The settings of test runners and bundlers that name files, whether they are written as code or as JSON."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from brownfield.languages.javascript.packages import Packages
from brownfield.languages.manifests import read_yaml_list, strings, table
from brownfield.languages.project import Project, checkpoint
from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.source import Argument, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent

SET_UP_KEYS = ("setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown", "testEnvironment", "require")
ROOT_KEYS = ("modules", "modulePaths", "moduleDirectories", "root")
NAME_MAPPER = "moduleNameMapper"
_KEYS = (*SET_UP_KEYS, *ROOT_KEYS, NAME_MAPPER, "rootDir")
_QUOTED = regex(r"""'([^'\n]*+)'|"([^"\n]*+)"|`(?:\$\{[^{}]*+\})?([^`$]*+(?:\$1)?)`""")
_MAPPING = regex(r"""(?:'([^'\n]*+)'|"([^"\n]*+)")\s*+:(.*)""", re.DOTALL)
_SCRIPTS = regex(
    r"(?:jest|vitest|vite|webpack|rspack|babel|craco|playwright)[\w.-]*\.[cm]?[jt]s|\.(?:mocha|babel)rc\.c?js"
)
_JSON = regex(r"jest[\w.-]*\.json|babel\.config\.json|\.(?:babel|mocha)rc(?:\.jsonc?)?")
_YAML = regex(r"\.mocharc\.ya?ml")
_REQUIRED = regex(r"""(?:--require|--file|(?<!\S)-r)[ =]["']?([\w./-]++)""")
_ONE_REQUIRED = regex(r"""^require:[ \t]*+["']?([\w./-]++)""", re.MULTILINE)
_TESTS_KEYS = ("include", "roots", "testMatch")
_MOST_OBJECTS_BEFORE = 50
_LONGEST_VALUE = 400


class ToolSetting(Offer, frozen=True):
    """One value of a setting. A path that is computed from strings is given as those, joined."""

    key: str
    value: str
    label: str = ""  # its key, where the setting is a table
    folders: tuple[str, ...] = ()  # for a set-up file of one of several projects: where that project's tests are


def read_settings(source: SourceText) -> Iterator[ToolSetting]:
    """The settings in a script."""
    for setting in source.map_keys(*_KEYS):
        value = value_at(source, setting.end())
        folders = _project_folders(source, setting.start()) if setting[1] in SET_UP_KEYS else ()
        # Only Babel's `root`, which is a list, says where modules are.
        for element in source.elements(value) if setting[1] != "root" or value.text.startswith("[") else ():
            mapping = _MAPPING.match(element.text) if setting[1] == NAME_MAPPER else None
            if path := written_path(mapping[3] if mapping else element.text):
                label = (mapping[1] or mapping[2] or "") if mapping else element.label
                yield ToolSetting(setting[1], path, label, folders)


def _project_folders(source: SourceText, setting: int) -> tuple[str, ...]:
    """The folders that the object around a setting takes its tests from. Empty for all."""
    opening = source.code.rfind("{", 0, setting)
    for _ in range(_MOST_OBJECTS_BEFORE):
        if opening < 0 or source.closing(opening) > setting:
            break
        opening = source.code.rfind("{", 0, opening)
    members = source.arguments(opening) if opening >= 0 and "projects" in source.text else []
    patterns = [each for member in members if member.label in _TESTS_KEYS for each in source.elements(member)]
    globs = (written_path(each.text).removeprefix("<rootDir>/") for each in patterns)
    folders = tuple(parent(re.split(r"[*{(]", glob)[0]) if "*" in glob else glob for glob in globs)
    return folders if all(folders) else ()


def value_at(source: SourceText, start: int) -> Argument:
    """The value that follows a key's colon, up to the next comma or the end of its object."""
    at, marks = start, re.compile(r"[(\[{,})\];\n]")
    while (mark := marks.search(source.code, at)) and mark[0] in "([{":
        at = source.closing(mark.start()) + 1
    return Argument("", source.uncommented[start : mark.start() if mark else None].rstrip(), start)


def written_path(expression: str) -> str:
    """`src/main.js` for `"src/main.js"` and for `path.resolve(__dirname, "src", "main.js")`. Empty for no path."""
    pieces = ["".join(piece) for piece in _QUOTED.findall(expression)] if len(expression) <= _LONGEST_VALUE else []
    return posixpath.normpath("/".join(pieces)) if any(pieces) else ""


class ToolSettings:
    """Finds the settings of the tools that are configured in a folder."""

    def __init__(self, project: Project) -> None:
        self.project, self._packages = project, project.part(Packages)

    @checkpoint
    def in_package(self, folder: str) -> list[tuple[str, ToolSetting]]:
        """Each setting with the file that gives it, and with its value as a path from the repository's root."""
        found: list[tuple[str, ToolSetting]] = []
        for path in self.project.children(folder):
            settings = self._in_file(path)
            root = join(folder, next((each.value for each in settings if each.key == "rootDir"), ""))
            for each in settings:
                place = join(root, each.value.removeprefix("<rootDir>").lstrip("/"))
                folders = tuple(join(root, inner) for inner in each.folders)
                found.append((path, ToolSetting(each.key, place, each.label, folders)))
        return found

    def _in_file(self, path: str) -> list[ToolSetting]:
        name = basename(path)
        if _SCRIPTS.fullmatch(name):
            return list(self.project.offers_in(path, ToolSetting))
        if _YAML.fullmatch(name):
            return [ToolSetting("require", each) for each in _required_in_yaml(self.project.text(path) or "")]
        if name != "package.json" and not _JSON.fullmatch(name):
            return []
        settings = self._packages.manifest(path).settings
        sections = (
            [table(settings, tool) for tool in ("jest", "mocha", "babel")] if name == "package.json" else [settings]
        )
        scripts = [each for each in table(settings, "scripts").values() if isinstance(each, str) and "mocha" in each]
        required = [ToolSetting("require", path) for script in scripts for path in _REQUIRED.findall(script)]
        return [each for section in sections for each in _in_json(section)] + required


def _required_in_yaml(text: str) -> list[str]:
    return read_yaml_list(text, "require") or _ONE_REQUIRED.findall(text)


def _in_json(section: dict[str, Any]) -> Iterator[ToolSetting]:
    plugins = section.get("plugins")
    options = [each[-1] for each in plugins if each and isinstance(each, list)] if isinstance(plugins, list) else []
    for settings in (section, *map(table, options)):
        for key in _KEYS:
            yield from (ToolSetting(key, each) for each in strings(settings.get(key)))
        for label, value in table(settings, NAME_MAPPER).items():
            yield from (ToolSetting(NAME_MAPPER, each, label) for each in strings(value))
