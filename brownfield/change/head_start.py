"""Reads uncommitted work with three things under way at once: git, the parser, and the loading of the analysis."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from brownfield.change.reading.work import find_work
from brownfield.change.request import Request
from brownfield.mapping.progress import Progress
from brownfield.preloading import preloading

if TYPE_CHECKING:
    from brownfield.change.reading.selection import Change

_CALL_GRAPH = "brownfield.answers.selection.reach"


@contextmanager
def opened_work(request: Request, progress: Progress | None, *, loading: str) -> "Iterator[Change]":
    """`opened_change` for uncommitted work. `loading` names a module to import while the files are parsed."""
    with preloading("brownfield.change.early_parsing", "brownfield.change.sides"):
        repository, work = find_work(request)

    from brownfield.change.early_parsing import parsing, source_blobs
    from brownfield.change.reading.selection import change_of_work
    from brownfield.languages.registry import load_linking
    from brownfield.mapping.standby import keeping_a_worker

    blobs = source_blobs(work)
    load_resolvers = partial(load_linking, [path for path, _ in blobs.values()])
    with keeping_a_worker(), ExitStack() as stack:
        with parsing(repository, blobs, progress or Progress()), preloading(loading, _CALL_GRAPH, then=load_resolvers):
            change = stack.enter_context(change_of_work(request, repository, work))
            if change.files and change.base and change.ends:
                change.base.snapshot_at(change.ends.head)  # which it keeps
        yield change
