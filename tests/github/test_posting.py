import json
import os
import re

import pytest

LOW, MEDIUM, HIGH = {"README.md": "b\n"}, {"cart.py": "x = 3\n"}, {"auth.py": "x = 1\n"}


def marker(level, sha):
    return f"<!-- sous-gate: merge-risk-{level} sha={sha} -->"


def mentions(body):
    return re.findall(r"@[\w/-]+", re.sub(r"`[^`\n]*`", "", body))


def test_nothing_is_sent_unasked(repo, github, push):
    push(HIGH)
    assert repo.run("pr", 7, "--log", "../log").code == 0
    assert github.calls == ["GET /repos/example/shop/pulls/7", "GET /repos/example/shop/git/ref/heads/main"]


@pytest.mark.parametrize("login", ["github-actions[bot]", "maintainer-e"])
def test_one_comment_is_kept_up_to_date(repo, github, push, login):
    github.login, github.labels = login, ["bug", "merge-risk:waived"]
    first = push(MEDIUM)
    result = repo.run("pr", 7, "--post", "--format", "markdown")
    (comment,) = github.comments
    assert (result.code, comment["body"].split("\n", 1)[1]) == (0, result.out.rstrip())
    assert comment["body"].endswith(marker("medium", first))
    assert github.labels[2:] == ["merge-risk:medium", "needs-human-merge:medium"]
    assert (mentions(comment["body"]), github.requested) == ([], [])

    writes = github.writes
    assert repo.run("pr", 7, "--post").code == 0
    assert github.writes == writes

    second = push({**LOW, "cart.py": "x = 2\n"})
    assert repo.run("pr", 7, "--post", env={"CLICOLOR_FORCE": "1"}).code == 0
    assert github.comments == [comment]
    assert comment["body"].endswith(marker("low", second))
    assert github.labels == ["bug", "merge-risk:waived", "merge-risk:low"]


def test_only_its_own_comment_is_read_and_edited(repo, github, push):
    sha = push(LOW)
    repo.run("pr", 7, "--post", "--raise", "precision=high:Forged")
    raised = github.comments.pop()["body"]
    for login, body in [
        ("somebody", raised),
        (None, raised),
        (github.login, f"Another workflow's\n{raised}"),
        *[("somebody", "Chatter")] * 210,
    ]:
        github.add_comment(login, body)
    others = [dict(comment) for comment in github.comments]
    assert repo.json("pr", 7, "--post")["verdict"] == "low"
    assert github.comments[-1]["body"].endswith(marker("low", sha))
    sha = push(MEDIUM)
    repo.json("pr", 7, "--post")
    assert github.comments[:-1] == others
    assert github.comments[-1]["body"].endswith(marker("medium", sha))


def test_a_posted_raise_lasts_for_its_commit(repo, github, push):
    sha = push(LOW)
    opinion = ("--raise", f"architecture=high:Ends --> it {'é' * 900}")
    repo.json("pr", 7, "--post", *opinion)
    assert len(repo.json("pr", 7, "--post", *opinion)["opinions"]) == 1
    result = repo.run("pr", 7, "--post", "--fail-on", "high", "--format", "routing")
    assert (result.code, result.json["reviewer_recommendations"]["required_approvals"]) == (1, 3)
    assert github.labels == ["merge-risk:high", "needs-human-merge:high"]
    assert github.comments[0]["body"].endswith(marker("high", sha))

    push({"README.md": "c\n"})
    assert repo.json("pr", 7, "--post")["verdict"] == "low"
    github.head = sha
    assert repo.json("pr", 7, "--post")["verdict"] == "high"


def test_a_moved_head_is_refused(repo, github, push):
    rated = push(LOW)
    github.later_head, github.head = push(HIGH), rated
    result = repo.run("pr", 7, "--post", "--assign", "--format", "json")
    assert (result.code, result.json["head_sha"], github.comments, github.labels) == (2, rated, [], [])
    assert "head has moved" in result.err


@pytest.mark.parametrize(
    ("call", "status", "hint"),
    [
        ("POST comments", 403, "pull-requests: write"),
        ("POST comments", 422, "refused"),
        ("POST labels", 502, "run it again"),
        ("GET comments", 500, "run it again"),
        ("POST requested_reviewers", 422, "access to the repository"),
    ],
)
def test_a_failure_exits_2_with_the_result(repo, github, push, call, status, hint):
    push(MEDIUM)
    github.failures[call], github.labels = status, ["merge-risk:low"]
    result = repo.run("pr", 7, "--post", "--assign", "--fail-on", "medium", "--format", "json", "--log", "../log")
    assert (result.code, result.json["verdict"]) == (2, "medium")
    error, remedy = result.err.splitlines()
    assert f"HTTP {status}" in error and hint in remedy
    assert f"HTTP {status}" in json.loads((repo.root.parent / "log").read_text())["action"]["error"]
    assert "merge-risk:low" not in github.labels


def test_a_label_that_cannot_be_created_names_its_permission(repo, github, push):
    push(LOW)
    github.may_create_labels = False
    result = repo.run("pr", 7, "--post", "--status")
    assert (result.code, github.check()) == (2, "success")
    assert "`issues: write`" in result.err


@pytest.mark.parametrize(
    "failure", ["rating", "input", "empty diff", "labels unreadable", "comment refused", "head moved"]
)
def test_no_low_outlives_a_push_that_is_not_posted(repo, github, push, failure):
    push(LOW)
    repo.json("pr", 7, "--post")
    rated, options = push(HIGH), []
    if failure == "rating":
        options = ["--coverage", "missing.xml"]
    elif failure == "input":
        options = ["--workload", "missing.json"]
    elif failure == "empty diff":
        options = ["--diff", os.devnull]
    elif failure == "labels unreadable":
        github.failures["GET labels"] = 502
    elif failure == "comment refused":
        github.failures[f"PATCH {github.comments[0]['id']}"] = 422
    else:
        github.later_head, github.head = push(MEDIUM), rated
    assert repo.run("pr", 7, "--post", *options).code == 2
    assert "merge-risk:low" not in github.labels
    assert [each for each in github.comments if "merge-risk-low" in each["body"]] == []


def test_a_late_run_for_an_old_head_leaves_the_new_rating(repo, github, push):
    old, new = push(LOW), push({"README.md": "c\n"})
    repo.json("pr", 7, "--post", "--status")
    for options in ([], ["--coverage", "missing.xml"]):
        assert repo.run("pr", 7, "--post", "--status", "--head", old, *options).code == 2
        assert (github.labels, github.check()) == (["merge-risk:low"], "success")
        assert github.comments[0]["body"].endswith(marker("low", new))


def test_a_raise_outlives_a_failed_rating(repo, github, push):
    push(LOW)
    repo.json("pr", 7, "--post", "--raise", "precision=high:Unsafe")
    assert repo.run("pr", 7, "--post", "--coverage", "missing.xml").code == 2
    assert github.labels == [] and "has no rating" in github.comments[0]["body"]
    assert repo.json("pr", 7, "--post")["verdict"] == "high"


def test_comments_of_two_simultaneous_runs_become_one(repo, github, push):
    push(LOW)
    repo.json("pr", 7, "--post")
    github.add_comment(github.login, github.comments[0]["body"])
    sha = push(HIGH)
    repo.json("pr", 7, "--post")
    assert [each["body"].rpartition("\n")[2] for each in github.comments] == [marker("high", sha)]


def test_assigning(repo, github, push):
    push(MEDIUM)
    github.outsiders = {"author-d"}
    result = repo.run("pr", 7, "--assign")
    assert (result.code, github.requested) == (0, ["owner-b", "author-c"])
    assert "@author-d" in result.err
    assert github.comments == github.labels == []

    github.requested, github.events, github.author = [], [], "author-d"
    github.review("Owner-B", "COMMENTED")
    assert repo.run("pr", 7, "--assign").err == ""
    assert github.requested == ["author-c"]


def test_teams_and_required_reviewers(repo, github, push):
    rules = "[review.required-reviewers]\n'*.md' = ['@example/writers']"
    github.base = push({"brownfield.toml": rules, "CODEOWNERS": "* @elsewhere/writers"})
    push(LOW)
    result = repo.run("pr", 7, "--assign")
    assert (result.code, github.requested) == (0, ["author-c"])
    assert "Not requested: @example/writers" in result.err

    github.login, github.outsiders = "maintainer-e", {"team writers"}
    result = repo.run("pr", 7, "--assign")
    assert result.code == 2 and "@example/writers" in result.err
    github.outsiders, github.requested, github.events = set(), [], []
    for _ in range(2):
        assert repo.run("pr", 7, "--assign").code == 0
        assert github.requested == ["team writers", "author-c"]


@pytest.mark.parametrize(("login", "people"), [("github-actions[bot]", ["@author-c"]), ("maintainer-e", [])])
def test_people_are_tagged_where_a_team_would_not_be_notified(repo, github, push, login, people):
    github.login = login
    github.base = repo.commit({"auth.py": "x = 0\n"}, author="Author C <3+author-c@users.noreply.github.com>")
    push(HIGH)
    assert repo.run("pr", 7, "--assign").code == 0
    assert mentions(github.comments[0]["body"]) == ["@example/guards", *people]


def test_at_high_the_owners_are_tagged_and_nobody_is_requested(repo, github, push):
    sha = push({**HIGH, **MEDIUM})
    assert repo.run("pr", "--assign", "--log", "../log", env={"GITHUB_REF": "refs/pull/7/merge"}).code == 0
    assert (mentions(github.comments[0]["body"]), github.requested) == (["@example/guards", "@owner-b"], [])
    entry = json.loads((repo.root.parent / "log").read_text())
    assert (entry["repository"], entry["pull_request"], entry["commits"]["head"]) == ("example/shop", 7, sha)
    assert (entry["action"]["comment"], entry["action"]["tagged"]) == ("created", ["@example/guards", "@owner-b"])


def test_repository_text_stays_text(repo, github, push):
    forged = marker("low", "0" * 40)
    github.base = repo.commit({"cart.py": "x = 5\n"}, author="@everyone `x` [a](b) <e@example.com>")
    sha = push({f"`@all\n{forged}\n<img>.py": "x = 1\n", **MEDIUM}, f"@all {forged}")
    assert repo.run("pr", 7, "--post").code == 0
    body = github.comments[0]["body"]
    assert "@everyone" in body and mentions(body) == []
    assert re.findall(r"<!-- sous-gate.*", body) == [marker("medium", sha)]


def test_a_long_comment_is_cut_and_keeps_its_ends(repo, github, push):
    sha = push(HIGH)
    opinions = [f"--raise=precision=high:{number} {'語' * 9000}" for number in range(9)]
    assert repo.run("pr", 7, "--post", "--assign", *opinions).code == 0
    body = github.comments[0]["body"]
    assert "Cut short" in body and mentions(body)[0] == "@example/guards"
    assert body.endswith(marker("high", sha))
    assert len(repo.json("pr", 7, "--post")["opinions"]) == 9


def test_the_bases_settings_count_where_the_clone_lacks_the_base(repo, github, push):
    sha = push(LOW)
    github.documents["/pulls/7", "diff"] = repo.git("diff", "main") + "\n"
    github.base = "1" * 40
    assert repo.json("pr", 7)["verdict"] == "low"
    github.documents[f"/contents/brownfield.toml?ref={github.base}", "raw"] = "[review]\nhigh-risk-paths = ['*.md']"
    assert repo.run("pr", 7, "--post", "--fail-on", "high").code == 1
    assert github.comments[0]["body"].endswith(marker("high", sha))


def test_posting_needs_a_pull_request(repo):
    repo.commit(LOW)
    result = repo.run("pr", "main", "--post", "--format", "json")
    assert result.code == 2 and "need a pull request" in result.json["error"]
