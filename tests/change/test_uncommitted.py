"""Uncommitted work is read as the commit that it would become, and the repository is left as it was."""

import hashlib
import os
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import msgspec
import pytest

from brownfield.change.analysis import analyse
from brownfield.change.request import Request
from brownfield.errors import BrownfieldError
from brownfield.repository.snapshot import MAX_FILE_BYTES
from tests.support.repo import Repo

LIBRARY = "def total(items):\n    return sum(items)\n\n\ndef mean(items):\n    return total(items) / len(items)\n"
PROJECT = {
    "shop/__init__.py": "",
    "shop/sums.py": LIBRARY,
    "shop/cart.py": "from shop.sums import total\n\n\ndef price(cart):\n    return total(cart)\n",
    "tests/test_cart.py": "from shop.cart import price\n\n\ndef test_price():\n    assert price([1]) == 1\n",
    "README.md": "# Shop\n",
    ".gitignore": "*.log\n",
}


def analysis_of(repo, **request):
    return msgspec.to_builtins(analyse(Request(directory=str(repo.root), **request), lambda analysis, *_: analysis))


def state_of(folder, with_times):
    """Every file outside the map's own folder, with its time and content."""
    files = (path for path in folder.rglob("*") if ".brownfield" not in path.parts)
    return {path: path.is_file() and (with_times and path.lstat().st_mtime_ns, path.read_bytes()) for path in files}


def work_of(repo, *, staged=False, base=None):
    # Any git command that expands a sparse index touches the objects of its folders.
    with_times = repo.git("config", "index.sparse", check=False) != "true"
    before = state_of(repo.root.parent, with_times)
    analysis = analysis_of(repo, uncommitted="index" if staged else "working tree", base=base)
    assert state_of(repo.root.parent, with_times) == before
    return analysis


def statuses(analysis):
    return {file["path"]: file["status"] for file in analysis["files"]}


def assert_equals_its_commit(repo, *, staged=False, base=None):
    work, parent = work_of(repo, staged=staged, base=base), repo.git("rev-parse", "HEAD")
    if not staged:
        repo.git("add", "--all")
    repo.git("commit", "--allow-empty", "-m", "Change files")
    committed = analysis_of(repo, base=base or parent)
    # The assessment reads commit messages, and counts for nothing in the verdict.
    apart = dict.fromkeys(("head_sha", "assessment"))
    assert work | apart == committed | apart
    return work


def test_edits_new_files_and_deletions_are_read_and_ignored_files_are_not(repo):
    repo.commit(PROJECT)
    repo.write({"shop/sums.py": None, "shop/new.py": "x = 1\n", "README.md": "# A shop\n", "run.log": "x"})
    work = assert_equals_its_commit(repo)
    assert statuses(work) == {"shop/sums.py": "deleted", "shop/new.py": "added", "README.md": "modified"}
    assert [(each["path"], each["line"]) for each in work["broken_imports"]] == [("shop/cart.py", 1)]
    assert (work["verdict"], work["head_sha"]) == ("high", None)


def test_staged_reads_the_index_and_not_the_disk(repo):
    repo.commit(PROJECT)
    repo.write({"shop/sums.py": LIBRARY.replace("total(items):", "total(items, start):"), "shop/later.py": "x = 1\n"})
    repo.git("add", "shop/sums.py")
    repo.git("add", "--intent-to-add", "shop/later.py")
    repo.write({"shop/sums.py": LIBRARY, "shop/new.py": "x = 1\n"})
    assert statuses(work_of(repo)) == {"shop/later.py": "added", "shop/new.py": "added"}
    work = assert_equals_its_commit(repo, staged=True)
    assert statuses(work) == {"shop/sums.py": "modified"}
    assert ("shop/cart.py", 5) in [(each["path"], each["line"]) for each in work["broken_uses"]]


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("hash_name", ["sha1", "sha256"])
def test_a_repository_without_commits(tmp_path, staged, hash_name):
    repo = Repo(tmp_path / "repo", git=False)
    repo.git("init", f"--object-format={hash_name}")
    assert statuses(work_of(repo, staged=staged)) == {}
    repo.write(PROJECT | {"shop/typo.py": "from shop.sums import totl\n"})
    if staged:
        repo.git("add", "--all")
    work = work_of(repo, staged=staged)
    assert statuses(work) == dict.fromkeys([*PROJECT, "shop/typo.py"], "added")
    assert (work["verdict"], work["merge_base_sha"]) == ("high", None)
    with pytest.raises(BrownfieldError, match="no commits yet"):
        work_of(repo, base="main")
    repo.commit()
    assert repo.json("score", "shop/sums.py") and statuses(work_of(repo)) == {}


def test_a_move_that_is_not_staged_is_a_rename(repo):
    repo.commit(PROJECT)
    repo.write({"shop/sums.py": None, "shop/maths.py": LIBRARY})
    assert statuses(assert_equals_its_commit(repo)) == {"shop/maths.py": "renamed"}


def diverge(repo):
    repo.commit(PROJECT)
    repo.git("checkout", "-q", "-b", "feature")
    repo.commit({"shop/sums.py": LIBRARY.replace("sum(items)", "sum(items, 0)"), "README.md": None})
    repo.git("checkout", "-q", "main")
    repo.commit({"shop/sums.py": LIBRARY.replace("sum(items)", "sum(items, 1)"), "README.md": "A\n", "b.py": "b = 1\n"})
    repo.git("checkout", "-q", "feature")


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_unmerged_paths_are_read_from_disk(repo, operation, staged):
    diverge(repo)
    repo.git(operation, "main", check=False)
    findings = work_of(repo, staged=staged)["raters"]["architecture"]["findings"]
    assert "conflict_markers" in [finding["rule"] for finding in findings]
    repo.write({"shop/sums.py": LIBRARY})
    assert work_of(repo, staged=staged)["verdict"] != "high"
    assert_equals_its_commit(repo)


def test_what_a_merge_of_the_base_brings_is_no_part_of_the_branch(repo):
    diverge(repo)
    repo.git("merge", "main", check=False)
    repo.write({"shop/sums.py": LIBRARY})
    assert statuses(assert_equals_its_commit(repo, base="main")) == {"shop/sums.py": "modified"}


def test_a_linked_worktree_in_a_folder_with_a_colon(tmp_path):
    repo = Repo(tmp_path / 'a:"b' / "repo")
    repo.commit(PROJECT)
    repo.git("worktree", "add", "../linked")
    repo.write({"README.md": "Not there\n"})
    linked = Repo(repo.root.parent / "linked", git=False).write({"shop/sums.py": None})
    assert statuses(assert_equals_its_commit(linked)) == {"shop/sums.py": "deleted"}


@pytest.mark.parametrize("options", [[], ["--sparse-index"]])
def test_what_a_sparse_checkout_leaves_out_is_not_deleted_and_can_break(repo, options):
    repo.commit(PROJECT | {"tools/report.py": "from shop.sums import mean\n"})
    repo.git("sparse-checkout", "set", "--cone", *options, "shop")
    repo.write({"shop/sums.py": LIBRARY.replace("mean", "average")})
    work = assert_equals_its_commit(repo)
    assert statuses(work) == {"shop/sums.py": "modified"}
    assert "tools/report.py" in [each["path"] for each in work["broken_imports"] + work["broken_uses"]]


@pytest.mark.parametrize("setting", ["autocrlf", "attributes"])
def test_line_ends_are_converted_as_git_would(repo, setting):
    windows = LIBRARY.replace("\n", "\r\n").encode()
    repo.commit(PROJECT | {"shop/legacy.py": windows})
    if setting == "autocrlf":
        repo.git("config", "core.autocrlf", "true")
    else:
        repo.write({".git/info/attributes": "* text=auto eol=crlf\n"})
    edited = windows.replace(b"sum(items)", b"sum(items, 0)")
    repo.write({"shop/sums.py": edited, "shop/legacy.py": edited, "README.md": b"# Shop\r\n"})
    work = assert_equals_its_commit(repo)
    assert {file["path"]: file["added"] for file in work["files"]} == {"shop/sums.py": 1, "shop/legacy.py": 1}


def test_modes_links_odd_names_and_a_folder_in_place_of_a_file(repo):
    repo.commit(PROJECT | {"notes": "a\n", "old/a.txt": "b\n", "run.sh": "ls\n"})
    repo.git("config", "core.splitIndex", "true")
    repo.write(
        {"notes": None, "notes/a.txt": "c\n", "old/a.txt": None, ' "a\nb\\.py': "x = 1\n", "caf\udce9.py": "y\n"}
    )
    (repo.root / "old").rmdir()
    (repo.root / "old").symlink_to("shop")
    (repo.root / "run.sh").chmod(0o755)
    assert len(assert_equals_its_commit(repo)["files"]) == 7


def test_a_folder_that_moves_and_leaves_a_link(repo):
    repo.commit(PROJECT)
    (repo.root / "shop").rename(repo.root / "store")
    (repo.root / "shop").symlink_to("store")
    assert statuses(assert_equals_its_commit(repo))["store/cart.py"] == "renamed"


def test_pr_warns_of_work_that_it_leaves_out_and_gives_the_same_answer(repo):
    repo.commit(PROJECT)
    repo.commit({"README.md": "# A shop\n"})
    Repo(repo.root / "other").commit()
    clean = repo.write({"shop/sums.py": LIBRARY}).run("pr", "HEAD~1", "--format", "json")
    dirty = repo.write({"shop/sums.py": "", "shop/cart.py": None, "new.py": ""}).run("pr", "HEAD~1", "--format", "json")
    assert (clean.err, clean.out) == ("", dirty.out) and "Uncommitted work in 3 files" in dirty.err
    assert repo.run("pr", "HEAD~1", "--head", "HEAD").err == ""


def test_a_shallow_clone_at_no_branch(repo, tmp_path):
    repo.commit(PROJECT)
    repo.commit({"README.md": "# A shop\n"})
    repo.git("clone", "--depth=1", repo.root.as_uri(), tmp_path / "clone")
    clone = Repo(tmp_path / "clone", git=False).write({"shop/sums.py": None})
    clone.git("checkout", "--detach")
    assert assert_equals_its_commit(clone, base="origin/main")["broken_imports"]


def test_a_submodule_at_another_commit(repo):
    inner = Repo(repo.root / "inner")
    inner.commit({"a.txt": "a\n"})
    repo.commit(PROJECT)
    inner.write({"a.txt": "b\n"})
    assert statuses(work_of(repo)) == {}
    inner.commit()
    assert statuses(assert_equals_its_commit(repo)) == {"inner": "modified"}


def test_no_program_of_the_repository_is_run(repo, tmp_path):
    repo.commit(PROJECT | {".gitattributes": "* filter=spy diff=spy text\n"})
    spy = f"touch {tmp_path}/ran; cat"
    for key in ("filter.spy.clean", "filter.spy.process", "diff.spy.textconv", "diff.external", "core.fsmonitor"):
        repo.git("config", key, spy)
    repo.write({"shop/sums.py": b"x = 1\r\n", "shop/new.py": "y = 1\n", ".git/hooks/post-index-change": spy})
    (repo.root / ".git/hooks/post-index-change").chmod(0o755)
    assert statuses(work_of(repo)) == {"shop/sums.py": "modified", "shop/new.py": "added"}
    assert "No git filter is run" in repo.run("check").err and not (tmp_path / "ran").exists()


def test_a_file_in_lfs_is_compared_as_its_pointer(repo):
    def pointer(data):
        digest = hashlib.sha256(data).hexdigest()
        return f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(data)}\n"

    repo.commit({".gitattributes": "*.bin filter=lfs\n", "same.bin": pointer(b"\0a"), "other.bin": pointer(b"\0b")})
    repo.git("config", "filter.lfs.clean", "false")
    repo.write({"same.bin": b"\0a", "other.bin": b"\0c"})
    assert [(file["path"], file["added"], file["binary"]) for file in work_of(repo)["files"]] == [
        ("other.bin", 1, False)
    ]


def test_a_new_file_too_large_to_read_is_still_a_change(repo):
    repo.commit(PROJECT)
    with open(repo.root / "dump.sql", "wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    work = repo.json("check")
    assert (statuses(work), work["verdict"]) == ({"dump.sql": "added"}, "medium") and "not read" in work["warnings"][0]


def test_a_hook_is_shown_the_index_that_is_being_committed(repo, tmp_path):
    repo.commit(PROJECT)
    other = Repo(tmp_path / "other")
    other.commit({"a.py": "a = 1\n"})
    repo.write({"shop/sums.py": None})
    hook = {"GIT_INDEX_FILE": str(repo.root / ".git/next-index.lock"), "GIT_DIR": str(repo.root / ".git")}
    subprocess.run(["git", "add", "--all"], cwd=repo.root, env=os.environ | hook, check=True)
    assert statuses(work_of(repo, staged=True)) == {}
    with mock.patch.dict(os.environ, hook):
        assert statuses(work_of(repo, staged=True)) == {"shop/sums.py": "deleted"}
        assert statuses(work_of(other, staged=True)) == {}


def test_the_stored_map_is_left_as_it_is_until_head_moves(repo):
    repo.commit(PROJECT)
    repo.run("map")
    stored = repo.root / ".brownfield/graph.db"
    before = stored.read_bytes()
    repo.write({"shop/sums.py": None, "shop/new.py": "x = 1\n"})
    assert assert_equals_its_commit(repo)["broken_imports"] and stored.read_bytes() == before
    work_of(repo.write({"shop/cart.py": ""}))
    assert repo.run("score", "shop/new.py", "--no-refresh").code == 0


@pytest.mark.parametrize("edits_mapped", [0, 1, 2])
def test_it_makes_no_difference_when_the_map_was_made(repo, edits_mapped):
    repo.commit(PROJECT)
    edits = [{"shop/sums.py": LIBRARY.replace("def total", "def added")}, {"shop/cart.py": None}, {}]
    for number, edit in enumerate(edits):
        if number == edits_mapped:
            repo.run("map")
        repo.write(edit)
    assert [each["path"] for each in assert_equals_its_commit(repo)["broken_imports"]] == ["tests/test_cart.py"]


def test_checks_and_updates_at_once_take_turns(repo):
    repo.commit(PROJECT)
    repo.run("map")
    repo.write({"shop/sums.py": None})
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(repo.spawn, ["check", "map", "check"]))
    assert [result.code for result in results] == [1, 0, 1] and results[0].out == results[2].out


def edit_at_random(repo, chance):
    paths = sorted(str(path.relative_to(repo.root)) for path in repo.root.glob("[st]*/*.py"))
    path, new_path = chance.choice(paths), f"shop/part_{chance.randrange(4)}.py"
    text = (repo.root / path).read_text()
    edits = [
        {path: None} if len(paths) > 2 else {},
        {path: None} | {new_path: text},
        {path: text.replace("total(items):", "total(items, start):")},
        {path: text.replace("def ", "def old_", 1)},
        {path: text + f"\nlimit = {chance.randrange(9)}\n"},
        {path: text},
        {new_path: "from shop.cart import price\nfrom shop.sums import mean\n\nmean(price([]))\n"},
        {"README.md": f"# Shop {chance.randrange(9)}\n"},
    ]
    repo.write(chance.choice(edits))
    staging = [("add", "--all"), ("add", path), ("add", "-N", "."), ("rm", "--cached", path), ("reset",), ("status",)]
    repo.git(*chance.choice(staging), check=False)


@pytest.mark.parametrize("seed", range(8))
def test_any_work_gets_the_analysis_of_its_commit(repo, seed):
    chance = random.Random(seed)
    repo.commit(PROJECT)
    repo.git("checkout", "-q", "-b", "feature")
    for _ in range(3):
        if chance.random() < 0.5:
            repo.run("map")
        for _ in range(chance.randint(1, 4)):
            if chance.random() < 0.2:
                repo.json("cycles")  # which leaves a stored map of the tree as it is now
            edit_at_random(repo, chance)
        assert_equals_its_commit(repo, staged=chance.random() < 0.4, base=chance.choice([None, "main"]))
