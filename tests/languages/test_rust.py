import pytest

from brownfield.languages.rust import extractor
from tests.support.linking import edges_of, facts_of, link, marked

MANIFEST = '[package]\nname = "shop"\nedition = "2021"\n'


def crate(**sources):
    return {"Cargo.toml": MANIFEST} | {f"src/{name.replace('__', '/')}.rs": text for name, text in sources.items()}


def test_kinds_of_edge():
    user = """
        use crate::a::A;
        fn run() { use crate::b::B; crate::c::go(); }
        #[cfg(test)]
        mod tests { use crate::d::D; }
    """
    files = crate(lib="mod a; mod b; mod c; mod d; mod user;", user=user, c="pub fn go() {}")
    files |= {f"src/{name}.rs": f"pub struct {name.upper()};" for name in "abd"}
    expected = {"src/a.rs": "import", "src/b.rs": "dynamic", "src/c.rs": "reference", "src/d.rs": "reference"}
    assert edges_of(files, "src/user.rs") == expected
    assert set(edges_of(files, "src/lib.rs").values()) == {"reference"}


@pytest.mark.parametrize("reexport", ["pub use cart::total;", "pub use self::cart::*;"])
def test_a_reexported_name_leads_to_its_definition(reexport):
    files = crate(lib=f"mod cart; {reexport}", cart="pub fn total() {}", main="use shop::total;")
    assert edges_of(files, "src/main.rs") == {"src/lib.rs": "import", "src/cart.rs": "via"}


def test_a_glob_links_only_the_names_that_are_used_and_not_hidden():
    user = "use crate::*;\nfn run<Item>(total: u8, _: Item) -> Cart { assert!(total.tax() > 0); Cart }"
    lib = "mod a; mod b; mod user; pub use a::*; pub use b::*;"
    files = crate(lib=lib, a="pub struct Cart;", b="pub fn total() {} pub fn tax() {} pub struct Item;", user=user)
    assert edges_of(files, "src/user.rs") == {"src/lib.rs": "import", "src/a.rs": "via"}


def test_a_name_is_found_among_many_globs():
    names = [f"m{number}" for number in range(20)]
    lib = "".join(f"mod {name}; pub use {name}::*;" for name in names)
    files = crate(lib=lib, main="use shop::Deep;", **dict.fromkeys(names, "use crate::*; struct Deep;"))
    files |= {"src/m7.rs": "mod inner; pub use inner::*;", "src/m7/inner.rs": "pub struct Deep;"}
    assert edges_of(files, "src/main.rs") == {"src/lib.rs": "import", "src/m7/inner.rs": "via"}


def test_imports_that_go_in_a_circle_end():
    files = crate(lib="mod a; mod b;", a="pub use crate::b::{X, *};", b="pub use crate::a::{X, *}; fn f() { Y::g() }")
    assert edges_of(files, "src/a.rs") == {"src/b.rs": "import"}


def test_macros_of_another_crate():
    files = crate(lib="mod say;", say="#[macro_export] macro_rules! say { () => {} }")
    files["tests/old.rs"] = "#[macro_use] extern crate shop;\nfn f() { say!() }"
    files["tests/new.rs"] = "fn f() { shop::say!() }"
    assert edges_of(files, "tests/old.rs") == {"src/lib.rs": "import", "src/say.rs": "reference"}
    assert edges_of(files, "tests/new.rs") == {"src/say.rs": "reference"}


@pytest.mark.parametrize(("attribute", "is_exported"), [("#[macro_export] #[doc(hidden)]", True), ("", False)])
def test_a_macro_that_another_macro_exports(attribute, is_exported):
    say = f"macro_rules! wrap {{ ($it:item) => {{ {attribute} $it }} }} wrap! {{ macro_rules! say {{ () => {{}} }} }}"
    files = crate(lib="mod say;", say=say, main="fn main() { shop::say!() }")
    assert ("src/say.rs" in edges_of(files, "src/main.rs")) == is_exported


@pytest.mark.parametrize("user", ["use shop::it;", "use shop::outer::it;"])
@pytest.mark.parametrize(
    ("named", "globbed", "is_seen"),
    [
        ("#[proc_macro_derive(it)] pub fn derive() {}", "pub trait it {}", True),
        ("pub mod it {}", "pub fn it() {}", True),
        ("pub struct it {}", "pub trait it {}", False),
        ("pub fn it() {}", "pub fn it() {}", False),
    ],
)
def test_a_name_hides_a_glob_only_in_its_own_namespace(user, named, globbed, is_seen):
    lib = "mod a; mod b; pub use a::it; pub use b::*; pub mod outer { pub use crate::*; }"
    edges = edges_of(crate(lib=lib, a=named, b=globbed, main=user), "src/main.rs")
    assert ("src/a.rs" in edges, "src/b.rs" in edges) == (True, is_seen)


@pytest.mark.parametrize("rest", ["pub use std::fmt::*;", "mod shop;", "mod shop; make!();"])
def test_a_macro_named_as_its_crate_does_not_hide_the_crate(rest):
    lib = "pub mod cart; #[macro_export] macro_rules! shop { () => {} }" + rest
    files = crate(lib=lib, cart="", shop="", main="use shop::{cart, shop};")
    assert edges_of(files, "src/main.rs") == {"src/lib.rs": "import", "src/cart.rs": "import"}


@pytest.mark.parametrize(("name", "is_linked"), [("to_owned", False), ("split_words", True)])
def test_a_module_named_as_a_primitive_type_leaves_the_type_in_sight(name, is_linked):
    files = crate(
        lib="pub mod str;", str="pub fn split_words() {}", main=f"use shop::*; fn main() {{ str::{name}(); }}"
    )
    links = link(files, "src/main.rs")
    assert ("src/str.rs" in links.edges, links.absences) == (is_linked, [])


def test_another_crate_sees_past_private_names():
    lib = "mod a; mod b; use a::Cart; pub use b::*;"
    files = crate(lib=lib, a="pub fn Cart() {}", b="pub struct Cart {}", main="use shop::Cart;")
    assert edges_of(files, "src/main.rs") == {"src/lib.rs": "import", "src/b.rs": "via"}


@pytest.mark.parametrize(("call", "is_linked"), [("exports!();", True), ("other!();", False)])
def test_a_use_in_a_macro_of_another_file_binds_where_it_is_called(call, is_linked):
    rules = "macro_rules! exports { () => { pub use crate::cart::Cart; } }"
    lib = f"#[macro_use] mod rules; mod cart; {call}"
    files = crate(lib=lib, rules=rules, cart="pub struct Cart;", main="use shop::Cart;")
    assert ("src/cart.rs" in edges_of(files, "src/main.rs")) == is_linked


@pytest.mark.parametrize(("visibility", "is_linked"), [("pub", True), ("", False)])
def test_a_use_takes_a_public_module_along_with_the_function_of_its_name(visibility, is_linked):
    files = crate(lib=f"{visibility} mod play; pub fn play() {{}}", play="", main="use shop::play;")
    assert ("src/play.rs" in edges_of(files, "src/main.rs")) == is_linked


@pytest.mark.parametrize(
    ("routes", "is_linked"),
    [("handler!(get);", True), ("handler!(post); pub use other::get;", False), ("pub use other::*;", False)],
)
def test_a_reexported_name_that_a_macro_makes_leads_to_the_call(routes, is_linked):
    files = crate(lib="mod routes; pub use routes::get;", routes=routes, main="use shop::get;")
    files["Cargo.toml"] += '[dependencies]\nother = "1"'
    assert ("src/routes.rs" in edges_of(files, "src/main.rs")) == is_linked


def test_a_use_in_a_macro_of_another_crate():
    lib = "pub mod cart; #[macro_export] macro_rules! setup { () => { use $crate::cart::Cart; } }"
    files = crate(lib=lib, cart="pub struct Cart;", main="shop::setup!(); mod user;", user="use super::Cart;")
    assert edges_of(files, "src/user.rs") == {"src/main.rs": "import", "src/cart.rs": "via"}


def test_macros_that_import_from_each_other_end():
    lib = "macro_rules! m { () => { use crate::a::X; use crate::b::X; } } mod a; mod b; use a::X;"
    assert set(edges_of(crate(lib=lib, a="m!();", b="m!();"), "src/lib.rs")) == {"src/a.rs", "src/b.rs"}


def test_a_file_that_two_modules_declare_has_both_as_parents():
    lib = "".join(f'mod {x}; #[path = "."] mod with_{x} {{ use crate::{x}::It; mod user; }}' for x in "ab")
    files = crate(lib=lib, a="pub struct It;", b="pub struct It;", user="use super::It;")
    assert edges_of(files, "src/user.rs") == {"src/lib.rs": "import", "src/a.rs": "via", "src/b.rs": "via"}


def test_an_included_file_is_part_of_its_module():
    files = crate(
        lib="mod a; mod b;", a='include!("part.rs");', part="pub struct P(super::b::B);", b="pub struct B(crate::a::P);"
    )
    assert edges_of(files, "src/part.rs") == {"src/b.rs": "reference"}
    assert edges_of(files, "src/b.rs") == {"src/a.rs": "reference", "src/part.rs": "via"}


def test_a_module_that_a_macro_declares():
    files = crate(lib="declare!(a); mod b;", a="pub struct A(crate::b::B);", b="use crate::a::A; pub struct B;")
    assert edges_of(files, "src/a.rs") == {"src/b.rs": "reference"}
    assert edges_of(files, "src/b.rs") == {"src/a.rs": "import"}


def test_contracts_are_the_library_root_and_what_it_reexports():
    files = crate(lib="mod a; mod b; pub use a::A; pub(crate) use b::B;", a="pub struct A;", b="pub struct B;")
    assert set(marked(files, "published")) == {"src/lib.rs", "src/a.rs"}
    assert marked(files | {"Cargo.toml": MANIFEST + "publish = false"}, "published") == {}


def test_programs_and_build_scripts_are_loaded():
    files = crate(main="mod a;", a="", bin__tool="fn main() {}") | {"build.rs": "fn main() {}"}
    assert set(marked(files, "loaded")) == {"src/main.rs", "src/bin/tool.rs", "build.rs"}


def test_inline_tests():
    source = "fn a() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn b() {}\n}\n#[tokio::test]\nasync fn c() {}\n"
    assert extractor.test_line_ranges(source.encode()) == [(2, 6), (7, 8)]
    untested = "#[cfg(test)] use std::fmt; #[cfg(not(test))] mod tests {}"
    assert set(marked(crate(lib=source, main=untested), "tested")) == {"src/lib.rs"}


def test_what_is_missing_is_reported():
    links = link(crate(lib="mod a;\nmod gone;\nuse a::Lost;\nuse std::fmt;", a=""), "src/lib.rs")
    assert links.absences == [("mod gone", 2), ("a::Lost", 3)]
    assert [use for use, *_ in links.unresolved_imports] == ["mod gone", "a::Lost"]


@pytest.mark.parametrize(
    "module",
    [
        "make!(it);",
        "pub use std::fmt::*;",
        "fn broken( {",
        "#[derive(Builder)] pub struct Cart;",
        "#[derive(TypedBuilder)] #[builder(builder_type(name = CartBuilder))] pub struct Parts;",
        "#[derive(EnumDiscriminants)] #[strum_discriminants(name(CartBuilder))] pub enum Parts {}",
    ],
)
def test_a_name_that_may_be_generated_is_not_called_absent(module):
    assert link(crate(lib="mod a; use a::CartBuilder;", a=module), "src/lib.rs").absences == []


def test_a_broken_manifest_is_reported():
    assert "not valid TOML" in link({"Cargo.toml": "[package"}, "Cargo.toml").problems[0]


def test_only_real_syntax_errors_are_flagged():
    assert facts_of("a.rs", 'unsafe extern "C" { pub safe fn f(); }\nfn g() { str![""]; }').error_line == 0
    assert facts_of("a.rs", "fn f() {}\nfn g( {}").error_line == 2


def test_deep_nesting():
    source = "mod a {" * 5000 + "}" * 5000 + "fn f() {" + "{ use crate::b::B;" * 5000 + "}" * 5001
    assert edges_of(crate(lib="mod b;" + source, b="pub struct B;"), "src/lib.rs") == {"src/b.rs": "dynamic"}


@pytest.mark.parametrize(
    "user",
    [
        "#[cfg(test)] mod tests { use crate::a::A; }",
        "#[cfg(all(unix, test))] use crate::a::A;",
        "#[test] fn runs() { crate::a::A::new(); }",
        "use crate::*; #[tokio::test] async fn runs() { A::new(); let _: A; }",
        "struct U; impl U { #[cfg(test)] fn sample() -> crate::a::A { todo!() } }",
        "#![cfg(test)]\nuse crate::a::A;",
    ],
)
def test_an_edge_is_the_tests_own_until_the_program_makes_it_too(user):
    files = crate(lib="mod a; mod user; pub use a::A;", a="pub struct A;", user=user)
    assert "src/a.rs" in link(files, "src/user.rs").used_by_tests_only
    if not user.startswith("#!"):
        files["src/user.rs"] += "\nfn run(_: A) { crate::a::A::new(); }"
        assert "src/a.rs" not in link(files, "src/user.rs").used_by_tests_only


def test_a_bare_name_counts_where_a_test_uses_it_first():
    user = "use crate::*; #[test] fn runs(_: A) {} fn run(_: A) {}"
    links = link(crate(lib="mod a; mod user; pub use a::A;", a="pub struct A;", user=user), "src/user.rs")
    assert ("src/a.rs" in links.edges, links.used_by_tests_only) == (True, set())


def test_inline_tests_raise_no_score(repo):
    lib = "mod a; mod checks; mod user;"
    repo.write(crate(lib=lib, a="pub struct A;", user="", checks="mod deep;", checks__deep="use crate::a::A;")).commit()
    assert repo.json("score", "src/a.rs")["fan_in"] == 2
    lib = "mod a; #[cfg(test)] mod checks; mod user; #[cfg(test)] pub use a::A;"
    repo.write(crate(lib=lib, user="#[cfg(test)] mod tests { use crate::a::A; }")).commit()
    card, blast = repo.json("score", "src/a.rs"), repo.json("blast", "src/a.rs")
    assert (card["fan_in"], card["has_tests"], card["public_contract"]) == (1, True, False)
    assert [each["path"] for each in blast["dependents"]] == ["src/lib.rs"]
    assert {each["path"] for each in blast["tests"]} == {"src/checks/deep.rs", "src/user.rs"}
    assert ("src/user.rs", "src/a.rs") in repo.edges()


@pytest.mark.parametrize("attribute", ["", "#[macro_use]", "#[cfg(test)]"])
def test_a_private_module_is_not_imported_with_the_function_of_its_name(attribute):
    game = f"{attribute} mod play; mod rules; pub use self::rules::play;"
    files = crate(lib="mod game; mod user;", game=game, user="use crate::game::play;")
    files |= {"src/game/play.rs": "", "src/game/rules.rs": "pub fn play() {}"}
    assert edges_of(files, "src/user.rs") == {"src/game.rs": "import", "src/game/rules.rs": "via"}


def test_a_parameter_may_have_several_attributes(repo):
    source = "fn lists(\n    #[future(awt)]\n    #[from(empty)]\n    db: Sqlite,\n) {}\n"
    repo.commit({"Cargo.toml": '[package]\nname = "shop"\n', "src/lib.rs": source})
    assert not any("syntax error" in warning for warning in repo.json("score", "src/lib.rs")["warnings"])
