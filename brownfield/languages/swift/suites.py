"""How XCTest and Swift Testing declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"\bfunc test|@Test\b",
    r"\bXCTSkip\(|\bXCTExpectFailure\b|@(?:Test|Suite)\([^)]{0,200}?\.disabled\b",
    r"\bXCTSkip(?:If|Unless)\(",
    collected=r"\.swift$",
)
