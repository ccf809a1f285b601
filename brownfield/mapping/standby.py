"""Keeps one worker between small batches of files, as starting it costs more than parsing them.

Following a symbol outlines files one at a time, and a server, which cannot fork, parses a file or two for each call.
"""

import operator
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from brownfield.mapping.isolation import Fork, process_pool

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

_Caller = Fork[Callable[[], Any], Any]  # it calls whatever it is sent


class Standby:
    """A worker that outlives its jobs. It is started when first needed, and again if it has died."""

    def __init__(self, stack: ExitStack) -> None:
        """The worker ends when `stack` does."""
        self._stack = stack
        stack.callback(self._close_forks)
        self._idle_forks: list[_Caller] = []
        self._pool: ProcessPoolExecutor | None = None

    @contextmanager
    def fork(self) -> Iterator[_Caller]:
        """The worker, where this process may fork. It is kept only if all its results are taken within the block."""
        child = self._idle_forks.pop() if self._idle_forks else Fork(operator.call)
        try:
            yield child
        finally:
            if child.is_idle:
                self._idle_forks.append(child)
            else:
                child.close()

    def pool(self) -> "ProcessPoolExecutor":
        """The worker, where this process may not fork."""
        from concurrent.futures import BrokenExecutor

        if self._pool:
            with suppress(BrokenExecutor):
                self._pool.submit(int)  # which a pool refuses once its worker has died
                return self._pool
        self._pool = self._stack.enter_context(process_pool(1, may_fork=False))
        return self._pool

    def tell(self, call: Callable[[], object]) -> None:
        """Has the worker make a call, if it is running. Nobody waits for that."""
        if self._idle_forks:
            self._idle_forks[-1].tell(call)
        elif self._pool:
            self.pool().submit(call)

    def _close_forks(self) -> None:
        while self._idle_forks:
            self._idle_forks.pop().close()


_kept: Standby | None = None


@contextmanager
def keeping_a_worker() -> Iterator[None]:
    """Within the block, small batches share one worker. A block inside another uses the outer one's."""
    global _kept
    if _kept:
        yield
        return
    with ExitStack() as stack:
        _kept = Standby(stack)
        try:
            yield
        finally:
            _kept = None


def kept_standby() -> Standby | None:
    """The standby of the enclosing `keeping_a_worker`, if there is one."""
    return _kept
