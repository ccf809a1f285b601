"""History that a merge brings in from another repository belongs to the folder in which it lands."""

import pytest

from tests.support.repo import Repo

BODY = "".join(f"line_{number} = {number}\n" for number in range(20))


@pytest.fixture
def engine(tmp_path):
    other = Repo(tmp_path / "engine")
    other.commit({"core.py": BODY, "main.py": "import core\n", "NOTICE": "Engine\n"})
    other.commit({"core.py": BODY + "x = 1\n", "main.py": "import core\n\n"}, "Fix a crash")
    return other


def merge_into(repo, other, folder, *, dropping=None):
    """What `git subtree add` and `pull` make, which not every git has."""
    repo.git("fetch", str(other.root), "main")
    repo.git("merge", "--strategy=ours", "--no-commit", "--allow-unrelated-histories", "FETCH_HEAD")
    repo.git("rm", "-r", "--ignore-unmatch", folder)
    repo.git("read-tree", f"--prefix={folder}/", "-u", "FETCH_HEAD")
    repo.commit({dropping: None} if dropping else {}, f"Merge {folder}")


def counts(repo):
    return {row["path"]: (row["commits"], row["bug_fixes"]) for row in repo.json("leaderboard", "--all")["files"]}


@pytest.mark.parametrize("dropping", [None, "libs/engine/NOTICE"])
def test_its_commits_count_for_the_folder_and_not_for_a_namesake(repo, engine, dropping):
    repo.commit({"main.py": "print(1)\n"})
    merge_into(repo, engine, "libs/engine", dropping=dropping)
    assert counts(repo) == {"main.py": (1, 0), "libs/engine/main.py": (2, 1), "libs/engine/core.py": (2, 1)}


def test_later_pulls_count_too_in_an_update_as_in_a_full_map(repo, engine):
    repo.commit({"main.py": "print(1)\n"})
    counts(repo)
    merge_into(repo, engine, "engine")
    counts(repo)
    engine.commit({"main.py": "import core\n\n\n"}, "Fix a leak")
    merge_into(repo, engine, "engine")
    repo.commit({"main.py": "print(2)\n"})
    updated = counts(repo)
    assert updated == {"main.py": (2, 0), "engine/main.py": (3, 2), "engine/core.py": (2, 1)}
    repo.json("map", "--full")
    assert counts(repo) == updated


def test_a_subtree_inside_a_subtree(repo, engine, tmp_path):
    app = Repo(tmp_path / "app")
    app.commit({"main.py": "print(1)\n"})
    merge_into(app, engine, "engine")
    repo.commit({"main.py": "print(2)\n"})
    merge_into(repo, app, "app")
    expected = {"main.py": (1, 0), "app/main.py": (1, 0), "app/engine/main.py": (2, 1), "app/engine/core.py": (2, 1)}
    assert counts(repo) == expected


def test_unrelated_history_that_is_merged_at_the_root_keeps_its_paths(repo, engine):
    repo.commit({"shop.py": "print(1)\n"})
    repo.git("pull", "--no-rebase", "--no-edit", "--allow-unrelated-histories", str(engine.root), "main")
    assert counts(repo) == {"shop.py": (1, 0), "main.py": (2, 1), "core.py": (2, 1)}
