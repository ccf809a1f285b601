"""Go: packages, modules and workspaces."""
