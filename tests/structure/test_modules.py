import re

import networkx
import pytest

SHOP = {
    "web/cart.js": "import '../core/price.js'\nimport '../core/tax/rates.js'",
    "web/admin.js": "import '../core/price.js'",
    "web/cart.test.js": "import '../jobs/mail.js'",
    "core/price.js": "import './tax/rates.js'",
    "core/tax/rates.js": "import '../price.js'",
    "jobs/mail.js": "",
}


def links(graph):
    return {(edge["source"], edge["target"]): edge["count"] for edge in graph["edges"]}


def by_path(answer):
    return {module["path"]: module for module in answer["modules"]}


def test_modules_have_sizes_links_and_cycles(repo):
    found = repo.write(SHOP).json("modules", "--depth", 2)
    modules = by_path(found)
    assert {path: each["files"] for path, each in modules.items()} == {"core": 1, "core/tax": 1, "jobs": 1, "web": 2}
    assert [(each["target"], each["count"]) for each in modules["web"]["dependencies"]] == [
        ("core", 2),
        ("core/tax", 1),
    ]
    assert (modules["jobs"]["dependents"], modules["jobs"]["people"]) == ([], None)
    assert (found["cycles"], modules["core"]["files_in_cycles"]) == ([["core", "core/tax"]], 1)
    assert modules["core"]["is_partial"]
    assert "core/*" in repo.run("modules", "--depth", 2).out


def test_a_folder_shows_what_touches_it_from_outside(repo):
    found = repo.write(SHOP).json("modules", "core")
    assert list(by_path(found)) == ["core", "core/tax"]
    assert [(box["path"], box["files"]) for box in found["outside"]] == [("web", 2)]
    assert links(repo.json("export", "core/tax", "--modules")) == {
        ("core", "core/tax"): 1,
        ("core/tax", "core"): 1,
        ("web", "core/tax"): 1,
    }


def test_export_folds_as_modules_does(repo):
    assert links(repo.write(SHOP).json("export", "--depth", 1)) == {("web", "core"): 3}
    assert '"web" -> "core" [label="3"];' in repo.run("export", "--depth", 1, "--format", "dot").out
    assert "n2 -->|3| n0" in repo.run("export", "--depth", 1, "--format", "mermaid").out
    graph = networkx.parse_graphml(repo.run("export", "--depth", 1, "--format", "graphml").out)
    assert (graph.edges["web", "core"], graph.nodes["web"]["files"]) == ({"count": 3}, 2)
    assert len(repo.json("export", "jobs/mail.js", "--depth", 1)["files"]) == 2
    assert repo.run("export", "--modules", "--symbols").code == 2


@pytest.mark.parametrize("path", [".", "src", "src/p3", "src/p0/f0.js"])
def test_the_default_picture_can_be_read(repo, path):
    imports = "".join(f"import '../p{other}/f0.js'\n" for other in range(0, 60, 7))
    repo.write({f"src/p{part}/f{file}.js": imports for part in range(60) for file in range(2)})
    picture = repo.run("export", path, "--format", "mermaid").out
    assert 2 < len(re.findall(r"n\d+\[", picture)) <= 35
    assert picture.count("-->|") <= 60
    assert len(repo.json("export")["files"]) == 120
    assert repo.run("export", "--files", "--format", "mermaid").out.count('["') == 120


def test_a_crowded_picture_says_what_it_leaves_out(repo):
    imports = "".join(f"import '../p{other}/f.js'\n" for other in range(12))
    repo.write({f"p{part}/f.js": imports for part in range(12)})
    assert "72 lighter edges" in repo.run("export", "--modules", "--format", "dot").out
    assert repo.run("export", "--modules", "--all", "--format", "dot").out.count("->") == 132


def test_packages_stay_whole_and_a_dominant_folder_opens(repo):
    files = {f"packages/{name}/src/{part}/a.js": "" for name in "abc" for part in "xy"}
    files |= {f"packages/{name}/package.json": f'{{"name": "{name}"}}' for name in "abc"}
    repo.write({**files, "package.json": '{"workspaces": ["packages/*"]}', "tools/build.js": ""})
    assert list(by_path(repo.json("modules"))) == ["packages/a", "packages/b", "packages/c", "tools"]


def test_history_shows_hidden_coupling_people_and_priority(repo):
    repo.commit({**SHOP, "old/a.js": ""}, author="Gone <gone@example.com>")
    repo.commit(days_later=400)
    for number in range(6):
        edit = f"\n// {number}"
        repo.commit(
            {path: SHOP[path] + edit for path in ("jobs/mail.js", "web/admin.js")}, "Fix a crash", days_later=20
        )
        edits = {path: SHOP[path] + edit for path in ("core/price.js", "web/cart.js")}
        repo.commit(edits, "Fix a leak", author="Author B <b@example.com>")
    found = repo.json("modules", "--depth", 1)
    assert found["changed_together"] == [{"module": "jobs", "changes_with": "web", "together": 7, "out_of": 7}]
    people = {path: [each["name"] for each in module["people"]] for path, module in by_path(found).items()}
    assert people == {"core": ["Author B"], "jobs": ["Author A"], "old": [], "web": ["Author B", "Author A"]}
    first, card = by_path(found)["core"]["priority_files"][0], repo.json("score", "core/price.js")
    assert (first["path"], first["priority"]) == (card["path"], card["priority"])
    text = repo.run("modules", "--depth", 1).out
    assert "Only Author A: jobs." in text
    assert "Nobody: old." in text


def test_missing_knowledge_is_said(repo):
    assert repo.write({"README.md": ""}).json("modules")["modules"] == []
    assert "Dependencies are missing for game" in repo.write({"game/a.lua": "x = 1", "b.py": ""}).run("modules").out


def test_merging_small_folders_makes_no_cycle(repo):
    files = {f"p{number}/f.js": "// A line.\n" * 5 for number in range(40)}
    repo.write(files | {"top/f.js": "import '../p1/f.js'", "p1/f.js": "import '../low/f.js'\n" * 9, "low/f.js": ""})
    found = repo.json("modules")
    root = by_path(found)[""]
    assert (len(found["modules"]), len(root["dependents"]), len(root["dependencies"]), found["cycles"]) == (
        30,
        1,
        1,
        [],
    )


def test_a_picture_abbreviates_a_long_folder_and_keeps_names_as_text(repo):
    repo.write({f"src/main/script/com/example/shop/{name}/f.js": "" for name in ("a", "b", 'c"<b>')})
    picture = repo.run("export", "--modules", "--format", "mermaid").out
    assert '"…/c#34;#60;b#62;<br>1 file"' in picture
    assert '"… is src/main/script/com/example/shop"' in picture
    assert r'[label="…/c\"<b>\n1 file"]' in repo.run("export", "--modules", "--format", "dot").out


def test_an_import_of_types_makes_no_cycle_of_modules(repo):
    files = {"a/x.ts": "import '../b/y'\nexport type X = 1", "b/y.ts": "import type { X } from '../a/x'"}
    found = repo.write(files).json("modules")
    assert (len(by_path(found)["b"]["dependencies"]), found["cycles"]) == (1, [])
