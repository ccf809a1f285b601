"""The settings that weaken RSpec, Minitest, SimpleCov and RuboCop."""

from brownfield.languages.checks.tool_settings import COMMAND_FILES, Tool

_FEWER_TESTS = r"=(?:--(?:tag|exclude-pattern|pattern|example|only-failures|dry-run)\b|-t |\|\| true)"
_HELPERS = r"(?:(?:spec|rails|test)_helper|simplecov|coverage)\.rb|\.simplecov"
TOOLS = (
    Tool("runner", r"\.rspec", gained=_FEWER_TESTS),
    Tool("runner", COMMAND_FILES, gained=rf"\brspec\b.*{_FEWER_TESTS}", command=r"\brspec\b"),
    Tool(
        "runner",
        rf"{_HELPERS}|rakefile|.*\.rake",
        gained=r"(?:filter_run_(?:ex|in)cluding|exclude_pattern)\b|\.(?:exclude|reject)\b.*=.*(?:test|spec)|test_files=-$"
        rf"|rspec_opts.*{_FEWER_TESTS}|fail_on_error=false|failure_exit_code=0",
        scope=r"\.(?:pattern|test_files)[^=]*=",
    ),
    Tool("coverage", _HELPERS, gained=r"add_filter=", floor=r"minimum_coverage[^=]*=|\b(?:line|branch)="),
    Tool("checker", r"\.rubocop(?:_todo)?\.yml", gained=r"\.(?:enabled=false|exclude=)"),
)
