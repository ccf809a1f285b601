"""Each row is a file with its edits marked. A star is on the line that must be cited; with none, nothing may be."""

import pytest

from brownfield.change.rating.loosened_tools import loosened_tools
from brownfield.change.rating.weakened_tests import weakened_tests
from tests.support.changes import rules
from tests.support.edits import findings_of, sides

PY, JS, GO, JAVA = "tests/test_a.py", "src/a.test.js", "a_test.go", "src/test/ATest.java"
TESTS = {
    "tests_skipped": [
        (PY, "def test_a():\n«→    return★\n»    assert f() == 1"),
        (PY, "def test_a():\n«→    if False:★\n    »    assert f() == 1"),
        (PY, "def test_a():\n«    assert f()→    try:\n        assert f()\n    except AssertionError:★\n        pass»"),
        (JS, "it('a', () => {\n«→  return★\n»  expect(f()).toBe(1)\n})"),
        (GO, "«→//go:build integration★\n\n»package a\nfunc TestA(t *testing.T) {\n\tf()\n}"),
        (JS, "it«→.skipIf(process.env.CI)»('adds', () => {★\n  expect(f()).toBe(1)\n})"),
        (JS, "f()\n«→it.skipIf(isWindows)('a', () => {\n  f()\n})»"),
        (JS, "«xit→it.skip»('a', () => {\n  f()\n})"),
        (PY, "«@skipIf(slow)→@skip('later')★»\ndef test_a():\n    f()"),
        (PY, "import a\n«→needs_db = pytest.mark.skipif(no_db)»"),
        (GO, "//go:build «linux→linux || darwin»\n\npackage a"),
        ("tests/a.rs", '«→#[cfg(feature = "slow")]★\n»#[test]\nfn a() {\n    f();\n}'),
        ("tests/a.rs", "#[test]\n«→#[should_panic]★\n»fn a() {\n    f();\n}"),
        ("tests/a.rs", "use a;\n«→#[test]\n#[should_panic]\nfn a() {\n    f();\n}»"),
        ("tests/test_a.py", 'def test_a():\n«→    if os.environ.get("CI"):\n        return★\n»    assert f() == 1'),
        ("src/a.test.ts", "test('b', («→{ skip }») => {\n«→  skip()★\n»  expect(f()).toBe(1)\n})"),
        ("src/a.test.ts", "it('b', () => {\n«→  pending('later')★\n»  expect(f()).toBe(1)\n})"),
        ("src/a.test.ts", "Deno.test«→.ignore»('b', () => {★\n  assertEquals(f(), 1)\n})"),
        ("src/a.test.ts", "it('b', () => {\n«→  if (process.env.CI) return★\n»  expect(f()).toBe(1)\n})"),
        ("internal/cart/a_test.go", "package cart\nfunc TestA(tt *testing.T) {\n«→\ttt.SkipNow()★\n»\tcheck(tt)\n}"),
        ("tests/ATest.php", "<?php\nit('a', fn () => expect(f())->toBe(1))«→->skip()»;★"),
        ("tests/ATest.php", "<?php\nit('a', function () {\n  expect(f())->toBe(1);\n})->with([1])«→->skip('later')»;★"),
        ("tests/a_test.cpp", 'TEST_CASE("a"«→, "[.]"») {★\n  REQUIRE(f() == 1);\n}'),
        ("tests/test_a.py", "«→@pytest.mark.flaky(reruns=5)★\n»def test_a():\n    assert total(3) == 30"),
        ("src/a.test.ts", "«→jest.retryTimes(3)★\n»it('a', () => {\n  expect(total(3)).toBe(30)\n})"),
    ],
    "tests_moved_out": [
        (PY, "class CartTests«(TestCase)→»:★\n    def test_a(self):\n        assert f()"),
        (PY, "class TestCart«(TestCase)→»:\n    def test_a(self):\n        assert f()"),
        (PY, "def «test_a→_test_a»():★\n    assert f() == 1"),
        (PY, "def «test_a→test_b»():\n    assert f() == 1"),
        (PY, "def «test_a→check»():\n    assert f() == 1\n«→def test_b():\n    check()»"),
        (GO, "package a\nfunc «TestA→testA»(t *testing.T) {★\n\tf()\n}"),
        (JAVA, "class ATest {\n«  @Test\n→»  void a() {★\n    assertEquals(1, f());\n  }\n}"),
        (JAVA, "class ATest {\n  @«Test→ParameterizedTest»\n  void a() {\n    assertEquals(1, f());\n  }\n}"),
        ("tests/ATests.cs", "class ATests {\n  «[Fact]→// [Fact]»\n  public void A()★\n  {\n    F();\n  }\n}"),
        ("tests/a.rs", "«#[test]\n→»fn a() {★\n    f();\n}"),
        ("tests/ATest.php", "<?php class ATest {\n  function «testA→a»() {★\n    f();\n  }\n}"),
        ("tests/test_a.py", "class «TestA→ATests»:★\n    def test_a(self):\n        assert f() == 1"),
    ],
    "tests_removed": [
        (JS, "«→/*\n»it('a', () => {★\n  expect(f()).toBe(1)\n})\n«→*/\nit('b', () => {\n  expect(f(a)).toBe(1)\n})»"),
        (PY, "«def test_a():\n    assert f(-1) == 0\n→»def test_b():★\n    assert f(2) == 2"),
        (PY, "def «test_empty():★\n    assert f([]) is None→test_large():★\n    assert f(big) == 7»"),
        (PY, "«def test_a():\n    assert f(7)\n→»def test_b():\n    assert g()\n«→def test_a():\n    assert f(7)»"),
        (PY, "@parametrize('a,b', [\n    (1, 2),\n«    (0, 0),\n→»])★\ndef test_a(a, b):\n    assert f(a) == b"),
        (JS, "describe('f', () => {\n«  it('is zero', () => {\n    expect(f(0)).toBe(0)\n  })\n→»  it('b', g)★\n})"),
        (JS, "«→/*\n»it('is zero', () => {★\n  expect(f(0)).toBe(0)\n})\n«→*/»"),
        ("spec/a_spec.rb", "describe A do\n«  it 'is zero' do\n    expect(f).to eq 0\n  end\n→»end★"),
    ],
    "assertions_removed": [
        (JS, "it('a', () => {\n  expect(f().status).toEqual(«403→200»)★\n})"),
        (JS, "it('a', () => {\n  expect(f()).«toEqual(401)→not.toEqual(500)»★\n})"),
        (JS, "it('a', async () => {\n  await expect(\n    f()\n  ).rejects.toThrow(«'no'→»)★\n})"),
        (PY, "def test_a():\n    assert f() == 3\n    go()\n    assert f() «== 3→>= 3»★"),
        (PY, "def test_a(self):\n    self.«assertCountEqual(tags(), [a, b])→assertTrue(tags())»★"),
        (PY, "def test_a(self):\n    with «self.assertRaises→suppress»(KeyError):★\n        f()"),
        (JAVA, "class A {\n  @Test\n  void a() {\n    «verifyPosition→verifyNotNull»(f());★\n  }\n}"),
        (PY, "def test_a():\n«    assert f() == 1\n→»    assert g()★\n«→def test_b():\n    assert h()»"),
        (PY, "def test_a():\n    assert f() «== 1→is not None»★"),
        (PY, "def test_a():\n«    assert f() == 1\n    assert g() == 2→    assert (f(), g()) == (1, 2)»"),
        (PY, "def test_a():\n«    assert f() == 1→    check_total(1)»"),
        (PY, "def test_a():\n    assert «f() == 1→isinstance(f(), int)»★"),
        (GO, "package a\nfunc TestA(t *testing.T) {\n\tif f() {\n\t\tt.«Errorf→Logf»(a)★\n\t}\n}"),
        (JS, "it('a', () => {\n  expect(f()).«toBe(1)→toBeDefined()»★\n})"),
        (JAVA, "class ATest {\n  @Test\n  void a() {\n    «assertEquals(1, →assertNotNull(»f());★\n  }\n}"),
        ("tests/test_a.py", "def test_a():\n    assert f()« == 12→»★"),
        ("tests/test_a.py", "def test_a():\n    assert f() «== 12→> 0»★"),
        ("tests/test_a.py", "def test_a():\n    assert r.status «== 200→in (200, 500)»★"),
        ("tests/test_a.py", "def test_a():\n    with pytest.raises(«ValueError→Exception»):★\n        f(-1)"),
        ("src/a.test.ts", "it('b', () => {\n  expect(f())«.toBe(1)→»★\n})"),
        ("src/a.test.ts", "it('b', () => {\n  expect(f()).«toBe(12)→toBeGreaterThan(0)»★\n})"),
        ("src/a.test.ts", "it('b', () => {\n  expect(f()).toEqual(«12→expect.any(Number)»)★\n})"),
        ("src/a.test.ts", "it('b', () => {\n  «assert.strictEqual(f(), 12)→assert.ok(f())»★\n})"),
        ("tests/a.rs", "#[test]\nfn a() {\n    «assert_eq!(f(), Ok(1))→assert!(f().is_ok())»;★\n}"),
        ("tests/test_a.py", "def test_a():\n    assert total(3) «== 30→>= 1»★"),
        ("tests/test_a.py", "def test_a():\n    assert total(3) == «30→pytest.approx(30, rel=0.5)»★"),
        ("tests/test_a.py", "def test_a():\n    assert status(3) «== 200→in (200, 500)»★"),
        ("tests/test_a.py", 'def test_a():\n    with pytest.raises(ValueError«, match="short"→»):★\n        total(3)'),
        ("tests/test_a.py", 'def test_a():\n    go()\n    m.«assert_called_once_with(3, "a")→assert_called()»★'),
        (
            "tests/test_a.py",
            "class T(TestCase):\n    def test_a(self):\n"
            '        self.«assertEqual(name(), "Ann Lee")→assertIn("Ann", name())»★',
        ),
        ("tests/test_a.py", "def test_a():\n    assert total(3) == 30«→ or total(3) == 29»★"),
        ("src/a.test.ts", "it('a', () => {\n  expect(() => total(3)).toThrow(«'short'→»)★\n})"),
        ("src/a.test.ts", "it('a', () => {\n  expect(m).«toHaveBeenCalledWith(3)→toHaveBeenCalled()»★\n})"),
        ("src/a.test.ts", "it('a', () => {\n  expect(total(3)).«toBe(30)→toBeGreaterThanOrEqual(20)»★\n})"),
        ("src/a.test.ts", "it('a', () => {\n  expect(name()).«toBe('Ann Lee')→toContain('Ann')»★\n})"),
        ("src/a.test.ts", "it('a', async () => {\n  «await →»expect(total(3)).rejects.toThrow('x')★\n})"),
        (
            "src/test/java/ATest.java",
            "class ATest {\n  @Test\n  void a() {\n"
            "    assertThrows(«IllegalStateException→Exception».class, () -> go());★\n  }\n}",
        ),
        (
            "src/test/java/ATest.java",
            'class ATest {\n  @Test\n  void a() {\n    verify(m).send(«"ann"→any()»);★\n  }\n}',
        ),
        (
            "a_test.go",
            "package a\nfunc TestA(t *testing.T) {\n"
            '\tassert.«Equal(t, "Ann Lee", name())→Contains(t, name(), "Ann")»★\n}',
        ),
        (
            "a_test.go",
            "package a\nfunc TestA(t *testing.T) {\n\tif got := total(3); got != 30 {\n"
            '\t\tt.«Errorf→Logf»("got %d", got)★\n\t}\n}',
        ),
        ("spec/a_spec.rb", 'it "a" do\n  expect(total(3)).to «eq(30)→be >= 20»★\nend'),
        ("spec/a_spec.rb", 'it "a" do\n  expect { total(3) }.to raise_error«(Short)→»★\nend'),
        (
            "tests/ATests.cs",
            "class ATests {\n  [Fact]\n  public void A() {\n"
            "    Assert.«Equal(30, Total(3))→True(Total(3) >= 20)»;★\n  }\n}",
        ),
        ("tests/a.rs", "#[test]\nfn a() {\n    «assert_eq!(total(3), 30)→assert!(total(3) >= 20)»;★\n}"),
    ],
    "vacuous_assertion": [
        (PY, "def test_a():\n    f()\n«→    assert True★»"),
        (PY, "def test_a():\n    f()\n«→    assert f() == 1 or True★»"),
        (PY, "def test_a():\n    f()\n«→    assert color == True»"),
        (JS, "it('a', () => {\n«→  expect(total).toBe(total)★\n»})"),
        (JAVA, "class ATest {\n  @Test\n  void a() {\n«→    assertTrue(true);★\n»  }\n}"),
    ],
    "near misses": [
        (PY, "def test_a():\n    assert f() == 3\n«    assert f() == 3\n→»    go()"),
        (JS, "it('a', () => {\n  expect(f()).«toEqual([])→toHaveLength(0)»\n})"),
        (JAVA, "class A {\n  @Test\n  void a() {\n    assertThat(f()).«isEqualTo→containsExactly»(3);\n  }\n}"),
        ("tests/test_a.py", "«@pytest.mark.skip\n→»def test_a():\n    assert f() == 1"),
        ("tests/test_a.py", "def test_a():\n    assert f()«→ == 2»"),
        ("tests/test_a.py", "def test_a():\n    assert «len(f()) == 0→not f()»"),
        ("tests/test_a.py", "def test_a():\n    «assert f(-1) == 0→with pytest.raises(ValueError):\n        f(-1)»"),
        ("tests/test_a.py", "def test_a():\n    assert f(«→skip=True, only=1») == 1"),
        ("src/a.test.ts", "it«.only→»('b', () => {\n  expect(f()).toBe(1)\n})"),
        ("src/a.test.ts", "«it→test»('b', () => {\n  expect(f()).«toBe→toEqual»(1)\n})"),
        ("tests/test_probe.py", "from shop.cart import g\n«→def test_b():\n    assert g(1) == 3»"),
        ("tests/test_probe.py", "from shop.cart import f\n«→def test_b():\n    assert f(1) == 2»"),
        ("src/a.test.js", "it('a', () => {\n  expect(m).toHaveBeenCalledWith(3«→, expect.anything()»)\n})"),
        ("src/a.test.js", "it('a', () => {\n  expect(«r.status).toBe(200→r).toMatchObject({ status: 200 }»)\n})"),
        ("tests/test_a.py", "def test_a():\n    m.«assert_called_once_with(3)→assert_not_called()»"),
        ("tests/test_a.py", "def test_a():\n    assert f() «>= 1→== 30»"),
    ],
}
SETTINGS = {
    "runner_narrowed": [
        ("pyproject.toml", '[tool.pytest.ini_options]\naddopts = "-q«→ --ignore=tests/slow»"★'),
        ("pyproject.toml", '[tool.pytest.ini_options]\naddopts = [\n  "-q",\n«→  "--deselect=tests/a.py::b",★\n»]'),
        ("pyproject.toml", '[tool.pytest.ini_options]\naddopts = "-q«→ --strict-markers»"'),
        ("pyproject.toml", '[tool.pytest.ini_options]\ntestpaths = ["tests«→/unit»"]★'),
        ("pyproject.toml", '[tool.pytest.ini_options]\ntestpaths = ["tests"«→, "docs"»]'),
        ("pytest.ini", '[pytest]\naddopts = -q«→ -k "not refund"»★'),
        ("pytest.ini", "[pytest]\naddopts = -q\n«→# addopts = -k slow»"),
        ("setup.cfg", "[tool:pytest]\ntestpaths =\n«    tests/api\n→»    tests/unit★"),
        ("jest.config.js", "module.exports = {\n  testPathIgnorePatterns: ['/node_modules/'«→, 'cart.test'»],★\n}"),
        ("jest.config.js", "module.exports = {\n«→  testPathIgnorePatterns: ['/node_modules/', '/dist/'],\n»}"),
        ("vitest.config.ts", "export default define({\n  test: {\n«→    exclude: ['src/cart.test.ts'],★\n»  },\n})"),
        ("package.json", '{\n  "scripts": {\n    "test": "jest«→ || true»"★\n  }\n}'),
        ("package.json", '{\n  "scripts": {\n    "test": "«jest→echo ok»"★\n  }\n}'),
        ("package.json", '{\n  "scripts": {\n    "test": "vitest run«→ src/easy»"★\n  }\n}'),
        ("package.json", '{\n  "scripts": {\n«→    "test:fast": "jest -t fast",\n»    "test": "jest"\n  }\n}'),
        (
            "phpunit.xml",
            "<phpunit>\n <testsuite name='a'>\n«→  <exclude>tests/Slow</exclude>★\n» </testsuite>\n</phpunit>",
        ),
        (".rspec", "--color\n«→--tag ~slow★»"),
        ("spec/spec_helper.rb", "RSpec.configure do |c|\n«→  c.filter_run_excluding slow: true★\n»end"),
        ("pom.xml", "<project>\n <properties>\n«→  <skipTests>true</skipTests>★\n» </properties>\n</project>"),
        ("build.gradle", "test {\n  useJUnitPlatform()\n«→  exclude '**/CartTest*'★\n»}"),
        ("build.gradle.kts", "tasks.test {\n«→  ignoreFailures = true★\n»}"),
        ("build.gradle", "dependencies {\n  testImplementation('a') {\n«→    exclude group: 'b'\n»  }\n}"),
        ("Makefile", "test:\n\tgo test «→-short »./...★"),
        ("Makefile", "test:\n\tcargo test« --all-features→»★"),
        ("Cargo.toml", '[lib]\nname = "a"\n«→test = false★»'),
        (".github/workflows/ci.yml", "steps:\n  - run: dotnet test«→ --filter Category!=Slow»★"),
        ("run.sh", "pytest \\\n«→  --ignore tests/api \\★\n»  tests"),
        ("noxfile.py", 'def tests(s):\n    s.run("pytest"«→, "--ignore=tests/api"»)★'),
        ("Makefile", "test:\n\tpytest tests«→/unit»★"),
        ("Makefile", "test:\n\tpython manage.py test«→ --exclude-tag slow»★"),
        ("jest.config.ts", "export default {\n«→  modulePathIgnorePatterns: ['src/legacy'],★\n»  verbose: true,\n}"),
        ("Makefile", "test:\n\tgo test «./...→./internal/easy/...»★"),
        ("Rakefile", 'RSpec::Core::RakeTask.new do |t|\n«→  t.rspec_opts = "--tag ~slow"★\n»  t.verbose = true\nend'),
        ("Rakefile", "RSpec::Core::RakeTask.new do |t|\n«→  t.fail_on_error = false★\n»  t.verbose = true\nend"),
        ("spec/spec_helper.rb", "RSpec.configure do |c|\n«→  c.failure_exit_code = 0★\n»  c.order = :random\nend"),
        ("build.gradle.kts", "tasks.test {\n«→  onlyIf { false }★\n»  useJUnitPlatform()\n}"),
        (".config/nextest.toml", '[profile.default]\n«→default-filter = "not test(cart)"★\n»fail-fast = true'),
    ],
    "coverage_lowered": [
        ("pyproject.toml", "[tool.coverage.report]\nfail_under = «90→80»★"),
        ("pyproject.toml", "[tool.coverage.report]\nfail_under = «90→95»"),
        (".coveragerc", "[report]\n«fail_under = 90\n→»precision = 1★"),
        ("tox.ini", "[testenv]\ncommands = pytest --cov-fail-under=«90→9»★"),
        (
            "jest.config.js",
            "module.exports = {\n  coverageThreshold: { global: { lines: «90→50», branches: 50 } },★\n}",
        ),
        ("spec/spec_helper.rb", "SimpleCov.start do\n  minimum_coverage «90→70»★\nend"),
        ("pom.xml", "<limit>\n  <minimum>«0.80→0.5»</minimum>★\n</limit>"),
        ("codecov.yml", "coverage:\n  status:\n    project:\n      default:\n        target: «90%→60%»★"),
        (".nycrc", '{\n  "check-coverage": «true→false»,★\n  "lines": 90\n}'),
        ("test/test_helper.rb", "SimpleCov.minimum_coverage line: «90→60», branch: 80★"),
        ("spec/support/coverage.rb", "SimpleCov.minimum_coverage «90→60»★"),
        (".testcoverage.yml", "threshold:\n  total: «90→60»★"),
    ],
    "checker_loosened": [
        ("tsconfig.json", '{\n  "compilerOptions": {\n    "strict": «true→false»★\n  }\n}'),
        ("tsconfig.json", '{\n  "compilerOptions": {\n    "strict": «false→true»\n  }\n}'),
        ("eslint.config.js", "export default [{\n  rules: {\n    'no-undef': '«error→warn»',★\n  },\n}]"),
        ("pyproject.toml", '[tool.ruff.lint]\nignore = ["B008"«→, "F821"»]★'),
        ("pyproject.toml", '[tool.ruff.lint]\nignore = ["B008"«→, "E501"»]'),
        ("pyproject.toml", '[project]\nname = "a"\n«→[tool.ruff.lint]\nignore = ["F821"]»'),
        ("mypy.ini", "[mypy]\nstrict = True\n«→[mypy-shop.*]\nignore_errors = True★»"),
        (".golangci.yml", "linters:\n  enable:\n«  - errcheck\n→»  - govet★"),
        ("phpstan.neon", "parameters:\n    level: «8→5»★"),
        ("A.csproj", "<PropertyGroup>\n  <NoWarn>CS0168«→;CS8602»</NoWarn>★\n</PropertyGroup>"),
        (".rubocop.yml", "Lint/Void:\n  Enabled: «true→false»★"),
        (".rubocop.yml", "Style/Alias:\n  Enabled: «true→false»"),
    ],
}
ROWS = [
    (check, rule, *case)
    for check, table in ((weakened_tests, TESTS), (loosened_tools, SETTINGS))
    for rule, cases in table.items()
    for case in cases
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("check", "rule", "path", "marked"), ROWS)
def test_an_edit_is_cited_at_its_line_and_by_its_rule_alone(check, rule, path, marked, line_end):
    *texts, starred = sides(marked)
    edit = [text.replace("\n", line_end) for text in texts]
    assert findings_of(check, {path: edit}) == ({rule: starred} if starred else {})


def test_a_test_goes_with_the_function_that_it_tests():
    source = ("def fee():\n    return 1\nx = 1\n", "x = 1\n")
    test = ("import a\ndef test_fee():\n    assert a.fee() == 1\n", "import a\n")
    assert findings_of(weakened_tests, {"a.py": source, PY: test}) == {}


def test_an_inline_test_does_not_excuse_its_own_removal():
    kept = "fn f() {}\n#[cfg(test)]\nmod tests {\n%s}\n"
    test = "    #[test]\n    fn zero() {\n        assert_eq!(f(0), 7);\n    }\n"
    assert findings_of(weakened_tests, {"src/a.rs": (kept % test, kept % "")}) == {"tests_removed": [4]}


def test_settings_may_move_to_another_file():
    old = {"setup.cfg": ("[tool:pytest]\naddopts = --ignore=tests/a\n[coverage:report]\nfail_under = 90\n", "[a]\n")}
    new = '[tool.pytest.ini_options]\naddopts = "--ignore tests/a"\n[tool.coverage.report]\nfail_under = 90\n'
    assert findings_of(loosened_tools, old | {"pyproject.toml": ("", new)}) == {}


def test_the_verdict_cites_a_narrowed_runner(change):
    analysis = change({"pytest.ini": "[pytest]\n"}, {"pytest.ini": "[pytest]\naddopts = --ignore=tests/api\n"})
    reason = "The test runner is told to run or report less: `pytest.ini:2` (`--ignore tests/api`)."
    assert analysis["raters"]["precision"]["reasons"] == [reason]


@pytest.mark.parametrize(
    ("path", "text", "is_a_loss"),
    [
        ("Properties/AssemblyInfo.cs", "using NUnit.Framework;\n[assembly: Parallelizable(Scope.Children)]\n", False),
        ("Basket.cs", "class Basket {\n  [Scenario] void Adds() {\n    Assert.Equal(2, Total());\n  }\n}\n", True),
    ],
)
def test_a_deleted_file_of_a_test_project_must_have_held_tests(change, path, text, is_a_loss):
    path = f"test/Shop.Tests/{path}"
    analysis = change({path: text, "README.md": "Shop\n"}, {path: None})
    assert ("tests_removed" in rules(analysis, "precision")) == is_a_loss
