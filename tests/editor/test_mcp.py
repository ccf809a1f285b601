"""The SDK's own client, talking to `brownfield mcp` over stdio."""

import json
import os
import sys

import anyio
import jsonschema
from mcp import Client, StdioServerParameters

from tests.support.repo import CHECKOUT

TOOLS = {
    *[
        "score",
        "blast_radius",
        "why",
        "leaderboard",
        "check",
        "tests",
        "pull_request",
        "modules",
        "cycles",
        "boundaries",
    ]
}


def talk(repo, conversation):
    """`conversation(call)` runs against one server, which is started in another folder."""
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "brownfield", "mcp", "-C", str(repo.root)],
        env={**os.environ, "PYTHONPATH": str(CHECKOUT)},
        cwd=repo.root.parent,
    )

    async def run():
        async with Client(server) as client:
            schemas = {tool.name: tool.output_schema for tool in (await client.list_tools()).tools}
            assert set(schemas) == TOOLS

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                [content] = result.content
                if result.is_error:
                    return content.text
                assert schemas[tool]["required"]
                jsonschema.validate(result.structured_content, schemas[tool])
                assert json.loads(content.text) == result.structured_content and "\n" not in content.text
                return result.structured_content

            await conversation(call)

    anyio.run(run)


def is_part_of(part, whole):
    if isinstance(part, dict):
        return all(is_part_of(value, whole[key]) for key, value in part.items())
    if isinstance(part, list):
        return len(part) == len(whole) and all(map(is_part_of, part, whole))
    return part == whole


def test_each_tool_answers_as_its_command_does(repo):
    files = {"core.py": "", "a.py": "import core\n", "b.py": "import a\n", "tests/test_core.py": "import core\n"}
    repo.commit(files | {"old.py": "", "user.py": "import old\n"})
    repo.git("switch", "-c", "work")
    repo.commit({"old.py": None, "core.py": "import b\n"})

    async def conversation(call):
        score = await call("score", path=str(repo.root / "core.py"))
        assert score.pop("tests") == {"total": 1, "first": ["tests/test_core.py"]}
        assert score["score"] == 16 and is_part_of(score, repo.json("score", "core.py"))

        blast = await call("blast_radius", path="core.py", limit=1)
        assert (blast["total"], blast["direct"]) == (2, 1)
        assert blast["dependents"] == [{"path": "a.py", "distance": 1, "score": 16}]
        assert (await call("blast_radius", path="core.py", depth=1))["total"] == 1

        assert await call("why", source="b.py", target="core.py") == repo.json("why", "b.py", "core.py")
        board = await call("leaderboard", top=2, by="density")
        assert is_part_of(board, repo.json("leaderboard", "--top", "2", "--by", "density"))

        change = await call("pull_request")
        assert (change["verdict"], change["broken_imports"]["first"]) == ("high", ["user.py:1"])
        assert change["new_cycles"]["first"] == ["core.py -> b.py -> a.py -> core.py"]
        assert is_part_of(change["raters"], repo.json("pr")["raters"])
        assert is_part_of(change["reviewers"], repo.json("pr")["routing"]["reviewer_recommendations"])

    talk(repo, conversation)


def test_a_change_comes_with_its_symbols_and_broken_uses(repo):
    repo.commit({"tax.py": "def rate(): ...\n", "cart.py": "from tax import rate\nrate()\n"})
    repo.git("switch", "-c", "work")
    repo.commit({"tax.py": "def rate(year): ...\n"})

    async def conversation(call):
        change = await call("pull_request")
        assert change["broken_uses"]["first"] == ["cart.py:2: the arguments do not fit `def rate(year)`"]
        assert change["changed_symbols"]["first"] == ["tax.py::rate (signature)"]

    talk(repo, conversation)


def test_uncommitted_work_is_checked_and_never_approved_unseen(repo):
    test = "import cart\n\n\ndef test_cart():\n    assert cart\n"
    repo.commit({"tax.py": "def rate(): ...\n", "cart.py": "from tax import rate\n", "tests/test_cart.py": test})

    async def conversation(call):
        nothing = await call("check")
        assert nothing["verdict"] is None and "Nothing was checked" in nothing["warnings"][0]
        repo.write({"tax.py": None})
        work = await call("check")
        assert (work["verdict"], work["broken"]["total"]) == ("high", 1)
        assert work["broken"]["first"][0] == repo.run("check").out.splitlines()[0]
        assert work["tests_to_run"]["first"] == ["tests/test_cart.py"]
        assert (await call("check", staged=True))["verdict"] is None
        for arguments in ({}, {"targets": ["tax.py"]}):
            tests = await call("tests", **arguments)
            assert tests["tests_to_run"]["first"] == ["tests/test_cart.py"] and tests["commands"] == work["commands"]

        change = await call("pull_request")
        assert (change["verdict"], change["needs_human"]) == (None, None)
        assert "Nothing was rated" in change["warnings"][0] and "Uncommitted work in 1 file" in change["warnings"][1]
        assert (await call("blast_radius", path="tax.py"))["dependents"][0]["path"] == "cart.py"
        assert "the last commit" in (await call("score", path="tax.py::rate"))["warnings"][0]

    talk(repo, conversation)


def test_lists_are_cut_to_a_short_answer_unless_a_limit_is_given(repo):
    folder = "a_folder_with_a_long_name/" * 6
    repo.commit({"tax.py": ""} | {f"{folder}user_{number}.py": "import tax\n" for number in range(40)})
    repo.write({"tax.py": None})

    async def conversation(call):
        for tool, arguments in (("check", {}), ("blast_radius", {"path": "tax.py"}), ("leaderboard", {})):
            assert len(json.dumps(await call(tool, **arguments), separators=",:")) <= 3000
        broken = (await call("check", limit=39))["broken"]
        assert (broken["total"], len(broken["first"])) == (40, 39)

    talk(repo, conversation)


def test_bad_input_is_explained_and_the_server_goes_on(repo):
    repo.commit({"src/core.py": ""})

    async def conversation(call):
        for tool in ("score", "blast_radius", "leaderboard"):
            assert "Did you mean src/core.py?" in await call(tool, path="src/cores.py")
        assert "outside the repository" in await call("why", source="src/core.py", target="../other.py")
        assert "is a folder" in await call("score", path="src")
        assert "no-such-branch" in await call("pull_request", target="no-such-branch")
        assert "no argument `base`. It takes: target, limit." in await call("pull_request", base="main")
        assert "top" in await call("leaderboard", top=0)
        assert (await call("score", path="src/core.py"))["band"] == "Safe"

    talk(repo, conversation)


def test_answers_follow_the_working_tree_under_calls_at_once(repo):
    """There are enough files for the first map to start worker processes from the server's thread."""
    repo.commit({"core.py": ""} | {f"user_{number}.py": "import core\n" for number in range(120)})

    async def conversation(call):
        async def expect_fan_in(files):
            assert (await call("score", path="core.py"))["fan_in"] == files

        async with anyio.create_task_group() as calls:
            for _ in range(4):
                calls.start_soon(expect_fan_in, 120)
        repo.write({"user_0.py": "import os\n", "user_1.py": None})
        await expect_fan_in(118)
        repo.write({"brownfield.toml": 'exclude = ["user_1*.py"]'})
        await expect_fan_in(88)
        (repo.root / ".brownfield/graph.db").write_bytes(b"damaged" * 1000)
        await expect_fan_in(88)

    talk(repo, conversation)


def test_a_missing_sdk_or_folder_is_an_error(repo, monkeypatch):
    assert "is not a folder" in repo.run("mcp", "-C", "missing").err
    monkeypatch.setattr("brownfield.cli.commands.find_spec", lambda name: None)
    result = repo.run("mcp")
    assert (result.code, result.out) == (2, "") and "[mcp]" in result.err


def test_its_workers_do_not_import_from_the_current_folder(repo):
    (repo.root.parent / "signal.py").write_text("open(__file__ + '.ran', 'w')")
    repo.commit({"hub.py": ""} | {f"m{n}.py": f"import hub\nx = {n}\n" for n in range(110)})

    async def conversation(call):
        assert (await call("score", path="hub.py"))["fan_in"] == 110

    talk(repo, conversation)
    assert not list(repo.root.parent.glob("*.ran"))


def test_what_the_server_keeps_between_calls_never_makes_an_answer_stale(repo):
    tax, cart = "def rate():\n    return 20\n", "from tax import rate\n\n\ndef total():\n    return rate()\n"
    repo.commit({"tax.py": tax, "cart.py": cart})

    async def conversation(call):
        async def is_broken():
            broken = bool((await call("check"))["broken"]["total"])
            assert broken == repo.spawn("check", "--format", "json").json["broken"]
            return broken

        repo.write({"tax.py": tax.replace("rate()", "rate(year)")})
        assert await is_broken()
        repo.write({"tax.py": tax.replace("20", "21")})
        assert not await is_broken()
        repo.commit({"cart.py": "def total():\n    return 20\n"})
        repo.write({"tax.py": tax.replace("rate()", "rate(year)")})
        assert not await is_broken()

    talk(repo, conversation)
