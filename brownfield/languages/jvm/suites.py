"""How JUnit, TestNG, Kotest and ScalaTest declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b|^[ \t]*+(?:test|it|should)\((?=\s+\))",
    r"@(?:[\w.]+\.)?(?:Disabled|Ignore|Ignored)\b|@Test\s*\([^)]{0,200}?\benabled *= *false"
    r"|\.config\([^)]{0,200}?\benabled *= *false|\bassume(?:True\(false|False\(true)\b|\bAssumptions\.abort\("
    r"|\bnew SkipException\(|(?<![\w.])x(?:it|test|describe|context|should)\(|^[ \t]*ignore\((?=\s+\))"
    r"|  ignore \{|  \.(?:ignore|only)\)|\bexpected = AssertionError\b",
    r"@(?:[\w.]+\.)?(?:Disabled|Enabled)(?:If|On|For|In)\w*|\bassume(?:True|False|That|NotNull)\(",
    constraint=r'^\s*+(?:\w++\()?"(?:!|f:)[^"]*+"\)? \{',
    collected_heading=r"^\s*+(?:public )?(?:void|fun) \w++\(\)",
    uncollected_heading=r"\bprivate (?:void|fun) (\w++)\(",
    collected=r"/Test[^/]*\.java$|TestCase\.java$|\.(?:kt|scala)$",
)
