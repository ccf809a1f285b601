"""Times every command on one repository, through the command line and the MCP server, in a clone of its own."""

import argparse
import asyncio
import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.serving import client_in, seconds_of_call
from benchmarks.timing import BROWNFIELD, Command, line_adder, medians, print_table, remove, scratch_clone

RUNS = 3
# The arguments of a command, and the tool that does the same with its own.
Job = tuple[str, str, dict[str, str]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("symbol", help="a much used function, as PATH::NAME")
    parser.add_argument("line", type=int, help="a line of it, after which each edit puts the statement")
    parser.add_argument("statement", help="with {unique} in it")
    parser.add_argument("--only", nargs="+", help="the commands to time, by default all")
    options = parser.parse_args()
    with scratch_clone(options.repository) as clone:
        edit = line_adder(clone / options.symbol.partition("::")[0], options.line, options.statement)
        edit()
        jobs = [job for job in jobs_in(clone, options.symbol) if not options.only or job[0].split()[0] in options.only]
        rows = [[f"`{job[0]}`", *through_the_cli(clone, job, edit)] for job in jobs]
        served = asyncio.run(through_mcp(clone, jobs, edit))
    header = ["Seconds", "First", "Again", "After an edit", "MCP, again", "MCP, after an edit"]
    print_table(header, [row + more for row, more in zip(rows, served, strict=True)])


def jobs_in(repository: Path, symbol: str) -> list[Job]:
    """Maps the repository, and leaves a copy of that map for each command to start from."""
    path = symbol.partition("::")[0]
    print(f"Cold `map`: {Command([BROWNFIELD, 'map'], repository).run().seconds:.1f} s\n")
    subprocess.run(["cp", "-a", ".brownfield", "../fresh"], cwd=repository, check=True)
    blast = subprocess.check_output([BROWNFIELD, "blast", path, "--format", "json"], cwd=repository)
    users = [each["path"] for each in json.loads(blast)["dependents"] if each["path"].endswith(Path(path).suffix)]
    user = users[len(users) // 2]
    plain = ("map", "doctor", "unused", "export", "export --symbols", "report", "backtest", "trend")
    return [
        *((name, name, {}) for name in ("leaderboard", "check", "tests", "modules", "cycles")),
        (f"score {path}", "score", {"path": path}),
        (f"score {symbol}", "score", {"path": symbol}),
        (f"score --symbols {path}", "score", {"path": path, "symbols": "true"}),
        (f"blast {path}", "blast_radius", {"path": path}),
        (f"blast {symbol}", "blast_radius", {"path": symbol}),
        (f"why {user} {path}", "why", {"source": user, "target": path}),
        (f"why {user} {symbol}", "why", {"source": user, "target": symbol}),
        ("pr HEAD~1", "pull_request", {"target": "HEAD~1"}),
        ("pr HEAD~5", "pull_request", {"target": "HEAD~5"}),
        *((arguments, "", {}) for arguments in plain),
    ]


def through_the_cli(repository: Path, job: Job, edit: Callable[[], None]) -> list[str]:
    """The first run has a map, but nothing else that the command would cache."""

    def from_the_fresh_map() -> None:
        remove(repository, ".brownfield")
        subprocess.run(["cp", "-a", "../fresh", ".brownfield"], cwd=repository, check=True)
        Command([BROWNFIELD, "map"], repository).run()

    def seconds(prepare: Callable[[], None], runs: int) -> float:
        command = Command([BROWNFIELD, *job[0].split()], repository, prepare, good_exit_codes=(0, 1))
        return medians([command], runs)[0].seconds

    first = seconds(from_the_fresh_map, 1)
    runs = RUNS if first < 2 else 1
    return [f"{each:.2f}" for each in (first, seconds(lambda: None, runs), seconds(edit, runs))]


async def through_mcp(repository: Path, jobs: list[Job], edit: Callable[[], None]) -> list[list[str]]:
    async with client_in(repository) as client:

        async def seconds(job: Job, prepare: Callable[[], None]) -> float:
            prepare()
            return await seconds_of_call(client, job[1], job[2])

        async def row(job: Job) -> list[str]:
            times = [[await seconds(job, prepare) for _ in range(RUNS)] for prepare in (lambda: None, edit)]
            return [f"{median(each):.2f}" for each in times]

        return [await row(job) if job[1] else ["", ""] for job in jobs]


if __name__ == "__main__":
    main()
