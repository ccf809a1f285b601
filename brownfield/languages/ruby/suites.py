"""How RSpec and Minitest declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"^[ \t]*(?:def test_|(?:it|test|specify|scenario)[ (])",
    r"^[ \t]*(?:return |before(?:\(:\w++\))? \{ )?(?:skip|pending|omit)\b(?![?!:]|[ \t]*[-+|]?[=.])"
    r"|^[ \t]*(?:RSpec\.)?[xf](?:it|describe|context|specify|example|scenario|feature)\b(?![ \t]*[=.])"
    r"|^[ \t]*(?:RSpec\.)?(?:it|describe|context|specify|scenario|feature)\b[^\n]{0,300}?, *"
    r"(?::(?:skip|pending|focus)\b|(?:skip|pending|focus):(?! *false))",
    collected=r"/test_[^/]*\.rb$",
)
