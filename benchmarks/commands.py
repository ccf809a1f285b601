"""Times each command on a checkout. It commits to FILE, and then resets the checkout, which must be clean."""

import argparse
import sys
from functools import partial
from pathlib import Path

from benchmarks.timing import BROWNFIELD, Command, commit_a_line, git, medians, print_table, remove, settle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("file", help="a much used source file")
    parser.add_argument("line", help="a declaration to add to it, with {unique} in its name")
    options = parser.parse_args()
    figures = measure(options.checkout, options.file, options.line)
    print_table(list(figures), [[f"{figure:,.2f}" for figure in figures.values()]])


def measure(repository: Path, file: str, line: str) -> dict[str, float]:
    if git(repository, "diff", "HEAD", "--name-only"):
        sys.exit(f"{repository} has uncommitted changes, which would be lost.")
    head = git(repository, "rev-parse", "HEAD").strip()
    settle(repository)

    def seconds(arguments, prepare=lambda: None, runs=5):
        return medians([Command([BROWNFIELD, *arguments.split()], repository, prepare)], runs)[0].seconds

    cold = Command([BROWNFIELD, "map"], repository, partial(remove, repository, ".brownfield")).run(watch_memory=True)
    try:
        return {
            "Cold `map`, s": cold.seconds,
            "Its peak memory, MB": cold.megabytes,
            "`score`, s": seconds(f"score {file}"),
            "`leaderboard`, s": seconds("leaderboard"),
            "`blast`, s": seconds(f"blast {file}"),
            "`cycles`, s": seconds("cycles"),
            "`map` after a one-file commit, s": seconds("map", partial(commit_a_line, repository, file, line), runs=3),
            # The three commits above, and as many of the project's own as it has, up to two.
            "`pr`, s": seconds(f"pr {git(repository, 'rev-list', '--first-parent', '-6', 'HEAD').split()[-1]}"),
        }
    finally:
        git(repository, "reset", "--hard", head)


if __name__ == "__main__":
    main()
