"""The filters, tests and functions that an application gives to its Jinja templates."""

from collections.abc import Iterable, Iterator

from brownfield.languages.file_types import language_of
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

_DECORATED = regex(r"""template_(?:filter|test|global)\((?:name=)?(?:["'](\w++)["'])?\)\s*+(?:async )?def (\w++)""")
_ASSIGNED = regex(r"""\.(?:filters|globals|tests)\[["'](\w++)["']\] = ([\w.]*+)""")
_TAG = regex(r"\{[{%](?:[^}%]++|%(?!\})|\}(?!\}))*+")
_USED = regex(r"(?:\|\s*+|\bis (?:not )?)(\w++)|(?<![\w.])(\w++)\(")


class JinjaFunction(Offer, frozen=True):
    """A name for templates, and what the file calls the function behind it."""

    name: str
    function: str

    def keys(self) -> Iterable[str]:
        return ("", self.name)


class JinjaFunctions(Framework):
    """Links a template to the files that define what it uses."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[JinjaFunction]:
        for each in (*source.find(_DECORATED), *source.find(_ASSIGNED)):
            yield JinjaFunction(each[1] or each[2], each[2])

    def link(self, file: WiredFile) -> None:
        if not self.project.offering(JinjaFunction):
            return
        source = SourceText(self.project.text(file.path) or "", language_of(file.path))
        for use in (use for tag in source.find(_TAG) for use in source.find(_USED, *tag.span())):
            offers = dict(self.project.offering(JinjaFunction, use[1] or use[2]))
            for path in nearest((path for path in offers if not self.project.is_test(path)), file.path):
                homes = [home for home, _ in self.matcher.locate(path, offers[path].function)]
                file.wire(homes or [path], source.line_at(use.start()), how="uses a filter or function of")
