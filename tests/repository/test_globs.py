import pytest

from brownfield.repository.globs import Globs, expand_braces, from_git, glob_verdict, name_matches


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        ("src/*.ts", ["src/a.ts"], ["src/a/b.ts", "lib/src/a.ts"]),
        ("src/**", ["src", "src/a/b"], ["srcs"]),
        ("**/**/a/**/**", ["a", "x/a/y"], ["x/b"]),
        ("[a/]x/[[:digit:]]", ["ax/1"], ["ax/b", "/x/1"]),
        (r"\[id\]/\*", ["[id]/*"], ["i/*", "[id]/a"]),
        ("a/[b", [], ["a/[b", "a/b"]),
    ],
)
def test_a_glob_matches_whole_paths(pattern, matching, others):
    assert list(filter(Globs([pattern]).matches, matching + others)) == matching


def test_brackets_can_be_plain_text():
    globs = Globs(["pages/[id]/*.vue"], brackets=False)
    assert list(filter(globs.matches, ["pages/[id]/a.vue", "pages/i/a.vue"])) == ["pages/[id]/a.vue"]


def test_the_other_dialects():
    assert sorted(expand_braces("{a,b{c,d}}.ts")) == ["a.ts", "a.ts", "bc.ts", "bd.ts"]
    assert len(expand_braces("{a,b}" * 40)) <= 256
    assert [from_git(each) for each in ("*.c", "/a", "a/**")] == ["**/*.c", "a", "a/**/*"]
    assert name_matches("shop.*", "shop.cart.items")
    assert [glob_verdict(["a/*", "b/"])(path) for path in ("a/", "a/x/", "b/", "b")] == [None, True, True, None]


def test_among_thousands_of_patterns_only_the_possible_are_compiled(monkeypatch):
    tried = []
    monkeypatch.setattr("brownfield.repository.globs.name_matches", lambda glob, name: tried.append(glob) or True)
    globs = Globs(f"**/part{number}-*-?.c" for number in range(20_000))
    assert globs.matching("src/part77-x-y.c") == [77]
    assert tried == ["part77-*-?.c"]
