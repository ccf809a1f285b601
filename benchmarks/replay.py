"""Rates each of a repository's latest commits as a change, and prints the share of each verdict.

    python -m benchmarks.replay CLONE... [--commits 200] [--claims] [--details FILE]

Each commit on the first-parent line is compared with that parent, so a merge stands for its whole pull request.
Every broken import or use that is claimed is printed with its source line, to be checked by reading.
"""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator

import msgspec

from brownfield.change.analysis import Analysis, analyse
from brownfield.change.request import LEVELS, Request
from brownfield.errors import BrownfieldError
from brownfield.repository.git import Git


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", metavar="CLONE")
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--details", metavar="FILE", default=os.devnull, help="gets each analysis as a line of JSON")
    parser.add_argument("--claims", action="store_true", help="prints only what is claimed to be broken, and a count")
    options = parser.parse_args()
    if not options.claims:
        print("| Repository | Last commit | Changes | Low | Medium | High | Commonest reasons |\n" + "|---" * 7 + "|")
    with open(options.details, "wb") as details:
        for clone in options.clones:
            analyses = list(replay(clone, options.commits))
            details.write(msgspec.json.Encoder().encode_lines(analyses))
            show = count_of_claims if options.claims else summary
            print(show(os.path.basename(os.path.abspath(clone)), analyses), flush=True)


def replay(clone: str, commits: int) -> Iterator[Analysis]:
    """The oldest first, so that each extends the history of the one before."""
    listing = Git(clone).run("rev-list", "--first-parent", "--min-parents=1", f"--max-count={commits}", "HEAD", "--")
    for sha in reversed(listing.decode().split()):
        try:
            analysis = analyse(Request(clone, base=f"{sha}^", head=sha), lambda analysis, *_: analysis)
        except BrownfieldError as error:
            print(f"{clone} {sha[:10]} not rated: {error}", file=sys.stderr)
            continue
        for claim in claims(clone, analysis):
            print(claim, file=sys.stderr)
        yield analysis


def claims(clone: str, analysis: Analysis) -> Iterator[str]:
    """Each place that is called broken or possibly so, with its commit, the reason and the line itself."""
    places = [(e.path, e.line, f"import: needs {e.name} from {e.target}") for e in analysis.broken_imports]
    places += [(e.path, e.line, f"broken: {e.reason} ({e.target})") for e in analysis.broken_uses]
    places += [(e.path, e.line, f"possible: {e.target}") for e in analysis.possibly_broken_uses]
    for path, line, reason in places:
        lines = Git(clone).run("cat-file", "blob", f"{analysis.head_sha}:{path}").split(b"\n")
        source = b"".join(lines[line - 1 : line]).strip().decode(errors="replace")
        yield f"{(analysis.head_sha or '')[:10]} {path}:{line} {reason}\n    {source[:160]!r}"


def count_of_claims(name: str, analyses: list[Analysis]) -> str:
    altering = sum(any(each.change in ("removed", "signature") for each in one.changed_symbols) for one in analyses)
    imports, uses = sum(len(e.broken_imports) for e in analyses), sum(len(e.broken_uses) for e in analyses)
    possible = sum(len(each.possibly_broken_uses) for each in analyses)
    return (
        f"{name}: {len(analyses)} changes, of which {altering} remove a symbol or alter a signature; "
        f"{imports} broken imports, {uses} broken uses, {possible} possibly broken"
    )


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
