"""Times `unused` on a generated monorepo with fifty dead files: the first time, and when asked again."""

import argparse
from itertools import count
from pathlib import Path

from benchmarks.generate import generate
from benchmarks.timing import BROWNFIELD, Command, medians, print_table, scratch_clone

SETTINGS = 'entry-points = ["*0.*", "*5.*", "index.ts"]\n'
DEAD_FILES = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("generated", type=Path, help="where the monorepo is, or is to be, generated")
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if not options.generated.exists():
        generate(options.generated, options.files)
    with scratch_clone(options.generated) as repository:
        edits = count()

        def outdate_the_answer() -> None:
            (repository / "note.txt").write_text(str(next(edits)))
            Command([BROWNFIELD, "map", "--no-history"], repository).run()

        afresh = Command([BROWNFIELD, "unused"], repository, outdate_the_answer)
        (repository / "brownfield.toml").write_text(SETTINGS)
        for number in range(DEAD_FILES):
            (repository / f"web/src/g0/p{number % 20}/old_part_{number}.ts").write_text("export const old = 1;\n")
        rows = [row("First time", afresh, options.runs)]
        rows.append(row("Asked again", Command([BROWNFIELD, "unused"], repository), options.runs))
    print_table(["", "CPU time", "Peak memory"], rows)


def row(title: str, command: Command, runs: int) -> list[str]:
    seconds = medians([command], runs)[0].cpu_seconds
    return [title, f"{seconds:.1f} s", f"{command.run(watch_memory=True).megabytes:.0f} MB"]


if __name__ == "__main__":
    main()
