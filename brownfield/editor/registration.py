"""Adds the entries with which Claude Code finds the MCP server and the hook to the user's own files."""

import re

from brownfield.editor.json_file import JsonFile

SERVERS_FILE = ".mcp.json"
SETTINGS_FILE = ".claude/settings.json"

_SERVER = {"type": "stdio", "command": "brownfield", "args": ["mcp"]}
# Claude Code takes exit code 2 as an order to go on working, and a Brownfield too old to have `hook` exits with it.
_HOOK = {"hooks": [{"type": "command", "command": "brownfield hook || exit 1"}]}


def with_server(data: bytes) -> bytes:
    """`.mcp.json` with the server. One that is there already, under any name or launcher, is left as it is."""
    file = JsonFile(data)
    servers = file.get(["mcpServers"])
    if isinstance(servers, dict) and ("brownfield" in servers or _runs("mcp", servers)):
        return data
    return file.with_added(["mcpServers", "brownfield"], _SERVER)


def with_hook(data: bytes) -> bytes:
    """Claude Code's settings with the hook after any others for when the agent stops, unless it is among them."""
    file = JsonFile(data)
    return data if _runs("hook", file.get(["hooks", "Stop"])) else file.with_added(["hooks", "Stop"], [_HOOK])


def _runs(command: str, entry: object) -> bool:
    """Whether any `command`, with its `args`, at any depth in an entry, starts one of Brownfield's commands."""
    if isinstance(entry, list):
        return any(_runs(command, each) for each in entry)
    if not isinstance(entry, dict):
        return False
    line = f"{entry.get('command')} {entry.get('args')}"
    return bool(re.search(rf"brownfield(?:\.exe)?\W+{command}(?![\w./-])", line)) or _runs(command, [*entry.values()])
