"""Starts child processes safely, and ends one whose parser spins.

On some broken input tree-sitter aborts, or takes quadratic time within one step that nothing can interrupt. So it
runs in a child process, which is ended at a time limit, and only that file is lost.
"""

import atexit
import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar, cast

from brownfield.errors import BrownfieldError

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing.context import DefaultContext

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Real code takes about a quarter of a second for each MiB.
_SECONDS_PER_FILE = 5.0
_SECONDS_PER_BYTE = 5 / 2**20
# Where only the clock can be watched, the limit is this much longer, as the machine may be busy.
_CLOCK_ALLOWANCE = 4
# More than one file makes, since nearly all of those are freed without a collection.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

_is_child = False


def start_method() -> str:
    """How child processes start: `fork`, `forkserver` or `spawn`."""
    method = os.environ.get("BROWNFIELD_START_METHOD") or ("fork" if _can_fork() else "spawn")
    available = ("fork", "forkserver", "spawn") if hasattr(os, "fork") else ("spawn",)
    if method not in available:
        raise BrownfieldError(f"BROWNFIELD_START_METHOD is `{method}`.", f"Unset it, or use {', '.join(available)}.")
    return method


def _can_fork() -> bool:
    """Forking is much the quickest, but safe only on Linux and while there is one thread."""
    return sys.platform == "linux" and threading.active_count() == 1


def process_context(*, may_fork: bool = True) -> "DefaultContext":
    """The `multiprocessing` context for every child process. None of them imports from the current folder."""
    import multiprocessing

    method = start_method() if may_fork else "spawn"
    if method != "fork":
        _start_interpreters_with_a_safe_path()
        # A child is sent this process's import path, so the variable could only add what `__main__` took off it.
        os.environ.pop("PYTHONPATH", None)
    return cast("DefaultContext", multiprocessing.get_context(method))


@cache
def _start_interpreters_with_a_safe_path() -> None:
    """Adds `-P` to the `python -c` that starts workers, the fork server and the resource tracker.

    Without it they import from the current folder. `multiprocessing` has no option for this, and PYTHONSAFEPATH
    would not do: children inherit a launcher's `-E`, which makes them ignore it.
    """
    util: Any = import_module("multiprocessing.util")
    inherited_flags = util._args_from_interpreter_flags
    util._args_from_interpreter_flags = lambda: [*inherited_flags(), "-P"]


def prepare_worker() -> None:
    """The first call in a process from `process_context`: it then ends with its parent, and obeys `time_limit`."""
    import multiprocessing

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    _become_child()
    # By then its results are sent. Freeing all that it has worked out would keep the parent waiting for seconds.
    atexit.register(os._exit, 0)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()


@contextmanager
def process_pool(
    workers: int, start: Callable[..., None] = prepare_worker, arguments: tuple[Any, ...] = (), *, may_fork: bool = True
) -> "Iterator[ProcessPoolExecutor]":
    """A pool whose workers each begin with `start(*arguments)`. An error or Ctrl-C ends them at once."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, process_context(may_fork=may_fork), start, arguments)
    try:
        yield pool
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _become_child() -> None:
    global _is_child
    _is_child = True
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, signal.SIG_DFL)


@contextmanager
def time_limit(source: bytes) -> Iterator[None]:
    """Ends a child process that spends too long on `source`. In the main process it does nothing."""
    if not _is_child:
        yield
        return
    _end_process_after(_SECONDS_PER_FILE + _SECONDS_PER_BYTE * len(source))
    try:
        yield
    finally:
        _end_process_after(0)


def _end_process_after(seconds: float) -> None:
    """Sets the timer, or clears it at 0. It counts processor time where the system can, so that load is no matter."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds)
        return

    # Windows. A Python thread could not run while the parser holds the interpreter's lock; faulthandler's can.
    import faulthandler

    if seconds:
        faulthandler.dump_traceback_later(seconds * _CLOCK_ALLOWANCE, exit=True, file=_null_device())
    else:
        faulthandler.cancel_dump_traceback_later()


@cache
def _null_device() -> int:
    return os.open(os.devnull, os.O_WRONLY)


class Fork(Generic[_Item, _Result]):
    """A forked child that calls one function for this process, as often as asked. It starts far sooner than a pool."""

    def __init__(self, function: Callable[[_Item], _Result]) -> None:
        (childs_calls, calls), (results, childs_results) = os.pipe(), os.pipe()
        self._child = os.fork()
        if not self._child:
            os.close(calls)
            os.close(results)
            _serve(function, childs_calls, childs_results)
        os.close(childs_calls)
        os.close(childs_results)
        self._calls, self._results = os.fdopen(calls, "wb"), os.fdopen(results, "rb")
        self._owed = 0

    @property
    def is_idle(self) -> bool:
        """Whether every result that was asked for has been taken. One that has died stays busy."""
        return not self._owed

    def map(self, items: list[_Item]) -> Iterator[_Result]:
        """Starts the child on the items, which must pickle. The results end early if it fails."""
        self._owed = len(items)
        self._send(items, wants_results=True)
        return self._received()

    def tell(self, item: _Item) -> None:
        """Starts the child on an item whose result is not wanted."""
        self._send([item], wants_results=False)

    def close(self) -> None:
        """Ends the child, whatever it is doing."""
        os.kill(self._child, signal.SIGKILL)
        os.waitpid(self._child, 0)
        self._results.close()
        with suppress(BrokenPipeError):
            self._calls.close()

    def _send(self, items: list[_Item], *, wants_results: bool) -> None:
        with suppress(BrokenPipeError):
            pickle.dump((items, wants_results), self._calls)
            self._calls.flush()

    def _received(self) -> Iterator[_Result]:
        with suppress(EOFError, pickle.UnpicklingError):
            while self._owed:
                result = pickle.load(self._results)
                self._owed -= 1
                yield result


def _serve(function: Callable[[Any], object], calls: int, results: int) -> NoReturn:
    """Runs until a call fails, or the parent ends and so closes the pipes."""
    try:
        _become_child()
        with open(calls, "rb") as asked, open(results, "wb") as answers:
            while True:
                items, wants_results = pickle.load(asked)
                for result in map(function, items):
                    if wants_results:
                        pickle.dump(result, answers)
                        answers.flush()
    finally:
        os._exit(0)
