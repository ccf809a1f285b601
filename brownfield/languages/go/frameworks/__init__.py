"""How Go's routers, templates and embedded files join files."""
