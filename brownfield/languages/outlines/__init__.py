"""Outlines: the symbols that one file declares, and the expressions that say what each name in it refers to."""
