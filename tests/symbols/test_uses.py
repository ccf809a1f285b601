"""Small projects in `uses/`, whose lines say in a comment what they use.

`=> NAME` is a certain use of that symbol, `?> NAME` a possible one, and `!> NAME` neither. NAME is a symbol's dotted
name, or its whole id. A case's `symbols` gives, for some names, the kind and the complexity.
"""

import re
import tomllib
from pathlib import Path

import pytest

CASES = [
    pytest.param(case, id=f"{path.stem}-{case['name']}")
    for path in sorted(Path(__file__).parent.glob("uses/*.toml"))
    for case in tomllib.loads(path.read_text("utf-8"))["case"]
]
MARK = re.compile(r"(?<=\s)([=?!])> (\S+)")
COMMENT = re.compile(r"(?:#|//) [=?!]> .*")
EXPECTED = {"=": "certain", "?": "possible", "!": None}


@pytest.mark.parametrize("case", CASES)
def test_marked_uses(repo, case):
    repo.commit({path: text.encode() for path, text in case["files"].items()})
    export = repo.json("export", "--symbols", env={"BROWNFIELD_DEBUG": "1"})
    names = {symbol["id"]: symbol["name"] for symbol in export["symbols"]}
    found = {}
    for use in sorted(export["uses"], key=lambda use: use["certain"]):
        for name in (use["symbol"], names[use["symbol"]]):
            found[use["path"], use["line"], name] = "certain" if use["certain"] else "possible"
    expected = {
        (path, number, name): EXPECTED[mark]
        for path, text in case["files"].items()
        for number, line in enumerate(text.split("\n"), 1)
        for comment in COMMENT.findall(line)
        for mark, name in MARK.findall(comment)
    }
    assert expected or case["symbols"]
    assert {name for _, _, name in expected} <= {*names, *names.values()}
    assert {place: found.get(place) for place in expected} == expected
    described = {symbol["name"]: f"{symbol['kind']} {symbol['complexity']}" for symbol in export["symbols"]}
    assert {name: described.get(name) for name in case.get("symbols", {})} == case.get("symbols", {})
