"""Dependents count for the symbol that changes, and for the whole file where an edit is in no symbol."""

import pytest

WORDS = """import os
from json import dumps

LIMIT = 1


def _trim(name):
    return name.strip()


def label(name):
    return dumps(_trim(name))


def plural(name):
    return name + "s"


class Pot:
    def __init__(self):
        self.size = 2

    def fill(self):
        return "full"

    def drain(self):
        return "dry"
"""
USER = "from words import Pot, label\n\n\ndef sign():\n    return label(Pot().fill())\n"
SCRIPT = "export function label() { return 1 }\nexport function plural() { return 2 }\nexport default () => 3\n"
SHAPE = "class Box implements Shape {\n  public int area() { return 1; }\n  int rare() { return 2; }\n}\n"


def users(name, text, number=10):
    return {name.format(each): text.replace("NAME", f"U{each}") for each in range(number)}


PY = {"words.py": WORDS} | users("u{}.py", USER)
TS = {"words.ts": SCRIPT}
BARREL = TS | {"index.ts": "export { label as tag } from './words'\n"}
GO = {
    "go.mod": "module m\n",
    "w/w.go": "package w\n\nfunc Label() int { return 1 }\n\nfunc Plural() int { return 2 }\n",
}
GO |= users("u{}/u.go", 'package u\nimport "m/w"\nvar X = w.Label()\n')
JAVA = {"Shape.java": "interface Shape { int area(); }\n", "Box.java": SHAPE}
JAVA |= users("U{}.java", "class NAME { int of(Shape shape) { return shape.area(); } }\n")
RARE = ('+ "s"', '+ "es"')

# The files, the one that changes, its edits, and the places that are reported.
CASES = {
    "a popular function": (PY, "words.py", [("dumps(_trim(name))", "dumps(_trim(name) * 2)")], [11]),
    "a rare function": (PY, "words.py", [RARE], []),
    "a comment between methods": (
        PY,
        "words.py",
        [("    def drain", "    # Slow.\n    def drain"), ("dry", "wet")],
        [],
    ),
    "a docstring in a popular function": (
        PY,
        "words.py",
        [("label(name):\n", 'label(name):\n    """A."""\n'), RARE],
        [],
    ),
    "nine users": (PY | {"u0.py": "import words\n"}, "words.py", [("dumps(_trim(name))", "name")], []),
    "tests do not count": (
        {"words.py": WORDS} | users("tests/test_{}.py", USER),
        "words.py",
        [("dumps(_trim(name))", "name")],
        [],
    ),
    "the helper of a popular function": (PY, "words.py", [("strip", "lstrip")], [7]),
    "a popular method": (PY, "words.py", [("full", "wet")], [23]),
    "a rare method": (PY, "words.py", [("dry", "empty")], []),
    "a constructor": (PY, "words.py", [("= 2", "= 3")], [20]),
    "a new special method": (PY, "words.py", [("def drain", "def __bool__")], [26]),
    "a new function": (PY, "words.py", [("def plural", "def fresh():\n    pass\n\n\ndef plural")], []),
    "an unused constant": (PY, "words.py", [("LIMIT = 1", "LIMIT = 2")], []),
    "outside any symbol": (PY, "words.py", [("LIMIT = 1", "LIMIT = 1\nos.umask(0)")], [5]),
    "an import alone": (PY, "words.py", [("import os", "import os\nimport readline")], [2]),
    "an import for a rare function": (PY, "words.py", [("import os", "import os\nimport re"), RARE], []),
    "a name from elsewhere": (PY, "words.py", [("from json", "from pickle"), RARE], [2]),
    "a comment": (PY, "words.py", [("LIMIT = 1", "LIMIT = 1  # one")], []),
    "an alias": (TS | users("u{}.ts", "import { label as l } from './words'\nl()\n"), "words.ts", [("1", "4")], [1]),
    "a default export": (TS | users("u{}.ts", "import x from './words'\nx()\n"), "words.ts", [("3", "4")], [3]),
    "a barrel": (BARREL | users("u{}.ts", "import { tag } from './index'\ntag()\n"), "words.ts", [("1", "4")], [1]),
    "a barrel, rare": (
        BARREL | users("u{}.ts", "import { tag } from './index'\ntag()\n"),
        "words.ts",
        [("2", "4")],
        [],
    ),
    "go": (GO, "w/w.go", [("1", "4")], [3]),
    "go, rare, with imports": (GO, "w/w.go", [("2", "os.Getpid()"), ("w\n", 'w\n\nimport (\n\t"os"\n)\n')], []),
    "an instance variable": (
        {"pot.rb": "class Pot\n  def rare\n    @size = 1\n  end\nend\n"} | users("u{}.rb", "Pot.new\n"),
        "pot.rb",
        [("1", "2")],
        [],
    ),
    "through an interface": (JAVA, "Box.java", [("1", "4")], [2]),
    "beside an interface": (JAVA, "Box.java", [("2", "4")], []),
}


@pytest.mark.parametrize("case", CASES)
def test_dependents(change, case):
    files, path, edits, expected = CASES[case]
    text = files[path]
    for old, new in edits:
        text = text.replace(old, new)
    findings = change(files, {path: text})["raters"]["architecture"]["findings"]
    assert [place["line"] for each in findings if each["rule"] == "dependents" for place in each["places"]] == expected


def test_the_blast_radius_still_counts_the_files_dependents(change):
    analysis = change(PY, {"words.py": WORDS.replace(*RARE)})
    assert len(analysis["dependents"]) == 10
    assert analysis["assessment"]["factors"][0]["score"] == 100
