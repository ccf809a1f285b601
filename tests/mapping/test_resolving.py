"""Resolving on several cores gives the same map as on one, and the marks of route handlers follow every edit."""

import sqlite3
from contextlib import closing

import pytest

from brownfield.mapping import resolving

PACKAGE = {"shop/__init__.py": "".join(f"from .m{n} import *\n" for n in range(60))} | {
    f"shop/m{n}.py": f"def f{n}(): ...\n" for n in range(60)
}
USERS = {f"use{n}.py": f"from shop import f{n}, added\n" for n in range(20)}
VIEWS = "from flask import Blueprint\nbp = Blueprint('cart', __name__)\n@bp.get('/items/<int:id>')\ndef item(id): ...\n"
APP = "import flask\nfrom views import bp\napp = flask.Flask(__name__)\napp.register_blueprint(bp, url_prefix='%s')\n"


@pytest.fixture
def two_workers(monkeypatch):
    monkeypatch.setattr(resolving, "FILES_PER_WORKER", 20)
    monkeypatch.setattr(resolving, "_FILES_IN_A_BATCH", 7)
    monkeypatch.setattr(resolving, "usable_cores", lambda: 2)


def test_workers_give_the_same_map_and_it_can_be_updated(repo, two_workers, monkeypatch):
    repo.commit(PACKAGE | USERS)
    alone = repo.spawn("export").json
    with monkeypatch.context() as here:
        here.setattr(resolving._BatchLinker, "link", None)  # spawned workers have the real one
        assert repo.run("map", "--full").code == 0
    assert repo.json("export") == alone
    repo.commit({"shop/m59.py": "def added(): ...\n"})
    updated = repo.spawn("export").json
    repo.spawn("map", "--full")
    assert updated == repo.spawn("export").json != alone


def test_what_workers_cannot_do_is_resolved_here(repo, two_workers, monkeypatch):
    repo.commit(PACKAGE | USERS)
    alone = repo.spawn("export").json
    monkeypatch.setattr(resolving, "_link_in_worker", int)
    assert repo.run("map", "--full").code == 0
    assert repo.json("export") == alone


def handlers(repo):
    repo.run("map")
    with closing(sqlite3.connect(repo.root / ".brownfield/graph.db")) as database:
        sql = "SELECT path, reason FROM marks LEFT JOIN files ON id = target WHERE kind = 'handler'"
        return dict(database.execute(sql))


def test_a_handler_is_marked_with_its_route_through_every_edit(repo):
    repo.commit({"requirements.txt": "flask\n", "other.py": ""})
    assert handlers(repo) == {}
    repo.commit({"views.py": VIEWS, "app.py": APP % "/api", "tests/test_own.py": VIEWS})
    assert handlers(repo) == {"views.py": "GET /api/items/{}"}
    repo.commit({"app.py": APP % "/v2"})
    assert handlers(repo) == {"views.py": "GET /v2/items/{}"}
    repo.commit({"views.py": None})
    assert handlers(repo) == {}
