"""Breaks functions of a project one at a time, and checks that the command from `brownfield tests` notices.

Unlike Brownfield, this runs the project's tests, so give it a throwaway clone whose suite passes. It prints one row of
the table in docs/tests.md, and any misses.
"""

import argparse
import ast
import json
import random
import re
import resource
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

from benchmarks.timing import BROWNFIELD, print_table

# For each extension: a statement that fails, and one that does nothing.
STATEMENTS = {
    ".py": ('raise RuntimeError("broken")', "pass"),
    ".ts": ('throw new Error("broken");', "void 0;"),
    ".go": ('panic("broken")', "_ = 0"),
}
STOP_AT_FIRST_FAILURE = {"pytest": "-x", "vitest": "--bail=1", "go": "-failfast"}
OPENS_A_BODY = re.compile(r"\)[^()]*\{$")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone with its dependencies installed, and its runner on PATH")
    parser.add_argument("folder", help="where the functions are taken from, such as src/")
    parser.add_argument("whole_suite", help="the shell command that runs every test")
    parser.add_argument("--functions", type=int, default=20)
    parser.add_argument("--peer", choices=["testmon", "vitest"])
    options = parser.parse_args()
    clone = options.clone
    passes, whole_seconds = run(options.whole_suite, clone)
    if not passes:
        raise SystemExit("The suite must pass before anything is broken.")
    traced = trace_with_testmon(clone) if options.peer == "testmon" else b""
    suite = len(tests(clone, ".")["tests"])
    caught, missed, shares, seconds, peer = 0, [], [], [], []
    for name, file, line, indent in sample(clone, options.folder, options.functions):
        failing, idle = STATEMENTS[file.suffix]
        with inserted(file, line, indent + failing):
            if not all(run(command, clone)[0] for command in commands(tests(clone), stop_early=True)):
                caught += 1
            elif not run(options.whole_suite, clone)[0]:
                missed.append(name)
        with inserted(file, line, indent + idle):
            selection = tests(clone)
            shares.append(len(selection["tests"]) / suite)
            results = [run(command, clone) for command in commands(selection, stop_early=False)]
            if not all(passes for passes, _ in results):
                raise SystemExit(f"The selection for {name} fails although nothing is broken.")
            seconds.append(sum(taken for _, taken in results))
            if options.peer == "testmon":
                peer.append(run_testmon(clone, traced) / whole_seconds)
            elif options.peer == "vitest":
                peer.append(count_related(clone) / suite)
    row = [clone.name, f"{caught + len(missed)} of {len(shares)}", str(len(missed)), f"{mean(shares):.0%}"]
    row += [f"{mean(seconds):.1f} s", f"{whole_seconds:.1f} s", f"{mean(peer):.0%}" if peer else ""]
    print_table(["Project", "Fail the suite", "Missed", "Files", "CPU", "Whole suite", "Peer"], [row])
    print(*(f"missed: {name}" for name in missed), sep="\n")


def sample(clone: Path, folder: str, count: int) -> list[tuple[str, Path, int, str]]:
    """Random functions outside the tests, each with its file, the first line of its body, and that line's indent."""
    export = brownfield(clone, "export", "--symbols")
    source = {each["path"] for each in export["files"] if each["role"] == "source" and each["path"].startswith(folder)}
    symbols = [each for each in export["symbols"] if each["path"] in source and each["kind"] in ("function", "method")]
    random.Random(0).shuffle(symbols)
    chosen = []
    for symbol in (each for each in symbols if Path(each["path"]).suffix in STATEMENTS):
        file = clone / symbol["path"]
        if len(chosen) < count and (start := body_start(file, symbol["line"], symbol["end_line"])):
            chosen.append((symbol["id"], file, *start))
    return chosen


def body_start(file: Path, first: int, last: int) -> tuple[int, str] | None:
    text = file.read_text()
    if file.suffix == ".py":
        functions = (each for each in ast.walk(ast.parse(text)) if isinstance(each, ast.FunctionDef))
        body = next((each.body[0] for each in functions if first <= each.lineno < each.body[0].lineno <= last), None)
        return (body.lineno, " " * body.col_offset) if body and not hasattr(body, "decorator_list") else None
    lines = text.split("\n")
    return next(((line + 1, "") for line in range(first, last) if OPENS_A_BODY.search(lines[line - 1])), None)


@contextmanager
def inserted(file: Path, line: int, statement: str) -> Iterator[None]:
    original = file.read_text()
    lines = original.split("\n")
    file.write_text("\n".join([*lines[: line - 1], statement, *lines[line - 1 :]]))
    try:
        yield
    finally:
        file.write_text(original)


def tests(clone: Path, *targets: str) -> dict:
    return brownfield(clone, "tests", *targets)


def brownfield(clone: Path, *arguments: str) -> dict:
    return json.loads(subprocess.check_output([BROWNFIELD, *arguments, "--format", "json"], cwd=clone))


def commands(selection: dict, *, stop_early: bool) -> Iterator[str]:
    for command in selection["commands"]:
        line, flag = command["shell"], STOP_AT_FIRST_FAILURE[command["runner"]] if stop_early else ""
        yield f"{line[:-1]} {flag})" if command["folder"] else f"{line} {flag}"


def run(command: str, clone: Path) -> tuple[bool, float]:
    """Whether a shell command succeeds, and the CPU time of all its processes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(command, shell=True, cwd=clone, capture_output=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result.returncode == 0, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def trace_with_testmon(clone: Path) -> bytes:
    """Runs the whole suite under pytest-testmon, and gives what it has recorded."""
    print(f"The traced run took {run('python -m pytest --testmon', clone)[1]:.1f} s")
    return (clone / ".testmondata").read_bytes()


def run_testmon(clone: Path, traced: bytes) -> float:
    for each in clone.glob(".testmondata*"):
        each.unlink()
    (clone / ".testmondata").write_bytes(traced)
    return run("python -m pytest --testmon --testmon-forceselect", clone)[1]


def count_related(clone: Path) -> int:
    """The files that `vitest related` would run for the edit. `--changed` makes the same choice, and can be listed."""
    listed = subprocess.check_output(["npx", "vitest", "list", "--changed", "--filesOnly"], cwd=clone, text=True)
    return len({line.split()[-1] for line in listed.splitlines() if ".test." in line})


if __name__ == "__main__":
    main()
