import pytest

from brownfield.repository.codeowners import Codeowners, CodeownersFile


def load(text, dialect):
    return Codeowners(CodeownersFile("CODEOWNERS", dialect, text))


@pytest.mark.parametrize(
    ("pattern", "path", "on_github", "on_gitlab"),
    [
        ("*", "a/.b", True, True),
        ("*.js", "a/b.js", True, True),
        ("*.js", "a/b.JS", False, False),
        ("/*", "a/b", False, False),
        ("docs/*", "docs/a.md", True, True),
        ("docs/*", "docs/deep/a.md", False, False),
        ("docs/*", "site/docs/a.md", False, True),
        ("docs/", "site/docs/deep/a.md", True, True),
        ("docs/", "docs", False, False),
        ("/docs/", "site/docs/a.md", False, False),
        ("/docs", "docs/a.md", True, False),
        ("**/logs", "a/b/logs/c/d", True, False),
        ("/docs/**", "docs/deep/a.md", True, False),
        ("/docs/**", "docs", False, False),
        ("/docs/**/*.md", "docs/a.md", True, True),
        ("/docs/*/", "docs/deep/er/a.md", True, True),
        ("/a/**/b/**/c", "a/b/x/b/c", True, True),
        ("/a*b*c", "abxbc", True, True),
        ("/ab*ba", "aba", False, False),
        ("/a?c", "a/c", False, False),
        ("/app/[id]/", "app/[id]/page.tsx", True, False),
        ("/app/[id]/", "app/i/page.tsx", False, True),
        ("/app/[^i]/", "app/x/page.tsx", False, True),
        (r"/app/\[id\]/", "app/[id]/page.tsx", True, True),
        ("/app/[[...all]]/*.ts", "app/[[...all]]/a.ts", True, False),
        (r"/with\ space/", "with space/a", True, True),
        (r"/a\*", "ab", False, False),
        (r"\#notes", "#notes", False, True),
        ("/c#/", "c#/a.cs", True, True),
        ("/", "a", False, True),
    ],
)
def test_patterns(pattern, path, on_github, on_gitlab):
    found = [load(f"{pattern} @a", dialect).owners(path) == ["@a"] for dialect in ("github", "gitlab")]
    assert found == [on_github, on_gitlab]


def test_github_takes_the_last_valid_match():
    owners = load(
        "/src/deep/ @specific\n* @all\n/apps/ @org/team a@example.com # ask @nobody\n/apps/free\n"
        "/apps/typo @a b\n!/apps/b @c\n",
        "github",
    )
    assert owners.owners("src/deep/a.py") == ["@all"]
    assert owners.owners("apps/typo") == owners.owners("apps/b") == ["@org/team", "a@example.com"]
    assert owners.owners("apps/free/a.py") == []
    assert owners.invalid_lines == [5, 6]


def test_a_heading_whose_name_has_a_space_needs_no_owners():
    assert load("[Web site]\n*.py\n", "gitlab").owners("a.py") == []


def test_gitlab_combines_sections():
    owners = load(
        """* @all
           !*.lock
           /a.lock @too-late
           [Docs team][2] @writers @@maintainer
           *.md
           /api.md @group/sub/api not-a-handle, b@example.com
           ^[Style]
           *.md @stylist
           [Unclosed
           [DOCS TEAM]
           /own.md @own
        """,
        "gitlab",
    )
    assert [(rule.section, rule.approvals, rule.owners) for rule in owners.ownership("a.md")] == [
        ("", 1, ("@all",)),
        ("Docs team", 2, ("@writers", "@@maintainer")),
        ("Style", 0, ("@stylist",)),
    ]
    assert owners.owners("api.md") == ["@all", "@group/sub/api", "b@example.com", "@stylist"]
    assert owners.owners("own.md") == ["@all", "@own", "@stylist"]
    assert owners.owners("a.lock") == []
    assert owners.invalid_lines == [9]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, []),
        ({".github/CODEOWNERS": "* @first", "CODEOWNERS": "* @second"}, ["@first"]),
        ({"CODEOWNERS": "* @first", "docs/CODEOWNERS": "* @second"}, ["@first"]),
        ({"docs/CODEOWNERS": "* @first", ".gitlab/CODEOWNERS": "* @second"}, ["@first"]),
        ({".gitlab/CODEOWNERS": "* @a\n/src @b"}, ["@a"]),
        ({"CODEOWNERS": "* @a\n/src @b", ".gitlab-ci.yml": ""}, ["@a"]),
        ({"CODEOWNERS": "* @a\n[Code] @b\n*.py"}, ["@a", "@b"]),
        ({"CODEOWNERS": b"* @a\r[Code] @b\r*.py"}, ["@a", "@b"]),
        ({"CODEOWNERS": "* @a\n[id] @b\n/src @c", "app/[id]/page.txt": ""}, ["@c"]),
        ({"CODEOWNERS": "* @a\n/src @b", "brownfield.toml": "[review]\ncodeowners = 'gitlab'"}, ["@a"]),
        ({"CODEOWNERS": b"\xef\xbb\xbf*\t@a \r\n\r\n# note\r\n"}, ["@a"]),
        ({"CODEOWNERS": "* @a\n" + "#" * 3 * 1024 * 1024}, []),
    ],
)
def test_the_scorecard_names_the_owners(repo, files, expected):
    repo.commit({"src/a.py": "", **files})
    card = repo.json("score", "src/a.py")
    assert card["evidence"]["code_owners"] == expected
    assert all(any(owner in step for step in card["recommendation"]) for owner in expected)


def test_the_scorecard_follows_an_edit(repo):
    repo.commit({"a.py": "", "CODEOWNERS": "* @old"})
    repo.json("score", "a.py")
    repo.write({"CODEOWNERS": "* @new"})
    assert repo.json("score", "a.py")["evidence"]["code_owners"] == ["@new"]
