"""How each language's main test runners declare, skip and collect tests, for the languages' records to choose from."""

import msgspec


class Runners(msgspec.Struct, frozen=True):
    """Patterns for code in which comments and strings are blank, and two path patterns."""

    opening: str = ""  # on the line that declares a test
    disabling: str = ""  # skips a test, expects it to fail, or runs it alone
    conditional: str = ""  # skips a test under a condition that it is given
    collected: str = ""  # files that are run, beyond those with the usual names
    ignored: str = ""  # files that are not run, whatever their names


PYTHON = Runners(
    r"\bdef test",
    r"\bmark\.(?:skip|xfail)\b|(?:@|\bunittest\.)(?:skip|xfail|expectedFailure)\b|\bpytest\.(?:skip|xfail)\("
    r"|\.skipTest\(|\braise (?:\w+\.)*SkipTest\b|\b__test__ *= *False|\bcollect_ignore(?:_glob)?\b",
    r"\bmark\.skipif\b|(?:@|\bunittest\.)skip(?:[Ii]f|Unless)\w*|\bimportorskip\(",
)
_CASE = r"(?<![\w.$])(?:it|test|describe|context|suite|specify)"
_MODIFIERS = r"(?:\s*\.\w+){0,3}?\s*\."
JAVASCRIPT = Runners(
    rf"{_CASE}(?:\.\w+)*[(`]",
    rf"{_CASE}{_MODIFIERS}(?:only|skip|todo|fixme|fail|fails|failing)\b"
    r"|(?<![\w.$])(?<!function )(?:x(?:it|test|describe|context|specify)|fdescribe)(?:\.each)?\("
    r"|^[ \t]*fit\((?=\s+,)|\b(?:this|t|ctx)\.(?:skip|todo)\("
    rf"|{_CASE}\(\s+,\s*\{{[^{{}}]{{0,200}}?\b(?:skip|only|todo): *(?:true\b| +[,}}])",
    rf"{_CASE}{_MODIFIERS}(?:skipIf|runIf)\b",
    collected=r"/__tests__/|/test/[^/]*$",
)
GO = Runners(
    r"^func (?:\([^)]*\) )?(?:Test|Benchmark|Fuzz)|\bt\.Run\(|\bIt\(",
    r"(?:\b(?:t|b|f|tb)|\.T\(\))\.Skip(?:f|Now)?\(|(?<![\w.])[FPX](?:It|Describe|Context|When|Entry)\("
    r"|^//go:build ignore\b",
    ignored=r"/testdata/|/[_.][^/]*$",
)
JVM = Runners(
    r"@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b",
    r"@(?:[\w.]+\.)?(?:Disabled|Ignore|Ignored)\b|@Test\s*\([^)]{0,200}?\benabled *= *false"
    r"|\.config\([^)]{0,200}?\benabled *= *false|\bassume(?:True\(false|False\(true)\b|\bAssumptions\.abort\("
    r"|\bnew SkipException\(|(?<![\w.])x(?:it|test|describe|context|should)\(|^[ \t]*ignore\((?=\s+\))",
    r"@(?:[\w.]+\.)?(?:Disabled|Enabled)(?:If|On|For|In)\w*|\bassume(?:True|False|That|NotNull)\(",
    collected=r"/Test[^/]*\.java$|TestCase\.java$|\.(?:kt|scala)$",
)
CSHARP = Runners(
    r"\[(?:Fact|Theory|Test|TestCase|TestMethod|DataTestMethod)\b",
    r"\[\w*(?:Fact|Theory|Data|TestCase|TestFixture)\s*\([^\]]{0,400}?\b(?:Skip|Ignore|Explicit) *=(?!=)"
    r"|(?:^[ \t]*\[|\] *\[|^[ \t]*\[[^\]\n]{0,200}, *)(?:Ignore|Explicit)(?:Attribute)?\s*[(\],]"
    r"|\bAssert\.(?:Ignore|Inconclusive|Skip)\(",
    r"\bSkip\.If(?:Not)?\(|\bAssert\.Skip(?:When|Unless)\(",
    collected=r"\.cs$",
)
RUST = Runners(
    r"#\[(?:\w+::)*(?:test|rstest)\b",
    r"#\[ignore\b|#!?\[cfg\((?:any\(\)|false)\)\]",
    r"#\[cfg_attr\([^\]]{0,200}\bignore\b",
    collected=r"\.rs$",
)
RUBY = Runners(
    r"^[ \t]*(?:def test_|(?:it|test|specify|scenario)[ (])",
    r"^[ \t]*(?:skip|pending|omit)\b(?![?!:]|[ \t]*[-+|]?[=.])"
    r"|^[ \t]*(?:RSpec\.)?[xf](?:it|describe|context|specify|example|scenario|feature)\b(?![ \t]*[=.])"
    r"|^[ \t]*(?:RSpec\.)?(?:it|describe|context|specify|scenario|feature)\b[^\n]{0,300}?, *"
    r"(?::(?:skip|pending|focus)\b|(?:skip|pending|focus):(?! *false))",
    collected=r"/test_[^/]*\.rb$",
)
PHP = Runners(
    r"\bfunction test|#\[Test\]|^[ \t]*(?:it|test)\(",
    r"\bmarkTest(?:Skipped|Incomplete)\(|\}\)\s*->(?:skip|todo|only)\(",
    r"#\[Requires\w+|\}\)\s*->skipOn\w+\(",
)
C = Runners(
    r"^[ \t]*TEST\w*\(",
    r"\b(?:GTEST_SKIP|RETURN_SKIP|TEST_IGNORE(?:_MESSAGE)?|SKIP|doctest::skip)\(|\bTEST\w*\([\w, ]{0,200}?\bDISABLED_",
    collected=r"\.(?:c|cc|cpp|cxx)$",
)
SWIFT = Runners(
    r"\bfunc test|@Test\b",
    r"\bXCTSkip\(|\bXCTExpectFailure\b|@(?:Test|Suite)\([^)]{0,200}?\.disabled\b",
    r"\bXCTSkip(?:If|Unless)\(",
    collected=r"\.swift$",
)
