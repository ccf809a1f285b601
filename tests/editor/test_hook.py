"""`brownfield hook`, given the events that Claude Code sends when the agent stops."""

import json
import subprocess

import pytest


@pytest.fixture
def shop(repo):
    users = dict.fromkeys(("cart.py", "bill.py"), "import tax\n")
    repo.commit({"tax.py": "", "post.py": "", "ship.py": "import post\n"} | users)
    return repo


def stop(repo, *options, **fields):
    event = {"session_id": "a", "cwd": str(repo.root), "hook_event_name": "Stop", "stop_hook_active": False} | fields
    result = repo.spawn("hook", *options, cwd="..", stdin=json.dumps(event).encode())
    assert (result.code, result.err) == (0, "")
    return result.json if result.out else {}


def test_breaks_are_handed_back_once(shop):
    assert stop(shop.write({"tax.py": "RATE = 1\n"})) == {}
    reply = stop(shop.write({"tax.py": None}))
    assert reply["decision"] == "block" and "\nbill.py:1: error: " in reply["reason"]
    assert "medium" not in reply["reason"]
    told = {"systemMessage": "The work so far breaks 2 lines. Run `brownfield check`."}
    assert stop(shop, stop_hook_active=True) == told
    assert stop(shop.write({"cart.py": "\nimport tax\n"})) == told
    assert stop(shop, session_id="b")["decision"] == "block"


def test_a_new_break_is_handed_back_in_the_next_turn(shop):
    stop(shop.write({"tax.py": None}))
    assert "decision" not in stop(shop.write({"post.py": None}), stop_hook_active=True)
    assert "decision" not in stop(shop, permission_mode="plan")
    assert "ship.py:1" in stop(shop)["reason"]
    assert stop(shop.write({"tax.py": "", "post.py": ""})) == {}
    assert stop(shop.write({"post.py": None}))["decision"] == "block"


def test_with_a_base_commits_count_too(shop):
    shop.git("switch", "-c", "work")
    shop.commit({"tax.py": None})
    assert stop(shop) == {} and stop(shop, "--base", "main")["decision"] == "block"


def test_a_failure_never_keeps_the_agent_working(shop, tmp_path):
    for event in (b"", b"[]", json.dumps({"cwd": str(tmp_path)}).encode()):
        result = shop.spawn("hook", stdin=event)
        assert (result.code, result.out) == (1, "") and "did not check" in result.err

    shop.run("init", "--hook")
    [[hook]] = [
        group["hooks"] for group in json.loads((shop.root / ".claude/settings.json").read_text())["hooks"]["Stop"]
    ]
    without_the_command = f"brownfield() {{ return 2; }}; {hook['command']}"
    assert subprocess.run(["sh", "-c", without_the_command]).returncode == 1
