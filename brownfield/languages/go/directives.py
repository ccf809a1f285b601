"""The comments, line breaks and file names that change what Go code does."""

from brownfield.languages.checks.directives import BEFORE_OPERAND, Directives
from brownfield.languages.record import Hook

DIRECTIVES = Directives(
    r"^//(?:\s*\+[a-z]+[: ]|export |line |extern |\s*#cgo )[^\r\n]*",
    live_comments={
        # A preamble is only the comment that stands right above its import.
        'import "C"': r'(?m)^(?:/\*(?:[^*]|\*(?!/))*+\*/\s*+|(?://.*+\n)++)(?:import "C"|(?P<ignored>))',
        "utput:": r"//\s*(?:Unordered o|O)utput:.*+(?:\n\s*+//.*+)*+",
    },
    spacing=BEFORE_OPERAND,
    condition_in_name=Hook("go.constraints", "condition_in_name"),
)
