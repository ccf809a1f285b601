"""What a path turns out to name, and which kinds of declaration it can name, going by where it stands."""

import msgspec
from msgspec.structs import replace

from brownfield.languages.rust.tree import Module

_TYPES = frozenset({"module", "inline", "crate", "type"})
_VALUES = frozenset({"function", "constant", "static"})
_MACROS = frozenset({"macro", "procedural"})

# The form of a use: the kinds of declaration that it can mean.
KINDS = {
    "prefix": _TYPES,
    "value": _VALUES,
    "macro": _MACROS,
    "attribute": frozenset({"procedural"}),
    "item": _VALUES | _MACROS | {"type"},
    "use": _TYPES | _VALUES | _MACROS,
}
# The forms that stand for Rust's three namespaces. A `use` takes its name from all of them.
NAMESPACES = ("prefix", "value", "macro")
_INTEGERS = (f"{sign}{width}" for sign in "iu" for width in (8, 16, 32, 64, 128, "size"))
PRIMITIVES = frozenset({"bool", "char", "str", "f32", "f64", *_INTEGERS})


class PathTarget(msgspec.Struct, frozen=True, gc=False):
    """One definition that a path names."""

    path: str
    module: Module | None = None  # set where the target is itself a module
    reexporter: str = ""  # the file that was asked for the name, if it only passed it on
    name: str = ""  # of an item, as its file declares it: `tests::helper`
    members: tuple[str, ...] = ()  # the parts of the path that follow a type, such as a variant


class PathMeaning(msgspec.Struct, frozen=True, gc=False):
    """The result of resolving a path. It has several targets where namespaces or `cfg` variants share a name."""

    targets: tuple[PathTarget, ...] = ()
    is_complete: bool = True  # False if something opaque, such as a library or a macro, may supply the name
    asked: tuple[Module, ...] = ()  # where the last part was looked for in vain
    library: str = ""  # its full path, where it leads into a crate that is not in the repository


NOTHING = PathMeaning()
UNKNOWN = PathMeaning(is_complete=False)


def of_module(module: Module) -> PathMeaning:
    """The meaning of a path that names `module`."""
    return PathMeaning((PathTarget(module.path, module),))


def of_library(path: str) -> PathMeaning:
    """The meaning of a path into a crate that is not in the repository."""
    return PathMeaning(is_complete=False, library=path)


def passed_on(meaning: PathMeaning, path: str) -> PathMeaning:
    """`meaning` as the file `path` re-exports it."""
    if not meaning.targets:
        return NOTHING if meaning.is_complete else of_library(meaning.library)
    targets = [PathTarget(each.path, each.module, path, each.name, each.members) for each in meaning.targets]
    return PathMeaning(tuple(dict.fromkeys(targets)), meaning.is_complete)


def continued(meaning: PathMeaning, parts: list[str]) -> PathMeaning:
    """The meaning of a path that goes on past a type, or into a library."""
    if meaning.library and not meaning.targets:
        return of_library("::".join([meaning.library, *parts]))
    targets = tuple(replace(each, members=(*each.members, *parts)) for each in meaning.targets)
    return PathMeaning(targets, meaning.is_complete, meaning.asked)


def merged(meanings: list[PathMeaning]) -> PathMeaning:
    """The union of several meanings, which is complete only if they all are."""
    if len(meanings) <= 1:
        return meanings[0] if meanings else NOTHING
    targets: dict[PathTarget, None] = {}
    asked: tuple[Module, ...] = ()
    is_complete, library = True, ""
    for meaning in meanings:
        targets.update(dict.fromkeys(meaning.targets))
        asked += meaning.asked
        is_complete = is_complete and meaning.is_complete
        library = library or meaning.library
    return PathMeaning(tuple(targets), is_complete, asked, library)
