import pytest

from tests.support.repo import DAY, Repo

BODY = "".join(f"line_{number} = {number}\n" for number in range(20))
B = "Author B <b@example.com>"


def figures(repo, path, *names, env=None):
    card = repo.json("score", path, env=env or {"SOURCE_DATE_EPOCH": str(repo.clock)})
    return tuple(card[name] for name in names)


def authors(repo, path):
    return [(each["name"], each["commits"]) for each in repo.json("score", path)["evidence"]["authors"]]


def test_history_follows_renames(repo):
    repo.commit({"a.py": BODY})
    repo.commit({"a.py": BODY + "x = 1\n"}, "Fix a crash", days_later=10)
    repo.commit({"a.py": None, "b.py": BODY + "x = 1\n"}, "Fix the name", author=B)
    repo.commit({"b.py": None, "lib/c.py": BODY + "x = 2\n"})
    assert figures(repo, "lib/c.py", "commits", "bug_fixes", "age_days") == (4, 1, 12)
    assert authors(repo, "lib/c.py") == [("Author A", 3)]


def test_a_new_file_at_an_old_name_starts_afresh(repo):
    repo.commit({"a.py": BODY})
    repo.commit({"a.py": None, "b.py": BODY})
    repo.commit({"a.py": "from b import line_1\n"})
    assert figures(repo, "a.py", "commits") + figures(repo, "b.py", "commits") == (1, 2)


def test_both_halves_of_a_split_keep_the_history(repo):
    repo.commit({"a.py": BODY})
    repo.commit({"a.py": None, "b.py": BODY})
    repo.commit({"a.py": BODY[:100], "b.py": BODY[100:]})
    repo.commit({"b.py": BODY[120:]})
    assert figures(repo, "a.py", "commits") + figures(repo, "b.py", "commits") == (3, 4)


def test_a_branch_that_edits_the_old_name_counts(repo):
    repo.commit({"a.py": BODY})
    repo.git("switch", "-c", "side")
    repo.commit({"a.py": BODY + "x = 1\n"}, "Fix a leak")
    repo.git("switch", "main")
    repo.commit({"a.py": None, "b.py": BODY})
    repo.git("merge", "side", "-m", "Fix by merging")
    assert figures(repo, "b.py", "commits", "bug_fixes") == (3, 1)


def test_recent_fixes_count_from_today(repo):
    repo.commit({"a.py": "1"}, "Fix a crash")
    repo.commit({"a.py": "2"}, "Fix a leak", days_later=200)
    assert figures(repo, "a.py", "bug_fixes", "recent_bug_fixes") == (2, 1)
    later = {"SOURCE_DATE_EPOCH": str(repo.clock + 200 * DAY)}
    assert figures(repo, "a.py", "recent_bug_fixes", "age_days", env=later) == (0, 400)


def test_bulk_and_ignored_commits_count_but_give_no_credit(repo):
    repo.commit({"a.py": "1"})
    repo.commit({"a.py": "2"} | {f"m{n}.py": str(n) for n in range(20)}, "Fix a crash", author=B)
    sweep = repo.commit({"a.py": "3"}, "Fix a leak", author=B)
    assert figures(repo, "a.py", "commits", "bug_fixes") == (3, 1)
    repo.commit({".git-blame-ignore-revs": f"# Reformat\r\n{sweep}\r\n"})
    assert figures(repo, "a.py", "commits", "bug_fixes") == (3, 0)
    assert authors(repo, "a.py") == [("Author A", 1)]


def test_a_fix_must_touch_source(repo):
    repo.commit({"a.py": "1", "tests/test_a.py": "1"})
    repo.commit({"tests/test_a.py": "2"}, "Fix a crash")
    assert figures(repo, "tests/test_a.py", "commits", "bug_fixes") == (2, 0)


def test_own_fix_pattern(repo):
    repo.commit({"a.py": "1"}, "Fix a crash")
    repo.commit({"a.py": "2"}, "DEFECT-1 totals")
    repo.commit({"a.py": "3"}, "DEFECT-2 taxes")
    assert figures(repo, "a.py", "bug_fixes") == (1,)
    assert figures(repo.write({"brownfield.toml": "bug-fix-pattern = 'DEFECT-\\d'"}), "a.py", "bug_fixes") == (2,)


def test_mailmap_and_bots(repo):
    repo.commit({"a.py": "1"}, author="old <OLD@example.com>")
    repo.commit({"a.py": "2"}, author=B)
    repo.commit({"a.py": "3"}, author="dependabot[bot] <bot@example.com>")
    assert authors(repo, "a.py") == [("Author B", 1), ("old", 1)]
    repo.write({".mailmap": "# People\nAuthor B <b@example.com> <old@example.com>\n"})
    assert authors(repo, "a.py") == [("Author B", 2)]


def test_recent_work_weighs_more(repo):
    for number in range(3):
        repo.commit({"a.py": str(number)})
    repo.commit({"a.py": "new"}, author=B, days_later=3 * 365)
    first, second = repo.json("score", "a.py")["evidence"]["authors"]
    assert (first["name"], first["active"], second["active"]) == ("Author B", True, False)


def test_an_update_reads_only_new_commits(repo):
    first = repo.commit({"a.py": "1"})
    repo.commit({"a.py": "2"})
    repo.commit({"a.py": "3"})
    repo.run("map")
    tree = repo.git("rev-parse", f"{first}^{{tree}}")
    (repo.root / ".git/objects" / tree[:2] / tree[2:]).unlink()
    repo.commit({"a.py": "4"})
    assert figures(repo, "a.py", "commits") == (4,)


def test_no_history_lasts_until_the_next_map(repo):
    repo.commit({"a.py": "1"})
    repo.run("map", "--no-history")
    commits, warnings = figures(repo, "a.py", "commits", "warnings")
    assert commits is None
    assert any("--no-history" in warning for warning in warnings)
    repo.run("map")
    assert figures(repo, "a.py", "commits") == (1,)


def clone(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", *options, repo.root.as_uri(), str(repo.root.with_name("clone")))
    return Repo(repo.root.with_name("clone"), git=False)


def test_a_shallow_boundary_is_not_a_creation(repo):
    for number in range(4):
        repo.commit({"a.py": str(number)}, "Fix a crash")
    shallow = clone(repo, "--depth=2")
    commits, fixes, age, warnings = figures(shallow, "a.py", "commits", "bug_fixes", "age_days", "warnings")
    assert (commits, fixes, age) == (1, 1, None)
    assert any("truncated" in warning for warning in warnings)
    shallow.git("fetch", "--unshallow")
    commits, warnings = figures(shallow, "a.py", "commits", "warnings")
    assert commits == 4
    assert not any("truncated" in warning for warning in warnings)


@pytest.mark.parametrize(("kind", "commits"), [("blob:none", 2), ("tree:0", None)])
def test_a_partial_clone_downloads_nothing(repo, kind, commits):
    repo.commit({"a.py": BODY})
    repo.commit({"a.py": None, "b.py": BODY + "x = 1\n"})
    repo.commit({"b.py": BODY})
    partial = clone(repo, f"--filter={kind}")
    before = partial.git("count-objects", "-v")
    counted, warnings = figures(partial, "b.py", "commits", "warnings")
    assert counted == commits
    assert any("clone" in warning for warning in warnings)
    assert partial.git("count-objects", "-v") == before


def test_a_missing_blob_costs_only_its_own_rename(repo):
    repo.commit({"lost.py": "old = 1\n" * 20, "a.py": BODY})
    blob = repo.git("rev-parse", "HEAD:lost.py")
    repo.commit({"lost.py": None, "found.py": "old = 1\n" * 21})
    repo.commit({"a.py": None, "b.py": BODY + "x = 1\n"})
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert figures(repo, "b.py", "commits") + figures(repo, "found.py", "commits") == (2, 1)
