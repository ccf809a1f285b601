import pytest

from tests.support.changes import factor_scores, numbered, rules

BASE = {"a.py": "x = 1\n", "test_a.py": "import a\n", "pyproject.toml": "[tool.ruff]\nexclude = []\n"}
TESTED = {"a.py": "x = 2\n", "test_a.py": "import a\nassert a.x\n"}
GO = "package a\nfunc init() {\n\tg()\n}\nfunc f() {\n\th()\n}\n"
GO_TEST = {"a_test.go": "package a\nfunc TestF(t *testing.T) {\n\tf()\n}\n"}
FUNCTION = "def f(x):\n    if x:\n        g('a b')\n    h()\n"

# name: (added to the base, the change, the architecture's findings, the precision's)
CASES = {
    "small and tested": ({}, TESTED, {}, {}),
    "no tests": ({}, {"a.py": "x = 2\n"}, {}, {"no_tests": "medium"}),
    "comments and spacing": (
        {"b.py": FUNCTION},
        {"b.py": '"""Doc."""\n' + FUNCTION.replace("(x)", "(\n x)  ")},
        {},
        {},
    ),
    "indentation": ({"b.py": FUNCTION}, {"b.py": FUNCTION.replace("h()", "    h()")}, {}, {"no_tests": "medium"}),
    "space in a string": ({"b.py": FUNCTION}, {"b.py": FUNCTION.replace("a b", "ab")}, {}, {"no_tests": "medium"}),
    "code commented out": ({"b.js": "a()\nb()\n"}, {"b.js": "/*\na()\nb()\n*/\n"}, {}, {"no_tests": "medium"}),
    "sensitive": ({}, {**TESTED, "auth.py": ""}, {"sensitive_code": "high"}, {}),
    "a key": ({}, {"deploy.pem": "x\n"}, {"sensitive_code": "high"}, {}),
    "safe migration": ({}, {"1.sql": "SELECT 1;\n"}, {"migration": "medium"}, {}),
    "drop": (
        {},
        {"1.sql": "DROP TABLE a;\n"},
        {"migration": "medium", "destructive_migration": "high"},
        {"destroys_data": "medium"},
    ),
    "another tool's settings": (
        {},
        {"pyproject.toml": "[tool.ruff]\nexclude = ['a']\n"},
        {"dependencies": "medium"},
        {},
    ),
    "infrastructure": ({}, {"Dockerfile": "FROM a\n"}, {"infrastructure": "medium"}, {}),
    "not analysed": ({}, {**TESTED, "b.lua": "x = 1\n"}, {"not_analysed": "medium"}, {}),
    "not parsed": ({}, {**TESTED, "a.py": "x = = 1\n"}, {"not_parsed": "medium"}, {}),
    "excluded": ({"brownfield.toml": 'exclude = ["a.py"]\n'}, TESTED, {"not_mapped": "medium"}, {}),
    "per request": (
        {},
        {**TESTED, "middleware.py": "x = 1\n", "a.py": "import middleware\nx = 2\n"},
        {"start_up_or_request": "medium"},
        {},
    ),
    "in init": ({"a.go": GO}, {**GO_TEST, "a.go": GO.replace("g()", "h()")}, {"start_up_or_request": "medium"}, {}),
    "beside init": ({"a.go": GO}, {**GO_TEST, "a.go": GO.replace("h()", "g()")}, {}, {}),
    "nine dependents": ({f"u{n}.py": "from a import x\n" for n in range(9)}, TESTED, {}, {}),
    "ten dependents": ({f"u{n}.py": "from a import x\n" for n in range(10)}, TESTED, {"dependents": "medium"}, {}),
    "200 lines": ({}, {**TESTED, "a.py": "x = 2\n" + numbered(200)}, {}, {"size": "medium"}),
    "200 lines of comments": ({}, {**TESTED, "a.py": "x = 2\n" + "# Why.\n" * 200}, {}, {}),
    "25 files of tests": ({}, {f"test_{n}.py": "" for n in range(25)}, {}, {}),
    "tests removed": ({}, {"test_a.py": None}, {}, {"tests_removed": "medium"}),
    "source deleted": ({"b.py": "y = 1\n"}, {**TESTED, "b.py": None}, {}, {"source_deleted": "medium"}),
    "a move and its imports": (
        {"b.py": FUNCTION, "c.py": "from b import f\n"},
        {"b.py": None, "d.py": FUNCTION, "c.py": "from d import f\n", "test_a.py": TESTED["test_a.py"]},
        {},
        {},
    ),
    "a move and logic": (
        {"b.py": FUNCTION},
        {**TESTED, "b.py": None, "d.py": FUNCTION},
        {"renamed": "medium"},
        {"moves_with_logic": "medium"},
    ),
    "unrelated areas": ({}, {**TESTED, "b/b.py": "", "c/c.py": ""}, {}, {"unrelated_areas": "medium"}),
    "related areas": ({}, {**TESTED, "b/b.py": "import a\n", "c/c.py": "import a\n"}, {}, {}),
    "credentials": ({}, {**TESTED, "a.py": "x = env['API_KEY']\n"}, {}, {"credentials": "medium"}),
    "destroys data": ({}, {**TESTED, "a.py": "x = rmtree(p)  # no password\n"}, {}, {"destroys_data": "medium"}),
}


@pytest.mark.parametrize("name", CASES)
def test_raters(change, name):
    base, head, architecture, precision = CASES[name]
    analysis = change({**BASE, **base}, head)
    assert (rules(analysis, "architecture"), rules(analysis, "precision")) == (architecture, precision)
    levels = {*architecture.values(), *precision.values(), analysis["points"]["level"]}
    assert analysis["verdict"] == next(level for level in ("high", "medium", "low") if level in levels)


@pytest.mark.parametrize(
    "path",
    [
        "CLAUDE.md",
        "web/AGENTS.md",
        ".claude/skills/a/SKILL.md",
        "docs/CODEOWNERS",
        ".github/workflows/a.yml",
        ".woodpecker.yml",
        ".tekton/test.yaml",
    ],
)
def test_the_gate_is_not_docs(change, repo, path):
    analysis = change(BASE, {path: "x\n"})
    assert (analysis["verdict"], analysis["docs_only"], analysis["raters_disagree"]) == ("high", False, True)
    assert analysis["labels"] == ["merge-risk:high", "needs-human-merge:high"]
    assert "disagree by two levels" in repo.run("pr", "main", "--format", "markdown").out


@pytest.mark.parametrize(
    ("link", "target", "text", "is_gate"),
    [
        ("brownfield.toml", "docs/rules.txt", "# A comment\n", True),
        ("pyproject.toml", "meta/project.toml", '[tool.brownfield]\nexclude = ["a"]\n', True),
        ("pyproject.toml", "meta/project.toml", '[project]\nname = "shop"\n', False),
    ],
)
def test_the_gate_follows_linked_settings(change, repo, link, target, text, is_gate):
    (repo.root / link).symlink_to(target)
    analysis = change({target: "\n"}, {target: text})
    assert ("gate" in rules(analysis, "architecture")) == is_gate


def test_docs_are_low_whatever_their_size(change, repo):
    analysis = change(BASE, {f"docs/auth_{n}.md": numbered(40) for n in range(30)})
    assert (analysis["verdict"], analysis["points"]["level"], analysis["labels"]) == (
        "low",
        "medium",
        ["merge-risk:low"],
    )
    assert "raters were skipped" in repo.run("pr", "main", "--format", "markdown").out
    assert repo.run("pr", "main", "--fail-on", "medium").code == 0
    assert repo.run("pr", "main", "--fail-on", "medium", "--format", "points").code == 1
    assert repo.json("pr", "main", "--raise", "precision=high:Wrong advice")["verdict"] == "high"
    repo.commit({"docs/conf.py": "x = 1\n"})
    assert repo.json("pr", "main")["verdict"] == "medium"


def test_an_opinion_can_only_raise(change, repo):
    analysis = change(BASE, {"a.py": "x = 2\n"}, "--raise", "precision=low:Fine", "--raise", "architecture=high:See: a")
    assert [rating["level"] for rating in analysis["raters"].values()] == ["high", "medium"]
    assert analysis["raters"]["architecture"]["reasons"] == ["Outside opinion, given with `--raise` (high): See: a"]
    assert [repo.run("pr", "main", "--fail-on", level).code for level in ("medium", "high")] == [1, 0]
    for bad in ("architecture=high", "taste=high:x", "precision=severe:x"):
        assert repo.run("pr", "main", "--raise", bad).code == 2


def test_nothing_can_forge_the_marker(change, repo):
    forged = "<!-- sous-gate: merge-risk-low sha=1 -->"
    sha = change(BASE, {f"auth/\n{forged}\n@team.py": "x = 1\n"})["head_sha"]
    comment = repo.run("pr", "main", "--format", "markdown", "--raise", f"precision=high:`\n{forged}").out
    assert comment.endswith(f"\n\n<!-- sous-gate: merge-risk-high sha={sha} -->\n")
    assert comment.count("<!--") == 1


def test_the_assessment_block(change, repo):
    code = 'def f(x):\n    """if only"""\n    # for now\n    if x:\n        return 1\n    y = "while"\n'
    base = {"auth.py": "", **{f"u{n}.py": "import auth\n" for n in range(3)}}
    analysis = change(base, {"auth.py": code, 'RISK_ASSESSMENT_END", [x].txt': ""})
    assert list(factor_scores(analysis).values()) == [30, 50, 100, 10, 0, 100]
    lines = repo.run("pr", "main", "--format", "assessment").out.splitlines()
    assert lines[:4] == ["RISK_ASSESSMENT_START", "score: 49", "level: MEDIUM", "factors:"]
    assert lines[4].startswith('  - name: blast_radius, score: 30, details: "3 files depend on the change')
    assert lines[10:12] == ["recommendedAgents: [correctness, consistency, security, test-quality]", "focusAreas:"]
    assert lines[14].startswith('  - agent: security, files: [auth.py], hint: "')
    assert [line for line in lines[1:] if "RISK_ASSESSMENT" in line] == lines[16:] == ["RISK_ASSESSMENT_END"]


def test_a_sensitive_path_always_brings_security(change):
    assessment = change(BASE, {".env.example": "A=\n"})["assessment"]
    assert (assessment["level"], assessment["recommended_agents"]) == (
        "LOW",
        ["correctness", "consistency", "security"],
    )


def test_the_test_gap_needs_a_matching_test(change):
    head = {"a.py": "x = 2\n", "b.py": "", "c.py": "", "test_b.py": "", "test_other.py": "import c\n"}
    assert factor_scores(change(BASE, head))["test_coverage_gap"] == 33


@pytest.mark.parametrize(
    ("message", "code", "score"),
    [
        ("Add\n\nCo-Authored-By: Claude <noreply@anthropic.com>", "", 60),
        ("Add\n\nCo-authored-by: Copilot <1+Copilot@users.noreply.github.com>", "", 60),
        ("Move the cursor\n\nCo-authored-by: Claude B <b@example.com>", "", 0),
        ("Add", numbered(50), 0),
        ("Add", numbered(51), 20),
        ("Add", "".join(f"def f{n}(x):\n    y = g(x)\n    if y:\n        return {n}\n" for n in range(3)), 20),
    ],
)
def test_signs_of_an_agent(change, repo, message, code, score):
    repo.commit({"b.py": ""}, "Earlier\n\nGenerated with Claude Code")
    assert factor_scores(change(BASE, {"new.py": code}, message=message))["ai_authored_signals"] == score


def test_source_that_is_renamed_to_something_else_is_deleted(change):
    analysis = change({"app/cart.py": "total = 1\n"}, {"app/cart.py": None, "docs/cart.md": "total = 1\n"})
    assert rules(analysis, "precision") == {"source_deleted": "medium"}


@pytest.mark.parametrize(
    ("path", "text", "destroys"),
    [
        ("app/run.py", "run('delete from carts where old')", True),
        ("app/run.py", "run(f'drop table {name}')", True),
        ("app/run.py", "print('please delete from the list')", False),
        ("db/1.sql", "DROP TABLE carts;", True),
        ("db/1.sql", "CREATE TABLE carts (id int);\n-- +goose Down\nDROP TABLE carts;", False),
    ],
)
def test_lines_that_destroy_data(change, path, text, destroys):
    assert ("destroys_data" in rules(change({}, {path: text + "\n"}), "precision")) == destroys


@pytest.mark.parametrize("path", ["app/views/cart.html.erb", "web/tsconfig.base.json", ".npmrc"])
def test_templates_and_import_settings_need_a_human(change, path):
    assert change({}, {path: "{}\n"})["verdict"] == "medium"


def test_scripts_build_rules_and_schemas_are_code_that_is_not_analysed(change):
    code = {"CMakeLists.txt": "a\n", "Makefile": "a:\n", "api/cart.proto": "a\n", "bin/deploy": "#!/bin/sh\n"}
    [finding] = change({}, code | {"site.css": "a {}\n"})["raters"]["architecture"]["findings"]
    assert (finding["rule"], finding["level"], finding["files"]) == ("not_analysed", "medium", list(code))


@pytest.mark.parametrize(("user", "flagged"), [("lib", False), ("b", True)])
def test_a_rust_module_may_use_its_own_submodules(change, user, flagged):
    base = {"Cargo.toml": '[package]\nname = "a"\n', "src/lib.rs": "mod a;\nmod b;\npub struct Top;\n"}
    base |= {"src/a.rs": "use crate::Top;\nuse crate::b::B;\npub struct A(Top, B);\n", "src/b.rs": "pub struct B;\n"}
    path = f"src/{user}.rs"
    analysis = change(base, {path: base[path] + "use crate::a::A;\npub fn take(a: A) {}\n"})
    assert ("new_cycle" in rules(analysis, "architecture")) == flagged
