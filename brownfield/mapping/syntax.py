"""Checks the syntax of files whose extractor parsed only a part of them. It runs on demand, never while mapping."""

import msgspec

from brownfield.errors import stops_the_run
from brownfield.languages.facts import UNCHECKED
from brownfield.repository.location import Repository
from brownfield.repository.snapshot import BlobReader
from brownfield.store.files import File


def with_syntax_checked(repository: Repository, files: list[File]) -> list[File]:
    """`files`, with the line of the first syntax error filled in wherever mapping left that unchecked."""
    jobs = [(file.path, file.blob) for file in files if file.error_line == UNCHECKED]
    if not jobs:
        return files

    from brownfield.mapping.workers import Work

    with Work(_error_line, _unchecked, BlobReader(repository)).started(jobs) as batches:
        lines = {path: line for batch in batches for path, line in batch}
    return [msgspec.structs.replace(file, error_line=lines.get(file.path, file.error_line)) for file in files]


def _error_line(reader: BlobReader, path: str, blob: str) -> tuple[str, int]:
    from brownfield.languages.registry import first_error_line
    from brownfield.mapping.extraction import normalised
    from brownfield.mapping.isolation import time_limit

    source = normalised(reader.read(path, blob) or b"")
    try:
        with time_limit(source):
            return path, first_error_line(path, source)
    except Exception as error:
        if stops_the_run(error) and not isinstance(error, RecursionError):
            raise
        return _unchecked(path, blob)


def _unchecked(path: str, blob: str) -> tuple[str, int]:
    """A file that defeats the check is not passed as sound."""
    return path, 1
