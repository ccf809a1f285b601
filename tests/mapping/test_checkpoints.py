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
    before, linked, link = repo.edges(), [], Linker.link
    monkeypatch.setattr(Linker, "link", lambda self, each, *rest: linked.append(each) or link(self, each, *rest))
    repo.commit({path: text})
    assert len(repo.edges()) == len(before)
    assert linked == [path]


def test_a_wide_barrel_disturbs_only_the_users_of_a_name_that_comes_or_goes(repo, monkeypatch):
    members = {f"m{number}.ts": f"export const n{number} = 1\n" for number in range(8)}
    barrel = {"index.ts": "".join(f'export * from "./{path[:-3]}"\n' for path in members)}
    repo.commit(members | barrel | {"old.ts": 'import { n1 } from "."\n', "new.ts": 'import { late } from "."\n'})
    assert ("new.ts", "m5.ts") not in repo.edges()
    linked, link = [], Linker.link
    monkeypatch.setattr(Linker, "link", lambda self, each, *rest: linked.append(each) or link(self, each, *rest))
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
