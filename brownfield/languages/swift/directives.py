"""The comments and line breaks that change what Swift code does."""

from brownfield.languages.checks.directives import BEFORE_OPERAND, Directives

DIRECTIVES = Directives(r"^//\s*swift-tools-version.*", spacing=BEFORE_OPERAND)
