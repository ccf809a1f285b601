"""Which host, which base, and how a refusal is met, with the real `gh`."""

import time

import pytest

LOW = {"README.md": "b\n"}
ENTERPRISE = "code.example.com"


@pytest.fixture
def two_accounts(github, tmp_path, monkeypatch):
    """gh is logged in to github.com and to an Enterprise server, and only the remotes say which is meant."""
    monkeypatch.delenv("GH_REPO")
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "not-a-token")
    hosts = "".join(f"{host}:\n  user: somebody\n  oauth_token: not-a-token\n" for host in ("github.com", ENTERPRISE))
    (tmp_path / "gh/hosts.yml").write_text(hosts)


@pytest.mark.parametrize(
    ("remote", "host"),
    [
        (f"https://{ENTERPRISE}/example/shop.git", ENTERPRISE),
        (f"git@{ENTERPRISE}:example/shop.git", ENTERPRISE),
        ("git@github.com:example/shop.git", "api.github.com"),
    ],
)
def test_a_number_is_looked_up_on_the_remotes_host(repo, github, push, two_accounts, remote, host):
    push(LOW)
    repo.git("remote", "add", "origin", remote)
    assert repo.run("pr", 7, "--post").code == 0
    assert (github.hosts, github.labels) == ({host}, ["merge-risk:low"])


def test_the_host_in_gh_repo_counts(repo, github, push, two_accounts):
    push(LOW)
    assert repo.run("pr", 7, env={"GH_REPO": f"{ENTERPRISE}/example/shop"}).code == 0
    assert github.hosts == {ENTERPRISE}


def test_no_request_goes_to_a_host_that_gh_does_not_know(repo, github, push, two_accounts):
    push(LOW)
    repo.git("remote", "add", "origin", "https://elsewhere.example.com/example/shop.git")
    result = repo.run("pr", 7)
    assert (result.code, github.hosts) == (2, set())
    assert "pull request's URL" in result.err


@pytest.fixture
def merged_main(repo, github, push):
    """A docs-only branch that has merged a risky commit of main, which the recorded base predates."""
    push(LOW)
    repo.git("checkout", "-q", "main")
    github.recorded_base, github.base = github.base, repo.commit({"auth.py": "x = 1\n"})
    repo.git("checkout", "-q", "feature")
    repo.git("merge", "--no-edit", "main")
    github.head = repo.git("rev-parse", "HEAD")


def test_the_base_is_the_tip_of_its_branch(repo, github, merged_main):
    analysis = repo.json("pr", 7)
    assert (analysis["verdict"], analysis["pull_request"]["base_sha"]) == ("low", github.base)


def test_a_tip_that_the_clone_lacks_still_gives_the_change_and_the_settings(repo, github, merged_main):
    github.merge_base, github.base = github.base, "1" * 40
    result = repo.run("pr", 7, "--format", "json")
    assert (result.json["verdict"], result.json["merge_base_sha"]) == ("low", github.merge_base)
    assert "git fetch" in result.err
    github.documents[f"/contents/brownfield.toml?ref={github.base}", "raw"] = "[review]\nhigh-risk-paths = ['*.md']"
    assert repo.json("pr", 7)["verdict"] == "high"


def test_a_merged_pull_request_keeps_its_change(repo, github, push):
    github.state, github.recorded_base = "closed", github.base
    github.base = push({"auth.py": "x = 1\n"})
    assert repo.json("pr", 7)["verdict"] == "high"


def test_a_diff_may_hold_an_escape_byte(repo, github, push):
    push({"README.md": "\x1b[31mred\x1b[0m\n"})
    github.documents["/pulls/7", "diff"] = repo.git("diff", "main") + "\n"
    github.head = "1" * 40
    assert [(file["path"], file["added"]) for file in repo.json("pr", 7)["files"]] == [("README.md", 1)]


def test_a_short_rate_limit_is_waited_out(repo, github, push):
    push(LOW)
    github.rate_limits = [(403, {"Retry-After": "0"}), (429, {"Retry-After": "0"})]
    result = repo.run("pr", 7, "--post")
    assert (result.code, github.labels) == (0, ["merge-risk:low"])
    assert "rate limit" in result.err


@pytest.mark.parametrize("is_hourly", [True, False])
def test_a_long_rate_limit_is_called_one(repo, github, push, is_hourly):
    push(LOW)
    hourly = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + 3000)}
    github.rate_limits = [(403, hourly)] if is_hourly else [(403, {"Retry-After": "0"})] * 3
    result = repo.run("pr", 7, "--format", "json")
    assert (result.code, github.calls) == (2, [])
    assert "rate limit" in result.json["error"] and "again in" in result.json["hint"]
