"""After any sequence of edits and git operations, the updated map equals one built afresh."""

import json
import random

import networkx
import pytest

FOLDERS = ["pkg", "pkg/inner", "web", "web/parts", "tests"]
STEMS = ["one", "two", "three"]
NAMES = ["red", "green", "blue"]
CONFIGURATION = {
    "pyproject.toml": ['[project]\nname = "pkg"\nversion = "1"', "[project"],
    "package.json": ['{"name": "web", "main": "web/index.ts"}', '{"private": true}'],
    "tsconfig.json": ['{"compilerOptions": {"paths": {"@/*": ["./web/*"]}}}', "{}", "{"],
    "brownfield.toml": ['exclude = ["web/parts"]', 'public-contracts = ["one.py"]', 'tests = ["two.*"]', ""],
    ".gitattributes": ["pkg/inner/** linguist-vendored", ""],
    ".mailmap": ["Author A <a@example.com> <b@example.com>", ""],
}


def random_path(chance):
    folder = chance.choice(FOLDERS)
    if folder.startswith("web"):
        return f"{folder}/{chance.choice([*STEMS, 'index'])}.ts"
    return f"{folder}/{chance.choice([*STEMS, '__init__'])}.py"


def random_code(chance, path):
    python = [
        *("from . import {stem}", "from .{stem} import {name}", "from .{stem} import *", "from pkg import {name}"),
        *("import pkg.inner.{stem}", "import pkg\npkg.{name}", "def {name}(): ...", "from .inner import {name}"),
    ]
    typescript = [
        *('import {{ {name} }} from "./{stem}";', 'export * from "./{stem}";', 'import {{ {name} }} from "@/parts";'),
        *('export {{ {name} }} from "../{stem}";', "export const {name} = 1;", 'import {{ {name} }} from ".";'),
    ]
    forms = chance.sample(python if path.endswith(".py") else typescript, chance.randint(1, 4))
    return "".join(form.format(stem=chance.choice(STEMS), name=chance.choice(NAMES)) + "\n" for form in forms)


def random_step(repo, chance):
    code = sorted(str(path.relative_to(repo.root)) for path in repo.root.rglob("*") if path.suffix in (".py", ".ts"))
    action = chance.choice(["write"] * 3 + ["delete", "rename", "configure", "commit", "switch", "merge", "rewind"])
    if action == "write" or not code:
        path = random_path(chance)
        repo.write({path: random_code(chance, path)})
    elif action == "delete":
        repo.write({chance.choice(code): None})
    elif action == "rename":
        old = chance.choice(code)
        content = (repo.root / old).read_bytes()
        repo.write({old: None}).write({random_path(chance): content})
    elif action == "configure":
        name = chance.choice(sorted(CONFIGURATION))
        repo.write({name: chance.choice(CONFIGURATION[name])})
    else:
        author = chance.choice(["Author A <a@example.com>", "Author B <b@example.com>"])
        repo.commit(message=chance.choice(["Fix a crash", "Add a thing"]), author=author, days_later=40)
        branch = chance.choice(["main", "side"])
        if action == "switch":
            repo.git("switch", branch)
        elif action == "merge":
            repo.git("merge", "-X", "ours", branch, check=False)
            repo.commit(message="Settle the merge")
        elif action == "rewind":
            repo.git("reset", "--hard", "HEAD~2", check=False)


def everything(repo, store):
    environment = {"BROWNFIELD_STORE": str(store), "SOURCE_DATE_EPOCH": str(repo.clock)}
    graph = repo.json("export", env=environment)
    cards = repo.json("score", ".", *(file["path"] for file in graph["files"]), env=environment)
    return (
        graph,
        cards,
        repo.json("cycles", env=environment),
        *(repo.json(each, env=environment) for each in ("doctor", "unused")),
    )


@pytest.mark.parametrize("seed", range(8))
def test_incremental_equals_full(repo, tmp_path, seed):
    chance = random.Random(seed)
    repo.commit({path: random_code(chance, path) for path in [random_path(chance) for _ in range(14)]})
    repo.git("branch", "side")
    for step in range(20):
        random_step(repo, chance)
        assert everything(repo, tmp_path / "kept") == everything(repo, tmp_path / f"fresh-{step}"), f"step {step}"


def random_wiring(chance):
    """A text, or None, for each kind of file in an application with routes, templates, an interface and commands."""
    stem, name = chance.choice(STEMS), chance.choice(NAMES)
    other = chance.choice(STEMS)
    route = f"from flask import Blueprint, render_template\nbp = Blueprint('{stem}', __name__)\n@bp.route('/{name}')\n"
    mount = (
        f"from flask import Flask\nfrom views import {other}\napp = Flask(__name__)\napp.register_blueprint({other}.bp"
    )
    abstract = f"import abc\nclass Way(abc.ABC):\n    @abc.abstractmethod\n    def {name}(self): ...\n"
    forms = {
        f"views/{stem}.py": [f"{route}def show(): return render_template('{other}.html')\n", f"{route}def ("],
        "app.py": [f"{mount})\n", f"{mount}, url_prefix='/api')\n"],
        f"tests/test_{stem}.py": [f"def test(client): client.get('{base}/{name}')\n" for base in ("", "/api")],
        f"templates/{stem}.html": [f'{{% extends "{other}.html" %}}', f'<a href="/{name}"><script src="/a.js">', "{%"],
        f"static/{stem}.scss": [f'@use "{other}";', '@use "./gone";'],
        "static/a.js": [f"fetch('/api/{name}')"],
        "way.py": [abstract, "class Way: ..."],
        f"way_{stem}_{name}.py": ["from way import Way\nclass Own(Way): ...\n"],
        "caller.py": [f"from way import Way\ndef call(way: Way): way.{name}(open('{stem}.csv'))\n"],
        f"{stem}.csv": [name],
        "Procfile": ["web: gunicorn app:app", f"web: python -m views.{stem}"],
        "requirements.txt": ["flask", "django"],
        "brownfield.toml": ['edges = [{from = "caller.py", to = "way_*"}]', f'entry-points = ["{stem}.*"]'],
    }
    return {path: chance.choice([*texts * 3, None]) for path, texts in forms.items()}


def random_manifests(chance):
    """A text, or None, for each kind of file in a workspace of packages and in a C library."""
    stem, other, name = chance.choice(STEMS), chance.choice(STEMS), chance.choice(NAMES)
    wanted = {other: chance.choice(["^1.0.0", "^2.0.0", "workspace:*", f"file:../{stem}"])}
    packages = [
        {"name": stem, "version": chance.choice(["1.0.0", "2.0.0"]), "main": f"{name}.js", "dependencies": wanted},
        {"name": other, "exports": f"./{name}.js", "jest": {"modulePaths": ["<rootDir>/.."]}},
        {"devDependencies": {"umi": "1"}},
    ]
    forms = {
        "package.json": [json.dumps({"workspaces": ["p/*"], "dependencies": wanted}), "{}", "{"],
        f"p/{stem}/package.json": list(map(json.dumps, packages)),
        f"p/{stem}/{name}.js": [f'import "{other}"', f'import "{other}/{name}"', f'import "@/{name}"'],
        f"p/{stem}/src/{name}.js": [f'import "{other}"'],
        f"p/{stem}/vite.config.js": [f'export default {{resolve: {{alias: {{"@": "../{other}"}}}}}}'],
        f"include/{stem}.h": [f"int {name}(void);\n", f'#include "{other}.h"\nint {name}(void);\n'],
        f"lib/{stem}.c": [f'#include "{other}.h"\nint {name}(void) {{ return 0; }}\n', f'#include "{other}.h"\n'],
    }
    return {path: chance.choice([*texts * 3, None]) for path, texts in forms.items()}


def random_django(chance):
    """Like `random_wiring`, for URL tables that include each other, views, templates and folders that code lists."""
    stem, other, name = chance.choice(STEMS), chance.choice(STEMS), chance.choice(NAMES)
    table = "from django.urls import include, path\n"
    view = f"from django.shortcuts import render\ndef show(request): return render(request, '{other}/{name}.html')\n"
    forms = {
        "manage.py": ["import django"],
        "portal/settings.py": [f"ROOT_URLCONF = '{root}.urls'\n" for root in ("portal", "portal", stem)],
        "portal/urls.py": [f"{table}urlpatterns = [path('{at}', include('{stem}.urls'))]" for at in ("", "api/")],
        f"{stem}/urls.py": [
            f"{table}from {other} import views\napp_name = '{stem}'\n"
            f"urlpatterns = [path('{route}/', views.show, name='{name}')]"
            for route in (name, "<slug>", "(")
        ],
        f"{stem}/views.py": [view, "def show(", "import os\nos.listdir(os.path.join(ROOT, 'one', 'templatetags'))"],
        f"{stem}/templates/{stem}/{name}.html": [
            f'{{% extends "{other}/{chance.choice(NAMES)}.html" %}}{{% load {name} %}}',
            f'{{% url "{other}:{name}" %}}',
            "{% url",
        ],
        f"{stem}/templatetags/{name}.py": ["from django import template"],
        f"tests/test_{name}.py": [
            f"def test(client): client.get({url})"
            for url in (f"'/{name}/'", f"'/api/{name}/'", f"reverse('{stem}:{name}')")
        ],
    }
    return {path: chance.choice([*texts * 3, None]) for path, texts in forms.items()}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("random_files", [random_wiring, random_manifests, random_django])
def test_incremental_equals_full_with_wiring_and_manifests(repo, tmp_path, random_files, seed):
    chance = random.Random(seed)
    for _ in range(6):
        repo.write({path: text for path, text in random_files(chance).items() if text})
    repo.commit()
    for step in range(14):
        edits = chance.sample(sorted(random_files(chance).items()), 2)
        repo.write({path: text for path, text in edits if text or (repo.root / path).exists()})
        assert everything(repo, tmp_path / "kept") == everything(repo, tmp_path / f"fresh-{step}"), f"step {step}"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("most_to_check", [0, 100])
def test_cycles_follow_every_edit(repo, monkeypatch, seed, most_to_check):
    monkeypatch.setattr("brownfield.graph.cycles._MOST_IMPORTS_TO_CHECK", most_to_check)
    chance, imports = random.Random(seed), {}
    for _ in range(25):
        for file in chance.sample(range(12), 3):
            if file in imports and chance.random() < 0.2:
                del imports[file]
                repo.write({f"m{file}.py": None})
            else:
                imports[file] = chance.sample(range(12), chance.randint(1, 2))
                repo.write({f"m{file}.py": "".join(f"import m{other}\n" for other in imports[file])})
        groups = networkx.strongly_connected_components(networkx.DiGraph(imports))
        expected = sorted(sorted(f"m{file}.py" for file in group) for group in groups if len(group) > 1)
        assert sorted(cycle["files"] for cycle in repo.json("cycles")["cycles"]) == expected
