"""Times each command on a generated monorepo, and on one a tenth of its size."""

import argparse
from pathlib import Path

from benchmarks.commands import measure
from benchmarks.generate import generate, path_of
from benchmarks.timing import print_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the repositories are, or are to be, generated")
    parser.add_argument("--files", type=int, default=100_000)
    options = parser.parse_args()
    sizes = (options.files // 10, options.files)
    small, large = (_measure_generated(options.folder / str(files), files) for files in sizes)
    rows = [[job, f"{small[job]:,.2f}", f"{large[job]:,.2f}", f"{large[job] / small[job]:.1f}×"] for job in large]
    print_table(["", *(f"{files:,} files" for files in sizes), "Growth"], rows)


def _measure_generated(repository: Path, files: int) -> dict[str, float]:
    if not repository.exists():
        generate(repository, files)
    return measure(repository, path_of("ts", 0), "export const added{unique} = 1;")


if __name__ == "__main__":
    main()
