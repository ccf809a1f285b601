"""What the C and C++ resolver finds besides plain edges."""

import json

import pytest

from tests.support.linking import edges_of, link, marked

TWO_SETTINGS = {"one/settings.h": "", "two/settings.h": "", "app/main.c": '#include "settings.h"\n'}


def test_an_implementation_gets_its_headers_dependents(repo):
    repo.commit(
        {
            "include/well/pump.h": "int pump(void);\n",
            "src/pump.c": "#include <well/pump.h>\nint pump(void) { return 1; }\n",
            "src/main.c": "#include <well/pump.h>\nint main(void) { return 0; }\n",
            "tests/pump.c": "#include <well/pump.h>\nint pump(void) { return 0; }\n",
        }
    )
    assert {pair for pair, kind in repo.edges().items() if kind == "via" and pair[0] == "src/main.c"} == {
        ("src/main.c", "src/pump.c")
    }
    assert repo.json("score", "src/pump.c")["fan_in"] == 1
    assert repo.json("score", "include/well/pump.h")["public_contract"]


def test_a_header_of_many_files_leads_to_those_that_are_used():
    files = {
        "all.h": '#include "api.h"\n',
        "api.h": "API(int) get(void); void put(int) __attribute__((cold)); void drop(void); extern int hits;\n",
        "get.c": '#include "all.h"\nint\nget(void)\n{ return 0; }\n',
        "put.c": '#include "all.h"\nvoid put(int value) {}\n',
        "drop.c": '#include "all.h"\nvoid drop(void) {}\n',
        "hits.c": '#include "all.h"\nint hits = 0;\n',
        "hidden.c": '#include "all.h"\nstatic int get(void) { return 0; }\n',
        "table.def": "struct command table[] = { {put} };\n",
        "user.c": '#include "all.h"\n#include "table.def"\nvoid f(S *s) { get(); s->drop(); /* drop() */ g(&hits); }\n',
    }
    via = {target for target, kind in edges_of(files, "user.c").items() if kind == "via"}
    assert via == {"get.c", "put.c", "hits.c"}


def test_a_name_is_followed_only_through_a_header_in_sight():
    files = {
        "a/api.h": "int run(void); int stop(void);\n",
        "a/run.c": '#include "api.h"\nint run(void) { return 0; }\n',
        "b/other.h": "int run(void);\n",
        "b/impl.c": '#include "other.h"\nint run(void) { return 1; }\n',
        "b/user.c": '#include "other.h"\nint f(void) { return run(); }\n',
        "c/user.c": "#include <library.h>\nint f(void) { return run(); }\n",
    }
    assert edges_of(files, "b/user.c") == {"b/other.h": "import", "b/impl.c": "via"}
    assert edges_of(files, "c/user.c") == {}


def test_a_files_own_prototype_leads_to_the_definition():
    files = {"hash.c": "int hash(int a) { return a; }\n", "dict.c": "\nint hash(int);\nint f() { return hash(1); }\n"}
    assert link(files, "dict.c").edges == {"hash.c": ("via", 2)}


def test_a_program_named_like_a_header_does_not_implement_it():
    files = {
        "moon.h": "int rise(void);\n",
        "moon.c": '#include "moon.h"\nint main(void) { return rise(); }\n',
        "api.c": '#include "moon.h"\nint rise(void) { return 0; }\n',
        "user.c": '#include "moon.h"\n',
    }
    assert edges_of(files, "user.c") == {"moon.h": "import", "api.c": "via"}


def test_a_class_is_implemented_where_its_methods_are():
    files = {
        "db.h": "namespace kv { class EXPORT DB { public: static DB *Open(); }; class Log { void Add(); }; }\n",
        "impl.cc": '#include "db.h"\nnamespace kv { DB *DB::Open() { return nullptr; } }\n',
        "log.cc": '#include "db.h"\nvoid kv::Log::Add() {}\n',
        "user.cc": '#include "db.h"\nvoid f() { kv::DB::Open(); }\n',
    }
    assert edges_of(files, "user.cc") == {"db.h": "import", "impl.cc": "via"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Makefile", "PART = two\n# -Ione\nCFLAGS = -O2 \\\n -I$(PART)\n"),
        ("Makefile", "DIRS := two one\nCFLAGS += $(addprefix -I,$(DIRS))\n"),
        ("app/Makefile.am", "AM_CPPFLAGS = -I$(top_srcdir)/two\n"),
        ("app/meson.build", "executable('a', 'main.c', include_directories: include_directories('../two'))\n"),
        ("BUILD.bazel", 'cc_library(name = "a", includes = ["two"])\n'),
        ("binding.gyp", "{'include_dirs': ['two']}\n"),
        (
            "app/app.vcxproj",
            r"<AdditionalIncludeDirectories>$(ProjectDir)..\two;%(More)</AdditionalIncludeDirectories>",
        ),
        ("app/app.pro", "INCLUDEPATH += $$PWD/../two\n"),
        ("compile_flags.txt", "-I\ntwo\n"),
        ("CMakeLists.txt", "#[[\ninclude_directories(one)\n]]\nINCLUDE_DIRECTORIES(${CMAKE_SOURCE_DIR}/two)\n"),
        ("CMakeLists.txt", "include_directories(one)\ninclude_directories(BEFORE two)\n"),
        ("CMakeLists.txt", "foreach(d two one)\n include_directories(${d})\nendforeach()\n"),
        ("CMakeLists.txt", 'if(A)\nset(F "${F} -a")\nendif()\n' * 300 + "include_directories(two)\n"),
        ("CMakeLists.txt", "macro(again)\n again()\nendmacro()\nagain()\ninclude_directories(two)\n"),
    ],
    ids=lambda value: value[:20],
)
def test_build_files_name_include_folders(name, text):
    assert edges_of({**TWO_SETTINGS, name: text}, "app/main.c") == {"two/settings.h": "import"}


@pytest.mark.parametrize(
    "entry",
    [
        {"directory": "/ci/job/build", "file": "/ci/job/app/main.c", "command": "cc -isystem ../one -I../two -c x"},
        {"directory": "/ci/job", "file": "app/main.c", "arguments": ["cc", "-I/usr/one", "-I", "/ci/job/two"]},
        {"directory": "c:\\My work\\build", "file": "C:\\My work\\app\\main.c", "command": 'cl /I"C:\\My work\\two"'},
        {"directory": "..", "file": "app/main.c", "command": "cc -Itwo"},
    ],
)
def test_an_ignored_compilation_database_wins(repo, entry):
    repo.commit({**TWO_SETTINGS, ".gitignore": "build/\n", "Makefile": "CFLAGS = -Ione\n"})
    assert set(repo.edges()) == {("app/main.c", "one/settings.h")}
    repo.write({"build/compile_commands.json": json.dumps([entry])})
    assert set(repo.edges()) == {("app/main.c", "two/settings.h")}


@pytest.mark.parametrize("text", ["[{", "{}", '[{"file": "/elsewhere/other.c"}]'])
def test_an_unusable_database_is_reported(text):
    [problem] = link({**TWO_SETTINGS, "compile_commands.json": text}, "compile_commands.json").problems
    assert "include folders are inferred" in problem


def test_only_includes_that_look_local_are_unresolved():
    source = """\
        #include <zlib.h>
        #include "stdio.h"
        #include "gtest/gtest.h"
        #include "options.h"
        #include "grammar.h"
        #if __has_include("extra.h")
        #include "extra.h"
        #endif
        #include "gone.h"
        #include "settings.h"
        """
    links = link({**TWO_SETTINGS, "app/main.c": source, "options.h.in": "", "grammar.y": ""}, "app/main.c")
    assert [(name, line) for name, line, _ in links.unresolved_imports] == [("gone.h", 9), ("settings.h", 10)]
    assert [name for name, _ in links.absences] == ["zlib.h", "gtest/gtest.h", "gone.h"]


def test_main_is_loaded_and_cmake_targets_are_modules():
    files = {"lib/CMakeLists.txt": "add_library(a a.c)\n", "lib/a.c": "", "run.c": "int main(int c, char **v) {}\n"}
    assert set(marked(files, "loaded")) == {"run.c"}
    assert [link(files, path).module for path in ("lib/a.c", "run.c")] == ["lib", ""]


def test_a_common_file_name_is_no_sign_of_implementing_a_header():
    files = {"include/os/module.h": "#define MODULE 1\n", "user.c": "#include <os/module.h>\n"}
    files |= dict.fromkeys(["net/module.c", "disk/module.c"], "#include <os/module.h>\n")
    assert edges_of(files, "user.c") == {"include/os/module.h": "import"}


def test_a_pull_request_that_moves_a_header_breaks_its_includers(repo):
    base = repo.commit({"src/a.c": '#include "b.h"\n', "src/b.h": "int b(void);\n"})
    repo.commit({"src/b.h": None, "src/c.h": "int b(void);\n"})
    [broken] = repo.json("pr", "--base", base)["broken_imports"]
    assert (broken["path"], broken["line"]) == ("src/a.c", 1)


def test_a_tools_stand_in_does_not_implement_the_products_header(repo):
    definition = '#include "slab.h"\nvoid *grab(int size) { return 0; }\n'
    repo.write({"include/slab.h": "void *grab(int size);\n", "mm/slab.c": definition, "tools/lib/slab.c": definition})
    edges = repo.write({"fs/open.c": '#include "slab.h"\nvoid start(void) { grab(1); }\n'}).edges()
    assert {target for source, target in edges if source == "fs/open.c"} == {"include/slab.h", "mm/slab.c"}


def test_a_header_that_is_named_as_private_is_no_contract(repo):
    private = ["include/well/detail/valve.h", "include/well/internal/seal.hpp", "include/well/pump-inl.h"]
    public = ["include/well/pump.h", "include/well/details.h", "internal/tank/include/tank.h"]
    repo.commit(dict.fromkeys(private + public, "int flow(void);\n"))
    assert [card["path"] for card in repo.json("score", *private, *public) if card["public_contract"]] == public
