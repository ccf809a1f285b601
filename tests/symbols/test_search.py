"""A search for one symbol finds what binding every file does, and outlines only the files that it needs."""

import pytest

from brownfield.mapping.session import ask
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.search import SymbolSearch
from tests.symbols.test_uses import CASES

RENAMED = {
    "name": "aliases, renamed re-exports and inherited constructors",
    "files": {
        "shop/cart.py": "class Cart:\n    def __init__(self, owner): ...\n\ndef total(cart): ...\n",
        "shop/__init__.py": "from shop.cart import total as amount, Cart as Basket\n",
        "shop/api.py": "from shop import amount as due, Basket\n\nclass Gift(Basket): ...\n",
        "shop/special.py": "from shop.api import Gift as Present\n\nclass Birthday(Present):\n"
        "    @classmethod\n    def make(cls):\n        return cls(1)\n",
        "app.py": "from shop import api\nfrom shop.special import Birthday as B\n\napi.due(1)\nB(2)\n",
    },
}
UNSPELLED = {
    "name": "a constructor and an indexer in a file that names neither",
    "files": {
        "App.csproj": '<Project Sdk="Microsoft.NET.Sdk" />',
        "Cart.cs": "public class Cart { public Cart(int size) {} public int this[int at] => at; }\n",
        "Till.cs": "public class Till { public static void Ring(Cart cart) {} }\n",
        "Shop.cs": "public class Shop { void Sell() { Till.Ring(new(1)); } }\n",
        "Other.cs": "public class Other { object First(dynamic items) => items[0]; }\n",
    },
}


def searched(project, ids):
    """{(symbol, path, line): certain}, with a new index for each symbol so that none gains from another."""
    found = {}
    for id in ids:
        index = SymbolIndex.of_map(project)
        declared = [each for each in index.file(id.partition("::")[0]).definitions if each.is_listed and each.id == id]
        for use in SymbolSearch(index, project.database).uses(declared):
            place = (id, use.file.path, use.use.line)
            found[place] = use.certain or found.get(place, False)
    return found


@pytest.mark.parametrize("case", [RENAMED, UNSPELLED, *CASES])
def test_finds_what_a_whole_export_does(repo, case):
    repo.commit({path: text.encode() for path, text in case["files"].items()})
    export = repo.json("export", "--symbols")
    ids = {symbol["id"] for symbol in export["symbols"]}
    expected = {(use["symbol"], use["path"], use["line"]): use["certain"] for use in export["uses"]}
    assert ask(str(repo.root), lambda project: searched(project, sorted(ids))) == expected


def test_outlines_only_the_files_that_hold_the_name(repo):
    others = {f"other{number}.py": "import cart\n\ncart.subtotal()\n" for number in range(5)}
    repo.commit(
        {"cart.py": "def total(): ...\ndef subtotal(): ...\n", "pay.py": "import cart\ncart.total()\n"} | others
    )

    def outlined(project):
        assert searched(project, ["cart.py::total"]) == {("cart.py::total", "pay.py", 2): True}
        return project.cache.value("SELECT count(*) FROM outlines WHERE key LIKE '%.py'")

    assert ask(str(repo.root), outlined) == 2
