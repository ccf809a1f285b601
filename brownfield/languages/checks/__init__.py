"""What the verdict looks for inside code, tests and settings. Each family fills these tables in its own folder."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from brownfield.languages.file_types import FAMILIES


@cache
def table_of(family: str | None, module: str) -> Any:
    """The table in one of a family's modules, which is named for it: `SAFEGUARDS` in `safeguards.py`. Or None."""
    name = f"brownfield.languages.{family}.{module}"
    return getattr(import_module(name), module.upper()) if family and find_spec(name) else None


@cache
def tables_of(module: str) -> list[Any]:
    """That table of every family that has one, for files such as manifests whose names give away no language."""
    return [table for family in FAMILIES if (table := table_of(family, module))]
