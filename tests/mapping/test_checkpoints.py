"""An edit that changes no answer resolves only the edited file again."""

from types import SimpleNamespace

import pytest

from brownfield.languages.javascript.packages import Packages
from brownfield.languages.project import Project
from brownfield.languages.tracing import digest
from brownfield.mapping.linking import Linker

PACKAGE = '{"name": "shop", "version": "%s", "dependencies": {"react": "%s"}, "scripts": {"test": "%s"}}'
VIEWS = "from flask import Blueprint\nbp = Blueprint('cart', __name__)\n@bp.get('/cart')\ndef cart(): ...\n"
FILES = {
    "package.json": PACKAGE % ("1.0.0", "^18", "jest"),
    "src/cart.js": 'import "react"\nimport "./total"\n',
    "src/total.js": "",
    "include/pool.h": "int take(void);\n",
    "lib/memory.c": '#include "pool.h"\nint take(void) { return 0; }\n',
    "lib/user.c": '#include "pool.h"\n',
    "views.py": VIEWS,
    "app.py": "from flask import Flask\nfrom views import bp\napp = Flask(__name__)\napp.register_blueprint(bp)\n",
    "tests/test_cart.py": "def test(client): client.get('/cart')\n",
}


def linked_from_now_on(monkeypatch):
    linked, link = [], Linker.link
    monkeypatch.setattr(Linker, "link", lambda self, each, *rest: linked.append(each) or link(self, each, *rest))
    return linked


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("package.json", PACKAGE % ("2.0.0", "^19", "vitest")),
        ("include/pool.h", "int take(void);\nint give(void);\n"),
        ("app.py", "import os\n" + FILES["app.py"]),
    ],
)
def test_only_the_edited_file_is_resolved(repo, monkeypatch, path, text):
    repo.commit(FILES)
    before, linked = repo.edges(), linked_from_now_on(monkeypatch)
    repo.commit({path: text})
    assert len(repo.edges()) == len(before)
    assert linked == [path]


POM = "<project><artifactId>%s</artifactId><version>VERSION</version><dependencies>%s</dependencies></project>"
JAVA = {
    "app/src/main/java/a/A.java": "package a; class A { B b; }",
    "app/src/main/java/a/B.java": "package a; class B {}",
}
PYTHON = {"shop/cart.py": "import requests\n", "tests/test_cart.py": "import shop.cart\n"}
PROJECTS = [
    ("app/pom.xml", POM % ("app", ""), JAVA | {"lib/pom.xml": POM % ("lib", "")}),
    ("app/build.gradle", 'dependencies { implementation "a:b:VERSION" }', JAVA),
    ("pyproject.toml", '[project]\nname = "shop"\ndependencies = ["requests>=VERSION", "rich"]\n[tool.pytest]', PYTHON),
    (
        "go.mod",
        "module a.org/shop\nrequire b.org/x vVERSION\nrequire b.org/y v1",
        {"main.go": 'package main\nimport _ "a.org/shop/cart"\n', "cart/cart.go": "package cart\n"},
    ),
    (
        "Cargo.toml",
        '[package]\nname = "shop"\n[dependencies]\nserde = "VERSION"',
        {"src/lib.rs": "mod cart;\nuse serde::Serialize;\n", "src/cart.rs": ""},
    ),
    (
        "composer.json",
        '{"require": {"a/b": "VERSION", "a/c": "1"}, "autoload": {"psr-4": {"App\\\\": "src"}}}',
        {"src/A.php": "<?php namespace App; class A extends B {}", "src/B.php": "<?php namespace App; class B {}"},
    ),
    (
        "Shop.csproj",
        '<Project><ItemGroup><PackageReference Include="X" Version="VERSION"/></ItemGroup></Project>',
        {"A.cs": "class A : B {}", "B.cs": "class B {}"},
    ),
    (
        "shop.gemspec",
        'Gem::Specification.new { |s| s.name = "shop"; s.version = "VERSION" }',
        {"lib/shop.rb": 'require "shop/cart"\n', "lib/shop/cart.rb": ""},
    ),
    (
        "Package.swift",
        'let package = Package(dependencies: [.package(from: "VERSION")], targets: [.target(name: "Shop")])',
        {"Sources/Shop/A.swift": "class A: B {}", "Sources/Shop/B.swift": "class B {}"},
    ),
]


@pytest.mark.parametrize(("manifest", "text", "source"), PROJECTS, ids=[each[0] for each in PROJECTS])
def test_a_new_version_in_a_manifest_resolves_no_source_again(repo, monkeypatch, manifest, text, source):
    repo.commit(source | {manifest: text.replace("VERSION", "1.0")})
    before, linked = repo.edges(), linked_from_now_on(monkeypatch)
    repo.commit({manifest: text.replace("VERSION", "2.0")})
    assert before and repo.edges() == before
    assert set(linked) <= {manifest}


def test_a_wide_barrel_disturbs_only_the_users_of_a_name_that_comes_or_goes(repo, monkeypatch):
    members = {f"m{number}.ts": f"export const n{number} = 1\n" for number in range(8)}
    barrel = {"index.ts": "".join(f'export * from "./{path[:-3]}"\n' for path in members)}
    repo.commit(members | barrel | {"old.ts": 'import { n1 } from "."\n', "new.ts": 'import { late } from "."\n'})
    assert ("new.ts", "m5.ts") not in repo.edges()
    linked = linked_from_now_on(monkeypatch)
    repo.commit({"m5.ts": "export const late = 1\n"})
    assert repo.edges()["new.ts", "m5.ts"] == "via"
    assert linked == ["m5.ts", "new.ts"]
    repo.commit({"m5.ts": 'export * from "./deep"\n', "deep.ts": "export const late = 1\n"})
    assert {target for source, target in repo.edges() if source == "new.ts"} == {"index.ts", "deep.ts"}


WORKSPACE = {
    "pnpm-workspace.yaml": "packages: [packages/*]\n",
    "packages/app/package.json": '{"name": "app", "dependencies": {"cart": "workspace:*"}}',
    "packages/app/tsconfig.json": '{"compilerOptions": {"paths": {"~/*": ["./*"]}}}',
    "packages/app/main.ts": 'import "cart"\nimport "~/page"\n',
    "packages/app/page.ts": "",
    "packages/cart/package.json": '{"name": "cart", "main": "one.ts"}',
    "packages/cart/one.ts": "",
    "packages/cart/two.ts": "",
}
MAIN, CART = "packages/app/main.ts", "packages/cart/package.json"


def targets_after_an_edit(repo):
    repo.commit({MAIN: (repo.root / MAIN).read_text() + "// again\n"})
    return {target.removeprefix("packages/") for source, target in repo.edges() if source == MAIN}


def test_an_edit_to_source_does_not_read_the_workspace_again(repo, monkeypatch):
    repo.commit(WORKSPACE)
    repo.edges()
    read, text = [], Project.text
    monkeypatch.setattr(Project, "text", lambda self, path: read.append(path) or text(self, path))
    assert targets_after_an_edit(repo) == {"cart/one.ts", "app/page.ts"}
    assert not {"pnpm-workspace.yaml", "packages/app/tsconfig.json", CART}.intersection(read)


@pytest.mark.parametrize("extra", ["", f', "size": {10**30}', f', "readme": "{"long " * 2000}"', ', "n": [[1], {}]'])
def test_a_kept_result_follows_its_manifest(repo, extra):
    repo.commit(WORKSPACE)
    repo.edges()
    repo.commit({CART: f'{{"name": "cart", "main": "two.ts"{extra}}}'})
    repo.edges()
    assert targets_after_an_edit(repo) == {"cart/two.ts", "app/page.ts"}


def test_the_old_result_of_a_checkpoint_that_failed_is_not_used(repo, monkeypatch):
    monkeypatch.delenv("BROWNFIELD_DEBUG", raising=False)
    repo.commit(WORKSPACE)
    repo.edges()
    repo.commit({CART: '{"name": "cart", "main": "two.ts"}'})
    with monkeypatch.context() as faulty:
        faulty.setattr(Packages, "whole", lambda *_: 1 / 0)
        repo.edges()
    assert targets_after_an_edit(repo) == {"cart/two.ts", "app/page.ts"}


def test_a_stored_name_leads_to_nothing_but_a_checkpoint(monkeypatch):
    monkeypatch.delenv("BROWNFIELD_DEBUG", raising=False)
    project = Project(SimpleNamespace(blobs={}))
    packages = "brownfield.languages.javascript.packages Packages"
    assert project.checkpoint_digest(f"{packages}.settings ('',)") == digest({})
    assert project.checkpoint_digest(f"{packages}.whole ('',)") == b""
    assert project.checkpoint_digest("no_such_module Part.method ()") == b""
