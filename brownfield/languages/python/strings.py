"""Strings that name other code: dotted paths, file names, and folders added to `sys.path`."""

import sys
from collections.abc import Iterator
from itertools import islice

from brownfield.languages.facts import Declaration, Import
from brownfield.languages.python.details import ADDED_PATH, SETTINGS_MODULE, SettingValue, SysPathEntry
from brownfield.languages.python.scan import NAME, Scan, word
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import with_format_holes
from brownfield.patterns import regex

SETTING = regex(rb"([A-Z][A-Z0-9_]++|handler[0-9]{3}|default_app_config|pytest_plugins)\s*+[=:+.\[]")

_PATH_CALL = regex(rb"sys(?:\.path(?:\.(?:insert|append|extend)\(|\[0?:0\]| \+=)|path_prepend\()")
_REST_OF_STATEMENT = regex(rb"(?:[^()\n]|\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\))*+\))*+")
_VARIABLE = regex(rb"(?<![\w.])%s(?![.(])" % NAME)
_MOST_PATH_CALLS = 20
_DOTTED = regex(r"[^\W\d]\w*+(?:\.[^\W\d]\w*+)++")
_LOADERS = {
    b"include(": regex(rb"""include\([\s(]*+r?["']([\w.]++)["']"""),
    b"import_string(": regex(rb"""import_string\(\s*+["']([\w.]++)["']"""),
    b"config_from_object(": regex(rb"""config_from_object\(\s*+["']([\w.]++)["']"""),
    b".from_object(": regex(rb"""\.from_object\(\s*+["']([\w.]++)["']"""),
    b"environ": regex(
        rb"""environ(?:\.setdefault\(|\[)\s*+["']DJANGO_SETTINGS_MODULE["'][\s,\]=]++["']([\w.]++)["']"""
    ),
}
_NAMING = regex(rb"""["'][\w/{%][\w/{}%@-]*+[.:][\w./{}%:@-]++["']""")
_DOTTED_PATH = regex(r"[^\W\d]\w*+(?:[.:][^\W\d]\w*+)++")
_FILE_NAME = regex(r"[^:]*\w[^:]*\.(?:html?|jinja2?|j2|tpl|mako|mjml|txt|xml|md|js|css|scss|sql|json|ya?ml)")
# What comes before a string that is only a label, such as a logger's name, or that is compared and not loaded.
_LABELLING = regex(
    rb"(?:(?:[lL]ogger|Logs|with|signal|url_for|reverse|has_perm|\.get|\.task|_task)\(|(?:logger|(?<!import_)(?<!module_)name)=|[=!]=|\bin)\s*+\Z"
)
_KEY = regex(rb"(?i)(?:label|(?<!module_)(?<!import_)name|namespace|key|prefix|id|logger)\s*+=\s*+\Z")
_PATCHING = regex(rb"(?:patch|patch\.dict|patch\.multiple|setattr|delattr)\(\s*+\Z")
_CONTEXT = 48  # how many bytes before a string tell what it is for


class DottedPath(Ask, frozen=True):
    """A string such as `shop.tasks.send` or `shop.main:app`, which may name a module or something in one."""

    name: str
    is_patched: bool = False  # a test replaces it in the module that is named, and uses nothing behind it
    is_key: bool = False  # it is a key or a label, so a module that has the same name is not meant


class FileName(Ask, frozen=True):
    """A string that may name a template or a static file."""

    name: str  # with a HOLE for each part that is filled in


def naming_strings(scan: Scan) -> Iterator[Ask]:
    """The first of each string, anywhere in the file, that has the form of a dotted path or a file's name."""
    seen = set()
    for offset, literal in scan.literals(_NAMING):
        text, before = word(literal[1:-1]), scan.code[max(0, offset - _CONTEXT) : offset]
        if text in seen:
            continue
        is_standard = text.partition(".")[0] in sys.stdlib_module_names
        if _FILE_NAME.fullmatch(text[-200:]):
            seen.add(text)
            yield FileName(scan.line_at(offset), with_format_holes(text))
        elif _DOTTED_PATH.fullmatch(text) and not (is_standard or _LABELLING.search(before)):
            seen.add(text)
            is_key = scan.code.startswith(b":", offset + len(literal)) or bool(_KEY.search(before))
            yield DottedPath(scan.line_at(offset), text, bool(_PATCHING.search(before)), is_key)


def setting_strings(scan: Scan, name: str, start: int, end: int) -> Iterator[Import]:
    """The strings that look like module names in the statement that assigns the setting `name`."""
    detail = SettingValue(name) if name.isupper() else None
    for offset, text in scan.strings(start, end):
        if _DOTTED.fullmatch(text) or (name.endswith(("APPS", "URLCONF", "_plugins")) and text.isidentifier()):
            yield Import(text, scan.line_at(offset), "convention", detail=detail)


def loaded_strings(scan: Scan) -> Iterator[Import]:
    """The module names given to calls that load them, such as Django's `include()`."""
    for opening, pattern in _LOADERS.items():
        if opening not in scan.code:
            continue
        for call in pattern.finditer(scan.source):
            if scan.code.startswith(opening, call.start()) and not call[1].startswith(b"."):
                detail = SettingValue(SETTINGS_MODULE) if opening == b"environ" else None
                yield Import(word(call[1]), scan.line_at(call.start()), "convention", detail=detail)


def added_paths(scan: Scan) -> Iterator[Declaration]:
    """The folders that a file adds to `sys.path`.

    Only a path's literal parts are read. The resolver looks for them in each enclosing folder.
    """
    for call in islice(_PATH_CALL.finditer(scan.code), _MOST_PATH_CALLS):
        spans = [_rest_of_statement(scan, call.start())]
        for variable in _VARIABLE.findall(scan.code, *spans[0])[:_MOST_PATH_CALLS]:
            assignments = (scan.code.rfind(b"%s%s = " % (gap, variable), 0, call.start()) for gap in (b"\n", b" "))
            if (assigned := max(assignments)) >= 0:
                spans.insert(-1, _rest_of_statement(scan, assigned + 1))
        texts = [[text for _, text in scan.strings(*span)] for span in spans]
        whole = [text for found in texts for text in found]
        for parts in dict.fromkeys(map(tuple, [whole, texts[-1], *([text] for text in whole if "/" in text)])):
            if folder := "/".join(part for part in "/".join(parts).split("/") if part.strip(".")):
                yield Declaration(ADDED_PATH, public=False, detail=SysPathEntry(folder))


def _rest_of_statement(scan: Scan, start: int) -> tuple[int, int]:
    rest = _REST_OF_STATEMENT.match(scan.shape, start, start + 1000)
    return start, rest.end() if rest else start
