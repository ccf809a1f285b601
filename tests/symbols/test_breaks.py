"""Small changes in `breaks/`, whose lines say in a comment that `pr` must report them.

A case has `base` files, and the `head` files that replace or join them; `deleted` lists the paths that go. At the head,
`BROKEN` marks a broken use, `BROKEN IMPORT` a broken import, and `POSSIBLY BROKEN` a possible use of a removed name.
No other line may be reported. `changed`, if given, is the whole of `changed_symbols`, as each id with how it changes,
and `contract` lists the names that a public contract loses or alters.
"""

import re
import tomllib
from pathlib import Path

import pytest

CASES = [
    pytest.param(case, id=f"{path.stem}-{case['name']}")
    for path in sorted(Path(__file__).parent.glob("breaks/*.toml"))
    for case in tomllib.loads(path.read_text("utf-8"))["case"]
]
MARK = re.compile(r"(?:#|//|/\*) (BROKEN IMPORT|POSSIBLY BROKEN|BROKEN)\b")
LISTS = {"BROKEN IMPORT": "broken_imports", "BROKEN": "broken_uses", "POSSIBLY BROKEN": "possibly_broken_uses"}


@pytest.mark.parametrize("case", CASES)
def test_marked_breaks(repo, case):
    base = repo.commit({path: text.encode() for path, text in case["base"].items()})
    head = {path: text.encode() for path, text in case.get("head", {}).items()} | dict.fromkeys(case.get("deleted", ()))
    repo.commit(head)
    answer = repo.json("pr", "--base", base, env={"BROWNFIELD_DEBUG": "1"})
    expected = [
        (path, number, mark)
        for path, text in (case["base"] | case.get("head", {})).items()
        if path not in case.get("deleted", ())
        for number, line in enumerate(text.split("\n"), 1)
        for mark in MARK.findall(line)
    ]
    claimed = [(each["path"], each["line"], mark) for mark, key in LISTS.items() for each in answer[key]]
    assert sorted(claimed) == sorted(expected)
    findings = {each["rule"]: each for each in answer["raters"]["architecture"]["findings"]}
    if answer["broken_uses"]:
        assert answer["verdict"] == "high"
        places = [(each["path"], each["line"]) for each in findings["broken_use"]["places"]]
        assert places == [(each["path"], each["line"]) for each in answer["broken_uses"]]
    if "changed" in case:
        assert {each["id"]: each["change"] for each in answer["changed_symbols"]} == case["changed"]
    if "contract" in case:
        names = [name for each in answer["contract_changes"] for name in each["lost"] + each["altered"]]
        assert (sorted(names), "contract" in findings) == (sorted(case["contract"]), bool(names))


def test_many_symbols_removed_at_once(repo):
    names = [f"step_{number}" for number in range(100)]
    methods = "".join(f"    def {name}(self): ...\n" for name in names)
    calls = "".join(f"Job().{name}()\n" for name in names)
    base = repo.commit({"job.py": f"class Job:\n{methods}", "run.py": f"from job import Job\n{calls}"})
    repo.commit({"job.py": "class Job:\n    def step_0(self): ...\n"})
    broken = repo.json("pr", "--base", base)["broken_uses"]
    assert [each["target"] for each in broken] == [f"job.py::Job.{name}" for name in names[1:]]


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_broken_use_is_shown_with_its_place_and_reason(repo, format):
    base = repo.commit({"tax.py": "def rate(): ...\n", "cart.py": "from tax import rate\nrate()\n"})
    repo.commit({"tax.py": "def rate(year): ...\n"})
    shown = repo.run("pr", "--base", base, "--format", format).out.replace("`", "")
    assert "cart.py:2" in shown
    assert "The arguments do not fit def rate(year)" in shown
    assert "cross-file-impact" in repo.json("pr", "--base", base)["assessment"]["recommended_agents"]
