"""Brownfield: evidence about where a change to a codebase is risky."""

__version__ = "0.1.0"
