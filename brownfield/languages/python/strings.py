"""Dotted names in strings that a framework loads."""

import re
from collections.abc import Iterator

from brownfield.languages.facts import Import
from brownfield.languages.python.scan import Scan, word

SETTING = re.compile(rb"([A-Z][A-Z0-9_]++|handler[0-9]{3}|default_app_config)\s*+[=:+.\[]")
SETTINGS_MODULE = "DJANGO_SETTINGS_MODULE"
# The `Import.form` of a string that is a module's name in any file. Other forms name a setting.
LOADED = "loaded"

_DOTTED = re.compile(r"[^\W\d]\w*+(?:\.[^\W\d]\w*+)++")
_LOADERS = {
    b"include(": re.compile(rb"""include\([\s(]*+r?["']([\w.]++)["']"""),
    b"import_string(": re.compile(rb"""import_string\(\s*+["']([\w.]++)["']"""),
    b"config_from_object(": re.compile(rb"""config_from_object\(\s*+["']([\w.]++)["']"""),
    b".from_object(": re.compile(rb"""\.from_object\(\s*+["']([\w.]++)["']"""),
    b"environ": re.compile(
        rb"""environ(?:\.setdefault\(|\[)\s*+["']DJANGO_SETTINGS_MODULE["'][\s,\]=]++["']([\w.]++)["']"""
    ),
}


def setting_strings(scan: Scan, name: str, start: int, end: int) -> Iterator[Import]:
    form = name if name.isupper() else LOADED
    for offset, text in scan.strings(start, end):
        if _DOTTED.fullmatch(text) or (name.endswith(("APPS", "URLCONF")) and text.isidentifier()):
            yield Import(text, scan.line_at(offset), "convention", form=form)


def loaded_strings(scan: Scan) -> Iterator[Import]:
    for opening, pattern in _LOADERS.items():
        if opening not in scan.code:
            continue
        for call in pattern.finditer(scan.source):
            if scan.code.startswith(opening, call.start()) and not call[1].startswith(b"."):
                form = SETTINGS_MODULE if opening == b"environ" else LOADED
                yield Import(word(call[1]), scan.line_at(call.start()), "convention", form=form)
