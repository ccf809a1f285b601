"""How PHPUnit and Pest declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"\bfunction test|#\[Test\]|^[ \t]*(?:it|test)\(",
    r"\bmarkTest(?:Skipped|Incomplete)\(|\}\)\s*->(?:skip|todo|only)\(",
    r"#\[Requires\w+|\}\)\s*->skipOn\w+\(",
)
