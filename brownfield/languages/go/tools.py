"""The settings that weaken `go test` and golangci-lint."""

from brownfield.languages.checks.tool_settings import COMMAND_FILES, Tool

TOOLS = (
    Tool(
        "runner",
        COMMAND_FILES,
        gained=r"\bgo\.test\b.*=(?:-(?:run|skip|short)\b|\|\| (?:true|exit|:))",
        lost=r"\bgo\.test\b.*=-(?:race|tags.*(?:integration|e2e))\b",
        scope=r"\bgo(?:\.test)?=\./",
        command=r"\bgo test\b",
    ),
    Tool("coverage", r"\.testcoverage\.ya?ml", floor=r"^threshold\."),
    Tool(
        "checker",
        r"\.golangci\.\w+",
        gained=r"(?:\bdisable|exclude[\w.-]*+|exclusions[\w.-]*+|skip-(?:dirs|files))=",
        lost=r"linters\.enable=",
    ),
)
