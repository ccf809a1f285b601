import pytest

from tests.support.changes import numbered, patch, points_of


@pytest.mark.parametrize(("lines", "points"), [(49, None), (50, 1), (199, 1), (200, 2), (499, 2), (500, 3)])
def test_large_diff_gives_its_highest_tier(lines, points):
    assert points_of(patch("a.txt", numbered(lines))).get("large_diff") == points


@pytest.mark.parametrize(("files", "points"), [(9, None), (10, 1), (24, 1), (25, 2)])
def test_many_files(files, points):
    assert points_of(*(patch(f"{n}.txt", "x\n") for n in range(files))).get("many_files") == points


@pytest.mark.parametrize("path", ["yarn.lock", "vendor/lib/a.go", "api/a.pb.go", "dist/app.min.js"])
def test_lines_that_people_do_not_write_are_not_counted(path):
    assert "large_diff" not in points_of(patch(path, numbered(600)))


@pytest.mark.parametrize(
    ("path", "sensitive"),
    [
        *((path, True) for path in ("app/auth/views.py", "AuthService.java", "OAuthClient.cs", "lib/sign_in.rb")),
        *(
            (path, True)
            for path in ("basicauth.go", "encryptcookie.go", "src/apiKey.ts", "app/reset_password.php", "api/tokens.py")
        ),
        *((path, False) for path in ("author.py", "tokenizer.py", "parser/token.go", "src/authority.ts")),
        *((path, False) for path in ("tests/test_auth.py", "docs/auth.md", "static/login.png")),
    ],
)
def test_sensitive_paths_match_whole_words_of_code(path, sensitive):
    assert ("sensitive_path" in points_of(patch(path, "x\n"))) == sensitive


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("package.json", {"dependencies": 2}),
        ("Cargo.lock", {"dependencies": 2}),
        (".github/workflows/ci.yml", {"infra_config": 2}),
        ("Dockerfile", {"infra_config": 2}),
        ("site/settings.py", {"infra_config": 2}),
        ("src/main/resources/application.yml", {"infra_config": 2}),
        ("src/cart.py", {"untested_code": 2}),
        ("README.md", {}),
    ],
)
def test_one_file_of_each_kind(path, expected):
    assert points_of(patch(path, "x\n")) == expected


def test_tests_count_by_their_net_lines():
    shrunk = patch("tests/test_a.py", numbered(2), numbered(5))
    assert points_of(patch("a.py", "x\n"), shrunk) == {"tests_removed": 2}
    assert points_of(shrunk, patch("tests/test_b.py", numbered(3))) == {}


def test_the_exact_object_needs_no_repository(tmp_path):
    from tests.support.repo import Repo

    diff = patch("db/1.sql", "DROP TABLE users;\n") + patch("auth.py", numbered(49)) + patch("go.sum", "x\n")
    result = Repo(tmp_path, git=False).spawn("pr", "--diff", "-", "--format", "points", stdin=diff.encode())
    answer = result.json
    signals = answer.pop("signals")
    assert answer == {"score": 13, "level": "high", "files_changed": 3, "lines_changed": 50}
    assert [(signal["rule"], signal["files"]) for signal in signals] == [
        ("large_diff", ["auth.py", "db/1.sql"]),
        ("migration", ["db/1.sql"]),
        ("destructive_migration", ["db/1.sql"]),
        ("sensitive_path", ["auth.py"]),
        ("dependencies", ["go.sum"]),
        ("untested_code", ["auth.py"]),
    ]
    assert all(list(signal) == ["rule", "points", "reason", "files"] for signal in signals)
    assert not (tmp_path / ".brownfield").exists()


def test_rust_inline_tests_are_tests(change):
    code = "pub fn one() -> u8 { 1 }\n"
    tests = "\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() {}\n}\n"
    analysis = change({"src/a.rs": code}, {"src/a.rs": code.replace("1", "2") + tests})
    assert analysis["points"]["signals"] == []
    assert analysis["tests_to_run"] == ["src/a.rs"]


def test_a_compound_in_lower_case_is_sensitive_by_its_first_word():
    names = ("authmiddleware", "paymentgateway", "sessionstore", "authorservice", "tokenizerutils")
    found = [name for name in names if "sensitive_path" in points_of(patch(f"api/{name}.go", "package api\n"))]
    assert found == ["authmiddleware", "paymentgateway", "sessionstore"]
