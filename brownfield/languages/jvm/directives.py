"""The comments and line breaks that change what Java, Kotlin or Scala code does."""

from brownfield.languages.checks.directives import BEFORE_OPERAND, Directives

DIRECTIVES = Directives(r"^//(?:DEPS|JAVA|SOURCES|> using) .*", spacing=BEFORE_OPERAND, free_form="java")
