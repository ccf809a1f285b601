"""How the extractor files declarations, so that the resolver can find them again."""

HEADER_EXTENSIONS = frozenset({"h", "hh", "hpp", "hxx", "h++", "ipp", "inl", "tcc", "tpp", "txx"})
IMPLEMENTATION_EXTENSIONS = ("c", "cc", "cpp", "cxx", "c++", "m", "mm", "cu")

# The name under which a file lists what it includes, each operand as an `origin`.
INCLUDES = "#include"
# The kind of what an implementation file gives the linker.
DEFINITION = "definition"
# The form of a reference to a name that the file declares for itself. Only these references have a line.
PROTOTYPE = "prototype"


def scope_of(symbol: str) -> str:
    """The linker has one namespace. Splitting it by prefix lets a look-up load a few files rather than all of them."""
    return "c:" + symbol[:12]
