import pytest

from brownfield.languages.go.constraints import compatible, constraint_of
from brownfield.languages.go.extractor import extract

SHOP = {
    "go.mod": "module example.test/shop\n",
    "shop.go": 'package shop\nimport "example.test/shop/internal/store"\ntype Row = store.Row\n',
    "internal/store/row.go": "package store\ntype Row struct{}\nfunc Open() { check() }\n",
    "internal/store/check.go": "package store\nfunc check() {}\n",
    "internal/store/print.go": "package store\nfunc (r *Row) Print() {}\n",
    "internal/store/close.go": "package store\nfunc (r *Row) Close() {}\n",
    "cmd/main.go": """\
        package main
        import (
            "os"
            "example.test/shop/internal/store"
        )
        func main() { store.Open() }
        func show(row *store.Row, file *os.File) { row.Print(); file.Close() }
        """,
    "api/api.go": 'package api\nimport "example.test/shop"\nvar First shop.Row\n',
}


def broken_by(repo, base, change):
    start = repo.commit(base)
    repo.commit(change)
    return [(entry["path"], entry["line"]) for entry in repo.json("pr", "--base", start)["broken_imports"]]


def test_edge_kinds(repo):
    assert repo.write(SHOP).edges() == {
        ("api/api.go", "shop.go"): "import",
        ("api/api.go", "internal/store/row.go"): "via",
        ("cmd/main.go", "internal/store/row.go"): "import",
        ("cmd/main.go", "internal/store/print.go"): "via",
        ("shop.go", "internal/store/row.go"): "import",
        ("internal/store/row.go", "internal/store/check.go"): "reference",
        ("internal/store/print.go", "internal/store/row.go"): "reference",
        ("internal/store/close.go", "internal/store/row.go"): "reference",
    }


STORE = {
    "go.mod": "module example.test/shop\n",
    "store/store.go": """\
        package store
        import "sync"
        type Store struct{ Next *Store }
        type Stores []*Store
        type Same = Store
        type Wrapper struct{ *Store }
        type Locked struct { sync.Mutex; Wrapper }
        type Own struct { Store; Get func() }
        type Maker func() int
        type Loop struct{ *Loop }
        type Box[T any] struct{ Item T }
        var Default = New()
        var A, B = B.Next, A.Next
        func New() *Store { return nil }
        func Open() (s *Store, err error) { return }
        func Pick[Store any]() (s Store) { return }
        func (s *Store) Copy() Store { return *s }
        """,
    "store/get.go": "package store\nfunc (s *Store) Get() {}\nfunc (m Maker) Get() {}\n",
    "api/handler.go": """\
        package api
        import db "example.test/shop/store"
        type handler struct { store *db.Store; all map[string][]db.Store; make db.Maker }
        var shared, other = &db.Store{}, 1
        """,
}
REACH_GET = [
    "h.store.Get()",
    "_ = h.store.Next.\nNext.Get",
    "h.store.Copy().Get()",
    'h.all["a"][0].Get()',
    'for _, s := range h.all["a"] { s.Get() }',
    "var all store.Stores; all[0].Get()",
    "var a, b store.Store; b.Get()",
    "s := &store.Store{}; t := s; t.Get()",
    "s := new(store.Store); s.Get()",
    "n, s := 1, store.New(); s.Get()",
    "if s, err := store.Open(); err == nil { s.Get() }",
    "store := store.New(); store.Get()",
    "s := h.store; { s := x; _ = s }; s.Get()",
    "_ = func(a, b *store.Same) { a.Get() }",
    "x.(*store.Store).Get()",
    "store.Default.Get()",
    "shared.Get()",
    "store.Wrapper{}.Get()",
    "var w store.Locked; w.Wrapper.Store.Get()",
    "var w struct{}; _ = w; var v store.Wrapper; v.Next.Get()",
]
MISS_GET = [
    "x.Get()",
    "other.Get()",
    "s := h.store; { s := x; s.Get() }",
    "{ shared := x; shared.Get() }",
    "_ = func(s *store.Store) {}; s.Get()",
    "_ = func(h func()) { h.store.Get() }",
    "switch h := x.(type) { default: h.store.Get() }",
    "_, err := store.Open(); err.Get()",
    'for key := range h.all["a"] { key.Get() }',
    "h.all.Get()",
    "h.make().Get()",
    "store.Pick().Get()",
    "type handler struct{ store Other }; var v handler; v.store.Get()",
    "var own store.Own; own.Get()",
    "var w store.Locked; w.Get()",
    "var box store.Box[int]; box.Item.Get()",
    "var loop store.Loop; loop.Get(); store.A.Get()",
    "// h.store.Get()",
]


def test_methods_are_reached_through_written_types(repo):
    header = 'package api\nimport "example.test/shop/store"\nfunc (h *handler) f%d(x Unknown) {\n%s\n}\n'
    bodies = {f"api/use{number}.go": body for number, body in enumerate(REACH_GET + MISS_GET)}
    files = {path: header % (number, body) for number, (path, body) in enumerate(bodies.items())}
    edges = repo.write(STORE | files).edges()
    kinds = {body: edges.get((path, "store/get.go")) for path, body in bodies.items()}
    assert kinds == dict.fromkeys(REACH_GET, "via") | dict.fromkeys(MISS_GET)
    assert all((path, "api/handler.go") in edges for path in bodies)


def test_a_method_edge_follows_a_change_of_type_in_a_third_file(repo):
    edge = ("api/use.go", "store/get.go")
    assert edge in repo.write(STORE | {"api/use.go": "package api\nfunc (h *handler) f() { h.store.Get() }\n"}).edges()
    changed = STORE["api/handler.go"].replace("store *db.Store", "store *db.Own")
    assert edge not in repo.write({"api/handler.go": changed}).edges()
    assert edge in repo.write(STORE).edges()


@pytest.mark.parametrize("body", [b"a" + b".b()" * 5000, b"a := T{};" + b"{ a := a.b;" * 5000 + b"}" * 5000])
def test_long_chains_are_cut(body):
    facts = extract(b"package a\nfunc f() {" + body + b"}", "go")
    assert 0 < max(len(reference.name) for reference in facts.references) < 500


@pytest.mark.parametrize(
    ("module", "contracts"), [("example.test/shop", {"shop.go", "internal/store/row.go"}), ("shop", set())]
)
def test_the_root_package_of_an_importable_module_is_a_contract(repo, module, contracts):
    repo.write({path: text.replace("example.test/shop", module) for path, text in SHOP.items() if "cmd" not in path})
    assert {row["path"] for row in repo.json("leaderboard", "--all")["files"] if row["public_contract"]} == contracts


@pytest.mark.parametrize("path", ["cmd/main.go", "internal/store/close.go", "api/setup.go"])
def test_code_that_runs_unnamed_warns_about_its_fan_in(repo, path):
    repo.write(SHOP | {"api/setup.go": "package api\nfunc init() {}\n"})
    assert any("understates" in warning for warning in repo.json("score", path)["warnings"])


def test_doctor_lists_only_what_looks_local(repo):
    source = """\
        package api
        import (
            "example.test/shop/gone"
            "example.test/shop/contrib/extra"
            "example.test/shop/internal/store"
            "github.com/other/library"
        )
        var _ = store.Missing
        """
    manifest = "module example.test/shop\nrequire example.test/shop/contrib v1.0.0\n"
    doctor = repo.write(SHOP | {"api/bad.go": source, "go.mod": manifest, "go.work": "use ./lost\n"}).json("doctor")
    missing = {entry["name"] for entry in doctor["unresolved"]}
    assert missing == {"example.test/shop/gone", "example.test/shop/internal/store.Missing"}
    assert [entry["path"] for entry in doctor["manifest_problems"]] == ["go.work"]


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"internal/store/check.go": None}, [("internal/store/row.go", 3)]),
        ({"internal/store/row.go": "package store\ntype Row struct{}\n"}, [("cmd/main.go", 6)]),
        ({"shop.go": None}, [("api/api.go", 2)]),
        ({"internal/store/check.go": None, "internal/store/new.go": "package store\nfunc check() {}\n"}, []),
        ({"internal/store/check.go": "package store\nfunc ( {\n"}, []),
    ],
)
def test_broken_imports(repo, change, broken):
    assert broken_by(repo, SHOP, change) == broken


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (("a_linux.go", ""), ("b_windows_test.go", ""), False),
        (("a_linux_arm64.go", ""), ("b_amd64.go", ""), False),
        (("linux.go", ""), ("b_windows.go", ""), True),
        (("a_android.go", ""), ("b.go", "linux && unix"), True),
        (("a.go", "fast || !cgo"), ("b.go", "!fast && cgo"), False),
        (("a.go", "!(a && b)"), ("b.go", "a"), True),
        (("a.go", "&& ("), ("b_linux.go", ""), True),
    ],
)
def test_build_constraints(first, second, expected):
    assert compatible(constraint_of(*first), constraint_of(*second)) is expected


def test_new_syntax_is_no_error_and_a_real_error_keeps_the_imports():
    assert extract(b"package a\nvar p = new(size + 1)", "go").error_line == 0
    facts = extract(b'package a\nimport "os"\nfunc f( {\n', "go")
    assert (facts.error_line, [entry.module for entry in facts.imports]) == (3, ["os"])


def test_deep_nesting():
    facts = extract(b"package a\nfunc f() {" + b"if x := y; x {" * 5000 + b"}" * 5001, "go")
    assert [reference.name for reference in facts.references] == ["y"]
