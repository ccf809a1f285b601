"""What all languages share: details survive the cache, members are spelled one way, and marks are typed."""

import pytest

from brownfield.languages.facts import Detail
from brownfield.store.blob_cache import BlobCache
from brownfield.store.facts import CachedFacts, facts_key, load_body, load_declarations, save_facts
from brownfield.store.place import IN_MEMORY
from tests.support.linking import edges_of, facts_of, marked


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "import sys, shop\nsys.path.append('lib')\nINSTALLED_APPS = ['shop.cart']\nshop.total()"),
        ("a.ts", "export default { alias: { '@': './src' } }\nimport.meta.glob('./*.ts')"),
        ("a.rs", '#[path = "b.rs"] pub(crate) mod a; make!(); #[derive(Builder)] struct A;'),
        ("a.rb", "$:.unshift 'lib'\nclass A < B; end"),
        ("a.php", "<?php define('ROOT', __DIR__);"),
    ],
)
def test_details_survive_the_cache(path, text):
    facts, key = facts_of(path, text), facts_key(path, "0" * 40)
    assert any(isinstance(each.detail, Detail) for each in facts.declarations)
    cache = BlobCache(IN_MEMORY)
    cache.claim("a test")
    save_facts(cache, [CachedFacts.of(key, facts, lines=1, skipped=None, generated=False)])
    body = load_body(cache, key)
    assert (body.imports, body.references) == (facts.imports, facts.references)
    assert load_declarations(cache, key) == facts.declarations


@pytest.mark.parametrize(
    ("path", "text", "shown"),
    [
        ("a.py", "class Cart:\n    def total(self): ...", "Cart.total"),
        ("a.ts", "export class Cart { total() {} }", "Cart.total"),
        ("a.rs", "impl Cart { pub fn total(&self) {} }", "Cart.total"),
        ("a.rb", "class Cart; def total; end; end", "Cart#total"),
        ("a.php", "<?php class Cart { function total() {} }", "Cart::total"),
    ],
)
def test_a_member_has_a_bare_name_and_an_owner(path, text, shown):
    members = [each for each in facts_of(path, text).declarations if each.owner]
    assert [(each.name, each.owner, each.qualified_name) for each in members] == [("total", "Cart", shown)]


def test_a_method_does_not_hide_a_name_from_a_star_import():
    user = "from pkg import *\nclass Cart:\n    def total(self):\n        return total()"
    files = {"user.py": user, "pkg/__init__.py": "from .sums import total", "pkg/sums.py": "def total(): ..."}
    assert edges_of(files, "user.py") == {"pkg/__init__.py": "import", "pkg/sums.py": "via"}


def test_the_words_in_a_marks_reason_decide_nothing():
    scripts = '{"scripts": {"start": "node serve.js", "request-docs": "node docs.js"}}'
    files = {"package.json": scripts, "serve.js": "", "docs.js": ""}
    assert set(marked(files, "loaded")) == {"serve.js", "docs.js"}
    assert (set(marked(files, "start_up")), marked(files, "request")) == ({"serve.js"}, {})


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_manifest_may_have_any_line_ending(ending):
    manifest = ending.join(["[metadata]", "name = shop", "[options.entry_points]", "console_scripts = shop = cli:main"])
    assert edges_of({"setup.cfg": manifest, "cli.py": "def main(): ..."}, "setup.cfg") == {"cli.py": "convention"}
