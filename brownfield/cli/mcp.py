import gc
import os
from importlib.util import find_spec

from brownfield.cli.options import Directory
from brownfield.errors import BrownfieldError
from brownfield.repository.location import find_repository


def command(directory: Directory = ".") -> None:
    """Serve the map to an editor or agent, by the Model Context Protocol over stdio."""
    if not find_spec("mcp"):
        hint = 'Install Brownfield with its mcp extra: in its folder, run `pip install ".[mcp]"`.'
        raise BrownfieldError("The MCP SDK is not installed.", hint)
    find_repository(directory)  # a wrong folder fails now, and not at every call

    from brownfield.editor.server import build_server

    server = build_server(os.path.abspath(directory))
    # Unlike the other commands, this one lives long enough for garbage to matter.
    gc.freeze()
    gc.enable()
    server.run("stdio")
