"""The names that a module binds, and the public methods of its classes."""

import re
import sys

from brownfield.languages.facts import Declaration
from brownfield.languages.python.details import ALL, EXPORT_LIST, OPAQUE
from brownfield.languages.python.scan import NAME, Scan, word
from brownfield.languages.python.statements import Context
from brownfield.patterns import regex

_NAMES = regex(NAME)
_DEFINITION = regex(rb"(?:async\s++)?(?:def|class)\s++(%s)" % NAME)
_TARGETS = regex(rb"(?:type\s++(?=\w))?([^=:]++)(?:=(?!=)|(:))")
_PLAIN_TARGETS = regex(rb"(?<![\w\x80-\xff.])%s(?!\s*+[.(\[])" % NAME)
_SUBSCRIPTED = regex(rb"[\w\x80-\xff)\]][(\[]")
_BOUND_BY_HEADING = {
    b"for": regex(rb"for\b(.*?)(?:\bin\b|\Z)", re.DOTALL),
    b"with": regex(rb"\bas\b\s*+(\([^()]*+\)|%s)" % NAME),
    b"case": regex(rb"case\b(.*)", re.DOTALL),
}
_WALRUS = regex(rb"(?<![\w\x80-\xff])(%s)\s*+:=" % NAME)
_GLOBAL = regex(rb"global[ \t]([^\n;]++)")
_LITERAL_EXPORTS = regex(rb"__all__\s*+(?::[^=]*+=|\+?=|\.(?:extend|append))[\s,+()\[\]]*+")
_ALTERS_NAMESPACE = regex(rb"\b(?:locals|vars|exec)\s*+\(|\b_convert_\(|global_enum")
# Reading another module by a literal name, as in `sys.modules["__main__"]`, leaves this one's names alone.
_REACHES_NAMESPACE = regex(rb"\bglobals\(\)|sys\.modules\[(?:[^\]\w]*+\w|[^\]]*+\][\s.\w]*+=(?!=))")
_FACADE_SHARE = 0.1


class TopLevelNames:
    """Collects the names that a module binds, one statement at a time."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._defined: dict[tuple[str, str], str] = {}  # (owner, name): kind
        self._imported: dict[tuple[str, str, str], bool] = {}  # (name, origin, original): written `x as x`
        self.import_spans: list[tuple[int, int]] = []  # of the import statements at module level
        self._exports: dict[str, None] | None = None
        self._exports_are_literal = True
        self._opaque = (b"globals()" in scan.code or b"sys.modules[" in scan.code) and bool(
            _REACHES_NAMESPACE.search(scan.code)
        )

    def define(self, keyword: bytes, start: int, end: int, context: Context) -> None:
        """Takes in a `def` or `class` at module level, or a method."""
        found = _DEFINITION.match(self._scan.code, start, end)
        if not context.owner and self._scan.code.find(b":=", start, end) >= 0:
            self.bind(keyword, start, end)
        if not found:
            return
        name = word(found[1])
        is_private = context.owner.startswith("_") or (name.startswith("_") and name not in ("__init__", "__call__"))
        if context.owner and is_private:
            return
        kind = "class" if keyword == b"class" else "method" if context.owner else "function"
        self._defined[context.owner, name] = kind

    def bind_import(self, name: str, module: str, original: str, *, is_explicit: bool) -> None:
        """Takes in a name that an import binds at module level. `is_explicit` is for `x as x`, a re-export."""
        self._imported[name, module, original] = is_explicit

    def bind(self, keyword: bytes, start: int, end: int) -> None:
        """Takes in any other statement at module level."""
        text = self._scan.code[start:end]
        if text.startswith(b"__all__"):
            self._export(start, end)
        if b":=" in text:
            self._assign(b",".join(_WALRUS.findall(text)))
        if keyword in _BOUND_BY_HEADING:
            self._assign(b",".join(_BOUND_BY_HEADING[keyword].findall(text)))
        elif not keyword:
            self._assign_targets(text, start)
        self._opaque = self._opaque or bool(b"(" in text and _ALTERS_NAMESPACE.search(text))

    def declarations(self, *, broken: bool) -> tuple[Declaration, ...]:
        """All that the module declares. A `broken` one, which has a syntax error, may declare more."""
        for names in _GLOBAL.findall(self._scan.code):
            self._assign(names)
        found: list[Declaration] = [
            Declaration(name, kind, public=self._is_public(owner or name), owner=owner)
            for (owner, name), kind in self._defined.items()
        ]
        used = self._used_names() if self._exports is None else None
        for (name, origin, original), explicit in self._imported.items():
            public = self._is_public(name) and (explicit or name in (self._exports or ()))
            if used is not None and original and origin.partition(".")[0] not in sys.stdlib_module_names:
                public = public or (self._is_public(name) and name.encode() not in used)
            found.append(Declaration(name, "import", None, origin, original, public=public))
        if self._exports is not None:
            found.append(Declaration(ALL, EXPORT_LIST if self._exports_are_literal else "variable", public=False))
            found += [Declaration(name, public=False, owner=ALL) for name in self._exports]
        if broken or self._opaque or ("", "__getattr__") in self._defined:
            found.append(OPAQUE)
        return tuple(sorted(found, key=lambda declaration: (declaration.owner, declaration.name)))

    def _is_public(self, name: str) -> bool:
        if self._exports is not None and (self._exports_are_literal or name in self._exports):
            return name in self._exports
        return not name.startswith("_")

    def _used_names(self) -> set[bytes] | None:
        """The names used outside imports, or None unless the file is largely imports.

        In such a file, a name that is imported and not used is there to be re-exported.
        """
        code, spans = self._scan.code, self.import_spans
        if sum(end - start for start, end in spans) < _FACADE_SHARE * (len(code) - code.count(b" ")):
            return None
        edges = [0, *(offset for span in spans for offset in span), len(code)]
        return {name for at in range(0, len(edges), 2) for name in _NAMES.findall(code, edges[at], edges[at + 1])}

    def _assign_targets(self, text: bytes, start: int) -> None:
        position = 0
        while targets := _TARGETS.match(text, position):
            if self._scan.depth(start + position, start + targets.end()) or b"lambda" in targets[1].split():
                return
            self._assign(targets[1])
            position = len(text) if targets[2] else targets.end()

    def _assign(self, targets: bytes) -> None:
        if _SUBSCRIPTED.search(targets) and b"," not in targets:
            return
        for name in _PLAIN_TARGETS.findall(targets):
            if name != b"__all__":
                self._defined.setdefault(("", word(name)), "variable")

    def _export(self, start: int, end: int) -> None:
        self._exports = self._exports or {}
        self._exports.update((name, None) for _, name in self._scan.strings(start, end) if name.isidentifier())
        if not _LITERAL_EXPORTS.fullmatch(self._scan.code, start, end):
            self._exports_are_literal = False
