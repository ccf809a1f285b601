import re
import shutil

import pytest

from brownfield.settings import Settings, load_settings
from tests.support.repo import CHECKOUT

SKILL = ".claude/skills/merge-risk/SKILL.md"
AGENT = ".claude/agents/risk-scorer.md"


def outcomes(repo):
    return {file["path"]: file["outcome"] for file in repo.json("init")["files"]}


def test_it_says_what_it_wrote_and_is_safe_to_repeat(repo):
    repo.commit({"src/a.py": ""})
    said = repo.run("init", cwd="src").out
    written = repo.git("ls-files", "--others").splitlines()
    assert len(written) == 10 and all(path in said for path in written)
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
