import pytest

from brownfield.coverage.matching import PathMatcher

FILES = [
    "utils.py",
    "src/app/core.py",
    "src/app/views.py",
    "src/app/__init__.py",
    "src/other/__init__.py",
    "packages/a/src/index.ts",
    "packages/a/src/only_a.ts",
    "packages/b/src/index.ts",
    "one/src/main/java/com/x/Same.java",
    "two/src/main/java/com/x/Same.java",
    "two/src/main/kotlin/First.kt",
    "two/src/main/kotlin/Second.kt",
    "service/go.mod",
    "service/main.go",
    "main.go",
]


def match(*paths, roots=(), folder=""):
    matcher = PathMatcher("/home/repo", FILES, {"service/go.mod": b"module example.com/thing/v2\r\n"}.get)
    return list(matcher.match([(path, roots) for path in paths], folder).values())


@pytest.mark.parametrize(
    "written",
    [
        "src/app/core.py",
        "./src/app/core.py",
        "../src/app/core.py",
        "app/core.py",
        "core.py",
        "/home/repo/src/app/core.py",
        "file:///home/repo/src/app/core.py",
        "/home/runner/work/repo/repo/src/app/core.py",
        "/code/app/core.py",
        "D:\\a\\Repo\\SRC\\App\\core.py",
        "src\\app\\core.py",
        "/home/repo/.tox/py/lib/python3.12/site-packages/app/core.py",
    ],
)
def test_spellings_of_one_file(written):
    assert match(written) == [["src/app/core.py"]]


@pytest.mark.parametrize(
    "written",
    [
        "/usr/lib/python3/dist-packages/requests/utils.py",
        "/elsewhere/lib/core.py",
        "lib/core.py",
        "/home/repo/deleted/utils.py",
        "/ci/node_modules/a/src/only_a.ts",
        "example.com/thing/v2/gone/main.go",
        "",
    ],
)
def test_a_namesake_is_not_a_match(written):
    assert match(written) == [[]]


def test_an_ambiguous_path_gives_its_candidates():
    assert match("src/index.ts") == [["packages/a/src/index.ts", "packages/b/src/index.ts"]]
    assert len(match("__init__.py", roots=("/ci/src/app", "/ci/src/other"))[0]) == 2


def test_a_report_inside_a_package_speaks_of_that_package():
    assert match("src/index.ts", "/app/src/index.ts", folder="packages/b/coverage") == [["packages/b/src/index.ts"]] * 2
    assert match("com/x/Same.java", folder="two/target/site/jacoco") == [["two/src/main/java/com/x/Same.java"]]


def test_declared_roots_decide_and_wrong_ones_do_no_harm():
    assert match("__init__.py", roots=("/ci/src/other",)) == [["src/other/__init__.py"]]
    assert match("app/core.py", roots=("/wrong",)) == [["src/app/core.py"]]


def test_the_other_paths_from_a_foreign_folder_decide_and_veto():
    assert match("/app/src/index.ts", "/app/src/only_a.ts")[0] == ["packages/a/src/index.ts"]
    assert match("/ci/src/gone/utils.py", "/ci/src/app/core.py", "/ci/src/app/views.py")[0] == []


def test_go_import_paths_follow_go_mod():
    assert match("example.com/thing/v2/main.go") == [["service/main.go"]]


def test_kotlin_files_outside_their_package_folder():
    assert match("com/x/First.kt", "com/x/Second.kt") == [
        ["two/src/main/kotlin/First.kt"],
        ["two/src/main/kotlin/Second.kt"],
    ]
