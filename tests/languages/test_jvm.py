import pytest

from brownfield.languages.jvm.details import Supertype
from brownfield.languages.jvm.extractor import extract

CORE, WEB = "core/src/main/java/shop/core", "web/src/main/java/shop/web"
SHOP = {
    "core/pom.xml": "<project><artifactId>core</artifactId></project>",
    "web/pom.xml": "<project><artifactId>web</artifactId></project>",
    f"{CORE}/Cart.java": "package shop.core;\npublic class Cart {\n  Line line;\n  public static int size() {}\n}\n",
    f"{CORE}/Line.java": "package shop.core;\npublic class Line {}\n",
    f"{CORE}/Sums.kt": "package shop.core\nfun total() = 1\n",
    f"{WEB}/Page.java": "package shop.web;\nimport static shop.core.Cart.size;\nclass Page {}\n",
    f"{WEB}/Bill.kt": "package shop.web\nimport shop.core.total\nval due = total()\n",
}


def test_edge_kinds(repo):
    assert repo.write(SHOP).edges() == {
        (f"{CORE}/Cart.java", f"{CORE}/Line.java"): "reference",
        (f"{WEB}/Page.java", f"{CORE}/Cart.java"): "import",
        (f"{WEB}/Bill.kt", f"{CORE}/Sums.kt"): "import",
    }


def test_only_use_from_another_module_makes_a_contract(repo):
    rows = repo.write(SHOP).json("leaderboard", "--all")["files"]
    assert {row["path"] for row in rows if row["public_contract"]} == {f"{CORE}/Cart.java", f"{CORE}/Sums.kt"}


def test_a_multiplatform_use_reaches_each_implementation(repo):
    common, native = "src/commonMain/kotlin", "src/nativeMain/kotlin"
    files = {
        f"{common}/Use.kt": "package p\nval time = now()\n",
        f"{common}/Clock.kt": "package p\nexpect fun now(): Long\n",
        f"{native}/Clock.kt": "package p\nactual fun now() = 1L\n",
    }
    assert repo.write(files).edges() == {
        (f"{common}/Use.kt", f"{common}/Clock.kt"): "reference",
        (f"{common}/Use.kt", f"{native}/Clock.kt"): "via",
    }


@pytest.mark.parametrize(
    ("source", "is_loaded"),
    [
        ("class Tool { public static void main(String[] arguments) {} }", True),
        ("import org.springframework.web.bind.annotation.*;\n@RestController class Tool {}", True),
        ("import android.app.Activity;\nclass Tool extends Activity {}", True),
        ("class Provider {}", True),
        ("import retrofit2.http.Path;\ninterface Tool { void get(@Path String id); }", False),
    ],
)
def test_classes_that_are_loaded_by_convention(repo, source, is_loaded):
    services = "src/main/resources/META-INF/services/other.Service"
    repo.write({"src/main/java/p/Tool.java": f"package p;\n{source}", services: "# One a line\np.Provider\n"})
    warnings = repo.json("score", "src/main/java/p/Tool.java")["warnings"]
    assert any("understates" in warning for warning in warnings) is is_loaded


def test_doctor_lists_only_what_looks_local(repo):
    imports = "".join(f"import {name};\n" for name in ("shop.core.Gone", "shop.core.R", "org.junit.Test"))
    repo.write(SHOP | {f"{WEB}/Bad.java": f"package shop.web;\n{imports}class Bad {{}}", "web/pom.xml": "<project>"})
    doctor = repo.json("doctor")
    assert [entry["name"] for entry in doctor["unresolved"]] == ["shop.core.Gone"]
    assert [entry["path"] for entry in doctor["manifest_problems"]] == ["web/pom.xml"]


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({f"{CORE}/Cart.java": None}, [(f"{WEB}/Page.java", 2)]),
        ({f"{CORE}/Line.java": None}, [(f"{CORE}/Cart.java", 3)]),
        ({f"{CORE}/Sums.kt": "package shop.core\nfun sum() = 1\n"}, [(f"{WEB}/Bill.kt", 2)]),
        ({f"{CORE}/Cart.java": "package shop.core;\npublic class Cart {}\n"}, [(f"{WEB}/Page.java", 2)]),
        ({f"{CORE}/Cart.java": "package shop.core;\npublic class Cart extends other.Base {}\n"}, []),
        ({f"{CORE}/Line.java": None, f"{CORE}/Line.kt": "package shop.core\nclass Line\n"}, []),
        ({f"{CORE}/Line.java": None, f"{CORE}/Line.scala": "package shop.core\nclass Line\n"}, []),
        ({f"{CORE}/Line.java": "package shop.core;\npublic clas Line {\n"}, []),
    ],
)
def test_broken_imports(repo, change, broken):
    start = repo.commit(SHOP)
    repo.commit(change)
    assert [(entry["path"], entry["line"]) for entry in repo.json("pr", "--base", start)["broken_imports"]] == broken


@pytest.mark.parametrize(
    "source",
    [
        "fun interface Kept { fun run(used: Used) }",
        "class Kept(inner: Sink) : Sink by inner {\n  private val used = Used()\n}",
        "class Kept\n  @Inject\n  internal constructor(used: Used) {\n}",
        '@Suppress("x")\n@Tag(Used::class)\nclass Kept',
        "context(used: Used)\nfun Kept() = 1",
        'val Kept = $$"$x" + Used(0b01, 0..<2)',
        "fun Kept(n: Any) = when (n) {\n  1,\n  -> 0\n  in 2..3 -> Used()\n  is Int if n > 1 -> 1\n  else -> 2\n}",
        "fun Kept() {\n  open = in1.size\n  val x = y\n    as Used\n}",
        "class Kept {\n  val all: List<Int>\n    field = Used<Int>(1)\n  val some: Set<Int>\n    field: Other = f()\n"
        "  var one = 1\n    set(to) {\n      field = to\n    }\n}",
        "fun Kept() = f(\n  private = a.private,\n) { private: Used ->\n  private\n}",
        "class Kept(val inner: Sink) : Sink by inner {\n  constructor() : this(Used())\n}",
        "val Kept = listOf(Used<*>::size, String?::plus)",
    ],
)
def test_kotlin_that_the_grammar_misreads(source):
    facts = extract(f"package p\n\n{source}\n\nclass After(val last: Last)\n".encode(), "kt")
    assert facts.error_line == 0
    assert [one.name for one in facts.declarations if one.scope == "jvm:p"] == ["Kept", "After"]
    lines = {reference.name: reference.line for reference in facts.references}
    assert "Used" in lines
    assert lines["Last"] == source.count("\n") + 5


@pytest.mark.parametrize(
    ("extension", "source"), [("java", "import a.B;\nclass A { int = ; }"), ("kt", "import a.B\nfun f( = }")]
)
def test_a_syntax_error_is_flagged_and_keeps_the_imports(extension, source):
    facts = extract(source.encode(), extension)
    assert (facts.error_line, [entry.module for entry in facts.imports]) == (2, ["a.B"])


def test_deep_nesting(repo):
    files = {"A.java": "class A { B b; " * 5000 + "}" * 5000, "B.java": "class B {}", "C.kt": "val c = " + '"${' * 5000}
    assert repo.write(files).edges() == {("A.java", "B.java"): "reference"}
    assert [entry["path"] for entry in repo.json("doctor")["skipped"]] == ["C.kt"]


def test_a_package_named_like_a_modifier_survives_a_second_parse():
    user = "import app.data.Row as Line\nimport app.value.Price\nclass User(b: B) : app.data.Base(), B by b {\n}\n"
    facts = extract(user.encode(), "kt")
    assert [entry.module for entry in facts.imports] == ["app.data.Row", "app.value.Price"]
    assert any("app.data.Base" in declaration.detail_as(Supertype).candidates for declaration in facts.declarations)


def test_imports_are_the_same_however_they_are_laid_out():
    source = (
        "/* import no.A;\nimport no.B;\n*/\npackage p;\n\nimport a.B;\nimport static a.C.*;\n"
        'import a . D; // late\nimport a.E;\nclass F { String s = """\nimport no.G;\n"""; }\n'
    )
    imports = [(entry.module, entry.line, entry.form) for entry in extract(source.encode(), "java").imports]
    assert imports == [("a.B", 6, ""), ("a.C", 7, "wildcard"), ("a.D", 8, ""), ("a.E", 9, "")]
