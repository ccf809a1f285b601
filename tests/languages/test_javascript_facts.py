"""What is read from one JavaScript or TypeScript file."""

import random

import pytest
from tree_sitter import Query, QueryCursor

from brownfield.languages.javascript.extractor import extract
from brownfield.languages.parsing import language, line_of, parse, parts, text_of


def imports(code, extension="ts"):
    return [(each.module, each.kind) for each in extract(code.encode(), extension).imports]


def declarations(code, extension="ts"):
    return {each.qualified_name: each for each in extract(code.encode(), extension).declarations if each.public}


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ('import a, { type B } from "x"', "import"),
        ('import type from "x"', "import"),
        ('import { type as as } from "x"', "import"),
        ('import {} from "x"', "import"),
        ('import type A from "x"', "type"),
        ('import { type A, type B as C } from "x"', "type"),
        ('export { type A } from "x"', "type"),
        ('import type a = require("x")', "type"),
        ('let a: import("x").A', "type"),
        ('const a = b as import("x").A', "type"),
        ('mock<typeof import("x")>("y")', "type"),
        ('declare module "x" { interface A {} }', "type"),
        ('/** @param {import("x").A} a */', "type"),
        ('/** @import { A } from "x" */', "type"),
        ('const a = (await import("x")) as B', "dynamic"),
        ('const a = import("x") as B', "dynamic"),
        ('if (a) require("x")', "import"),
        ('const a = () => require("x")', "dynamic"),
        ('new Worker(new URL("x", import.meta.url))', "dynamic"),
        ('vi.mock("x", () => ({}))', "dynamic"),
        ('use(require.resolve("x"))', "convention"),
    ],
)
def test_kinds(code, kind):
    assert imports(code) == [("x", kind)]


def test_only_the_types_of_jsdoc_import():
    code = """
        /** Call import("prose").
         * @type {import("@scope/x").A}
         * @example import("example") */
        // @type {import("plain")}
        const a = '/// <reference path="text" />';
        /// <reference path="late" />
    """
    assert imports(code, "js") == [("@scope/x", "type")]


@pytest.mark.parametrize(
    ("extension", "code", "kind"),
    [
        ("ts", 'export type * from "x"', "type"),
        ("ts", 'export type * as a from "x"', "type"),
        ("ts", 'import defer * as a from "x"', "import"),
        ("js", 'import source a from "x"', "import"),
        ("js", 'import.defer("x")', "dynamic"),
        ("ts", 'f<typeof import("x")>()', "type"),
        ("ts", 'type A = import("x").B<C>[]', "type"),
        ("ts", 'export { a } from "x" with { type: "json" }', "import"),
        ("js", 'import a from "x" assert { type: "json" }', "import"),
        ("ts", 'export import a = require("x")', "import"),
        ("ts", "class A<in out T, /** b */ out U> { static accessor a = 1 }", None),
        ("ts", "interface A {\n  a: 1\n  in2?: 1\n  abstract: 2\n  (): A // b\n  /** c */\n  <T>(a: T): T\n}", None),
        ("ts", "for (using a of b) { const [using] = a; if (using) f(using) }", None),
        ("ts", "type A<T> = `\\0${T}\\``", None),
        ("ts", "f<<T extends 1>(a: T) => T>()", None),
        ("ts", "export default function (a: 1): 2", None),
        ("ts", "type A = { [K in keyof readonly any[]]?: 1 }", None),
        ("js", "const f = () => {\n  }\n\n  [...a].map(f)", None),
        ("jsx", '<a class="b" for="c" href="?a=1&b=2">R&D</a>', None),
        ("tsx", "a && <p title='a & b'>Tom & Jerry's, <i>&&</i> {a & b} &amp; & more</p>", None),
        ("tsx", "const A = styled.p<{ $on?: boolean }>`a: ${b};`", None),
        ("ts", "styled(A)<\n  Pick<B, 'c'> & {\n  d: { e: 1 };\n}\n>``", None),
        ("tsx", 'f<{ a: 1 }>(); import("x"); styled.p<{ b: 1; c?: 2 }>``', "dynamic"),
        ("js", "<p>\n  Terms &\n  Conditions\n</p>", None),
        ("js", '// @flow\nimport type { A } from "x"\ntype B = {| a: ?A |}', "type"),
    ],
)
def test_valid_syntax_that_the_grammar_lacks(extension, code, kind):
    code += '\nimport "after"'
    assert imports(code, extension) == [("x", kind)] * bool(kind) + [("after", "import")]
    assert extract(code.encode(), extension).error_line == 0


def test_a_real_error_is_flagged_and_keeps_the_imports():
    code = 'export type * from "a"\nconst = = 1\nfunction f( {{\nimport { b } from "b"\nexport * from "c"\n'
    assert extract(code.encode(), "ts").error_line == 2
    assert [module for module, _ in imports(code)] == ["a", "b", "c"]


def test_a_component_keeps_its_line_numbers():
    facts = extract(b'<template>\n  <p />\n</template>\n<script lang="ts">\nimport type A from "a"\n</script>\n', "vue")
    assert [(each.line, each.kind) for each in facts.imports] == [(5, "type")]


CALLS = "(call_expression function: [(import) (identifier)] @callee arguments: (arguments) @arguments)"
FRAGMENTS = [
    "require('M')", 'import("M")', "require (`M`)", "import(/* c */ 'M')", "import(\n// c\n'M', {})", "a.require('M')",
    "_require('M')", "required('M')", "require('M' + a)", "require(a, 'M')", "\"require('M')\"", "/import('M')/",
    "`import('M')`", "0 /* require('M') */", "<p>require('M')</p>", "require(`M${a}`)",
]  # fmt: skip
HOLDERS = ["X", "f(X)", "[X]", "() => X", "`a${X}`", "({ a: X })", "<p a={X} />", "class { m() { X } }", "a ? X : b"]


@pytest.mark.parametrize("statements", [60, 700])
def test_searching_for_calls_finds_what_a_query_of_the_whole_tree_does(statements):
    chance, lines = random.Random(statements), []
    for number in range(statements):
        code = chance.choice(FRAGMENTS).replace("M", f"m{number}")
        for holder in chance.choices(HOLDERS, k=3):
            code = holder.replace("X", code)
        lines.append(f"a = {code};")
    source = "\n".join(lines).encode()
    matches = QueryCursor(Query(language("javascript"), CALLS)).matches(parse("javascript", source))
    expected = set()
    for _, found in matches:
        callee, module = found["callee"][0], parts(found["arguments"][0])[0]
        is_literal = module.type in ("string", "template_string") and "${" not in text_of(module)
        if is_literal and text_of(callee) in ("import", "require"):
            expected.add((text_of(module)[1:-1], line_of(callee)))
    assert expected
    assert {(each.module, each.line) for each in extract(source, "js").imports} == expected


def test_deep_nesting():
    code = "function f() { require('a');" * 5000 + "}" * 5000 + "export const " + "[" * 5000 + "b" + "]" * 5000 + "= c"
    facts = extract(code.encode(), "js")
    assert (len(facts.imports), [each.name for each in facts.declarations]) == (5000, ["b"])


def test_exported_names():
    code = """
        export const a = 1, { b, c: [d], e = 1, ...f } = g
        export declare function h(): void
        export namespace I.J {}
        class K { m() {} private n() {} #o = 1 }
        const hidden = 1
        export { K as L }
        export default hidden
    """
    assert set(declarations(code)) == {"a", "b", "d", "e", "f", "h", "I", "L", "L.m", "default"}
