"""Rates a change: the points, the weighted assessment, and the two raters behind the verdict."""
