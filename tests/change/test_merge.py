"""What breaks only in the merge with a base that has moved on, and the merges that are sound."""

import os

import pytest

from brownfield.change.impact import merge_check

PADDING = "".join(f"\n\ndef pad{number}():\n    return {number}\n" for number in range(4))
KM = "def km(miles):\n    return miles\n"
PY = {"fleet/__init__.py": "", "fleet/units.py": KM + PADDING}
RENAMED = {"fleet/units.py": KM.replace("km", "to_km") + PADDING}
IMPORTER = {"fleet/log.py": "from fleet.units import km\n"}
CALLER = {"fleet/log.py": "from fleet import units\n\n\ndef entry():\n    return units.km(1)\n"}
GO = {"go.mod": "module example.com/fleet\n", "km.go": "package fleet\nfunc Km(m int) int { return m }\n"}
CRATE = {"Cargo.toml": '[package]\nname = "fleet"\nedition = "2021"\n', "src/lib.rs": "mod units;\nmod log;\n"}

# The common files, one side's change, the other side's, and the line of the latter that breaks.
CLASHES = {
    "python, an import of a renamed function": (PY, RENAMED, IMPORTER, "fleet/log.py:1"),
    "python, a call of a renamed function": (PY, RENAMED, CALLER, "fleet/log.py:5"),
    "python, a deleted file": (PY, {"fleet/units.py": None}, IMPORTER, "fleet/log.py:1"),
    "python, a moved file": (PY, {"fleet/units.py": None, "fleet/si.py": KM + PADDING}, IMPORTER, "fleet/log.py:1"),
    "python, a new parameter": (
        PY,
        {"fleet/units.py": KM.replace("(miles)", "(miles, digits)") + PADDING},
        CALLER,
        "fleet/log.py:5",
    ),
    "python, a lost re-export": (
        PY | {"fleet/__init__.py": "from .units import km\n"},
        {"fleet/__init__.py": "\n"},
        {"app.py": "from fleet import km\n"},
        "app.py:1",
    ),
    "typescript, in one file": (
        {"a.ts": "export class A {\n  old() {}\n\n  b() {}\n\n  c() {}\n}\n"},
        {"a.ts": "// Renamed.\n\nexport class A {\n  fresh() {}\n\n  b() {}\n\n  c() {}\n}\n"},
        {"a.ts": "export class A {\n  old() {}\n\n  b() {}\n\n  c() { this.old() }\n}\n"},
        "a.ts:6",
    ),
    "typescript, a default export": (
        {"km.ts": "export default function km(a: number) {}\n"},
        {"km.ts": "export default function km(a: number, b: number) {}\n"},
        {"log.ts": "import convert from './km'\nconvert(1)\n"},
        "log.ts:2",
    ),
    "go": (
        GO,
        {"km.go": "package fleet\nfunc Km(m, digits int) int { return m }\n"},
        {"log.go": "package fleet\nfunc Entry() int { return Km(1) }\n"},
        "log.go:2",
    ),
    "java, a new member of an interface": (
        {"Unit.java": "interface Unit { int km(); }\n"},
        {"Unit.java": "interface Unit { int km(); int miles(); }\n"},
        {"Yard.java": "class Yard implements Unit { public int km() { return 0; } }\n"},
        "Yard.java:1",
    ),
    "c#, a method reached through another type": (
        {"A.cs": "class A { public B Next() => null; }\n", "B.cs": "class B { public void Old() {} }\n"},
        {"B.cs": "class B { public void Fresh() {} }\n"},
        {"C.cs": "class C { void Run(A a) { a.Next().Old(); } }\n"},
        "C.cs:1",
    ),
    "rust": (
        CRATE | {"src/units.rs": "pub fn km() {}\n", "src/log.rs": ""},
        {"src/units.rs": "pub fn to_km() {}\n"},
        {"src/log.rs": "use crate::units::km;\n"},
        "src/log.rs:1",
    ),
}
SOUND = {
    "a new optional parameter": (PY, {"fleet/units.py": KM.replace("(miles)", "(miles, digits=1)") + PADDING}, CALLER),
    "an alias is kept": (PY, {"fleet/units.py": RENAMED["fleet/units.py"] + "\nkm = to_km\n"}, CALLER),
    "another function of the name": (PY, RENAMED, {"fleet/log.py": KM + "\nkm(1)\n"}),
    "the same edit": (PY, RENAMED, RENAMED | {"notes.py": "x = 1\n"}),
    "both delete": (PY, {"fleet/units.py": None}, {"fleet/units.py": None, "notes.py": "x = 1\n"}),
    "a move and an edit": (PY, {"fleet/units.py": None, "fleet/si.py": KM + PADDING}, RENAMED),
    "two edits of one file": (PY, RENAMED, {"fleet/units.py": KM + PADDING + "\n\nx = pad1()\n"}),
}
CONFLICTS = {
    "one line": (PY, RENAMED, {"fleet/units.py": KM.replace("km", "as_km") + PADDING}),
    "an edit and a deletion": (PY, RENAMED, {"fleet/units.py": None}),
    "two new files": (PY, IMPORTER, CALLER),
    "two moves": (PY, *({"fleet/units.py": None, f"fleet/{name}.py": KM + PADDING} for name in ("a", "b"))),
    "a file and a folder": (PY, {"data": "x\n"}, {"data/a.txt": "x\n", "data.py": "import fleet\n"}),
    "docs": ({"README.md": "a\n"}, {"README.md": "b\n"}, {"README.md": "c\n"}),
    "binary": ({"logo.png": "\0a"}, {"logo.png": "\0b"}, {"logo.png": "\0c"}),
}


def diverge(repo, common, head, tip):
    repo.commit(common)
    repo.git("checkout", "-q", "-b", "feature")
    repo.commit(head, "Change the branch")
    repo.git("checkout", "-q", "main")
    repo.commit(tip, "Move the base on")
    repo.git("checkout", "-q", "feature")


def findings(repo, rule):
    return [each for each in repo.json("pr", "main")["raters"]["architecture"]["findings"] if each["rule"] == rule]


@pytest.mark.parametrize("user", ["base", "head"])
@pytest.mark.parametrize("case", CLASHES)
def test_a_use_that_the_other_side_breaks_is_high(repo, case, user):
    common, breaking, using, expected = CLASHES[case]
    diverge(repo, common, *((breaking, using) if user == "base" else (using, breaking)))
    (finding,) = findings(repo, "broken_in_merge")
    commit = repo.git("rev-parse", "main").strip() if user == "base" else None
    assert finding["level"] == "high"
    assert [(f"{each['path']}:{each['line']}", each["commit"]) for each in finding["places"]] == [(expected, commit)]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("case", SOUND)
def test_a_sound_merge_has_no_finding(repo, case, order):
    common, *sides = SOUND[case]
    diverge(repo, common, *sides[::order])
    assert repo.json("pr", "main")["merge"] == {"conflicts": {}, "breaks": [], "not_tried": ""}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("case", CONFLICTS)
def test_a_conflict_is_a_finding(repo, case, order):
    common, *sides = CONFLICTS[case]
    diverge(repo, common, *sides[::order])
    (finding,) = findings(repo, "merge_conflict")
    assert finding["level"] == "medium"
    assert finding["places"]


def test_what_the_base_breaks_by_itself_is_not_laid_to_the_change(repo):
    diverge(repo, PY | CALLER, {"fleet/log.py": CALLER["fleet/log.py"] + "\n\nx = units.pad1()\n"}, RENAMED)
    assert not findings(repo, "broken_in_merge")


def test_a_break_at_the_head_is_reported_once(repo):
    diverge(repo, PY | CALLER, RENAMED, {"fleet/log.py": "# Moved down.\n" + CALLER["fleet/log.py"]})
    assert findings(repo, "broken_import") or findings(repo, "broken_use")
    assert not findings(repo, "broken_in_merge")


def test_the_merge_writes_nothing_and_ignores_merge_drivers(repo):
    common, head, tip, _ = CLASHES["typescript, in one file"]
    diverge(repo, common | {".gitattributes": "*.ts merge=never\n"}, head, tip)
    repo.git("config", "merge.never.driver", "false")

    def git_files():
        names = (os.path.join(folder, name) for folder, _, files in os.walk(repo.root / ".git") for name in files)
        return {name: os.stat(name).st_mtime_ns for name in names if "brownfield" not in name.split(".git")[-1]}

    before = git_files()
    assert findings(repo, "broken_in_merge")
    assert git_files() == before


def test_uncommitted_work_is_merged_too(repo):
    diverge(repo, PY, {"notes.py": "x = 1\n"}, CALLER)
    repo.write(RENAMED)
    result = repo.run("check", "--base", "main")
    assert result.code == 1
    assert "fleet/log.py:5" in result.out


def test_nothing_is_merged_where_the_sides_are_unrelated(repo, monkeypatch):
    monkeypatch.delattr(merge_check, "TrialMerge")
    diverge(repo, PY, RENAMED, {"billing.py": "def total():\n    return 1\n"})
    assert not findings(repo, "broken_in_merge")


def test_a_clone_that_lacks_the_bases_new_code_says_so(repo):
    diverge(repo, PY, RENAMED, CALLER)
    blob = repo.git("rev-parse", "main:fleet/log.py").strip()
    (repo.root / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    assert "fleet/log.py" in repo.json("pr", "main")["merge"]["not_tried"]
    assert findings(repo, "missing_files")
