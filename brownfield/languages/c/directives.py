"""The spaces and line breaks that change what C or C++ code does."""

from brownfield.languages.checks.directives import Directives

DIRECTIVES = Directives(spacing=r"(?m)^[ \t]*+#[ \t]*+define[ \t]++\w++\(?(?:.*\\\n)*+")
