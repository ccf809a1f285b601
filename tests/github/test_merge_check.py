"""Whose reviews count. test_action.py follows the check through a pull request's life."""

import json

import pytest

LOW, MEDIUM = {"README.md": "b\n"}, {"cart.py": "x = 3\n"}


@pytest.fixture
def check(repo, github):
    """Runs the check, and gives its state once the status, the exit code and the log are seen to agree."""

    def run(*options):
        result = repo.run("pr", 7, "--status", "--fail-on", "unapproved", "--log", "../log", *options)
        logged = json.loads((repo.root.parent / "log").read_text().splitlines()[-1])["action"]["merge_check"]
        assert (result.code, logged["state"]) == (0 if github.check() == "success" else 1, github.check()), result.err
        return github.check()

    return run


@pytest.mark.parametrize(
    ("reviews", "state"),
    [
        ("b:APPROVED", "success"),
        ("a:APPROVED", "pending"),
        ("Author-A:APPROVED helper[bot]:APPROVED release-bot:APPROVED :APPROVED", "pending"),
        ("reader:APPROVED stranger:APPROVED", "pending"),
        ("admin:APPROVED reader:CHANGES_REQUESTED helper[bot]:CHANGES_REQUESTED", "success"),
        ("b:APPROVED b:COMMENTED b:PENDING", "success"),
        ("b:APPROVED b:DISMISSED", "pending"),
        ("b:APPROVED c:CHANGES_REQUESTED c:COMMENTED", "failure"),
        ("b:APPROVED c:DISMISSED", "success"),
        ("b:CHANGES_REQUESTED b:APPROVED", "success"),
    ],
)
def test_which_reviews_give_the_second_approval(github, push, check, reviews, state):
    push(MEDIUM)
    github.permissions = {"reader": "read", "stranger": None, "admin": "admin"}
    github.review("a")
    for review in reviews.split():
        login, _, decision = review.partition(":")
        github.review(login or None, decision)
    assert check() == state


def test_reviews_count_from_every_page_in_the_order_of_submission(github, push, check):
    push(MEDIUM)
    begun_first = github.review("b", "CHANGES_REQUESTED")
    for _ in range(210):
        github.review("c", "COMMENTED")
    github.review("a")
    github.review("b")
    assert check() == "success"
    begun_first["submitted_at"] = "2025-01-01T00:00:00Z"
    assert check() == "failure"


def test_a_posted_raise_needs_approvals_too(repo, github, push, check):
    push(LOW)
    assert check() == "success"
    repo.json("pr", 7, "--post", "--raise", "architecture=medium:Outside opinion")
    assert check() == "pending"


def test_a_pass_against_one_base_opens_no_other(github, push, check):
    main, github.base, github.base_branch = github.base, push(MEDIUM), "stack/part-one"
    push(LOW)
    assert check() == "success"
    github.base, github.base_branch = main, "main"
    assert github.check() is None
    assert check() == "pending"


@pytest.mark.parametrize("call", ["GET reviews", "GET permission", "GET comments"])
def test_what_cannot_be_read_is_never_a_pass(repo, github, push, check, call):
    push(MEDIUM)
    github.review("a")
    github.review("b")
    assert check() == "success"
    github.failures[call] = 502
    assert (repo.run("pr", 7, "--status").code, github.check()) == (2, "error")


def test_the_gate_alone_writes_nothing(repo, github, push):
    push(MEDIUM)
    result = repo.run("pr", 7, "--fail-on", "unapproved")
    assert (result.code, github.writes) == (1, [])
    assert "0 of 2 approvals" in result.err


def test_a_refused_status_names_its_permission(repo, github, push):
    push(LOW)
    github.is_read_only = True
    result = repo.run("pr", 7, "--status")
    assert result.code == 2 and "`statuses: write`" in result.err
