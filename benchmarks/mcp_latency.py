"""Times warm calls to the MCP server, from the SDK's client over stdio. Each call includes the freshness check."""

import argparse
import asyncio
from pathlib import Path
from statistics import median, quantiles

from benchmarks.serving import client_in, seconds_of_call
from benchmarks.timing import print_table, scratch_clone

FILES = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    with scratch_clone(parser.parse_args().repository) as clone:
        print_table(["Tool", "Median, ms", "90th percentile, ms"], asyncio.run(measure(clone)))


async def measure(repository: Path) -> list[list[str]]:
    """The calls are about the highest-scoring files, which have the most evidence to gather."""
    async with client_in(repository) as client:
        board = await client.call_tool("leaderboard", {"top": FILES})
        paths = [file["path"] for file in board.structured_content["files"]]
        calls = {
            "score": [{"path": path} for path in paths],
            "blast_radius": [{"path": path} for path in paths],
            "why": [{"source": path, "target": paths[0]} for path in paths[1:]],
            "leaderboard": [{} for _ in paths],
        }
        rows = []
        for tool, each_call in calls.items():
            times = [1000 * await seconds_of_call(client, tool, arguments) for arguments in each_call]
            rows.append([f"`{tool}`", f"{median(times):.0f}", f"{quantiles(times, n=10)[-1]:.0f}"])
        return rows


if __name__ == "__main__":
    main()
