"""The types of the fields and results that a file offers, by which its users call an interface that they never name."""

from collections.abc import Iterable, Iterator

from brownfield.languages.wiring.framework import Framework
from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import compiled, regex

_TYPE = r"""(?P<type>[\w.:&?"]++(?:<[^<>()=;\n]*+(?:<[^<>\n]*+>)?>|\[[\w., ]*+\]| [A-Z]\w*+)?)"""
_TYPE_FIRST = (
    r"(?:public|protected|internal) (?:(?:static|final|readonly|abstract|virtual|override|required) )*+"
    r"(?P<type>\??[A-Z][\w.]*+(?:<[^()=;\n]*>)?)\?? \$?(?P<name>\w++)"
)
_RESULT = rf" (?P<name>\w++)\([^()]*+\)(?: async)?(?: throws)?(?:: | -> ){_TYPE}"
_PROPERTY = rf"(?<!private ...) (?P<name>\w++)[?!]?: {_TYPE}"
_PATTERNS = {
    "java": (_TYPE_FIRST,),
    "csharp": (_TYPE_FIRST,),
    "php": (_TYPE_FIRST, f"function{_RESULT}"),
    "kotlin": (f"va[lr]{_PROPERTY}", f"fun{_RESULT}"),
    "scala": (f"(?:val|def){_PROPERTY}",),
    "swift": (f"(?:let|var){_PROPERTY}", f"func{_RESULT}"),
    "rust": (rf"pub(?:\(\w++\))?{_PROPERTY}", f"fn{_RESULT}"),
    "python": (f"def{_RESULT}", rf"\n    (?P<name>\w++): {_TYPE}", rf"def __init__\(self, (?P<name>\w++): {_TYPE}"),
    "typescript": (
        rf"(?:protected|public)(?: readonly)?{_PROPERTY}",
        rf"\n {{2,4}}+(?:readonly )?(?P<name>\w++)\??: (?=[A-Z]){_TYPE};?\n",
        f"export function{_RESULT}",
    ),
}
_TYPE_NAME = regex(r"\b(?:\w++(?:\.|::))*+[A-Z]\w*+")
_STANDARD = regex(r"String|Int\w*|Long|Bool\w*|Task|Promise|List|Map|Set|Record|Array|Option\w*|Result|Any|None|Self")


class HeldTypes(Offer, frozen=True):
    """The name of each field, property or function, with a type that is written for its value."""

    types: tuple[tuple[str, str], ...]
    scope: str

    def keys(self) -> Iterable[str]:
        return ()


class HeldTypesReader(Framework):
    """Only reads. `Hierarchy` links the calls."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[HeldTypes]:
        found = (
            each for pattern in _PATTERNS[source.language or ""] for each in source.find_anywhere(compiled(pattern))
        )
        held = {(each["name"], name) for each in found for name in _names_in(each["type"], source.language)}
        if held:
            yield HeldTypes(tuple(sorted(held)), source.namespace)


def _names_in(written: str, language: str | None) -> list[str]:
    """Both types of `Arc<dyn Mail>`. In C#, the number of type arguments is part of a name."""
    names = _TYPE_NAME.findall(written)
    if language == "csharp" and "<" in written:
        names[0] += "<" + "," * written.count(",") + ">"
    return [name for name in names if not _STANDARD.fullmatch(name.partition("<")[0])]
