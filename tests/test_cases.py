"""Tiny repositories from `cases/`, each a way in which dependency tools go wrong, with the complete right edges."""

import random
import tomllib
from pathlib import Path

import pytest

CASES = [
    case
    for path in sorted(Path(__file__).with_name("cases").glob("*.toml"))
    for case in tomllib.loads(path.read_text("utf-8"))["case"]
]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])


def assert_right_edges(repo, case):
    found = {pair for pair, kind in repo.edges().items() if kind not in ("via", "convention")}
    required = set(map(tuple, case["edges"]))
    assert found - set(map(tuple, case.get("optional", []))) - required == set(), case["why"]
    assert required - found == set(), case["why"]


@each_case
def test_edges(repo, case):
    repo.commit({name: text.encode() for name, text in case["files"].items()})
    assert_right_edges(repo, case)


@each_case
def test_edges_of_files_saved_on_windows(repo, case):
    repo.write({name: text.replace("\n", "\r\n").encode("utf-8-sig") for name, text in case["files"].items()})
    assert_right_edges(repo, case)


@each_case
def test_updates_equal_a_full_map(repo, case):
    """Removes, empties and restores files, which catches a resolver that remembers something untracked."""
    files = {name: text.encode() for name, text in case["files"].items()}
    repo.write(files).run("map")
    chance = random.Random(case["name"])
    for name in chance.sample(sorted(files), min(3, len(files))):
        for content in (chance.choice([None, b""]), files[name]):
            updated = repo.write({name: content}).everything()
            repo.run("map", "--full")
            assert updated == repo.everything(), f"after writing {content!r} to {name}"
