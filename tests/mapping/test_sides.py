"""Other snapshots are mapped beside the stored map, without changing it or keeping anybody from it."""

import itertools
import sqlite3
from contextlib import ExitStack, closing

import pytest

from brownfield.change.analysis import analyse
from brownfield.change.request import Request
from brownfield.mapping.session import with_map
from brownfield.mapping.sides import mapped_side
from brownfield.mapping.target import Target
from brownfield.repository.snapshot import commit_snapshot
from brownfield.repository.working_tree import start_scan
from brownfield.roles.classifier import Classifier
from brownfield.settings import Settings
from brownfield.store.edges import neighbours
from brownfield.store.files import file_at

BASE = {"cart.py": "def total(): ...\n", "views.py": "from cart import total\n", "admin.py": "import cart\n"}
HEAD = {"cart.py": "def price(): ...\n", "admin.py": "\n\nimport cart\n"}


@pytest.fixture
def mapped(repo):
    repo.commit(BASE)
    repo.commit(HEAD)
    repo.run("map")
    return repo


def target(project, revision, **options):
    repository = project.repository
    snapshot = commit_snapshot(repository, revision) if revision else start_scan(repository, {})().snapshot()
    return Target(snapshot, repository.head(), Settings(), Classifier.of(snapshot, Settings()), **options)


def users(side):
    users = neighbours(side.database, file_at(side.database, "cart.py").id, "dependents")
    return {user.path: user.line for user in users}


def broken_while(repo, meanwhile):
    """The broken imports of the last commit, with `meanwhile` run while both of its sides are alive."""

    def use(analysis, change, database):
        meanwhile()
        return [each.path for each in analysis.broken_imports]

    return analyse(Request(directory=str(repo.root), target="HEAD~1"), use)


@pytest.mark.parametrize("order", list(itertools.permutations(["HEAD~1", "HEAD", ""])))
@pytest.mark.parametrize("chained", [False, True])
def test_sides_are_the_same_in_any_order(mapped, order, chained):
    mapped.write({"views.py": None, "api.py": "import cart\n"})
    stored = (mapped.root / ".brownfield/graph.db").read_bytes()

    def check(project):
        with ExitStack() as stack:
            sides, start = {}, None
            for revision in order:
                sides[revision] = stack.enter_context(mapped_side(project, target(project, revision), start=start))
                start = sides[revision].database if chained else None
            assert users(sides["HEAD~1"]) == {"admin.py": 1, "views.py": 1}
            assert users(sides["HEAD"]) == {"admin.py": 3, "views.py": 1}
            assert users(sides[""]) == {"admin.py": 3, "api.py": 1}
            assert "views.py" in sides["HEAD"].disturbed_by(sides["HEAD~1"])

    with_map(str(mapped.root), check)
    assert (mapped.root / ".brownfield/graph.db").read_bytes() == stored


def test_old_lines_are_not_passed_on_to_a_side_that_needs_exact_ones(mapped):
    def check(project):
        with (
            mapped_side(project, target(project, "HEAD~1", exact_lines=False)) as rough,
            mapped_side(project, target(project, "HEAD~1"), start=rough.database) as exact,
        ):
            assert users(exact)["admin.py"] == 1

    with_map(str(mapped.root), check)


def test_the_map_can_be_updated_during_an_analysis(mapped):
    def update():
        result = mapped.write({"api.py": "import cart\n"}).spawn("score", "cart.py", "--format", "json")
        assert (result.json["fan_in"], result.err) == (3, "")

    assert broken_while(mapped, update) == ["views.py"]


def test_an_analysis_does_not_wait_for_an_update(mapped):
    with closing(sqlite3.connect(mapped.root / ".brownfield/graph.db", isolation_level=None)) as updater:
        updater.execute("BEGIN IMMEDIATE")
        assert broken_while(mapped, lambda: None) == ["views.py"]


def test_an_analysis_starts_again_if_the_cache_is_emptied_under_it(mapped):
    runs = []

    def empty_once():
        runs.append(None if runs else mapped.spawn("map", "--full"))

    assert broken_while(mapped, empty_once) == ["views.py"]
    assert len(runs) == 2


def test_trimming_the_cache_keeps_what_the_map_needs(mapped, monkeypatch):
    monkeypatch.setattr("brownfield.store.facts._SPARE_ENTRIES", -100)
    mapped.write({"api.py": "from cart import price\n"}).run("map")
    monkeypatch.setattr("brownfield.mapping.extraction.extractor", None)
    with closing(sqlite3.connect(mapped.root / ".brownfield/blobs.db")) as cache:
        assert cache.execute("SELECT count(*) FROM facts").fetchone() == (4,)
    assert mapped.write({"views.py": None}).json("score", "cart.py")["fan_in"] == 2
