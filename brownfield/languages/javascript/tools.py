"""The settings that weaken JavaScript's test runners, their coverage floors, ESLint, Biome and TypeScript."""

from brownfield.languages.checks.tool_settings import COMMAND_FILES, Tool

_RUNNER_FILES = (
    r"(?:jest|vitest|vite|playwright|cypress|karma)\.(?:[\w-]+\.)?(?:config|conf|workspace)\.\w+|package\.json"
)
_RUNNERS = r"\b(?:jest|vitest|mocha|playwright|ava|node)\b"
TOOLS = (
    Tool(
        "runner",
        _RUNNER_FILES,
        gained=r"(?:(?:test|module)pathignorepatterns|testignore|excludespecpattern|testnamepattern|grep(?:invert)?|\btest\.exclude)="
        r"|(?:passwithnotests|dangerouslyignoreunhandlederrors)=true",
        scope=r"(?:testmatch|testregex|\broots|testdir|specpattern|\btest\.include)=",
    ),
    Tool("runner", r"\.mocharc\.\w+", gained=r"\b(?:ignore|exclude|f?grep)=", scope=r"\bspec="),
    Tool(
        "runner",
        COMMAND_FILES,
        gained=rf"{_RUNNERS}.*=(?:--(?:test(?:path(?:ignore)?patterns?|namepattern|-name-pattern|-skip-pattern)|exclude"
        r"|ignore|f?grep|passwithnotests|onlychanged|changed)\b|-[tg] |\|\| (?:true|exit|:|echo))"
        r"|^scripts\.test=(?:echo|true|exit)$",
        scope=r"^scripts\.test\.(?:jest|vitest|mocha)(?:\.run)?=[^-]*/",
        command=_RUNNERS,
    ),
    Tool(
        "coverage",
        rf"{_RUNNER_FILES}|\.(?:nyc|c8)rc(?:\.\w+)?",
        gained=r"coveragepathignorepatterns=|coverage\.exclude=|collectcoveragefrom=!|check-coverage=false",
        floor=r"(?:^|threshold.*\.|nyc\.|c8\.|coverage\.|=--)(?:lines|branches|functions|statements)[= ]",
    ),
    Tool(
        "checker",
        r"[jt]sconfig.*\.json",
        gained=r"\.(?:strict\w*+|noimplicit\w++|checkjs)=false|\.nocheck=true",
        lost=r"\.(?:strict\w*+|noimplicit\w++|nounchecked\w++|nofallthrough\w++|noemitonerror|checkjs)=true",
    ),
    Tool(
        "checker",
        r"\.eslintrc(?:\.\w+)?|eslint\.config\.\w+|biome\.jsonc?|\.oxlintrc\.json",
        gained=r"rules\..*=(?:off|0)$|(?:ignores|ignorepatterns)=|linter\.enabled=false",
        lost=r"rules\..*=error$",
    ),
    Tool("checker", r"\.eslintignore", gained="="),
    Tool("checker", r"next\.config\.\w+", gained=r"\.ignore(?:builderrors|duringbuilds)=true"),
    Tool(
        "checker",
        COMMAND_FILES,
        gained=r"\b(?:eslint|tsc)\b.*=\|\| ",
        lost=r"=--max-warnings 0",
        command=r"\b(?:eslint|tsc)\b",
    ),
)
