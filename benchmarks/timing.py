"""Times whole commands."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from statistics import median

BROWNFIELD = shutil.which("brownfield", path=os.path.dirname(sys.executable)) or "brownfield"
_IDENTITY = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0")
_EDITS = count()


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


@dataclass(frozen=True)
class Command:
    arguments: list[str]
    folder: Path
    prepare: Callable[[], object] = lambda: None  # before each run, and not timed
    environment: dict[str, str] = field(default_factory=dict)
    good_exit_codes: tuple[int, ...] = (0,)

    def run(self, *, watch_memory: bool = False) -> Cost:
        """Watching memory takes CPU time from the command, so it is off for short timed runs."""
        self.prepare()
        with tempfile.TemporaryFile() as errors:
            started = time.perf_counter()
            process = subprocess.Popen(
                self.arguments,
                cwd=self.folder,
                env=os.environ | self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
            peaks = [0.0]
            if watch_memory:
                threading.Thread(target=_watch_memory, args=(process, peaks), daemon=True).start()
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in self.good_exit_codes:
                errors.seek(0)
                sys.exit(f"{' '.join(self.arguments)} exited {process.returncode}: {errors.read()[-2000:].decode()}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, max(peaks))


def medians(commands: list[Command], runs: int) -> list[Cost]:
    """The commands take turns, so that a busy moment slows all of them alike."""
    rounds = [[command.run() for command in commands] for _ in range(runs)]
    return [
        Cost(median(cost.seconds for cost in costs), median(cost.cpu_seconds for cost in costs), 0)
        for costs in zip(*rounds, strict=True)
    ]


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(
        ["git", *_IDENTITY, *arguments], cwd=folder, check=True, capture_output=True, text=True
    ).stdout


def commit_a_line(folder: Path, path: str, line: str) -> None:
    with open(folder / path, "a", encoding="utf-8") as file:
        file.write(line.format(unique=time.time_ns()) + "\n")
    git(folder, "commit", "--no-verify", "--message", "Add a line", "--", path)


def line_adder(file: Path, after: int, line: str) -> Callable[[], None]:
    """Each call puts another `{unique}` form of a line into the original file, so that no run finds it cached."""
    lines = file.read_text(encoding="utf-8").split("\n")

    def edit() -> None:
        added = line.format(unique=next(_EDITS))
        file.write_text("\n".join([*lines[:after], added, *lines[after:]]), encoding="utf-8")

    return edit


def remove(folder: Path, *names: str) -> None:
    for name in names:
        shutil.rmtree(folder / name, ignore_errors=True)


def settle(folder: Path) -> None:
    """Git rereads files that are as new as the index, which it would not do in a checkout that is in use."""
    time.sleep(1.1)
    git(folder, "update-index", "-q", "--ignore-missing", "--really-refresh", "--force-write-index")


@contextmanager
def scratch_clone(source: Path) -> Iterator[Path]:
    """Each tool gets a clone of its own, so that none sees another's files and the original is left alone."""
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch) / source.name
        git(Path(scratch), "clone", "--shared", str(source.resolve()), str(clone))
        settle(clone)
        yield clone


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)


def _watch_memory(process: subprocess.Popen[bytes], peaks: list[float]) -> None:
    """The proportional set size of the process and all its descendants, git included. Linux only."""
    while process.returncode is None:
        kilobytes, pending = 0, [str(process.pid)]
        while pending:
            place = Path("/proc", pending.pop())
            try:
                kilobytes += int((place / "smaps_rollup").read_text().partition("\nPss:")[2].split()[0])
                pending += [child for file in place.glob("task/*/children") for child in file.read_text().split()]
            except (OSError, IndexError):
                continue
        peaks.append(kilobytes / 1024)
        time.sleep(0.02 if len(peaks) < 100 else 0.5)
