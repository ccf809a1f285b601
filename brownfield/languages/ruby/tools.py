"""The settings that weaken RSpec, Minitest, SimpleCov and RuboCop."""

from brownfield.languages.checks.tool_settings import COMMAND_FILES, Tool

_FEWER_TESTS = r"=(?:--(?:tag|exclude-pattern|pattern|example|only-failures|dry-run)\b|-t |\|\| true)"
_HELPERS = r"(?:spec|rails|test)_helper\.rb|\.simplecov"
TOOLS = (
    Tool("runner", r"\.rspec", gained=_FEWER_TESTS),
    Tool("runner", COMMAND_FILES, gained=rf"\brspec\b.*{_FEWER_TESTS}", command=r"\brspec\b"),
    Tool(
        "runner",
        rf"{_HELPERS}|rakefile",
        gained=r"(?:filter_run_excluding|exclude_pattern)\b",
        scope=r"\.(?:pattern|test_files)[^=]*=",
    ),
    Tool("coverage", _HELPERS, gained=r"add_filter=", floor=r"minimum_coverage[^=]*="),
    Tool("checker", r"\.rubocop(?:_todo)?\.yml", gained=r"\.(?:enabled=false|exclude=)"),
)
