"""The report makes all its cards in one pass; each must be the card that `score` makes alone."""

import os
import random
import sys

import msgspec
import pytest

from brownfield.answers.report import gather_report
from brownfield.mapping.session import ask


def cards_of(repo):
    report = ask(str(repo.root), lambda project: gather_report(project, lambda cards, _: msgspec.json.encode([*cards])))
    return {card["path"]: card for share in report.cards for card in msgspec.json.decode(share)}


@pytest.mark.parametrize("cores", [1, 3])
def test_every_card_is_the_one_that_score_gives(repo, monkeypatch, cores):
    monkeypatch.setattr("brownfield.mapping.shares._SMALLEST_SHARE", 5)
    monkeypatch.setattr("brownfield.mapping.shares.usable_cores", lambda: cores)
    monkeypatch.setenv("BROWNFIELD_START_METHOD", "fork" if sys.platform == "linux" else "spawn")
    chance = random.Random(7)

    def imports(most):
        return "".join(f"import m{other}\n" for other in chance.sample(range(40), chance.randint(0, most)))

    files = {f"m{number}.py": imports(3) for number in range(40)}
    files["m0.py"] += "def branchy(x):\n" + "    if x: x -= 1\n" * 12
    files |= {f"tests/test_m{number}.py": imports(2) for number in range(5)}
    repo.commit(files | {"broken.py": "import m1\ndef (:\n", "app.js": 'import "./data.json";', "data.json": "{}"})
    for step in range(12):
        edits = {path: f"{files[path]}x = {step}\n" for path in chance.sample(sorted(files), 3)}
        repo.commit(edits, "fix: a crash", author=f"Author {step % 3} <{step % 3}@example.com>", days_later=50)
    cards = cards_of(repo)
    assert len(cards) == 48 and cards["m0.py"]["complex_functions"]
    assert list(cards.values()) == repo.json("score", *cards)


def test_only_the_nearest_indirect_tests_are_named(repo):
    chain = {f"m{number}.py": f"import m{number + 1}\n" for number in range(5)} | {
        "m5.py": "",
        "side.py": "import m3\n",
    }
    tests = {
        "tests/test_far.py": "import m0\n",
        "tests/test_near.py": "import side\n",
        "tests/helpers.py": "import m3\n",
    }
    nearest = {path: card["evidence"]["indirect_tests"] for path, card in cards_of(repo.write(chain | tests)).items()}
    assert [nearest[f"m{number}.py"] for number in (2, 4, 5)] == [["tests/test_far.py"], *[["tests/test_near.py"]] * 2]


def test_a_huge_cycle_is_named_without_its_loop(repo, monkeypatch):
    monkeypatch.setattr("brownfield.answers.report._LARGEST_CYCLE_SEARCHED", 2)
    cards = cards_of(repo.write({"a.py": "import b\n", "b.py": "import c\n", "c.py": "import a\n"}))
    assert "It is in an import cycle of 3 files, which are hard to change or test apart." in cards["a.py"]["meaning"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_share_whose_process_dies_is_made_again(repo, monkeypatch):
    monkeypatch.setattr("brownfield.mapping.shares._SMALLEST_SHARE", 1)
    monkeypatch.setattr("brownfield.mapping.shares.usable_cores", lambda: 2)
    monkeypatch.setenv("BROWNFIELD_START_METHOD", "fork")
    main = os.getpid()

    def paths(cards, contents):
        return [card.path for card in cards] if os.getpid() == main else os._exit(1)

    repo.write({"a.py": "", "b.py": ""})
    assert ask(str(repo.root), lambda project: gather_report(project, paths)).cards == [["a.py"], ["b.py"]]
