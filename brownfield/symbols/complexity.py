"""Finds a file's functions, and the most complex of them. Nothing is bound, so one outline is all that it reads."""

import msgspec

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.mapping.session import Map
from brownfield.repository.snapshot import BlobReader
from brownfield.store.files import File
from brownfield.symbols.outline_cache import outlined_files

# McCabe's limit, above which a function is hard to test in full.
HIGH_COMPLEXITY = 10
_MOST_NAMED = 3


class ComplexFunction(msgspec.Struct, frozen=True):
    """A function with many paths through it."""

    name: str
    line: int
    complexity: int  # one, plus its branches


def functions_of(outlined: OutlinedFile, file: File, *, local: bool = False) -> list[Definition]:
    """A file's functions and methods, one for each set of overloads, without inline tests or by default local ones."""

    def is_counted(definition: Definition) -> bool:
        is_local = not definition.is_member and any(
            each.symbol.kind in CALLABLE_KINDS for each in outlined.enclosing(definition.symbol.owner)
        )
        is_test = file.role != "test" and any("test" in each.symbol.traits for each in definition.enclosing())
        is_wanted = local and bool(definition.symbol.name) if is_local else definition.is_listed
        return is_wanted and definition.symbol.kind in CALLABLE_KINDS and not is_test

    return list(dict.fromkeys(each.first_overload for each in outlined.definitions if is_counted(each)))


def most_complex_functions(project: Map, files: list[File]) -> dict[str, list[ComplexFunction]]:
    """By path, the few most complex functions of each file, of those that are over the limit."""
    blobs = {file.path: file.blob for file in files if file.blob}
    outlines = outlined_files(project.cache, BlobReader(project.repository), blobs, project.progress)
    return {file.path: _most_complex(outlines[file.path], file) for file in files if file.path in outlines}


def _most_complex(outlined: OutlinedFile, file: File) -> list[ComplexFunction]:
    functions = functions_of(outlined, file, local=True)
    hardest = (max(each.overloads, key=lambda one: one.symbol.complexity) for each in functions)
    found = [ComplexFunction(each.qualified_name, each.symbol.line, each.symbol.complexity) for each in hardest]
    found.sort(key=lambda each: (-each.complexity, each.line))
    return [each for each in found[:_MOST_NAMED] if each.complexity > HIGH_COMPLEXITY]
