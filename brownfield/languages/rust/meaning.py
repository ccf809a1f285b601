"""What a path turns out to name."""

from collections.abc import Iterable
from typing import NamedTuple

from brownfield.languages.rust.tree import Module


class Target(NamedTuple):
    path: str
    module: Module | None = None  # set where the target is itself a module
    reexporter: str = ""  # the file that was asked for the name, if it only passed it on


class Meaning(NamedTuple):
    targets: tuple[Target, ...] = ()
    is_complete: bool = True  # False if something opaque, such as a library or a macro, may supply the name
    asked: tuple[Module, ...] = ()  # where the last part was looked for in vain


UNKNOWN = Meaning(is_complete=False)


def of_module(module: Module) -> Meaning:
    return Meaning((Target(module.path, module),))


def passed_on(meaning: Meaning, path: str) -> Meaning:
    return Meaning(tuple(Target(each.path, each.module, path) for each in meaning.targets), meaning.is_complete)


def merged(meanings: Iterable[Meaning]) -> Meaning:
    targets: dict[Target, None] = {}
    asked: tuple[Module, ...] = ()
    is_complete = True
    for meaning in meanings:
        targets.update(dict.fromkeys(meaning.targets))
        asked += meaning.asked
        is_complete = is_complete and meaning.is_complete
    return Meaning(tuple(targets), is_complete, asked)
