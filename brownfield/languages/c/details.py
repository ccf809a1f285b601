"""How C and C++ are spelled in facts, for the extractor and the resolver alike."""

from brownfield.languages.facts import Detail

HEADER_EXTENSIONS = frozenset({"h", "hh", "hpp", "hxx", "h++", "ipp", "inl", "tcc", "tpp", "txx"})
IMPLEMENTATION_EXTENSIONS = ("c", "cc", "cpp", "cxx", "c++", "m", "mm", "cu")

# The name under which a file lists what it includes, each with an `Included`.
INCLUDES = "#include"
# The kind of what an implementation file gives the linker.
DEFINITION = "definition"
# The form of a reference to a name that the file declares for itself. Only these references have a line.
PROTOTYPE = "prototype"


class Included(Detail, frozen=True):
    """The header that an `#include`, or a macro meant for one, names."""

    operand: str = ""  # with its quotes or angle brackets; without them it is a macro


def scope_of(symbol: str) -> str:
    """The scope under which a linker symbol is indexed.

    The linker has one namespace. Splitting it by prefix lets a look-up load a few files rather than all of them.
    """
    return "c:" + symbol[:12]
