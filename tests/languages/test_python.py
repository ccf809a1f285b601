"""What the Python resolver finds besides plain edges."""

import pytest

from tests.support.linking import link, marked

LIBRARY = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "src/shop/__init__.py": "from .cart import Cart as Cart\nfrom .money import *\nfrom ._log import _write\n",
    "src/shop/cart/__init__.py": "from shop.cart.basket import Basket as Cart\n",
    "src/shop/cart/basket.py": "class Basket: ...\n",
    "src/shop/money.py": "from .tax import rate\nfrom .coins import mint\n__all__ = ['rate']\n",
    "src/shop/tax.py": "def rate(): ...\n",
    "src/shop/coins.py": "def mint(): ...\n",
    "src/shop/_log.py": "def _write(): ...\n",
}
SITE = {
    "pyproject.toml": '[project]\nname = "web"\n',
    "manage.py": "import os, django\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'web.settings')\n",
    "web/__init__.py": "",
    "web/settings.py": """
        INSTALLED_APPS = ["django.contrib.auth", "books"]
        MIDDLEWARE = ["web.guards.Guard"]
        ROOT_URLCONF = "web.urls"
        LOGGING = {"loggers": {"books.views": {}}}
        """,
    "web/guards.py": "class Guard: ...\n",
    "web/urls.py": "from django.urls import include\nurlpatterns = [include('books.urls')]\n",
    "books/__init__.py": "",
    "books/apps.py": "",
    "books/urls.py": "urlpatterns = []\n",
    "books/views.py": "LABEL = 'web.guards'\n",
    "books/management/commands/restock.py": "",
}


def targets(repo, source, kind):
    return {target for (start, target), found in repo.edges().items() if (start, found) == (source, kind)}


@pytest.mark.parametrize(
    ("code", "defining"),
    [
        ("from shop import Cart", {"cart/basket.py"}),
        ("import shop as s\ns.Cart().add()", {"cart/basket.py"}),
        ("import shop\nshop.money.mint()", {"coins.py"}),
        ("from shop import cart\ncart.Cart", {"cart/basket.py"}),
        ("from shop import rate", {"tax.py"}),
        ("from shop import *\nrate(); mint(); _write()", {"tax.py"}),
        ("import shop\nother.shop.Cart, 'shop.Cart'  # shop.Cart", set()),
    ],
)
def test_via_reaches_the_defining_file(repo, code, defining):
    repo.write({**LIBRARY, "use.py": code})
    assert targets(repo, "use.py", "via") == {f"src/shop/{file}" for file in defining}


def test_via_through_a_loop_and_a_lazy_stub(repo):
    repo.write(
        {
            "a.py": "from b import *\n",
            "b.py": "from a import *\nfrom lazy import Thing\n",
            "lazy/__init__.py": "def __getattr__(name): ...\n",
            "lazy/__init__.pyi": "from .thing import Thing\n",
            "lazy/thing.py": "class Thing: ...\n",
            "use.py": "from a import Thing, Nothing\n",
        }
    )
    assert targets(repo, "use.py", "via") == {"lazy/thing.py"}


@pytest.mark.parametrize(
    ("manifest", "text"),
    [
        ("pyproject.toml", '[tool.setuptools]\npackage-dir = {"" = "code/py"}'),
        ("pyproject.toml", '[tool.setuptools]\npackage-dir = {shop = "code/py/shop"}'),
        ("pyproject.toml", '[tool.setuptools.packages.find]\nwhere = ["code/py"]'),
        ("pyproject.toml", '[tool.poetry]\npackages = [{include = "shop", from = "code/py"}]'),
        ("pyproject.toml", '[tool.hatch.build.targets.wheel]\npackages = ["code/py/shop"]'),
        ("pyproject.toml", '[tool.hatch.build]\nsources = ["code/py"]'),
        ("pyproject.toml", '[tool.pdm.build]\npackage-dir = "code/py"'),
        ("pyproject.toml", '[tool.uv.build-backend]\nmodule-root = "code/py"'),
        ("pyproject.toml", '[tool.maturin]\npython-source = "code/py"'),
        ("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["./code/py"]'),
        ("pytest.toml", '[pytest]\npythonpath = ["code/py"]'),
        ("pytest.ini", "[pytest]\npythonpath = . code/py"),
        ("tox.ini", "[pytest]\npythonpath =\n  code/py"),
        ("setup.cfg", "[tool:pytest]\npythonpath = code/py"),
        ("setup.cfg", "[options]\npackage_dir =\n  =code/py"),
        ("setup.py", "import setuptools\nAT = {'': 'code/py'}\nsetuptools.setup(package_dir=AT)"),
        ("brownfield.toml", 'source-roots = ["code/py"]'),
    ],
)
def test_declared_roots(repo, manifest, text):
    repo.write({manifest: text, "code/py/shop/cart.py": "", "tests/test_cart.py": "import shop.cart\n"})
    assert repo.edges() == {("tests/test_cart.py", "code/py/shop/cart.py"): "import"}


def test_django_strings(repo):
    assert {pair for pair, kind in repo.write(SITE).edges().items() if kind == "convention"} == {
        ("manage.py", "web/settings.py"),
        ("web/settings.py", "books/__init__.py"),
        ("web/settings.py", "books/apps.py"),
        ("web/settings.py", "web/guards.py"),
        ("web/settings.py", "web/urls.py"),
        ("web/urls.py", "books/urls.py"),
    }


def test_what_django_loads():
    loaded = marked(SITE, "loaded")
    assert SITE.keys() - loaded.keys() == {"pyproject.toml", "books/views.py"}
    assert "request" in loaded["web/guards.py"] and "start-up" in loaded["web/settings.py"]


@pytest.mark.parametrize(
    ("manifest", "text"),
    [
        ("pyproject.toml", '[project.scripts]\nshop = "shop:rate"'),
        ("pyproject.toml", '[project.entry-points."a.b"]\nshop = "shop:rate [extra]"'),
        ("setup.cfg", "[options.entry_points]\nconsole_scripts = shop = shop:rate"),
        ("setup.py", "from setuptools import setup\nsetup(entry_points={'console_scripts': ['shop=shop:rate']})"),
    ],
)
def test_entry_points(manifest, text):
    edges = link({**LIBRARY, manifest: text}, manifest).edges
    assert edges == {"src/shop/__init__.py": ("convention", 2), "src/shop/tax.py": ("convention", 2)}


def test_a_library_publishes_its_entry_and_what_that_reexports(repo):
    repo.write(LIBRARY)
    published = {row["path"] for row in repo.json("leaderboard", "--all")["files"] if row["public_contract"]}
    assert published == {"src/shop/__init__.py", "src/shop/cart/basket.py", "src/shop/tax.py"}


@pytest.mark.parametrize(
    "files",
    [
        SITE,
        {**LIBRARY, "pyproject.toml": "[tool.ruff]\n"},
        {**LIBRARY, "pyproject.toml": '[project]\nname = "shop"\nclassifiers = ["Private :: Do Not Upload"]'},
        {**LIBRARY, "pyproject.toml": '[tool.poetry]\nname = "shop"\npackage-mode = false'},
        {**LIBRARY, "uv.lock": ""},
        {f"uv-examples/one/{path}": text for path, text in LIBRARY.items()},
        {f"examples/one/{path}": text for path, text in LIBRARY.items()},
    ],
)
def test_applications_and_private_projects_publish_nothing(files):
    assert marked(files, "published") == {}


def test_a_barrel_of_many_star_imports():
    files = {f"api/m{number}.py": f"def f{number}(): ...\n" for number in range(40)}
    files["api/__init__.py"] = "".join(f"from .m{number} import *\n" for number in range(40))
    files |= {"api/m9.py": "from deep import *", "deep.py": "far = 1", "use.py": "from api import f7, far, gone"}
    links = link(files, "use.py")
    assert (set(links.edges), links.absences) == ({"api/__init__.py", "api/m7.py", "deep.py"}, [("api.gone", 1)])


def test_module_and_source_root():
    links = link({f"libs/shop/{path}": text for path, text in LIBRARY.items()}, "libs/shop/src/shop/cart/basket.py")
    assert (links.module, links.source_root) == ("libs/shop", "libs/shop/src/shop")


def is_broken(code, change):
    before = link({**LIBRARY, "use.py": code}, "use.py")
    return any(use in before.found for use, _ in link({**LIBRARY, "use.py": code, **change}, "use.py").absences)


@pytest.mark.parametrize("tax", [None, "def other(): ...\n"])
@pytest.mark.parametrize(
    "code", ["from shop.tax import rate", "import shop.tax\nshop.tax.rate()", "from shop import tax\ntax.rate()"]
)
def test_a_removed_module_or_name_breaks_its_uses(code, tax):
    assert is_broken(code, {"src/shop/tax.py": tax})


@pytest.mark.parametrize("code", ["from shop import Cart", "import shop\nshop.Cart"])
def test_a_removed_reexport_breaks_its_uses(code):
    assert is_broken(code, {"src/shop/__init__.py": ""})


@pytest.mark.parametrize(
    ("code", "change"),
    [
        ("try:\n  from shop.tax import rate\nexcept ImportError: pass", {"src/shop/tax.py": None}),
        ("from shop import tax\nif hasattr(tax, 'rate'): tax.rate()", {"src/shop/tax.py": ""}),
        ("from shop import tax\ndef f(tax): tax.rate()", {"src/shop/tax.py": ""}),
        ("from shop.tax import rate", {"src/shop/tax.py": "from library import *"}),
        ("from shop.tax import rate", {"src/shop/tax.py": "from library import rate"}),
        ("from shop.tax import rate", {"src/shop/tax.py": "def __getattr__(name): ..."}),
        ("from shop.tax import rate", {"src/shop/tax.py": "globals().update(TABLE)"}),
        ("from shop.tax import rate", {"src/shop/tax.py": "def load():\n  global rate\n  rate = 1"}),
        ("from shop.tax import rate", {"src/shop/tax.py": "def broken(:"}),
        ("from shop.tax import rate", {"src/shop/tax.py": None, "src/shop/tax.pyx": ""}),
        ("from shop.tax import rate", {"src/shop/tax.py": None, ".gitignore": "/src/shop/tax.py"}),
    ],
)
def test_nothing_is_called_broken_in_doubt(code, change):
    assert not is_broken(code, change)


def test_only_imports_that_look_local_are_unresolved():
    code = "import requests\nimport shop.gone\nfrom . import lost\nfrom ...... import far\n"
    unresolved = link({**LIBRARY, "src/shop/use.py": code}, "src/shop/use.py").unresolved_imports
    assert [found[:2] for found in unresolved] == [("shop.gone", 2), (".lost", 3), ("......", 4)]


@pytest.mark.parametrize(("manifest", "text"), [("pyproject.toml", "[project"), ("setup.cfg", "no section")])
def test_a_broken_manifest_is_reported_and_the_layout_still_inferred(manifest, text):
    files = {**LIBRARY, manifest: text, "tests/test_tax.py": "import shop.tax"}
    assert len(link(files, manifest).problems) == 1
    assert list(link(files, "tests/test_tax.py").edges) == ["src/shop/tax.py"]
