"""Finds the syntax errors that an extractor's shortcut could not see. Mapping does not pay for it."""

from typing import Any, cast

import msgspec

from brownfield.languages.facts import UNCHECKED
from brownfield.repository.location import Repository
from brownfield.repository.snapshot import BlobReader
from brownfield.store.files import File


def with_syntax_checked(repository: Repository, files: list[File]) -> list[File]:
    jobs = [(file.path, file.blob) for file in files if file.error_line == UNCHECKED]
    if not jobs:
        return files

    from brownfield.mapping.workers import Work

    with Work(_error_line, _unchecked, BlobReader(repository)).started(jobs) as batches:
        lines = {path: line for batch in batches for path, line in batch}
    return [msgspec.structs.replace(file, error_line=lines.get(file.path, file.error_line)) for file in files]


def _error_line(reader: BlobReader, path: str, blob: str) -> tuple[str, int]:
    from brownfield.languages.file_types import extension_of
    from brownfield.languages.registry import extractor, linking_family
    from brownfield.mapping.extraction import normalised, reason_for
    from brownfield.mapping.isolation import time_limit

    checker = cast(Any, extractor(linking_family(path) or ""))
    source = normalised(reader.read(path, blob) or b"")
    try:
        with time_limit(source):
            return path, checker.check_syntax(source, extension_of(path))
    except Exception as error:
        reason_for(error)
        return _unchecked(path, blob)


def _unchecked(path: str, blob: str) -> tuple[str, int]:
    """A file that defeats the check is not passed as sound."""
    return path, 1
