"""Recognises a test's assertions, and those that prove little or nothing. Libraries share these few spellings."""

from brownfield.languages.checks.statements import IMPORT
from brownfield.languages.lexing import without_spacing
from brownfield.patterns import compiled

ASSERTION = (
    r"(?<![A-Za-z])(?:[Aa]ssert(?!ion)|XCTAssert|ASSERT|EXPECT_|refute|must_|wont_)|\b[eE]xpect(?:Exception\w*+)? ?[({]"
    r"|[. ][Ss]hould(?:[A-Z_.]|\b)|\brequire\.[A-Z]|\bt\.(?:Error|Fatal|Fail)|\braises\(|\b(?:REQUIRE|CHECK)\w*+\("
    r"|ToPerformAssertions\(|addToAssertionCount\(|\bis_expected\b|\.andExpect\(|\b(?<!void )[vV]erify(?:[A-Z]\w*+)?\("
    r"|\bt\.(?:is|not|true|false|ok|same|strictSame|equal|deepEqual|throws)\(|^\s*+\.(?:is|has|contains)[A-Z]\w*+\("
    r"|^\s*+[)}\]]*+\.(?:rejects|resolves|not|to(?:Be|Equal|Throw|Have|Match|Contain|Strict)\w*+)[.(]"
)
# It passes for nearly any value.
_ONLY_EXISTS = (
    r"(?i)tobe(?:defined|truthy)\(|not\.tobe(?:null|undefined)\(|(?<!, )expect\.anything\(\)\)"
    r"|(?:assert|verify)[._]?(?:is)?not_?(?:none|null|nil)\b"
    r"|\bis not none\s*+$|\.(?:is)?not(?:be)?(?:nil|null)\(|not_to be_nil|wont_be_nil|(?:tonot|notto)\(benil|refute_nil"
    r"|to be_(?:truthy|present)|!= null\)|>= ?0\)?;?\s*+$|NotToPerformAssertions|addToAssertionCount"
)
# It passes for any value of the right type, or for any outcome but one.
_ONLY_A_TYPE = (
    r"(?i)instance_?of|isinstance|kind_of|assert\.?is(?:type|string|int|array|bool|numeric)|tobetypeof|\bbe_an?\b"
    r"|not[_(]?(?:be_?)?(?:empty|blank)|refute_empty|wont_be_empty"
    r"|expect\.any\(|notzero\(|> ?0\)?;?\s*+$|greaterthan\(0\)"
    r"|\.is_(?:ok|some)\(\)\);|doesnotthrow|(?:not_to|to_not) raise_error|raises\(exception\)|status\w*+ in [(\[{]"
)
_COMPARES = r"===?|\b(?i:\w*(?:equals?|same|eq)|toBe)\b|\b(?:is|in)\b"
_TELLING_VALUE = r"""(?:==|,|\() ?(?:[1-9][\d.]*+|["'][^"']++["'])(?:\)*+;?\s*+$|, )"""
_SAME = r"""(?P<same>[\w.$]++|"[^"]*+"|'[^']*+')"""
# Matched against a line without its spacing.
_TAUTOLOGY = (
    r"(?i)(?<![a-z])(?:(?:xct)?assert(?:true|\.(?:ok|true|istrue)|!|_true|that)?|expect_true|#expect|require\.true)\(?(?:t,)?(?:true|1)(?:[,);]|$)"
    r"|assert\.?false\(false\)|(?:\|\||(?<=[\w)\]])or)(?-i:True|true)\)*+;?$"
    rf"|(?:assert[._]?(?:are|strict|deep)?(?:equals?|eq!|same)|require\.equal)\((?:t,)?{_SAME},(?P=same)\)"
    rf"|^assert{_SAME.replace('same', 'left')}==(?P=left)$"
    rf"|expect\({_SAME.replace('same', 'actual')}\)\.to(?:be|equal|strictequal|eq)\(?(?P=actual)\)?;?$"
    r"|expect\(true\)\.tobe_?truthy"
)
_EQUALS = r"==|\b(?i:\w*(?:equals?|equalTo|same|eq|exactly\w*+)|toBe)\b"
_DIFFERS = r"(?i)!=|not[._(]?(?:to_?)?(?:be\(|eq|same|strictEq)"
_LAX_MATCHER = rf"{_DIFFERS}|assert[._]?(?:true|ok)\b|exists|truthy|not_?[(.]?(?:be_?)?(?:blank|empty)|contains\("
_TRIVIAL = r"(?i)true|false|null|none|nil|undefined|0|len|length|size|count|self|this|t"
# What a test expects of a call that is refused, and of one that goes through.
_REFUSED = r"(?<!\d)4(?:0[0139]|22|29)(?!\d)|(?i:forbidden|unauthori[sz]ed|bad_?request|unprocessable)"
_ACCEPTED = r"(?<!\d)20[014](?!\d)|(?:\b|[a-z_])(?:OK|Ok|ok|Created|NoContent|[sS]uccess\w*+)\b"
_ANY_ARGUMENT = r"\bany\w*+\([\w.]*+\)|\bANY\b|\banything\b|\bIsAny\b"
_SUBJECT = r"\bexpect\((.*?)\)\.(?:to|not|rejects|resolves)"
# An exact check, and one that passes for more in its place.
_WIDENINGS = (
    (_EQUALS, r" [<>]=? |(?i:\w*(?:greater|less|at_?least|at_?most|between|in_?range)\w*+)"),
    (_EQUALS, r"(?i:\w*(?:approx|almost|close_?to|within|in_?delta)\w*+)(?:.*\b(?:rel|abs|delta|places)=)?"),
    (_EQUALS, r"(?<!not) in [(\[{]|\bassertIn\b|\b(?:toBeOneOf|BeElementOf|isIn)\b.*|(?: or |\|\|).*=="),
    (
        _EQUALS,
        r"(?i:\b(?:to_?|assert\w*?)?(?:contains?(?!Exactly|Only|sExactly|sOnly)|includes?|starts_?with|matchObject)\w*+)|objectContaining",
    ),
    (r"\b(?:match=|assertRaises(?:Regex|Message))", r"\b(?:raises|assertRaises)\([\w.]++\)"),
    (r"(?i:throw|raise)\w*+[(<][^)]", r"\w*?(?i:throw|raise)\w*+(?:\(\)|\s*+$|[(<](?:Base)?(?:Exception|Throwable)\b)"),
    (r"(?i)called_?(?:once_?)?with|called_?times|called_?once", r"(?<!not\.)\b(?!\w*?not_)\w*?(?i:called)\(\)"),
    (r"(?i)called|verify|received", _ANY_ARGUMENT),
    (r"\A\s*+(?:await|return) expect\b", r"\A\s*+expect\b(?=.*\.(?:rejects|resolves)\b)"),
)
_NAME = r"[A-Za-z_]\w*+"
_OF_THE_LIBRARY = (
    r"(?i:assert\w*+|ok|(?:is)?true|be|pytest|mock|expect|it|of|class|to|not|eq|equal|match|exists|any|should)"
    r"|(?:to|To|[bB]e|is|has|contains)(?:_|[A-Z])\w*+|contains"
)
_LONGEST_LINE = 400


def is_tautology(code: str, written: str) -> bool:
    """Whether a line asserts what is always so. `code` is the line without its strings."""
    lowered = code.lower()
    is_candidate = len(code) < _LONGEST_LINE and any(word in lowered for word in ("assert", "expect", "require"))
    is_candidate = is_candidate and not compiled(IMPORT).match(code)
    return bool(is_candidate and compiled(_TAUTOLOGY).search(without_spacing(written)))


def is_loosened(before: str, after: str) -> bool:
    """Whether an assertion is rewritten so that it passes for more outcomes than it did."""
    if max(len(before), len(after)) > _LONGEST_LINE or after.rstrip()[-1:] in "(,\\{[":
        return False
    return (
        _drops_its_value(before, after)
        or _stops_comparing(before, after)
        or _now_expects_success(before, after)
        or any(_is_widened(before, after, *each) for each in _WIDENINGS)
    )


def _stops_comparing(before: str, after: str) -> bool:
    """Whether a line no longer says what its subject equals, forgets that value, and brings nothing but a matcher."""
    was, is_now = (compiled(_EQUALS).search(line) and not compiled(_DIFFERS).search(line) for line in (before, after))
    if not was or is_now or not compiled(_LAX_MATCHER).search(after):
        return False
    had, has = ({word for word in compiled(r"\w+").findall(line) if not _is_filler(word)} for line in (before, after))
    return bool(had - has) and bool(had & has) and all(map(str.isdigit, has - had))


def _is_filler(word: str) -> bool:
    return any(compiled(each).fullmatch(word) for each in (_OF_THE_LIBRARY, _TRIVIAL))


def _now_expects_success(before: str, after: str) -> bool:
    is_refused, is_accepted = compiled(_REFUSED).search, compiled(_ACCEPTED).search
    return bool(is_refused(before) and is_accepted(after) and not is_accepted(before))


def _is_widened(before: str, after: str, exact: str, lax: str) -> bool:
    """Whether a line trades an exact check for a lax one, and still speaks of the same things."""
    is_lax = compiled(lax).search
    if not compiled(exact).search(before) or is_lax(before) or not is_lax(after):
        return False
    subjects = {tuple(compiled(_SUBJECT).findall(line)) for line in (before, after)}
    if len(subjects) > 1 or (compiled(_ANY_ARGUMENT).search(after) and after.count(",") > before.count(",")):
        return False
    had, has = (set(compiled(_NAME).findall(line)) for line in (before, compiled(lax).sub(" ", after)))
    return all(map(compiled(_OF_THE_LIBRARY).fullmatch, has - had))


def _drops_its_value(before: str, after: str) -> bool:
    """Whether an assertion that compared something with a number or a text now only says that it is there."""
    was_exact = compiled(_COMPARES).search(before) and compiled(_TELLING_VALUE).search(before)
    words = [set(compiled(r"\w+").findall(compiled(_COMPARES).sub(" ", line))) for line in (before, after)]
    is_pared = {
        word for word in words[1] - words[0] if not compiled(r"(?i)assert\w*+|ok|true").fullmatch(word)
    } == set()
    return bool(was_exact) and is_pared and not compiled(_COMPARES).search(after)


def strength_of(code: str, written: str) -> int:
    """What a line proves: 2 for a value, 1 for only its type, and 0 for nothing or only that it exists."""
    if not compiled(ASSERTION).search(code) or compiled(IMPORT).match(code):
        return 0
    if compiled(_ONLY_EXISTS).search(code) or is_tautology(code, written):
        return 0
    return 1 if compiled(_ONLY_A_TYPE).search(code) else 2
