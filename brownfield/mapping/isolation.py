"""Keeps a parser that aborts or spins from taking the run with it.

On some broken input tree-sitter is quadratic within one step, which nothing can count or interrupt. So it runs in a
process that the system ends at a limit of processor time. A busy machine does not bring that limit nearer.
"""

import gc
import os
import pickle
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, NoReturn, TypeVar

_Result = TypeVar("_Result")

# Real code takes about a quarter of a second for each MiB.
_SECONDS_PER_FILE = 5.0
_SECONDS_PER_BYTE = 5 / 2**20

_is_expendable = False


def become_expendable() -> None:
    """Call in a process whose parent copes with its death."""
    global _is_expendable
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        _is_expendable = True


@contextmanager
def time_limit(source: bytes) -> Iterator[None]:
    if _is_expendable:
        signal.setitimer(signal.ITIMER_PROF, _SECONDS_PER_FILE + _SECONDS_PER_BYTE * len(source))
    try:
        yield
    finally:
        if _is_expendable:
            signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def in_a_fork(results: Iterator[_Result]) -> Iterator[Iterator[_Result]]:
    """Draws `results` in a child, which starts far sooner than a pool. They end early where it dies or raises."""
    reading, writing = os.pipe()
    child = os.fork()
    if not child:
        os.close(reading)
        _send(results, writing)
    os.close(writing)
    try:
        with open(reading, "rb") as pipe:
            yield _received(pipe)
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _send(results: Iterator[object], descriptor: int) -> NoReturn:
    try:
        gc.freeze()
        become_expendable()
        with open(descriptor, "wb") as pipe:
            for result in results:
                pickle.dump(result, pipe)
                pipe.flush()
    finally:
        os._exit(0)


def _received(pipe: IO[bytes]) -> Iterator[Any]:
    try:
        while True:
            yield pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return
