"""Divides work on a map's files among forked processes, while the main one does something else."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import cycle, islice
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
    if not _is_worth_forking(count):
        yield (work(project, share) for share in [items])
        return
    shares = [items[len(items) * part // count : len(items) * (part + 1) // count] for part in range(count)]
    # A connection to a file must not cross a fork, but a database in memory is copied with the process.
    with closing(project.database.copy_as_read()) as database:
        copy = Map(project.directory, project.repository, database, Progress())
        with on_forks(shares, partial(work, copy), count) as results:
            yield results


@contextmanager
def on_forks(items: Sequence[_Item], work: Callable[[_Item], _Result], most_forks: int) -> Iterator[Iterator[_Result]]:
    """Like `map`, on forked processes that take the items by turns. `work` must use no open database file or pipe.

    Where there is no fork, or one fails, it runs in this process.
    """
    count = min(most_forks, len(items))
    if not _is_worth_forking(count):
        yield map(work, items)
        return

    def work_on(number: int) -> _Result:
        return work(items[number])

    with ExitStack() as stack:
        turns = (list(range(first, len(items), count)) for first in range(count))
        forks = [stack.enter_context(closing(Fork(work_on))).map(numbers) for numbers in turns]
        yield (result for fork, item in zip(cycle(forks), items) for result in [*islice(fork, 1)] or [work(item)])


def _is_worth_forking(count: int) -> bool:
    return count > 1 and usable_cores() > 1 and start_method() == "fork"
