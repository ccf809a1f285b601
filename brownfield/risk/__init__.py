"""The formulas: pure functions of a file's figures."""
