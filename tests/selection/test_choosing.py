"""Which tests are selected for a changed symbol, and in what order."""

import pytest


def case(body, imports=""):
    return f"{imports}\n\ndef test_it():\n    {body}\n"


def selected(repo, *arguments):
    return [test["path"] for test in repo.json("tests", *arguments)["tests"]]


SHOP = {
    "shop/__init__.py": "",
    "shop/price.py": "def net(x):\n    return x\n\n\ndef tax(x):\n    return x / 5\n",
    "shop/cart.py": "from shop.price import net\n\n\ndef total(x):\n    return net(x)\n\n\ndef empty():\n    pass\n",
    "tests/test_net.py": case("net(1)", "from shop.price import net"),
    "tests/test_tax.py": case("tax(1)", "from shop.price import tax"),
    "tests/test_total.py": case("total(1)", "from shop.cart import total"),
    "tests/test_empty.py": case("empty()", "from shop.cart import empty"),
}


def test_a_symbol_gets_the_tests_that_call_it_and_a_file_all_that_depend_on_it(repo):
    repo.commit(SHOP)
    assert repo.json("tests", "shop/price.py::net")["tests"] == [
        {"path": "tests/test_net.py", "how": "calls", "distance": 1, "through": "shop/price.py::net"},
        {"path": "tests/test_total.py", "how": "calls", "distance": 2, "through": "shop/cart.py::total"},
    ]
    assert selected(repo, "shop/price.py") == [f"tests/test_{name}.py" for name in ("net", "tax", "empty", "total")]
    assert set(selected(repo, "tax", "shop/cart.py:9")) == {"tests/test_tax.py", "tests/test_empty.py"}


def test_every_command_gives_the_same_list(repo):
    base, expected = repo.commit(SHOP), ["tests/test_net.py", "tests/test_total.py"]
    assert repo.json("blast", "net")["tests_to_run"] == repo.json("score", "net")["tests_to_run"] == expected
    repo.write({"shop/price.py": SHOP["shop/price.py"].replace("return x\n", "return +x\n")})
    assert repo.json("check")["tests_to_run"] == selected(repo) == expected
    assert selected(repo, "--staged") == []
    repo.commit({})
    assert repo.json("pr", "--base", base)["tests_to_run"] == selected(repo, "--base", base) == expected


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("shop/price.py", "def net", "# Without tax.\ndef net", ""),
        ("shop/price.py", "def net", "print(1)\ndef net", "empty net tax total"),
        ("shop/price.py", "\n\n\ndef tax(x):\n    return x / 5", "", "tax"),
        ("shop/cart.py", "import net", "import tax as net", "total"),
        ("shop/cart.py", "from shop", "import signals\nfrom shop", "empty total"),
        ("shop/cart.py", "def empty():", "def empty(:", "empty total"),
        ("tests/test_tax.py", "tax(1)", "tax(2)", "tax"),
    ],
)
def test_what_an_edit_touches(repo, path, old, new, expected):
    repo.commit(SHOP)
    repo.write({path: SHOP[path].replace(old, new)})
    assert sorted(selected(repo)) == [f"tests/test_{name}.py" for name in expected.split()]


def test_a_new_file_counts_by_its_symbols(repo):
    repo.commit(SHOP)
    cart = "from shop.fee import fee\n" + SHOP["shop/cart.py"].replace("net(x)", "net(x) + fee()")
    repo.write({"shop/fee.py": "def fee():\n    return 1\n", "shop/cart.py": cart})
    assert selected(repo) == ["tests/test_total.py"]


def test_a_top_level_statement_leads_to_the_variable_that_it_fills(repo):
    source = "def work():\n    pass\n\ndef other():\n    pass\n\nJOBS = {}\nJOBS['a'] = work\n"
    tests = {"test_a.py": case("JOBS", "from jobs import JOBS"), "test_b.py": case("other()", "from jobs import other")}
    repo.commit({"jobs.py": source} | tests)
    assert selected(repo, "work") == ["test_a.py"]


def test_a_removed_function_is_followed_on_the_base(repo):
    files = {"go.mod": "module shop\n", "a.go": "package shop\n\nfunc Net() {}\n\nfunc Tax() {}\n"}
    repo.commit(files | {"net_test.go": "package shop\n\nfunc TestNet(t *testing.T) { Net() }\n"})
    repo.write({"a.go": "package shop\n\nfunc Tax() {}\n"})
    assert selected(repo) == ["net_test.go"]


def test_a_deleted_file_can_be_named(repo):
    repo.commit(SHOP)
    repo.write({"shop/cart.py": None})
    assert (
        sorted(selected(repo))
        == sorted(selected(repo, "shop/cart.py"))
        == ["tests/test_empty.py", "tests/test_total.py"]
    )


def test_a_method_needs_a_call_and_its_type(repo):
    shape = "class {}:\n    def draw(self):\n        pass\n\n    def __len__(self):\n        return 0\n"
    repo.commit(
        {
            "circle.py": shape.format("Circle"),
            "square.py": shape.format("Square"),
            "canvas.py": "def paint(shape):\n    shape.draw()\n",
            "test_a.py": case("paint(Circle())", "from canvas import paint\nfrom circle import Circle"),
            "test_b.py": case("paint(Square())", "from canvas import paint\nfrom square import Square"),
            "test_c.py": case("len(Circle())", "from circle import Circle"),
        }
    )
    assert selected(repo, "Circle.draw") == ["test_a.py"]
    assert sorted(selected(repo, "circle.py::Circle.__len__")) == ["test_a.py", "test_c.py"]


@pytest.mark.parametrize(
    "source",
    [
        "import threading\n\nclass Job(threading.Thread):\n    def run(self):\n        work()\n",
        "class Job:\n    def do(self, x):\n        getattr(self, x)()\n\n    def do_work(self):\n        work()\n",
    ],
)
def test_a_method_that_a_library_or_reflection_calls_runs_wherever_its_type_does(repo, source):
    files = {"jobs.py": f"{source}\n\ndef work():\n    pass\n\n\ndef other():\n    pass\n"}
    repo.commit(
        files
        | {"test_a.py": case("Job()", "from jobs import Job"), "test_b.py": case("other()", "from jobs import other")}
    )
    assert selected(repo, "work") == ["test_a.py"]


@pytest.mark.parametrize(
    ("options", "expected"), [("", ["tests/test_a.py"]), ("(autouse=True)", ["tests/test_a.py", "tests/test_b.py"])]
)
def test_fixtures_lead_to_the_tests_that_get_them(repo, options, expected):
    conftest = f"import pytest\nfrom db import connect\n\n@pytest.fixture{options}\ndef database():\n    connect()\n"
    files = {
        "db.py": "def connect():\n    pass\n",
        "tests/conftest.py": conftest + "\n@pytest.fixture\ndef client(database):\n    pass\n",
        "tests/test_a.py": "def test_it(client):\n    pass\n",
        "tests/test_b.py": case("pass"),
        "tests/test_helpers.py": "from db import connect\n\ndef helper():\n    pass\n",
    }
    repo.commit(files)
    assert selected(repo, "connect") == expected


def test_routes_and_templates_lead_to_requests_and_the_handlers_own_test_is_first(repo):
    views = (
        "from flask import Flask, render_template\nfrom store import halt\napp = Flask(__name__)\n\n"
        "@app.route('/pause')\ndef pause():\n    halt()\n\n"
        "@app.route('/list')\ndef listing():\n    return render_template('list.html')\n"
    )
    files = {
        "views.py": views,
        "store.py": "def halt():\n    pass\n",
        "templates/list.html": "{% if 1 %}{% endif %}",
        "tests/test_listing.py": "def test_it(client):\n    client.get('/list')\n",
        "tests/test_pause.py": "def test_it(client):\n    client.get('/pause')\n",
        "other.py": "def other():\n    pass\n",
        "tests/test_other.py": case("other()", "from other import other"),
    }
    repo.commit(files)
    assert selected(repo, "halt") == ["tests/test_pause.py", "tests/test_listing.py"]
    assert selected(repo, "templates/list.html") == ["tests/test_listing.py", "tests/test_pause.py"]


def test_a_program_is_run_by_the_tests_that_start_processes(repo):
    files = {
        "tool.py": "def work():\n    pass\n\ndef other():\n    pass\n\nif __name__ == '__main__':\n    work()\n",
        "test_a.py": case("subprocess.run('python -m tool', shell=True)", "import subprocess"),
        "test_b.py": case("other()", "from tool import other"),
    }
    repo.commit(files)
    assert selected(repo, "work") == ["test_a.py"]


@pytest.mark.parametrize(
    ("barrel", "call"),
    [
        ("export * from './price'", "net()"),
        ("export { net as cost } from './price'", "cost()"),
        ("import * as all from './price'\nexport const pick = (name) => all[name]()", "pick('x')"),
        ("import usual from './price'\nexport const go = () => usual()", "go()"),
    ],
)
def test_names_are_followed_through_modules(repo, barrel, call):
    name = call.partition("(")[0]
    files = {
        "src/price.ts": "export function net() {}\nexport default function usual() { net() }\n",
        "src/index.ts": f"{barrel}\nexport function other() {{}}\n",
        "src/a.test.ts": f"import {{ {name} }} from './index'\nit('a', () => {call})\n",
        "src/b.test.ts": "import { other } from './index'\nit('b', () => other())\n",
    }
    repo.commit(files)
    assert selected(repo, "src/price.ts::net") == ["src/a.test.ts"]


def test_a_base_class_leads_to_the_tests_that_extend_it_and_is_not_listed(repo):
    tests = "src/test/java/shop"
    files = {
        "src/main/java/shop/Cart.java": "package shop;\npublic class Cart {\n  void add() {}\n}\n",
        f"{tests}/BaseTest.java": "package shop;\nabstract class BaseTest {\n  void fill() { new Cart().add(); }\n}\n",
        f"{tests}/TillTest.java": "package shop;\nclass TillTest extends BaseTest {\n  @Test void pays() {}\n}\n",
    }
    repo.commit(files)
    assert selected(repo, "Cart.add") == [f"{tests}/TillTest.java"]


def test_past_the_bounds_the_file_graph_gives_every_test_still(repo):
    chain = "def f0():\n    pass\n" + "".join(f"def f{n}():\n    f{n - 1}()\n" for n in range(1, 1100))
    repo.commit({"chain.py": chain, "test_end.py": case("f1099()", "from chain import f1099")})
    assert [(test["path"], test["how"]) for test in repo.json("tests", "f0")["tests"]] == [("test_end.py", "depends")]


def test_lcov_test_names_add_to_the_graph(repo):
    repo.commit(SHOP | {".gitignore": "lcov.info\n"})
    record = "TN:{}\nSF:shop/price.py\nDA:{},1\nend_of_record\n"
    repo.write({"lcov.info": record.format("tests_test_empty_py", 6) + record.format("test_total", 2)})
    tests = repo.json("tests", "tax")["tests"]
    assert [(test["path"], test["how"]) for test in tests] == [
        ("tests/test_empty.py", "covers"),
        ("tests/test_tax.py", "calls"),
    ]


@pytest.mark.parametrize("context", ["tests/test_empty.py::test_it|run", "tests.test_empty.test_it"])
def test_the_contexts_of_coverage_py_add_to_the_graph(repo, context):
    from coverage import CoverageData

    repo.commit(SHOP | {".gitignore": ".coverage\n"})
    data = CoverageData(str(repo.root / ".coverage"))
    data.set_context(context)
    data.add_lines({str(repo.root / "shop/price.py"): [6]})
    data.write()
    repo.write({"shop/price.py": SHOP["shop/price.py"].replace("/ 5", "/ 4")})
    assert repo.json("check")["tests_to_run"] == selected(repo) == ["tests/test_empty.py", "tests/test_tax.py"]


def test_a_request_whose_url_comes_from_a_table_may_go_to_any_route(repo):
    view = "from flask import Flask\napp = Flask(__name__)\n\n@app.route('/pause')\ndef pause():\n    pass\n"
    repo.commit(
        {
            "shop/views.py": view,
            "tests/conftest.py": "from shop.views import app\n",
            "tests/urls.py": "API = ''\n\ndef halt():\n    return API + '/pau' + 'se'\n",
            "tests/test_plain.py": case("client.get('/pause')", "import shop.other"),
            "tests/test_table.py": case("client.get(urls.halt())", "import shop.other\nfrom tests import urls"),
            "tests/test_other.py": case("prices.get(shop.other.KEY)", "import shop.other"),
            "shop/other.py": "KEY = 1\n",
        }
    )
    assert selected(repo, "shop/views.py::pause") == ["tests/test_plain.py", "tests/test_table.py"]


def test_a_table_of_routes_does_not_lead_to_every_test(repo):
    files = {
        "Gemfile": "gem 'rails'\n",
        "config/application.rb": "",
        "config/routes.rb": "Rails.application.routes.draw do\n  resources :carts\nend\n",
        "app/controllers/carts_controller.rb": "class CartsController < Base\n  def index; end\nend\n",
        "app/models/user.rb": "class User\nend\n",
        "test/listing_test.rb": "test 'lists' do\n  get '/carts'\nend\n",
        "test/user_test.rb": "test 'is made' do\n  User.new\nend\n",
    }
    repo.commit(files)
    assert selected(repo, "CartsController.index") == ["test/listing_test.rb"]


def test_tests_that_use_no_source_may_start_the_program(repo):
    files = {
        "Cargo.toml": '[package]\nname = "tool"\n',
        "src/main.rs": "fn work() {}\nfn main() { work() }\n",
        "tests/cli.rs": 'tool_test!(prints, "a");\n',
    }
    repo.commit(files)
    assert selected(repo, "work") == ["tests/cli.rs"]


def test_where_all_tests_load_the_application_a_likeness_of_names_decides(repo):
    handler = "from shop.app import route\n\n@route\ndef start():\n    pass\n"
    repo.commit(
        {
            "shop/app.py": "def route(handler):\n    return handler\n",
            "shop/categories/paprika.py": handler,
            "shop/main.py": "import shop.categories.paprika\n",
            "tests/conftest.py": "import shop.main\n",
            "tests/test_about.py": case("pass", "import shop.main"),
            "tests/test_category.py": case("pass", "import shop.app"),
        }
    )
    assert selected(repo, "shop/categories/paprika.py::start") == ["tests/test_category.py", "tests/test_about.py"]


def test_the_tests_of_a_namesake_in_another_folder_or_language_are_not_selected(repo):
    files = {"web/auth.py": "x = 1\n", "web/test_auth.py": case("pass", "from web import auth")}
    files |= {"api/auth.py": "x = 1\n", "api/test_auth.py": case("pass", "from api import auth")}
    files |= {"go.mod": "module shop\n", "cmd/auth.go": "package cmd\n"}
    repo.commit(files | {"cmd/auth_test.go": 'package cmd\nimport "testing"\nfunc TestIt(t *testing.T) {}\n'})
    assert selected(repo, "web/auth.py") == ["web/test_auth.py"]
    repo.write({"web/auth.py": "x = 2\n"})
    assert selected(repo) == ["web/test_auth.py"]


DJANGO = {
    "manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings.main")\n',
    "settings/main.py": "from .common import *\n",
    "settings/common.py": 'ROOT_URLCONF = "shop.urls"\nINSTALLED_APPS = ["shop"]\n',
    "shop/__init__.py": "VERSION = 1\n",
    "shop/urls.py": "from django.urls import path\nfrom shop.cart import cart\nfrom shop.help import faq\n\n"
    'urlpatterns = [path("cart/", cart), path("faq/", faq)]\n',
    "shop/cart.py": "def cart(request):\n    pass\n",
    "shop/help.py": "def faq(request):\n    pass\n",
    "shop/tests/test_cart.py": case('self.client.get("/cart/")'),
    "shop/tests/test_mail.py": case("follow(open(mail.link))"),
    "shop/tests/test_sums.py": case("shop", "import shop"),
}


def test_a_handler_that_no_test_requests_gets_the_tests_that_may_request_anything(repo):
    repo.commit({path: "import shop\n" + text if "tests/" in path else text for path, text in DJANGO.items()})
    assert sorted(selected(repo, "shop/help.py::faq")) == ["shop/tests/test_cart.py", "shop/tests/test_mail.py"]


@pytest.mark.parametrize("setting", ['TOKENS = "shop.auth.Tokens"', 'REST_FRAMEWORK = {"AUTH": ["shop.auth.Tokens"]}'])
def test_what_the_settings_name_may_run_in_any_test(repo, setting):
    auth = {"shop/auth.py": "class Tokens:\n    def make(self):\n        pass\n"}
    own_test = {"shop/tests/test_auth.py": case("Tokens().make()", "from shop.auth import Tokens")}
    repo.commit(DJANGO | auth | own_test | {"settings/common.py": DJANGO["settings/common.py"] + setting})
    assert "shop/tests/test_cart.py" in selected(repo, "shop/auth.py::Tokens.make")


@pytest.mark.parametrize(
    "text",
    [
        "@receiver(\n    post_save,\n    sender=User,\n)\n@quietly\ndef count(sender):\n    pass\n",
        "def count(sender):\n    pass\n\npost_save.connect(count, sender=User)\n",
    ],
)
def test_a_signal_receiver_may_run_in_any_test(repo, text):
    own_test = {"shop/tests/test_count.py": case("count(other())", "from shop.signals import count, other")}
    repo.commit(DJANGO | own_test | {"shop/signals.py": text + "\ndef other():\n    pass\n"})
    assert "shop/tests/test_cart.py" in selected(repo, "shop/signals.py::count")
    assert "shop/tests/test_cart.py" not in selected(repo, "shop/signals.py::other")


def test_a_management_command_may_have_a_hyphen_in_its_name(repo):
    command = "shop/management/commands/send-mail.py"
    test = case('call_command("send-mail")', "from django.core.management import call_command")
    repo.commit(DJANGO | {command: "class Command:\n    pass\n", "shop/tests/test_send.py": test})
    assert repo.edges()["shop/tests/test_send.py", command] == "convention"


def test_an_applications_method_that_only_a_test_calls_is_also_called_by_a_library(repo):
    test = 'package shop\nimport ("net/http/httptest"; "testing")\nvar _ = httptest.NewRequest\n'
    test += "func Test{}(t *testing.T) {{ {} }}\n"
    repo.commit(
        {
            "go.mod": "module example.com/shop\n",
            "store.go": "package shop\ntype Store struct{}\nfunc (s Store) CreateResource() {}\n",
            "dav.go": 'package shop\nimport ("net/http"; "example.org/dav")\n'
            "func Serve(w http.ResponseWriter, r *http.Request) { dav.Handle(Store{}) }\n"
            'func Routes() { http.HandleFunc("/dav", Serve) }\n',
            "cmd/main.go": 'package main\nimport "example.com/shop"\nfunc main() { shop.Routes() }\n',
            "store_test.go": test.format("Store", "Store{}.CreateResource()"),
            "web_test.go": test.format("Web", "Serve(nil, nil)"),
        }
    )
    assert selected(repo, "store.go::CreateResource") == ["store_test.go", "web_test.go"]
