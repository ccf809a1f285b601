import os
import subprocess

import pytest

from brownfield.change.reading.patch import read_patch
from brownfield.errors import BrownfieldError
from tests.support.changes import numbered, patch

ODD_NAMES = ["a b/c b/d.txt", 'quo"te.txt', "tab\there.txt", "naïve.txt", "trailing .txt"]


def summary(data):
    return {file.path: (file.status, file.added, file.removed) for file in read_patch(data)[0]}


def git_bytes(repo, *arguments):
    return subprocess.run(["git", *arguments], cwd=repo.root, capture_output=True, check=True).stdout


@pytest.fixture
def every_kind(repo):
    """Gives what a diff from main to the head must be read as."""
    repo.write({"old.py": numbered(20), "kept.py": numbered(20, "kept"), "run.sh": "true\n", "link": "text\n"})
    repo.write({"q.sql": "-- a\n-- b\nSELECT 1;", "dos.txt": b"a\r\nb\x0cc\r\n", "gone.png": b"\0gone"})
    repo.commit(dict.fromkeys(ODD_NAMES, "one\n"))
    repo.git("checkout", "-q", "-b", "feature")
    repo.write({"old.py": None, "link": None, "gone.png": None, "new name.py": numbered(21), "empty": ""})
    repo.write({"q.sql": "++ c\nSELECT 2;", "dos.txt": b"a\r\nb\x0cd\r\n", "logo.png": b"\0\1\2"})
    repo.write({os.fsdecode(b"caf\xe9.txt"): "x\n", **dict.fromkeys(ODD_NAMES, "two\n")})
    (repo.root / "run.sh").chmod(0o755)
    (repo.root / "link").symlink_to("kept.py")
    (repo.root / "library").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},library")
    repo.commit(message="Change all\n\ndiff --git a/ghost b/ghost\n--- a/ghost\n+++ b/ghost\n@@ -1,9 +1,9 @@\n-a\n+b")
    return {
        **dict.fromkeys([*ODD_NAMES, "dos.txt", "link"], ("modified", 1, 1)),
        **dict.fromkeys(["empty", "logo.png"], ("added", 0, 0)),
        **dict.fromkeys(["caf\\xe9.txt", "library"], ("added", 1, 0)),
        "gone.png": ("deleted", 0, 0),
        "new name.py": ("renamed", 1, 0),
        "q.sql": ("modified", 2, 3),
        "run.sh": ("modified", 0, 0),
    }


def test_every_kind_of_entry_however_git_prints_it(repo, every_kind):
    files = repo.json("pr", "main")["files"]
    assert {file["path"]: (file["status"], file["added"], file["removed"]) for file in files} == every_kind
    for command in (
        ["diff", "main"],
        ["diff", "main", "-U0", "--binary"],
        ["diff", "main", "--no-prefix"],
        ["diff", "main", "--color=always"],
        ["diff", "main", "--src-prefix=before/", "--dst-prefix=x/"],
        ["-c", "core.quotePath=false", "-c", "diff.mnemonicPrefix=true", "diff", "main"],
        ["format-patch", "--stdout", "main"],
        ["show", "--stat", "--patch"],
    ):
        printed = git_bytes(repo, *command)
        assert summary(printed) == every_kind, command
        assert summary(b"\xef\xbb\xbf" + printed.replace(b"\n", b"\r\n")) == every_kind, command


def test_a_copy_leaves_its_original(repo):
    repo.commit({"a.py": numbered(20)})
    repo.commit({"b.py": numbered(21)})
    assert summary(git_bytes(repo, "show", "--find-copies-harder")) == {"b.py": ("copied", 1, 0)}


def test_a_series_of_mails_counts_each_file_once(repo):
    repo.commit({"a.py": "a\n"})
    repo.commit({"a.py": "b\n"}, author="Author Ä <b@example.com>")
    repo.commit({"a.py": "c\n"}, "Again\n\nCo-authored-by: Claude <noreply@anthropic.com>")
    files, commits = read_patch(git_bytes(repo, "format-patch", "--stdout", "-2"))
    assert [(file.path, file.added, file.removed) for file in files] == [("a.py", 2, 2)]
    assert [commit.author_name for commit in commits] == ["Author Ä", "Author A"]
    assert "Co-authored-by" in commits[1].message


def test_plain_diff_of_two_folders():
    data = (
        b"diff -ruN old/a.py new/a.py\n--- old/a.py\t2024-01-01 00:00:00\n+++ new/a.py\t1970-01-01 00:00:00 +0000\n"
        b"@@ -1 +0,0 @@\n-x\nBinary files old/b.png and new/b.png differ\n"
    )
    assert summary(data) == {"a.py": ("deleted", 0, 1), "b.png": ("modified", 0, 0)}


@pytest.mark.parametrize(
    "text",
    [
        "fatal: bad revision\n",
        '{"message": "Not Found"}',
        "--- a title\n+++ not a hunk\n",
        "diff --git a/x b/x\n",
        patch("a.py", numbered(5))[:-15],
        patch("a.py", numbered(5)) + "+one more\n",
        patch("a.py", "x\n") + "Only in old: b.py\n",
        "diff --cc a.py\n--- a/a.py\n+++ b/a.py\n@@@ -1 -1 +1 @@@\n",
    ],
)
def test_what_is_not_a_whole_diff_is_refused(text):
    with pytest.raises(BrownfieldError):
        read_patch(text.encode())


def test_a_diff_of_too_many_lines_is_refused():
    with pytest.raises(BrownfieldError, match="over 4,000,000 lines"):
        read_patch(b"--- a/a\n+++ b/a\n@@ -0,0 +1,4000000 @@\n" + b"+\n" * 4_000_000)


def test_a_nul_byte_does_not_hide_lines_of_code(change):
    assert change({"a.py": "x = 1\n"}, {"a.py": "# \0\n" + numbered(59) + "x = 1\n"})["points"]["lines_changed"] == 60


def test_an_empty_diff_scores_nothing(change, repo):
    analysis = change({"a.py": "x = 1\n"}, {})
    assert (analysis["verdict"], analysis["points"]["score"], analysis["assessment"]["score"]) == ("low", 0, 0)
    assert repo.spawn("pr", "--diff", "-", "--format", "points").json == analysis["points"]


def test_a_submodule_that_git_shows_as_a_log_is_still_a_change():
    files, _ = read_patch(
        b"Submodule lib/a b 1111111..2222222:\n  > Add a thing\nSubmodule c 0000000...3333333 (new submodule)\n"
    )
    assert [(file.path, file.is_submodule) for file in files] == [("c", True), ("lib/a b", True)]
