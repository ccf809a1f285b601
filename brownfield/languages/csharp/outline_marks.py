"""The words with which a C# outline tells the binder what the shared records have no field for."""

# Modifiers of symbols, besides the keywords `partial`, `struct`, `enum`, `record` and `delegate`.
EXTENSION = "extension"  # a member that extends the type in `Symbol.bases`; its receiver is not among its parameters
EXPLICIT = "explicit"  # it implements an interface's member, and can be named only through that interface
ANNOTATED = "annotated"  # a partial type with an attribute that may ask a source generator for members
PRIMARY = "primary"  # a constructor that is written in its type's heading

# Operations that only say how the name in their subject is looked up.
ATTRIBUTE = "attribute"  # its ending `Attribute` may be left out
TYPE_OR_VALUE = "type or value"  # it stands in a pattern or in `nameof`

# Operations on values and written types.
NULLABLE, NOT_NULL, AWAIT, ITERATE = "nullable", "not null", "await", "iterate"

# Starts the name of the guard for an `#if`, which goes on with its condition.
IF = "#if "

# The names of members that code uses without spelling a name.
INDEXER, TARGET_TYPED_NEW = "[]", "new"
