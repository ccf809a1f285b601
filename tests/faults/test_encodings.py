"""Files as Visual Studio and PowerShell save them give the same answers as clean ones."""

import codecs
import io

import pytest

from brownfield.text import as_utf8, decode, decode_lines

SAVED = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16, little-endian, CRLF": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16, big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}
PROJECT = {
    "brownfield.toml": 'exclude = ["old/"]\n',
    "pyproject.toml": '[tool.brownfield]\npublic-contracts = ["web/b.ts"]\n',
    ".gitattributes": "made.ts linguist-generated\n",
    ".mailmap": "Zoë <a@example.com>\n",
    "CODEOWNERS": "* @owner\n",
    "made.ts": "export {};\n",
    "old/c.ts": 'import "@/b";\n',
    "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./web/*"]}}}\n',
    "web/a.ts": '// é 日本語 😀\nimport "@/b";\n',
    "web/b.ts": "export {};\n",
    "A/A.csproj": '<?xml version="1.0" encoding="utf-16"?>\n<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>'
    '<ProjectReference Include="..\\B\\B.csproj"/><Using Include="N"/></ItemGroup></Project>\n',
    "A/A.cs": "class A { Größe b; }\n",
    "B/B.csproj": '<Project Sdk="Microsoft.NET.Sdk"/>\n',
    "B/B.cs": "namespace N { public class Größe {} }\n",
    "main.c": '#include "api.h"\n',
    "api.h": "int api(void);\n",
}


@pytest.fixture(params=SAVED)
def saved(request):
    return SAVED[request.param]


def test_every_way_of_decoding_agrees(saved):
    lines = ["é 日本語 😀" * 9000, "", *(f"line {number}" for number in range(20_000))]
    data = saved("\n".join(lines))
    assert decode(data).splitlines() == as_utf8(data).decode().splitlines() == lines
    assert list(decode_lines(io.BytesIO(data))) == lines


def test_bytes_that_are_not_utf8_reach_parsers_unchanged():
    assert as_utf8(b"caf\xe9") == b"caf\xe9"


def test_the_map_is_the_same(repo, saved):
    repo.commit(PROJECT)
    clean = repo.everything(), repo.json("score", "web/b.ts")
    assert set(repo.edges()) == {("web/a.ts", "web/b.ts"), ("A/A.cs", "B/B.cs"), ("main.c", "api.h")}
    repo.write({path: saved(text) for path, text in PROJECT.items()})
    assert (repo.everything(), repo.json("score", "web/b.ts")) == clean


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"db/migrations/002.sql": "-- tidy\nDROP TABLE users;\n"}),
        ({"Tax.cs": "class Tax {\n  int a;\n}\n"}, {"Tax.cs": "class Tax {\n  int a;\n  // TODO\n  int b;\n}\n"}),
        ({"Tax.cs": "public class Tax {}\n", "Use.cs": "class Use { Tax t; }\n"}, {"Tax.cs": None}),
        ({"a b.ps1": "Write-Host 1\n" * 50}, {"a b.ps1": None, "c.ps1": "Write-Host 1\n" * 50 + "exit\n"}),
    ],
    ids=["added", "edited", "deleted", "renamed"],
)
def test_a_change_is_rated_the_same(repo, saved, before, after):
    ratings = []
    for branch, save in (("clean", str.encode), ("saved", saved)):
        repo.git("switch", "--orphan", branch)
        for files in (before | {"README.md": "Shop\n"}, after):
            picture = {"logo.png": b"\xff\xfe\0\0" + bytes([len(files), files is after])}
            repo.commit({path: text and save(text) for path, text in files.items()} | picture)
        analysis = repo.json("pr", "HEAD~")
        ratings.append([analysis[key] for key in ("verdict", "raters", "points", "files")])
    assert ratings[0] == ratings[1]
