"""How Python's frameworks and runners join files."""
