"""A Rust file's facts."""

from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from brownfield.languages.facts import WILDCARD, Declaration, EdgeKind, Facts, Import, Reference
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import Syntax
from brownfield.languages.parsing import Lines, first_error_line, line_of, parse_around_gaps
from brownfield.languages.rust.declarations import declarations_of, declare
from brownfield.languages.rust.details import OPAQUE, STANDARD_CRATES, ItemOptions, qualified, rule_import_index
from brownfield.languages.rust.headings import headings_of
from brownfield.languages.rust.items import (
    LONGEST_MODULE,
    TEST,
    RustItem,
    body_of,
    expansions,
    items_of,
    name_of,
    test_ranges,
)
from brownfield.languages.rust.paths import Leaf, PathScan, scan
from brownfield.languages.rust.ranges import Brackets, Nested
from brownfield.patterns import regex

# Valid Rust that the grammar misreads.
_GAPS = rb"""(?P<blank>\bsafe(?=\s++(?:fn|static)\b) | \bunsafe(?=\s++extern\b[^{};()]{0,20}\{)
        | \bauto(?=\s++trait\b) | (?<=dyn[ ])'\w++[ ]\+ | \$(?=[ ]?[)\]]) | \#\[expect\([\w:, ]*+\)\]
        # All but the last attribute of a parameter.
        | \#\[[^][\n]{0,200}+\](?=(?:\s*+\#\[[^][\n]{0,200}+\]){1,8}\s*+(?:mut[ ])?(?:\w++|\([\w, ]*+\)):[ ]))
    | \b(?:str|char|bool|try|[iuf](?:8|16|32|64|128|size))(?=!\s*+[(\[{]) | (?<=&)raw(?!\s++(?:const|mut)\b)\b | ~"""

_SYNTAX = Syntax("rust", "rust:", "::", further_parts=0, normalise=lambda name: name.removeprefix("r#"))
# Not part of a path, and no macro, label or method.
_BARE = regex(rb"(?<!::)(?<!['$])(?<![^.]\.)[\w\#\x80-\xff]++(?!::(?!<)|!(?!=))")
# Inside a macro nothing marks a local, so a name in lower case counts only where it is called.
_BARE_TOKEN = regex(rb"(?<!fn )(?:[A-Z]\w*+(?!:)|\w++(?:\(|::<))")


def parse_file(source: bytes) -> Node:
    """The syntax tree of a Rust file."""
    return parse_around_gaps("rust", source, _GAPS)


def extract(source: bytes, extension: str) -> Facts:
    """The facts of a Rust file."""
    root = parse_file(source)
    items = list(items_of(root, source))
    reader = _Reader(root, source, items)
    declarations = [*reader.declarations, *([Declaration(OPAQUE, "broken", public=False)] if root.has_error else [])]
    return Facts(
        imports=tuple(reader.imports),
        references=tuple(reader.references()),
        declarations=tuple(dict.fromkeys(declarations)),
        holds_tests=any(map(_holds_tests, items)),
        notes=tuple(headings_of(items, source)),
        error_line=first_error_line(root),
    )


def test_line_ranges(source: bytes) -> list[tuple[int, int]]:
    """The first and last line, from 1, of each outermost item that is a test or is compiled only for tests."""
    ranges: list[tuple[int, int]] = []
    tests = (item for item in items_of(parse_file(source), source) if item.in_tests)
    for first, last in sorted((line_of(item.top), item.last.end_point[0] + 1) for item in tests):
        if not ranges or last > ranges[-1][1]:
            ranges.append((first, last))
    return ranges


def _holds_tests(item: RustItem) -> bool:
    if item.keyword == "mod":
        return "test" in item.name and item.in_tests and body_of(item.last) is not None
    return item.keyword == "fn" and bool(item.attributes and TEST.search(item.attributes))


class _Reader:
    def __init__(self, root: Node, source: bytes, items: list[RustItem]) -> None:
        self._root, self._source = root, source
        self._scan = scan(source, Brackets(root))
        self._line = Lines(source).at
        self._modules = Nested(self._module_ranges(self._scan))
        self._tests = Nested((start, end, True) for start, end in test_ranges(items, source))
        self.imports: list[Import] = []
        self.declarations: list[Declaration] = []
        self._rules: dict[int, str] = {}  # where a rule's right side starts: its macro
        for item in items:
            self._read_item(item)
        self._aliases = self._read_uses({item.keyword_offset: item for item in items if item.keyword == "use"})

    def references(self) -> Iterator[Reference]:
        """The first use of each path, macro and attribute, and of bare names where a glob may supply them."""
        first_uses: dict[tuple[bytes | str, str, str | None, bool | None], int] = {}
        for offset, path, form in self._scan.names:
            name = self._without_alias(name_of(path), offset) if self._aliases else path
            first_uses.setdefault((name, form, self._modules.innermost(offset), self._tests.innermost(offset)), offset)
        for (name, form, module, in_tests), offset in first_uses.items():
            name = name if isinstance(name, str) else name_of(name)
            if name.partition("::")[0] != "Self":
                yield Reference(name, self._line(offset), form, module or "", bool(in_tests))
        if self._may_glob_other_files():
            bound = {each.qualified_name for each in self.declarations if each.kind != "module"}
            for reference in _bare_names(self._root, self._source, self._tests):
                if qualified(reference.scope, reference.name) not in bound and reference.name not in self._aliases:
                    yield reference

    def _read_item(self, item: RustItem) -> None:
        declarations = list(declarations_of(item, self._source))
        self.declarations += declarations
        if item.keyword == "macro_rules":
            self._rules.update({body.start_byte: item.name for body in expansions(item.last) if body})
        if item.keyword not in ("mod", "crate", "!") or not declarations:
            return
        line, form = line_of(item.first), declarations[0].kind
        if form == "module":
            self.imports.append(Import(item.name, line, "reference", (), form, "", item.module, item.in_tests))
        elif form in ("crate", "include"):
            named = item.name if form == "crate" else declarations[0].detail_as(ItemOptions).path
            self.imports.append(Import(named, line, form=form, scope=item.module, in_tests=item.in_tests))

    def _read_uses(self, items: dict[int, RustItem]) -> dict[str, Nested[str]]:
        """Returns what each name that a block imports stands for."""
        aliases: dict[str, list[tuple[int, int, str]]] = {}
        brackets = Brackets(self._root)
        for offset, leaves in self._scan.uses:
            item, module = items.get(offset), self._modules.innermost(offset) or ""
            in_tests = bool(self._tests.innermost(offset))
            # Tests may import whatever imports their file, which is no cycle in the program.
            kind: EdgeKind = "reference" if in_tests else "import" if item else "dynamic"
            form, line = "use" if item else "block", self._line(offset)
            for leaf in leaves:
                self.imports.append(Import(leaf.path, line, kind, (), form, leaf.name, module, in_tests))
            if item:
                self.declarations += [declare(item, leaf.name, "use", origin=leaf.path) for leaf in _binding(leaves)]
            elif leaves:
                start, end = brackets.around(offset)
                for leaf in _binding(leaves):
                    aliases.setdefault(leaf.name, []).append((start, end, leaf.path))
                    if start in self._rules:
                        macro, index = f"{self._rules[start]}!", rule_import_index(leaf.name)
                        self.declarations.append(Declaration(macro, "rule", index, leaf.path, public=False))
        return {name: Nested(ranges) for name, ranges in aliases.items()}

    def _without_alias(self, path: str, offset: int) -> str:
        head, separator, rest = path.partition("::")
        meaning = self._aliases[head].innermost(offset) if head in self._aliases else None
        return meaning + separator + rest if meaning else path

    def _may_glob_other_files(self) -> bool:
        return any(
            entry.form == "include"
            or (
                entry.alias == WILDCARD
                and entry.module.partition("::")[0] not in STANDARD_CRATES
                and not (entry.scope and entry.module == "super")
            )
            for entry in self.imports
        )

    def _module_ranges(self, found: PathScan) -> Iterator[tuple[int, int, str]]:
        opened: list[tuple[int, str]] = []
        brackets = Brackets(self._root)
        for offset, name in found.modules:
            while opened and opened[-1][0] <= offset:
                opened.pop()
            outer = opened[-1][1] if opened else ""
            if len(outer) < LONGEST_MODULE:
                opened.append((brackets.around(offset)[1], qualified(outer, name)))
                yield offset, *opened[-1]


def _binding(leaves: list[Leaf]) -> list[Leaf]:
    return [leaf for leaf in leaves if leaf.name != "_"]


def _bare_names(root: Node, source: bytes, tests: Nested[bool]) -> list[Reference]:
    """The unqualified names that a file uses. Only a glob import can bring one from another file."""
    structure = FileStructure(_SYNTAX, source, root)
    found = structure.captures
    in_macros = {node.start_byte for node in found.get("token", ()) if not _BARE_TOKEN.match(source, node.start_byte)}
    names = [
        node
        for node in found.get("reference.item", ())
        if (start := node.start_byte) not in in_macros and _BARE.match(source, start)
    ]
    found["reference.item"] = [node for node in names if not tests.innermost(node.start_byte)]
    references = structure.references()
    found["reference.item"] = [node for node in names if tests.innermost(node.start_byte)]
    return references + [replace(reference, in_tests=True) for reference in structure.references()]
