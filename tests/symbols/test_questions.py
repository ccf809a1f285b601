"""`blast`, `why` and `score` about symbols, through the command line and MCP."""

import json

import jsonschema
import pytest

from tests.editor.test_mcp import talk
from tests.support.repo import CHECKOUT

SHOP = {
    "shop/__init__.py": "",
    "shop/prices.py": """\
        def tax(amount):
            if amount < 0:
                return 0
            return amount // 5


        class Payment:
            def charge(self, amount): ...


        class Card(Payment):
            def charge(self, amount):
                return tax(amount)


        class Cash(Payment):
            def pay(self):
                self.charge(1)


        class Voucher(Payment):
            def charge(self, amount):
                super().charge(amount)
        """,
    "shop/checkout.py": """\
        from shop.prices import Payment


        def checkout(payment: Payment):
            payment.charge(3)


        def guess(thing):
            thing.charge(4)
        """,
    "shop/report.py": "from shop.checkout import guess\n\n\ndef report():\n    guess(None)\n",
    "tests/test_prices.py": "from shop.prices import tax\n\n\ndef test_tax():\n    tax(1)\n",
    "tests/helpers.py": "from shop.checkout import checkout\n\n\ndef buy():\n    checkout(None)\n",
    "tests/test_buying.py": "from tests.helpers import buy\n\n\ndef test_buy():\n    buy()\n",
    "tests/test_other.py": "from shop.prices import Cash\n\n\ndef test_cash():\n    Cash()\n",
}


@pytest.fixture
def shop(repo):
    repo.commit(SHOP)
    return repo


def answer(repo, command, *arguments):
    """The JSON of a command, which must fit its schema."""
    found = repo.json(command, *arguments)
    jsonschema.validate(found, json.loads((CHECKOUT / f"docs/schemas/{command}.json").read_text("utf-8")))
    return found


def brief(users):
    return [(user["path"], user["line"], user["inside"], user["distance"]) for user in users]


def prose(result):
    assert result.code == 0, result
    return " ".join(result.out.split())


# Naming


@pytest.mark.parametrize(
    "typed",
    [
        "shop/prices.py::Card.charge",
        "shop/prices.py::Card::charge",
        "shop/prices.py:13",
        "shop/prices.py:12:5:",
        "Card.charge",
        "Card#charge",
        "Card.charge()",
    ],
)
def test_ways_to_name_a_symbol(shop, typed):
    assert shop.json("blast", typed)["id"] == "shop/prices.py::Card.charge"


def test_a_short_name_and_a_relative_path(shop):
    assert shop.json("blast", "prices.py::pay", cwd="shop")["id"] == "shop/prices.py::Cash.pay"


@pytest.mark.parametrize(
    ("typed", "error", "hint"),
    [
        ("charge", "3 symbols are called charge", "shop/prices.py::Payment.charge, shop/prices.py::Card.charge or"),
        ("shop/prices.py::charge", "3 symbols", "shop/prices.py::Voucher.charge"),
        ("shop/prices.py::taxx", "declares no symbol taxx", "shop/prices.py::tax?"),
        ("shop/report.py::guess", "declares no symbol guess", "shop/checkout.py::guess"),
        ("chekout", "no file or symbol chekout", "shop/checkout.py::checkout"),
        ("shop/prices.py:5", "Line 5 of shop/prices.py is in no symbol", "shop/prices.py::Payment"),
        ("shop/price.py::tax", "no file shop/price.py in", "shop/prices.py"),
        ("price.py", "no file price.py", "shop/prices.py"),
        ("shop::tax", "no file or symbol", "shop/prices.py::tax"),
        ("shop/prices.py::", "declares no symbol", "--symbols"),
        ("notes.txt::tax", "not in a language whose symbols", "whole file"),
    ],
)
def test_an_unknown_or_ambiguous_name_gets_candidates(shop, typed, error, hint):
    result = shop.write({"notes.txt": "tax"}).run("blast", typed, "--format", "json")
    assert result.code == 2 and error in result.json["error"] and hint in result.json["hint"], result


def test_a_re_exported_name_leads_to_its_declaration(shop):
    shop.write({"shop/__init__.py": "from shop.prices import tax as levy\n"})
    assert "shop/prices.py::tax?" in shop.run("blast", "shop/__init__.py::levy").err


def test_a_path_that_exists_keeps_its_meaning(shop):
    shop.write({"tax": "", "shop/prices.py:2": "", "a::b.py": "def run(): ...\n"})
    for path in ("tax", "shop/prices.py:2", "a::b.py", "shop"):
        assert shop.json("blast", path).keys() == {"path", "dependents", "tests", "tests_to_run", "warnings"}
    assert shop.json("blast", "a::b.py::run")["id"] == "a::b.py::run"


# blast


def test_users_and_tests_come_by_distance(shop):
    blast = answer(shop, "blast", "tax")
    assert brief(blast["users"]) == [("shop/prices.py", 13, "Card.charge", 1), ("shop/checkout.py", 5, "checkout", 2)]
    assert brief(blast["tests"]) == [
        ("tests/test_prices.py", 5, "test_tax", 1),
        ("tests/helpers.py", 5, "buy", 3),
        ("tests/test_buying.py", 5, "test_buy", 4),
    ]
    assert blast["imports"] == [{"path": "tests/test_prices.py", "line": 1}]
    assert len(shop.json("blast", "tax", "--depth", "1")["users"]) == 1
    text = prose(shop.run("blast", "tax"))
    assert "1 direct user in 1 file, and 1 further away. 3 test files reach it, 1 directly." in text
    assert "shop/checkout.py:5 in checkout (uses Card.charge; by dispatch from Payment.charge)" in text


def test_dispatch_leaves_out_super_and_unrelated_subtypes(shop):
    blast = shop.json("blast", "Card.charge")
    assert [(user["inside"], user["dispatched_from"]) for user in blast["users"]] == [
        ("checkout", "shop/prices.py::Payment.charge")
    ]
    assert [each["name"] for each in blast["overrides"]] == ["Payment.charge"]
    base = shop.json("blast", "Payment.charge")
    assert [each["name"] for each in base["overridden_by"]] == ["Card.charge", "Voucher.charge"]
    assert [user["inside"] for user in base["users"]] == ["checkout", "Cash.pay", "Voucher.charge"]
    assert [each["name"] for each in shop.json("blast", "Payment")["subtypes"]] == ["Card", "Cash", "Voucher"]


def test_a_possible_use_is_kept_apart_and_not_followed(shop):
    blast = shop.json("blast", "Card.charge")
    assert brief(blast["possible_users"]) == [("shop/checkout.py", 9, "guess", 1)]
    assert not {"guess", "report"} & {user["inside"] for user in blast["users"]}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.py": "import flask\n@flask.route\ndef lonely(): ...\n"}, "it is decorated"),
        ({"a.py": "import flask\nclass A(flask.View):\n    def lonely(self): ...\n"}, "extends `flask.View`"),
        (
            {"pyproject.toml": '[project]\nname = "kit"\nversion = "1"\n', "kit/__init__.py": "def lonely(): ...\n"},
            "outside this repository",
        ),
        ({"a.py": "def lonely(): ...\n", "b.py": "import a\ndef f(:\n    a.lonely()\n"}, "could not be parsed in full"),
        ({"a.py": "def lonely(): ...\n"}, "does not make it unused"),
    ],
)
def test_no_user_is_never_a_calm_answer(repo, files, reason):
    repo.commit(files)
    blast = repo.json("blast", "lonely")
    assert not blast["users"] and reason in " ".join(blast["warnings"])


def test_strings_and_templates_that_name_it_are_listed(shop):
    shop.write(
        {
            "templates/cart.html": "<p>Please pay now.</p>\n{{ cash.pay }}\n",
            "shop/jobs.py": 'JOBS = ["shop.prices.Cash.pay"]\nNOTE = "time to pay"\n',
            "README.md": "Call cash.pay\n",
        }
    )
    assert shop.json("blast", "Cash.pay")["mentions"] == [
        {"path": "shop/jobs.py", "line": 1},
        {"path": "templates/cart.html", "line": 2},
    ]


def test_a_signature_is_one_line_without_the_comment_under_it(repo):
    repo.commit({"a.py": "def run(\n    a,\n    b=1,\n) -> int:\n    # A note\n    return a\n"})
    assert repo.json("blast", "run")["signature"] == "def run(a, b=1) -> int"


def test_a_hub_says_what_it_left_out(repo):
    users = "".join(f"def user{number}():\n    hub()\n" for number in range(50))
    repo.commit({"a.py": f"def hub(): ...\n{users}def far():\n    user0()\n"})
    quick = repo.json("blast", "hub")
    assert (len(quick["users"]), len(quick["not_followed"])) == (50, 50)
    assert "50 users were not followed" in prose(repo.run("blast", "hub"))
    for option in (["--depth", "2"], ["--thorough"]):
        assert brief(repo.json("blast", "hub", *option)["users"])[-1] == ("a.py", 103, "far", 2)


def test_a_large_repository_is_searched_near_the_symbol(shop, monkeypatch):
    shop.write({"shop/stranger.py": "def pay(thing):\n    thing.charge(1)\n"})
    monkeypatch.setattr("brownfield.symbols.search.MOST_FILES_READ", 3)
    monkeypatch.setattr("brownfield.symbols.search.MOST_FILES_OUTLINED", 1)
    [warning] = shop.json("blast", "shop/prices.py::Payment.charge")["warnings"]
    assert "most closely were searched" in warning and "left out" in warning
    thorough = shop.json("blast", "shop/prices.py::Payment.charge", "--thorough")
    assert not thorough["warnings"] and [user["inside"] for user in thorough["possible_users"]] == ["guess", "pay"]


def test_an_answer_is_remembered_only_until_a_file_changes(shop, monkeypatch):
    first = shop.json("blast", "tax")
    with monkeypatch.context() as patch:
        patch.setattr("brownfield.answers.symbol_blast.symbol_blast", None)
        assert shop.json("blast", "tax") == first
    shop.write({"new.py": "from shop.prices import tax\ntax(1)\n"})
    second = shop.json("blast", "tax")
    assert ("new.py", 2, None, 1) in brief(second["users"]) and "top level of `new.py`" in second["warnings"][0]


def test_a_file_that_changed_since_the_map_is_reported_and_not_remembered(shop):
    draft = {"new.py": "from shop.prices import tax\ntax(1)\n"}
    shop.write(draft).run("map")
    stale = shop.write({"new.py": ""}).json("blast", "tax", "--no-refresh")
    assert "Uses in `new.py` are missing" in " ".join(stale["warnings"])
    assert ("new.py", 2, None, 1) in brief(shop.write(draft).json("blast", "tax")["users"])


def test_a_5000_deep_expression_costs_only_itself(shop):
    deep = "tax(" * 5000 + "1" + ")" * 5000
    shop.write({"shop/deep.py": f"from shop.prices import tax\n\n\ndef deep():\n    return {deep}\n"})
    blast = shop.json("blast", "tax")
    assert {user["path"] for user in blast["users"]} == {"shop/prices.py", "shop/checkout.py"}
    assert "shop/deep.py" in " ".join(blast["warnings"])
    assert shop.json("score", "shop/deep.py", "--symbols")["symbols"][0]["name"] == "deep"


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("blast shop/prices.py", "symbol outlines binding"),
        ("why shop/report.py shop/prices.py", "symbol outlines binding"),
        ("score shop/prices.py", "symbols.index binding.binder"),  # it reads one outline, and binds nothing
    ],
)
def test_a_question_about_a_file_loads_no_symbol_code(shop, command, unwanted):
    shop.run("map")
    loaded = shop.spawn(*command.split(), env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "brownfield.answers.lookup" in loaded
    assert not any(word in loaded for word in unwanted.split())


# why


def test_why_follows_uses_and_dispatch(shop):
    why = answer(shop, "why", "test_buy", "tax")
    assert [(link["path"], link["line"], link["kind"], link["target"].partition("::")[2]) for link in why["chain"]] == [
        ("tests/test_buying.py", 5, "use", "buy"),
        ("tests/helpers.py", 5, "use", "checkout"),
        ("shop/checkout.py", 5, "dispatch", "Card.charge"),
        ("shop/prices.py", 13, "use", "tax"),
    ]
    assert "shop/prices.py:13 in Card.charge uses shop/prices.py::tax" in prose(shop.run("why", "test_buy", "tax"))


def test_why_takes_a_file_at_either_end(shop):
    assert len(shop.json("why", "shop/checkout.py", "tax")["chain"]) == 2
    assert len(shop.json("why", "buy", "shop/prices.py")["chain"]) == 2
    assert shop.run("why", "shop", "tax").code == shop.run("why", "tax", "shop/prices.py:2").code == 2


def test_why_without_a_chain(shop):
    backwards = shop.json("why", "tax", "checkout")
    assert not backwards["chain"] and len(backwards["reverse_chain"]) == 2
    assert "possibly starts at `shop/checkout.py:9`" in " ".join(shop.json("why", "guess", "tax")["warnings"])


# score

FIRST = "def first(a):\n    a += 1\n    a += 2\n    return a\n"
SECOND = "def second(b):\n    b += 1\n    b += 2\n    return b\n"


def fixes_by_function(repo, path):
    return {each["name"]: each["bug_fixes"] for each in answer(repo, "score", path, "--symbols")["symbols"]}


@pytest.fixture
def mended(repo):
    """`first` has two bug fixes and `second` one, with a merge, a rename and new line endings among them."""
    first, second = FIRST.replace("+= 1", "+= 10"), SECOND.replace("    b += 2\n", "")
    repo.commit({"old.py": f"{FIRST}\n\n{SECOND}"})
    repo.git("switch", "-c", "side")
    repo.commit({"old.py": f"{FIRST}\n\n{second}"}, "Fix a crash in second")
    repo.git("switch", "main")
    repo.commit({"old.py": f"import os\n\n\n{first}\n\n{SECOND}"}, "Fix a crash in first")
    repo.git("merge", "side", "-m", "Fix both crashes")
    repo.commit({"old.py": None, "new [1].py": f"import os\n\n\n{first}\n\n{second}"})
    repo.commit({"new [1].py": f"import os\n\n\n{first}\n\n{second}".replace("\n", "\r\n").encode()}, "Fix a crash")
    last = f"import os\n\n\n{first.replace('return a', 'return -a')}\n\n{second}"
    repo.commit({"new [1].py": last.replace("\n", "\r\n").encode()}, "Fix the wrong sign")
    return repo


def test_bug_fixes_follow_a_functions_lines(mended):
    assert fixes_by_function(mended, "new [1].py") == {"first": 2, "second": 1}
    card = answer(mended, "score", "first")
    assert [fix["subject"] for fix in card["latest_fixes"]] == ["Fix the wrong sign", "Fix a crash in first"]
    assert (card["commits"], card["complexity"], card["coverage"]) == (3, 1, None)


def test_history_follows_a_file_that_was_moved_and_partly_brought_back(mended):
    text = (mended.root / "new [1].py").read_text()
    mended.git("mv", "new [1].py", "base.py")
    mended.commit()
    kept, _, moved = text.rpartition("\n\n\n")
    mended.commit({"new [1].py": f"{kept}\n\n\ndef third(c):\n    return c\n", "base.py": moved})
    assert fixes_by_function(mended, "new [1].py") == {"first": 2, "third": 0}
    assert fixes_by_function(mended, "base.py") == {"second": 1}


def test_history_ignores_git_settings_and_survives_uncommitted_edits(mended):
    for setting in (
        "diff.interHunkContext=9",
        "diff.context=9",
        "diff.noprefix=true",
        "core.abbrev=5",
        "color.ui=always",
    ):
        mended.git("config", *setting.split("="))
    text = (mended.root / "new [1].py").read_text()
    mended.write({"new [1].py": "def added():\n" + "    pass\n" * 6 + text, ".gitattributes": "* -diff\n"})
    assert fixes_by_function(mended, "new [1].py") == {"added": 0, "first": 2, "second": 1}


def test_history_is_unknown_where_it_cannot_be_read(mended, tmp_path):
    mended.git("config", "uploadpack.allowFilter", "true")
    mended.git("clone", "--filter=blob:none", mended.root.as_uri(), str(tmp_path / "partial"))
    partial = type(mended)(tmp_path / "partial", git=False)
    objects = partial.git("count-objects", "-v")
    card = partial.json("score", "first")
    assert card["bug_fixes"] is None and "lacks old versions" in " ".join(card["warnings"])
    assert partial.git("count-objects", "-v") == objects
    plain = type(mended)(tmp_path / "plain", git=False).write({"a.py": FIRST})
    assert plain.json("score", "first")["commits"] is None


def test_the_card_has_users_complexity_and_coverage(shop):
    lines = {1: 1, 2: 1, 3: 0, 4: 1, 11: 1, 12: 1, 13: 0}
    records = "".join(f"DA:{line},{hits}\n" for line, hits in lines.items())
    shop.write({"lcov.info": f"SF:shop/prices.py\n{records}end_of_record\n"})
    card = answer(shop, "score", "tax")
    assert [card[key] for key in ("users", "direct_tests", "complexity", "coverage", "missed_lines")] == [
        1,
        1,
        2,
        66.67,
        [3],
    ]
    assert shop.json("score", "Card.charge")["coverage"] == 0
    assert shop.json("score", "Cash.pay")["coverage"] is None
    ranked = answer(shop, "score", "shop/prices.py", "--symbols")["symbols"]
    assert [each["name"] for each in ranked[:3]] == ["Payment.charge", "tax", "Card.charge"]
    assert ranked[1].items() <= card.items()
    assert "Coverage: 66.67%" in prose(shop.run("score", "tax"))
    assert "- **Coverage:** 66.67%" in shop.run("score", "tax", "--format", "markdown").out
    assert "| `Card.charge` |" in shop.run("score", "shop/prices.py", "--symbols", "--format", "markdown").out
    assert [each["path"] for each in answer(shop, "score", "tax", "shop/report.py")] == [
        "shop/prices.py",
        "shop/report.py",
    ]


def test_mcp_gives_the_same_in_short(shop):
    async def conversation(call):
        blast = await call("blast_radius", path="shop/prices.py::tax", limit=1)
        assert blast["users"] == {"total": 2, "first": ["shop/prices.py:13 in Card.charge, distance 1"]}
        assert blast["tests"] == {"total": 2, "first": ["tests/test_prices.py"]}  # a helper is no test
        card = await call("score", path="tax")
        assert (card["users"], card["complexity"], card["bug_fixes"]) == (1, 2, 0)
        assert (await call("score", path="shop/prices.py", symbols=True))["total"] == 5
        why = await call("why", source="checkout", target="tax")
        assert [link["kind"] for link in why["chain"]] == ["dispatch", "use"]
        assert "Name one" in await call("blast_radius", path="charge")

    talk(shop, conversation)


def test_possible_users_need_no_warning_that_none_was_found(repo):
    repo.commit({"a.py": "class A:\n    def lonely(self): ...\n", "b.py": "import a\ndef f(x):\n    x.lonely()\n"})
    blast = repo.json("blast", "lonely")
    assert blast["possible_users"] and blast["warnings"] == []
