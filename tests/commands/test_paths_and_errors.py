import pytest

from brownfield import __version__
from tests.support.repo import Repo

FILES = {"shop/cart.py": "", "shop/main.py": "import cart", ".gitignore": "secret.py", "secret.py": ""}


def test_every_way_to_name_a_file(repo, tmp_path):
    repo.commit(FILES)
    (tmp_path / "link").symlink_to(repo.root)
    for typed in ("cart.py", "./cart.py", "shop/cart.py", "../shop/cart.py", tmp_path / "link/shop/cart.py"):
        assert repo.json("score", typed, cwd="shop")["path"] == "shop/cart.py"
    assert repo.json("score", "-C", "repo/shop", "cart.py", cwd="..")["path"] == "shop/cart.py"
    assert repo.json("-C", "repo", "score", "shop/cart.py", cwd="..")["path"] == "shop/cart.py"


@pytest.mark.parametrize(
    ("arguments", "cause", "hint"),
    [
        (["score", "shop/crat.py"], "no file shop/crat.py", "shop/cart.py"),
        (["score", "cart.py"], "no file cart.py", "shop/cart.py"),
        (["blast", "../other.py"], "outside the repository", "-C"),
        (["score", "secret.py"], "ignored by git", "git add"),
        (["why", "shop", "shop/cart.py"], "is a folder", "one file"),
        (["cycles", "-C", "nowhere"], "not a folder", "-C"),
        (["cycles", "--no-refresh"], "no map", "brownfield map"),
        (["leaderboard", "--top", "0"], "--top", "--help"),
        (["score"], "PATH", "--help"),
    ],
)
def test_errors_give_cause_and_remedy(repo, arguments, cause, hint):
    repo.commit(FILES)
    text, machine = repo.run(*arguments), repo.run(*arguments, "--format", "json")
    assert (text.code, text.out, len(text.err.splitlines())) == (2, "", 2)
    assert (machine.code, sorted(machine.json)) == (2, ["error", "hint"])
    assert cause in machine.json["error"]
    assert hint in machine.json["hint"]


def test_no_refresh_reads_what_is_stored(repo):
    repo.write(FILES).run("map")
    repo.write({"shop/new.py": "import cart"})
    assert repo.json("score", "shop/cart.py", "--no-refresh")["fan_in"] == 1
    assert "brownfield map" in repo.run("score", "shop/new.py", "--no-refresh").err
    assert repo.json("score", "shop/cart.py")["fan_in"] == 2


def test_a_folder_without_git(tmp_path):
    folder = Repo(tmp_path / "plain", git=False).write(FILES | {"pyproject.toml": "", "node_modules/a/b.js": ""})
    card = folder.json("score", "cart.py", cwd="shop")
    assert (card["path"], card["fan_in"], card["commits"]) == ("shop/cart.py", 1, None)
    assert "not a git repository" in card["warnings"][0]
    assert len(folder.json("export")["files"]) == 4


def test_a_folder_without_git_is_not_emptied_by_its_gitignore(tmp_path):
    folder = Repo(tmp_path / "plain", git=False).write(FILES | {".gitignore": "secret.py\n/*\n!/debian/\n"})
    assert [row["path"] for row in folder.json("leaderboard")["files"]] == ["shop/cart.py", "shop/main.py"]


def test_an_empty_repository(repo):
    assert repo.json("leaderboard")["files"] == []
    assert all(repo.run(command).code == 0 for command in ("map", "leaderboard", "cycles", "doctor", "export"))


def test_the_map_ignores_itself(repo):
    repo.commit({"a.py": ""})
    repo.run("map")
    assert (repo.root / ".brownfield/graph.db").exists()
    assert repo.git("status", "--porcelain") == ""


def test_version_and_completion(repo):
    assert repo.spawn("--version").out == f"brownfield {__version__}\n"
    asking = {"_BROWNFIELD_COMPLETE": "complete_bash", "COMP_WORDS": "brownfield lea", "COMP_CWORD": "1"}
    assert repo.spawn(env=asking).out.split() == ["leaderboard"]


def test_a_bad_option_before_the_command_is_an_ordinary_error(repo):
    for arguments in (["-C"], ["--nope"], ["--format", "json"]):
        result = repo.run(*arguments)
        assert result.code == 2 and "brownfield --help" in result.err


@pytest.mark.parametrize("command", ["modules", "leaderboard", "score", "blast"])
def test_a_mistyped_folder_is_suggested(repo, command):
    repo.write({"shop/domains/cart.py": "", "shop/prices.py": ""})
    assert "Did you mean shop/domains?" in repo.run(command, "shop/domain").err
