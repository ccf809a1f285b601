"""`unused` lists dead files, and leaves out each file that may be used in a way that the map cannot see."""

import pytest

PYTHON = {
    "shop/__init__.py": "",
    "shop/__main__.py": "from shop import cart, prices, stock, tax\n",
    **{f"shop/{name}.py": "VALUE = 1\n" for name in ("cart", "prices", "stock", "tax")},
    "shop/jobs/send_digest.py": "def run(): ...\n",
}
NODE = {
    "package.json": '{"private": true, "scripts": {"start": "node src/main.js"}}',
    "src/main.js": "import './cart.js';\nimport './tax.js';\n",
    "src/cart.js": "export const cart = 1;\n",
    "src/tax.js": "export const tax = 1;\n",
    "src/jobs/digest.js": "export const digest = 1;\n",
}
JAVA = {
    "pom.xml": "<project></project>",
    "src/main/java/shop/Main.java": "package shop; class Main { Cart c; public static void main(String[] a) {} }",
    "src/main/java/shop/Cart.java": "package shop; class Cart {}",
    "src/main/java/shop/PriceTag.java": "package shop; public class PriceTag {}",
}
CART = "class Cart {{ void Fill(Lines lines) {{ lines.{}; }} }}"
CSHARP = {
    "Shop/Shop.csproj": "<Project />",
    "Shop/Program.cs": "new Cart();",
    "Shop/Cart.cs": "class Cart {}",
    "Shop/Pairs.cs": "static class Pairs { public static void Add(this ICollection<Pair> all, int a, int b) {} }",
}
FLASK = {
    "app.py": "import forms\nfrom flask import Flask\napp = Flask(__name__)\nPAGE = render_template('home.html')\n",
    "forms.py": "",
    "templates/home.html": "{{ title }}",
    "templates/form_ldap.html": "{{ host }}",
}


def paths(repo, key="files", *arguments):
    return [file["path"] for file in repo.json("unused", *arguments)[key]]


def test_dead_files_and_those_that_only_tests_use_come_apart(repo):
    more = {
        "shop/jobs/send_digest.py": "from shop.jobs import loop\n",
        "shop/jobs/loop.py": "from shop.jobs import send_digest\n",
        "shop/legacy.py": "VALUE = 1\n",
        "tests/test_legacy.py": "import shop.legacy\n",
    }
    answer = repo.write(PYTHON | more).json("unused")
    assert [(file["path"], file["reason"]) for file in answer["files"] + answer["only_tests"]] == [
        ("shop/jobs/loop.py", "Only `shop/jobs/send_digest.py` uses it"),
        ("shop/jobs/send_digest.py", "Only `shop/jobs/loop.py` uses it"),
        ("shop/legacy.py", "Only `tests/test_legacy.py` uses it"),
    ]
    assert [file["path"] for file in answer["only_tests"]] == ["shop/legacy.py"]
    assert [file["path"] for file in answer["entry_points"]] == ["shop/__init__.py", "shop/__main__.py"]


def test_a_folder_is_judged_by_the_whole_repository(repo):
    repo.write(NODE | {"src/old.js": "export const old = 1;\n"})
    assert paths(repo, "files", "src/jobs") == ["src/jobs/digest.js"]
    assert paths(repo, "files", "src/cart.js") == []
    assert repo.run("unused", "src/job").code == 2


def test_the_text_says_what_was_taken_for_an_entry_point(repo):
    text = " ".join(repo.write(PYTHON).run("unused").out.split())
    assert "No entry point or test reaches 1 of 7 source files, with 1 line." in text
    assert "Unused (1) • shop/jobs/send_digest.py" in text
    assert "shop/__main__.py: the program that python -m runs at start-up" in text


def test_the_answer_follows_edits_and_settings(repo):
    assert paths(repo.write(PYTHON)) == ["shop/jobs/send_digest.py"]
    assert paths(repo.write({"jobs.yml": "daily: send_digest\n"})) == []
    assert paths(repo.write({"jobs.yml": None})) == ["shop/jobs/send_digest.py"]
    answer = repo.write({"brownfield.toml": 'entry-points = ["shop/jobs/", "gone/"]'}).json("unused")
    assert (answer["files"], answer["undecided"]) == ([], [])
    assert answer["warnings"] == ["The pattern `gone/` under `entry-points` matches no file."]


# An application with one dead file, a change that may make it live, and a near miss that does not.
DOUBTS = {
    "a name in settings": (PYTHON, {"jobs.yml": "daily: send-digest"}, {"jobs.yml": "# daily: send-digest"}),
    "a name in a string": (PYTHON, {"shop/tax.py": "run('send_digest')"}, {"shop/tax.py": "# run('send_digest')"}),
    "an import by another root": (PYTHON, {"shop/tax.py": "import send_digest"}, {"shop/tax.py": "send_digest = 1"}),
    "a bare specifier": (NODE, {"src/tax.js": "import a from 'digest';"}, {"src/tax.js": "import digest from 'a';"}),
    "a translation": (PYTHON, {"jobs.json": '["sendDigest"]'}, {"locales/en.json": '["sendDigest"]'}),
    "a manual": (PYTHON, {"README.md": "Run `send_digest.py`."}, {"CHANGELOG.md": "Added `send_digest.py`."}),
    "a computed module": (PYTHON, {"shop/tax.py": "load(f'shop.jobs.{x}')"}, {"shop/tax.py": "get(f'/jobs/{x}')"}),
    "UTF-16": (PYTHON, {"run.ps1": "py send_digest.py".encode("utf-16")}, {"run.ps1": "py x.py".encode("utf-16")}),
    "a listed folder": (NODE, {"src/tax.js": "loadAll('./src/jobs')"}, {"src/tax.js": "loadAll('./data/jobs')"}),
    "a page's import": (NODE, {"a.md": "import a from './src/jobs/digest'"}, {"a.md": "See jobs/digest."}),
    "a submodule": (NODE, {".gitmodules": "[submodule]\n\tpath = src/ee"}, {".gitmodules": "[submodule]\n\tpath = ee"}),
    "one word": (NODE, {"src/tax.js": "run('jobs/digest')"}, {"src/tax.js": "hash.update('digest')"}),
    "an unread kind": (JAVA, {"web/a.jsp": "<%= new PriceTag() %>"}, {"web/a.jsp": "<%= new Cart() %>"}),
    "a base that is scanned": (
        JAVA,
        {"src/main/java/shop/PriceTag.java": "package shop; class PriceTag implements org.tags.Tag {}"},
        {"src/main/java/shop/PriceTag.java": "package shop; class PriceTag extends RuntimeException {}"},
    ),
    "an annotation": (
        JAVA,
        {"src/main/java/shop/PriceTag.java": "package shop;\n@org.tags.Scanned\nclass PriceTag {}"},
        {"src/main/java/shop/PriceTag.java": "package shop;\n@Deprecated\nclass PriceTag {\n@Scanned int a; }"},
    ),
    "an extension method": (
        CSHARP,
        {"Shop/Cart.cs": CART.format("Add(1, 2)")},
        {"Shop/Cart.cs": CART.format("Clear()")},
    ),
    "the start of a template's name": (
        FLASK,
        {"forms.py": "def form(kind): return f'form_{kind}'"},
        {"forms.py": "def form(kind): return f'my form_{kind}'"},
    ),
    "no entry point": (JAVA, {"src/main/java/shop/Main.java": "package shop; class Main { Cart c; }"}, {}),
    "a published module": (
        JAVA,
        {"pom.xml": "<project><distributionManagement></distributionManagement></project>"},
        {},
    ),
    "another extension": (
        NODE,
        {"src/jobs/digest.ts": "export const digest = 1;", "src/tax.js": "import './jobs/digest.ts';"},
        {"src/digest.ts": "export const digest = 1;", "src/tax.js": "import './digest.ts';"},
    ),
    "a library": (
        PYTHON,
        {"pyproject.toml": '[project]\nname = "shop"\nversion = "1"', "shop/__init__.py": "from .tax import VALUE"},
        {"requirements.txt": "flask"},
    ),
    "a folder that nothing names": (
        NODE,
        {f"src/jobs/{name}.js": "export default 1;" for name in "abc"},
        {
            **{f"src/jobs/{name}.js": "export default 1;" for name in "abc"},
            "src/tax.js": "".join(f"import './jobs/{name}.js';" for name in "abc"),
        },
    ),
    "only imports": (NODE, {"src/jobs/digest.js": "import 'a';"}, {"src/jobs/digest.js": "import 'a';\nexport {};"}),
    "global names": (NODE, {"src/jobs/digest.js": "function digest() {}"}, {"src/jobs/digest.js": "exports.a = 1;"}),
}


@pytest.mark.parametrize("name", DOUBTS)
def test_a_file_that_a_blind_spot_may_use_is_undecided(repo, name):
    application, doubt, _ = DOUBTS[name]
    answer = repo.write(application | doubt).json("unused")
    assert answer["files"] == []
    assert list(application)[-1] in [file["path"] for file in answer["undecided"]]


@pytest.mark.parametrize("name", DOUBTS)
def test_a_near_miss_leaves_the_file_listed(repo, name):
    application, _, near_miss = DOUBTS[name]
    assert paths(repo.write(application | near_miss)) == [list(application)[-1]]


def test_what_an_undecided_file_uses_or_names_is_undecided(repo):
    more = {
        "jobs.yml": "daily: send_digest",
        "shop/jobs/send_digest.py": "import shop.mail\nNEXT = 'weekly_report'\n",
        "shop/mail.py": "",
        "shop/weekly_report.py": "",
    }
    assert paths(repo.write(PYTHON | more), "undecided") == list(more)[1:]
    assert paths(repo.write({"jobs.yml": None})) == list(more)[1:]


def test_what_a_build_or_a_documentation_tool_may_load_is_undecided(repo):
    library = {"lib/main.c": '#include "a.h"\nint main() {}', "lib/a.h": "", "lib/old.h": "", "lib/plugin.c": "int a;"}
    repo.write(PYTHON | library | {"docs/_ext/roles.py": "def setup(app): ...\n"})
    assert paths(repo, "undecided") == ["docs/_ext/roles.py", "lib/plugin.c"]
    assert paths(repo) == ["lib/old.h", "shop/jobs/send_digest.py"]


def test_a_script_is_undecided_and_a_module_is_not(repo):
    repo.write(PYTHON | {"backup.py": "import shop.cart\n\ndump(shop.cart)\n", "old.py": "def dump(): ...\n"})
    assert paths(repo, "undecided") == ["backup.py"]
    assert "old.py" in paths(repo)


@pytest.mark.parametrize("name", ["knexfile.js", "dangerfile.ts", "Jakefile.js", "ormconfig.js"])
def test_a_file_that_a_tool_finds_by_its_name_is_an_entry_point(repo, name):
    repo.write(NODE | {name: "module.exports = {};\n"})
    assert name in paths(repo, "entry_points")
