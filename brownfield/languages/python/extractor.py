"""Python's facts. A lexical scan finds the statements that matter, and only those are parsed."""

import re

from brownfield.languages.facts import UNCHECKED, WILDCARD, Facts, Import
from brownfield.languages.python import syntax
from brownfield.languages.python.classes import Classes
from brownfield.languages.python.declarations import TopLevelNames
from brownfield.languages.python.imports import IMPORT_STATEMENT, LocalImport, SideEffects, called_imports, clauses
from brownfield.languages.python.references import attribute_references, free_names
from brownfield.languages.python.scan import Scan, word
from brownfield.languages.python.statements import Context, statements
from brownfield.languages.python.strings import SETTING, added_paths, loaded_strings, naming_strings, setting_strings
from brownfield.languages.wiring.notes import Note
from brownfield.patterns import regex

# Checking the syntax of a file this small costs next to nothing.
_SMALL_FILE = 1024
_MAIN_GUARD = regex(rb"""if[\s(]++(?:__name__\s*+==\s*+["']__main__|["']__main__["']\s*+==)""")
# A statement that calls something for its effect, or alters something that it did not make.
_EFFECT = regex(rb"(?!__|logg(?:ing\.getLogger|er\.addHandler))\w++(?:\(|[.\[])")


def extract(source: bytes, extension: str) -> Facts:
    """The facts of a Python file. Only a small file, or one that looks broken, has its syntax checked."""
    scan = Scan(b"\n" + source)
    error_line = check_syntax(source, extension) if scan.odd or len(source) <= _SMALL_FILE else UNCHECKED
    if scan.odd and not error_line:
        # An f-string that holds its own kind of quote, most likely.
        scan = Scan(scan.source, syntax.text_spans(scan.source))
    return read(scan, error_line)


def check_syntax(source: bytes, extension: str) -> int:
    """The line of the first syntax error, or 0, for a file whose facts say UNCHECKED."""
    return syntax.error_line(source)


def read(scan: Scan, error_line: int) -> Facts:
    """The facts of a file that has been scanned."""
    reader = _Reader(scan)
    for statement in statements(scan):
        reader.take(*statement)
    imports = (*reader.imports, *loaded_strings(scan))
    declarations = (*reader.namespace.declarations(broken=error_line > 0), *added_paths(scan))
    references = list(attribute_references(scan, reader.modules, reader.import_spans)) if reader.modules else []
    if any(WILDCARD in found.names for found in imports):
        references += free_names(scan, {each.name for each in declarations if not each.owner}, reader.import_spans)
    notes = (
        *reader.notes,
        *reader.classes.notes(),
        *naming_strings(scan),
        *([SideEffects()] if reader.has_effects else []),
    )
    return Facts(
        imports, tuple(references), declarations, error_line=error_line, is_program=reader.is_script, notes=notes
    )


class _Reader:
    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.namespace = TopLevelNames(scan)
        self.classes = Classes(scan)
        self.notes: list[Note] = []
        self.has_effects = False
        self.imports: list[Import] = []
        self.import_spans: list[tuple[int, int]] = []
        self.modules: dict[bytes, tuple[str, str, bool]] = {}
        self.is_script = scan.source.startswith(b"\n#!")

    def take(self, keyword: bytes, start: int, end: int, context: Context) -> None:
        """Reads one statement."""
        scan = self.scan
        if keyword in (b"def", b"class"):
            if not context.in_function:
                self.namespace.define(keyword, start, end, context)
                self.classes.define(keyword, start, end, context.owner)
            return
        if scan.code.find(b"import", start, end) >= 0:
            if opening := IMPORT_STATEMENT.match(scan.code, start, end):
                self._take_import(opening, end, context)
                return
            self.imports += called_imports(scan, start, end, context.guarded)
        if context.in_function:
            return
        if setting := SETTING.match(scan.code, start, end):
            self.imports += setting_strings(scan, word(setting[1]), start, end)
        if context.owner:
            self.classes.member(start, end, context.owner)
        else:
            self.namespace.bind(keyword, start, end)
            self.has_effects = self.has_effects or bool(not keyword and _EFFECT.match(scan.code, start, end))
            self.is_script = self.is_script or bool(keyword and _MAIN_GUARD.match(scan.source, start))

    def _take_import(self, opening: re.Match[bytes], end: int, context: Context) -> None:
        start = opening.end()
        found = clauses(b" ".join(self.scan.code[start:end].split()))
        kind = "dynamic" if opening[1] and context.kind == "import" else context.kind
        line = self.scan.line_at(start)
        self.import_spans.append((start, end))
        if not context.owner:
            self.namespace.import_spans.append((start, end))
        for clause in found:
            self.imports.append(Import(clause.module, line, kind, clause.names, optional=context.guarded))
            for local, module, original, is_explicit in clause.bindings():
                if not context.owner:
                    self.namespace.bind_import(local, module, original, is_explicit=is_explicit)
                elif context.in_function:
                    self.notes.append(LocalImport(local, module, original))
                # A capital marks a class or a constant, whose attributes lead to no other file.
                if not original[:1].isupper():
                    self.modules.setdefault(local.encode(), (module, original, context.guarded))
