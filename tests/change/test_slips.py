"""Invented imports and conflict markers, with the near misses that must stay quiet."""

import pytest

from tests.support.changes import rules

PY = {"shop/__init__.py": "", "shop/api.py": "x = 1\n", "shop/text.py": "def slug(): pass\n"}
TS = {"src/a.ts": "export const a = 1\n", "src/b.ts": "export const b = 1\n"}
GO = {"go.mod": "module example.com/shop\n", "cart/cart.go": "package cart\nfunc New() {}\n"}
JAVA = {
    "pom.xml": "<project/>",
    "src/main/java/com/shop/util/Text.java": "package com.shop.util;\npublic class Text {}\n",
}
PHP = {
    "composer.json": '{"autoload": {"psr-4": {"App\\\\": "src/"}}}',
    "src/A.php": "<?php\nnamespace App;\nclass A {}\n",
}
CRATE = {"Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n', "src/lib.rs": "mod a;\n", "src/a.rs": ""}
CSHARP = {"Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk"/>', "Cart.cs": "namespace Shop.Carts;\nclass Cart {}\n"}
CART = "src/main/java/com/shop/Cart.java"
NO_PACKAGE = "package com.shop;\nimport com.shop.tax.Rate;\nclass Cart { Rate rate; }\n"


def api(text):
    return {"shop/api.py": text + "\n"}


def script(text):
    return {"src/a.ts": text + "\n"}


def go_main(package, name="New"):
    return {"main.go": f'package main\nimport "example.com/shop/{package}"\nfunc main() {{ {package}.{name}() }}\n'}


def java(name):
    return {CART: f"package com.shop;\nimport com.shop.util.{name};\nclass Cart {{ {name} field; }}\n"}


IMPORTS = {
    "a name of a minified file": (
        TS | {"src/chunk.js": "var a=1;" * 900 + "export{a as b};"},
        script("import { b as c } from './b'; import { b } from './chunk.js'"),
        [],
    ),
    "a module that a derive macro is told to write": (
        CRATE | {"src/a.rs": "#[derive(Keys)]\n#[keys(name = cart_keys)]\npub struct Cart;\n"},
        {"src/lib.rs": "mod a;\nuse crate::a::cart_keys;\n"},
        [],
    ),
    "a package that is there, under a newly ignored name": (
        PY | {"shop/plugins/__init__.py": "def load(): pass\n"},
        api("from shop.plugins import load") | {".gitignore": "shop/plugins/*\n!shop/plugins/*.py\n"},
        [],
    ),
    "python, a module": (PY, api("from .helpers import x"), ["high shop/api.py:1"]),
    "python, a name": (PY, api("from shop.text import title"), ["high shop/api.py:1"]),
    "python, a name in an old statement": (
        PY | api("from .text import (\n    slug,\n)"),
        api("from .text import (\n    slug,\n    title,\n)"),
        ["high shop/api.py:1"],
    ),
    "python, a name from a long module": (
        PY | {"shop/text.py": "def slug(): pass\n" * 999},
        api("from shop.text import title"),
        ["high shop/api.py:1"],
    ),
    "python, a real name": (PY, api("from shop.text import slug"), []),
    "python, a library": (PY, api("import requests"), []),
    "python, optional": (PY, api("try:\n    from .fast import x\nexcept ImportError:\n    x = 1"), []),
    "python, ignored": (PY | {".gitignore": "local.py\n"}, api("from .local import x"), []),
    "python, generated": (PY, api("from . import cart_pb2"), []),
    "python, already missing": (PY | api("from .gone import x"), api("from .gone import x, y"), []),
    "python, moved": (PY | api("from .text import title"), api("") | {"shop/new.py": "from .text import title\n"}, []),
    "typescript, a module": (TS, script("import { h } from './helpers'"), ["high src/a.ts:1"]),
    "typescript, a name": (TS, script("import { c } from './b'"), ["high src/a.ts:1"]),
    "typescript, a common ignored name": (
        TS | {".gitignore": "/lib\n", "src/lib/c.ts": ""},
        script("import './lib/helpers'"),
        ["high src/a.ts:1"],
    ),
    "typescript, ignored": (TS | {".gitignore": "out\n"}, script("import * as h from './out/h'"), []),
    "typescript, expected to fail": (TS, script("// @ts-expect-error\nimport './helpers'"), []),
    "typescript, excluded": (TS | {"brownfield.toml": 'exclude = ["src/b.ts"]\n'}, script("import './b'"), []),
    "typescript, test data": (TS, {"test/fixtures/bad.ts": "import './missing'\n"}, []),
    "go, a package": (GO, go_main("tax"), ["high main.go:2"]),
    "go, a name": (GO, go_main("cart", "Old"), ["high main.go:3"]),
    "go, an ignored package": (GO | {".gitignore": "/mocks/\n"}, go_main("mocks"), []),
    "go, ignored output": (GO | {".gitignore": "*.pb.go\n"}, go_main("cart", "Old"), ["medium main.go:3"]),
    "java, a class": (JAVA, java("Money"), [f"high {CART}:2"]),
    "java, generated": (JAVA, java("QText"), []),
    "java, from a schema": (JAVA | {"a.proto": "package com.shop.util;\nmessage Money {}\n"}, java("Money"), []),
    "php, a class": (PHP, {"run.php": "<?php\nuse App\\B;\nnew B;\n"}, ["high run.php:2"]),
    "php, a namespace": (PHP, {"run.php": "<?php\nuse App\\Tax\\B;\nnew B;\n"}, ["high run.php:2"]),
    "ruby, a file": ({"lib/a.rb": ""}, {"lib/a.rb": "require_relative 'tax'\n"}, ["high lib/a.rb:1"]),
    "rust, a module": (CRATE, {"src/lib.rs": "mod a;\nmod tax;\n"}, ["high src/lib.rs:2"]),
    "rust, a name": (CRATE, {"src/lib.rs": "mod a;\nuse crate::a::tax;\n"}, ["high src/lib.rs:2"]),
    "c#, a namespace": (CSHARP, {"B.cs": "using Shop.Tax;\nnamespace Shop;\nclass B {}\n"}, ["high B.cs:1"]),
    "c#, a namespace beside an unknown package": (
        CSHARP | {"Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk"><PackageReference Include="Acme"/></Project>'},
        {"B.cs": "using Shop.Tax;\nnamespace Shop;\nclass B {}\n"},
        ["medium B.cs:1"],
    ),
    "java, a package": (JAVA, {CART: NO_PACKAGE}, [f"high {CART}:2"]),
    "java, a package of the owner's other library": (
        JAVA | {"pom.xml": "<project><dependency><groupId>com.shop</groupId></dependency></project>"},
        {CART: NO_PACKAGE},
        [],
    ),
    "java, a package that a generator fills": (
        JAVA | {CART.replace("Cart", "Old"): "package com.shop;\nimport com.shop.tax.Zone;\nclass Old { Zone z; }\n"},
        {CART: NO_PACKAGE},
        [],
    ),
    "python, a module of a package without __init__": (
        {"pyproject.toml": '[project]\nname = "shop"\n', "shop/api.py": "x = 1\n"},
        api("from shop.helpers import slug"),
        ["high shop/api.py:1"],
    ),
}

CONFLICT = "<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> topic\n"
CONFLICTS = {
    "code": (PY, api("y = 0\n" + CONFLICT), ["high shop/api.py:2"]),
    "crlf": (PY, api(CONFLICT.replace("\n", "\r\n")), ["high shop/api.py:1"]),
    "with the ancestor": (PY, api(CONFLICT.replace("=======", "||||||| base\n=======")), ["high shop/api.py:1"]),
    "configuration": (PY, {"app.yml": CONFLICT}, ["high app.yml:1"]),
    "a test's code": (PY, {"tests/test_a.py": CONFLICT}, ["high tests/test_a.py:1"]),
    "a test's string": (PY, {"tests/test_a.py": f'TEXT = """\n{CONFLICT}"""\n'}, []),
    "test data": (PY, {"testdata/merge.py": CONFLICT}, []),
    "docs": (PY, api("x = 2") | {"docs/merging.md": f"```\n{CONFLICT}```\n"}, []),
    "an underline": (PY, api('"""\nHeading\n=======\n"""\nx = 2'), []),
    "already there": (PY | api(CONFLICT), api(CONFLICT + "y = 1"), []),
}


def claims(analysis, rule):
    findings = (each for each in analysis["raters"]["architecture"]["findings"] if each["rule"] == rule)
    return [f"{each['level']} {place['path']}:{place['line']}" for each in findings for place in each["places"]]


@pytest.mark.parametrize(("base", "head", "expected"), IMPORTS.values(), ids=IMPORTS)
def test_invented_imports(change, base, head, expected):
    assert claims(change(base, head), "invented_import") == expected


@pytest.mark.parametrize(("base", "head", "expected"), CONFLICTS.values(), ids=CONFLICTS)
def test_conflict_markers(change, base, head, expected):
    assert claims(change(base, head), "conflict_markers") == expected


def test_an_import_of_a_symbolic_link_is_not_invented(repo, change):
    repo.commit({"README.md": "Shop\n"})
    (repo.root / "link.ts").symlink_to("src/b.ts")
    assert claims(change(TS, script("import { b } from '../link'")), "invented_import") == []


@pytest.mark.parametrize(("name", "level"), [("transform", None), ("nothing", "high")])
def test_a_packages_build_may_take_a_file_from_another(change, name, level):
    exports = '{"name": "draw", "exports": {"./element/*": {"types": "./dist/types/element/src/*.d.ts"}}}'
    base = {"package.json": '{"workspaces": ["packages/*"]}', "packages/draw/package.json": exports}
    base |= {"packages/element/src/transform.ts": "export type Shape = 1\n", "packages/app/main.ts": "export {}\n"}
    base |= {"packages/app/package.json": '{"name": "app", "dependencies": {"draw": "workspace:*"}}'}
    head = {"packages/app/main.ts": f"import type {{ Shape }} from 'draw/element/{name}'\nexport let a: Shape\n"}
    assert rules(change(base, head), "architecture").get("invented_import") == level
