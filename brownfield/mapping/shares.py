"""Divides work on a map's files among forked processes, while the main one does something else."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import TypeVar

from brownfield.mapping.isolation import Fork, start_method
from brownfield.mapping.progress import Progress
from brownfield.mapping.session import Map
from brownfield.mapping.workers import usable_cores

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Each process reads some of the same rows, and a smaller share would not make up for that.
_SMALLEST_SHARE = 250
_MOST_SHARES = 8
# Shares differ in cost, and with more of them than cores, none stands idle for long.
_SHARES_FOR_EACH_CORE = 2


@contextmanager
def in_shares(
    project: Map, items: Sequence[_Item], work: Callable[[Map, Sequence[_Item]], _Result]
) -> Iterator[Iterator[_Result]]:
    """Starts `work` on consecutive shares of `items`, and gives the results in order. Call inside `reading`.

    `work` may read the map, but not the blob cache. Where there is no fork, or one fails, it runs in this process.
    """
    count = min(_SHARES_FOR_EACH_CORE * usable_cores(), _MOST_SHARES, len(items) // _SMALLEST_SHARE)
    if count < 2 or usable_cores() < 2 or start_method() != "fork":
        yield (work(project, share) for share in [items])
        return
    shares = [items[len(items) * part // count : len(items) * (part + 1) // count] for part in range(count)]
    with ExitStack() as stack:
        # A connection to a file must not cross a fork, but a database in memory is copied with the process.
        database = stack.enter_context(closing(project.database.copy_as_read()))
        copy = Map(project.directory, project.repository, database, Progress())

        def work_on(part: int) -> _Result:
            return work(copy, shares[part])

        forks = [stack.enter_context(closing(Fork(work_on))).map([part]) for part in range(count)]
        yield (
            result for fork, share in zip(forks, shares, strict=True) for result in list(fork) or [work(project, share)]
        )
