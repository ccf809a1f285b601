import json
import re
import shutil

import pyjson5
import pytest

from brownfield.settings import Settings, load_settings
from tests.support.repo import CHECKOUT

SKILL = ".claude/skills/merge-risk/SKILL.md"
AGENT = ".claude/agents/risk-scorer.md"


def outcomes(repo, *options):
    return {file["path"]: file["outcome"] for file in repo.json("init", *options)["files"]}


def test_it_says_what_it_wrote_and_is_safe_to_repeat(repo):
    repo.commit({"src/a.py": ""})
    said = repo.run("init", cwd="src").out
    written = repo.git("ls-files", "--others").splitlines()
    assert len(written) == 11 and all(path in said for path in written)
    assert (repo.root / SKILL).read_bytes() == (CHECKOUT / SKILL).read_bytes()
    repo.commit()
    assert outcomes(repo) == dict.fromkeys(written, "unchanged")
    assert repo.git("status", "--porcelain") == ""


def test_a_new_version_replaces_only_what_the_user_has_not_edited(repo, tmp_path, monkeypatch):
    repo.run("init")
    as_on_windows = (repo.root / AGENT).read_bytes().replace(b"\n", b"\r\n")
    repo.write({SKILL: "Mine\n", AGENT: as_on_windows, "brownfield.toml": "tests = []\n"})
    newer = shutil.copytree(CHECKOUT / ".claude", tmp_path / "newer/.claude")
    for path in (SKILL, AGENT):
        (newer.parent / path).write_text("Newer\n")
    monkeypatch.setattr("brownfield.editor.install.bundled", lambda folder: str(newer))

    result = outcomes(repo)
    assert (result[SKILL], result[AGENT], outcomes(repo)[SKILL]) == ("kept", "updated", "kept")
    contents = [(repo.root / path).read_text() for path in (SKILL, AGENT, "brownfield.toml")]
    assert contents == ["Mine\n", "Newer\n", "tests = []\n"]


def test_settings_in_pyproject_are_not_hidden(repo):
    repo.write({"pyproject.toml": '[tool.brownfield]\nexclude = ["old/**"]\n'})
    assert outcomes(repo)["pyproject.toml"] == "unchanged"
    assert not (repo.root / "brownfield.toml").exists()


def test_the_settings_file_changes_nothing_and_its_examples_are_valid(repo):
    repo.run("init")
    text = (repo.root / "brownfield.toml").read_text()
    assert load_settings({"brownfield.toml": text.encode()}.get) == Settings()
    examples = re.sub(r"(?m)^# (?=\[|[a-z-]+ = )", "", text)
    settings = load_settings({"brownfield.toml": examples.encode()}.get)
    assert settings.exclude and settings.bug_fix_pattern and settings.review.required_reviewers


@pytest.mark.parametrize("link", [".claude", ".claude/agents", SKILL, ".claude/brownfield.json"])
def test_nothing_is_written_through_a_link_that_leaves_the_repository(repo, tmp_path, link):
    (tmp_path / "outside").mkdir()
    (repo.root / link).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / link).symlink_to(tmp_path / "outside")
    result = repo.run("init")
    assert result.code == 2 and "leads out of the repository" in result.err
    assert not list((tmp_path / "outside").iterdir())
    assert repo.git("ls-files", "--others") == link


SERVERS, CLAUDE_SETTINGS = ".mcp.json", ".claude/settings.json"
SERVER = {"type": "stdio", "command": "brownfield", "args": ["mcp"]}
HOOK = {"hooks": [{"type": "command", "command": "brownfield hook || exit 1"}]}


def test_the_server_and_the_hook_are_registered_only_on_request_and_only_once(repo):
    assert not {SERVERS, CLAUDE_SETTINGS} & outcomes(repo).keys()
    for outcome in ("wrote", "unchanged"):
        result = outcomes(repo, "--mcp", "--hook")
        assert (result[SERVERS], result[CLAUDE_SETTINGS]) == (outcome, outcome)
        assert (repo.root / SERVERS).read_text() == json.dumps({"mcpServers": {"brownfield": SERVER}}, indent=2) + "\n"
        assert (repo.root / CLAUDE_SETTINGS).read_text() == json.dumps({"hooks": {"Stop": [HOOK]}}, indent=2) + "\n"


@pytest.mark.parametrize("indent", [2, 4, "\t"])
@pytest.mark.parametrize("mark, line_end", [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("hooks", [{}, {"Stop": []}, {"PreToolUse": [], "Stop": [{"hooks": [{"command": "make"}]}]}])
def test_an_entry_is_added_in_the_files_own_style(repo, indent, mark, line_end, hooks):
    def saved(hooks):
        text = json.dumps({"hooks": hooks, "env": {"NAME": "é"}}, indent=indent, ensure_ascii=False)
        return (mark + text.replace("\n", line_end)).encode()

    repo.write({CLAUDE_SETTINGS: saved(hooks)})
    assert outcomes(repo, "--hook")[CLAUDE_SETTINGS] == "updated"
    assert (repo.root / CLAUDE_SETTINGS).read_bytes() == saved(hooks | {"Stop": [*hooks.get("Stop", []), HOOK]})


def test_comments_numbers_and_a_link_are_kept(repo):
    mine = '// Ours\n{"limit": 1.50e3, "mcpServers": {"db": {"command": "db"} // the database\n}}'
    repo.write({"tools/servers.json": mine})
    (repo.root / SERVERS).symlink_to("tools/servers.json")
    repo.run("init", "--mcp")
    merged = (repo.root / "tools/servers.json").read_text()
    assert merged.startswith(mine.replace("} //", "}, //").removesuffix("}}")) and (repo.root / SERVERS).is_symlink()
    assert pyjson5.decode(merged)["mcpServers"] == {"db": {"command": "db"}, "brownfield": SERVER}


def test_an_entry_in_the_users_own_form_is_not_doubled(repo):
    server = {"mcpServers": {"risk": {"command": "uvx", "args": ["brownfield", "mcp"]}}}
    hook = {"hooks": {"Stop": [{"hooks": [{"command": ".venv/bin/brownfield hook --base main"}]}]}}
    repo.write({SERVERS: json.dumps(server), CLAUDE_SETTINGS: json.dumps(hook)})
    result = outcomes(repo, "--mcp", "--hook")
    assert (result[SERVERS], result[CLAUDE_SETTINGS]) == ("unchanged", "unchanged")


@pytest.mark.parametrize("text", ['{"hooks": ', "[]", '{"hooks": []}', '{"hooks": {"Stop": {}}}', "{} {}"])
def test_a_file_that_cannot_be_added_to_stops_everything(repo, text):
    repo.write({CLAUDE_SETTINGS: text})
    result = repo.run("init", "--mcp", "--hook")
    assert result.code == 2 and f"{CLAUDE_SETTINGS} cannot be added to" in result.err
    assert repo.git("ls-files", "--others") == CLAUDE_SETTINGS and (repo.root / CLAUDE_SETTINGS).read_text() == text
