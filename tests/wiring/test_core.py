"""What all frameworks share: faults, dispatch, contracts, explanations, settings and unread files."""

import pytest

from brownfield.languages.markup.pages import Pages
from brownfield.languages.wiring.matcher import Matcher
from brownfield.languages.wiring.routes import Request, Route, RouteTable, mounted_endpoints

FLASK = "from flask import Flask\napp = Flask(__name__)\n@app.route('/{0}')\ndef {0}(): ...\n"
SITE = {
    "cart.py": FLASK.format("cart"),
    "tests/test_site.py": "import helper\ndef test_it(client):\n    client.get('/cart')\n",
    "helper.py": "",
    "templates/page.html": '{% extends "base.html" %}<script src="/app.js"></script>',
    "templates/base.html": "",
    "app.js": "",
}


def senders(count):
    interface = (
        "from abc import ABC, abstractmethod\nclass Sender(ABC):\n    @abstractmethod\n    def send(self): ...\n"
    )
    sender = "from sender import Sender\nclass Way{0}(Sender):\n    def send(self): ...\n"
    return {
        "sender.py": interface,
        **{f"way{number}.py": sender.format(number) for number in range(count)},
        "alerts.py": "from sender import Sender\ndef alert(sender: Sender):\n    sender.send()\n",
        "registry.py": "from sender import Sender\nKNOWN: list[Sender] = []\n",
        "tests/test_alerts.py": "import alerts\n",
    }


def fail(*arguments):
    raise ValueError("a fault")


@pytest.fixture
def not_debugging(monkeypatch):
    monkeypatch.delenv("BROWNFIELD_DEBUG", raising=False)


@pytest.mark.parametrize("method", ["read", "link"])
def test_a_framework_s_fault_costs_only_its_own_edges(repo, monkeypatch, not_debugging, method):
    monkeypatch.setattr(Pages, method, fail)
    edges = repo.write(SITE).edges()
    assert ("templates/page.html", "templates/base.html") in edges
    assert ("templates/page.html", "app.js") not in edges
    fault = {"path": "templates/page.html", "line": None, "reason": "markup.pages.Pages"}
    assert repo.json("doctor")["wiring_faults"] == [fault]
    assert "markup.pages.Pages" in repo.run("doctor").out


def test_a_fault_in_the_route_table_leaves_its_askers_their_imports(repo, monkeypatch, not_debugging):
    monkeypatch.setattr(Matcher, "routes", fail)
    assert ("tests/test_site.py", "helper.py") in repo.write(SITE).edges()
    assert [each["path"] for each in repo.json("doctor")["wiring_faults"]] == ["tests/test_site.py"]


def test_one_file_s_routes_cannot_spoil_another_s():
    class Project:
        def offering(self, kind, key):
            return [(name, Route(key, name)) for name in ("bad", "good")] if kind is Route else []

    endpoints = []
    with pytest.raises(ValueError, match="a fault"):
        endpoints.extend(mounted_endpoints(Project(), "", fail, lambda path, _: fail() if path == "bad" else [path]))
    assert RouteTable(endpoints).handling(Request(1, "/good"), "test.py") == ["good"]


@pytest.mark.parametrize("count", [3, 4])
def test_blast_why_and_test_selection_follow_dispatch(repo, count):
    repo.commit(senders(count))
    assert (("alerts.py", "way0.py") in repo.edges()) == (count == 3)
    blast = repo.json("blast", "way0.py")
    assert [each["path"] for each in blast["dependents"] + blast["tests"]] == ["alerts.py", "tests/test_alerts.py"]
    chain = repo.json("why", "tests/test_alerts.py", "way0.py")["chain"]
    assert [step["how"] for step in chain] == ["imports", "calls through `Sender`, which is implemented in"]
    repo.git("checkout", "-qb", "change")
    repo.commit({"way0.py": senders(count)["way0.py"] + "TRIES = 2\n"})
    assert repo.json("pr", "--base", "main")["tests_to_run"] == ["tests/test_alerts.py"]


def test_dispatch_raises_fan_in_and_makes_no_contract(repo):
    files = senders(1)
    repo.write(files | {"api/pyproject.toml": '[project]\nname = "api"\n', "api/alerts.py": files["alerts.py"]})
    interface, implementation = repo.json("score", "sender.py", "way0.py")
    assert interface["public_contract"]
    assert (implementation["fan_in"], implementation["public_contract"]) == (2, False)


def test_a_request_is_explained_and_is_a_possible_test_of_the_handler(repo):
    repo.write(SITE)
    (step,) = repo.json("why", "tests/test_site.py", "cart.py")["chain"]
    assert step["how"] == "requests `GET /cart`, which is handled in"
    assert [test["path"] for test in repo.json("blast", "cart.py::cart")["possible_tests"]] == ["tests/test_site.py"]


def test_the_supertypes_of_a_published_type_are_contracts(repo):
    repo.write(
        {
            "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
            "shop/__init__.py": "from .cart import Cart\n",
            "shop/cart.py": "from .bag import Bag\nfrom .log import Log\nclass Cart(Bag): ...\nclass Trace(Log): ...\n",
            "shop/bag.py": "from .box import Box\nclass Bag(Box): ...\n",
            "shop/box.py": "class Box: ...\n",
            "shop/log.py": "class Log: ...\n",
        }
    )
    cards = repo.json("score", "shop/bag.py", "shop/box.py", "shop/log.py")
    assert [card["public_contract"] for card in cards] == [True, True, False]


def test_a_command_from_another_module_makes_no_contract(repo):
    repo.write({"api/package.json": '{"private": true}', "api/seed.js": "", "Makefile": "seed:\n\tnode api/seed.js\n"})
    card = repo.json("score", "api/seed.js")
    assert (card["fan_in"], card["public_contract"]) == (1, False)


def test_the_settings_declare_edges_and_entry_points(repo):
    settings = 'entry-points = ["jobs/", "tasks/"]\nedges = [{ from = "plan.cfg", to = "plugins/*.py" }]\n'
    repo.write({"brownfield.toml": settings, "plan.cfg": "", "plugins/a.py": "", "jobs/night.py": ""})
    assert repo.edges() == {("plan.cfg", "plugins/a.py"): "convention"}
    assert ("plan.cfg", "plugins/b.py") in repo.write({"plugins/b.py": ""}).edges()
    assert "entry-points" in repo.json("score", "jobs/night.py")["evidence"]["loaded_as"]
    unmatched = ["The pattern `tasks/` under `entry-points` matches no file."]
    assert repo.json("doctor")["unmatched_settings"] == repo.json("map")["warnings"] == unmatched
    assert repo.write({"brownfield.toml": ""}).edges() == {}


def test_declared_edges_past_the_limit_are_refused(repo):
    repo.write({f"{number}.txt": "" for number in range(320)} | {"brownfield.toml": 'edges = [{from = "*", to = "*"}]'})
    result = repo.run("map")
    assert result.code == 2
    assert "103,041 pairs" in result.err


def test_unread_files_are_named_and_may_be_users(repo):
    repo.write({"Cart.java": "class Cart {}", "cart.py": "", "a.groovy": "", "b.rego": "", "c.png": "", "d.json": ""})
    unread = repo.json("doctor")["unread"]
    assert [(each["kind"], each["paths"]) for each in unread] == [(".groovy", ["a.groovy"]), (".rego", ["b.rego"])]
    java, python = repo.json("score", "Cart.java", "cart.py")
    assert "low risk" in python["meaning"][0]
    assert "low risk" not in java["meaning"][0]
    assert "a.groovy" in repo.json("blast", "Cart.java")["warnings"][0]


def test_examples_are_ranked_only_when_asked_for(repo):
    own = ["src/com/example/cart.py", "src/examples/loader.py"]
    repo.write(dict.fromkeys([*own, "playground/css/a.js", "examples/b.py", "fixtures/c.py"], ""))
    board = repo.json("leaderboard")
    assert (sorted(file["path"] for file in board["files"]), board["example_files"]) == (own, 3)
    assert [file["path"] for file in repo.json("leaderboard", "playground")["files"]] == ["playground/css/a.js"]
