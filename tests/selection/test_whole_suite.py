"""When nothing less than the whole suite is safe."""

import pytest

FILES = {
    "brownfield.toml": 'run-all-tests = ["core/"]\n',
    "core/boot.py": "x = 1\n",
    "cart.py": "def total():\n    pass\n",
    "tests/test_cart.py": "from cart import total\n\ndef test_it():\n    total()\n",
    "tests/test_data.py": "def test_it():\n    open(HERE / 'cases' / name)\n",
}


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("uv.lock", "versions of dependencies"),
        ("pyproject.toml", "versions of dependencies"),
        ("pytest.ini", "how the tests are built or run"),
        ("vitest.config.ts", "how the tests are built or run"),
        ("core/boot.py", "`run-all-tests`"),
        ("rates.dat", "is unknown"),
        ("tests/other/one.json", "is unknown"),
        ("lib/tool.ex", "not read"),
        (".env", "configures the application"),
        ("db/migrate/001_drop.sql", "the database"),
    ],
)
def test_a_reason_comes_with_every_test_and_the_plain_command(repo, path, reason):
    repo.commit(FILES)
    repo.write({path: "y = 2\n"})
    answer = repo.json("tests")
    assert path in answer["run_all_tests"]
    assert reason in answer["run_all_tests"]
    assert sorted(test["path"] for test in answer["tests"]) == ["tests/test_cart.py", "tests/test_data.py"]
    assert [command["shell"] for command in answer["commands"]] == ["python -m pytest"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("README.md", []),
        ("logo.png", []),
        ("Dockerfile", []),
        (".github/workflows/ci.yml", []),
        ("examples/demo/requirements.txt", []),
        ("unused.py", []),
        ("tests/cases/one.json", ["tests/test_data.py"]),
    ],
)
def test_what_cannot_affect_every_test_gives_no_reason(repo, path, expected):
    repo.commit(FILES)
    repo.write({path: "y = 2\n"})
    answer = repo.json("tests")
    assert (answer["run_all_tests"], [test["path"] for test in answer["tests"]]) == (None, expected)


def test_a_pull_request_gives_the_reason_too(repo):
    base = repo.commit(FILES)
    repo.commit({"uv.lock": "version = 2\n"})
    assert "uv.lock" in repo.json("pr", "--base", base)["run_all_tests"]
