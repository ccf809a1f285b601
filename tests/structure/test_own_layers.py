"""This project declares its layers twice, for Brownfield and for import-linter, and the two must agree."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

from tests.support.repo import CHECKOUT

PLANTED = {
    "store/planted.py": "from brownfield.cli import main\n",
    "history/planted.py": "import brownfield.coverage.lines\n",
    "editor/planted.py": "def late():\n    from brownfield.github.client import x\n",
    "graph/planted.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from ..answers import cycles\n",
    "risk/planted.py": "import brownfield.between\n",
    "between.py": "import brownfield.render.document\n",
    "render/planted.py": "import brownfield.between, brownfield.store.files\n",
}


def test_both_tools_are_given_the_same_layers():
    tools = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]
    theirs = [set(re.findall(r"\w+", layer)) for layer in tools["importlinter"]["contracts"][0]["layers"]]
    layers, *others = tools["brownfield"]["boundaries"]

    def names(entry):
        return set(re.findall(r"/brownfield/(\w+)", str(entry)))

    assert list(map(names, layers["layers"])) == theirs
    assert [names(rule["independent"]) for rule in others] == [layer for layer in theirs if len(layer) > 1]


def test_both_tools_find_the_planted_violations_and_no_others(repo):
    shutil.copytree(CHECKOUT / "brownfield", repo.root / "brownfield", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(CHECKOUT / "pyproject.toml", repo.root)
    repo.write({f"brownfield/{path}": text for path, text in PLANTED.items()})
    linter = subprocess.run(
        [sys.executable, "-c", "from importlinter.cli import lint_imports; lint_imports(no_cache=True)"],
        cwd=repo.root,
        env={**os.environ, "COLUMNS": "200", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    theirs = {(a, b, int(line)) for a, b, line in re.findall(r"(\S+) -> (\S+) \(l\.(\d+)\)", linter.stdout)}

    def module(path):
        return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    violations = repo.run("boundaries", "--format", "json").json["violations"]
    ours = {(module(e["source"]), module(e["target"]), e["line"]) for each in violations for e in each["chain"]}
    assert ours == theirs
    assert len(violations) == 5
