"""Names and contents that are legal but rarely expected."""

import json
import os
import re

import networkx
import pytest

NAMES = ["a b.py", "line\nbreak.py", "-dash.py", "[id].py", "\x1b[31mred.py", 'q"u`o|te.py', "<b>&.py", "日本語.py"]
NAMES += [":(top)x.py", "*.py", "back\\slash.py"]
EXTENSIONS = "py js ts tsx vue svelte go java kt cs rs rb php c cpp swift"


@pytest.fixture
def odd(repo):
    files = dict.fromkeys([*NAMES, os.fsdecode(b"caf\xe9.py")], "import core\n")
    repo.commit(files | {"core.py": ""}, "Fix a crash \x1b]0;title\x07 @someone <script> `x`")
    return repo


def test_odd_names_are_mapped_and_found(odd):
    assert odd.json("score", "core.py")["fan_in"] == len(NAMES) + 1
    cards = odd.run("score", "--format", "json", "--", *NAMES, os.fsdecode(b"caf\xe9.py")).json
    assert [(card["path"], card["commits"]) for card in cards] == [(name, 1) for name in [*NAMES, "caf\\xe9.py"]]


def test_odd_names_stay_text(odd):
    commands = [["leaderboard"], ["score", "core.py"], ["blast", "core.py"], ["score", "\x1b[31mreed.py"]]
    commands += [["export", "--format", name] for name in ("json", "dot", "mermaid")]
    for command in commands:
        result = odd.run(*command)
        assert not re.search("[\x00-\x09\x0b-\x1f]|line\nbreak", result.out + result.err), command
    assert len(networkx.parse_graphml(odd.run("export", "--format", "graphml").out)) == len(NAMES) + 2


def test_odd_names_are_not_markdown(odd):
    from markdown_it import MarkdownIt

    for command in (["leaderboard"], ["score", "core.py", "<b>&.py"]):
        page = MarkdownIt().enable("table").render(odd.run(*command, "--format", "markdown").out)
        assert "<code>&lt;b&gt;&amp;.py</code>" in page
        assert not re.search("<script|<b>|@someone", re.sub("<code>.*?</code>", "", page))


def test_links_are_not_followed(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.py").write_text("import core")
    for name, target in {"loop": "loop", "out": "../outside", "secret.py": "../outside/secret.py"}.items():
        (repo.root / name).symlink_to(target)
    os.mkfifo(repo.root / "pipe.py")
    repo.write({"core.py": ""})
    assert [file["path"] for file in repo.json("export")["files"]] == ["core.py"]
    repo.commit()
    assert [file["path"] for file in repo.json("export")["files"]] == ["core.py"]
    assert repo.run("score", "secret.py").code == 2


def test_a_config_outside_the_repository_is_not_read(repo, tmp_path):
    (tmp_path / "base.json").write_text(json.dumps({"compilerOptions": {"paths": {"lib": ["./repo/lib.ts"]}}}))
    repo.write({"tsconfig.json": '{"extends": "../base.json"}', "a.ts": 'import "lib";', "lib.ts": ""})
    assert repo.edges() == {}


def test_huge_and_minified_files_are_listed_but_not_parsed(repo):
    repo.write({"big.py": b"import core\n" * 1_500_000, "bundle.js": b"function a(){b();};" * 20_000, "core.py": ""})
    repo.write({"small.min.js": 'require("./1")'})
    for _ in ("untracked", "committed"):
        skipped = {each["path"]: each["reason"] for each in repo.json("doctor")["skipped"]}
        assert skipped == {
            "big.py": "it is over 16 MiB",
            "bundle.js": "it is minified",
            "small.min.js": "it is minified",
        }
        assert repo.json("score", "big.py")["fan_out"] is None
        repo.commit()


@pytest.mark.parametrize("extension", EXTENSIONS.split())
def test_deep_nesting(repo, extension):
    opening = {"php": "<?php ", "vue": "<script>", "svelte": "<script>"}.get(extension, "")
    shapes = ["x = " + "f(\n" * 5000 + ")" * 5000, "{\n" * 5000 + "}" * 5000, "x = a" + "\n.b" * 5000, "[\n" * 5000]
    repo.write({f"deep{number}.{extension}": opening + shape for number, shape in enumerate(shapes)})
    result = repo.spawn("doctor", "--format", "json")
    assert (result.code, result.err, result.json["map"]["files"]) == (0, "", 4)
