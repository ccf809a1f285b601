"""What a file offers to others through a framework, and what it asks of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

import msgspec

from brownfield.languages.facts import Record

_Note = TypeVar("_Note", bound="Note")
# A file's notes as they are stored: for the name of each class, its notes in MessagePack. So the name must be unique.
Packed = dict[str, bytes]


class Note(Record, frozen=True):
    """Something that a framework found in a file. Like all facts it depends on the file's bytes, not on its path."""


class Offer(Note, frozen=True):
    """A note that other files look for. It has no line, so that moving it sends none of them to be resolved again."""

    def keys(self) -> Iterable[str]:
        """What `Project.offering` finds it by. Without this method, all of its class are found together by ""."""
        return ("",)


class Ask(Note, frozen=True):
    """A note that makes an edge from its own file."""

    line: int


class ReadingFault(Note, frozen=True):
    """Stands for the notes of a framework that raised an error on the file."""

    framework: str


def pack(notes: Iterable[Note]) -> Packed:
    """Encodes notes for storage, without repeats."""
    by_class: dict[str, dict[Note, None]] = defaultdict(dict)
    for note in notes:
        by_class[type(note).__name__][note] = None
    return {name: msgspec.msgpack.encode(list(found)) for name, found in by_class.items()}


def unpack(packed: Packed, kind: type[_Note]) -> tuple[_Note, ...]:
    """The notes of one class, in the order in which they were found."""
    encoded = packed.get(kind.__name__)
    return _decoder(kind)(encoded) if encoded else ()


def index_key(kind: str, key: str) -> str:
    """How an offer's class and key are spelled in the cache's index, apart from any package's name."""
    return f"\1{kind}\1{key}"


@cache
def _decoder(kind: Any) -> Callable[[bytes], Any]:
    return msgspec.msgpack.Decoder(tuple[kind, ...]).decode
