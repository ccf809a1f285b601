"""What the PHP resolver finds besides plain edges."""

import json

import pytest

from tests.support.linking import edges_of, facts_of, link, marked, public_names

MANIFEST = {"name": "shop/cart", "autoload": {"psr-4": {"Shop\\": "src/"}, "files": ["src/functions.php"]}}
LIBRARY = {
    "composer.json": json.dumps(MANIFEST),
    "src/functions.php": "<?php namespace Shop; function total() {}",
    "src/Cart.php": "<?php namespace Shop; class Cart {}",
    "src/Tax/Rate.php": "<?php namespace Shop\\Tax; class Rate {}",
    "src/Job.php": "<?php namespace Shop; class Job {}",
    "src/data.php": "<?php return [];",
}


def test_kinds():
    source = r"""<?php namespace Shop;
        use Shop\Tax\Rate;
        function run(Cart $cart) { require __DIR__ . '/data.php'; return [total(), 'Shop\Job']; }
        """
    assert edges_of({**LIBRARY, "src/run.php": source}, "src/run.php") == {
        "src/Tax/Rate.php": "import",
        "src/data.php": "dynamic",
        "src/Cart.php": "reference",
        "src/functions.php": "reference",
        "src/Job.php": "convention",
    }


def test_a_library_publishes_the_files_that_composer_always_loads(repo):
    repo.commit(LIBRARY)
    assert repo.edges() == {("composer.json", "src/functions.php"): "convention"}
    assert [row["path"] for row in repo.json("leaderboard")["files"] if row["public_contract"]] == ["src/functions.php"]
    assert set(marked({**LIBRARY, "composer.json": json.dumps(MANIFEST | {"type": "project"})}, "published")) == set()


def test_frameworks_load_files_by_convention():
    files = dict.fromkeys(["routes/web.php", "public/index.php", "src/Controller/A.php", "app/Models/A.php"], "")
    for framework, loaded in (
        ("laravel/framework", "routes/web.php"),
        ("symfony/framework-bundle", "src/Controller/A.php"),
    ):
        manifest = json.dumps({"require": {framework: "*"}})
        assert set(marked({**files, "composer.json": manifest}, "loaded")) == {loaded, "public/index.php"}


def test_missing_names_and_files():
    source = r"""<?php namespace Shop;
        use Shop\Tax;
        use Shop\Tax\Gone;
        use Other\Library;
        new Tax\Rate(strlen(''), new Gone, new Library);
        if (class_exists(Extra::class)) { new Extra(); }
        require __DIR__ . '/lost.php';
        require __DIR__ . '/../vendor/autoload.php';
        """
    links = link({**LIBRARY, "src/run.php": source}, "src/run.php")
    assert sorted(name for name, _, _ in links.unresolved_imports) == ["Shop\\Tax\\Gone", "__DIR__/lost.php"]
    assert sorted(links.absences) == [("Other\\Library", 4), ("Shop\\Tax\\Gone", 3), ("__DIR__/lost.php", 7)]


def test_a_broken_manifest_is_reported_and_names_still_link():
    files = {**LIBRARY, "composer.json": "{", "src/run.php": "<?php new Shop\\Cart;"}
    assert "not valid JSON" in link(files, "composer.json").problems[0]
    assert set(link(files, "src/run.php").edges) == {"src/Cart.php"}


def test_public_names():
    source = "<?php namespace Shop; class Cart { const MAX = 1; function total(int $a) {} private function b() {} }"
    names = public_names("a.php", source)
    assert set(names) == {"Shop\\Cart", "Cart::MAX", "Cart::total"}


@pytest.mark.parametrize(
    "source",
    [
        '<?xml version="1.0"?>\n<a></a>',
        "<?php class A { function __construct(protected(set) int $a, final public int $b) {} }",
        "<?php class A { const string NEW = 'a'; } enum B { case DEFAULT; }",
        "<?php use A\\{B, C,};",
        "<?php (void) clone($a, ['b' => 1]);",
        "<?php return (int) match ($day) { 1 => 2 };",
        "<?php __halt_compiler(); }}",
    ],
)
def test_gaps_in_the_grammar_are_no_errors(source):
    assert facts_of("a.php", source).error_line == 0


def test_a_file_with_an_error_keeps_its_imports_and_claims_no_absence():
    links = link({**LIBRARY, "a.php": "<?php\nuse Shop\\Cart;\nuse Shop\\Gone;\nclass {{\n"}, "a.php")
    assert (set(links.edges), links.absences) == ({"src/Cart.php"}, [])


def test_deep_nesting():
    files = {**LIBRARY, "a.php": "<?php " + "f(" * 5000 + "new Shop\\Cart" + ")" * 5000 + ";"}
    assert edges_of(files, "a.php") == {"src/Cart.php": "reference"}


def test_a_pull_request_that_renames_a_class_breaks_its_users(repo):
    base = repo.commit({**LIBRARY, "src/Run.php": "<?php namespace Shop;\nnew Cart;\n"})
    repo.commit({"src/Cart.php": "<?php namespace Shop; class Basket {}"})
    [broken] = repo.json("pr", "--base", base)["broken_imports"]
    assert (broken["path"], broken["line"]) == ("src/Run.php", 2)
