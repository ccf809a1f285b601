"""What a card recommends, and what the leaderboard and `doctor` choose to mention."""

import pytest

from brownfield.roles.test_names import is_test_support


@pytest.mark.parametrize(
    ("path", "markers", "command"),
    [
        ("src/a.ts", [], "npx c8"),
        ("web/src/a.ts", ["web/vitest.config.ts", "jest.config.js"], "npx vitest"),
        ("src/a.js", ["jest.config.js", "other/vitest.config.ts"], "npx jest"),
        ("shop/a.py", ["manage.py"], "manage.py test"),
        ("shop/a.py", ["manage.py", "conftest.py"], "-m pytest"),
        ("core/src/main/java/A.java", ["core/build.gradle.kts"], "./gradlew"),
        ("lib/a.rb", [".rspec"], "bundle exec rspec"),
    ],
)
def test_the_coverage_command_fits_the_nearest_test_runner(repo, path, markers, command):
    repo.commit(dict.fromkeys([path, *markers], ""))
    assert command in " ".join(repo.json("score", path)["recommendation"])


def test_helpers_are_told_from_the_tests_of_helpers():
    helpers = "e2e/test-utils.ts test/test_helper.rb spec/spec_helper.rb src/setupTests.ts test/TestUtils.java"
    tests = "tests/test_utils.py src/utils.spec.ts helpers_test.go test/UtilsTest.java test/cart.js tests/cart.rs"
    assert list(filter(is_test_support, f"{helpers} {tests}".split())) == helpers.split()


def test_the_card_never_says_to_run_a_helper(repo):
    repo.commit({"src/a.ts": "", "test/test-utils.ts": "import '../src/a'", "test/b.spec.ts": "import './test-utils'"})
    advice = repo.json("score", "src/a.ts")["recommendation"][0]
    assert "test/b.spec.ts" in advice and "test-utils" not in advice


def test_a_broken_fixture_warns_only_the_boards_that_list_its_files(repo):
    repo.commit({"src/a.ts": "", "src/b.ts": "import './a'", "demo/c.ts": "", "demo/tsconfig.json": "{"})
    assert repo.json("leaderboard", "--top", 1)["warnings"] == []
    assert "demo/tsconfig.json" in repo.json("leaderboard", "--all")["warnings"][0]


def test_the_leaderboard_says_in_words_what_it_knows_of_no_file(repo):
    repo.commit({"a.py": "", "release.sh": ""})
    text = " ".join(repo.run("leaderboard", "--top", 10**30).out.split())
    assert "1 source file, and 1 with no score" in text and "Coverage is unmeasured" in text
    assert "?" not in text and "!" not in text


def test_doctor_doubts_a_test_that_source_imports(repo):
    repo.commit({"shop.py": "import ab_test", "ab_test.py": "", "test_shop.py": "import shop"})
    assert [each["path"] for each in repo.json("doctor")["doubtful_tests"]] == ["ab_test.py"]


def test_a_test_is_not_named_for_a_file_in_another_package(repo):
    packages = {f"packages/{name}/package.json": f'{{"name": "{name}"}}' for name in ("core", "starter", "checks")}
    files = ["core/src/cli.ts", "core/src/log.ts", "starter/src/index.ts", "starter/cli.spec.ts", "checks/log.spec.ts"]
    repo.commit(packages | {f"packages/{path}": "" for path in files})
    cards = repo.json("score", "packages/core/src/cli.ts", "packages/core/src/log.ts")
    assert [card["has_tests"] for card in cards] == [False, True]


def test_one_person_under_a_nickname_and_a_full_name_is_one_reviewer(repo):
    repo.commit({"a.py": "x = 1\n"}, author="Author Bee <ab@users.noreply.github.com>")
    base = repo.commit({"a.py": "x = 2\n"}, author="ab <author.bee@example.com>")
    repo.commit({"a.py": "x = 3\n"})
    found = repo.run("pr", "--base", base, "--format", "routing").json["reviewer_recommendations"]
    assert [each["reviewer"] for each in found["primary_reviewers"] + found["optional_reviewers"]] == ["@ab"]


def test_a_change_says_when_the_graph_cannot_see_its_users(repo):
    base = repo.commit({"shop/__main__.py": "", "shop/prices.py": ""})
    repo.commit({"shop/__main__.py": "x = 1\n", "shop/prices.py": "x = 1\n"})
    (warning,) = repo.json("pr", "--base", base)["warnings"]
    assert "__main__.py" in warning and "prices.py" not in warning


def test_a_base_class_of_tests_is_not_advised_as_a_test_to_run(repo):
    tests = {"tests/base_test_case.py": "import cart\n", "tests/test_totals.py": "import cart\ndef test_a(): ...\n"}
    text = " ".join(repo.write({"cart.py": "TOTAL = 1\n"} | tests).run("score", "cart.py").out.split())
    assert "Run tests/test_totals.py, before" in text
