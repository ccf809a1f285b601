"""The comments and line breaks that change what Python code does."""

from brownfield.languages.checks.directives import Directives

DIRECTIVES = Directives(
    r"^#.{0,40}\bcoding[:=]\s*[-\w.]+|^#\s*(?:cython|distutils):.*",
    live_comments={"# /// script": r"(?m)^# /// script(?:\n#.*+)++", "(__doc__": r'\A(?:#.*+\n|\s)*+r?"""(?s:.*?)"""'},
)
