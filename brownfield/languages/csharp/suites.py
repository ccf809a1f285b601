"""How xUnit, NUnit and MSTest declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"\[(?:Fact|Theory|Test|TestCase|TestMethod|DataTestMethod)\b",
    r"\[\w*(?:Fact|Theory|Data|TestCase|TestFixture)\s*\([^\]]{0,400}?\b(?:Skip|Ignore|Explicit) *=(?!=)"
    r"|(?:^[ \t]*\[|\] *\[|^[ \t]*\[[^\]\n]{0,200}, *)(?:Ignore|Explicit)(?:Attribute)?\s*[(\],]"
    r"|\bAssert\.(?:Ignore|Inconclusive|Skip|Pass)\(",
    r"\bSkip\.If(?:Not)?\(|\bAssert\.Skip(?:When|Unless)\(",
    collected=r"\.cs$",
)
