"""The settings that weaken PHPUnit, Pest, PHPStan and Psalm."""

from brownfield.languages.checks.tool_settings import COMMAND_FILES, Tool

_RUNNERS = r"\b(?:phpunit|pest|artisan test)\b"
TOOLS = (
    Tool(
        "runner",
        r"phpunit(?:\.dist)?\.xml(?:\.dist)?",
        gained=r"(?:testsuite\.exclude|groups\.exclude\.group)=",
        lost=r"\.failon\w++=true",
        scope=r"testsuite\.(?:directory|file)=",
    ),
    Tool(
        "runner", COMMAND_FILES, gained=r"=(?:--(?:filter|exclude-group|group|testsuite)\b|\|\| true)", command=_RUNNERS
    ),
    Tool("coverage", COMMAND_FILES, floor=r"\b(?:pest|artisan)\b.*=--min "),
    Tool(
        "checker",
        r"phpstan.*\.neon(?:\.dist)?",
        gained=r"(?:ignoreerrors(?:\.(?:message|identifier))?|excludepaths[^=]*)=",
        floor=r"parameters\.level=",
    ),
    Tool("checker", r"psalm\.xml(?:\.dist)?", gained=r"errorlevel(?:\.type)?=suppress|ignorefiles\..*="),
)
