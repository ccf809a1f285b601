import json

import pytest

from tests.support.repo import Repo

B, C, D = (f"Author {letter} <1+author-{letter.lower()}@users.noreply.github.com>" for letter in "BCD")


@pytest.fixture
def route(repo):
    """Commits `files` on a branch as Author A, and gives the routing of all that the branch holds."""

    def make(files, *options, **commit):
        repo.git("checkout", "-q", "-B", "feature")
        repo.commit(files, **commit)
        result = repo.run("pr", "main", "--format", "routing", *options)
        assert result.code == 0, result
        return result.json

    return make


def edit(repo, path, *authors, days_later=1):
    for author in authors:
        repo.commit({path: f"x = {repo.clock}\n"}, author=author, days_later=days_later)


def primary(routing):
    return [each["reviewer"] for each in routing["reviewer_recommendations"]["primary_reviewers"]]


def everyone(routing):
    return primary(routing) + [each["reviewer"] for each in routing["reviewer_recommendations"]["optional_reviewers"]]


def warns(routing, *words):
    return any(all(word in warning for word in words) for warning in routing["warnings"])


def test_recent_work_on_the_changed_files_ranks_first(repo, route):
    edit(repo, "a.py", B, B, B)
    edit(repo, "other.py", B, D, days_later=400)
    edit(repo, "other.py", B)
    edit(repo, "a.py", C, "Author E <e@example.com>", C)
    routing = route({"a.py": "x = 0\n"})
    assert primary(routing) == ["@author-c", "Author E <e@example.com>"]
    assert everyone(routing)[2:] == ["@author-b"]
    assert routing["reviewer_recommendations"]["primary_reviewers"][0]["reason"].startswith("2 commits")
    assert warns(routing, "no CODEOWNERS")
    assert "e@example.com" not in repo.run("pr", "main", "--format", "markdown").out


def test_never_the_author_a_bot_or_somebody_long_gone(repo, route):
    owners = "* @author-b @author-a2 a@example.com @renovate-bot @org/bot-team @never-committed"
    repo.commit({"CODEOWNERS": owners, ".mailmap": "Author A <a@example.com> <old@example.com>"})
    edit(repo, "a.py", B)
    edit(repo, "a.py", "dependabot[bot] <49+dependabot[bot]@users.noreply.github.com>", "Old <old@example.com>")
    edit(repo, "a.py", "Author A <2+author-a2@users.noreply.github.com>", C, days_later=100)
    # Author B is gone as of the head, though not as of the base.
    assert sorted(everyone(route({"a.py": ""}, days_later=200))) == ["@author-c", "@never-committed", "@org/bot-team"]


@pytest.mark.parametrize("options", [(), ("--author", "@author-a")])
def test_never_a_co_author(repo, route, options):
    repo.commit({"CODEOWNERS": "* @kexample @author-d"})
    edit(repo, "a.py", B, C, "Author E <e@example.com>")
    trailers = f"Co-authored-by: {B}\r\nco-authored-by: Kit Example <kit@example.com>\nCo-Authored-By: Author E\n"
    routing = route({"a.py": ""}, *options, message=f"Empty it\n\nAs {C} asked.\n\n{trailers}")
    assert sorted(everyone(routing)) == ["@author-c", "@author-d"]


def test_an_owner_who_seems_to_be_the_author_is_left_out(repo, route):
    repo.commit({"CODEOWNERS": "* @aauthor @a-author @another-author"}, author="A Author <x@example.com>")
    assert everyone(route({"a.py": ""}, author="A Author <x@example.com>")) == ["@another-author"]


def test_a_commit_on_the_base_since_the_branch_counts_as_activity(repo, route):
    edit(repo, "a.py", B)
    repo.git("branch", "feature")
    edit(repo, "other.py", B, days_later=400)
    repo.git("checkout", "-q", "feature")
    assert everyone(route({"a.py": ""})) == ["@author-b"]


@pytest.mark.parametrize("author", ["author-b", "@Author-B", "Author B", "b@example.com", "B <b@example.com>"])
def test_the_author_option(repo, route, author):
    edit(repo, "a.py", B, "Author B <b@example.com>", C)
    assert everyone(route({"a.py": ""}, "--author", author)) == ["@author-c"]


def test_handles_come_only_from_no_reply_addresses_and_the_team(repo, route):
    settings = "[review.handles]\n'E@example.com' = 'handle-e'"
    repo.commit({"brownfield.toml": settings, "CODEOWNERS": "* e@example.com @owner-f h@example.com"})
    edit(repo, "a.py", "Author E <e@example.com>", "Author F <owner-f@example.com>", "Sam <sam@example.com>")
    edit(repo, "a.py", "Sam <9+sam@users.noreply.github.com>", "Author G <12-g.g@users.noreply.gitlab.com>")
    repo.write({"../load.json": '{"Sam": 0, "@unknown": 1}', "../experts.json": "{}"})
    routing = route({"a.py": "", "auth.py": ""}, "--workload", "../load.json", "--expertise", "../experts.json")
    assert sorted(everyone(routing)) == [
        *("@g.g", "@handle-e", "@owner-f", "@sam", "Sam <sam@example.com>", "h@example.com")
    ]


def test_every_owned_path_gets_an_owner_and_the_rules_are_the_bases(repo, route):
    repo.commit({"CODEOWNERS": "/docs/a/ @x @both\n/docs/b/ @y @both\n/docs/c/ @z\n/lib/ @far\n/bad nobody"})
    routing = route({f"docs/{name}/a.md": "a\n" for name in ("a", "b", "c", "c2")})
    assert (primary(routing), routing["reviewer_recommendations"]["required_approvals"]) == (["@both", "@z"], 1)
    assert warns(routing, "docs/c2/a.md", "nearest is `@z`") and warns(routing, "invalid line", "5")
    assert "@me" not in everyone(route({"CODEOWNERS": "* @me"}))


def test_gitlab_sections_each_get_their_approvals(repo, route):
    repo.commit({".gitlab/CODEOWNERS": "[One][2] @x @y @z\n*.md\n^[Two] @optional\n*.md"})
    routing = route({"a.md": "a\n"})
    assert (primary(routing), everyone(routing)[2:]) == (["@x", "@y"], ["@z", "@optional"])


def test_a_required_reviewer_is_primary_however_busy(repo, route):
    rules = "[review.required-reviewers]\n'legal/' = ['a@example.com', '@counsel']\n'*.txt' = ['a@example.com']"
    repo.commit({"brownfield.toml": rules, "legal/terms.md": "a\n"}, author=B)
    repo.write({"../load.json": '{"counsel": 40}'})
    routing = route({"legal/terms.md": None, "terms.md": "a\n", "docs/a.txt": ""}, "--workload", "../load.json")
    assert primary(routing) == ["@counsel"]
    assert routing["reviewer_recommendations"]["primary_reviewers"][0]["workload_note"] == "40 open reviews."
    assert warns(routing, "No required reviewer", "docs/a.txt", "is the author")


def test_expertise_and_workload(repo, route):
    edit(repo, "src/a.py", B, B, C)
    repo.write(
        {"../load.json": b'\xef\xbb\xbf{"AUTHOR-B": 12}', "../experts.json": '{"src/**": ["expert"], "x": ["no"]}'}
    )
    routing = route({"src/a.py": ""}, "--workload", "../load.json", "--expertise", "../experts.json")
    assert everyone(routing) == ["@expert", "@author-c", "@author-b"]


@pytest.mark.parametrize("option", ["--expertise", "--workload"])
@pytest.mark.parametrize("text", [None, "", "[]", '{"a": -1}', '{"a": 1, "a": 2}', '{"@": [""]}', "[" * 100_000])
def test_a_bad_file_is_named(repo, option, text):
    repo.commit({} if text is None else {"in.json": text})
    result = repo.run("pr", "main", option, "in.json", "--format", "routing")
    assert result.code == 2 and "in.json" in result.json["error"]


def test_a_new_file_goes_to_those_who_work_nearest(repo, route):
    edit(repo, "shop/cart/a.py", B)
    edit(repo, "other/a.py", C)
    routing = route({"shop/new/b.py": "x = 1\n"})
    assert everyone(routing) == ["@author-b"]
    assert warns(routing, "no history") and warns(routing, "2 approvals", "1 reviewer")


def test_a_bare_diff_without_a_repository(tmp_path):
    folder = Repo(tmp_path / "plain", git=False).write({"a.diff": "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x\n+y\n"})
    routing = folder.run("pr", "--diff", "a.diff", "--format", "routing").json
    assert everyone(routing) == [] and warns(routing, "no history") and warns(routing, "CODEOWNERS")


@pytest.mark.parametrize(
    ("setting", "level", "evidence"),
    [
        ("", "low", "3 lines in 1 file"),
        ("high-risk-paths = ['legal/']\nmedium-risk-paths = ['*.md']", "high", "legal/a.md"),
        ("medium-risk-paths = ['*.md']", "medium", "legal/a.md"),
        ("high-risk-file-lines = 4\nmedium-risk-file-lines = 3", "medium", "(3 lines)"),
        ("high-risk-file-lines = 3", "high", "(3 lines)"),
        ("high-risk-patterns = ['^wa.ve$']", "high", "legal/a.md:3"),
        ("high-risk-patterns = ['kept']\nmedium-risk-patterns = ['(?i)WAIVE']", "medium", "legal/a.md:3"),
    ],
)
def test_the_teams_thresholds_raise_the_verdict(repo, route, setting, level, evidence):
    repo.commit({"brownfield.toml": f"[review]\ntriage-lines = 2\n{setting}", "legal/a.md": "kept\n"})
    routing = route({"legal/a.md": b"kept\none\nwaive\r\nthree\n"})
    risk, total = routing["risk_assessment"], repo.json("pr", "main")["assessment"]["score"]
    approvals, least, most = {"low": (1, 0, 30), "medium": (2, 31, 60), "high": (3, 61, 100)}[level]
    assert (risk["risk_level"], risk["risk_score"]) == (level, int(least + total * (most - least) / 100 + 0.5))
    assert routing["reviewer_recommendations"]["required_approvals"] == approvals
    assert evidence in risk["risk_factors"][0]["evidence"] and warns(routing, "human triage")
    assert repo.run("pr", "main", "--fail-on", "medium").code == (level != "low")


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("high-risk-path = []", "high-risk-paths"),
        ("high-risk-patterns = ['(']", "not a regular expression"),
        ("triage-lines = 0", "triage-lines"),
        ("handles = {'@a' = 'a@example.com'}", '"address" = "@handle"'),
        ("required-reviewers = {'*' = []}", "required-reviewers"),
    ],
)
def test_bad_settings(repo, setting, said):
    repo.commit({"brownfield.toml": f"[review]\n{setting}"})
    result = repo.run("pr", "main")
    assert result.code == 2 and said in result.err


def test_the_log_gains_a_line_for_each_run(repo, route):
    base = repo.commit({"a.py": ""})
    route({"auth.py": ""}, "--log", "../log")
    repo.run("pr", "main", "--format", "points", "--log", "../log", env={"SOURCE_DATE_EPOCH": "86400"})
    first, second = map(json.loads, (repo.root.parent / "log").read_text().splitlines())
    assert first["commits"] == {"base": base, "merge_base": base, "head": repo.git("rev-parse", "HEAD")}
    assert (second["time"], second["result"]["verdict"]) == ("1970-01-02T00:00:00Z", "high")
    assert repo.run("pr", "main", "--log", "missing/log").code == 2


def test_a_bot_among_the_owners_leaves_the_others_standing(repo):
    repo.commit({".github/CODEOWNERS": "* @dependabot[bot] @owner-a\n"})
    repo.git("checkout", "-q", "-b", "feature")
    repo.commit({"cart.py": "total = 1\n"})
    reviewers = repo.json("pr", "main")["routing"]["reviewer_recommendations"]
    assert [each["reviewer"] for each in reviewers["primary_reviewers"] + reviewers["optional_reviewers"]] == [
        "@owner-a"
    ]
