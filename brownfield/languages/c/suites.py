"""How GoogleTest, Catch2, doctest and Unity declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"^[ \t]*TEST\w*\(",
    r"\b(?:GTEST_SKIP|RETURN_SKIP|TEST_IGNORE(?:_MESSAGE)?|SKIP|doctest::skip)\(|\bTEST\w*\([\w, ]{0,200}?\bDISABLED_",
    constraint=r"^\s*+TEST_CASE\(.*\[(?:\.|!(?:mayfail|shouldfail))",
    collected=r"\.(?:c|cc|cpp|cxx)$",
)
