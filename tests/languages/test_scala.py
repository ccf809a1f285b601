import pytest

from brownfield.languages.jvm.extractor import extract

SOURCES = "src/main/scala"
SHOP = {
    f"{SOURCES}/Cart.scala": "package shop\nclass Cart(line: Line)\nobject Cart { def empty = 0 }\n",
    f"{SOURCES}/Line.scala": "package shop\nclass Line\n",
    f"{SOURCES}/Option.scala": "package shop\nclass Option\n",
    f"{SOURCES}/Offer.scala": "package shop\nclass Offer(choice: Option)\n",
    f"{SOURCES}/Page.scala": "package shop.web\nimport shop.Cart.empty\nclass Page\n",
}


def test_edge_kinds(repo):
    assert repo.write(SHOP).edges() == {
        (f"{SOURCES}/Cart.scala", f"{SOURCES}/Line.scala"): "reference",
        (f"{SOURCES}/Offer.scala", f"{SOURCES}/Option.scala"): "reference",
        (f"{SOURCES}/Page.scala", f"{SOURCES}/Cart.scala"): "import",
    }


@pytest.mark.parametrize(
    ("name", "text", "broken"),
    [
        ("Line", None, [("Cart", 2)]),
        ("Cart", None, [("Page", 2)]),
        ("Cart", "package shop\nobject Cart\n", [("Page", 2)]),
        ("Cart", "package shop\nobject Cart extends library.Base\n", []),
        ("Line", "package shop\nclas Line {\n", []),
        ("Option", None, []),
    ],
)
def test_broken_imports(repo, name, text, broken):
    start = repo.commit(SHOP)
    repo.commit({f"{SOURCES}/{name}.scala": text})
    found = repo.json("pr", "--base", start)["broken_imports"]
    assert [(entry["path"], entry["line"]) for entry in found] == [(f"{SOURCES}/{at}.scala", n) for at, n in broken]


def test_doctor_lists_only_what_looks_local(repo):
    imports = "import shop.Gone\nimport shop.web\nimport cats.Monad\nimport scala.util.Try\n"
    repo.write(SHOP | {f"{SOURCES}/Bad.scala": f"package shop.admin\n{imports}"})
    assert [entry["name"] for entry in repo.json("doctor")["unresolved"]] == ["shop.Gone"]


@pytest.mark.parametrize(
    ("source", "is_loaded"),
    [
        ("@main def run() = ()", True),
        ("object Tool extends App", True),
        ("object Tool { def main(arguments: Array[String]) = () }", True),
        ("object Tool", False),
    ],
)
def test_programs_are_loaded_by_convention(repo, source, is_loaded):
    warnings = repo.write({"Tool.scala": f"package p\n{source}\n"}).json("score", "Tool.scala")["warnings"]
    assert any("understates" in warning for warning in warnings) is is_loaded


def test_only_public_members_are_in_the_contract():
    source = b"class A(val kept: Int, plain: Int) { private def a = 1; private[p] def b = 1; def c = { val d = 1 } }"
    declarations = extract(source, "scala").declarations
    assert [each.qualified_name for each in declarations if each.public] == ["A", "A.kept", "A.c"]


def test_deep_nesting(repo):
    files = {"A.scala": "object A { val b: B = null; " * 2000 + "}" * 2000, "B.scala": "class B"}
    assert repo.write(files).edges() == {("A.scala", "B.scala"): "reference"}
