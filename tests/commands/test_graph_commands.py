import itertools
import random

import networkx
import pytest

CHAIN = {
    "a.py": "\nimport b",
    "b.py": "def f():\n    import c",
    "c.py": "",
    "alone.py": "",
    "tests/test_top.py": "import a",
}


def test_blast(repo):
    blast = repo.write(CHAIN).json("blast", "c.py")
    assert [(each["path"], each["distance"]) for each in blast["dependents"]] == [("b.py", 1), ("a.py", 2)]
    assert [(each["path"], each["through"]) for each in blast["tests"]] == [("tests/test_top.py", "a.py")]
    assert len(repo.json("blast", "c.py", "--depth", 1)["dependents"]) == 1


def test_why(repo):
    assert repo.write(CHAIN).json("why", "a.py", "c.py")["chain"] == [
        {"source": "a.py", "target": "b.py", "kind": "import", "line": 2, "how": "imports"},
        {"source": "b.py", "target": "c.py", "kind": "dynamic", "line": 2, "how": "loads later"},
    ]
    assert "a.py:2 imports b.py" in repo.run("why", "a.py", "c.py").out
    assert "the other way" in repo.run("why", "c.py", "a.py").out
    assert repo.json("why", "a.py", "alone.py")["chain"] == []


def test_cycles_count_only_imports_at_load_time(repo):
    assert repo.write(CHAIN | {"c.py": "import a"}).json("cycles") == {"cycles": []}
    [cycle] = repo.write({"b.py": "import c"}).json("cycles")["cycles"]
    assert cycle["files"] == ["a.py", "b.py", "c.py"]
    assert len(cycle["loop"]) == 3


@pytest.mark.parametrize("seed", range(5))
def test_chains_and_loops_are_shortest(repo, seed):
    graph = networkx.gnm_random_graph(12, 17, seed=seed, directed=True)
    repo.write({f"m{node}.py": "".join(f"import m{other}\n" for other in graph[node]) for node in graph})
    for a, b in random.Random(seed).sample(list(itertools.permutations(graph, 2)), 12):
        expected = networkx.shortest_path_length(graph, a, b) if networkx.has_path(graph, a, b) else 0
        assert len(repo.json("why", f"m{a}.py", f"m{b}.py")["chain"]) == expected
    groups = [graph.subgraph(group) for group in networkx.strongly_connected_components(graph) if len(group) > 1]
    assert sorted((len(cycle["files"]), len(cycle["loop"])) for cycle in repo.json("cycles")["cycles"]) == sorted(
        (len(group), min(map(len, networkx.simple_cycles(group)))) for group in groups
    )


def test_export_formats(repo):
    repo.write(CHAIN)
    assert [file["path"] for file in repo.json("export", "b.py")["files"]] == ["a.py", "b.py", "c.py"]
    assert '"a.py" -> "b.py";' in repo.run("export", "--format", "dot").out
    assert "n0 --> n1" in repo.run("export", "b.py", "--format", "mermaid").out
    graph = networkx.parse_graphml(repo.run("export", "--format", "graphml").out)
    assert graph.edges["b.py", "c.py"] == {"kind": "dynamic", "line": 2}


def test_doctor(repo):
    repo.write(
        {
            "pkg/__init__.py": "",
            "pkg/a.py": "from .gone import x\ndef (:",
            "a.lua": "",
            "w.py": "x = 1".encode("utf-16-le"),
        }
    )
    diagnosis = repo.json("doctor")
    assert [(gap["path"], gap["line"]) for gap in diagnosis["unresolved"]] == [("pkg/a.py", 1)]
    assert [(each["path"], each["line"]) for each in diagnosis["parse_errors"]] == [("pkg/a.py", 2)]
    assert "UTF-16" in diagnosis["skipped"][0]["reason"]
    assert diagnosis["not_analysed"] == {"lua": 1}
    assert "no commits" in repo.run("doctor").out


def test_what_a_vendored_bundle_cannot_resolve_is_no_gap_in_the_map(repo):
    bundle = 'require("./inlined/a")\nrequire("./inlined/b")\nrequire("./beside")\n'
    own = {"app.js": 'require("./cart")\nrequire("./gone")\n', "cart.js": ""}
    repo.commit(own | {"static/vendor/bundle.js": bundle, "static/vendor/beside.js": ""})
    diagnosis = repo.json("doctor")
    assert [gap["name"] for gap in diagnosis["unresolved"]] == ["./gone"]
    assert (diagnosis["map"]["unresolved"], diagnosis["map"]["resolved_share"]) == (1, 0.5)


def test_doctor_does_not_let_imports_of_generated_files_hide_a_missing_one(repo):
    generated = {f"a{number}.ts": 'import "./generated/api"\n' for number in range(30)}
    repo.commit(generated | {".gitignore": "generated/\n", "z.ts": 'import "./gone"\n'})
    listed = repo.run("doctor").out
    assert listed.index("./gone") < listed.index("./generated/api")
