"""Findings for settings that narrow a test run, lower a coverage floor, or loosen a linter or type checker."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

import msgspec

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found_at
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, code_edits
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.checks.directives import is_about_style
from brownfield.languages.checks.tool_settings import Purpose, Setting, Tool, settings_in, tools_set_by
from brownfield.patterns import compiled
from brownfield.repository.paths import basename

_RULES: dict[Purpose, tuple[str, str]] = {
    "runner": ("runner_narrowed", "The test runner is told to run or report less"),
    "coverage": ("coverage_lowered", "A coverage floor is lowered, or code is left out of it"),
    "checker": ("checker_loosened", "A linter's or type checker's settings are loosened"),
}
_SETS_A_VERSION = r"""\d\.\d++\.\d[\w.-]*+["']?,?\s*+$"""
_A_SECTION = 6  # settings
_NAMES_SETTINGS = r"conf|rc\b|helper|gradle|cov|noxfile|(?i:file)$|\.(?:sh|sbt|rake)$"
# Every project leaves these out.
_NOT_THE_PROJECTS_CODE = (
    r"node_modules|\b(?:dist|build|out|vendor|coverage|generated|gen|v?env|te?mp|target|migrations|fixtures|docs?)\b"
    r"|_gen\b|\btypes\.|bench|perf|example|sandbox|mock|\.conf|(?:^|/)\.\w|configdefaults|\.d\."
)


class _Revised(msgspec.Struct, frozen=True):
    """A file of settings on both sides of the change."""

    edit: CodeEdit
    old: list[Setting]
    new: list[Setting]
    departed: list[str]  # the paths, in lower case, that the change deletes or moves


def loosened_tools(evidence: ChangeEvidence) -> Iterator[Finding]:
    """Compares the settings on the two sides. One that only moves to another file or section trips nothing."""
    files = [file for file in evidence.files if _may_hold_settings(file)]
    departed = [file.diff.old_path.lower() for file in evidence.files if file.diff.status in ("deleted", "renamed")]
    revised = [_Revised(edit, _settings(edit.old), _settings(edit.new), departed) for edit in code_edits(files)]
    before = Counter(_identity(each) for file in revised for each in file.old)
    after = Counter(_identity(each) for file in revised for each in file.new)
    only_before, only_after = before - after, after - before
    found: dict[Purpose, dict[tuple[str, int], str]] = {purpose: {} for purpose in _RULES}
    for file in revised:
        gained = _edited(file.new, file.edit.new, only_after)
        lost = _edited(file.old, file.edit.old, only_before)
        for tool in tools_set_by(basename(file.edit.new.file.path)) if gained or lost else ():
            for line, setting in _weakened(tool, file, gained, lost):
                found[tool.purpose].setdefault(file.edit.new.place_of_line(line), _shown(setting))
    for purpose, (rule, what) in _RULES.items():
        places = sorted(found[purpose])
        yield from found_at(rule, what, places, [found[purpose][place] for place in places])


def _settings(side: CodeSide) -> list[Setting]:
    return list(settings_in(side.excerpt.text))


def _may_hold_settings(file: ChangedFile) -> bool:
    is_code = bool(file.language) and file.has_role("source", "test")
    is_read = file.is_written_here and not file.has_role("docs") and not file.diff.is_binary
    if not is_read or (is_code and not compiled(_NAMES_SETTINGS).search(basename(file.path))):
        return False
    changed = (line for excerpt in file.diff.before + file.diff.after for _, line in excerpt.changed_lines())
    return bool(tools_set_by(basename(file.path))) and not all(map(compiled(_SETS_A_VERSION).search, changed))


def _identity(setting: Setting) -> tuple[str, str]:
    """A flag is the same wherever it stands, and any other value under the same key."""
    return "" if setting.value.startswith(("-", "|")) else setting.keys.rpartition(".")[2], setting.value


def _edited(settings: list[Setting], side: CodeSide, surplus: Counter[tuple[str, str]]) -> list[Setting]:
    changed = set(side.excerpt.changed)
    return [each for each in settings if each.line in changed and surplus[_identity(each)]]


def _weakened(tool: Tool, file: _Revised, gained: list[Setting], lost: list[Setting]) -> Iterator[tuple[int, Setting]]:
    """Each setting that weakens a tool, with its line at the head."""
    old, new = file.edit
    is_rewritten = any(compiled(tool.command).search(old.lines[at]) for at in old.edited)
    # A run that is split in parts, or that skipped as much in other words, is no narrower.
    runs = [len(compiled(tool.command).findall(side.masked.uncommented)) for side in file.edit]
    is_no_narrower = runs[1] > runs[0] or bool(_matching(tool.gained, lost))
    if tool.command and (is_no_narrower or not (is_rewritten or _continues(new, gained))):
        return
    for setting in _matching(tool.gained, gained):
        if _is_in_use(tool, setting, file) and not _is_routine(tool, setting) and not _is_respelt(setting, lost):
            yield setting.line, setting
    # Settings that go by the dozen have more likely moved to a shared file, or to a tool that spells them otherwise.
    for setting in _matching(tool.lost, lost) if new.excerpt.text and len(lost) - len(gained) < _A_SECTION else ():
        is_replaced = any(each.keys == setting.keys for each in _matching(tool.lost, gained))
        if not is_replaced and not _is_routine(tool, setting):
            yield old.line_across(setting.line), setting
    for setting in _matching(tool.floor, lost):
        successors = [each for each in _matching(tool.floor, gained) if _label(each) == _label(setting)]
        if _number(setting) > max(map(_number, successors), default=0):
            yield (successors[0].line, successors[0]) if successors else (old.line_across(setting.line), setting)
    # A folder that the change empties needs no place in the list.
    kept = [each for each in _matching(tool.scope, lost) if not _is_emptied(each, file.departed)]
    yield from _narrowed_scope(tool, file, _matching(tool.scope, gained), kept)


def _narrowed_scope(
    tool: Tool, file: _Revised, gained: list[Setting], lost: list[Setting]
) -> Iterator[tuple[int, Setting]]:
    """A list of what is covered loses an entry, or one gives way to a part of itself, or a first one names a part."""
    if len(lost) > len(gained) and _matching(tool.scope, file.new):
        yield file.edit.old.line_across(lost[0].line), lost[0]
    for setting in gained:
        folders = _folders(setting)
        is_part = any(folders[: len(_folders(each))] == _folders(each) != folders for each in lost)
        is_first = len(folders) > 1 and bool(file.old) and not _matching(tool.scope, file.old)
        if (is_part and len(gained) <= len(lost)) or is_first:
            yield setting.line, setting


def _is_emptied(setting: Setting, departed: list[str]) -> bool:
    folder = "/".join(_folders(setting))
    return "/" in folder and any(f"{folder}/" in path for path in departed)


def _folders(setting: Setting) -> list[str]:
    """The parts of a path or glob that come before its first wildcard."""
    return re.findall(r"\w[\w.-]*+", re.sub(r"<rootdir>|^[*/]++(?=\w++/)", "", setting.value).partition("*")[0])


def _matching(pattern: str, settings: list[Setting]) -> list[Setting]:
    return [each for each in settings if compiled(pattern).search(str(each)[:500])]


def _continues(side: CodeSide, gained: list[Setting]) -> bool:
    """Whether a flag is added on a line of its own, below the start of a command that stays."""
    return any(each.line - 1 not in side.edited and side.lines[each.line].lstrip().startswith("--") for each in gained)


def _is_in_use(tool: Tool, setting: Setting, file: _Revised) -> bool:
    """A checker that a project only now takes up loosens nothing, whatever it starts by leaving out."""
    section = setting.keys.split(".")[: 1 + setting.keys.startswith("tool.")]
    is_shared = setting.keys.startswith("tool.")
    has_section = any(each.keys.split(".")[: len(section)] == section for each in file.old)
    if tool.purpose == "runner":
        # A new file of settings is for new tests, unless it gives flags to every run or leaves out one test.
        return bool(file.edit.old.excerpt.text) or setting.value.startswith("-") or _names_a_test(setting)
    return has_section if is_shared else bool(file.edit.old.excerpt.text)


def _names_a_test(setting: Setting) -> bool:
    return bool(re.search(r"\w[._](?:test|spec)\.\w++$", setting.value))


def _is_respelt(setting: Setting, lost: list[Setting]) -> bool:
    """Whether a path takes the place of one that is nearly the same, as when a folder is renamed."""
    paths = (each.value for each in lost[:50] if each.keys == setting.keys and len(each.value) > 10)
    return any(SequenceMatcher(None, path[:200], setting.value[:200]).ratio() > 0.85 for path in paths)


def _is_routine(tool: Tool, setting: Setting) -> bool:
    is_style = tool.purpose == "checker" and is_about_style(f"{_label(setting)} {setting.keys} {setting.value.upper()}")
    is_test = tool.purpose != "runner" and re.search(r"(?<![a-z])(?:tests?|specs?)\b", setting.value) is not None
    return is_style or is_test or bool(compiled(_NOT_THE_PROJECTS_CODE).search(setting.value.rpartition(" ")[2]))


def _label(setting: Setting) -> str:
    """A flag's name, or else the last key."""
    return setting.value.split()[0] if setting.value.startswith(("-", "/p:")) else setting.keys.rpartition(".")[2]


def _number(setting: Setting) -> float:
    digits = re.search(r"\d{1,9}(?:\.\d{1,9})?", setting.value)
    return float(digits[0]) if digits else float("inf") if setting.value == "max" else 0


def _shown(setting: Setting) -> str:
    return setting.value if setting.value.startswith(("-", "|")) else f"{_label(setting)} {setting.value}".strip()
