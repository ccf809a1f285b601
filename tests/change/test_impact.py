import pytest

from tests.support.changes import factor_scores, numbered, rules

CART = "def total():\n    return 1\n\n\ndef tax():\n    return 2\n"
SHOP = {"shop/__init__.py": "", "shop/cart.py": CART, "shop/views.py": "\nfrom shop.cart import total, tax\n"}
ONLY_TAX = "def tax():\n    return 2\n"
STILL_IMPORTED = [("shop/views.py", 2, "shop/cart.py")]
WEB = {"src/cart.ts": "export const total = 1\n", "src/app.ts": "import { total } from './cart'\n"}
CRATE = {"Cargo.toml": '[package]\nname = "shop"\n', "src/lib.rs": "mod cart;\nuse cart::total;\n"}
GO = {
    "go.mod": "module example.com/shop\n",
    "main.go": 'package main\nimport "example.com/shop/cart"\nfunc main() { cart.Total() }\n',
    "cart/cart.go": "package cart\nfunc Total() {}\n",
}
JAVA = {
    "src/main/java/a/Cart.java": "package a;\npublic class Cart {}\n",
    "src/main/java/b/App.java": "package b;\nimport a.Cart;\nclass App { Cart cart; }\n",
}
KOTLIN = "package a\nimport library.Cart\nval one: a.Cart? = null\nval other = Cart()\n"
CSHARP = {"Cart.cs": "namespace Shop;\nclass Cart {}\n", "App.cs": "using Shop;\nclass App { Cart cart; }\n"}

# name: (the base, the change, the broken imports)
CASES = {
    "deleted file": (SHOP, {"shop/cart.py": None}, STILL_IMPORTED),
    "moved file": (SHOP, {"shop/cart.py": None, "shop/basket.py": CART}, STILL_IMPORTED),
    "removed name": (SHOP, {"shop/cart.py": ONLY_TAX}, STILL_IMPORTED),
    "importer mended": (SHOP, {"shop/cart.py": None, "shop/views.py": "x = 1\n"}, []),
    "module becomes a package": (SHOP, {"shop/cart.py": None, "shop/cart/__init__.py": CART}, []),
    "star import may supply it": (SHOP, {"shop/cart.py": "from library import *\n"}, []),
    "__getattr__ may supply it": (SHOP, {"shop/cart.py": "def __getattr__(name):\n    return 1\n"}, []),
    "a syntax error may hide it": (SHOP, {"shop/cart.py": "def (:\n" + ONLY_TAX}, []),
    "broken before": ({**SHOP, "shop/cart.py": ONLY_TAX}, {"shop/cart.py": ONLY_TAX + "x = 1\n"}, []),
    "only __getattr__ might have": ({**SHOP, "shop/cart.py": "def __getattr__(n): ...\n"}, {"shop/cart.py": ""}, []),
    "star import dropped": (
        {**SHOP, "shop/cart.py": "from shop.core import *\n", "shop/core.py": CART},
        {"shop/cart.py": ""},
        [("shop/views.py", 2, "shop/cart.py")],
    ),
    "guarded": ({"a.py": "", "b.py": "try:\n    import a\nexcept ImportError:\n    a = None\n"}, {"a.py": None}, []),
    "now built": (SHOP, {"shop/cart.py": None, ".gitignore": "/shop/cart.py\n"}, []),
    "now a library": ({"six.py": "", "a.py": "import six\n"}, {"six.py": None, "requirements.txt": "six>=1\n"}, []),
    "new import of a removed name": (
        {"a.py": "x = 1\ny = 2\n"},
        {"a.py": "y = 2\n", "b.py": "from a import x\n"},
        [("b.py", 1, "a.py")],
    ),
    "moved importer": (WEB, {"src/app.ts": None, "app.ts": WEB["src/app.ts"]}, [("app.ts", 1, "src/cart.ts")]),
    "typescript name": (WEB, {"src/cart.ts": "export const sum = 1\n"}, [("src/app.ts", 1, "src/cart.ts")]),
    "another extension": (WEB, {"src/cart.ts": None, "src/cart.tsx": WEB["src/cart.ts"]}, []),
    "rust name": (
        {**CRATE, "src/cart.rs": "pub fn total() {}\n"},
        {"src/cart.rs": ""},
        [("src/lib.rs", 2, "src/cart.rs")],
    ),
    "go name": (GO, {"cart/cart.go": "package cart\n"}, [("main.go", 3, "cart/cart.go")]),
    "go name moved": (GO, {"cart/cart.go": "package cart\n", "cart/total.go": GO["cart/cart.go"]}, []),
    "java class": (
        JAVA,
        {"src/main/java/a/Cart.java": None},
        [("src/main/java/b/App.java", 2, "src/main/java/a/Cart.java")],
    ),
    "kotlin name that an import hides": (
        {"Cart.kt": "package a\nclass Cart\n", "App.kt": KOTLIN},
        {"App.kt": None, "Main.kt": KOTLIN},
        [],
    ),
    "c# class": (CSHARP, {"Cart.cs": None}, [("App.cs", 2, "Cart.cs")]),
    "c# polyfill": ({path: text.replace("Shop", "System") for path, text in CSHARP.items()}, {"Cart.cs": None}, []),
    "header now configured": ({"a.h": "int a;\n", "a.c": '#include "a.h"\n'}, {"a.h": None, "a.h.in": ""}, []),
    "c header": ({"a.h": "int a;\n", "a.c": '#include "a.h"\n'}, {"a.h": None}, [("a.c", 1, "a.h")]),
    "ruby constant": (
        {"lib/a.rb": "class Cart; end\n", "b.rb": "Cart.new\n"},
        {"lib/a.rb": ""},
        [("b.rb", 1, "lib/a.rb")],
    ),
    "ruby backport": ({"lib/a.rb": "class CGI; end\n", "b.rb": "CGI.new\n"}, {"lib/a.rb": ""}, []),
    "new project with its own aliases": (
        {**WEB, "tsconfig.json": '{"compilerOptions": {"paths": {"~cart": ["./src/cart.ts"]}}}'},
        {"demo/tsconfig.json": "{}", "demo/a.ts": "import '~cart'\n"},
        [],
    ),
    "swift type": (
        {"A.swift": "enum Cart {}\n", "B.swift": "let a: Cart\n"},
        {"A.swift": None},
        [("B.swift", 1, "A.swift")],
    ),
    "swift misread": ({"A.swift": "enum Cart {}\n} )\n", "B.swift": "let a: Cart\n"}, {"A.swift": None}, []),
    "swift backport": ({"A.swift": "enum Result {}\n", "B.swift": "let a: Result\n"}, {"A.swift": None}, []),
    "ruby file": ({"a.rb": "x = 1\n", "b.rb": "require_relative 'a'\n"}, {"a.rb": None}, [("b.rb", 1, "a.rb")]),
}


@pytest.mark.parametrize("name", CASES)
def test_broken_imports(change, name):
    base, head, expected = CASES[name]
    analysis = change(base, head)
    assert [(each["path"], each["line"], each["target"]) for each in analysis["broken_imports"]] == expected
    assert (rules(analysis, "architecture").get("broken_import") == "high") == bool(expected)
    assert not expected or "cross-file-impact" in analysis["assessment"]["recommended_agents"]


def test_a_deleted_file_takes_its_blast_radius_from_the_base(change):
    users = {f"user_{number}.py": "import core\n" for number in range(18)}
    analysis = change({"core.py": "x = 1\n", "test_core.py": "import core\n", **users}, {"core.py": None})
    assert (analysis["verdict"], len(analysis["broken_imports"]), analysis["dependents"]) == ("high", 19, sorted(users))
    assert (factor_scores(analysis)["blast_radius"], analysis["tests_to_run"]) == (100, ["test_core.py"])


def test_a_new_cycle_comes_with_its_loop(change):
    analysis = change({"a.py": "import b\n", "b.py": "import c\n", "c.py": ""}, {"c.py": "\nimport a\n"})
    [cycle] = analysis["new_cycles"]
    assert [(edge["source"], edge["line"]) for edge in cycle["loop"]] == [("c.py", 2), ("a.py", 1), ("b.py", 1)]
    assert rules(analysis, "architecture") == {"new_cycle": "medium"}


def test_an_old_cycle_is_not_new_under_another_name(change):
    body = "import a\n" + numbered(9)
    assert (
        change({"a.py": "import b\n", "b.py": body}, {"a.py": "import c\n", "b.py": None, "c.py": body})["new_cycles"]
        == []
    )


def test_tests_to_run_come_nearest_first(change):
    tests = {"tests/test_a.py": "import shop.views\n", "tests/test_cart.py": "", "tests/test_other.py": ""}
    analysis = change({**SHOP, **tests, "tests/conftest.py": "import shop.cart\n"}, {"shop/cart.py": CART + "x = 1\n"})
    assert analysis["tests_to_run"] == ["tests/test_cart.py", "tests/test_a.py", "tests/test_other.py"]


def test_files_that_usually_change_too(change, repo):
    for number in range(3):
        repo.commit({"a.py": f"x = {number}\n", "a.json": f"{number}\n"})
    [missing] = change({}, {"a.py": "x = 9\n"})["usually_changed_too"]
    assert missing == {"path": "a.json", "changes_with": "a.py", "together": 3, "out_of": 3}


@pytest.mark.parametrize(
    ("text", "flagged"),
    [(ONLY_TAX, True), (CART.replace("tax()", "tax(rate)"), True), (CART.replace("2", "3") + "x = 1\n", False)],
)
def test_a_contract_that_loses_or_changes_a_name(change, text, flagged):
    analysis = change({"api.py": CART, "brownfield.toml": 'public-contracts = ["api.py"]\n'}, {"api.py": text})
    assert ("contract" in rules(analysis, "architecture")) == flagged


def test_coverage_counts_only_when_it_is_named(change, repo):
    plain = change({"a.py": "x = 1\n"}, {"a.py": "x = 1\nif x:\n    y = 2\n# note\nz = 3\n", "b.py": "x = 1\n"})
    repo.write({"lcov.info": "SF:/ci/work/a.py\nDA:1,0\nDA:2,1\nDA:3,0\nDA:5,1\nend_of_record\n"})
    repo.run("map")
    assert repo.json("pr", "main") == plain
    assert plain["uncovered_lines"] is None
    measured = repo.json("pr", "main", "--coverage", "lcov.info")
    assert measured["uncovered_lines"] == [{"path": "a.py", "lines": [3]}]
    assert measured["warnings"] == ["No coverage report measures `b.py`."]
    assert repo.run("pr", "main", "--coverage", "a.py").code == 2


def test_a_user_that_cannot_be_read_is_not_taken_for_none(repo):
    repo.commit({"a.py": "x = 1\n", "user.py": "from a import x\n"})
    head = repo.commit({"a.py": "y = 1\n"})
    blob = repo.git("rev-parse", "HEAD:user.py")
    repo.write({"user.py": None, f".git/objects/{blob[:2]}/{blob[2:]}": None})
    assert rules(repo.json("pr", f"{head}~1"), "architecture") == {"missing_files": "medium"}


def test_a_file_whose_inline_tests_use_the_change_is_a_test_to_run(change):
    user = "#[cfg(test)]\nmod tests { use crate::cart::Cart; }\n"
    base = {"src/lib.rs": "mod cart;\nmod till;\n", "src/cart.rs": "pub struct Cart;\n", "src/till.rs": user}
    analysis = change(base, {"src/cart.rs": "pub struct Cart(u8);\n"})
    assert (analysis["dependents"], analysis["tests_to_run"]) == (["src/lib.rs"], ["src/till.rs"])


def test_an_edit_that_keeps_a_files_imports_still_counts_where_its_text_is_read(change):
    config = "export default { resolve: { alias: { '@shop': '/%s' } } }\n"
    base = {
        "package.json": "{}",
        "vite.config.js": config % "shop",
        "shop/cart.js": "",
        "run.js": "import '@shop/cart'\n",
    }
    head = {"vite.config.js": config % "store", "shop/cart.js": None, "run.js": "\n" + base["run.js"]}
    assert [(each["path"], each["line"]) for each in change(base, head)["broken_imports"]] == [("run.js", 2)]


def test_the_map_keeps_its_own_lines_after_a_change_that_only_moves_imports(repo, change):
    change({"cart.py": "", "run.py": "import cart\n"}, {"run.py": "\n\nimport cart\n"})
    assert [edge["line"] for edge in repo.json("export")["edges"]] == [3]
