"""The settings that weaken CTest, GoogleTest and the compiler's warnings."""

from brownfield.languages.checks.tool_settings import COMMAND_FILES, Tool

TOOLS = (
    Tool("runner", COMMAND_FILES, gained=r"\bctest\b.*=(?:-[er] |--exclude-regex|\|\| true)", command=r"\bctest\b"),
    Tool("checker", r"cmakelists\.txt|(?:gnu)?makefile|.*\.cmake", gained=r"=-(?:wno-error|w)$", lost=r"=-werror$"),
)
