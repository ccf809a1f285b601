"""Shared code for languages in which files use each other by name. `grammars/README.md` is the guide to it."""
