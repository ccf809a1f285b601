import pytest

from tests.support.changes import rules

TEST = "from rates import postage\n\n\ndef test_light():\n    assert postage(1) == 4\n"
MORE = "\n\ndef test_heavy():\n    assert postage(900) == 5\n"
BASE = {
    "rates.py": "def postage(grams):\n    return 4\n",
    "cart.py": "from rates import postage\n\n\ndef total():\n    return postage(2)\n",
    "names.py": "def title():\n    return 'a'\n",
    "tests/test_rates.py": TEST,
}
FIX = {"rates.py": "def postage(grams):\n    return 4 + grams // 900\n"}
RATES = "tests/test_rates.py"


@pytest.mark.parametrize(
    ("tests", "is_tested"),
    [
        ({RATES: TEST + MORE}, True),
        ({RATES: TEST.replace("(1)", "(2)")}, True),
        ({"tests/test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total()\n"}, True),
        ({RATES: TEST + "\n"}, False),
        ({RATES: TEST + "# assert postage(900) == 5\n"}, False),
        ({RATES: TEST.replace("== 4", "== 4  # light")}, False),
        ({RATES: TEST.replace("(1)", "(\n        1\n    )")}, False),
        ({RATES: "import os\n" + TEST}, False),
        ({RATES: TEST.replace("test_light", "test_heavy")}, False),
        ({RATES: TEST + "\n\ndef test_heavy():\n    pass\n"}, False),
        ({RATES: "from names import title\n" + TEST + "\n\ndef test_title():\n    assert title()\n"}, False),
        ({"tests/rates_test.py": ""}, False),
        ({"tests/rates_test.py": "def test_nothing():\n    assert 1 < 2\n"}, False),
        ({"tests/test_names.py": "from names import title\n\n\ndef test_title():\n    assert title()\n"}, False),
        ({RATES: TEST + MORE, "names.py": "def title():\n    return 'b'\n"}, False),
    ],
)
def test_only_new_test_code_that_reaches_the_change_counts(change, tests, is_tested):
    assert rules(change(BASE, FIX | tests), "precision") == ({} if is_tested else {"no_tests": "medium"})


PYTHON = (
    "a.py",
    "def fee():\n    return 1\n\ndef total():\n    return fee()\n\ndef name():\n    return 0\n",
    "test_a.py",
    "from a import fee, name, total\n\ndef test_old():\n    assert total()\n",
    "\ndef test_new():\n    assert CALLED()\n",
)
JAVASCRIPT = (
    "a.js",
    "export function fee() { return 1 }\nexport function total() { return fee() }\nexport function name() {}\n",
    "a.test.js",
    "import { fee, name, total } from './a'\nit('old', () => {\n  expect(total())\n})\n",
    "it('new', () => {\n  expect(CALLED())\n})\n",
)
GO = (
    "a.go",
    "package a\nfunc fee() int { return 1 }\nfunc total() int { return fee() }\nfunc name() int { return 0 }\n",
    "a_test.go",
    "package a\nfunc TestOld(t *testing.T) {\n\ttotal()\n}\n",
    "func TestNew(t *testing.T) {\n\tCALLED()\n}\n",
)


@pytest.mark.parametrize("project", [PYTHON, JAVASCRIPT, GO], ids=lambda project: project[0])
@pytest.mark.parametrize(("called", "is_tested"), [("fee", True), ("total", True), ("name", False)])
def test_a_test_of_another_function_does_not_count(change, project, called, is_tested):
    path, source, test_path, old, new = project
    head = {path: source.replace("1", "2"), test_path: old + new.replace("CALLED", called)}
    assert ("no_tests" not in rules(change({path: source, test_path: old}, head), "precision")) == is_tested


@pytest.mark.parametrize(
    ("other", "is_tested"),
    [("def tax():\n    return 1\n", False), ("def main():\n    return 1\n", True)],
)
def test_each_changed_function_needs_a_test_unless_it_may_be_called_unseen(change, other, is_tested):
    head = {"rates.py": FIX["rates.py"] + other.replace("1", "2"), RATES: TEST + MORE}
    analysis = change(BASE | {"rates.py": BASE["rates.py"] + other}, head)
    assert ("no_tests" not in rules(analysis, "precision")) == is_tested


@pytest.mark.parametrize(("folder", "is_tested"), [("cases", True), ("other", False)])
def test_a_new_case_stands_for_the_test_that_reads_its_folder(change, folder, is_tested):
    base = BASE | {RATES: TEST + "\n\nCASES = listdir('cases')\n"}
    analysis = change(base, FIX | {f"tests/{folder}/heavy.case": "900 5\n"})
    assert ("no_tests" not in rules(analysis, "precision")) == is_tested


def test_a_snapshot_stands_for_its_test(change):
    snapshot = "src/__snapshots__/a.test.js.snap"
    base = {"src/a.js": "export const a = 1\n", "src/a.test.js": "import { a } from './a'\n", snapshot: "1\n"}
    assert rules(change(base, {"src/a.js": "export const a = 2\n", snapshot: "2\n"}), "precision") == {}


# Each has a place for a mark before the test, and one inside it.
SHAPES = {
    "test_a.py": "import pytest\n{}\ndef test_a():\n    {}\n    assert 1\n",
    "a.test.js": "// a\n{}\nit('a', () => {{\n  {}\n  expect(1)\n}})\n",
    "a_test.go": "package a\n{}\nfunc TestA(t *testing.T) {{\n\t{}\n\tf()\n}}\n",
    "src/test/ATest.java": "class ATest {{\n  {}\n  @Test void a() {{\n    {}\n  }}\n}}\n",
    "tests/ATests.cs": "class ATests {{\n  {}\n  void A() {{\n    {}\n  }}\n}}\n",
    "tests/a.rs": "#[test]\n{}\nfn a() {{\n    {}\n}}\n",
    "spec/a_spec.rb": "# a\n{}\nit 'a' do\n  {}\nend\n",
    "tests/ATest.php": "<?php class ATest {{\n  {}\n  function testA() {{\n    {}\n  }}\n}}\n",
}


@pytest.mark.parametrize(
    ("path", "before", "inside", "line"),
    [
        ("test_a.py", "@pytest.mark.xfail", "", 2),
        ("test_a.py", "@unittest.skipIf(True, 'slow')", "", 2),
        ("test_a.py", "pytestmark = pytest.mark.skipif(True)", "", 2),
        ("test_a.py", "", "pytest.skip('later')", 4),
        ("test_a.py", "# @pytest.mark.skip", "print('pytest.skip()')", None),
        ("test_a.py", "@pytest.mark.skipif(WINDOWS)\ndef test_b():\n    assert 2\n", "", None),
        ("a.test.js", "it.only('b', () => {})", "", 2),
        ("a.test.js", "test.concurrent.skip('b', () => {})", "", 2),
        ("a.test.js", "fit('b', () => {})", "", 2),
        ("a.test.js", "test('b', { skip: true }, () => {})", "", 2),
        ("a.test.js", "", "fit(model, rows.skip(1), { skip: true })", None),
        ("a_test.go", "", 't.Skip("flaky")', 4),
        ("a_test.go", "", "if short {\n\t\tt.SkipNow()\n\t}", 5),
        ("a_test.go", "func TestB(t *testing.T) {\n\tif short {\n\t\tt.Skip()\n\t}\n}", "reader.Skip(1)", None),
        ("src/test/ATest.java", "@Disabled", "", 2),
        ("src/test/ATest.java", "@JsonIgnore int b;", "", None),
        ("tests/ATests.cs", '[Fact(Skip = "flaky")]', "", 2),
        ("tests/ATests.cs", '[Test, Ignore("flaky")]', "", 2),
        ("tests/ATests.cs", "", "var page = new Page { Skip = 1 };", None),
        ("tests/a.rs", '#[ignore = "slow"]', "", 2),
        ("spec/a_spec.rb", "xit 'b' do\nend", "", 2),
        ("spec/a_spec.rb", "it 'b', :focus do\nend", "", 2),
        ("spec/a_spec.rb", "", "skip 'later'", 4),
        ("spec/a_spec.rb", "", "pending = orders.pending", None),
        ("tests/ATest.php", "", "$this->markTestSkipped();", 4),
        ("tests/ATest.php", "", "User::query()->skip(1);", None),
    ],
)
def test_added_marks(change, path, before, inside, line):
    analysis = change({path: SHAPES[path].format("", "")}, {path: SHAPES[path].format(before, inside)})
    findings = [each for each in analysis["raters"]["precision"]["findings"] if each["rule"] == "tests_skipped"]
    assert [place["line"] for each in findings for place in each["places"]] == ([line] if line else [])


@pytest.mark.parametrize(
    ("path", "old", "new", "is_weakened"),
    [
        ("test_a.py", "assert f()", "# assert f()", True),
        ("test_a.py", "assert f()", "assert g()", False),
        ("a.test.js", "expect(f()).toBe(1)", "f()", True),
        ("a_test.go", "require.True(t, f())", "f()", True),
        ("test_a.py", "print('assert')", "f()", False),
    ],
)
def test_removed_assertions(change, path, old, new, is_weakened):
    analysis = change({path: SHAPES[path].format("", old)}, {path: SHAPES[path].format("", new)})
    assert ("assertions_removed" in rules(analysis, "precision")) == is_weakened


SKIP, A, B = "@pytest.mark.skip('a')\n", "def test_a():\n    assert 1\n", "def test_b():\n    assert 2\n"


@pytest.mark.parametrize(
    ("head", "is_weakened"),
    [
        ({"test_a.py": B, "test_b.py": SKIP + A}, False),
        ({"test_a.py": SKIP.replace("'a'", "'b'") + A + B}, False),
        ({"test_a.py": A + SKIP + B}, True),
    ],
)
def test_a_mark_may_move_only_with_its_test(change, head, is_weakened):
    assert ("tests_skipped" in rules(change({"test_a.py": SKIP + A + B}, head), "precision")) == is_weakened


@pytest.mark.parametrize(
    ("old", "new", "is_lost"),
    [
        ("tests/test_a.py", "tests/test_a.py.bak", True),
        ("tests/test_a.py", "tests/a_checks.py", True),
        ("tests/test_a.py", "tests/unit/test_b.py", False),
        ("test/a.js", "test/a.js.off", True),
        ("__tests__/a.test.js", "__tests__/a.js", False),
        ("a_test.go", "_a_test.go", True),
        ("spec/a_spec.rb", "spec/a.rb", True),
        ("tests/helpers.py", "tests/tools.py", False),
    ],
)
def test_renamed_out_of_collection(change, old, new, is_lost):
    analysis = change({old: "a\n"}, {old: None, new: "a\n"})
    assert ("tests_moved_out" in rules(analysis, "precision")) == is_lost
