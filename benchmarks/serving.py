"""Times calls to the MCP server, from the SDK's client over stdio."""

import os
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks.timing import BROWNFIELD


def client_in(repository: Path) -> Client:
    """Starts a server in a repository when it is entered."""
    return Client(StdioServerParameters(command=BROWNFIELD, args=["mcp"], cwd=repository, env=dict(os.environ)))


async def seconds_of_call(client: Client, tool: str, arguments: dict[str, str]) -> float:
    started = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    seconds = time.perf_counter() - started
    assert not result.is_error, result.content
    return seconds
