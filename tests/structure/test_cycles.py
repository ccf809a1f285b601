import random

import networkx
import pytest

MUTUAL = {
    "java": {"p/A.java": "package p;\nclass A { B b; }", "p/B.java": "package p;\nclass B { A a; }"},
    "kotlin": {"p/A.kt": "package p\nclass A(val b: B)", "p/B.kt": "package p\nclass B(val a: A)"},
    "scala": {"p/A.scala": "package p\nclass A(b: B)", "p/B.scala": "package p\nclass B(a: A)"},
    "csharp": {"A.cs": "namespace P;\nclass A { B b; }", "B.cs": "namespace P;\nclass B { A a; }"},
    "swift": {"A.swift": "\nclass A { var b: B? }", "B.swift": "\nclass B { var a: A? }"},
    "php": {
        "A.php": "<?php namespace P;\nclass A { public B $b; }",
        "B.php": "<?php namespace P;\nclass B { public A $a; }",
    },
    "rails": {
        "config/application.rb": "module Shop\n  class Application < Rails::Application; end\nend",
        "app/models/a.rb": "class A\n  def b = B.new\nend",
        "app/models/b.rb": "class B\n  def a = A.new\nend",
    },
}
HARMLESS = {
    "go": {
        "go.mod": "module example.com/p",
        "a.go": "package p\ntype A struct{ b *B }",
        "b.go": "package p\ntype B struct{ a *A }",
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "p"',
        "src/lib.rs": "mod a;\npub struct Top;",
        "src/a.rs": "use crate::Top;\npub struct A(Top);",
    },
}


@pytest.mark.parametrize("language", MUTUAL)
def test_references_make_a_cycle_where_files_need_no_import(repo, language):
    [cycle] = repo.write(MUTUAL[language]).json("cycles")["cycles"]
    assert [(edge["kind"], edge["line"]) for edge in cycle["loop"]] == [("reference", 2)] * 2
    [cut] = cycle["cuts"]
    assert (cut["size_left"], cut["edges"][0]["names"], cut["edges"][0]["lines"]) == (0, ["B"], [2])
    card = repo.json("score", cycle["files"][0])
    assert card["in_cycle"]
    assert "import cycle" not in str(card)


@pytest.mark.parametrize("language", HARMLESS)
def test_other_references_make_none(repo, language):
    assert "reference" in repo.write(HARMLESS[language]).edges().values()
    assert repo.run("cycles").out == "No cycles.\n"


@pytest.mark.parametrize("seed", range(3))
def test_cycles_of_references_follow_every_edit(repo, seed):
    chance, uses = random.Random(seed), {}
    for _ in range(15):
        for file in chance.sample(range(10), 3):
            uses[file] = chance.sample(range(10), chance.randint(0, 2))
            fields = "".join(f"M{other} m{other};" for other in uses[file])
            repo.write({f"p/M{file}.java": f"package p; class M{file} {{ {fields} }}"})
        groups = networkx.strongly_connected_components(networkx.DiGraph(uses))
        expected = sorted(sorted(f"p/M{file}.java" for file in group) for group in groups if len(group) > 1)
        assert sorted(cycle["files"] for cycle in repo.json("cycles")["cycles"]) == expected


def test_the_cut_is_not_the_shortest_loop_and_carries_its_names(repo):
    repo.write(
        {
            "src/a.ts": 'import { b } from "./b"; import { c } from "./c";\nexport const a = 1, a2 = 2, a3 = 3',
            "src/b.ts": 'import { a } from "./a"; import { c } from "./c";\nexport const b = 1',
            "src/c.ts": 'import { d, d2, d3 } from "./d";\nexport const c = 1',
            "src/d.ts": 'import { a } from "./a";\nimport { a2 } from "./a";\nexport const d = 1, d2 = 2, d3 = 3',
        }
    )
    [cycle] = repo.json("cycles")["cycles"]
    edge = {"source": "src/d.ts", "target": "src/a.ts", "kind": "import", "line": 1}
    assert cycle["cuts"][0] == {
        "edges": [edge | {"names": ["a", "a2"], "lines": [1, 2]}],
        "size_left": 2,
        "files_left": 2,
    }
    assert "To leave 2 files, cut src/d.ts:1,2 → src/a.ts (a and a2)" in repo.run("cycles").out


def test_it_says_when_no_single_cut_helps(repo):
    repo.write({f"{name}.py": "import a, b, c\n" for name in "abc"})
    [cycle] = repo.json("cycles")["cycles"]
    assert [(len(cut["edges"]), cut["size_left"]) for cut in cycle["cuts"]] == [(2, 2)]
    assert "No single cut shrinks it." in repo.run("cycles").out


def test_a_folder_keeps_the_whole_of_each_cycle_that_enters_it(repo):
    repo.write(
        {"x/a.js": "import '../y/b'", "y/b.js": "import '../x/a'", "c.js": "import './d'", "d.js": "import './c'"}
    )
    assert [cycle["files"] for cycle in repo.json("cycles", "x")["cycles"]] == [["x/a.js", "y/b.js"]]
    assert repo.run("cycles", "nowhere").code == 2
