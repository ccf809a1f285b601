"""The settings that weaken `swift test`, Xcode's test plans and SwiftLint."""

from brownfield.languages.checks.tool_settings import COMMAND_FILES, Tool

TOOLS = (
    Tool(
        "runner",
        COMMAND_FILES,
        gained=r"=(?:--(?:skip|filter) |-(?:skip|only)-testing)",
        command=r"\b(?:swift test|xcodebuild)\b",
    ),
    Tool("runner", r".*\.xctestplan", gained=r"skippedtests="),
    Tool("checker", r"\.swiftlint\.yml", gained=r"^(?:disabled_rules|excluded)=", lost=r"^strict=true"),
)
