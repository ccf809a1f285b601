"""Helper methods, which a template calls by name alone."""

import re
from collections.abc import Iterable, Iterator

from brownfield.languages.ruby.frameworks.code import free_names, ruby_text, word
from brownfield.languages.ruby.frameworks.inflections import RailsFramework
from brownfield.languages.wiring.framework import WiredFile, nearest
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import parent
from brownfield.text import quoted

_HELPER_MODULE = regex(r"module [\w:]*Helpers?\b")
_METHOD = regex(r"def (\w++[?!]?)(?![.=])([ (]\s*+\w++(?!:|\s*+=))?")
_EXPOSED = regex(r"helper_method[ (]")
_BARE_CALL = regex(
    r"([a-z_](?<![\w@$.:].)\w*+[?!]?+)(?!:(?!:))(\(|[ \t]++(?!(?:if|unless|do|and|or)\b)(?=[\w@:\"'\[]))?"
)
_THROUGH_HELPERS = regex(r"\.(?:(?<=helpers\.)|(?<=view_context\.)|(?<=\bh\.))(\w++[?!]?)")
_STRICT_LOCALS = regex(r"locals: \((.*)")
_VIEW = regex(r"(?:^|/)app/(?:views|helpers)/(?!.*component)")
_KEYWORDS = frozenset({"if", "else", "elsif", "end", "do", "unless", "case", "when", "nil", "true", "false", "yield"})


class HelperMethod(Offer, frozen=True):
    """A method of a helper module, or one that a controller offers with `helper_method`."""

    name: str
    needs_arguments: bool = False
    of_controller: bool = False

    def keys(self) -> Iterable[str]:
        return (self.name,)


class HelperCall(Ask, frozen=True):
    """A name that may be a helper's."""

    name: str
    has_arguments: bool = True
    is_bare: bool = False  # it is not called on `helpers`, so it counts only in a view or a helper


class Helpers(RailsFramework):
    """Links each call to the one helper that has the method."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        code = ruby_text(source)
        is_helper = bool(_HELPER_MODULE.search(code.text))
        for method in code.find(_METHOD) if is_helper else ():
            yield HelperMethod(method[1], bool(method[2]))
        for call in code.calls(_EXPOSED):
            yield from (HelperMethod(word(code, each), of_controller=True) for each in call.arguments)
        for use in code.find(_THROUGH_HELPERS):
            yield HelperCall(code.line_at(use.start()), use[1])
        if is_helper or code is not source or ("json." in code.text and "def " not in code.text):
            declared = _STRICT_LOCALS.search(source.text)
            hidden = _KEYWORDS.union(re.findall(r"(\w++):", declared[1]) if declared else ())
            for use in free_names(code, code.find(_BARE_CALL), 1):
                if use[1] not in hidden:
                    yield HelperCall(code.line_at(use.start()), use[1], bool(use[2]), is_bare=True)

    def link(self, file: WiredFile) -> None:
        is_view = bool(_VIEW.search(file.path))
        for call in file.notes(HelperCall):
            if is_view or not call.is_bare:
                file.wire(self._supplier(file.path, call), call.line, how=f"calls the helper {quoted(call.name)} in")

    def _supplier(self, asker: str, call: HelperCall) -> list[str]:
        offers = [
            (path, method)
            for path, method in self.project.offering(HelperMethod, call.name)
            if (call.has_arguments or not method.needs_arguments) and not self.project.is_test(path)
        ]
        found = [path for path, method in offers if not method.of_controller and "/app/helpers/" in f"/{path}"]
        if exposed := [path for path, method in offers if method.of_controller]:
            found = self._for_view(asker, exposed) or found
        found = nearest(found, asker)
        return found if len(found) == 1 else []

    def _for_view(self, view: str, controllers: list[str]) -> list[str]:
        """Of the controllers that offer a method, those that serve a view. A shared view may be served by any."""
        own = f"{parent(view).replace('app/views/', 'app/controllers/', 1)}_controller.rb"
        if not self.project.exists(own):
            return controllers
        headings = self.project.offers_in(own, TypeHeading)
        ancestry = [own, *(file for each in headings for file in self.matcher.hierarchy.inherited_files(own, each))]
        return [path for path in ancestry if path in controllers][:1]
