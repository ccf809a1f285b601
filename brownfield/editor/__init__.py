"""Brownfield in an editor: the MCP server, and the skills and agents that `init` installs."""
