"""Facts of a C or C++ file, from a lexical scan.

Macros make a grammar report errors in valid code and lose what follows them, and a scan is several times quicker.
"""

from collections.abc import Iterator

from brownfield.languages.c.details import DEFINITION, HEADER_EXTENSIONS, INCLUDES, PROTOTYPE, Included, scope_of
from brownfield.languages.c.headings import headings
from brownfield.languages.c.preprocessor import Preprocessed, preprocess
from brownfield.languages.c.scan import TopLevel, scan
from brownfield.languages.facts import Declaration, Facts, Reference
from brownfield.patterns import regex
from brownfield.text import decode

# A header with more macros than this is a generated table of registers or codes, not an interface to compare.
_MOST_MACROS = 2_000
_MAIN_FUNCTIONS = frozenset({"main", "wmain", "_tmain", "WinMain", "wWinMain", "DllMain", "app_main"})
_CPP = regex(r"::|namespace\s|class\s++\w")
# Matched against reversed code, where it starts with a literal that the engine finds quickly.
_REVERSED_CALL = regex(r"\(\s*+(\w++)(?!\.|>-)")
_ADDRESS = regex(r"&([A-Za-z_]\w*+)(?![.\[-])")
_CLASS_NAME = regex(r"[A-Z](?<!\w.)\w*+")
_REVERSED_QUALIFIER = regex(r"::(\w++)")
_TABLE_ENTRY = regex(r"(?<![\w.])[A-Za-z_][A-Z0-9_]*+[a-z]\w*+")


def extract(source: bytes, extension: str) -> Facts:
    """The includes, declarations and used names of one source file or header."""
    text = preprocess(decode(source))
    is_header = extension in HEADER_EXTENSIONS
    is_cpp = is_cpp_code(text.code, extension)
    found = scan(text.code, classes=is_cpp and is_header)
    declared = _header_declarations(text, found) if is_header else _implementation_declarations(found)
    used = _used_names(text, found, is_cpp=is_cpp, is_header=is_header)
    own = {} if is_header else _prototype_lines(text, found)
    has_main = any(item.defined and item.name in _MAIN_FUNCTIONS for item in found.items)
    return Facts(
        imports=tuple(text.includes),
        references=tuple(Reference(name, own.get(name, 0), PROTOTYPE if name in own else "") for name in sorted(used)),
        declarations=tuple(dict.fromkeys((*_preprocessor_declarations(text), *declared))),
        is_program=has_main,
        notes=tuple(headings(text.code)) if is_cpp else (),
        error_line=text.error_line or brace_error_line(text, found),
    )


def is_cpp_code(code: str, extension: str) -> bool:
    """Whether a file is C++. Of a `.h` file, only its code can tell."""
    return extension != "c" and (extension != "h" or bool(_CPP.search(code)))


def _preprocessor_declarations(text: Preprocessed) -> Iterator[Declaration]:
    for include in text.includes:
        yield Declaration(INCLUDES, public=False, detail=Included(include.module))
    for name, header in text.header_macros:
        yield Declaration(name, "macro", scope_of(name), public=False, detail=Included(header))


def _header_declarations(text: Preprocessed, found: TopLevel) -> Iterator[Declaration]:
    if len(text.macros) <= _MOST_MACROS:
        yield from (Declaration(name, "macro") for name in text.macros)
    for item in found.items:
        # A header's static functions are inline ones, which its includers call.
        if not item.hidden or (item.defined and "::" not in item.name):
            linked = item.kind != "type" and not item.defined and "::" not in item.name
            owner, _, name = item.name.rpartition("::")
            scope = scope_of(name) if linked else None
            yield Declaration(name, item.kind, scope, owner=owner, separator="::")


def _implementation_declarations(found: TopLevel) -> Iterator[Declaration]:
    for item in found.items:
        if item.defined and not item.hidden and item.name not in _MAIN_FUNCTIONS:
            # `a::b` is a method of the class `a`, or the function `b` of a namespace, which is in lower case.
            *owners, name = item.name.split("::")
            yield from (Declaration(owner, DEFINITION, scope_of(owner)) for owner in owners[-1:] if owner)
            if not owners or owners[-1].islower():
                yield Declaration(name, DEFINITION, scope_of(name))


def _prototype_lines(text: Preprocessed, found: TopLevel) -> dict[str, int]:
    lines, line, counted = {}, 1, 0
    for item in found.items:
        if not item.defined and not item.hidden and item.kind != "type":
            lines[item.name] = line = line + text.code.count("\n", counted, item.end)
            counted = item.end
    return lines


def _used_names(text: Preprocessed, found: TopLevel, *, is_cpp: bool, is_header: bool) -> set[str]:
    """What the file may take from the linker: functions that it calls or lists, addresses, and classes."""
    code = " ".join([text.code, *text.macro_bodies])
    backwards = code[::-1]
    reversed_names = set(_REVERSED_CALL.findall(backwards))
    names = {*_ADDRESS.findall(code), *_TABLE_ENTRY.findall(" ".join(found.tables))}
    if is_cpp:
        reversed_names.update(_REVERSED_QUALIFIER.findall(backwards))
        names.update(_CLASS_NAME.findall(code))
    names.update(name[::-1] for name in reversed_names)
    names.update(item.name for item in found.items if item.kind == "variable" and not item.defined)
    own = {item.name for item in found.items if item.defined or is_header}
    return names - own - text.macros.keys() - {"if", "for", "while", "switch", "return", "sizeof"}


def brace_error_line(text: Preprocessed, found: TopLevel) -> int:
    """The line of an unmatched brace, or 0 if a macro or a conditional branch may hold its partner."""
    if found.unmatched_brace is None or text.hides_braces:
        return 0
    return text.code.count("\n", 0, found.unmatched_brace) + 1
