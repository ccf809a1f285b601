"""A search that starts from a pattern's opening words finds what a plain search does."""

import random
import re

import pytest

from brownfield.languages.wiring import openings
from brownfield.languages.wiring.source import SourceText

PATTERNS = {
    r"(?:get|post)\(": {"get(", "post("},
    r"\b(?<!\.)[gG]et(?:All)?\(": {"get", "Get"},
    r"get\w*|post (\w+)": {"get", "post"},
    r"(?:get|)post": {"getpost", "post"},
    r"(?m)^get(?=\()|getAll": {"get", "getAll"},
    r"get(?i:all)": {"get"},
    r"geté|post": {"get", "post"},
    r"(?:get)?post": {""},
    r"[^g]et|post": {"", "post"},
    r"(?i)get": {""},
}
PIECES = ["get", "Get", "post", "All", "(", ".", " ", "\n", "é", "😀", "et", "// ", "/*", "*/"]


@pytest.mark.parametrize(("pattern", "words"), PATTERNS.items())
def test_the_openings_of_a_pattern(pattern, words):
    assert openings.openings(re.compile(pattern)) == words


@pytest.mark.parametrize("pattern", [re.compile(each) for each in PATTERNS])
def test_the_matches_are_those_of_a_plain_search(pattern, monkeypatch):
    monkeypatch.setattr(openings, "_CHARACTERS_BEFORE_IT_PAYS", 0)
    chance, found = random.Random(1), 0
    for _ in range(200):
        source = SourceText("".join(chance.choices(PIECES, k=60)), "javascript")
        plain = [each.span() for each in pattern.finditer(source.uncommented)] if pattern.search(source.text) else []
        assert [each.span() for each in source.find(pattern)] == plain
        found += len(plain)
    assert found
