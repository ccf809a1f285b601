"""Edits to contracts and start-up code that look risky and are not, beside those that are."""

import pytest

from tests.support.changes import rules

JAVA, INTERFACE = "public class A { public void f(%s a) {} }\n", "public interface A { void f(%s a); }\n"
CLASSES, METHOD = "class A:\n    %s\nclass B(A):\n    %s\n", "def f(self): pass"
# The file, its text before and after, and the lines that the finding points to.
CONTRACTS = {
    "a new parameter": ("api.py", "x = 1\ndef f(a): pass\n", "x = 2\ndef f(a, b): pass\n", [2]),
    "a public constant": ("api.rb", "class A\n  B = 1\nend\n", "class A\nend\n", [2]),
    "a private constant": ("api.rb", "class A\n  B = 1\n  private_constant :B\nend\n", "class A\nend\n", []),
    "forwarded arguments": ("api.rb", "def f(name, *rest); end\n", "def f(...); end\n", []),
    "a constructor with parameters": (
        "api.ts",
        "export class A {\n  constructor(a: number) {}\n}\n",
        "export class A {\n}\n",
        [2],
    ),
    "a default constructor": ("api.ts", "export class A {\n  constructor() {}\n}\n", "export class A {\n}\n", []),
    "a wider collection": ("api.py", "def f(a: list[int]): pass\n", "def f(a: Iterable[int]): pass\n", []),
    "other elements": ("api.py", "def f(a: list[int]): pass\n", "def f(a: Iterable[str]): pass\n", [1]),
    "a narrower collection": ("api.py", "def f(a: Iterable[int]): pass\n", "def f(a: list[int]): pass\n", [1]),
    "another spelling": (
        "api.py",
        'def f(a: Optional[List["A"]], b: int) -> Union[A, B]: pass\n',
        "def f(a: list[A] | None, b: Optional[int]) -> A | B: pass\n",
        [],
    ),
    "type arguments": ("api.py", "def f(a: dict) -> list: pass\n", "def f(a: dict[str, int]) -> list[A]: pass\n", []),
    "a function's type": ("api.py", "def f(a: Callable): pass\n", "def f(a: Callable[[A], B]): pass\n", []),
    "imported instead": ("api.py", "def sleep(a): pass\n", "from time import sleep\nsleep(1)\n", []),
    "an optional result": ("api.py", "def f() -> A: pass\n", "def f() -> Optional[A]: pass\n", [1]),
    "a wrapped argument": ("A.java", JAVA % "String", JAVA % "Optional<String>", [1]),
    "a method pulled up": ("api.py", CLASSES % ("x = 1", METHOD), CLASSES % (f"x = 1\n    {METHOD}", "pass"), []),
    "any value": ("api.ts", "export function f(a: string) {}\n", "export function f(a: unknown) {}\n", []),
    "a wider type": ("A.java", JAVA % "String", JAVA % "CharSequence", []),
    "a wider type to implement": ("A.java", INTERFACE % "String", INTERFACE % "Object", [1]),
    "a wrapped function": ("api.ts", "export function A() {}\n", "export const A = memo(() => {})\n", []),
}


@pytest.mark.parametrize("case", CONTRACTS)
def test_contracts(change, case):
    path, before, after, lines = CONTRACTS[case]
    analysis = change({path: before, "brownfield.toml": f'public-contracts = ["{path}"]\n'}, {path: after})
    findings = [each for each in analysis["raters"]["architecture"]["findings"] if each["rule"] == "contract"]
    assert [place["line"] for each in findings for place in each["places"]] == lines


@pytest.mark.parametrize(("folder", "flagged"), [("cmd/shop", True), ("examples/shop", False)])
def test_an_example_is_not_start_up_code(change, folder, flagged):
    path, text = f"{folder}/main.go", "package main\nfunc main() { println(1) }\n"
    analysis = change({"go.mod": "module shop\n", path: text}, {path: text.replace("1", "2")})
    assert ("start_up_or_request" in rules(analysis, "architecture")) == flagged


SPRING = (
    "import org.springframework.web.bind.annotation.*;\nimport jakarta.servlet.Filter;\n%s { int f() { return 1; } }\n"
)


@pytest.mark.parametrize(
    ("path", "text", "flagged"),
    [
        ("A.java", SPRING % "@RestController class A", False),
        ("A.java", SPRING % "@RestControllerAdvice class A", True),
        ("A.java", SPRING % "class A implements Filter", True),
        ("A.cs", "class ShopController : ControllerBase { int F() => 1; }\n", False),
        ("A.cs", "class Audit : IActionFilter { int F() => 1; }\n", True),
    ],
)
def test_a_filter_runs_on_every_request_and_a_controller_does_not(change, path, text, flagged):
    analysis = change({path: text}, {path: text.replace("1", "2")})
    assert ("start_up_or_request" in rules(analysis, "architecture")) == flagged


def test_a_place_names_the_declaration_that_changes(change):
    settings = {"brownfield.toml": 'public-contracts = ["api.py"]\n'}
    before, after = (f"def f(a{more}): pass\nclass B:\n    def g(self{more}): pass\n" for more in ("", ", b"))
    findings = change(settings | {"api.py": before}, {"api.py": after})["raters"]["architecture"]["findings"]
    [places] = [each["places"] for each in findings if each["rule"] == "contract"]
    assert [(each["line"], each["problem"].split("`")[1]) for each in places] == [(1, "f"), (3, "B.g")]


@pytest.mark.parametrize(
    ("after", "is_reported"), [("def f(a: int): pass\n", False), ("def f(a: str): pass\ndef spare(): pass\n", True)]
)
def test_a_file_that_is_only_widely_used_may_lose_an_unused_name(change, after, is_reported):
    base = {f"shop/{folder}/use.py": "from shop.lib.api import f\nf(1)\n" for folder in ("a", "b", "c")}
    base |= {"shop/__init__.py": "", "shop/lib/api.py": "def f(a: int): pass\ndef spare(): pass\n"}
    analysis = change(base, {"shop/lib/api.py": after})
    assert ("contract" in rules(analysis, "architecture")) == is_reported
