"""Times each command on a generated monorepo, and on one a tenth of its size."""

import argparse
from functools import partial
from pathlib import Path

from benchmarks.generate import generate, path_of
from benchmarks.timing import BROWNFIELD, Command, commit_a_line, git, medians, print_table, remove, settle

HUB = path_of("ts", 0)
IN_THE_CYCLE = path_of("ts", 500)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the repositories are, or are to be, generated")
    parser.add_argument("--files", type=int, default=100_000)
    options = parser.parse_args()
    sizes = (options.files // 10, options.files)
    small, large = (measure(options.folder / str(files), files) for files in sizes)
    rows = [[job, f"{small[job]:,.2f}", f"{large[job]:,.2f}", f"{large[job] / small[job]:.1f}×"] for job in large]
    print_table(["", *(f"{files:,} files" for files in sizes), "Growth"], rows)


def measure(repository: Path, files: int) -> dict[str, float]:
    if not repository.exists():
        generate(repository, files)
    head = git(repository, "rev-parse", "HEAD").strip()
    settle(repository)

    def seconds(line, prepare=lambda: None):
        return medians([Command([BROWNFIELD, *line.split()], repository, prepare)], 3)[0].seconds

    cold = Command([BROWNFIELD, "map"], repository, partial(remove, repository, ".brownfield")).run(watch_memory=True)
    try:
        return {
            "Cold `map`, s": cold.seconds,
            "Its peak memory, MB": cold.megabytes,
            "`score` of a hub, s": seconds(f"score {HUB}"),
            "`score` of a file in the cycle, s": seconds(f"score {IN_THE_CYCLE}"),
            "`leaderboard`, s": seconds("leaderboard"),
            "`pr HEAD~5`, s": seconds("pr HEAD~5"),
            "`map` after a commit that adds an export to a hub, s": seconds(
                "map", partial(commit_a_line, repository, HUB, "export const added{unique} = 1;")
            ),
        }
    finally:
        git(repository, "reset", "--hard", head)


if __name__ == "__main__":
    main()
