"""Which kinds of declaration a name can mean, going by where it stands."""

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
