"""Patterns are compiled on first use, so nothing but this test notices one that is malformed and rarely used."""

import pkgutil
import re
from importlib import import_module

import brownfield
from brownfield import patterns
from brownfield.patterns import regex


def test_every_pattern_compiles():
    for module in pkgutil.walk_packages(brownfield.__path__, "brownfield."):
        import_module(module.name)
    patterns.compile_all()
    assert len(patterns._ALL) > 1000


def test_a_pattern_is_compiled_with_its_flags_when_it_is_first_used():
    assert regex(rb"^a(.)", re.IGNORECASE | re.MULTILINE).findall(b"Ab\nac") == [b"b", b"c"]
    assert "search" not in vars(regex("a"))
