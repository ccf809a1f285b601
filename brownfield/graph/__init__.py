"""Algorithms over the stored dependency graph."""
