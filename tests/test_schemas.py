import inspect
import json

import pytest
from jsonschema import Draft202012Validator

from brownfield.cli.main import COMMANDS, command_function
from docs.schemas.generate import FOLDER, OUTPUTS, schema_text

RUNS = [
    *((name, name) for name in ("map", "leaderboard", "cycles", "doctor", "export", "backtest")),
    ("unused", "unused shop"),
    ("score", "score shop/cart.py"),
    ("score", "score shop"),
    ("modules", "modules"),
    ("export", "export shop --modules"),
    ("boundaries", "boundaries"),
    ("trend", "trend --points 2"),
    ("score", "score shop/cart.py shop tool.lua"),
    ("blast", "blast shop/price.py"),
    ("why", "why shop/cart.py shop/price.py"),
    ("why", "why shop/cart.py tool.lua"),
    ("pr", "pr HEAD~1 --raise precision=medium:Why --coverage lcov.info --log ../log"),
    ("check", "check --base HEAD~1 --fail-on never"),
    ("check", "check --staged"),
    ("tests", "tests shop/price.py"),
    ("tests", "tests --base HEAD~1"),
    ("pr", "pr HEAD --log ../log"),
    ("pr-points", "pr HEAD~1 --format points"),
    ("pr-routing", "pr HEAD~1 --format routing"),
    ("pr-verdict", "pr HEAD~1 --format verdict"),
    ("error", "score missing.py"),
    ("error", "pr missing --format assessment"),
    ("init", "init"),
]


def validate(name, answer):
    """More strictly than the published schema: a key that it does not list is a fault too."""
    schema = json.loads((FOLDER / f"{name}.json").read_text())
    Draft202012Validator.check_schema(schema)
    for record in schema["$defs"].values():
        record["additionalProperties"] = False
    Draft202012Validator(schema).validate(answer)


def test_the_schemas_are_current():
    written = {file.stem: file.read_text() for file in FOLDER.glob("*.json")}
    stale = [
        name for name in sorted({*written, *OUTPUTS}) if name not in OUTPUTS or written.get(name) != schema_text(name)
    ]
    assert not stale, "Run `python docs/schemas/generate.py`."


def test_every_command_with_a_format_is_covered():
    commands = {name: command_function(name) for name in COMMANDS}
    formatted = {name for name, command in commands.items() if "output_format" in inspect.signature(command).parameters}
    assert formatted <= OUTPUTS.keys() == {name for name, _ in RUNS} | {"pr-log"}


@pytest.fixture
def shop(repo):
    files = {
        "CODEOWNERS": "/shop/ @owner-b\n",
        "brownfield.toml": '[[boundaries]]\nlayers = ["cart.py", "price.py"]\n',
        "shop/__init__.py": "",
        "shop/cart.py": "from shop import price\nfrom shop.tax import RATE\nfrom .gone import x\n",
        "shop/tax.py": "RATE = 1\n" * 12,
        "shop/bad.py": "def (:\n",
        "tests/test_cart.py": "import shop.cart\n",
        "tool.lua": "",
    }
    repo.commit(files)
    for number in range(12):
        edits = {"shop/price.py": f"x = {number}\n" * 12, "shop/page.py": f"y = {number}\n" * 20}
        repo.commit(edits, "Fix a crash", author="Author C <c@example.com>", days_later=40)
    repo.commit({"shop/price.py": "import shop.cart\nx = 1\n", "shop/tax.py": None})
    return repo.write({"lcov.info": "SF:shop/price.py\nDA:1,1\nDA:2,0\nend_of_record\n"})


def test_real_output_is_valid(shop):
    for name, line in RUNS:
        result = shop.run(*line.split(), *([] if "--format" in line else ["--format", "json"]))
        assert result.code == {"error": 2, "boundaries": 1}.get(name, 0), (line, result.err)
        validate(name, result.json)
    first, second = (shop.root.parent / "log").read_text().splitlines()
    validate("pr-log", json.loads(first))
    validate("pr-log", json.loads(second))
