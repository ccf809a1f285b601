"""How Jest, Vitest, Mocha, Playwright and Node's runner declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

_CASE = r"(?<![\w.$])(?:it|test|describe|context|suite|specify)"
_MODIFIERS = r"(?:\s*\.\w+){0,3}?\s*\."
SUITES = Suites(
    rf"{_CASE}(?:\.\w+)*[(`]",
    rf"{_CASE}{_MODIFIERS}(?:only|skip|todo|fixme|fail|fails|failing)\b"
    r"|(?<![\w.$])(?<!function )(?:x(?:it|test|describe|context|specify)|fdescribe)(?:\.each)?\("
    r"|^[ \t]*fit\((?=\s+,)|\b(?:this|t|ctx|context)\.(?:skip|todo)\("
    r"|^[ \t]++(?:skip|pending)\(\s*+\);?[ \r]*$|\bDeno\.test\.(?:ignore|only)\b"
    rf"|{_CASE}\(\s+,\s*\{{[^{{}}]{{0,200}}?\b(?:skip|only|todo): *(?:true\b| +[,}}])",
    rf"{_CASE}{_MODIFIERS}(?:skipIf|runIf)\b",
    collected=r"/__tests__/|/test/[^/]*$",
)
