"""The settings with which a language uses the shared reader and index, besides its query."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import msgspec

_ONLY_LINE_FEEDS = bytes(byte if byte == 10 else 32 for byte in range(256))


class Extent(msgspec.Struct, eq=False, gc=False):
    """A namespace, declaration or block: a range of bytes, and what was captured directly in it."""

    start: int
    end: int
    kind: str  # NAMESPACE, BLOCK, or a declaration's own kind
    outer: "Extent | None" = None
    names: list[str] = []
    modifiers: list[str] = []
    # The scope of what is declared directly in it; None where that is local.
    scope: str | None = None
    public: bool = True
    type_name: str = ""  # for a type: its name with those of the types around it, as in `Outer.Inner`


NAMESPACE, BLOCK = "<namespace>", "<block>"


@dataclass(frozen=True, eq=False)
class Syntax:
    """How a language spells, nests and hides names."""

    grammar: str
    # Starts every `Declaration.scope`, as all families share one index.
    prefix: str
    separator: str = "."
    # The kinds of declaration whose members other files can name. What any other kind holds is local.
    nesting: frozenset[str] = frozenset()
    # A reference's form -> the name spaces whose locals hide it. A form that is not listed is its own name space.
    hidden_by: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The most parts that a reference takes on from the text after it: `a` in `a.b.c` is reported as `a.b.c`.
    further_parts: int = 16
    # Whether `Reference.scope` goes on from the namespace into the enclosing types.
    references_in_types: bool = False
    is_public: Callable[[Extent], bool] = lambda declaration: "private" not in declaration.modifiers
    # Turns captured text into a name, once its white space is gone: drops backquotes, folds case and the like.
    normalise: Callable[[str], str] = str

    def qualify(self, scope: str, name: str) -> str:
        """Joins a scope and a name, either of which may be empty."""
        return f"{scope}{self.separator}{name}" if scope and name else scope or name

    @cached_property
    def name_of(self) -> Callable[[bytes], str]:
        """The function that turns captured text into a name. It caches, as the same words come up in every file."""
        return lru_cache(1 << 15)(lambda text: self.normalise(b"".join(text.split()).decode("utf-8", "replace")))


def blanked(text: bytes) -> bytes:
    """Spaces in place of all but the line ends, to hide text from a parser without moving what follows."""
    return text.translate(_ONLY_LINE_FEEDS)
