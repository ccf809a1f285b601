"""Reads a change: which commits or diff are meant, and what each changed file and line is."""
