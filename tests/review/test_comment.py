"""The comment, SARIF and annotations: three views of one list of places."""

import re

import pytest
from markdown_it import MarkdownIt

from brownfield.review.links import site_of_remote

BASE = {
    "shop/prices.py": "def total():\n    return 1\n",
    "shop/cart.py": "import os\nfrom shop.prices import total\n",
}
RENAME = {"shop/prices.py": "def amount():\n    return 1\n"}
AWKWARD = "a b/[x](y), 100%: {0} @all#1.dat"


@pytest.fixture
def pr(repo):
    """Commits a base and a branch, and gives a function that runs `pr` on them."""

    def make(head, base=BASE):
        repo.commit(base)
        repo.git("remote", "add", "origin", "https://user:secret@github.com/example/shop.git")
        repo.git("checkout", "-q", "-b", "feature")
        repo.commit(head)
        return lambda output_format, *options: repo.run("pr", "main", "--format", output_format, *options)

    return make


def test_the_comment_leads_with_five_links_to_the_head_and_ends_with_the_marker(pr):
    run = pr(RENAME | {f"data{number}.bin": "x\n" for number in range(8)})
    comment, head = run("markdown").out, run("json").json["head_sha"]
    shown, _, folded = comment.partition("<details>")
    links = re.findall(r"\]\((.*?)\)", shown)
    assert len(links) == 5 and links[0] == f"https://github.com/example/shop/blob/{head}/shop/cart.py#L2"
    assert "no_tests" in shown and "5 more places" in folded and "secret" not in comment
    assert comment.endswith(f"\n<!-- sous-gate: merge-risk-high sha={head} -->\n")


@pytest.mark.parametrize("path", [AWKWARD, "a]: b`` <img src=x> [c](d).dat", "<!-- x -->\n# `y`.dat"])
def test_a_path_stays_text_inside_its_link(pr, path):
    page = MarkdownIt().render(pr({path: "x\n"})("markdown").out)
    assert len(re.findall(r'<a href="https://github.com/example/shop/blob/[^"]*#L1"><code>', page)) == 1
    assert (page.count("<a "), page.count("<!--")) == (1, 1) and "<img" not in page and "<h1" not in page


def test_a_deleted_file_is_linked_at_the_base(pr):
    run = pr({"shop/cart.py": None})
    assert f"/blob/{run('json').json['merge_base_sha']}/shop/cart.py#L1" in run("markdown").out
    assert "::" not in run("text", "--annotate").err


def test_without_a_known_remote_places_are_plain(pr, repo):
    run = pr(RENAME)
    repo.git("remote", "set-url", "origin", "/srv/git/shop.git")
    assert "`shop/cart.py:2`" in run("markdown").out and "](" not in run("markdown").out


def test_a_low_change_asks_for_no_approval(pr):
    comment = pr({"README.md": "Shop\n"})("markdown").out
    assert "without a human" in comment and "approval" not in comment


@pytest.mark.parametrize("output_format", ["text", "markdown"])
def test_an_empty_change_is_not_approved(repo, output_format):
    repo.commit(BASE)
    shown = repo.run("pr", "main", "--format", output_format).out
    assert "Nothing to rate" in shown and "may be merged" not in shown and "sous-gate" not in shown


def test_an_empty_change_earns_no_label_and_says_so_in_json(repo):
    repo.commit(BASE)
    answer = repo.json("pr", "main")
    assert answer["labels"] == [] and answer["warnings"][0].startswith("Nothing was rated")


def test_a_change_to_comments_alone_is_not_called_empty(repo):
    base = repo.commit({"tax.py": "rate = 1\n"})
    repo.commit({"tax.py": "rate = 1  # for now\n"})
    answer = repo.json("pr", "--base", base)
    assert (answer["labels"], answer["warnings"]) == (["merge-risk:low"], [])


def test_points_that_alone_decide_have_a_place_and_a_reason(pr):
    shown = pr({"tests/test_rows.py": "".join(f"row_{n} = {n}\n" for n in range(500))})("markdown").out
    assert "tests/test_rows.py:1" in shown and "500 lines changed" in shown


@pytest.mark.parametrize(
    ("before", "after", "line"),
    [("a\nb\nc\n", "a\nB\nc\n", 2), ("a\nb\nc\nd\n", "a\nc\nD\n", 2), ("a\nb\nc\n", "a\nb\n", 2), ("a\n", "", 1)],
)
def test_a_finding_about_a_file_points_to_its_first_changed_line(pr, before, after, line):
    (finding,) = pr({"rates.dat": after}, {"rates.dat": before})("json").json["raters"]["architecture"]["findings"]
    assert [(place["path"], place["line"]) for place in finding["places"]] == [("rates.dat", line)]


@pytest.mark.parametrize(
    ("remote", "declared", "prefix"),
    [
        ("git@github.com:a/b.git", None, "https://github.com/a/b/blob"),
        ("git@github.com-work:a/b.js", None, "https://github.com/a/b.js/blob"),
        ("ssh://git@ssh.github.com:443/a/b.git", None, "https://github.com/a/b/blob"),
        ("https://ci:p@ss@gitlab.com/a/team/b.git/", None, "https://gitlab.com/a/team/b/-/blob"),
        ("https://gitlab.example.com:8443/a/b", None, "https://gitlab.example.com:8443/a/b/-/blob"),
        ("ssh://git@code.example.com:2222/a/b.git", "gitlab", "https://code.example.com/a/b/-/blob"),
        ("git@code.example.com:a/b.git", None, None),
        ("https://github.com/a/b)![x](y", None, None),
        ("../b.git", "github", None),
    ],
)
def test_sites(remote, declared, prefix):
    site = site_of_remote(remote, declared)
    assert (site and site.line_url("c0", "a (1).md", 3)) == (prefix and f"{prefix}/c0/a%20%281%29.md?plain=1#L3")


def test_sarif_has_a_located_result_of_a_described_rule_for_each_finding(pr):
    done = pr(RENAME | {AWKWARD: "x\n"})("sarif", "--raise", "precision=low:See [this](x) {0}")
    (run,) = done.json["runs"]
    results = {each["ruleId"]: each for each in run["results"]}
    places = {rule: each["locations"][0]["physicalLocation"] for rule, each in results.items()}
    assert {rule: each["level"] for rule, each in results.items()} == {
        "broken_import": "error",
        "unknown_file": "warning",
        "no_tests": "warning",
        "outside_opinion": "note",
    }
    assert results.keys() <= {rule["id"] for rule in run["tool"]["driver"]["rules"] if rule["help"]["text"]}
    assert places["broken_import"]["region"]["startLine"] == 2
    uri = places["unknown_file"]["artifactLocation"]["uri"]
    assert uri == "a%20b/%5Bx%5D%28y%29%2C%20100%25%3A%20%7B0%7D%20%40all%231.dat"
    assert results["outside_opinion"]["message"]["text"].endswith(r"See \[this\](x) {{0}}.")


def test_a_failure_is_json_under_sarif(repo):
    repo.commit(BASE)
    assert repo.run("pr", "nowhere", "--format", "sarif").json.keys() == {"error", "hint"}


def test_annotations_are_escaped_and_within_the_limit(pr):
    run = pr(RENAME | {AWKWARD: "x\ny\n"} | {f"data{number}.bin": "x\n" for number in range(12)})
    commands = [line for line in run("text", "--annotate").err.splitlines() if line.startswith("::")]
    assert commands[0].startswith("::error file=shop/cart.py,line=2,title=Merge risk high (broken_import)::")
    assert commands[1].startswith("::warning file=a b/[x](y)%2C 100%25%3A {0} @all#1.dat,line=1,")
    assert len(commands) == 10


@pytest.mark.parametrize("output_format", ["text", "points"])
def test_uncommitted_work_is_warned_of(pr, repo, output_format):
    run = pr(RENAME)
    assert "Uncommitted" not in run(output_format).err
    repo.write({"shop/cart.py": ""})
    assert "Uncommitted work in 1 file" in run(output_format).err
