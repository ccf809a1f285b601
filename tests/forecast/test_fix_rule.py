import pytest

from brownfield.history.fixes import reads_as_fix


@pytest.mark.parametrize(
    "message",
    [
        "fix(parser): keep the last token",
        "🐛 bug: lose no session data",
        "[Cache] net: avoid a double close",
        "PROJ-12 Prevent empty carts",
        "Fix a crash when parsing comments",
        "Fix rounding and add tests",
        "Fix the `docs` option",
        "Fix build tags being dropped",
        "Use the right offset\n\nFixes #12",
        "Lock before reading\n\nThere was a race condition here.",
    ],
)
def test_fixes(message):
    assert reads_as_fix(message)


@pytest.mark.parametrize(
    "message",
    [
        "fix(deps): update all non-major dependencies",
        "fix typing",
        "fix pyright type errors",
        "fix: type hints",
        "Fix typo",
        "Fix the Windows build (#3)",
        "Fix a flaky test",
        "Fix warnings",
        "docs: explain the crash",
        "feat: handle gzip",
        "Add prefixes and fixtures",
        "Add retries\n\nFixes #12",
    ],
)
def test_other_work(message):
    assert not reads_as_fix(message)
