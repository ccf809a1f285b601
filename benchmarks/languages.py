"""Compares a cold map's CPU time with the floor: merely parsing the same files, and running `git log`."""

import argparse
import compileall
import json
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from benchmarks.timing import BROWNFIELD, Command, git, medians, print_table, remove
from brownfield.languages.file_types import extension_of, language_of, record_of
from brownfield.languages.registry import family_of
from brownfield.resources import PACKAGE_FOLDER

# Of the product it imports only what loads a grammar. A failing `git log` fails the run.
_PARSE_ALL = """
import json, subprocess, sys
from brownfield.languages.parsing import parse

for grammar, paths in json.load(open(sys.argv[1])).items():
    for path in paths:
        with open(path, "rb") as file:
            parse(grammar, file.read())
subprocess.run(["git", "log", "-M", "--name-status"], check=True)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, help="checkouts; their maps are replaced")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    # As an installation does. Otherwise PYTHONDONTWRITEBYTECODE has every run compile the product again.
    compileall.compile_dir(PACKAGE_FOLDER, quiet=1)
    rows = [_row(repository, options.runs) for repository in options.repositories]
    print_table(["Repository", "Language", "Files", "Cold map", "Floor", "Ratio"], rows)


def _row(repository: Path, runs: int) -> list[str]:
    by_grammar = _files_by_grammar(repository)
    cold = Command([BROWNFIELD, "map", "--full"], repository, partial(remove, repository, ".brownfield"))
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "files.json")
        listing.write_text(json.dumps(by_grammar))
        bare = Command([sys.executable, "-P", "-c", _PARSE_ALL, str(listing)], repository)
        ours, floor = (cost.cpu_seconds for cost in medians([cold, bare], runs))
    figures = [f"{sum(map(len, by_grammar.values())):,}", f"{ours:.2f} s", f"{floor:.2f} s", f"{ours / floor:.1f}×"]
    return [repository.name, max(by_grammar, key=lambda grammar: len(by_grammar[grammar])), *figures]


def _files_by_grammar(repository: Path) -> dict[str, list[str]]:
    by_grammar = defaultdict(list)
    for path in git(repository, "ls-files", "-z").split("\0"):
        language = language_of(path)
        # Templates, pages and styles add to the map's time and not to the floor, as many have no grammar.
        if language and family_of(language) and record_of(language).form == "code" and (repository / path).is_file():
            by_grammar["tsx" if extension_of(path) == "tsx" else language].append(path)
    return by_grammar


if __name__ == "__main__":
    main()
