import pytest

APP = {
    "web/views.py": "from core import cart\n",
    "core/cart.py": "from db import rows\n",
    "db/rows.py": "",
    "util/log.py": "",
}
LAYERS = 'layers = ["web/", "core/", "db/"]'
FEATURES = {
    "features/a/index.ts": "export * from './inner'",
    "features/a/inner.ts": "export const a = 1",
    "features/b/index.ts": "import { a } from '../a'",
    "main.ts": "import { a } from './features/a'",
}


def run(repo, rule, files, *arguments):
    repo.write({**files, "brownfield.toml": f"[[boundaries]]\n{rule}\n"})
    return repo.run("boundaries", *arguments, "--format", "json")


def chains(repo, rule, files, *arguments):
    result = run(repo, rule, files, *arguments)
    found = [
        [f"{each['source']}:{each['line']}", *(e["target"] for e in each["chain"])]
        for each in result.json["violations"]
    ]
    assert result.code == bool(found)
    return [" ".join(chain) for chain in found]


def test_layers_may_be_skipped_but_not_climbed(repo):
    assert chains(repo, LAYERS, APP | {"web/views.py": "from db import rows"}) == []
    assert chains(repo, LAYERS + '\nreason = "Data is dumb."', {"db/rows.py": "\nfrom web import views"}) == [
        "db/rows.py:2 web/views.py"
    ]
    text = repo.run("boundaries").out
    assert "Data is dumb." in text
    assert "db/rows.py:2 → web/views.py" in text


def test_an_indirect_violation_comes_with_its_chain(repo):
    files = APP | {"db/rows.py": "from util import log", "util/log.py": "\nfrom web import views"}
    assert chains(repo, LAYERS, files) == ["db/rows.py:1 util/log.py web/views.py"]
    assert "db/rows.py:1 → util/log.py:2 → web/views.py" in repo.run("boundaries").out
    assert chains(repo, LAYERS, {}, "util") != []
    assert chains(repo, LAYERS, {}, "core") == []
    assert chains(repo, LAYERS + "\nindirect = false", {}) == []
    assert chains(repo, LAYERS + '\nallow = [{ from = "util/", to = "web/views.py" }]', {}) == []
    assert chains(repo, 'from = "db/"\nforbid = "web/"', {}) == []
    assert len(chains(repo, 'from = "db/"\nforbid = ["web/"]\nindirect = true', {})) == 1


def test_a_file_belongs_to_the_narrowest_part(repo):
    files = {
        "src/a.js": "import './core/b.js'",
        "src/core/b.js": "import './c.js'",
        "src/core/c.js": "import '../a.js'",
    }
    for rule in 'layers = ["src/", "src/core/"]', 'from = "src/core/"\nforbid = "src/"':
        assert chains(repo, rule, files) == ["src/core/c.js:1 src/a.js"]
    assert chains(repo, 'from = "core/"\nforbid = "core/"', {}) == ["src/core/b.js:1 src/core/c.js"]
    assert chains(repo, 'from = ["core/", "!c.js"]\nforbid = "a.js"', {}) == []


def test_patterns_that_overlap_or_exclude(repo):
    files = {"core/a.js": "import './a.spec.js'", "core/a.spec.js": "", "b.spec.js": "", "c.spec.js": ""}
    assert chains(repo, 'from = "core/"\nforbid = "*.spec.js"', files) == ["core/a.js:1 core/a.spec.js"]
    assert chains(repo, 'from = "core/"\nforbid = ["*.js", "!core/"]', {}) == []


@pytest.mark.parametrize("parts", ['"features/a", "features/b/**"', '"features/*/"', '"features/*"'])
def test_independent_parts(repo, parts):
    assert chains(repo, f"independent = [{parts}]", FEATURES) == ["features/b/index.ts:1 features/a/index.ts"]


@pytest.mark.parametrize("inside", ["features/a", "features/*/"])
def test_only_public_files_may_be_used_and_a_barrel_is_no_violation(repo, inside):
    rule = f'inside = "{inside}"\npublic = ["index.ts"]'
    assert chains(repo, rule, FEATURES | {"tests/a.test.ts": "import '../features/a/inner'"}) == []
    assert chains(repo, rule, {"features/b/index.ts": "import '../a/inner'"}) == [
        "features/b/index.ts:1 features/a/inner.ts"
    ]


def test_kinds_of_edge(repo):
    files = APP | {
        "db/rows.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from web import views",
        "db/late.py": "def f():\n    from core import cart",
    }
    assert chains(repo, LAYERS, files) == ["db/late.py:2 core/cart.py", "db/rows.py:3 web/views.py"]
    assert chains(repo, LAYERS + '\nkinds = ["import", "dynamic"]', {}) == ["db/late.py:2 core/cart.py"]


def test_dispatch_is_no_violation_and_other_languages_are(repo):
    files = {
        "core/Store.java": "package core;\npublic interface Store { void save(); }",
        "core/Cart.java": "package core;\nclass Cart { void f(Store s) { s.save(); } }",
        "db/Sql.kt": "package db\nimport core.Store\nclass Sql : Store { override fun save() {} }",
    }
    rule = 'layers = ["db/", "core/"]'
    assert chains(repo, rule, files) == []
    assert repo.edges()["core/Cart.java", "db/Sql.kt"] == "via"
    assert chains(repo, rule, {"core/Bad.java": "package core;\nimport db.Sql;\nclass Bad { Sql s; }"}) == [
        "core/Bad.java:2 db/Sql.kt"
    ]


def test_a_template_counts_and_a_route_only_on_request(repo):
    files = {
        "api/app.py": "from flask import Flask, render_template\napp = Flask(__name__)\n"
        "@app.get('/orders')\ndef orders():\n    return render_template('orders.html')",
        "api/templates/orders.html": "{{ orders }}",
        "client/main.js": "fetch('/orders')",
    }
    assert chains(repo, 'from = "*.py"\nforbid = "templates/"', files) == ["api/app.py:5 api/templates/orders.html"]
    assert chains(repo, 'from = "client/"\nforbid = "api/"', {}) == []
    assert chains(repo, 'from = "client/"\nforbid = "api/"\nkinds = ["convention"]', {}) == [
        "client/main.js:1 api/app.py"
    ]


def test_a_ruby_constant_counts_with_no_require(repo):
    files = {"lib/high/a.rb": "class Alpha; end", "lib/low/b.rb": "class Beta\n  def a = Alpha.new\nend"}
    assert chains(repo, 'layers = ["high/", "low/"]', files) == ["lib/low/b.rb:2 lib/high/a.rb"]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ('layers = ["web/", "cor/"]', "no mapped file matches `cor/`"),
        (LAYERS + '\nallow = [{ from = "db/", to = "gone.py" }]', "`gone.py`"),
        ('layers = ["web/"]', "two layers"),
        ('independent = ["web/"]', "two parts"),
        ('layers = ["web/", "db/", "db/*"]', "no file of its own"),
        ('from = "web/"', "go together"),
        ('inside = "web/"', "go together"),
        (LAYERS + '\nindependent = ["web/", "db/"]', "takes one of"),
        ('reason = "None"', "takes one of"),
        ('layer = ["web/", "db/"]', "Did you mean `layers`?"),
        (LAYERS + '\nkinds = ["imports"]', "kinds"),
        ('layers = ["web/", "[db"]', "not valid"),
        ('from = "game/"\nforbid = "db/"', "language"),
    ],
)
def test_a_rule_that_cannot_be_checked_is_an_error(repo, rule, words):
    result = run(repo, rule, APP | {"game/a.lua": ""})
    assert result.code == 2
    assert words in result.err


def test_no_rules_is_no_pass_and_blind_spots_are_named(repo):
    assert repo.write(APP).run("boundaries").code == 2
    result = run(repo, LAYERS, {"db/a.lua": "", "db/b.js": "import './gone.js'"})
    assert [name in str(result.json["warnings"]) for name in ("db/a.lua", "db/b.js")] == [True, True]
