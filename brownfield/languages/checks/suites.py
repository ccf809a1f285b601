"""The table in which a family says how its main test runners declare, skip and collect tests."""

import msgspec

from brownfield.languages.checks import table_of
from brownfield.languages.registry import family_of
from brownfield.patterns import compiled

_WORDS_OF_MARKS = (
    "skip only todo fixme fail ignore disabl enabl pending omit focus assum explicit inconclusive incomplete requires "
    "cfg panic __test__ runif xit fit pit xtest describe context xshould specify example scenario feature when entry "
    "suppress exit pass expected"
)

# A line of a test, without its strings, that runs none of the project's code: a heading that takes nothing from the
# runner, or a statement about literals.
_RUNS_NOTHING = (
    r"(?:@Test|\[(?:Fact|Test|TestMethod)\]|#\[(?:test|Test)\])?"
    r"(?:(?:\w++ )*?(?:def|func?|fn|function|void|Task) (?:\w++|`[^`]*+`)"
    r"(?:\((?:self|\w++ \*testing\.T)?\))?(?: ?(?::|->) ?(?:void|None))?(?: throws\w*+[\w ,]*?)?"
    r"|(?:it|test|describe|context|specify)\b\(?[ ,]*+(?:async )?(?:\(t?\) ?=>|function ?\(\)|do)?)?"
    r"[ :{});]*+(?:pass|\.\.\.|end)?"
    r"|assert [\d +*=!<>-]++"
)


class Suites(msgspec.Struct, frozen=True):
    """A family's `SUITES`: patterns for code in which comments and strings are blank, and two path patterns."""

    opening: str = ""  # on the line that declares a test
    disabling: str = ""  # skips a test, expects it to fail, or runs it alone
    conditional: str = ""  # skips a test under a condition that it is given; a group `ignored` passes over text
    constraint: str = ""  # a line, with its strings, that leaves a test or a whole file out of some runs
    # A heading that a runner collects, and one in its place, named by a group, that it does not.
    collected_heading: str = ""
    uncollected_heading: str = ""
    collected: str = ""  # files that are run, beyond those with the usual names
    ignored: str = ""  # files that are not run, whatever their names


def suites_of(language: str | None) -> Suites:
    """How tests are written in a language."""
    return table_of(family_of(language), "suites") or Suites()


def runs_nothing(code: str) -> bool:
    """Whether a line of a test, without its strings, is only a heading or an empty body."""
    return any(map(str.isalpha, code)) and bool(compiled(_RUNS_NOTHING).fullmatch(code.strip()[:300]))


def has_word_of_a_mark(text: str) -> bool:
    """Whether some text may skip or focus a test, in any language. It is a quick first test, before the patterns."""
    lowered = text.lower()
    return any(word in lowered for word in _WORDS_OF_MARKS.split())
