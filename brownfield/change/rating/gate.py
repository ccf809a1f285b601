"""The files that decide how changes are judged. A change to one cannot be left to that judgement."""

import msgspec

from brownfield.change.reading.diff import Excerpt, FileDiff
from brownfield.change.reading.files import ChangedFile
from brownfield.change.reading.selection import Change
from brownfield.patterns import regex
from brownfield.repository.ci_files import CI_FILE, CI_FOLDERS
from brownfield.repository.globs import glob_matcher
from brownfield.repository.location import STORE_FOLDER
from brownfield.settings import Settings
from brownfield.text import parse_toml

_NAMES = frozenset(
    {"brownfield.toml", "codeowners", ".gitattributes", "claude.md", "claude.local.md", "agents.md"}
    | {"agents.override.md", "gemini.md", "copilot-instructions.md", ".cursorrules", ".windsurfrules", ".clinerules"}
    | {".mcp.json", ".aider.conf.yml", "jenkinsfile"}
)
_FOLDERS = (
    f"{STORE_FOLDER} .claude .cursor .codex .gemini .windsurf .clinerules .agents .github/instructions .github/prompts "
    ".github/agents .github/skills"
).split() + CI_FOLDERS
_WORKFLOW = regex(CI_FILE)


def gate_files(change: Change) -> list[ChangedFile]:
    """The changed files that steer review itself: Brownfield's settings, code owners, CI and agent instructions."""
    links = change.base.snapshot.settings_links if change.base else {}
    # Where a settings file is a link, each step to its text counts. Of pyproject.toml, only our table does.
    pyproject = links.get("pyproject.toml", ["pyproject.toml"])[-1]
    linked = {path for name, chain in links.items() for path in (name, *chain)} - {pyproject}
    return [
        file
        for file in change.files
        if any(path in linked or _is_gate_path(path) for path in file.paths)
        or (pyproject in file.paths and _changes_settings(file.diff))
    ]


def changes_only_docs(change: Change) -> bool:
    """Whether a change touches documentation and nothing else, and none that the team calls sensitive."""
    are_docs = all(file.role == file.old_role == "docs" and not file.changes_template_logic for file in change.files)
    if not change.files or not are_docs:
        return False
    return not gate_files(change) and not any(map(glob_matcher(change.settings.sensitive_paths), change.paths))


def _is_gate_path(path: str) -> bool:
    path = path.lower()
    name = path.rpartition("/")[2]
    # A link can stand in a folder's place.
    return name in _NAMES or bool(_WORKFLOW.fullmatch(name)) or any(f"/{each}/" in f"/{path}/" for each in _FOLDERS)


def _changes_settings(diff: FileDiff) -> bool:
    if diff.status == "renamed":
        return not diff.before or any("brownfield" in excerpt.text for excerpt in diff.before + diff.after)
    if len(diff.after) == 1 and diff.after[0].first_line <= 1:
        try:
            old, new = (parse_toml(side[0].text).get("tool", {}) for side in (diff.before, diff.after))
            return bool(old.get("brownfield") != new.get("brownfield"))
        except (ValueError, AttributeError):
            pass
    return any(map(_touches_settings_table, diff.before + diff.after))


def _touches_settings_table(excerpt: Excerpt) -> bool:
    """Whether a fragment of TOML changes our table. If its header is out of view, a known key gives it away."""
    keys = {field.encode_name for field in msgspec.structs.fields(Settings)}
    inside, changed = excerpt.heading.partition("=")[0].strip() in keys, set(excerpt.changed)
    seen_header = False
    for at, line in enumerate(excerpt.text.split("\n")):
        if line.startswith("["):
            inside, seen_header = "brownfield" in line, True
        elif not seen_header and "=" in line:
            inside = line.partition("=")[0].strip() in keys
        if at in changed and (inside or line.lstrip().startswith(("brownfield.", "tool.brownfield"))):
            return True
    return False
