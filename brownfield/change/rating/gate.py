"""The files that decide how changes are judged. A change to one cannot be left to that judgement."""

import re

import msgspec

from brownfield.change.reading.diff import Excerpt, FileDiff
from brownfield.change.reading.files import ChangedFile
from brownfield.repository.location import STORE_FOLDER
from brownfield.settings import Settings
from brownfield.text import parse_toml

_NAMES = frozenset(
    {"brownfield.toml", "codeowners", ".gitattributes", "claude.md", "claude.local.md", "agents.md"}
    | {"agents.override.md", "gemini.md", "copilot-instructions.md", ".cursorrules", ".windsurfrules", ".clinerules"}
    | {".mcp.json", ".aider.conf.yml", "jenkinsfile"}
)
_FOLDERS = (
    *(".claude", ".cursor", ".codex", ".gemini", ".windsurf", ".clinerules", ".agents", STORE_FOLDER),
    *(".github/workflows", ".github/actions", ".github/instructions", ".github/prompts", ".github/agents"),
    *(
        ".github/skills",
        ".gitea/workflows",
        ".forgejo/workflows",
        ".circleci",
        ".buildkite",
        ".gitlab-ci",
        ".gitlab/ci",
    ),
)
_WORKFLOW = re.compile(r"(?:.*\.gitlab-ci|\.travis|\.drone|\.?appveyor|azure-pipelines|bitbucket-pipelines)\.ya?ml")


def is_gate(file: ChangedFile) -> bool:
    """Whether a file steers review itself: Brownfield's settings, code owners, CI or agent instructions."""
    if any(map(_is_gate_path, file.paths)):
        return True
    return "pyproject.toml" in file.paths and _changes_settings(file.diff)


def is_docs_only(files: list[ChangedFile]) -> bool:
    """Whether a change touches documentation and nothing else."""
    return bool(files) and all(file.role == file.old_role == "docs" and not is_gate(file) for file in files)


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
