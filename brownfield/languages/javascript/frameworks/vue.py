"""The components that a Vue application registers for all of its templates."""

from collections.abc import Iterable, Iterator

from brownfield.languages.javascript.wiring import bindings
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

_REGISTRATION = regex(
    r"""\.component\(\s*+["']([\w-]++)["'],\s*+(?:(?:defineAsyncComponent\()?\(\) => )?"""
    r"""((?:require|import)\(["'][^"'\n]++["']\)|[\w$]++(?=\s*+\)))"""
)


class GlobalComponent(Offer, frozen=True):
    """A tag, and the expression that gives its component."""

    tag: str
    component: str

    def keys(self) -> Iterable[str]:
        return (self.tag,)


class GlobalComponents(Framework):
    """Links a template to each registered component whose tag it uses and does not import."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[GlobalComponent]:
        return (GlobalComponent(_spelling(each[1]), each[2]) for each in source.find(_REGISTRATION))

    def link(self, file: WiredFile) -> None:
        tags = [each for each in file.facts.references if each.form == "tag"]
        imported = set(map(_spelling, bindings(file.facts))) if tags else set()
        for tag in (each for each in tags if _spelling(each.name) not in imported):
            offers = dict(self.project.offering(GlobalComponent, _spelling(tag.name)))
            for path in nearest((path for path in offers if not self.project.is_test(path)), file.path):
                places = self.matcher.language(path).locate(path, offers[path].component)
                file.wire((place for place, _ in places), tag.line, how="uses the component in")


def _spelling(tag: str) -> str:
    """The same for `BaseButton` and `base-button`."""
    return tag.replace("-", "").lower()
