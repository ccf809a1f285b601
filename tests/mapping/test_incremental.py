"""After any sequence of edits and git operations, the updated map equals one built afresh."""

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
    return graph, cards, repo.json("cycles", env=environment), repo.json("doctor", env=environment)


@pytest.mark.parametrize("seed", range(8))
def test_incremental_equals_full(repo, tmp_path, seed):
    chance = random.Random(seed)
    repo.commit({path: random_code(chance, path) for path in [random_path(chance) for _ in range(14)]})
    repo.git("branch", "side")
    for step in range(20):
        random_step(repo, chance)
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
