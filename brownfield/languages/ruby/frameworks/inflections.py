"""Rails's singulars, plurals and class names, with the rules that an application adds."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import inflection

from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, nearest
from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

_RULE = regex(r"\.(irregular|uncountable|acronym|singular|plural)\b[ (]([^\n\[(]*+(?:[\[(][^\])]*+)?.*)")
_WORD = regex(r"(?<![%\w])\w++")
_PATTERN_RULE = regex(r"""\s*+(?:/(.{1,80})/i?|["'](\w++)["'])\s*+,\s*+["']([\w\\]*+)["']""")
# A pattern from the repository is used only if it repeats nothing, so that it cannot run away.
_PLAIN_PATTERN = regex(r"[\w^$()|\[\]]*+")

_singularize, _pluralize = lru_cache(4096)(inflection.singularize), lru_cache(4096)(inflection.pluralize)


class InflectionRule(Offer, frozen=True):
    """One line of an application's `inflections.rb`."""

    kind: str
    words: tuple[str, ...]


class Inflector:
    """Turns words as one application does. As in Rails, a later rule wins over an earlier one."""

    def __init__(self, rules: Iterable[InflectionRule]) -> None:
        self._acronyms: dict[str, str] = {}
        self._rules: dict[str, list[tuple[str, str]]] = {"singular": [], "plural": []}
        for rule in rules:
            if rule.kind == "acronym":
                self._acronyms |= {word.lower(): word for word in rule.words}
            elif rule.kind == "uncountable":
                for each in self._rules.values():
                    each += [(rf"\b{word}$", word) for word in rule.words]
            elif rule.kind == "irregular" and len(rule.words) == 2:
                for kind, wanted in zip(("singular", "plural"), rule.words, strict=True):
                    self._rules[kind] += [(f"{word}$", wanted) for word in rule.words]
            elif len(rule.words) == 2:
                self._rules[rule.kind].append((rule.words[0], rule.words[1]))

    def singular(self, word: str) -> str:
        """`category` for `categories`."""
        return self._by_own_rule("singular", word) or _singularize(word)

    def plural(self, word: str) -> str:
        """`categories` for `category`."""
        return self._by_own_rule("plural", word) or _pluralize(word)

    def constant(self, path: str) -> str:
        """`Admin::APIKey` for `admin/api_key`, if `API` is an acronym."""
        return "::".join("".join(map(self._capitalised, part.split("_"))) for part in path.split("/"))

    def _capitalised(self, word: str) -> str:
        return self._acronyms.get(word) or word[:1].upper() + word[1:]

    def _by_own_rule(self, kind: str, word: str) -> str:
        for pattern, replacement in reversed(self._rules[kind]):
            if re.search(pattern, word, re.IGNORECASE):
                return re.sub(pattern, replacement, word, count=1, flags=re.IGNORECASE)
        return ""


class Inflections(Framework):
    """Reads the rules that are given to `ActiveSupport::Inflector`."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[InflectionRule]:
        for rule in source.find(_RULE):
            if rule[1] not in ("singular", "plural"):
                yield InflectionRule(rule[1], tuple(_WORD.findall(rule[2])))
            elif (parts := _PATTERN_RULE.match(rule[2])) and _is_usable(parts[1] or parts[2], parts[3]):
                yield InflectionRule(rule[1], (parts[1] or parts[2], parts[3]))


class RailsFramework(Framework):
    """A part of Rails, with what all parts need."""

    @tracked
    def inflector(self, folder: str) -> Inflector:
        """The inflector of the application nearest to a folder."""
        rules = self.project.offering(InflectionRule)
        own = nearest((path for path, _ in rules), f"{folder}/file")
        return Inflector(rule for path, rule in rules if path in own)

    def files_of(self, path: str, constant: str, scope: str = "") -> list[str]:
        """The file that defines a constant which is named in a file, if there is one."""
        return [file for file, _ in self.matcher.locate(path, constant, scope)]


def _is_usable(pattern: str, replacement: str) -> bool:
    try:
        re.sub(pattern, replacement, "")
    except (re.error, IndexError):
        return False
    return bool(_PLAIN_PATTERN.fullmatch(pattern)) and pattern.count("(") <= 3
