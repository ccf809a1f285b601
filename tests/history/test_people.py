"""The scorecard and reviewer routing tell people apart, and name them, in the same way."""


def _authors(repo, path):
    return [(author["name"], author["commits"]) for author in repo.json("score", path)["evidence"]["authors"]]


def test_a_person_has_one_name_everywhere(repo):
    repo.commit({"brownfield.toml": 'public-contracts = ["a.py"]\n'}, author="Kit-9 <kit@example.com>")
    repo.commit({"a.py": "x = 1\n"}, "Fix a crash", author="Kit-9 <kit@example.com>")
    base = repo.commit({"b.py": "import a\n"}, author="Kit_9 <kit@example.com>")
    evidence = repo.json("score", "a.py")["evidence"]
    assert [each["name"] for each in evidence["authors"] + evidence["dependents_authors"]] == ["Kit_9", "Kit_9"]
    assert evidence["latest_fixes"][0]["author"] == "Kit_9"
    repo.commit({"a.py": "x = 2\n"})
    found = repo.run("pr", "--base", base, "--format", "routing").json["reviewer_recommendations"]
    assert [each["name"] for each in found["primary_reviewers"]] == ["Kit_9"]


def test_a_commit_elsewhere_joins_two_signatures_until_it_is_undone(repo):
    repo.commit({"a.py": "x = 1\n"}, author="kit <home@example.com>")
    apart = repo.commit({"a.py": "x = 2\n"}, author="Kit Example <work@example.com>")
    assert _authors(repo, "a.py") == [("Kit Example", 1), ("kit", 1)]
    repo.commit({"b.py": ""}, author="Kit Example <home@example.com>")
    assert _authors(repo, "a.py") == [("Kit Example", 2)]
    repo.git("reset", "--hard", apart)
    assert _authors(repo, "a.py") == [("Kit Example", 1), ("kit", 1)]


def test_a_short_name_joins_nobody_but_a_listed_handle_does(repo):
    repo.commit({"a.py": "x = 1\n"}, author="Kit <one@example.com>")
    repo.commit({"a.py": "x = 2\n"}, author="Kit <two@example.com>")
    assert _authors(repo, "a.py") == [("Kit", 1), ("Kit", 1)]
    repo.write({"brownfield.toml": '[review.handles]\n"one@example.com" = "kit"\n"two@example.com" = "@kit"\n'})
    assert _authors(repo, "a.py") == [("Kit", 2)]


def test_a_short_name_that_is_a_known_handle_is_that_user(repo):
    for number, author in enumerate(
        ["Kit <1@example.com>", "kit <2@example.com>", "kit <kit@users.noreply.github.com>"]
    ):
        repo.commit({"a.py": f"x = {number}\n"}, author=author)
    assert _authors(repo, "a.py") == [("kit", 2), ("Kit", 1)]
