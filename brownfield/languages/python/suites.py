"""How pytest and unittest declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"\bdef test",
    r"\bmark\.(?:skip\b|xfail\b(?!\(\s*+(?:condition=|[\w.]++[^=]|[\w.]++==)))|(?:@|\bunittest\.)(?:skip|xfail|expectedFailure)\b|\bpytest\.(?:skip|xfail)\("
    r"|\.skipTest\(|\braise (?:\w+\.)*SkipTest\b|\b__test__ *= *False|\bcollect_ignore(?:_glob)?\b"
    r"|\bsuppress\(AssertionError",
    r"(?P<ignored>^(?!pytestmark)\w++ = [\w.]++\()|\bmark\.(?:skipif|xfail)\b"
    r"|(?:@|\bunittest\.)skip(?:[Ii]f|Unless)\w*|\bimportorskip\(",
    collected_heading=r"\bclass (?:Test|\w++\(.*Test)",
    uncollected_heading=r"\bclass (?!Test)(\w++)(?:\((?:object)?\))?:",
)
