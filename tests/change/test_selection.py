import json
import os
import shutil
import sys

import pytest

from tests.support.changes import numbered, patch, rules
from tests.support.repo import Repo

# Stands in for `gh api`: it prints the file that the request names, or fails as gh does.
GH = """#!{python}
import os, sys
name = os.path.join({folder!r}, sys.argv[2].rpartition("/")[2] + (".diff" if "-H" in sys.argv else ".json"))
open(os.path.join({folder!r}, "calls"), "a").write(" ".join(sys.argv[1:]) + "\\n")
sys.stdout.write(open(name).read()) if os.path.exists(name) else sys.exit("gh: Not Found (HTTP 404)")
"""


@pytest.fixture
def branched(repo):
    """main has moved on since the feature left it."""
    repo.commit({"a.py": "x = 1\n"})
    repo.git("branch", "feature")
    repo.commit({"later.py": numbered(300)})
    repo.git("checkout", "-q", "feature")
    repo.commit({"a.py": "x = 2\n"})
    return repo


@pytest.fixture
def github(branched, tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "gh").write_text(GH.format(python=sys.executable, folder=str(folder)))
    (folder / "gh").chmod(0o755)
    ends = {side: {"sha": branched.git("rev-parse", name)} for side, name in (("base", "main"), ("head", "feature"))}
    (folder / "7.json").write_text(json.dumps({**ends, "user": {"login": "author-a"}}))
    (folder / "7.diff").write_text(branched.git("diff", "main...feature") + "\n")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


def clone(repo, *options):
    copy = Repo(repo.root.parent / "clone", git=False)
    copy.git("clone", "-q", *options, repo.root.as_uri(), ".")
    return copy


def refusal(repo, *arguments, **options):
    result = repo.run("pr", *arguments, "--format", "points", **options)
    assert (result.code, list(result.json)) == (2, ["error", "hint"])
    return f"{result.json['error']} {result.json['hint']}"


def test_each_way_to_name_the_change_runs_from_the_merge_base(branched):
    expected = branched.json("pr")
    assert [file["path"] for file in expected["files"]] == ["a.py"]
    for arguments in (["main"], ["main..."], ["main...feature"], ["main..feature"], ["--base=main", "--head=feature"]):
        assert branched.json("pr", *arguments) == expected


def test_the_default_base(branched):
    branched.git("update-ref", "refs/remotes/origin/release", "feature")
    assert branched.json("pr", env={"GITHUB_BASE_REF": "release"})["files"] == []
    assert "origin/gone" in refusal(branched, env={"GITHUB_BASE_REF": "gone"})
    branched.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release")
    assert branched.json("pr")["files"] == []


def test_the_default_base_may_be_master(branched):
    expected = branched.json("pr")
    branched.git("branch", "--move", "main", "master")
    assert branched.json("pr") == expected
    branched.git("update-ref", "refs/remotes/origin/master", "master")
    branched.git("branch", "--move", "master", "develop")
    assert branched.json("pr") == expected
    branched.git("update-ref", "-d", "refs/remotes/origin/master")
    assert "no default base" in refusal(branched)


@pytest.mark.parametrize("nothing", [b"", b"\r\n", "\r\n".encode("utf-16"), "".encode("utf-8-sig")])
def test_an_empty_diff_passes_no_gate(branched, nothing):
    branched.write({"change.diff": nothing})
    assert "diff is empty" in refusal(branched, "--diff", "change.diff", "--fail-on", "high")
    assert branched.run("pr", "--diff", "change.diff", "--format", "points").json["score"] == 0
    assert branched.run("pr", "HEAD", "--fail-on", "medium").code == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_files_as_powershell_saves_them(branched, encoding):
    files = {"change.diff": patch("naïve.py", "y = '上'\n", "x = 1\n"), "experts.json": '{"*.py": ["@expert"]}\n'}
    options = ("pr", "--diff", "change.diff", "--expertise", "experts.json")
    expected = branched.write(files).json(*options)
    branched.write({name: f"\ufeff{text}".replace("\n", "\r\n").encode(encoding) for name, text in files.items()})
    assert branched.json(*options) == expected


def test_a_change_that_cannot_be_had_is_an_error(branched, tmp_path):
    branched.git("update-ref", "refs/remotes/origin/release", "main")
    assert "`nowhere`, is an unknown revision" in refusal(branched, "nowhere")
    assert "Did you mean `origin/release`?" in refusal(branched, "release")
    assert "is empty" in refusal(branched, "--base", "")
    assert "named twice" in refusal(branched, "main", "--base", "main")
    assert "not a unified diff" in refusal(branched, "--diff", "a.py")
    assert "Cannot read" in refusal(branched, "--diff", "missing.diff")
    assert "not a git repository" in refusal(Repo(tmp_path / "plain", git=False))


def test_a_shallow_clone_with_no_merge_base(branched):
    message = refusal(clone(branched, "--depth=1", "--no-single-branch"), "origin/main")
    assert "no merge base" in message
    assert "fetch-depth: 0" in message


def test_a_partial_clone_downloads_nothing(branched):
    branched.git("config", "uploadpack.allowFilter", "true")
    assert "--filter" in refusal(clone(branched, "--filter=blob:none"), "origin/main")


def test_a_missing_gh(branched, tmp_path):
    (tmp_path / "only-git").mkdir()
    (tmp_path / "only-git/git").symlink_to(shutil.which("git"))
    assert "`gh`" in refusal(branched, "7", env={"PATH": str(tmp_path / "only-git")})


def test_a_pull_request_prefers_local_git(branched, github):
    branched.git("checkout", "-q", "main")
    analysis = branched.json("pr", "https://github.example/team/shop/pull/7/files")
    assert analysis["pull_request"]["author"] == "author-a"
    assert {**analysis, "pull_request": None} == branched.json("pr", "main...feature")
    assert (github / "calls").read_text() == "api repos/team/shop/pulls/7 --include --hostname github.example\n"
    assert "HTTP 404" in refusal(branched, "8")


def test_a_pull_request_in_a_shallow_checkout(branched, github):
    shallow = clone(branched, "--depth=1")
    assert shallow.run("pr", "7", "--format", "points").json == branched.json("pr")["points"]
    analysis = shallow.json("pr", "7")
    assert analysis["head_sha"] == branched.git("rev-parse", "feature")
    assert rules(analysis, "architecture") == {"no_graph": "medium"}


def test_a_bare_diff_has_dependents_but_no_marker_and_is_never_calm(repo):
    repo.commit({"a.py": "x = 1\n", "b.py": "import a\n"})
    repo.write({"change.diff": patch("a.py", "y = 1\n", "x = 1\n") + patch("test_a.py", "import a\n")})
    analysis = repo.json("pr", "--diff", "change.diff")
    assert (analysis["verdict"], analysis["head_sha"], analysis["dependents"]) == ("medium", None, ["b.py"])
    assert "sous-gate" not in repo.run("pr", "--diff", "change.diff", "--format", "markdown").out


def test_the_commits_do_not_vouch_for_a_diff_that_is_given(branched):
    branched.write({"change.diff": patch("a.py", "x = 3\n", "x = 2\n") + patch("test_a.py", "import a\n")})
    for options, head in ((["--base", "HEAD"], None), (["main...feature"], branched.git("rev-parse", "feature"))):
        analysis = branched.json("pr", "--diff", "change.diff", *options)
        assert (rules(analysis, "architecture"), analysis["head_sha"]) == ({"no_graph": "medium"}, head)


def test_github_actions_checks_out_something_other_than_the_head(branched, tmp_path):
    expected = branched.json("pr")
    (tmp_path / "event.json").write_text(json.dumps({"pull_request": {"head": {"sha": expected["head_sha"]}}}))
    branched.git("checkout", "-q", "--detach", "main")
    env = {"GITHUB_EVENT_PATH": str(tmp_path / "event.json"), "GITHUB_SHA": branched.git("rev-parse", "main")}
    assert branched.json("pr", env=env) == expected
    branched.git("merge", "--no-edit", "feature")
    assert branched.json("pr", env=env) == expected
