"""The words that Rust's outlines use and its binder reads."""

# Modifiers of symbols.
VARIANT = "variant"  # a field that is a variant of an enum
MACRO = "macro"  # a `macro_rules!`, or tokens that only a macro can make sense of
CONDITIONAL = "cfg"  # it has a `#[cfg]`, so it may have twins
MAKES_MEMBERS = "makes members"  # a macro whose rules may give a type members
ON_REFERENCE = "on reference"  # an `impl` for `&T`, which outlines otherwise read as `T`
DERIVES = "derive "  # followed by the name of a trait

# The name of the unlisted constructor that stands for a struct's literal.
LITERAL = "{}"

# Operations. The subject of the first is a struct or variant, and its argument the value that a pattern takes apart.
UNPACK, TRY, AWAIT, INDEX, ITERATE, DEREFERENCE, ARITHMETIC = "unpack", "?", "await", "[]", "iterate", "*", "+"
# Operations that make a value of a standard type out of its contents.
ARRAY, VECTOR, FUTURE = "Slice", "Vec", "Future"
# Followed by a name, an operation on a written type that makes it an associated type's value: `Item = Cart`.
EQUALS = "="

# The name of an unlisted symbol whose modifiers are the words in the macros that may declare items.
MACRO_WORDS = "!"
# The prefixes that say where each of those words stands. One in a call is followed by the macro's name.
IN_RULE, IN_CALL = "rule ", "call "
