"""View components and tag helpers: classes that a view uses by a name or by a tag."""

import re
from collections.abc import Iterable, Iterator

from brownfield.languages.csharp.frameworks.reading import CSharpText, DotnetFramework
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

_INVOKED = regex(r'(?:Component\.InvokeAsync|ViewComponent)\(\s*+"(\w++)"')
_TAG = regex(r"""<([a-z][\w:-]*+)((?:[^<>"']|"[^"]*+"|'[^']*+'){0,2000}+)""")
_ATTRIBUTE = regex(r"""\s([a-z][\w-]*+)|"[^"]*+"|'[^']*+'""")
_WORD_START = regex(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_ANY_ELEMENT = "*"


class HelperClass(Offer, frozen=True):
    """A tag helper, or a view component by its `vc:` tag."""

    element: str
    attributes: tuple[str, ...] = ()  # that a tag must have; one that ends in `*` is a prefix

    def keys(self) -> Iterable[str]:
        return (self.element,)


class MarkupTag(Ask, frozen=True):
    """The first tag in a view with an element and a set of attributes."""

    element: str
    attributes: tuple[str, ...] = ()


class ViewHelpers(DotnetFramework):
    """Links views to the view components and tag helpers that they use."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        for call in source.find(_INVOKED):
            yield MarkupTag(source.line_at(call.start()), f"vc:{_kebab_case(call[1])}")
        if source.language != "razor":
            yield from _helper_classes(CSharpText(source))
            return
        first: dict[tuple[str, tuple[str, ...]], int] = {}
        for tag in source.find(_TAG):
            first.setdefault((tag[1], tuple(sorted(set(_ATTRIBUTE.findall(tag[2])) - {""}))), tag.start())
        yield from (MarkupTag(source.line_at(offset), *tag) for tag, offset in first.items())

    def link(self, file: WiredFile) -> None:
        for tag in () if file.path.endswith(".razor") else file.notes(MarkupTag):
            helpers = [each for key in (tag.element, _ANY_ELEMENT) for each in self.project.offering(HelperClass, key)]
            fitting = [path for path, helper in helpers if _has_attributes(tag, helper.attributes)]
            found = self.closest([path for path in fitting if not self.project.is_test(path)], file.path)
            file.wire(found, tag.line, how="uses the tag helper or view component in")


def _helper_classes(text: CSharpText) -> Iterator[HelperClass]:
    for found in text.classes():
        if "abstract " in found.heading:
            continue
        if (
            found.name.endswith("ViewComponent")
            or "ViewComponent" in found.bases
            or "ViewComponent" in found.attributes
        ):
            name = text.attribute_string(found.attributes, "ViewComponent", "Name")
            yield HelperClass(f"vc:{_kebab_case(name or found.name.removesuffix('ViewComponent'))}")
        for arguments in found.attributes.get("HtmlTargetElement", ()):
            values = {each.label: text.string(each) or "?" for each in arguments}
            required = re.findall(r"(?:^|,)[\s\[]*+([\w*?{}-]++)", values.get("Attributes", ""))
            yield HelperClass(values.get("", _ANY_ELEMENT).lower(), tuple(required))
        if "TagHelper" in found.bases and "HtmlTargetElement" not in found.attributes:
            yield HelperClass(_kebab_case(found.name.removesuffix("TagHelper")))


def _has_attributes(tag: MarkupTag, required: tuple[str, ...]) -> bool:
    return all(
        any(each.startswith(name[:-1]) for each in tag.attributes) if name.endswith("*") else name in tag.attributes
        for name in required
    )


def _kebab_case(name: str) -> str:
    return _WORD_START.sub("-", name).lower()
