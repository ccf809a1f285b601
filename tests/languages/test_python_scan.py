"""The lexical scan, held against a whole parse by the grammar and against CPython's own parser."""

import ast
import random
import symtable
import sysconfig
import textwrap
import warnings
from pathlib import Path

import pytest

from brownfield.languages.facts import UNCHECKED, WILDCARD
from brownfield.languages.python import syntax
from brownfield.languages.python.extractor import check_syntax, extract, read
from brownfield.languages.python.scan import Scan

LIBRARY = Path(sysconfig.get_path("stdlib"))
SAMPLE = sorted(path for pattern in ("*.py", "asyncio/*.py", "importlib/*.py") for path in LIBRARY.glob(pattern))[::8]
PADDING = "\n" + "# padding\n" * 200


def facts_of(text):
    return extract(textwrap.dedent(text).encode(), "py")


def imports_by_cpython(tree):
    pending = [(tree, False)]
    while pending:
        node, in_function = pending.pop()
        if isinstance(node, ast.Import):
            yield from ((alias.name, (), node.lineno, in_function) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = tuple(alias.name for alias in node.names)
            yield "." * node.level + (node.module or ""), names, node.lineno, in_function
        in_function = in_function or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        pending += [(child, in_function) for child in ast.iter_child_nodes(node)]


def assert_same_facts(source):
    facts = extract(source, "py")
    assert facts.error_line <= 0
    assert facts == read(Scan(b"\n" + source, syntax.text_spans(b"\n" + source)), facts.error_line)

    with warnings.catch_warnings(action="ignore"):
        tree, table = ast.parse(source), symtable.symtable(source, "sample", "exec")
    expected = set(imports_by_cpython(tree))
    found = {(one.module, one.names, one.line): one.kind for one in facts.imports if one.kind != "convention"}
    assert [one for one in expected if found.get(one[:3]) not in ("type", "dynamic" if one[3] else "import")] == []
    extra = found.keys() - {one[:3] for one in expected}
    assert all(found[one] == "dynamic" and not one[1] for one in extra)

    bound = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned() or symbol.is_imported()}
    caught = {node.name for node in ast.walk(tree) if isinstance(node, ast.ExceptHandler)}
    deleted = {
        node.id for node in ast.walk(tree) if isinstance(getattr(node, "ctx", 0), ast.Del) and hasattr(node, "id")
    }
    # From Python 3.12 the symbol table has a comprehension's variables among the module's.
    loops = (node.target for node in ast.walk(tree) if isinstance(node, ast.comprehension))
    looped = {node.id for target in loops for node in ast.walk(target) if isinstance(node, ast.Name)}
    assert bound - caught - deleted - looped - {declaration.name for declaration in facts.declarations} == set()


@pytest.mark.parametrize("path", SAMPLE, ids=lambda path: path.name)
def test_the_standard_library(path):
    assert_same_facts(path.read_text("utf-8").encode())


def test_awkward_layout():
    source = r'''
        """import no_1"""
        x = dict(
        y=1,
        z="""
        import no_2
        """)
        def f(a: "str:" = lambda: 1,
        ) -> None: import one; import two
        class C: from . import three
        if x: import four
        else: import five
        a, (b, *c) = d = 1, (2, 3)
        s = 'it\'s' \
        "import no_3"
        from.import six
        for i, j in x: pass
        with x as k, x as (m, n): pass
        print(w := 1)
        é = 1
        import über
        def g():
            v = [
        1]
        # a comment at the margin
            import seven
        match = {1:
            2}
        match x:
            case [first, *others]: import eight
        '''
    assert_same_facts(textwrap.dedent(source).encode())
    assert "y" not in {declaration.name for declaration in facts_of(source).declarations}


def test_kinds_and_guards():
    facts = facts_of("""
        if typing.TYPE_CHECKING:
            import a
        else:
            import b
        if not TYPE_CHECKING:
            import c
        else:
            import d
        if TYPE_CHECKING or DOCS:
            import e
        lazy import f
        try:
            import g
            def later():
                import h
        except ImportError:
            pass
        with suppress(ImportError):
            import i
        import_module(".j", __package__)
        import_module("..k", package="top.inner")
        import_module("no." + name)
        note = "import_module('no')"
        """)
    assert [(found.module, found.kind, found.optional) for found in facts.imports] == [
        ("a", "type", False),
        ("b", "import", False),
        ("c", "import", False),
        ("d", "type", False),
        ("e", "import", False),
        ("f", "dynamic", False),
        ("g", "import", True),
        ("h", "dynamic", False),
        ("i", "import", True),
        (".j", "dynamic", False),
        ("top.k", "dynamic", False),
    ]
    assert facts.error_line == 0


@pytest.mark.parametrize(
    "fault", ["x = f(1,", "x = 1)", "x = [1)", "x = 'open", 'x = """open', "<<<<<<< HEAD"], ids=str
)
def test_a_broken_file_keeps_its_imports_and_gives_the_line(fault):
    facts = facts_of(f"import before\n{fault}\nimport after{PADDING}")
    assert facts.error_line == 2
    assert [found.module for found in facts.imports] == ["before", "after"]
    assert WILDCARD in {declaration.name for declaration in facts.declarations}


@pytest.mark.parametrize("fault", ["x = = 1", "  indented = 1", "def f:"])
def test_other_errors_in_a_large_file_are_found_on_demand(fault):
    source = f"import before\n{fault}{PADDING}".encode()
    assert (extract(source, "py").error_line, check_syntax(source, "py")) == (UNCHECKED, 2)


@pytest.mark.parametrize(
    "text",
    [
        "print 'old'",
        "x = [*row for row in rows], {**row for row in rows}",
        "type Pair[T = int] = tuple[T, T]",
        "class Box[T: (int, str) = int, *Rest = *tuple[int]]: pass",
        "x = t'{name}'",
        'x = f"{row["#("]}"',
        "x = f'{\n1}'",
        "try: pass\nexcept KeyError, OSError, EOFError: pass",
    ],
)
def test_other_versions_of_python_are_not_errors(text):
    facts = facts_of(f"{text}\nimport after\n")
    assert (facts.error_line, [found.module for found in facts.imports]) == (0, ["after"])


def test_public_names_include_public_methods():
    facts = facts_of("def f(a): pass\nclass C:\n  def m(self): pass\n  def _hidden(self): pass\n")
    assert {found.qualified_name for found in facts.declarations if found.public} == {"f", "C", "C.m"}


def test_deep_nesting():
    blocks = "".join(f"{' ' * depth}if x:\n" for depth in range(2000)) + " " * 2000 + "import deep\n"
    facts = facts_of("x = " + "[" * 5000 + "]" * 5000 + "\n" + blocks)
    assert [(found.module, found.line) for found in facts.imports] == [("deep", 2002)]


def test_any_text_keeps_the_import_before_it():
    pieces = ["import", "from", "def", "class", "as", "a", "__all__", "if", *"()[]\"'\\\n\n\n  .,:;=*#\0é", '"""']
    chance = random.Random(1)
    for _ in range(500):
        text = "import first\n" + "".join(chance.choice(pieces) + chance.choice(["", " "]) for _ in range(30))
        assert extract(text.encode(), "py").imports[0].module == "first"
