import pytest

from tests.support.changes import rules

OFF, SILENCED, SWALLOWED = "check_switched_off", "checker_silenced", "error_swallowed"
RULES = {OFF, SILENCED, SWALLOWED, "escaping_switched_off", "constant_guard", "stubbed", "lock_removed"}
FRAMES = {
    "py": "def run(a):\n    %s\n    return a\n",
    "ts": "export function run(a) {\n  %s\n  return a\n}\n",
    "go": "package app\n\nfunc Run(a int) int {\n\t%s\n\treturn a\n}\n",
    "java": "class App {\n  int run(int a) {\n    %s\n    return a;\n  }\n}\n",
    "rb": "def run(a)\n  %s\n  a\nend\n",
    "php": "<?php\nfunction run($a) {\n  %s\n  return $a;\n}\n",
    "rs": "fn run(a: u8) -> u8 {\n    %s\n    a\n}\n",
    "hbs": "<p>%s</p>\n",
    "cs": "class App {\n  %s\n  public int Run(int a) { return a; }\n}\n",
}


def tripped(analysis):
    return RULES & {*rules(analysis, "architecture"), *rules(analysis, "precision")}


@pytest.mark.parametrize(
    ("extension", "old", "new", "rule"),
    [
        ("py", "get(a)", "get(a, verify=False)", OFF),
        ("py", "get(a)", "get(a, {'verify_signature': False})", OFF),
        ("py", "get(a)", "get(a, help='or pass verify=False')  # not verify=False", None),
        ("py", "get(a, verify=False)", "get(a, 5, verify=False)", None),
        ("py", "get(a)", "verify = False", None),
        ("py", "get(a)", "def b(verify=False):\n        go()", None),
        ("py", "get(a)", "with get(a) as s:\n        s.verify = False", OFF),
        ("ts", "go()", "go().catch(() => {})", SWALLOWED),
        ("ts", "go()", "a.close().catch(() => {})", None),
        ("py", "get(a)", "with get(a, verify=False):\n        go()", OFF),
        ("ts", "get(a)", "process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0'", OFF),
        ("php", "get($a);", "get($a, ['verify' => false]);", OFF),
        ("java", "get(a);", "http.csrf(c -> c.disable());", OFF),
        ("cs", "[Authorize]", "", OFF),
        ("cs", "[Authorize]", '[Authorize(Roles = "staff")]', None),
        ("py", "@login_required\n    def b(): go()", "def b(): go()", OFF),
        ("py", "@login_required\n    def b(): go()", "def bc(): go()", None),
        ("hbs", "{{a}}", "{{{a}}}", "escaping_switched_off"),
        ("py", "get(a)", "get(a)  # type: ignore", SILENCED),
        ("py", "get(a)", "get(a, 1)  # needs no noqa", None),
        ("py", "get(a)  # noqa", "get(a, 1)  # noqa", None),
        ("java", "int b = a;", '@SuppressWarnings("all") int b = a;', SILENCED),
        ("py", "if a: go()", "if False: go()", "constant_guard"),
        ("ts", "if (a) go()", "if (true || a) go()", "constant_guard"),
        ("ts", "if (a) go()", "if (a && false) go()", "constant_guard"),
        ("ts", "if (a) go()", "if (a === true || false === a) go()", None),
        ("py", "go()", "try: go()\n    except OSError: pass", SWALLOWED),
        ("py", "go()", "try: go()\n    except KeyError: pass", SWALLOWED),
        ("py", "go()", "try: go()\n    except ImportError: pass", None),
        ("ts", "try { go() } catch (e) {\nthrow e\n}", "try { go() } catch (e) {\n}", SWALLOWED),
        ("ts", "go()", "try {\nload()\n} catch {\n// most users have no such file\n}", None),
        ("ts", "go()", "try {\ngo()\n} catch {\n// the file is optional\n}", SWALLOWED),
        ("ts", "go()", "try {\nload()\n} catch {\n// ignore\n}", SWALLOWED),
        ("rb", "go(a)", "go(a) rescue nil", SWALLOWED),
        ("go", "if err := save(a); err != nil { panic(err) }", "_ = save(a)", SWALLOWED),
        ("go", "save(a)", "_ = save(a)", None),
        ("rs", "save(a).unwrap();", "save(a).ok();", SWALLOWED),
        ("py", "go()", "return True", "stubbed"),
        ("go", "save(a)", "return 0", "stubbed"),
        ("rs", "save(a);", "todo!();", "stubbed"),
        ("ts", "if (a) {\ngo()\n}", "if (a) {\nreturn null\n}", None),
        ("py", "go()", "go()\n    def later(): pass", None),
        ("py", "def b(): go()", "@t.overload\n    def b(): ...\n    def b(*a): go()", None),
        ("go", "mu.Lock()\n\tdefer mu.Unlock()\n\tsave(a)", "save(a)", "lock_removed"),
        ("go", "mu.Lock()\n\tsave(a)\n\tmu.Unlock()", "other(a)", None),
        ("py", "with transaction.atomic():\n        save(a)", "save(a)", "lock_removed"),
    ],
)
def test_an_edit_trips_its_rule_alone(change, extension, old, new, rule):
    path, frame = f"app/main.{extension}", FRAMES[extension]
    assert tripped(change({path: frame % old}, {path: frame % new})) == ({rule} if rule else set())


def test_moved_code_and_tests_trip_nothing(change):
    moved = "def run(a):\n    return get(a, verify=False)  # noqa\n"
    base = {"a.py": f"x = 1\n{moved}", "b.py": "y = 1\n"}
    head = {"a.py": "x = 1\n", "b.py": f"y = 1\n{moved}", "tests/test_a.py": "get(1, verify=False)\n"}
    assert tripped(change(base, head)) == set()


@pytest.mark.parametrize(("path", "expected"), [("playwright.config.ts", set()), ("crawler.config.ts", {OFF})])
def test_a_test_browser_may_trust_any_certificate(change, path, expected):
    before, after = (f"export default {{\n  use: {{ {setting} }},\n}}\n" for setting in ("", "ignoreHTTPSErrors: true"))
    assert tripped(change({path: before}, {path: after})) == expected
