"""Imports that are written as calls.

A query for them would visit every node. Searching the text and confirming each hit in the tree finds the same calls
in a fraction of the time.
"""

import re
from collections.abc import Iterator

from brownfield.languages.facts import EdgeKind, Import, Reference
from brownfield.languages.javascript.details import DEFAULT, GLOB, MENTION, REQUIRE, URL, GlobPatterns
from brownfield.languages.javascript.imports import Imports
from brownfield.languages.javascript.syntax import Script, Step, field
from brownfield.languages.parsing import Lines
from brownfield.patterns import regex

_GAP = rb"(?:\s++|/\*(?s:.){0,400}?\*/|//[^\n]{0,400}+)*+"
_LITERAL = rb"""(?P<literal>'[^'\n]*+'|"[^"\n]*+"|`(?:[^`$\n]|\$(?!\{))*+`)"""
_ARGUMENT = regex(_GAP + rb"\(" + _GAP + _LITERAL + _GAP + rb"[,)]")
_TYPE_ARGUMENTS = rb"(?:<[^\n;]{0,200}?>)?"
# One pattern for each word, since a search that starts with a fixed word is many times faster.
_CALLEES = {
    "require": regex(rb"require(?=\s*[(/])"),
    "import": regex(rb"import(?:\.(?:defer|source))?(?=\s*[(/])"),
    "resolve": regex(rb"require\.resolve(?=\()"),
    "url": regex(rb"URL(?=\([^()\n]{0,400},\s*import\.meta\.url|\(\n[^()]{0,400},\s*import\.meta\.url)"),
    "vitest": regex(rb"vi\.(?:mock|doMock|importActual|importMock)" + _TYPE_ARGUMENTS + rb"(?=\()"),
    "jest": regex(rb"jest\.(?:mock|doMock|requireActual|requireMock)" + _TYPE_ARGUMENTS + rb"(?=\()"),
    "context": regex(rb"require\.context(?=\()"),
    "glob": regex(rb"import\.meta\.glob" + _TYPE_ARGUMENTS + rb"(?=\()"),
}
_MENTIONS: dict[str, tuple[EdgeKind, str]] = {
    "resolve": ("convention", MENTION),
    "url": ("dynamic", URL),
    "vitest": ("dynamic", MENTION),
    "jest": ("dynamic", MENTION),
}
_PATTERNS = regex(rb"""\(\s*(\[[^\]]{0,4000}\]|'[^'\n]*'|"[^"\n]*")""")
_CONTEXT = regex(rb"""\(\s*+['"](\.[^'"\n]*+)['"](?:\s*+,\s*+(true|false))?(?:\s*+,\s*+/([^\n]*?)\$/)?""")
_CONTEXT_ENDING = regex(r"((?:\\\.\w++)*+)(?:\\\.\((?:\?:)?([\w|]++)\))?$")
_TEMPLATE = regex(rb"\(" + _GAP + rb"`(\.[./]*+[\w-][^`$\n]*+\$\{[^`\n]*+)`")
_COMPOSABLE = regex(rb"use[A-Z]\w{0,80}+(?=[(<])")
_WRAPPERS = frozenset({"await_expression", "parenthesized_expression", "as_expression", "non_null_expression"})
_PROMISE_METHODS = ("then", "catch", "finally")
# What holds an `import()` that is a type, besides the nodes whose own type says so.
_TYPE_HOLDERS = frozenset({"constraint", "implements_clause", "extends_type_clause", "opting_type_annotation"})
_NAME_PARTS = frozenset({"call_expression", "member_expression", "nested_identifier", "identifier", "import"})


def read_calls(script: Script, imports: Imports) -> None:
    """Adds each `require()`, `import()`, mock, `new URL()` and glob that has a literal argument to `imports`."""
    lines = Lines(script.source)
    for start, end, callee in sorted(_hits(script.source)):
        steps = script.descent.to(start)
        if steps[-1].node.start_byte != start or steps[-1].type not in ("identifier", "import", "type_identifier"):
            continue
        if callee == "glob":
            imports.add(Import("", lines.at(start), "convention", form=GLOB, detail=_glob_patterns(script.source, end)))
        elif patterns := _folder_patterns(script.source, end, callee):
            imports.add(Import("", lines.at(start), "convention", form=GLOB, detail=GlobPatterns(patterns)))
        elif callee != "context" and (argument := _ARGUMENT.match(script.source, end)):
            module, line = argument["literal"][1:-1].decode("utf-8", "replace"), lines.at(start)
            if callee in _MENTIONS:
                kind, form = _MENTIONS[callee]
                imports.add(Import(module, line, kind, form=form))
            else:
                _add_load(script, imports, steps, Import(module, line, form=REQUIRE if callee == "require" else ""))


def composables_called(script: Script) -> Iterator[Reference]:
    """The first call of each `useSomething`."""
    lines, seen = Lines(script.source), set()
    for match in _COMPOSABLE.finditer(script.source):
        if match[0] not in seen:
            token = script.token_at(match.start())
            if token.type == "identifier" and token.start_byte == match.start():
                seen.add(match[0])
                yield Reference(match[0].decode(), lines.at(match.start()), "call")


def _hits(source: bytes) -> Iterator[tuple[int, int, str]]:
    for callee, pattern in _CALLEES.items():
        for match in pattern.finditer(source):
            yield match.start(), match.end(), callee


def _add_load(script: Script, imports: Imports, steps: list[Step], call: Import) -> None:
    kind: EdgeKind = "dynamic" if steps[-1].in_function or call.form != REQUIRE else "import"
    if call.form != REQUIRE and _is_type(script, steps):
        kind = "type"
    # Out of the callee and its call, which are one name where the call was rewritten.
    at = len(steps) - (4 if steps[-1].type == "import" else 3 if call.form == REQUIRE else 2)
    while at > 0 and steps[at].type in _WRAPPERS:
        at -= 1
    holder = steps[max(at, 0)]
    bound, member = {}, ""
    if holder.type in ("member_expression", "nested_type_identifier"):
        member = script.text(holder.node.children[-1])
        holder = steps[max(at - 1, 0)]
    guarded = steps[-1].in_try or member == "catch"
    if call.form != REQUIRE and member in _PROMISE_METHODS:
        guarded = guarded or any(_is_catch(script, step) for step in steps[-10:])
        member = ""
    elif holder.type == "variable_declarator" and (target := field(holder.node, "name")):
        if target.type == "identifier":
            bound = {script.text(target): member}
        elif target.type == "object_pattern" and not member:
            bound = imports.destructured(target)
    names = [member] if member else [name for name in bound.values() if name]
    if call.form == REQUIRE and not names:
        names = [DEFAULT]
    imports.add(Import(call.module, call.line, kind, tuple(names), call.form, optional=guarded), bound)


def _is_catch(script: Script, step: Step) -> bool:
    return step.type == "member_expression" and script.text(step.node.children[-1]) == "catch"


def _is_type(script: Script, steps: list[Step]) -> bool:
    """Whether the `import()` at the end of `steps` stands in a type."""
    if script.grammar == "javascript":
        return False
    outer = next((step for step in reversed(steps[-12:]) if step.type not in _NAME_PARTS), steps[0])
    if outer.type == "unary_expression":
        # `load<typeof import("x")>(...)` is read as two comparisons.
        return outer.node.children[0].type == "typeof"
    if outer.type in ("as_expression", "satisfies_expression"):
        return outer.node.children[0].end_byte <= steps[-1].node.start_byte
    return "type" in outer.type.split("_") or outer.type in _TYPE_HOLDERS


def _glob_patterns(source: bytes, offset: int) -> GlobPatterns:
    argument = _PATTERNS.match(source, offset)
    literals = re.findall(_LITERAL, argument[1]) if argument else ()
    return GlobPatterns(tuple(text[1:-1].decode("utf-8", "replace") for text in literals))


def _folder_patterns(source: bytes, offset: int, callee: str) -> tuple[str, ...]:
    """What a bundler takes in for `require.context()`, and for the import of a template literal."""
    if callee == "context" and (call := _CONTEXT.match(source, offset)):
        folder, expression = (each.decode("utf-8", "replace") for each in (call[1], call[3] or b""))
        ending = _CONTEXT_ENDING.search(expression[-100:])
        start = ending[1].replace("\\", "") if ending else ""
        endings = [f"{start}.{each}" for each in ending[2].split("|")] if ending and ending[2] else [start]
        return tuple(f"{folder.rstrip('/')}/{'' if call[2] == b'false' else '**/'}*{each}" for each in endings)
    if callee in ("import", "require") and (call := _TEMPLATE.match(source, offset)):
        glob = re.sub(r"\$\{[^{}]*+\}", "*", call[1].decode("utf-8", "replace"))
        return (glob if "." in glob.rpartition("/")[2] else f"{glob}.*",)
    return ()
