"""Checks the reviewers of a repository's last commits against `git log`, and times routing against the rest of `pr`."""

import argparse
import gc
import io
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.generate import generate
from benchmarks.timing import git, print_table, scratch_clone

YEAR = 365 * 86_400
RULES, CHANGED_FILES = 5000, 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="*", help="with none, a generated one and its huge change")
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--one", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one:
        print(json.dumps(timed_review(*options.one)))
    elif options.repositories:
        header = [
            "",
            "Commits",
            "With a reviewer",
            "Reviewers",
            "Author",
            "Bot",
            "Gone",
            "Routing adds, median",
            "Most",
        ]
        print_table(header, [replay(source, options.commits) for source in options.repositories])
    else:
        print_table(["Change", "Rest of `pr`, CPU s", "Routing adds"], large_changes())


def replay(source: Path, commits: int) -> list[str]:
    tally, shares = Counter(), []
    with scratch_clone(source) as clone:
        shas = git(clone, "rev-list", "--first-parent", "--reverse", f"-{commits}", "HEAD").split()
        for sha in shas:
            # The pull request behind a merge is its second parent.
            head = git(clone, "rev-list", "--parents", "-1", sha).split()[2:] or [sha]
            measured = in_new_process(clone, f"{sha}^...{head[0]}")
            shares.append(measured["routing"] / measured["rest"])
            tally.update(routed=bool(measured["reviewers"]), reviewers=len(measured["reviewers"]))
            tally.update(faults(clone, f"{sha}^", head[0], measured["reviewers"]))
    figures = [len(shas), *(tally[key] for key in ("routed", "reviewers", "author", "bot", "gone"))]
    return [source.name, *map(str, figures), f"{median(shares):.0%}", f"{max(shares):.0%}"]


def faults(clone: Path, base: str, head: str, reviewers: list[str]) -> list[str]:
    """Judged from git's own log, sharing no code with the product."""
    signatures = "--format=%at %aN <%aE> <%ae>"
    everyone = git(clone, "log", signatures, base, head).lower().splitlines()
    own = git(clone, "log", "--no-merges", signatures, f"{base}..{head}").lower().splitlines()
    now = int(git(clone, "log", "-1", "--format=%ct", head))
    found = []
    for reviewer in map(str.lower, reviewers):
        sign = rf"[+<]{re.escape(reviewer[1:])}@" if reviewer[0] == "@" else re.escape(reviewer.split()[-1])
        theirs = list(filter(re.compile(sign).search, everyone))
        for _ in range(2):  # their other addresses, and then the other names that use those
            aliases = {alias for line in theirs for alias in aliases_in(line)}
            theirs = [line for line in everyone if not aliases.isdisjoint(aliases_in(line))]
        kinds = {
            "author": not set(theirs).isdisjoint(own),
            "bot": re.search(r"\bbot\b|dependabot|renovate|copilot|github.actions", f"{reviewer} {aliases}"),
            "gone": theirs and now - max(int(line.split()[0]) for line in theirs) > YEAR,
        }
        for kind in filter(kinds.get, kinds):
            print(f"{head[:12]}: {reviewer}: {kind}", file=sys.stderr)
            found.append(kind)
    return found


def aliases_in(line: str) -> list[str]:
    return line.partition(" ")[2].replace(">", "").split(" <")


def large_changes() -> list[list[str]]:
    with TemporaryDirectory() as scratch:
        repository = Path(scratch, "generated")
        generate(repository, RULES)
        paths = git(repository, "ls-files", "*.py", "*.ts").split()
        forms = ("/{path}", "/{folder}/", "/{folder}/*{number}.py", "**/area{number}/", "*.x{number}", "*part{number}*")
        rules = (
            forms[number % len(forms)].format(path=path, folder=os.path.dirname(path), number=number)
            + f" @example/team-{number % 300} @person-{number % 700}\n"
            for number, path in zip(range(RULES), paths * 10, strict=False)
        )
        (repository / "CODEOWNERS").write_text("".join(rules))
        git(repository, "add", "CODEOWNERS")
        git(repository, "commit", "--message", "Add owners")
        rows = []
        for files in (1, CHANGED_FILES):
            for path in paths[:: len(paths) // files][:files]:
                with open(repository / path, "a", encoding="utf-8") as file:
                    file.write(f"added_{files} = 1\n")
            git(repository, "commit", "--all", "--message", "Add lines")
            runs = [in_new_process(repository, "HEAD^") for _ in range(6)][1:]
            rest, routing = (median(run[key] for run in runs) for key in ("rest", "routing"))
            rows.append([f"{files:,} changed, {RULES:,} rules", f"{rest:.2f}", f"{routing / rest:.0%}"])
    return rows


def in_new_process(repository: Path, target: str) -> dict:
    command = [sys.executable, "-m", "benchmarks.routing", "--one", str(repository), target]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def timed_review(repository: str, target: str) -> dict:
    """The CPU time of `pr`, git included, split into routing (with its imports) and the rest."""
    from brownfield.cli.main import run

    spent = []

    def timed(function):
        def measured(*arguments):
            started = cpu_seconds()
            result = function(*arguments)
            spent.append(cpu_seconds() - started)
            return result

        return measured

    gc.disable()  # as the entry point does
    import_module("brownfield.change.analysis")
    routing = timed(import_module)("brownfield.review.routing")
    routing.gather_pool, routing.routed = timed(routing.gather_pool), timed(routing.routed)
    with redirect_stdout(io.StringIO()) as output:
        assert run(["pr", target, "-C", repository, "--format", "routing"]) == 0, output.getvalue()
    chosen = json.loads(output.getvalue())["reviewer_recommendations"]
    reviewers = [each["reviewer"] for each in chosen["primary_reviewers"] + chosen["optional_reviewers"]]
    return {"routing": sum(spent), "rest": cpu_seconds() - sum(spent), "reviewers": reviewers}


def cpu_seconds() -> float:
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


if __name__ == "__main__":
    main()
