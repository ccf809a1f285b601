"""The few kinds of expression to which every language's code is reduced.

They keep only what decides the type of a value, and so the meaning of `value.name`. Values and written types share
them: `cart.total` and `shop.Cart` are both a `Member`. An expression refers to others by their position in
`Outline.expressions`.
"""

from typing import Literal, TypeAlias

import msgspec

# In place of a position: there is no such expression or symbol, or nothing is known of it.
NONE = -1

# How a name is used. A `key` is a field's name in a literal; an `import` stands in an import or export statement.
Role = Literal["value", "type", "write", "key", "import"]


class _Expression(msgspec.Struct, array_like=True, omit_defaults=True, gc=False, tag_field="tag"):
    pass


class Name(_Expression, tag=0):
    """A use of a bare name."""

    name: str
    line: int
    inside: int  # the innermost symbol around it
    role: Role = "value"
    definition: int = NONE  # what the file's own scopes bind it to; NONE leaves it to the language's rules
    call: int = NONE  # the `Call` that calls it


class Member(_Expression, tag=1):
    """A use of `receiver.name`. With a line of 0 the code does not spell the name, so it is not reported."""

    name: str
    line: int
    inside: int
    receiver: int
    role: Role = "value"
    call: int = NONE


class Call(_Expression, tag=2):
    """A call of a function, or of a type to make an instance."""

    callee: int
    arguments: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()  # for each argument its keyword, or ""; empty where none has one
    has_spread: bool = False  # the arguments cannot be counted, as after `*items`
    type_arguments: tuple[int, ...] = ()


class Variable(_Expression, tag=3):
    """A local variable or parameter. Its written type comes before the value that it is given."""

    type: int = NONE
    value: int = NONE


class Declared(_Expression, tag=4):
    """One of the file's own symbols: a named one with its overloads, a lambda, or a type without a name."""

    symbol: int


class Imported(_Expression, tag=5):
    """What an import brings in, for the language's resolver to find."""

    module: str
    name: str = ""  # empty for the module itself
    form: str = ""  # the language's own variety of import


class Standard(_Expression, tag=6):
    """A type of the standard library that the syntax implies, as `[1]` implies a list."""

    name: str


class SelfReference(_Expression, tag=7):
    """`self` or `this`, the enclosing type itself, or `super`. As a written type, each is the type of `self`."""

    inside: int
    form: Literal["instance", "type", "super"] = "instance"


class InstanceOf(_Expression, tag=8):
    """Some value of a written type: a cast, or a literal."""

    type: int


class TypeOf(_Expression, tag=9):
    """The type of a value, where a written type is expected."""

    value: int


class Generic(_Expression, tag=10):
    """A type with its arguments, such as `List<Cart>`."""

    base: int
    arguments: tuple[int, ...]


class TypeParameter(_Expression, tag=11):
    """The declaration of a type parameter."""

    name: str
    bound: int = NONE
    default: int = NONE


class Either(_Expression, tag=12):
    """One of several values, or a union of types."""

    options: tuple[int, ...]


class Both(_Expression, tag=13):
    """An intersection of types, or a value that has the members of several others."""

    parts: tuple[int, ...]


class Tuple(_Expression, tag=14):
    """A fixed row of values or types."""

    items: tuple[int, ...]


class Item(_Expression, tag=15):
    """What destructuring takes from a position of a tuple or sequence."""

    subject: int
    position: int


class Operation(_Expression, tag=16):
    """What syntax makes of a value: iterating, indexing, awaiting. By default it calls the method of that name."""

    name: str
    subject: int
    arguments: tuple[int, ...] = ()


class Expected(_Expression, tag=17):
    """The type that the surroundings expect of a lambda or a literal. It is filled in once they have been read."""

    context: int = NONE


class ArgumentOf(_Expression, tag=18):
    """The type that a call expects of one of its arguments."""

    call: int
    position: int


class ParameterOf(_Expression, tag=19):
    """A parameter with no written type, which takes it from the type that is expected of its function."""

    function: int
    position: int


class ResultOf(_Expression, tag=20):
    """The type that a function is written or expected to return."""

    function: int


Use: TypeAlias = Name | Member
Expression: TypeAlias = (
    Name
    | Member
    | Call
    | Variable
    | Declared
    | Imported
    | Standard
    | SelfReference
    | InstanceOf
    | TypeOf
    | Generic
    | TypeParameter
    | Either
    | Both
    | Tuple
    | Item
    | Operation
    | Expected
    | ArgumentOf
    | ParameterOf
    | ResultOf
)
