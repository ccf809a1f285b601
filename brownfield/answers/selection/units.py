"""The pieces of code between which test selection follows calls."""

from typing import Literal, NamedTuple


class Unit(NamedTuple):
    """A symbol with all that is nested in it, or a part of a file that no symbol holds.

    An `import` is a name that the file takes from another. A `file` is run by whatever loads it, a `template` by
    whatever names it, and a `program` is the block that runs only when its file is started.
    """

    path: str
    kind: Literal["function", "member", "type", "variable", "import", "file", "template", "program"] = "file"
    name: str = ""
    owner: str = ""  # for a member, the name of its type

    def __str__(self) -> str:
        name = ".".join(filter(None, [self.owner, self.name]))
        return f"{self.path}::{name}" if name else self.path
