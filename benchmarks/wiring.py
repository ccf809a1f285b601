"""Checks that wiring costs in proportion: `python -m benchmarks.wiring`.

It maps an interface with many implementations and callers, and a table of many routes with a request for each, at
sizes that double. The CPU time should at most double too.
"""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.timing import BROWNFIELD, Command, medians

_ROUTES_IN_A_FILE = 10


def interface(implementations: int) -> dict[str, str]:
    """One abstract class, with as many callers as implementations."""
    files = {"way.py": "import abc\nclass Way(abc.ABC):\n    @abc.abstractmethod\n    def go(self): ...\n"}
    for number in range(implementations):
        files[f"app/way{number}.py"] = f"from way import Way\nclass Way{number}(Way):\n    def go(self): ...\n"
        files[f"users/user{number}.py"] = f"from way import Way\ndef use{number}(way: Way): way.go()\n"
    return files


def route_table(routes: int) -> dict[str, str]:
    """Flask routes, and tests that request each."""
    files = {"requirements.txt": "flask\n"}
    for first in range(0, routes, _ROUTES_IN_A_FILE):
        numbers = range(first, first + _ROUTES_IN_A_FILE)
        views = "".join(f"@bp.get('/item{number}/<id>')\ndef item{number}(id): ...\n" for number in numbers)
        requests = "".join(f"    client.get('/item{number}/1')\n" for number in numbers)
        files[f"app/views{first}.py"] = f"from flask import Blueprint\nbp = Blueprint('items', __name__)\n{views}"
        files[f"tests/test_views{first}.py"] = f"def test_items(client):\n{requests}"
    return files


def measure(make: Callable[[int], dict[str, str]], size: int) -> str:
    """A table row with the CPU time of a cold map and of `blast` on the generated `app` folder."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for path, text in make(size).items():
            (root / path).parent.mkdir(exist_ok=True)
            (root / path).write_text(text, "utf-8")
        cold = Command([BROWNFIELD, "map"], root, lambda: shutil.rmtree(root / ".brownfield", ignore_errors=True))
        costs = medians([cold, Command([BROWNFIELD, "blast", "app"], root)], runs=3)
    return f"| {make.__name__} | {size:,} | " + " | ".join(f"{cost.cpu_seconds:.2f} s" for cost in costs) + " |"


def main() -> None:
    """Prints a Markdown table."""
    print("| Shape | Size | Cold map | `blast` |\n|---|--:|--:|--:|")
    for make, size in ((interface, 500), (route_table, 5000)):
        for factor in (1, 2, 4):
            print(measure(make, size * factor), flush=True)


if __name__ == "__main__":
    main()
