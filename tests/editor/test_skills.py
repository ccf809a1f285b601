"""The skills and agents: their front matter, and every command that they tell an agent to run."""

import fnmatch
import json
import re
import shlex

import pytest
import yaml

from tests.support.repo import CHECKOUT

SKILLS = sorted(CHECKOUT.glob(".claude/skills/*/SKILL.md"))
AGENTS = sorted(CHECKOUT.glob(".claude/agents/*.md"))
ODD_PATH = "src/it's $(a) file.py"


def name_of(file):
    return file.parent.name if file in SKILLS else file.stem


def parts_of(file):
    opening, front, body = file.read_text(encoding="utf-8").split("---\n", 2)
    assert opening == ""
    return yaml.safe_load(front), body


def commands_in(body):
    fenced = [line.strip() for block in re.findall(r"```bash\n(.*?)```", body, re.S) for line in block.splitlines()]
    return [*filter(None, fenced), *re.findall(r"`((?:brownfield|git) [^`]+)`", body)]


@pytest.fixture
def values(repo):
    base = repo.commit({ODD_PATH: "", "src/orders.py": "def visible(user):\n    return user.orders\n"})
    repo.git("switch", "-c", "work")
    test = "from src.orders import visible\n\ndef test_visible(user):\n    assert visible(user)\n"
    head = repo.commit({"src/orders.py": "def visible(user):\n    return user.all\n", "tests/test_orders.py": test})
    repo.write(
        {"change.diff": repo.git("diff", base, head) + "\n", "out.lcov": "SF:src/orders.py\nDA:1,1\nend_of_record\n"}
    )
    return {
        "PATH": ODD_PATH.replace("'", "'\\''"),
        "SYMBOL": "src/orders.py::visible",
        "FOLDER": "src",
        "ORDER": "density",
        "COUNT": "5",
        "REPORT": "out.lcov",
        "TARGET": "main",
        "DIFF_FILE": "change.diff",
        "MERGE_BASE_SHA": base,
        "HEAD_SHA": head,
        "LEVEL": "high",
        "REASON": "It shows `every` order",
    }


def run(repo, command, values):
    program, *arguments = shlex.split(re.sub(r"\b[A-Z_]{4,}\b", lambda match: values[match[0]], command))
    if program == "git":
        return repo.git(*arguments)
    result = repo.run(*arguments)
    assert (program, result.code) == ("brownfield", 0), (command, result)
    return result.out


def test_the_set_is_complete():
    skills = [*(f"brownfield-{name}" for name in ("check", "leaderboard", "map", "score")), "merge-risk", "risk-score"]
    assert list(map(name_of, SKILLS + AGENTS)) == [*skills, "architecture-rater", "precision-rater", "risk-scorer"]


@pytest.mark.parametrize("file", SKILLS + AGENTS, ids=name_of)
def test_front_matter(file):
    front, body = parts_of(file)
    known = {"argument-hint", "allowed-tools"} if file in SKILLS else {"tools"}
    assert {"name", "description"} <= set(front) <= {"name", "description", *known}
    assert all(isinstance(value, str) for value in front.values())
    assert front["name"] == name_of(file) and 40 < len(front["description"]) <= 1024
    assert set(front.get("tools", "Bash").split(", ")) <= {"Bash", "Read", "Grep", "Glob"}
    for allowed in re.findall(r"Bash\((.*?)\)", front.get("allowed-tools", "")):
        assert fnmatch.filter([f"{command} " for command in commands_in(body)], allowed)


@pytest.mark.parametrize("file", SKILLS + AGENTS, ids=name_of)
def test_every_command_runs(file, repo, values):
    _, body = parts_of(file)
    assert "!`" not in body, "that would run before the agent has quoted the user's text"
    assert commands_in(body)
    for command in commands_in(body):
        assert "$" not in command
        run(repo, command, values)


def test_merge_risk_carries_a_raters_level_into_the_verdict(repo, values):
    _, body = parts_of(CHECKOUT / ".claude/skills/merge-risk/SKILL.md")
    first, *_, last = commands_in(body)
    assert all(f"`{name_of(agent)}`" in body for agent in AGENTS if "rater" in agent.name)
    rules = json.loads(run(repo, first, values))
    assert (rules["docs_only"], rules["needs_human"]) == (False, False)
    assert (rules["merge_base_sha"], rules["head_sha"]) == (values["MERGE_BASE_SHA"], values["HEAD_SHA"])
    for level in ("low", "high"):
        comment = run(repo, last, values | {"LEVEL": level})
        assert "Outside opinion" in comment
        assert comment.endswith(f"merge-risk-{level} sha={values['HEAD_SHA']} -->\n")
