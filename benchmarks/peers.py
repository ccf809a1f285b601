"""Times Brownfield beside tools that do the same jobs, and prints the table in docs/benchmarks.md."""

import argparse
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.timing import BROWNFIELD, Command, commit_a_line, medians, print_table, remove, scratch_clone

FILE = "packages/vite/src/node/utils.ts"
SYMBOL = f"{FILE}::normalizePath"
NEW_LINE = "export const added{unique} = 1"
# repowise has an environment of its own, as it needs another release of the grammar pack.
PYTHON_PEERS = {
    "py": ["code-review-graph==2.3.9", "grimp==3.21"],
    "rw": ["repowise==0.59.0"],
}
NODE_PEERS = ["dependency-cruiser@17.4.3", "typescript@5.9.3", "rev-dep@2.19.1"]
QUIET_AND_OFFLINE = {
    "DO_NOT_TRACK": "1",
    "REPOWISE_OFFLINE": "1",
    "REPOWISE_TELEMETRY_DISABLED": "1",
    "REV_DEP_TELEMETRY_OFF": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "HF_HUB_OFFLINE": "1",
}
GRIMP = "import grimp, sys; sys.path.insert(0, '.'); grimp.build_graph('sympy', cache_dir=None)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vite", type=Path, help="a clone of vitejs/vite")
    parser.add_argument("sympy", type=Path, help="a clone of sympy/sympy")
    parser.add_argument("--peers", type=Path, required=True, help="where the peers are, or are to be, installed")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--skip-repowise", action="store_true", help="it takes over a minute")
    options = parser.parse_args()
    peers = options.peers.resolve()
    install(peers)
    with ExitStack() as stack:
        rows = []
        for job, name, target, ours, theirs in pairs(peers, options.vite, options.sympy, stack):
            if name != "repowise init":
                mine, other = medians([ours, theirs], options.runs)
            elif options.skip_repowise:
                continue
            else:
                [mine], [other] = medians([ours], options.runs), medians([theirs], 1)
            ratio = f"{mine.seconds / other.seconds:.3g}×"
            rows.append([job, f"{mine.seconds:.2f} s", name, f"{other.seconds:.2f} s", ratio, target])
        print_table(["Brownfield", "Time", "Beside", "Time", "Ratio", "Target"], rows)
        print_peak_memory(peers, stack.enter_context(scratch_clone(options.vite)))


def print_peak_memory(peers: Path, vite: Path) -> None:
    """Over all of a command's processes. The export follows the map, and so has no outline cached."""
    environment = QUIET_AND_OFFLINE | {"HOME": str(peers / "home")}
    commands = {
        "Cold `map --full`": [BROWNFIELD, "map", "--full"],
        "`export --symbols`": [BROWNFIELD, "export", "--symbols"],
        "code-review-graph build": [str(peers / "py/bin/code-review-graph"), "build"],
    }
    costs = {job: Command(line, vite, environment=environment).run(watch_memory=True) for job, line in commands.items()}
    print()
    print_table(["On vite", "Peak memory"], [[job, f"{cost.megabytes:.0f} MB"] for job, cost in costs.items()])


def install(peers: Path) -> None:
    (peers / "home").mkdir(parents=True, exist_ok=True)
    for name, packages in PYTHON_PEERS.items():
        if not (peers / name).exists():
            subprocess.run([sys.executable, "-m", "venv", peers / name], check=True)
            subprocess.run([peers / name / "bin/pip", "install", "--quiet", *packages], check=True)
    if not (peers / "node_modules").exists():
        subprocess.run(["npm", "install", "--prefix", peers, "--ignore-scripts", "--no-audit", *NODE_PEERS], check=True)


def pairs(peers: Path, vite: Path, sympy: Path, stack: ExitStack):
    """Each row: our job, the peer's, the target ratio, and the two commands."""
    here, there, python_here = (stack.enter_context(scratch_clone(source)) for source in (vite, vite, sympy))
    environment = QUIET_AND_OFFLINE | {"HOME": str(peers / "home")}

    def ours(line, prepare=lambda: None, folder=here):
        return Command([BROWNFIELD, *line.split()], folder, prepare)

    def theirs(line, prepare=lambda: None):
        program, *arguments = line.split()
        return Command([str(peers / program), *arguments], there, prepare, environment)

    forget = partial(remove, here, ".brownfield")
    cold, graph = ours("map --full", forget), "py/bin/code-review-graph"
    cruise = theirs("node_modules/.bin/depcruise --no-config --ts-pre-compilation-deps -T json .")
    yield "Cold `map --full`", "depcruise", "0.5×", cold, cruise
    native = theirs("node_modules/.bin/rev-dep entry-points")
    yield "`map --full --no-history`", "rev-dep entry-points", "", ours("map --full --no-history", forget), native
    no_history = ours("map --full --no-history", partial(remove, python_here, ".brownfield"), python_here)
    yield (
        "The same, on sympy",
        "grimp",
        "2×",
        no_history,
        Command([str(peers / "py/bin/python"), "-c", GRIMP], python_here),
    )
    build = theirs(f"{graph} build", partial(remove, there, ".code-review-graph"))
    yield "Cold `map --full`", "code-review-graph build", "0.15×", cold, build
    impact = theirs(f"{graph} impact --files {FILE}")
    yield "`score F`", "code-review-graph impact", "0.5×", ours(f"score {FILE}"), impact
    yield "The same, `--format json`", "the same", "0.33×", ours(f"score {FILE} --format json"), impact
    # The peer names a symbol by its absolute path. Our `map --full` forgets every outline and answer.
    callers = theirs(f"{graph} query callers_of {there.resolve() / SYMBOL}")
    unoutlined = ours("map --full").run
    yield (
        "`blast S`, the first time",
        "code-review-graph query callers_of",
        "1 s",
        ours(f"blast {SYMBOL}", unoutlined),
        callers,
    )
    yield "`blast S`, again", "the same", "1×", ours(f"blast {SYMBOL}"), callers
    yield (
        "`export --symbols`, the first time",
        "code-review-graph build",
        "0.33×",
        ours("export --symbols", unoutlined),
        build,
    )
    for base in ("HEAD~1", "HEAD~5"):
        detect = theirs(f"{graph} detect-changes --base {base} --brief")
        first = ours(f"pr {base}", unoutlined)
        yield f"`pr {base}`, the first time", "code-review-graph detect-changes", "1×", first, detect
        yield f"`pr {base}`, again", "the same", "1×", ours(f"pr {base}"), detect
    yield "The same, `--format points`", "the same", "0.5×", ours("pr HEAD~5 --format points"), detect
    yield "`pr HEAD~5` with no map", "our cold `map --full`", "1.3×", ours("pr HEAD~5", forget), cold
    edit_ours, edit_theirs = (partial(commit_a_line, folder, FILE, NEW_LINE) for folder in (here, there))
    update = theirs(f"{graph} update", edit_theirs)
    yield "`map` after a one-file commit", "code-review-graph update", "0.25×", ours("map", edit_ours), update
    repowise = theirs("rw/bin/repowise init --mode fast -y --no-editor-setup --no-hook")
    # It exits with 2 where it finishes with a warning, as it does on vite.
    yield "Cold `map --full`", "repowise init", "0.02×", cold, replace(repowise, good_exit_codes=(0, 2))


if __name__ == "__main__":
    main()
