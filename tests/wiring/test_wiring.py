"""Tiny applications from `cases/`, with pairs of files that need an edge (`wired`) or must have none (`apart`).

A case may also give all of its dead files (`unused`), and files that are or are not `entry_points` (`inner_files`).
"""

import random
import tomllib
from pathlib import Path

import pytest

CASES = [
    case
    for path in sorted(Path(__file__).with_name("cases").glob("*.toml"))
    for case in tomllib.loads(path.read_text("utf-8"))["case"]
]
DEBUG = {"BROWNFIELD_DEBUG": "1"}


def edges(repo):
    return repo.json("export", env=DEBUG)["edges"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_wiring(repo, case):
    """The files are saved as on Windows. Then one is taken away, and each update must equal a full map."""
    files = {name: text.replace("\n", "\r\n").encode("utf-8-sig") for name, text in case["files"].items()}
    whole = edges(repo.write(files))
    found = {(edge["source"], edge["target"]) for edge in whole}
    assert case.keys() & {"wired", "apart", "unused", "entry_points"}
    assert set(map(tuple, case.get("wired", []))) - found == set(), case["why"]
    assert set(map(tuple, case.get("apart", []))) & found == set(), case["why"]
    if case.keys() & {"unused", "entry_points"}:
        answer = repo.json("unused")
        dead, entry_points = ([file["path"] for file in answer[key]] for key in ("files", "entry_points"))
        assert dead == sorted(case.get("unused", dead)), case["why"]
        assert set(case.get("entry_points", [])).difference(entry_points) == set(), case["why"]
        assert set(case.get("inner_files", [])).intersection(entry_points) == set(), case["why"]

    chance = random.Random(case["name"])
    name = chance.choice(sorted(files))
    updated = edges(repo.write({name: chance.choice([None, b""])}))
    repo.run("map", "--full")
    assert updated == edges(repo), f"without {name}"
    assert edges(repo.write({name: files[name]})) == whole, f"with {name} again"
