"""Times `check` and `tests` after a one-function edit, beside a peer, and prints the tables in docs/check.md."""

import argparse
import asyncio
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.generate import path_of
from benchmarks.peers import FILE, QUIET_AND_OFFLINE, install
from benchmarks.serving import client_in, seconds_of_call
from benchmarks.timing import BROWNFIELD, Command, git, line_adder, medians, print_table, scratch_clone

JOBS = ("check", "tests")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vite", type=Path, help="a clone of vitejs/vite")
    parser.add_argument("--peers", type=Path, required=True, help="where the peers are, or are to be, installed")
    parser.add_argument("--large", type=Path, help="a repository that benchmarks.generate wrote")
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    peers = options.peers.resolve()
    install(peers)
    with scratch_clone(options.vite) as here, scratch_clone(options.vite) as there:
        rows = beside_the_peer(here, there, peers, options.runs)
        print_table(["After an edit in vite", "Time", "CPU time", "Ratio", "Target"], rows)
    if options.large:
        with scratch_clone(options.large) as clone:
            print()
            print_table(["In the generated repository", "Time", "CPU time", "Target"], at_scale(clone, options.runs))


def editor(repository: Path, path: str, function: str) -> Callable[[], None]:
    """Each call gives the function's body another first line."""
    text = (repository / path).read_text(encoding="utf-8")
    heading = re.search(rf"function {function}\(.*\{{\n", text)
    assert heading, f"{path} has no function {function}"
    return line_adder(repository / path, text.count("\n", 0, heading.end()), "  console.assert({unique} >= 0)")


def beside_the_peer(here: Path, there: Path, peers: Path, runs: int) -> list[list[str]]:
    """The peer answers from the graph that it built before the edit, and is not charged for updating it."""
    environment = QUIET_AND_OFFLINE | {"HOME": str(peers / "home")}
    program = str(peers / "py/bin/code-review-graph")
    Command([program, "build"], there, environment=environment).run()
    Command([BROWNFIELD, "map"], here).run()
    edit_ours, edit_theirs = (editor(folder, FILE, "normalizePath") for folder in (here, there))
    detect = Command([program, "detect-changes", "--base", "HEAD", "--brief"], there, edit_theirs, environment)
    peer, *ours = medians([detect, *(Command([BROWNFIELD, job], here, edit_ours) for job in JOBS)], runs)

    def row(job: str, seconds: float, cpu: str, target: str, beside: float = peer.seconds) -> list[str]:
        return [job, f"{seconds:.2f} s", cpu, f"{seconds / beside:.2f}×", target]

    rows = [row("`code-review-graph detect-changes`", peer.seconds, f"{peer.cpu_seconds:.2f} s", "")]
    rows += [row(f"`{job}`", c.seconds, f"{c.cpu_seconds:.2f} s", "1×") for job, c in zip(JOBS, ours, strict=True)]

    def edit_after_a_map() -> None:
        git(here, "checkout", "--", FILE)
        Command([BROWNFIELD, "map", "--full"], here).run()
        edit_ours()

    [first] = medians([Command([BROWNFIELD, "check"], here, edit_after_a_map)], runs)
    rows.append(row("`check`, the first after a map", first.seconds, f"{first.cpu_seconds:.2f} s", ""))
    served = asyncio.run(through_mcp(here, edit_ours, detect, runs))
    beside = served.pop("peer")
    return rows + [row(f"`{job}` through MCP", seconds, "", "0.5×", beside) for job, seconds in served.items()]


async def through_mcp(repository: Path, edit: Callable[[], None], peer: Command, runs: int) -> dict[str, float]:
    """The median time of each tool, from the SDK's client over stdio, and of the peer, with which they take turns."""
    times: dict[str, list[float]] = {job: [] for job in ("peer", *JOBS)}
    async with client_in(repository) as client:
        for _ in range(runs):
            times["peer"].append(peer.run().seconds)
            for tool in JOBS:
                edit()
                times[tool].append(await seconds_of_call(client, tool, {}))
    return {job: median(seconds) for job, seconds in times.items()}


def at_scale(repository: Path, runs: int) -> list[list[str]]:
    """The edit is in a file of the kind that most are: not one of the hubs that a tenth of the files use."""
    Command([BROWNFIELD, "map"], repository).run()
    command = partial(Command, folder=repository, prepare=editor(repository, path_of("ts", 100), "total100x0"))
    costs = medians([command([BROWNFIELD, job]) for job in JOBS], runs)
    return [
        [f"`{job}`", f"{c.seconds:.2f} s", f"{c.cpu_seconds:.2f} s", "2 s"] for job, c in zip(JOBS, costs, strict=True)
    ]


if __name__ == "__main__":
    main()
