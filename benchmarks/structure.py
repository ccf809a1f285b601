"""Times `cycles`, `modules`, `boundaries` and the default picture on vite, and on a generated monorepo."""

import argparse
import json
from pathlib import Path

from benchmarks.generate import generate
from benchmarks.peers import QUIET_AND_OFFLINE, install
from benchmarks.timing import BROWNFIELD, Command, medians, print_table, scratch_clone

JOBS = ("cycles", "modules", "boundaries", "export --format mermaid")
VITE_LAYERS = [f"packages/vite/src/{name}/" for name in ("node", "client", "module-runner", "shared")]
# Between them these bind every file. Some thousands of imports break the first, by design.
GENERATED_RULES = """
[[boundaries]]
layers = ["/svc/", "/api/", "/jvm/", "/web/src/g10/", "/web/"]
[[boundaries]]
independent = ["/svc/", "/api/", "/jvm/", "/web/"]
[[boundaries]]
from = "*.ts"
forbid = "*.java"
indirect = true
[[boundaries]]
inside = "/api/"
public = "__init__.py"
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vite", type=Path, help="a clone of vitejs/vite")
    parser.add_argument("generated", type=Path, help="where the monorepo of 100,000 files is, or is to be, generated")
    parser.add_argument("--peers", type=Path, required=True, help="where the peers are, or are to be, installed")
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    install(peers := options.peers.resolve())
    if not options.generated.exists():
        generate(options.generated, 100_000)
    with scratch_clone(options.vite) as vite, scratch_clone(options.generated) as large:
        on_vite = mapped_jobs(vite, f"[[boundaries]]\nlayers = {json.dumps(VITE_LAYERS)}\n")
        on_large = mapped_jobs(large, GENERATED_RULES)
        times = zip(JOBS, medians(on_vite, options.runs), medians(on_large, 3), on_large, strict=True)
        rows = [
            [f"`{job}`", f"{a.seconds:.2f} s", f"{b.seconds:.2f} s", f"{each.run(watch_memory=True).megabytes:.0f} MB"]
            for job, a, b, each in times
        ]
        print_table(["", "vite", "100,000 files", "Its peak memory"], rows)
        print()
        beside_dependency_cruiser(on_vite[JOBS.index("boundaries")], peers, options.runs)


def mapped_jobs(repository: Path, settings: str) -> list[Command]:
    (repository / "brownfield.toml").write_text(settings)
    Command([BROWNFIELD, "map"], repository).run()
    return [Command([BROWNFIELD, *job.split()], repository, good_exit_codes=(0, 1)) for job in JOBS]


def beside_dependency_cruiser(ours: Command, peers: Path, runs: int) -> None:
    """Its settings are JSON, so that none of vite's code runs. It is timed on all files, and on the layers alone."""
    rules = [
        {"name": f"layer-{at}", "from": {"path": f"^{layer}"}, "to": {"path": [f"^{up}" for up in VITE_LAYERS[:at]]}}
        for at, layer in enumerate(VITE_LAYERS)
        if at
    ]
    settings = ours.folder.parent / "rules.json"
    settings.write_text(json.dumps({"forbidden": rules, "options": {"tsPreCompilationDeps": True}}))
    cruise = [str(peers / "node_modules/.bin/depcruise"), "--config", str(settings)]
    environment = QUIET_AND_OFFLINE | {"HOME": str(peers / "home")}
    scopes = (".", "packages/vite/src")
    mine, *theirs = medians(
        [ours, *(Command([*cruise, s], ours.folder, environment=environment) for s in scopes)], runs
    )
    rows = [
        [
            f"{mine.seconds:.2f} s",
            f"`depcruise {scope}`",
            f"{cost.seconds:.2f} s",
            f"{mine.seconds / cost.seconds:.2f}×",
        ]
        for scope, cost in zip(scopes, theirs, strict=True)
    ]
    print_table(["`boundaries`", "Beside", "Time", "Ratio"], rows)


if __name__ == "__main__":
    main()
