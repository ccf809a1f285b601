"""Repositories in the states that people really leave them in."""

import os

import pytest

from tests.support.repo import Repo

FILES = {"core.py": "A = 1\n", "app/one.py": "import core\n", "tools/two.py": "import core\n"}


def core(repo, **options):
    card = repo.json("score", "core.py", **options)
    return card["fan_in"], card["commits"]


def test_linked_worktree(repo, tmp_path):
    repo.commit(FILES)
    repo.git("worktree", "add", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked", git=False)
    linked.commit({"three.py": "import core", "core.py": "A = 2"})
    assert (core(repo), core(linked)) == ((2, 1), (3, 2))


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_counts_the_files_that_are_not_on_disk(repo, index):
    repo.commit(FILES)
    repo.git("sparse-checkout", "set", index, "app")
    assert not (repo.root / "tools").exists()
    assert core(repo) == (2, 1)


def test_submodules_are_not_entered(repo, tmp_path):
    inner = Repo(tmp_path / "inner")
    inner.commit({"use.py": "import core"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(inner.root), "inner")
    repo.commit(FILES)
    assert core(repo) == (2, 1)
    assert "Submodules" in repo.run("score", "inner/use.py").err


def test_detached_head_and_rewritten_history(repo):
    first = repo.commit(FILES)
    repo.commit({"core.py": "A = 2"})
    assert core(repo) == (2, 2)
    repo.git("switch", "--detach", first)
    assert core(repo) == (2, 1)
    repo.git("branch", "-D", "main")
    repo.git("commit", "--amend", "-m", "Fix a crash")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--prune=now")
    assert repo.json("score", "core.py")["bug_fixes"] == 1


def test_a_merge_in_progress(repo):
    repo.commit(FILES)
    repo.git("switch", "-c", "side")
    repo.commit({"app/one.py": "import core\nx = 1\n"})
    repo.git("switch", "main")
    repo.commit({"app/one.py": "import core\nx = 2\n"})
    repo.git("merge", "side", check=False)
    assert core(repo) == (2, 1)
    assert "syntax error" in " ".join(repo.json("score", "app/one.py")["warnings"])


def test_sha256(tmp_path):
    repo = Repo(tmp_path, git=False)
    repo.git("init", "--object-format=sha256")
    repo.commit(FILES)
    assert core(repo.write({"three.py": "import core"})) == (3, 1)


def test_autocrlf(repo):
    repo.commit(FILES)
    before = repo.everything()
    repo.git("config", "core.autocrlf", "true")
    repo.write(dict.fromkeys(FILES)).git("checkout", ".")
    assert (repo.root / "core.py").read_bytes().endswith(b"\r\n")
    repo.run("map", "--full")
    assert repo.everything() == before


def test_an_edit_within_the_same_second_and_of_the_same_size_is_seen(repo):
    repo.commit(FILES | {"else.py": ""})
    for module, fan_in in [("else", 1), ("core", 2)] * 2:
        assert core(repo.write({"app/one.py": f"import {module}\n"}))[0] == fan_in


def test_an_edit_to_a_file_that_git_assumes_unchanged_is_seen(repo):
    repo.commit(FILES)
    repo.git("update-index", "--assume-unchanged", "app/one.py")
    repo.git("update-index", "--skip-worktree", "tools/two.py")
    assert core(repo.write({"app/one.py": "", "tools/two.py": ""}))[0] == 0


def test_dubious_ownership(repo):
    repo.commit(FILES)
    result = repo.run("map", env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert (result.code, "safe.directory" in result.err) == (2, True)


def test_no_git_on_path(repo):
    repo.commit(FILES)
    result = repo.run("map", env={"PATH": ""})
    assert (result.code, "git is not on PATH" in result.err) == (2, True)


def test_a_hooks_variables_do_not_redirect_it(repo, tmp_path):
    repo.commit(FILES)
    other = Repo(tmp_path / "other")
    assert core(repo, env={"GIT_DIR": str(other.root / ".git"), "GIT_INDEX_FILE": "nowhere"}) == (2, 1)


def test_git_settings_change_nothing_and_run_nothing(repo, tmp_path):
    body = "".join(f"x{n} = {n}\n" for n in range(20))
    repo.commit(FILES | {"old.py": body, ".gitattributes": "*.py filter=trap diff=trap"}, "Fix a crash in café")
    repo.commit({"old.py": None, "new.py": body + "y = 1\n"})
    before = repo.everything(), repo.json("score", "new.py")
    trap = f"touch {tmp_path / 'ran'}; cat"
    programs = "core.fsmonitor filter.trap.clean filter.trap.process diff.trap.textconv diff.external gpg.program"
    settings = dict.fromkeys(programs.split(), trap) | {
        "filter.trap.required": "true",
        "log.showSignature": "true",
        "diff.renames": "false",
        "diff.renameLimit": "1",
        "diff.orderFile": "missing",
        "core.abbrev": "4",
        "color.ui": "always",
        "i18n.logOutputEncoding": "latin1",
    }
    for key, value in settings.items():
        repo.git("config", key, value)
    os.utime(repo.root / ".git/index", (1, 1))  # so that git compares every file's contents
    repo.run("map", "--full")
    assert (repo.everything(), repo.json("score", "new.py")) == before
    assert not (tmp_path / "ran").exists()
