"""A file's imports, in statements and in comments, and the local names that they bind."""

import re
from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from brownfield.languages.facts import EdgeKind, Import
from brownfield.languages.javascript.details import DEFAULT, FILE_PATH, MENTION, REQUIRE, LocalNames, is_builtin
from brownfield.languages.javascript.syntax import Script, field
from brownfield.languages.parsing import Lines, line_of, parts
from brownfield.patterns import regex

_TYPE_ONLY = regex(rb"(?:import|export)\s+type(?:of)?(?:\s*[{*]|\s+(?!from\s*['\"])[\w$])")
_TYPE_SPECIFIER = regex(rb"type(?:of)?\s+(?!as\s+[\w$]+\Z)")
_MEMBER = regex(rb"(?<![\w$])([\w$]++)\s*+\??\.(?=\s*([\w$]+))")
_DESTRUCTURED = regex(rb"\}\s*=\s*([\w$]++)(?![.(\[])")
_STATEMENT = regex(
    rb"^[ \t]*(?P<keyword>import|export)\b(?:[\w$\s,*]{0,200}?(?:\{[^{}'\"]*+\}\s*)?\bfrom)?"
    rb"\s*['\"](?P<module>[^'\"\n]+)['\"]",
    re.MULTILINE,
)

_REFERENCE = regex(rb"""///\s*<reference\s+(path|types)\s*=\s*['"]([^'"\n]+)['"]""")
_IMPORT_TAG = regex(rb"""@import\s([^'"@]{1,2000}?)\bfrom[\s*]*['"]([^'"\n]+)['"]""")
_IMPORT_TYPE = regex(rb"""import\(\s*['"]([^'"\n]+)['"]\s*\)(?:\.([\w$]+))?""")
_TAG_TYPE = regex(
    rb"@(?:type|typedef|param|arg|argument|returns?|prop|property|template|satisfies|extends|augments|implements"
    rb"|this|throws|yields|enum|const|constant)\s*\{(?:[^@]++|(?<=['\"])@)*+"
)
_LEADING_COMMENTS = regex(rb"(?:[\s;]++|(?://|#!)[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_NAMED = regex(rb"[{,][\s*]*([\w$]+)")


class Binding(NamedTuple):
    """What an imported local name stands for."""

    module: str
    original: str  # empty for the module as a whole
    position: int  # of its import


class Imports:
    """Collects a script's imports, and the local names that they bind."""

    def __init__(self, script: Script, found: list[Import]) -> None:
        self.bindings: dict[str, Binding] = {}
        self._script = script
        self._found = found

    def add(self, found: Import, bound: dict[str, str] | None = None) -> None:
        """Adds an import. `bound` maps local names to the names that they have in the module."""
        for local, original in (bound or {}).items():
            self.bindings.setdefault(local, Binding(found.module, original, len(self._found)))
        renamed = tuple((local, original) for local, original in (bound or {}).items() if local != original)
        self._found.append(replace(found, detail=LocalNames(renamed)) if renamed else found)

    def read_statement(self, statement: Node, kind: EdgeKind = "import") -> None:
        """Reads one `import` statement."""
        script = self._script
        source, form = field(statement, "source"), ""
        bound: dict[str, str] = {}
        specifiers: list[Node] = []
        for clause in statement.named_children:
            if clause.type == "import_require_clause":
                source, form = field(clause, "source"), REQUIRE
                bound[script.text(clause.children[0])] = ""
            elif clause.type == "import_clause":
                for part in clause.named_children:
                    if part.type == "identifier":
                        bound[script.text(part)] = DEFAULT
                    elif part.type == "namespace_import":
                        bound[script.text(part.children[-1])] = ""
                    elif part.type == "named_imports":
                        specifiers = parts(part)
        if source is None:
            return
        if self.is_for_types(statement, [] if bound else specifiers):
            kind = "type"
        bound.update((local, original) for original, local in self.renamings(specifiers))
        names = tuple(filter(None, bound.values()))
        self.add(Import(script.name(source), line_of(statement), kind, names, form), bound)

    def read_ambient_module(self, statement: Node) -> None:
        """Reads `declare module "x" {}`, which augments that module and may hold imports of its own."""
        module = statement.named_children[0] if statement.named_child_count else statement
        name, body = field(module, "name"), field(module, "body")
        if module.type != "module" or name is None or name.type != "string":
            return
        self.add(Import(self._script.name(name), line_of(statement), "type", form=MENTION))
        for inner in body.named_children if body else ():
            if inner.type in ("import_statement", "export_statement"):
                self.read_statement(inner, "type")

    def is_for_types(self, statement: Node, specifiers: list[Node]) -> bool:
        """Whether an `import` or `export` statement takes only types."""
        source = self._script.source
        return bool(_TYPE_ONLY.match(source, statement.start_byte)) or (
            bool(specifiers)
            and all(_TYPE_SPECIFIER.match(source, each.start_byte, each.end_byte) for each in specifiers)
        )

    def renamings(self, specifiers: list[Node]) -> list[tuple[str, str]]:
        """The name before and after `as` in each specifier: (a, b) for `a as b`, and (a, a) for `a`."""
        name = self._script.name
        return [
            (name(first), name(field(specifier, "alias") or first))
            for specifier in specifiers
            if (first := field(specifier, "name"))
        ]

    def destructured(self, pattern: Node) -> dict[str, str]:
        """The local names that an object pattern binds, with their keys: {b: a} for `{ a: b }`.

        A name with a default value is left out, as it need not exist.
        """
        script, bound = self._script, {}
        for part in pattern.named_children:
            key, value = field(part, "key"), field(part, "value")
            if part.type == "shorthand_property_identifier_pattern":
                bound[script.text(part)] = script.text(part)
            elif key and value and key.type != "computed_property_name" and value.type != "assignment_pattern":
                bound[script.text(value)] = script.name(key)
        return bound

    def salvage(self) -> None:
        """Finds the statements that a syntax error swallowed."""
        script, lines = self._script, Lines(self._script.source)
        known = {found.module for found in self._found if found.kind != "dynamic"}
        for match in _STATEMENT.finditer(script.source):
            module, start = match["module"].decode("utf-8", "replace"), match.start("keyword")
            if module not in known and script.is_code(start):
                kind: EdgeKind = "type" if _TYPE_ONLY.match(script.source, start) else "import"
                self.add(Import(module, lines.at(start), kind))

    def mark(self, positions: list[int], form: str) -> None:
        """Gives a form to those of these imports that are plain statements."""
        for position in positions:
            if self._found[position].kind == "import" and not self._found[position].form:
                self._found[position] = replace(self._found[position], form=form)

    def finish(self) -> tuple[Import, ...]:
        """The imports by line, each with the names that the file takes from it."""
        found = self._found
        for position, members in self._members_used().items():
            found[position] = replace(found[position], names=tuple(dict.fromkeys([*found[position].names, *members])))
        return tuple(sorted(found, key=lambda each: each.line))

    def _members_used(self) -> dict[int, dict[str, None]]:
        """What `tools.name` and `const { name } = tools` take from each module that is bound as a whole."""
        script = self._script
        wholes = {
            local.encode(): binding.position
            for local, binding in self.bindings.items()
            if not binding.original and not is_builtin(binding.module)
        }
        used: dict[int, dict[str, None]] = {position: {} for position in wholes.values()}
        if not wholes:
            return used
        for match in _MEMBER.finditer(script.source):
            if match[1] in wholes:
                members, name = used[wholes[match[1]]], match[2].decode()
                if name not in members and script.token_at(match.start()).type == "identifier":
                    members[name] = None
        for match in _DESTRUCTURED.finditer(script.source):
            if match[1] in wholes:
                pattern = script.bracketed_at(match.start())
                if pattern.type == "object_pattern":
                    used[wholes[match[1]]].update(dict.fromkeys(self.destructured(pattern).values()))
        return used


def read_comments(script: Script, imports: Imports) -> None:
    """Adds the imports in JSDoc comments and triple-slash references to `imports`."""
    source, lines = script.source, Lines(script.source)

    def add(offset: int, module: bytes, names: list[bytes], form: str = "") -> None:
        specifier, taken = module.decode("utf-8", "replace"), tuple(name.decode() for name in names if name)
        # A comment that names a missing module stops nothing from running.
        imports.add(Import(specifier, lines.at(offset), "type", taken, form, optional=not form))

    # A triple-slash reference counts only above the code.
    leading = _LEADING_COMMENTS.match(source)
    for match in _REFERENCE.finditer(source, 0, leading.end() if leading else 0):
        comment = script.token_at(match.start())
        if comment.type == "comment" and comment.start_byte == match.start():
            add(match.start(), match[2], [], FILE_PATH if match[1] == b"path" else "")
    for match in _IMPORT_TAG.finditer(source):
        if _jsdoc_end(script, match.start()) >= match.end():
            add(match.start(), match[2], _NAMED.findall(match[1]))
    if b"import(" in source:
        for tag in _TAG_TYPE.finditer(source):
            if b"import(" in tag[0]:
                end = min(tag.end(), _jsdoc_end(script, tag.start()))
                for match in _IMPORT_TYPE.finditer(source, tag.start(), end):
                    add(match.start(), match[1], [match[2]])


def _jsdoc_end(script: Script, offset: int) -> int:
    """Where the JSDoc comment around `offset` ends; 0 outside one."""
    comment = script.token_at(offset)
    is_jsdoc = comment.type == "comment" and script.source.startswith(b"/**", comment.start_byte)
    return comment.end_byte if is_jsdoc else 0
