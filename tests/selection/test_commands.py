"""The commands of each runner, and what `tests` prints."""

import shlex

import pytest

PY = "def test_it():\n    pass\n"
JS = "it('works', () => {})\n"
GO = "package shop\n\nfunc TestIt(t *testing.T) {}\n"
JAVA = "package shop;\n\nclass CartTest {\n  @Test void adds() {}\n}\n"
CS = "namespace Shop;\npublic class CartTests {\n  [Fact] public void Adds() {}\n}\n"
RUST = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() {}\n}\n"
CRATE = '[package]\nname = "shop"\n'
RUBY = "class CartTest\n  def test_it; end\nend\n"
PHP = "<?php\nclass {}Test extends TestCase {{}}\n"
MAY_HAVE_NONE = "-Dsurefire.failIfNoSpecifiedTests=false"

# The tests to ask about, the other files, and the command.
CASES = {
    "pytest": ({"tests/test_a.py": PY}, {}, "python -m pytest tests/test_a.py"),
    "pytest in a folder": (
        {"api/tests/test_a.py": PY},
        {"api/pytest.ini": ""},
        "(cd api && python -m pytest tests/test_a.py)",
    ),
    "pytest with odd names": ({"-x/test_$(a) b.py": PY}, {}, "python -m pytest './-x/test_$(a) b.py'"),
    "pytest with brackets": ({"tests/[id]/test_a.py": PY}, {}, "python -m pytest tests"),
    "a control character": ({"tests/test_\x1b.py": PY}, {}, "python -m pytest"),
    "pytest with settings among the tests": (
        {"tests/test_a.py": PY},
        {"tests/pytest.ini": ""},
        "python -m pytest tests/test_a.py",
    ),
    "django": ({"shop/tests/test_a.py": PY}, {"manage.py": ""}, "python manage.py test shop.tests.test_a"),
    "django with settings for tests": (
        {"site/shop/tests/test_a.py": PY},
        {"site/manage.py": "", "site/config/settings/test.py": "", "site/config/settings/base.py": ""},
        "(cd site && python manage.py test --settings=config.settings.test shop.tests.test_a)",
    ),
    "django whose manage.py picks them": (
        {"shop/tests/test_a.py": PY},
        {"manage.py": 'import sys\nis_testing = "test" in sys.argv\n', "config/settings/test.py": ""},
        "python manage.py test shop.tests.test_a",
    ),
    "django under pytest": (
        {"shop/test_a.py": PY},
        {"manage.py": "", "tox.ini": "[pytest]\n"},
        "python -m pytest shop/test_a.py",
    ),
    "vitest": ({"web/a.test.ts": JS}, {"web/vitest.config.ts": ""}, "(cd web && npx vitest run a.test.ts)"),
    "vitest with other settings": (
        {"e2e/a.spec.ts": JS},
        {"vitest.config.ts": "", "vitest.config.e2e.ts": "export default { include: ['./e2e/**'] }"},
        "npx vitest run --config vitest.config.e2e.ts e2e/a.spec.ts",
    ),
    "jest": (
        {"[id]/a.test.js": JS},
        {"package.json": '{"devDependencies": {"jest": "29"}}'},
        "npx jest --runTestsByPath '[id]/a.test.js'",
    ),
    "jest by its script": (
        {"a.test.js": JS},
        {"package.json": '{"scripts": {"test": "TZ=UTC jest --config tools/jest.js"}}'},
        "npm test -- --runTestsByPath a.test.js",
    ),
    "playwright beside vitest": (
        {"a.spec.ts": "import { test } from '@playwright/test'\n"},
        {"vitest.config.ts": ""},
        "npx playwright test a.spec.ts",
    ),
    "playwright with settings that only its script names": (
        {"a.spec.ts": "import { test } from '@playwright/test'\n"},
        {"package.json": '{"scripts": {"e2e": "playwright test --config ./config/playwright.js"}}'},
        "npx playwright test --config ./config/playwright.js a.spec.ts",
    ),
    "node": ({"a.test.js": "import test from 'node:test'\n"}, {}, "node --test a.test.js"),
    "go": ({"svc/cart/a_test.go": GO}, {"svc/go.mod": "module shop\n"}, "(cd svc && go test -run '^(TestIt)$' ./cart)"),
    "go with a suite": (
        {"a_test.go": "package shop\n\nfunc (s *Suite) TestIt() {}\n"},
        {"go.mod": "module shop\n"},
        "go test .",
    ),
    "maven": ({"src/test/java/shop/CartTest.java": JAVA}, {"pom.xml": "<project/>"}, "mvn test -Dtest=shop.CartTest"),
    "maven with modules": (
        {"core/src/test/java/shop/CartTest.java": JAVA},
        {
            "pom.xml": "<project><modules><module>core</module></modules></project>",
            "core/pom.xml": "<project/>",
            "mvnw": "",
        },
        f"./mvnw test -Dtest=shop.CartTest -pl core -am {MAY_HAVE_NONE} -DfailIfNoTests=false",
    ),
    "gradle": (
        {"core/src/integrationTest/java/shop/CartTest.java": JAVA},
        {"settings.gradle": "", "gradlew": "", "core/build.gradle": ""},
        "./gradlew -p core integrationTest --tests shop.CartTest",
    ),
    "dotnet": (
        {"Shop.Tests/CartTests.cs": CS},
        {"Shop.Tests/Shop.Tests.csproj": "<Project/>"},
        "dotnet test Shop.Tests/Shop.Tests.csproj --filter 'FullyQualifiedName~CartTests'",
    ),
    "cargo": (
        {"core/src/cart.rs": RUST},
        {"core/Cargo.toml": CRATE, "core/src/lib.rs": "mod cart;\n"},
        "(cd core && cargo test --lib -- cart::)",
    ),
    "cargo with a target": (
        {"tests/cli.rs": "#[test]\nfn works() {}\n"},
        {"Cargo.toml": CRATE, "src/main.rs": ""},
        "cargo test --test cli",
    ),
    "rspec": ({"spec/a_spec.rb": "it 'works'\n"}, {"Gemfile": "gem 'rspec'\n"}, "bundle exec rspec spec/a_spec.rb"),
    "rails": ({"test/a_test.rb": RUBY}, {"Gemfile": "", "bin/rails": ""}, "bin/rails test test/a_test.rb"),
    "minitest": ({"test/test_utils.rb": RUBY}, {}, "ruby -Ilib -Itest test/test_utils.rb"),
    "phpunit": ({"tests/ATest.php": PHP.format("A")}, {"composer.json": "{}"}, "vendor/bin/phpunit tests/ATest.php"),
    "phpunit with several": (
        {"tests/ATest.php": PHP.format("A"), "tests/BTest.php": PHP.format("B")},
        {"composer.json": "{}"},
        r"vendor/bin/phpunit --filter '/\b(?:ATest|BTest)::/'",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_command_of_a_runner(repo, name):
    tests, others, expected = CASES[name]
    repo.commit(tests | others)
    [command] = repo.json("tests", *(f"./{path}" for path in tests))["commands"]
    assert command["shell"] == expected
    assert shlex.join(command["arguments"]) in expected


def test_several_runners_make_one_line_from_the_current_folder(repo):
    repo.commit({"api/pytest.ini": "", "api/test_a.py": PY, "web/jest.config.js": "", "web/a.test.js": JS})
    assert repo.run("tests", "api", "web").out == "api/test_a.py\nweb/a.test.js\n"
    printed = repo.run("tests", ".", "../web", "--format", "command", "-C", str(repo.root / "api")).out
    assert printed == "python -m pytest test_a.py && (cd ../web && npx jest --runTestsByPath a.test.js)\n"


def test_what_is_not_known_is_said(repo):
    repo.commit({"cart_test.c": "int main() {}\n", "alone.py": "x = 1\n"})
    assert "No command is known that runs `cart_test.c`" in repo.run("tests", "cart_test.c", "--format", "command").err
    assert "No test is known" in repo.run("tests", "alone.py").err
    assert "There is no uncommitted work" in repo.run("tests").err


@pytest.mark.parametrize("arguments", [["a.py", "--base", "main"], ["--no-refresh"], ["b.py"]])
def test_a_question_that_cannot_be_answered(repo, arguments):
    repo.commit({"a.py": ""})
    result = repo.run("tests", *arguments, "--format", "json")
    assert (result.code, result.json.keys()) == (2, {"error", "hint"})


@pytest.mark.parametrize(
    ("others", "expected"), [({"main_test.go": GO.replace("shop", "main")}, "main_test.go"), ({}, "scripts/test.sh")]
)
def test_a_script_that_starts_the_suite_is_a_test_only_where_there_is_no_other(repo, others, expected):
    program = {"go.mod": "module shop\n", "main.go": "package main\n\nfunc main() {}\n"}
    repo.commit(program | {"scripts/test.sh": "#!/bin/sh\ngo test ./...\n"} | others)
    assert repo.run("tests", "main.go").out.split() == [expected]
