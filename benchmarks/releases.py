"""Compares the CPU time of a cold map with that of another Brownfield, such as a release from before wiring."""

import argparse
from functools import partial
from pathlib import Path

from benchmarks.timing import BROWNFIELD, Command, git, medians, print_table, remove, scratch_clone
from brownfield.languages.file_types import language_of, record_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the other `brownfield` program")
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    rows = []
    for checkout in options.checkouts:
        with scratch_clone(checkout) as clone:
            row = [checkout.name, *compare(options.other, clone, options.runs)]
            remove_all_but_code(clone)
            rows.append([*row, compare(options.other, clone, options.runs)[-1]])
    print_table(["", "The other", "This one", "Ratio", "Ratio on code alone"], rows)


def compare(other: str, clone: Path, runs: int) -> list[str]:
    """Both times and their ratio. History is left out, as it would hide the difference."""
    forget = partial(remove, clone, ".brownfield")
    commands = [Command([program, "map", "--no-history"], clone, forget) for program in (other, BROWNFIELD)]
    theirs, ours = (cost.cpu_seconds for cost in medians(commands, runs))
    return [f"{theirs:.2f} s", f"{ours:.2f} s", f"{ours / theirs:.2f}×"]


def remove_all_but_code(clone: Path) -> None:
    """Deletes the templates, pages, styles and schemas, which a release from before wiring does not read."""
    for path in git(clone, "ls-files", "-z").split("\0")[:-1]:
        if record_of(language_of(path)).form != "code":
            (clone / path).unlink()


if __name__ == "__main__":
    main()
