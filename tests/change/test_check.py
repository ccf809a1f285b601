"""`brownfield check`: what it prints, and when it fails."""

import os
import shlex
import sys

import pytest

from tests.support.repo import CHECKOUT

TAX = "def rate():\n    return 20\n"
TEST = "from shop.cart import total\n\n\ndef test_total():\n    assert total(1) == 20\n"
SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": TAX,
    "shop/cart.py": "from shop.tax import rate\n\n\ndef total(net):\n    return net * rate()\n",
    "tests/test_cart.py": TEST,
    "README.md": "# Shop\n",
}
BREAK = {"shop/tax.py": TAX.replace("rate()", "rate(year)")}


@pytest.fixture
def shop(repo):
    repo.commit(SHOP)
    return repo


def test_a_break_is_a_line_with_its_place_and_fails(shop):
    result = shop.write(BREAK).run("check")
    first, *_, last = result.out.splitlines()
    assert (result.code, result.err) == (1, "")
    assert first.startswith("shop/cart.py:5: error: ") and "rate" in first and first.endswith(" [broken_use]")
    assert last == "Verdict on 1 changed file: high. 1 line is broken."
    answer = shop.run("check", "--format", "json").json
    assert (answer["verdict"], answer["broken"], answer["tests_to_run"]) == ("high", True, ["tests/test_cart.py"])
    assert [(each["rule"], each["broken"]) for each in answer["problems"]] == [
        ("broken_use", True),
        ("no_tests", False),
    ]


def test_when_all_is_well_there_are_only_the_tests_and_the_verdict(shop):
    result = shop.write({"shop/tax.py": TAX.replace("20", "21"), "tests/test_cart.py": TEST.replace("20", "21")}).run(
        "check"
    )
    heading, tests, verdict = result.out.splitlines()
    assert (result.code, heading) == (0, "Run 1 test file:")
    assert "tests/test_cart.py" in tests and verdict == "Verdict on 2 changed files: low. No break was found."


def test_code_that_does_not_parse_is_not_called_unbroken(shop):
    out = shop.write({"shop/tax.py": "def rate(:\n"}).run("check").out
    assert "[not_parsed]" in out and out.endswith("medium. Not all of it could be checked for breaks.\n")


def test_a_break_that_the_settings_lower_passes_and_is_not_denied(shop):
    shop.commit({"brownfield.toml": '[rules]\nbroken_use = "medium"\n'})
    result = shop.write(BREAK).run("check")
    assert result.code == 0 and "shop/cart.py:5: medium: " in result.out
    assert result.out.endswith("medium. It breaks lines that the team's settings let pass.\n")


def test_a_comment_needs_no_word_about_tests(shop):
    out = shop.write({"shop/__init__.py": "# The shop\n"}).run("check").out
    assert out == "Verdict on 1 changed file: low. No break was found.\n"


def test_paths_start_at_the_current_folder(shop):
    assert shop.write(BREAK).run("check", cwd="tests").out.startswith("../shop/cart.py:5: ")
    assert shop.run("check", "-C", "shop").out.startswith("cart.py:5: ")


@pytest.mark.parametrize(
    "edit, codes",
    [
        ({"README.md": "# A shop\n"}, [0, 0, 0, 0]),
        ({"shop/tax.py": TAX.replace("20", "21")}, [0, 1, 0, 0]),
        ({"CODEOWNERS": "* @owner\n"}, [0, 1, 1, 0]),
        (BREAK, [1, 1, 1, 0]),
        ({"shop/tax.py": None}, [1, 1, 1, 0]),
        ({"shop/new.py": "from shop.tax import invented\n"}, [1, 1, 1, 0]),
        ({"shop/tax.py": f"<<<<<<< ours\n{TAX}=======\n>>>>>>> theirs\n"}, [1, 1, 1, 0]),
    ],
)
def test_the_gate(shop, edit, codes):
    shop.write(edit)
    assert [shop.run("check", "--fail-on", each).code for each in ("broken", "medium", "high", "never")] == codes


@pytest.mark.parametrize("options", [[], ["--staged"], ["--base", "main"]])
def test_an_empty_change_has_no_verdict(shop, options):
    result = shop.run("check", *options)
    assert result.code == 0 and result.out.startswith("Nothing was checked: ") and "low" not in result.out
    assert shop.json("check", *options)["verdict"] is None


def test_base_takes_in_the_branchs_commits(shop):
    shop.git("switch", "-c", "work")
    shop.commit(BREAK)
    assert [shop.run("check", *options).code for options in ([], ["--base", "main"])] == [0, 1]
    shop.write({"shop/cart.py": SHOP["shop/cart.py"].replace("rate()", "rate(2030)")})
    assert [shop.run("check", "--base", "main", *options).code for options in ([], ["--staged"])] == [0, 1]


def test_long_lists_end_in_a_count(shop):
    shop.commit({f"shop/user_{number}.py": "import shop.tax\n" for number in range(40)})
    shop.write({"shop/tax.py": None})
    assert "  and 11 more errors\n" in shop.run("check").out
    assert shop.run("check", "--all").out.count(": error: ") == 41


def test_a_name_cannot_act_on_the_terminal(shop):
    result = shop.write({"shop/\x1b[2J\n.py": "from shop.tax import invented\n"}).run("check")
    assert result.out.startswith("shop/\\x1b[2J\\n.py:1: error: ") and "\x1b" not in result.out


def test_what_cannot_be_checked_is_an_error(shop, tmp_path):
    assert "unknown revision" in shop.run("check", "--base", "missing").err
    assert shop.run("check", "--base", "").code == 2
    result = shop.run("check", "-C", tmp_path, "--format", "json")
    assert result.code == 2 and "not a git repository" in result.json["error"]


@pytest.mark.parametrize("how", [["--all"], ["shop/tax.py"]])
def test_as_gits_hook_it_checks_what_is_being_committed(shop, how):
    hook = f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m brownfield check --staged\n"
    shop.write(BREAK | {".git/hooks/pre-commit": hook})
    os.chmod(shop.root / ".git/hooks/pre-commit", 0o755)
    head, environment = shop.git("rev-parse", "HEAD"), {"PYTHONPATH": str(CHECKOUT)}
    shop.git("commit", "-m", "Break", *how, env=environment, check=False)
    assert shop.git("rev-parse", "HEAD") == head
    shop.write({"README.md": "# A shop\n"}).git("commit", "-m", "Reword", "README.md", env=environment)


def test_the_settings_get_a_finding_and_no_warning_of_unknown_users(repo):
    repo.commit({"app.py": "x = 1\n"})
    answer = repo.write({"brownfield.toml": "exclude = []\n"}).json("check")
    assert ([each["rule"] for each in answer["problems"]], answer["warnings"]) == (["gate"], [])
