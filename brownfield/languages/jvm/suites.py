"""How JUnit, TestNG, Kotest and ScalaTest declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b|^[ \t]*+(?:test|it|should)\((?=\s+\))",
    r"@(?:[\w.]+\.)?(?:Disabled|Ignore|Ignored)\b|@Test\s*\([^)]{0,200}?\benabled *= *false"
    r"|\.config\([^)]{0,200}?\benabled *= *false|\bassume(?:True\(false|False\(true)\b|\bAssumptions\.abort\("
    r"|\bnew SkipException\(|(?<![\w.])x(?:it|test|describe|context|should)\(|^[ \t]*ignore\((?=\s+\))",
    r"@(?:[\w.]+\.)?(?:Disabled|Enabled)(?:If|On|For|In)\w*|\bassume(?:True|False|That|NotNull)\(",
    collected=r"/Test[^/]*\.java$|TestCase\.java$|\.(?:kt|scala)$",
)
