"""How pytest and unittest declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"\bdef test",
    r"\bmark\.(?:skip|xfail)\b|(?:@|\bunittest\.)(?:skip|xfail|expectedFailure)\b|\bpytest\.(?:skip|xfail)\("
    r"|\.skipTest\(|\braise (?:\w+\.)*SkipTest\b|\b__test__ *= *False|\bcollect_ignore(?:_glob)?\b",
    r"(?P<ignored>^(?!pytestmark)\w++ = [\w.]++\()|\bmark\.skipif\b"
    r"|(?:@|\bunittest\.)skip(?:[Ii]f|Unless)\w*|\bimportorskip\(",
    collecting_class=r"\bclass (?!Test)(\w++)\(.*Test",
)
