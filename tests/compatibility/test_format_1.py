"""The promises to users of format 1 (d54ad88): what they stored opens whole, and their JSON keys are still there.

That release wrote the files in format_1/, but for settings.toml. Only the repository's folder was replaced in them.
"""

import json
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from brownfield.settings import load_settings
from docs.schemas.generate import schema_text
from tests.compatibility.key_paths import key_paths

STORED = Path(__file__).with_name("format_1")
KEYS = json.loads((STORED / "json-keys.json").read_text())
SKILL = ".claude/skills/brownfield-score/SKILL.md"


def stored(name):
    return (STORED / name).read_bytes()


@pytest.fixture
def shop(repo):
    report = "SF:shop/prices.py\nDA:1,1\nend_of_record\n"
    repo.commit({"shop/cart.py": "import shop.prices\n", "shop/prices.py": "TAX = 1\n", "out/unit.info": report})
    repo.commit({"shop/prices.py": "TAX = 2\n"}, "Mend the tax")
    return repo


def test_a_map_is_rebuilt_and_keeps_its_named_coverage_reports(shop):
    assert shop.json("score", "shop/prices.py", env={"BROWNFIELD_STORE": str(shop.root.parent)})["coverage"] is None
    shop.write({".brownfield/.gitignore": "*\n"})
    with closing(sqlite3.connect(shop.root / ".brownfield/graph.db")) as database:
        database.executescript(stored("map.sql").decode().replace("/projects/shop", str(shop.root.resolve())))
    card = shop.json("score", "shop/prices.py")
    assert (card["coverage"], card["fan_in"], card["commits"]) == (100, 1, 2)


@pytest.mark.parametrize("file", ["brownfield.toml", "pyproject.toml"])
def test_every_setting_keeps_its_value(file):
    text = stored("settings.toml").decode()
    written = text if file == "brownfield.toml" else "[tool.brownfield]\n" + text.replace("\n[", "\n[tool.brownfield.")
    loaded = json.loads(msgspec.json.encode(load_settings({file: written.encode()}.get)))
    wanted = tomllib.loads(text)
    assert loaded.pop("review").items() >= wanted.pop("review").items()
    assert loaded.items() >= wanted.items()


def test_the_settings_still_act(shop):
    shop.commit({"brownfield.toml": stored("settings.toml")})
    card = shop.json("score", "shop/prices.py")
    assert (card["public_contract"], card["bug_fixes"], card["coverage"]) == (True, 1, 100)
    shop.commit({"shop/cart.py": "import shop.prices\nx = 1\n"})
    assert shop.json("pr", "HEAD~1")["verdict"] == "high"


def test_init_updates_its_own_files_and_keeps_the_users(shop):
    edited = ".claude/agents/risk-scorer.md"
    own = {SKILL: stored("init-skill.txt"), ".claude/brownfield.json": stored("init-record.json")}
    users = {edited: b"Ours.\n", "brownfield.toml": stored("init-settings.toml")}
    shop.write(own | users)
    outcomes = {each["path"]: each["outcome"] for each in shop.json("init")["files"]}
    assert (outcomes[SKILL], outcomes[edited], outcomes["brownfield.toml"]) == ("updated", "kept", "unchanged")
    assert {path: (shop.root / path).read_bytes() for path in users} == users
    record = json.loads((shop.root / ".claude/brownfield.json").read_bytes())
    assert record[edited] == json.loads(stored("init-record.json"))[edited]


def test_a_log_is_appended_to(shop, tmp_path):
    (log := tmp_path / "audit.jsonl").write_bytes(stored("audit.jsonl"))
    assert shop.run("pr", "HEAD~1", "--log", log).code == 0
    old, new = log.read_bytes().splitlines(keepends=True)
    assert old == stored("audit.jsonl")
    assert json.loads(new).keys() >= json.loads(old).keys()


@pytest.mark.parametrize("output", KEYS)
def test_every_documented_key_is_still_there_with_its_type(output):
    """Other tests hold real output to today's schemas."""
    today = key_paths(json.loads(schema_text(output)))
    lost = {
        path: kinds
        for path, kinds in KEYS[output].items()
        if not set(kinds.split()) <= set(today.get(path, "").split())
    }
    assert lost == {}
