"""Rates each of a repository's latest commits as a change, and prints the share of each verdict.

    python -m benchmarks.replay CLONE... [--commits 200] [--details FILE]

Each commit on the first-parent line is compared with that parent, so a merge stands for its whole pull request.
Every broken import that is claimed is printed, to be checked by reading.
"""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator

import msgspec

from brownfield.change.analysis import Analysis
from brownfield.change.request import LEVELS, Request
from brownfield.errors import BrownfieldError
from brownfield.repository.git import Git
from brownfield.review.routing import review


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", metavar="CLONE")
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--details", metavar="FILE", default=os.devnull, help="gets each analysis as a line of JSON")
    options = parser.parse_args()
    print("| Repository | Last commit | Changes | Low | Medium | High | Commonest reasons |\n" + "|---" * 7 + "|")
    with open(options.details, "wb") as details:
        for clone in options.clones:
            analyses = list(replay(clone, options.commits))
            details.write(msgspec.json.Encoder().encode_lines(analyses))
            print(summary(os.path.basename(os.path.abspath(clone)), analyses), flush=True)


def replay(clone: str, commits: int) -> Iterator[Analysis]:
    """The oldest first, so that each extends the history of the one before."""
    listing = Git(clone).run("rev-list", "--first-parent", "--min-parents=1", f"--max-count={commits}", "HEAD", "--")
    for sha in reversed(listing.decode().split()):
        try:
            analysis = review(Request(clone, base=f"{sha}^", head=sha))
        except BrownfieldError as error:
            print(f"{clone} {sha[:10]} not rated: {error}", file=sys.stderr)
            continue
        for each in analysis.broken_imports:
            print(f"{clone} {sha[:10]} {each.path}:{each.line} needs {each.name} from {each.target}", file=sys.stderr)
        yield analysis


def summary(name: str, analyses: list[Analysis]) -> str:
    if not analyses:
        return f"| {name} | | 0 | | | | |"
    verdicts, rules = Counter(analysis.verdict for analysis in analyses), Counter[str]()
    for analysis in analyses:
        findings = analysis.raters.architecture.findings + analysis.raters.precision.findings
        rules.update(sorted({finding.rule for finding in findings}))
    shares = [f"{verdicts[level] / len(analyses):.0%}" for level in LEVELS]
    reasons = ", ".join(f"`{rule}` {times / len(analyses):.0%}" for rule, times in rules.most_common(3))
    return "| " + " | ".join([name, (analyses[-1].head_sha or "")[:7], str(len(analyses)), *shares, reasons]) + " |"


if __name__ == "__main__":
    main()
