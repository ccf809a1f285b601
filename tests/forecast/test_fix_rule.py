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
        "Keep the draft's tags\n\n#### What type of PR is this?\n\n/kind bug\n/area ui",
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
        "Fix CS",
        'Revert "chore: update to 2.5.1" (#7)',
        "Fix the Windows build (#3)",
        "Fix a flaky test",
        "Fix warnings",
        "docs: explain the crash",
        "feat: handle gzip",
        "Add prefixes and fixtures",
        "Show the tags\n\n/kind improvement\n\nFixes #12",
        "Show the tags\n\n#### Which issue(s) this PR fixes:\n\nNone",
        "Show the tags\n\n<!-- Write `Fixes #1` if it\nmends a bug -->\n- [ ] This is a bug fix\n- [x] Feature",
        "Add retries\n\nFixes #12",
    ],
)
def test_other_work(message):
    assert not reads_as_fix(message)
