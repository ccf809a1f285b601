"""The lexical scan of C and C++."""

import sysconfig
from pathlib import Path

import pytest
from tree_sitter import Query, QueryCursor

from brownfield.languages.c.extractor import extract
from brownfield.languages.parsing import language, parse, text_of
from tests.support.linking import facts_of, public_names

HEADER = """
    #ifdef __cplusplus
    extern "C" {
    #endif
    #define LIMIT(a, b) 3
    typedef struct node { int size; } node_t;
    typedef int (*visit_t)(node_t *node);
    struct forward;
    EXPORT(int) count(const char *text, int size);
    extern const char *names[], *title;
    static inline int twice(int a) { return a * 2; }
    #ifdef __cplusplus
    }
    namespace shop { template <class T = int> class API Cart final : public Base<T> {
        int secret();
      public:
        std::vector<std::function<void(int)>> total(int tax = 0) const;
      private:
        void audit();
    }; }
    #endif
    """


def test_agrees_with_the_tree_on_pythons_own_headers():
    headers = sorted(Path(sysconfig.get_path("include")).rglob("*.h"))
    if not headers:
        pytest.skip("Python's headers are not installed")
    query = Query(
        language("c"),
        """(preproc_include path: (_) @include)
        (function_definition declarator: (function_declarator declarator: (identifier) @function))""",
    )
    for header in headers:
        source = header.read_bytes()
        root, facts = parse("c", source), extract(source, "h")
        assert facts.error_line == 0, header
        if not root.has_error and b"#if 0" not in source:
            found = QueryCursor(query).captures(root)
            assert {each.module for each in facts.imports} == set(map(text_of, found.get("include", ()))), header
            assert {each.name for each in facts.declarations} >= set(map(text_of, found.get("function", ()))), header


def test_a_headers_public_names():
    names = "LIMIT node node_t visit_t count names title twice Cart Cart::total"
    assert set(public_names("a.h", HEADER)) == set(names.split())


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("int f() {\n  FOR_EACH(a, b) { g(struct x); }\n}\nEXPORT_SYMBOL(f)\n", 0),
        ("#ifdef A\nint f(int a) {\n#else\nint f() {\n#endif\n}\n", 0),
        ("#define END }\nint f() {\nEND\n", 0),
        ("char a = '{', *b = \"}\"; int c = 1'000;\n#if 0\nit's {\n#endif\n", 0),
        ('int f() { log(ERR"%s(", LR"(})"); }\n', 0),
        ("int a;\nint f() {\n", 2),
        ("int a;\n}\n", 2),
        ("int a;\n#ifdef A\n", 2),
        ("int a;\n/* open\n", 2),
    ],
)
def test_only_certain_errors_are_flagged(source, line):
    assert facts_of("a.c", source).error_line == line


@pytest.mark.parametrize(
    "piece", ["namespace a {", "class A {", "(", "<", "a ", "a::", "#if 1\n{", '"', "/*", "struct ", "a[", "A(", "a,"]
)
def test_long_and_deep_input_is_read(piece):
    facts = facts_of("a.hpp", '#include "first.h"\n' + piece * 20_000 + ";")
    assert [each.module for each in facts.imports] == ['"first.h"']
