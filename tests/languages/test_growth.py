"""Shapes that once took quadratic time ask for work in proportion to their size, and still resolve rightly."""

import random

import pytest

from brownfield.languages import reexports
from brownfield.languages.tracing import Tracer


def python_workspace(size):
    for n in range(size):
        yield f"p/a{n}/pyproject.toml", f'[project]\nname = "a{n}"\ndependencies = ["a{n // 2}"]\n'
        yield f"p/a{n}/src/a{n}/__init__.py", f"import a{n // 2}\n"


def go_workspace(size):
    yield "go.work", "".join(f"use ./m{n}\n" for n in range(size))
    for n in range(size):
        yield f"m{n}/go.mod", f"module x.y/m{n}\n"
        yield f"m{n}/a.go", f'package m{n}\nimport q "x.y/m{n // 2}"\nvar V = q.V\n'


def chain_of_barrels(size):
    for n in range(size):
        yield f"m{n}.ts", f'export * from "./m{n + 1}"\nexport const v{n} = 1\n'
        yield f"use{n}.ts", f'import {{ v{n} }} from "./m{n // 3}"\nv{n}()\n'


@pytest.mark.parametrize("shape", [python_workspace, go_workspace, chain_of_barrels])
def test_questions_grow_with_the_size(repo, monkeypatch, shape):
    asked = []

    def counted(tracer, name):
        if name in ("ask", "results"):  # a question, or the call of a tracked method
            asked.append(name)
        return object.__getattribute__(tracer, name)

    monkeypatch.setattr(Tracer, "__getattribute__", counted, raising=False)
    counts = []
    for size in (100, 400):
        asked.clear()
        repo.write(dict(shape(size)))
        assert repo.run("map", "--full").code == 0
        counts.append(len(asked))
        assert len(repo.edges()) >= size - 1
    assert counts[1] < 6 * counts[0]


def test_shortcuts_through_barrels_change_no_edge(repo, monkeypatch):
    chance, files = random.Random(3), {}
    for n in range(80):
        targets = [f"./m{n + 1}", *(f"./m{chance.randrange(85)}" for _ in range(chance.random() < 0.2))]
        files[f"m{n}.ts"] = "".join(f'export * from "{each}"\n' for each in targets) + f"export let v{n % 50}\n"
        files[f"use{n}.ts"] = f'import {{ v{chance.randrange(55)} }} from "./m{chance.randrange(80)}"\n'
    repo.write(files)
    maps = []
    for depth in (0, 1000):
        monkeypatch.setattr(reexports, "_DEPTH_FOR_SHORTCUTS", depth)
        repo.run("map", "--full")
        maps.append(repo.edges())
    assert maps[0] == maps[1]


def test_a_package_that_appears_in_another_distribution_is_found(repo):
    repo.commit(dict(python_workspace(2)) | {"p/a1/src/a1/cart.py": "import extra.prices\n"})
    before = len(repo.edges())
    repo.commit({"p/a0/src/extra/__init__.py": "", "p/a0/src/extra/prices.py": ""})
    assert len(repo.edges()) > before
