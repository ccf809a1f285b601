"""The settings that weaken `cargo test`, coverage tools and Clippy."""

from brownfield.languages.checks.tool_settings import COMMAND_FILES, Tool

TOOLS = (
    Tool("runner", r"cargo\.toml", gained=r"\b(?:(?:doc)?test|autotests)=false|^test\.required-features="),
    Tool(
        "runner",
        COMMAND_FILES,
        gained=r"\bcargo\b.*test\b.*=(?:--(?:skip|exclude|lib|no-default-features|no-run)\b|\|\| true)",
        lost=r"\bcargo\b.*test\b.*=--(?:all-features|workspace)",
        command=r"\bcargo (?:nex)?test\b",
    ),
    Tool("runner", r"nextest\.toml", gained="default-filter="),
    Tool("coverage", r"\.?tarpaulin\.toml", floor="fail-under="),
    Tool("checker", r"cargo\.toml", gained=r"lints\..*=allow", lost=r"lints\..*=(?:deny|forbid)"),
    Tool("checker", COMMAND_FILES, gained=r"clippy.*=-a ", lost=r"clippy.*=-d ?warnings", command=r"\bclippy\b"),
)
