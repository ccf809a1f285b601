import pytest

from brownfield.risk.score import Distribution, band_of, file_score


def users(module, number, folder="app"):
    return {f"{folder}/user_{each}.py": f"import {module}\n" for each in range(number)}


@pytest.mark.parametrize(
    ("fan_in", "is_contract", "coverage", "score", "band"),
    [
        (18, True, 40, 56, "Moderate"),
        (0, False, None, 15, "Safe"),
        (0, False, 90, 2, "Safe"),  # 1.5 rounds up
        (0, False, 70, 5, "Safe"),  # and so does 4.5
        (25, False, 100, 30, "Safe"),
        (13, False, None, 31, "Moderate"),
        (500, False, 100, 60, "Moderate"),
        (30, True, 100, 61, "Risky"),
        (45, True, 100, 79, "Risky"),
        (33, True, None, 80, "Critical"),
        (500, True, 0, 100, "Critical"),
    ],
)
def test_formula(fan_in, is_contract, coverage, score, band):
    assert file_score(fan_in=fan_in, is_contract=is_contract, coverage=coverage) == score
    assert band_of(score) == band


def test_ties_share_a_rank():
    scores = Distribution({15: 6, 40: 3, 90: 1})
    assert [scores.standing(score).top_percent for score in (90, 40, 15)] == [10, 20, 50]
    assert (scores.mean, scores.median) == (30, 15)


def test_tests_and_vendored_code_do_not_raise_a_score(repo):
    repo.commit({"core.py": ""} | users("core", 3) | users("core", 4, "tests") | users("core", 5, "vendor"))
    card = repo.json("score", "core.py")
    assert (card["fan_in"], card["score"], card["band"], card["has_tests"]) == (3, 19, "Safe", True)
    assert [factor["points"] for factor in card["factors"]] == [3.6, 0, 15]
    assert card["coverage"] is None
    assert card["project"]["top_percent"] == 25


@pytest.mark.parametrize(("folders", "is_contract"), [("ab", False), ("abc", True)])
def test_use_from_three_other_folders_makes_a_contract(repo, folders, is_contract):
    files = {"core/__init__.py": "", "core/money.py": "", "core/own.py": "import core.money"}
    for folder in folders:
        files |= {f"{folder}/__init__.py": "", f"{folder}/use.py": "import core.money"}
    assert repo.write(files).json("score", "core/money.py")["public_contract"] is is_contract


def test_a_test_is_named_for_its_closest_namesake(repo):
    repo.write({"shop/cart/rules.py": "", "shop/tax/rules.py": "", "tests/cart/test_rules.py": ""})
    tested = {row["path"]: row["has_tests"] for row in repo.json("leaderboard")["files"]}
    assert tested == {"shop/cart/rules.py": True, "shop/tax/rules.py": False}


@pytest.mark.parametrize("output_format", ["text", "markdown"])
def test_the_card_has_every_section_and_its_own_evidence(repo, output_format):
    repo.commit({"core.py": "import loop", "loop.py": "import core", "hub.py": ""} | users("hub", 9))
    repo.commit({"core.py": "import loop\n"}, "Fix a crash in totals")
    result = repo.run("score", "core.py", "--format", output_format, env={"SOURCE_DATE_EPOCH": str(repo.clock)})
    text = " ".join(result.out.replace("`", "").split())
    expected = ["Risk Score — core.py", "Overall Score", "16/100 Safe", "Contributing Factors", "unmeasured"]
    expected += ["What This Means", "this file → loop.py → this file", "little history", "Fix a crash in totals"]
    expected += ["Recommendation", "coverage run", "Comparison", "hub.py", "Ordinary testing"]
    assert [part for part in expected if part not in text] == []


def test_text_fits_80_columns_and_is_coloured_only_on_request(repo):
    repo.commit({"core.py": ""} | users("core", 30))
    for command in (["score", "core.py"], ["leaderboard"], ["blast", "core.py"], ["doctor"], ["map"]):
        plain = repo.run(*command).out
        assert max(map(len, plain.splitlines())) <= 80
        assert "\x1b" not in plain
        assert "\x1b[" in repo.run(*command, env={"FORCE_COLOR": "1"}).out
        assert repo.run(*command, env={"FORCE_COLOR": "1", "NO_COLOR": "1"}).out == plain


def test_an_unused_file_is_called_low_risk_unless_something_loads_it(repo):
    repo.commit({"tool/__init__.py": "", "tool/spare.py": "", "tool/__main__.py": "print(1)"})
    spare, main = repo.json("score", "tool/spare.py", "tool/__main__.py")
    assert "low risk" in " ".join(spare["meaning"])
    assert "low risk" not in " ".join(main["meaning"])
    assert "understates" in " ".join(main["warnings"])


def test_a_language_that_is_not_analysed_is_never_safe(repo):
    repo.commit({"a.lua": "x = 1", "b.py": ""})
    card = repo.json("score", "a.lua")
    assert (card["score"], card["band"], card["fan_in"], card["commits"]) == (None, None, None, 1)
    assert "lua" in card["warnings"][0]
    assert "lua" in repo.json("leaderboard")["warnings"][0]


def test_a_folder_gives_its_riskiest_files(repo):
    repo.commit({"lib/a.py": "", "lib/b.py": "", "library.py": "", "main.py": "import lib.b"})
    summary = repo.json("score", "lib/")
    assert [row["path"] for row in summary["files"]] == ["lib/b.py", "lib/a.py"]
    assert (summary["source_files"], summary["mean"]) == (2, 15.5)


def test_the_leaderboard_lists_source_only(repo):
    repo.commit({"core.py": "", "tests/test_a.py": "", "README.md": ""} | users("core", 30))
    assert len(repo.json("leaderboard", "--all")["files"]) == 31
    assert [row["path"] for row in repo.json("leaderboard", "--top", 1)["files"]] == ["core.py"]


def test_a_fresh_query_loads_no_heavy_library(repo):
    repo.commit({"a.py": ""})
    repo.run("score", "a.py")  # which maps it, and parses it for its functions
    loaded = repo.spawn("score", "a.py", "--format", "json", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    modules = {line.rpartition("|")[2].strip() for line in loaded.splitlines()}
    assert "brownfield.answers.scorecard" in modules
    assert not modules & {"networkx", "tree_sitter", "coverage", "git", "rich.console"}


def test_a_long_path_is_never_cut_and_costs_no_column(repo):
    long = "a/" * 30 + "core.py"
    repo.commit({long: ""} | users("core", 9))
    narrow = repo.run("leaderboard").out
    assert max(map(len, narrow.splitlines())) <= 80
    assert all(part in narrow for part in (long, "Fan-in", "Flags: P"))
    assert any(
        long in line and "Safe" in line for line in repo.run("leaderboard", env={"COLUMNS": ""}).out.splitlines()
    )
