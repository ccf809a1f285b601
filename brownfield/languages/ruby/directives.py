"""The comments and line breaks that change what Ruby code does."""

from brownfield.languages.checks.directives import BEFORE_OPERAND, Directives

DIRECTIVES = Directives(
    r"\b(?:frozen_string_literal|(?:en)?coding|shareable_constant_value|warn_indent):[^\r\n]*",
    spacing=rf"{BEFORE_OPERAND}|(?<=\w) [(\[]|\n[ \t]*+(?:if|unless|while|until|rescue)\b",
)
