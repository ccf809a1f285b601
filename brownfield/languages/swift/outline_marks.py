"""The words with which a Swift outline tells the binder what the shared records have no field for."""

# Modifiers of symbols, besides the keywords `class`, `struct`, `enum`, `actor` and `protocol`.
MEMBERWISE = "memberwise"  # the initialiser that a struct gets from its stored properties
STORED = "stored"  # a property that is, or could be, a parameter of that initialiser
ASSOCIATED = "associated"  # a protocol's associated type
CASE = "case"
DESIGNATED = "designated"  # an initialiser that is not `convenience`

# Operations on values and written types.
UNWRAP, ITERATE, ELEMENT = "unwrap", "iterate", "element of a literal"

# The name of a subscript, and the label of a trailing closure that has none.
SUBSCRIPT, TRAILING = "[]", "{"
