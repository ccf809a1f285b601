import pytest

from tests.support.linking import edges_of, facts_of, link, marked, public_names

PACKAGE = 'let package = Package(name: "P", targets: [.target(name: "Lib"), .target(name: "App")])'
PROJECT = "App.xcodeproj/project.pbxproj"


def test_only_an_import_that_names_a_declaration_is_an_import():
    files = {
        "Package.swift": PACKAGE,
        "Sources/Lib/A.swift": "public struct A {}",
        "Sources/Lib/B.swift": "public struct B {}",
        "Sources/App/Run.swift": "import Lib\nimport struct Lib.A\nlet b = Lib.B()",
    }
    expected = {"Sources/Lib/A.swift": "import", "Sources/Lib/B.swift": "reference"}
    assert edges_of(files, "Sources/App/Run.swift") == expected
    assert link(files, "Sources/App/Run.swift").module == "Sources/App"


def test_a_module_hides_the_namesakes_that_it_imports():
    files = {
        "Package.swift": PACKAGE,
        "Sources/Lib/A.swift": "public struct A {}",
        "Sources/App/A.swift": "struct A {}",
        "Sources/App/Run.swift": "import Lib\nlet a = A()",
    }
    assert set(edges_of(files, "Sources/App/Run.swift")) == {"Sources/App/A.swift"}


def test_computed_targets_are_placed_by_their_folders():
    files = {
        "Package.swift": "let package = Package(name: name, targets: names.map { .target(name: $0) })",
        "Sources/Lib/A.swift": "public struct A {}",
        "Sources/Other/B.swift": "public struct B {}",
        "Sources/App/Run.swift": "import Lib\nlet both = (A(), B())",
    }
    assert set(edges_of(files, "Sources/App/Run.swift")) == {"Sources/Lib/A.swift"}


def test_without_a_manifest_folders_see_each_other_but_not_tests():
    files = {
        "Views/Home.swift": "struct Home { let note: Note\n let timer: Timer }",
        "Models/Note.swift": "struct Note {}",
        "AppTests/Timer.swift": "struct Timer {}",
    }
    assert set(edges_of(files, "Views/Home.swift")) == {"Models/Note.swift"}


def test_overloads_operators_and_nested_types():
    files = {
        "Run.swift": "let a: Shape.Kind = move(to: 1) <*> 2",
        "To.swift": "func move(to place: Int) {}",
        "By.swift": "func move(by step: Int) {}",
        "Apply.swift": "func <*> (left: Int, right: Int) {}",
        "Shape.swift": "struct Shape {}",
        "Kind.swift": "extension Shape { enum Kind {} }",
    }
    assert set(edges_of(files, "Run.swift")) == {"To.swift", "Apply.swift", "Shape.swift", "Kind.swift"}


def test_what_the_runtime_loads():
    files = {
        "main.swift": "print(1)",
        "App.swift": "@main struct Shop {}",
        "Screen.swift": "class Screen { @IBOutlet var label: UILabel! }",
        "Plain.swift": "public struct Plain {}",
    }
    assert set(marked(files, "loaded")) == {"main.swift", "App.swift", "Screen.swift"}
    assert marked(files, "published") == {}


def test_a_removed_type_is_absent_under_the_name_by_which_it_was_found():
    files = {"Run.swift": "\nlet box = Box()", "Box.swift": "struct Box {}"}
    [use] = link(files, "Run.swift").found
    assert link(files | {"Box.swift": ""}, "Run.swift").absences == [(use, 2)]


def test_a_target_without_its_folder_is_unresolved():
    files = {"Package.swift": PACKAGE, "Sources/App/main.swift": ""}
    assert [use for use, *_ in link(files, "Package.swift").unresolved_imports] == ["Lib"]


@pytest.mark.parametrize("text", ["<<<<<<< HEAD", "{ a = b; }", "{ a = " + "(" * 200_000], ids=range(3))
def test_a_broken_xcode_project_is_reported_and_its_files_still_link(text):
    files = {PROJECT: text, "App/A.swift": "struct A {}", "App/B.swift": "let a = A()"}
    assert "not an Xcode project" in link(files, PROJECT).problems[0]
    assert set(edges_of(files, "App/B.swift")) == {"App/A.swift"}


def test_only_public_members_are_in_the_contract():
    assert set(public_names("A.swift", "public extension A {\n func f() {}\n internal func g() {}\n}")) == {"A.f"}


def test_only_real_syntax_errors_are_flagged():
    assert facts_of("A.swift", "func f() {\n nonisolated(unsafe) let a = g(.success(()))\n}").error_line == 0
    assert facts_of("A.swift", "switch a {\ncase (1 * 2)..<(3 * 4): f()\ndefault: g()\n}").error_line == 0
    assert facts_of("A.swift", "struct A {}\nfunc f( {").error_line == 2


@pytest.mark.parametrize(("supertype", "is_absent"), [("", True), (": UIView", False)])
def test_a_removed_function_is_absent_unless_a_library_may_supply_it(supertype, is_absent):
    files = {"Run.swift": f"class Run{supertype} {{ func go() {{ layout() }} }}"}
    assert (("layout", 1) in link(files, "Run.swift").absences) == is_absent


@pytest.mark.parametrize("broken", ["func () {}", "protocol P { func () }", "extension {}", "struct S { var : Int }"])
def test_a_declaration_without_a_name_leaves_the_rest(broken):
    files = {"A.swift": "struct A {}", "B.swift": f"let a = A()\n{broken}"}
    assert set(edges_of(files, "B.swift")) == {"A.swift"}
