"""Checks the syntax of files whose extractor parsed only a part of them. It runs on demand, never while mapping."""

import msgspec

from brownfield.errors import stops_the_run
from brownfield.languages.facts import UNCHECKED
from brownfield.mapping.session import Map
from brownfield.repository.snapshot import BlobReader
from brownfield.store.facts import checked_error_lines, facts_key
from brownfield.store.files import File


def with_syntax_checked(project: Map, files: list[File]) -> list[File]:
    """`files`, with the line of the first syntax error filled in wherever mapping left that unchecked."""
    keys = {file.path: facts_key(file.path, file.blob) for file in files if file.error_line == UNCHECKED}
    if not keys:
        return files
    known = checked_error_lines(project.cache, keys.values())
    lines = {path: known[key] for path, key in keys.items() if key in known}
    if jobs := [(file.path, file.blob) for file in files if file.path in keys and file.path not in lines]:
        found = _check(project, jobs)
        project.cache.add(syntax_checks=[(keys[path], line) for path, line in found.items() if line is not None])
        # A file that defeats the check is not passed as sound.
        lines |= {path: 1 if line is None else line for path, line in found.items()}
    return [msgspec.structs.replace(file, error_line=lines.get(file.path, file.error_line)) for file in files]


def _check(project: Map, jobs: list[tuple[str, str]]) -> dict[str, int | None]:
    from brownfield.mapping.workers import Work

    lines: dict[str, int | None] = {}
    with Work(_error_line, _unchecked, BlobReader(project.repository)).started(jobs) as batches:
        for batch in batches:
            lines.update(batch)
            project.progress.advance("Checking syntax", len(lines), len(jobs))
    return lines


def _error_line(reader: BlobReader, path: str, blob: str) -> tuple[str, int | None]:
    from brownfield.languages.registry import first_error_line
    from brownfield.mapping.extraction import normalised
    from brownfield.mapping.isolation import time_limit

    if (data := reader.read(path, blob)) is None:
        return _unchecked(path, blob)
    source = normalised(data)
    try:
        with time_limit(source):
            return path, first_error_line(path, source)
    except Exception as error:
        if stops_the_run(error) and not isinstance(error, RecursionError):
            raise
        return _unchecked(path, blob)


def _unchecked(path: str, blob: str) -> tuple[str, int | None]:
    return path, None
