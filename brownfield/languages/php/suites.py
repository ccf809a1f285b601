"""How PHPUnit and Pest declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"\bfunction (?:test|it_)|#\[Test\]|^[ \t]*(?:it|test)\(",
    r"\bmarkTest(?:Skipped|Incomplete)\(|\}\)\s*->(?:skip|todo|only)\(|\)->(?:skip|todo|only)\(\s*+\);",
    r"#\[Requires\w+|\}\)\s*->skipOn\w+\(",
    collected_heading=r"\bpublic function test",
    uncollected_heading=r"\b(?:private|protected) function (\w++)\(",
)
