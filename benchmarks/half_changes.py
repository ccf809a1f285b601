"""Applies one file's half of real refactorings, and counts how often `pr` sees what the other half had to mend.

    python -m benchmarks.half_changes CLONE... [--commits 200]

A half is one file of a commit, in which a symbol is removed or has its signature changed, applied alone to the commit's
parent. It counts as broken where the whole commit removes a symbol from that file, and also takes its name out of
another file of the same language. Misses are printed, as is every claim on a line that the whole commit left alone.
"""

import argparse
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from brownfield.change.analysis import Analysis, analyse
from brownfield.change.reading.selection import Change
from brownfield.change.request import Request
from brownfield.errors import BrownfieldError

_MOST_HALVES_OF_A_COMMIT = 3
# An argument may be mended a few lines below the name that is called.
_LINES_OF_A_CALL = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", metavar="CLONE")
    parser.add_argument("--commits", type=int, default=200)
    options = parser.parse_args()
    for clone in options.clones:
        with TemporaryDirectory() as copy:
            git(".", "clone", "--quiet", "--shared", "--no-checkout", clone, copy)
            commits = git(copy, "rev-list", "--no-merges", "--min-parents=1", f"--max-count={options.commits}", "HEAD")
            tally = Counter(outcome for sha in reversed(commits.split()) for outcome in halves_of(copy, sha))
        print(os.path.basename(os.path.abspath(clone)), dict(sorted(tally.items())), flush=True)


def halves_of(clone: str, sha: str) -> Iterator[str]:
    """Rates the halves of one commit, and yields a word for each outcome that is counted."""
    if len(git(clone, "diff-tree", "-r", "--name-only", f"{sha}^", sha).splitlines()) < 2:
        return
    try:
        whole, change = rate(clone, sha, sha)
    except BrownfieldError:
        return
    edited = {file.path for file in change.files if file.diff.status == "modified" and file.role == "source"}
    altered = [each for each in whole.changed_symbols if each.change in ("removed", "signature")]
    for path in sorted(edited & {each.path for each in altered})[:_MOST_HALVES_OF_A_COMMIT]:
        half, _ = rate(clone, sha, commit_of_one_file(clone, sha, path))
        removed = {re.split("::|[.]", e.id)[-1] for e in altered if e.path == path and e.change == "removed"}
        yield "halves"
        if mended := names_taken_out(change, path, removed):
            is_caught = half.broken_imports or half.broken_uses
            outcome = "caught" if is_caught else "possible" if half.possibly_broken_uses else "missed"
            yield f"broken, {outcome}"
            if outcome == "missed":
                print(f"missed {sha[:10]} {path}: {', '.join(mended[:3])}")
        for claim in half.broken_uses:
            yield f"claims, {claim.fault}"
            if claim.path != path and not edits_near(change, claim.path, claim.line):
                yield "claims on lines left alone"
                print(f"left alone {sha[:10]} {path}: {claim.path}:{claim.line} {claim.reason}")


def rate(clone: str, sha: str, head: str) -> tuple[Analysis, Change]:
    return analyse(Request(clone, base=f"{sha}^", head=head), lambda analysis, change, _: (analysis, change))


def commit_of_one_file(clone: str, sha: str, path: str) -> str:
    git(clone, "read-tree", f"{sha}^")
    git(clone, "update-index", "--cacheinfo", "100644", git(clone, "rev-parse", f"{sha}:{path}"), path)
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    return git(clone, *identity, "commit-tree", "-p", f"{sha}^", "-m", "Half", git(clone, "write-tree"))


def names_taken_out(change: Change, path: str, names: set[str]) -> list[str]:
    """Each of `names` that another file of the same language spells before the change and not after, with the file."""
    language = next(file.language for file in change.files if file.path == path)
    found = []
    for file in change.files:
        if file.path != path and file.language == language:
            before, after = (
                {word for excerpt in side for word in re.findall(r"\w+", excerpt.text)}
                for side in (file.diff.before, file.diff.after)
            )
            found += [f"{name} in {file.path}" for name in sorted(names & before - after)]
    return found


def edits_near(change: Change, path: str, line: int) -> bool:
    for diff in (file.diff for file in change.files if file.diff.old_path == path):
        edited = (number for excerpt in diff.before + diff.after for number, _ in excerpt.changed_lines())
        return any(0 <= number - line <= _LINES_OF_A_CALL for number in edited)
    return False


def git(folder: str, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True, check=True).stdout.strip()


if __name__ == "__main__":
    main()
