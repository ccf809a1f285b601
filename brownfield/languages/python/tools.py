"""The settings that weaken pytest, coverage.py, and Python's linters and type checkers."""

from brownfield.languages.checks.tool_settings import COMMAND_FILES, Tool

_SHARED = r"pyproject\.toml|setup\.cfg|tox\.ini"
_FEWER_TESTS = r"=(?:--(?:ignore|deselect|collect-only|lf|last-failed)|-[km]\b|\|\| (?:true|exit|:))"
TOOLS = (
    Tool(
        "runner",
        rf"{_SHARED}|\.?pytest\.(?:ini|toml)",
        gained=rf"addopts.*{_FEWER_TESTS}|norecursedirs.*=",
        lost=r"xfail_strict=true|filterwarnings=error$",
        scope=r"(?:testpaths|python_(?:files|functions|classes))[^=]*=",
    ),
    Tool(
        "runner",
        COMMAND_FILES,
        gained=rf"\bpytest\b.*{_FEWER_TESTS}|manage\.py\.test=--(?:exclude-)?tag",
        scope=r"\bpytest=tests?\b",
        command=r"pytest|manage\.py test",
    ),
    Tool("runner", r"noxfile\.py", gained=r"\.run=(?:--(?:ignore|deselect)|-k\b)", command="pytest"),
    Tool(
        "coverage",
        rf"{_SHARED}|\.coveragerc|\.?pytest\.(?:ini|toml)",
        gained=r"(?:run|report)\.omit=|addopts.*=--no-cov$",
        floor="fail.under",
    ),
    Tool("coverage", COMMAND_FILES, floor="=--(?:cov-)?fail-under"),
    Tool("coverage", r"\.?codecov\.ya?ml", gained=r"\.informational=true", floor=r"\.target=\d"),
    Tool(
        "checker",
        rf"{_SHARED}|\.?mypy\.ini",
        gained=r"mypy.*\.(?:(?:ignore_errors|allow_untyped_\w++)=true|(?:exclude|disable_error_code)=|follow_imports=skip)",
        lost=r"mypy.*\.(?:strict\w*+|disallow_\w++|check_untyped_defs|warn_\w++)=true",
    ),
    Tool(
        "checker",
        r"pyproject\.toml|pyrightconfig\.json",
        gained=r"\breport\w++=(?:false|none)|typecheckingmode=off|(?:^|pyright\.)(?:exclude|ignore)=",
        lost=r"typecheckingmode=strict",
    ),
    Tool(
        "checker",
        rf"{_SHARED}|\.flake8|\.?pylintrc",
        gained=r"(?:ruff|flake8|pylint|messages control|bandit).*\.(?:(?:extend[-_])?(?:ignore|exclude)|disable|skips"
        r"|per-file-ignores[^=]*)=",
        lost=r"(?:ruff|flake8).*\.(?:extend[-_])?select=",
    ),
    Tool("checker", r"\.?ruff\.toml", gained=r"(?:ignore|exclude|per-file-ignores[^=]*)=", lost="select="),
)
