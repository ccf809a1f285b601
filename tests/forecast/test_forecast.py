import csv
import io
import math
import random

import pytest

from brownfield.risk.forecast import Signs, chance
from brownfield.risk.forecast_accuracy import Outcome, accuracy
from brownfield.risk.forecast_calibration import Strengths


def code(name, lines, version=0):
    return "".join(f"{name}_{line} = {version * (line == 0)}\n" for line in range(lines))


@pytest.fixture
def aged(repo):
    """Fourteen months in which one file of four keeps being fixed."""
    sizes = {"a_quiet": 60, "buggy": 60, "long": 300, "short": 40}
    repo.commit({f"{name}.py": code(name, lines) for name, lines in sizes.items()})
    for month in range(1, 15):
        repo.commit({"buggy.py": code("buggy", 60, month)}, "Fix a crash", days_later=30)
    return repo


def order(repo, *options):
    return [row["path"] for row in repo.json("leaderboard", *options)["files"]]


def test_the_card_gives_the_terms_behind_the_chance(aged):
    buggy, quiet = aged.json("score", "buggy.py", "a_quiet.py")
    terms = {term["name"]: term["value"] for term in buggy["evidence"]["forecast_terms"]}
    fixes = round(sum(0.5 ** (30 * month / 365) for month in range(14)), 2)
    assert terms == {
        "lines": 60,
        "bug_fixes": fixes,
        "commits": terms["commits"],
        "authors": 1,
        "fan_out": 0,
        "age_months": 13.81,
    }
    assert terms["commits"] == pytest.approx(fixes + 0.5 ** (420 / 365), abs=0.01)
    assert buggy["forecast"]["probability"] > 2 * quiet["forecast"]["probability"] > 0
    assert "Its forecast is high because it has needed fixes before and it changes often." in buggy["meaning"]


def test_the_chances_add_up_to_the_repositorys_own_rate(aged):
    rows = aged.json("leaderboard")["files"]
    assert 0.5 < sum(row["forecast"]["probability"] for row in rows) < 2


def test_orders(aged):
    assert order(aged) == order(aged, "--by", "forecast") == ["buggy.py", "long.py", "a_quiet.py", "short.py"]
    assert order(aged, "--by", "density") == ["buggy.py", "short.py", "a_quiet.py", "long.py"]
    aged.write({"user.py": "import short\n"})
    assert order(aged, "--top", "2") == ["short.py", "buggy.py"]


def test_the_forecast_does_not_depend_on_the_clock(aged):
    cards = [aged.json("score", "buggy.py", env={"SOURCE_DATE_EPOCH": day}) for day in ("1800000000", "1900000000")]
    assert cards[0]["forecast"] == cards[1]["forecast"]


def test_thin_history_gives_no_probability(repo):
    repo.commit({"a.py": "1"}, "Fix a crash")
    card = repo.json("score", "a.py")
    assert card["forecast"] == {"probability": None, "density": None}
    assert "too thin" in str(card["meaning"])
    assert "too thin" in str(repo.json("leaderboard", "--by", "forecast")["warnings"])
    assert repo.run("backtest").code == 2


def test_an_updated_forecast_equals_a_fresh_one(aged):
    generator = random.Random(2)
    steps = [
        lambda: aged.commit({"long.py": code("long", 300, generator.random())}, "Fix a leak", author="Author B <b@x>"),
        lambda: aged.commit({"short.py": code("short", 40, generator.random())}, "Fix a hang", days_later=400),
        lambda: aged.commit({"notes.md": str(generator.random())}, days_later=-300),
        lambda: aged.commit({".mailmap": "Author A <a@example.com> <b@x>"}),
        lambda: aged.commit({"buggy.py": None, "moved.py": code("buggy", 60, 14)}),
        lambda: aged.commit({"buggy.py": code("new", 20)}),
        lambda: aged.git("reset", "--hard", "HEAD~2"),
        lambda: aged.write({"untracked.py": "x = 1"}),
        lambda: aged.commit(days_later=500),
        lambda: aged.git("reset", "--hard", "HEAD~5"),
    ]
    aged.json("map")
    for step in steps:
        step()
        updated = aged.json("leaderboard")
        aged.json("map", "--full")
        assert aged.json("leaderboard") == updated


def test_backtest_sees_nothing_after_its_cut_and_leaves_the_map_alone(aged):
    aged.commit({"late.py": code("late", 500), "a_quiet.py": code("a_quiet", 900)})
    aged.commit({"buggy.py": None, "moved.py": code("buggy", 60, 14)})
    before = aged.everything()
    test = aged.json("backtest")
    assert aged.json("leaderboard", "--all", "--no-refresh") == before[1]
    assert (test["files"], test["fixed_files"]) == (4, 1)
    assert (test["forecast"]["auc"], test["lines"]["auc"], test["density"]["recall_at_20"]) == (1, 0.5, 1)
    assert "Baseline: most lines" in aged.run("backtest").out
    aged.git("checkout", test["cut_commit"])
    expected = sum(row["forecast"]["probability"] or 0 for row in aged.json("leaderboard")["files"])
    assert (test["predicted_fixed_files"] or 0) == round(expected, 1)


def test_accuracy_and_offset():
    files = [(10, True), (10, False), (30, True), (50, False)]
    outcomes = [Outcome(str(n), Signs(lines, 0, 0, 0, 0, 0), fixed) for n, (lines, fixed) in enumerate(files)]
    shortest_first = accuracy(outcomes, lambda signs: -signs.lines)
    assert (shortest_first.auc, shortest_first.recall_at_20) == (0.625, 0.5)
    assert math.isclose(chance(3 + Strengths([3] * 10).offset_for(2)), 0.2, abs_tol=0.001)


def test_fail_over_judges_every_file_and_never_passes_on_nothing(repo):
    repo.write({"a.py": "import b\n", "b.py": "", "lua/c.lua": "x = 1"})
    codes = [repo.run("leaderboard", "--top", "1", "--by", "forecast", "--fail-over", n).code for n in (15, 16)]
    assert codes == [1, 0]
    assert repo.run("leaderboard", "lua", "--fail-over", "50").code == 2


def test_csv_keeps_a_path_as_text(repo):
    repo.write({"=sum(1,2).py": ""})
    [row] = csv.DictReader(io.StringIO(repo.run("leaderboard", "--format", "csv").out))
    assert (row["path"], row["score"], row["coverage"], row["in_cycle"]) == ("'=sum(1,2).py", "15", "", "false")


def test_a_warning_when_one_person_or_nobody_knows_a_file(repo):
    def warnings():
        return " ".join(repo.json("score", "a.py")["warnings"])

    repo.commit({"a.py": "1"})
    assert "Only one active person knows this file: `Author A`" in warnings()
    repo.commit({"a.py": "2"}, author="Author B <b@example.com>")
    assert warnings() == ""
    repo.commit({"b.py": "1"}, author="Author C <c@example.com>", days_later=400)
    assert "Nobody who knows this file is still active" in warnings()
