"""Progress bars on a terminal, for work that lasts long enough to need them."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from brownfield.mapping.progress import Progress

if TYPE_CHECKING:
    import rich.progress

_QUIET_SECONDS = 0.3
_SECONDS_BEFORE_A_SIGN_OF_LIFE = 1.0
_SIGN_OF_LIFE = b"Working..."
_SECONDS_BETWEEN_FRAMES = 0.1


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A progress display on stderr, which draws nothing unless that is a terminal."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    bars = _Bars()
    try:
        yield bars
    finally:
        bars.close()


class _SignOfLife:
    """Says that the command is at work, where a step that counts nothing keeps the terminal empty for long.

    A timer does this and not a thread, as the workers are forked. Windows has no such timer, and shows only the bars.
    """

    def __init__(self) -> None:
        self._is_shown = False
        self._is_armed = hasattr(signal, "setitimer")
        if self._is_armed:
            signal.signal(signal.SIGALRM, self._show)
            signal.setitimer(signal.ITIMER_REAL, _SECONDS_BEFORE_A_SIGN_OF_LIFE)

    def withdraw(self) -> None:
        if self._is_armed:
            signal.setitimer(signal.ITIMER_REAL, 0)
        if self._is_shown:
            os.write(sys.stderr.fileno(), b" " * len(_SIGN_OF_LIFE) + b"\r")
        self._is_armed = self._is_shown = False

    def _show(self, *_: object) -> None:
        """Goes past the stream's buffer, which may be in use, and leaves the cursor where a notice overwrites it."""
        self._is_shown = self._is_armed
        if self._is_shown:
            os.write(sys.stderr.fileno(), _SIGN_OF_LIFE + b"\r")


class _Bars(Progress):
    def __init__(self) -> None:
        self._next_frame = time.monotonic() + _QUIET_SECONDS
        self._counts: dict[str, tuple[int, int]] = {}
        self._tasks: dict[str, rich.progress.TaskID] = {}
        self._display: rich.progress.Progress | None = None
        self._sign_of_life = _SignOfLife()

    def advance(self, task: str, done: int, total: int) -> None:
        self._counts[task] = (done, total)
        if time.monotonic() >= self._next_frame:
            self._draw()
            self._next_frame = time.monotonic() + _SECONDS_BETWEEN_FRAMES

    def close(self) -> None:
        self._sign_of_life.withdraw()
        if self._display:
            self._display.stop()

    def _draw(self) -> None:
        from rich import console, progress

        if self._display is None:
            self._sign_of_life.withdraw()
            columns = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn())
            stderr = console.Console(stderr=True)
            self._display = progress.Progress(
                *columns, console=stderr, transient=True, auto_refresh=False, redirect_stdout=False
            )
            self._display.start()
        for task, (done, total) in self._counts.items():
            if task not in self._tasks:
                self._tasks[task] = self._display.add_task(task)
            self._display.update(self._tasks[task], completed=done, total=total)
        self._display.refresh()
