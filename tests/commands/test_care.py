"""Care, priority and the files to look at first: what keeps a low score from reading as calm."""

import csv
import io

import pytest


def code(name, lines, version=0):
    return "".join(f"{name}_{line} = {version * (line == 0)}\n" for line in range(lines))


def kinds(row):
    return [each["kind"] for each in row["care"]]


def prose(result):
    return " ".join(result.out.split())


@pytest.fixture
def aged(repo):
    """A quiet file that thirty others use, and one that few use but that is fixed every month."""
    users = {f"user_{number}.py": "import hub\n" for number in range(30)}
    repo.commit({"hub.py": "", "buggy.py": code("buggy", 400), "calm.py": "", **users})
    for month in range(1, 15):
        repo.commit({"buggy.py": code("buggy", 400, month)}, "Fix a crash", days_later=30)
    return repo


def test_a_hotspot_is_never_told_that_ordinary_testing_is_enough(aged):
    buggy, calm = aged.json("score", "buggy.py", "calm.py")
    assert (buggy["band"], kinds(buggy)) == ("Safe", ["hotspot"])
    assert buggy["next_step"] == "Add tests for what you change; a review is advised."
    assert buggy["summary"].startswith("Its score is low, but a change here needs care: it is a hotspot")
    assert buggy["summary"].endswith("(14 so far).")
    assert (kinds(calm), calm["next_step"]) == ([], "Ordinary testing is enough.")
    assert calm["summary"].startswith("Nothing known marks this file as risky")


def test_a_much_fixed_file_needs_care_for_as_long_as_it_changes(repo):
    repo.commit({"old.py": "", **{f"big_{number}.py": code("big", 200) for number in range(9)}})
    for number in range(5):
        repo.commit({"old.py": f"x = {number}\n"}, "Fix a crash")
    for number in range(5):
        repo.commit({"big_0.py": code("big", 200, number + 1)}, "Add an option", days_later=365)
    assert kinds(repo.json("score", "old.py")) == []
    repo.commit({"old.py": "x = 9\n"}, "Add an option")
    assert repo.json("score", "old.py")["care"] == [
        {"kind": "hotspot", "reason": "it is among the files with the most bug fixes"}
    ]


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_band_is_marked_wherever_it_is_shown(aged, form):
    assert "15/100 Safe, needs care" in prose(aged.run("score", "buggy.py", "--format", form))
    assert "15 Safe, needs care" in prose(aged.run("score", "hub.py", "--format", form))
    assert "15 Safe !" in prose(aged.run("leaderboard", "--format", form)).replace("\\", "")
    assert "15/100 Safe, needs care" in prose(aged.run("score", "buggy.py::buggy_1", "--format", form))


def test_the_leaderboard_leads_by_priority_and_keeps_its_order_by_score(aged):
    board = aged.json("leaderboard", "--top", 1)
    assert [row["path"] for row in board["files"]] == ["hub.py"]
    assert [row["path"] for row in board["look_first"]] == ["buggy.py", "hub.py"]
    first = aged.json("leaderboard", "--by", "priority")["files"][0]
    assert first["path"] == "buggy.py"
    assert first["priority"] == pytest.approx(15 * first["forecast"]["probability"], abs=0.01)
    text = prose(aged.run("leaderboard"))
    assert text.index("buggy.py (15 Safe !): it is a hotspot") < text.index("By score")


def test_csv_has_care_and_priority(aged):
    rows = {row["path"]: row for row in csv.DictReader(io.StringIO(aged.run("leaderboard", "--format", "csv").out))}
    assert (rows["buggy.py"]["care"], rows["hub.py"]["care"]) == ("hotspot", "")
    assert float(rows["buggy.py"]["priority"]) > float(rows["hub.py"]["priority"])


def test_sensitive_paths_and_entry_points_need_care(repo):
    command = "import shop.cart\nfrom django.core.management import BaseCommand\n" + code("step", 10)
    repo.commit(
        {
            "brownfield.toml": 'sensitive-paths = ["shop/ledger.py"]\n',
            **dict.fromkeys(("shop/__init__.py", "shop/cart.py", "shop/ledger.py", "shop/author.py"), ""),
            "shop/passwords.py": "",
            "shop/wsgi.py": "",
            "shop/management/commands/expire.py": command,
            "eslint.config.js": code("rule", 20),
        }
    )
    care = {row["path"]: kinds(row) for row in repo.json("leaderboard", "--all")["files"] if row["care"]}
    assert care == {
        "shop/ledger.py": ["sensitive"],
        "shop/passwords.py": ["sensitive"],
        "shop/wsgi.py": ["entry_point"],
        "shop/management/commands/expire.py": ["entry_point"],
    }


def test_a_file_that_unread_code_may_use_needs_care(repo):
    repo.commit({"src/Tax.java": "class Tax {}\n", "src/Run.groovy": "new Tax()\n"})
    card = repo.json("score", "src/Tax.java")
    assert kinds(card) == ["unseen_users"]
    assert "Search the files that are not read for its names." in card["recommendation"]


def test_a_row_has_the_warnings_of_its_card(repo):
    repo.commit({"pkg/__init__.py": "", "pkg/a.py": "from . import b\nfrom .gone import x\n", "pkg/b.py": "def (:\n"})
    rows = {row["path"]: row["warnings"] for row in repo.json("leaderboard", "--all")["files"]}
    assert rows == {card["path"]: card["warnings"] for card in repo.json("score", *rows)}
    assert any("could not be resolved" in each for each in rows["pkg/a.py"])
    assert any("syntax error" in each for each in rows["pkg/b.py"])


def test_history_ranks_a_language_that_is_not_analysed(repo):
    repo.commit({"lib/vehicle.ex": code("a", 300), "lib/log.ex": code("b", 30), "assets/app.js": code("c", 30)})
    for month in range(1, 15):
        repo.commit({"lib/vehicle.ex": code("a", 300, month)}, "Fix a crash", days_later=30)
    for order in ("forecast", "density"):
        assert "lib/vehicle.ex" in [row["path"] for row in repo.json("leaderboard", "--by", order)["files"]]
    assert "lib/vehicle.ex" in repo.run("leaderboard", "--by", "forecast", "--top", 1).out
    board = repo.json("leaderboard")
    assert [row["path"] for row in board["files"]] == ["assets/app.js"]
    assert (board["look_first"][0]["path"], board["look_first"][0]["score"]) == ("lib/vehicle.ex", None)


def test_the_card_names_the_most_complex_functions(repo):
    def function(name, branches):
        return f"def {name}(x):\n" + "".join(f"    if x == {each}: return {each}\n" for each in range(branches))

    repo.commit({"rules.py": function("plain", 9) + function("hard", 10) + function("harder", 20)})
    card = repo.json("score", "rules.py")
    named = [(each["name"], each["line"], each["complexity"]) for each in card["complex_functions"]]
    assert named == [("harder", 22, 21), ("hard", 11, 11)]
    assert "`harder` (line 22, with 21 paths through it)" in " ".join(card["meaning"])


def test_a_complex_function_is_named_though_it_stands_inside_another(repo):
    branches = "".join(f"    if (x === {each}) return {each};\n" for each in range(12))
    repo.commit({"monitor.js": f"export function start() {{\n  const beat = (x) => {{\n{branches}  }};\n}}\n"})
    assert [each["name"] for each in repo.json("score", "monitor.js")["complex_functions"]] == ["start.beat"]


def test_a_few_scripts_need_no_warning_however_short_the_list(repo):
    repo.commit({f"m{n}.py": "x = 1\n" for n in range(30)} | {"build.sh": "make\n", "clean.sh": "make clean\n"})
    assert repo.json("leaderboard", "--top", "1")["warnings"] == []


@pytest.mark.parametrize(("engines", "is_flagged"), [(12, True), (4, False)])
def test_a_folder_full_of_files_with_no_user_is_not_called_calm(repo, engines, is_flagged):
    files = {f"search/engines/site_{number}.py": code("site", 20) for number in range(engines)}
    files |= {"search/engines/base.py": code("base", 20), "main.py": "import search.engines.base\n"}
    repo.commit(files | {"other/lone.py": code("lone", 20)})
    card = repo.json("score", "search/engines/site_0.py")
    assert kinds(card) == ["unseen_users"] * is_flagged
    assert ("low risk to other files" in " ".join(card["meaning"])) != is_flagged
    assert not is_flagged or "12 of the 13 files in `search/engines`" in card["summary"]
    assert kinds(repo.json("score", "search/engines/base.py")) == kinds(repo.json("score", "other/lone.py")) == []
