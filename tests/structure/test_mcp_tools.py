from tests.editor.test_mcp import talk


def test_the_structure_reaches_agents_in_short_answers(repo):
    files = {f"app/p{number}/f.js": "import '../../lib/util.js'" for number in range(28)}
    files |= {
        "lib/util.js": "\nimport { a } from '../app/p0/f.js'",
        "app/p0/f.js": "import '../../lib/util.js'\nexport const a = 1",
    }
    repo.commit(files | {"brownfield.toml": '[[boundaries]]\nfrom = "app/"\nforbid = "lib/"\nreason = "Why not."'})

    async def conversation(call):
        modules = await call("modules")
        assert len(str(modules)) < 4000
        assert len(modules["largest"]) + len(modules["others"]) == 29
        assert modules["cycles"] == [{"total": 2, "first": ["app/p0", "lib"]}]
        [module] = (await call("modules", path="lib"))["largest"]
        assert (module["uses"], module["used_by"], module["people"]) == ({"app/p0": 1}, 28, None)
        [cycle] = (await call("cycles"))["first"]
        assert cycle["cuts"] == [{"remove": ["lib/util.js:2 -> app/p0/f.js (a)"], "size_left": 0}]
        [rule] = (await call("boundaries", limit=1))["rules"]
        assert (rule["reason"], rule["violations"]) == (
            "Why not.",
            {"total": 28, "first": ["app/p0/f.js:1 -> lib/util.js"]},
        )
        assert "no file or folder nowhere" in await call("boundaries", path="nowhere")

    talk(repo, conversation)
