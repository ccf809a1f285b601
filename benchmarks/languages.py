"""Compares a cold map's CPU time with the floor: merely parsing the same files, and running `git log`."""

import argparse
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.timing import BROWNFIELD, Command, git, medians, print_table, remove
from brownfield.languages.registry import family_of
from brownfield.repository.file_types import language_of

_PARSE_ALL = """
import os, subprocess
from tree_sitter_language_pack import get_parser
from brownfield.languages.registry import family_of
from brownfield.repository.file_types import language_of

parsers = {}
for path in subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\\0"):
    if family_of(language := language_of(path)) and os.path.isfile(path):
        parser = parsers[language] = parsers.get(language) or get_parser(language)
        parser.parse(open(path, "rb").read())
subprocess.run(["git", "log", "-M", "--name-status"])
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, help="checkouts; their maps are replaced")
    rows = []
    for repository in parser.parse_args().repositories:
        languages = Counter(filter(family_of, map(language_of, git(repository, "ls-files", "-z").split("\0"))))
        cold = Command([BROWNFIELD, "map", "--full"], repository, partial(remove, repository, ".brownfield"))
        ours, floor = (
            cost.cpu_seconds
            for cost in medians([cold, Command([sys.executable, "-P", "-c", _PARSE_ALL], repository)], 5)
        )
        figures = [f"{languages.total():,}", f"{ours:.2f} s", f"{floor:.2f} s", f"{ours / floor:.1f}×"]
        rows.append([repository.name, languages.most_common(1)[0][0], *figures])
    print_table(["Repository", "Language", "Files", "Cold map", "Floor", "Ratio"], rows)


if __name__ == "__main__":
    main()
