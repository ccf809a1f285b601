import pytest

from tests.support.linking import edges_of, facts_of, link, marked, public_names


def project(items=""):
    return f"<Project><ItemGroup>{items}</ItemGroup></Project>"


def test_only_a_using_that_names_a_type_is_an_import():
    files = {
        "User.cs": "using N; using static N.A; using Other = N.B<int>; class User { C c; }",
        "A.cs": "namespace N; class A {}",
        "B.cs": "namespace N; class B<T> {}",
        "C.cs": "namespace N; class C {}",
    }
    assert edges_of(files, "User.cs") == {"A.cs": "import", "B.cs": "import", "C.cs": "reference"}


def test_a_part_depends_on_the_parts_whose_members_it_uses():
    files = {
        "Book.cs": "partial class Book { void Open() { Print(); } }",
        "Book.Print.cs": "partial class Book { void Print() {} }",
        "Book.Bind.cs": "partial class Book { void Bind() {} }",
    }
    assert set(edges_of(files, "Book.cs")) == {"Book.Print.cs"}


def test_a_type_in_very_many_parts_links_only_those_in_use():
    files = {f"Api.{number}.cs": f"partial class Api {{ public void M{number}() {{}} }}" for number in range(40)}
    files |= {"Api.cs": "partial class Api {}", "User.cs": "class User { void F(Api api) { api.M7(); } }"}
    assert set(edges_of(files, "User.cs")) == {"Api.cs", "Api.7.cs"}


def test_a_property_inherited_from_a_library_is_not_a_type():
    files = {
        "Home.cs": "class Home : Controller { object F() => User.Identity ?? Role.Admin; }",
        "User.cs": "class User {}",
        "Role.cs": "enum Role { Admin }",
    }
    assert set(edges_of(files, "Home.cs")) == {"Role.cs"}


def test_a_file_local_type_is_seen_by_no_other_file():
    assert edges_of({"A.cs": "file class Timer {}", "B.cs": "class B { Timer timer; }"}, "B.cs") == {}


@pytest.mark.parametrize(
    "grant",
    [
        {"Lib/Lib.csproj": project('<InternalsVisibleTo Include="Tests" />')},
        {"Lib/Info.cs": '[assembly: InternalsVisibleTo("Tests")]'},
    ],
)
def test_internals_are_seen_only_where_granted(grant):
    files = {
        "Lib/Lib.csproj": project(),
        "Lib/Secret.cs": "class Secret {}",
        "Tests/Tests.csproj": project('<ProjectReference Include="$(Root)Lib\\Lib.csproj" />'),
        "Tests/Check.cs": "class Check { Secret secret; }",
    }
    assert edges_of(files, "Tests/Check.cs") == {}
    assert set(edges_of(files | grant, "Tests/Check.cs")) == {"Lib/Secret.cs"}


def test_shared_build_files_add_references_and_usings():
    items = '<ProjectReference Include="$(MSBuildThisFileDirectory)../Lib/Lib.csproj" /><Using Include="N" />'
    files = {
        "apps/Directory.Build.props": project(items),
        "apps/One/One.csproj": project(),
        "apps/One/Run.cs": "class Run { Tool tool; }",
        "Lib/Lib.csproj": project(),
        "Lib/Tool.cs": "namespace N; public class Tool {}",
    }
    links = link(files, "apps/One/Run.cs")
    assert (set(links.edges), links.module) == ({"Lib/Tool.cs"}, "apps/One")


def test_a_global_using_stays_in_its_project():
    files = {
        "A/A.csproj": project(),
        "A/Usings.cs": "global using N; namespace N { public class Tool {} }",
        "B/B.csproj": project('<ProjectReference Include="../A/A.csproj" />'),
        "B/Run.cs": "class Run { Tool tool; }",
    }
    assert edges_of(files, "B/Run.cs") == {}


def test_an_extension_block():
    files = {
        "Text.cs": "static class Text { extension(string text) { public string Slug() => text; } }",
        "Run.cs": 'class Run { string F() => "a"?.Slug(); }',
    }
    assert set(edges_of(files, "Run.cs")) == {"Text.cs"}


def test_what_the_runtime_loads():
    files = {
        "Program.cs": 'System.Console.WriteLine("");',
        "Tool.cs": "class Tool { static void Main() {} }",
        "Home.cs": "class Home : ControllerBase {}",
        "Plain.cs": "public class Plain {}",
    }
    loaded = marked(files, "loaded")
    assert set(loaded) == {"Program.cs", "Tool.cs", "Home.cs"}
    assert "start-up" in loaded["Tool.cs"] and "request" in loaded["Home.cs"]
    assert marked(files, "published") == {}


def test_a_removed_type_is_absent_under_the_name_by_which_it_was_found():
    files = {"Run.cs": "using N;\nclass Run { Box<int> box; }", "Box.cs": "namespace N; class Box<T> {}"}
    [use] = link(files, "Run.cs").found
    assert link(files | {"Box.cs": "namespace Moved; class Box<T> {}"}, "Run.cs").absences == [(use, 2)]


def test_a_missing_namespace_of_the_project_is_unresolved():
    files = {
        "Shop.csproj": project('<PackageReference Include="Shop.Client" />'),
        "Run.cs": "using System.IO;\nusing Shop.Client.Http;\nusing Shop.Gone;",
    }
    assert [entry[:2] for entry in link(files, "Run.cs").unresolved_imports] == [("Shop.Gone", 3)]


def test_broken_projects_are_reported():
    assert "not valid XML" in link({"A.csproj": "<Project>"}, "A.csproj").problems[0]
    assert "B.csproj" in link({"A.csproj": project('<ProjectReference Include="B.csproj" />')}, "A.csproj").problems[0]


def test_only_public_members_are_in_the_contract():
    assert set(public_names("A.cs", "public class A { public int F() => 1; void G() {} }")) == {"A", "A.F"}


def test_only_real_syntax_errors_are_flagged():
    assert facts_of("A.cs", "class A { bool F(object o) => o is A and && and.Equals(o); }").error_line == 0
    assert facts_of("A.cs", "class A {}\nclass B { void F( }").error_line == 2


def test_removing_a_stand_in_for_a_framework_type_breaks_nothing():
    files = {"Run.cs": "using System; class Run { Index index; }", "Index.cs": "namespace System; struct Index {}"}
    links = link(files, "Run.cs")
    assert (set(links.edges), links.found) == ({"Index.cs"}, {})
