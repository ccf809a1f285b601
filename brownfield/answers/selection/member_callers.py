"""Finds what may run a method: the places that spell its name, for the tests that also reach its type.

Neither half would do alone. Nearly every test reaches some call of a `render`, and many use a type without calling
this method of it. Where the calls cannot all be seen, the type alone decides.
"""

import re

from brownfield.answers.selection.callers import MOST_FILES_WITH_CALLS, Callers
from brownfield.answers.selection.code import Code
from brownfield.answers.selection.ranking import PLAIN, POSSIBLE, WIRED
from brownfield.answers.selection.sources import Sources, TooCostly, without_symbols
from brownfield.answers.selection.suite import MOST_FILES_SEARCHED, Suite
from brownfield.answers.selection.units import Unit
from brownfield.answers.selection.unseen_calls import UnseenCalls
from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.outlines.expressions import Member, Use
from brownfield.languages.registry import family_of
from brownfield.languages.testing import testing_of
from brownfield.memoising import memoised
from brownfield.patterns import compiled
from brownfield.repository.paths import parent, words
from brownfield.store.users import paths_in_role
from brownfield.symbols.words import word_offsets


class MemberCallers:
    """Answers `of` for methods and properties."""

    def __init__(self, suite: Suite, sources: Sources) -> None:
        self._suite, self._sources = suite, sources
        self._unseen = UnseenCalls(suite, sources)

    def of(self, unit: Unit, code: Code, *, is_changed: bool) -> Callers:
        """What may run a member of a type in `code`."""
        suite, owner, word = self._suite, self._type_of(unit, code), unit.name.rstrip("?!=")
        is_unseen = not re.fullmatch(r"[#$]?\w+", word) or compiled(code.rules.CALLED_UNSEEN).fullmatch(unit.name)
        scope = self._scope(unit, code, owner) if not is_unseen and not suite.is_test(unit.path) else None
        holders, found = self._sources.index.mentioning(word, scope or ()), Callers(only_with=owner)
        found.add_tests(list(filter(suite.is_test_file, holders)), POSSIBLE)
        holders = [path for path in holders if not suite.is_test_file(path)]
        calling = [path for path in holders if path == unit.path or self._may_name_member(path, word)]
        try:
            if scope is None or len(calling) > MOST_FILES_WITH_CALLS:
                raise TooCostly
            outlined = self._sources.outlined(calling)
        except TooCostly:
            found.add_unit(owner, WIRED)
            return found
        namesakes = [(user, each) for user in outlined.values() for each in user.members_named(unit.name)]
        namesakes = [(user, each) for user, each in namesakes if each != unit]
        other_types = {each.owner for _, each in namesakes} - {unit.owner}
        tests = [test for test in found.tests if _may_spell_call(self._sources.index.text(test), word, other_types)]
        found.tests = dict.fromkeys(tests, POSSIBLE)
        for path in calling:
            if user := outlined.get(path):
                self._add_calls(unit, user, other_types, found)
            else:
                found.add_unit(without_symbols(path), WIRED)
        found.units.pop(unit, None)
        if len(words(unit.name)) > 1 and not namesakes and len(calling) == len(holders):
            found = _without_doubt(found)
        is_called = any(each.kind != "program" and not suite.is_test(each.path) for each in found.units)
        # An application has no method for its tests alone: a library calls it, as through one of Go's interfaces.
        is_unused = not is_called and (suite.is_in_application(unit.path) or (is_changed and not found.tests))
        if is_unused or self._unseen.are_possible(unit, code, namesakes, is_called=is_called):
            found.add_unit(owner, WIRED)
        return found

    def _add_calls(self, unit: Unit, user: Code, other_types: set[str], found: Callers) -> None:
        for use in user.uses(unit.name):
            if user.receiver_name(use) in other_types:
                continue
            if _may_call(user, use, unit) and not self._is_of_other_type(user, use, unit):
                is_own = user.path == unit.path and (type(use) is not Member or user.receiver_form(use))
                found.add_place(user, use.inside, use.line, PLAIN if is_own else POSSIBLE)
        found.add_mentions(user, unit.name.rstrip("?!="), is_helper=False)

    def _may_name_member(self, path: str, word: str) -> bool:
        """Whether a file with a word may call a member by it, and does not only declare a namesake."""
        text, spelled = self._sources.index.text(path), word.encode()
        marks = (b".", b'"', b"'", b"{ ", b", ")
        return not testing_of(path).FILES_ARE_MODULES or any(mark + spelled in text for mark in marks)

    def _is_of_other_type(self, user: Code, use: Use, member: Unit) -> bool:
        """Whether a use is of a method of its own type, from which the member's type cannot inherit."""
        around = user.unit_at(use.inside)
        own = Unit(user.path, "member", member.name, around.owner or around.name)
        is_on_self = user.receiver_form(use) in ("instance", "type") or user.is_own(use)
        is_apart = user.path != member.path and user.path not in self._suite.dependencies(member.path)
        return is_on_self and is_apart and bool(user.declarations(own)) and not self._suite.is_test(user.path)

    def _type_of(self, member: Unit, code: Code) -> Unit:
        """A member's type, which a file beside its own may declare. For a library's type, the member's whole file."""
        own = Unit(member.path, "type", member.owner)
        if any(each.symbol.kind == "type" for each in code.declarations(own)):
            return own
        beside = (path for path in self._suite.dependencies(member.path) if parent(path) == parent(member.path))
        declaring = [path for path in beside if self._sources.declares(path, member.owner)]
        return Unit(declaring[0], "type", member.owner) if len(declaring) == 1 else Unit(member.path)

    def _scope(self, member: Unit, code: Code, owner: Unit) -> list[str] | None:
        """The files that may call a method, or None where they are too many to search."""
        declarations = code.declarations(member)
        if declarations and all("private" in each.symbol.traits for each in declarations):
            near = [member.path, *(user.path for user in self._suite.users(member.path) if user.role != "test")]
            is_hidden = code.rules.FILES_ARE_MODULES or len(near) > MOST_FILES_SEARCHED
            return [member.path] if is_hidden else near
        if code.rules.MARKS_OVERRIDES and declarations and all("static" in each.symbol.traits for each in declarations):
            users = self._suite.users(member.path)
            return [member.path, *(user.path for user in users)] if len(users) <= MOST_FILES_SEARCHED else None
        return self._surroundings(member.path, owner.path)

    @memoised
    def _surroundings(self, path: str, type_path: str) -> list[str] | None:
        """All that depends on a type, and the rest of its module, which may be handed a value without an import."""
        file, dependents = self._suite.file(path), self._suite.dependents([path, type_path], most=MOST_FILES_SEARCHED)
        if dependents is None or file is None:
            return None
        family = family_of(file.language)
        near = {path, *dependents, *self._source_in(file.module)}
        scope = [
            each
            for each in near
            if family_of(language := language_of(each)) == family or record_of(language).form in ("template", "page")
        ]
        return sorted(scope) if len(scope) <= MOST_FILES_SEARCHED else None

    @memoised
    def _source_in(self, module: str) -> list[str]:
        return paths_in_role(self._suite.database, "source", module)


def _without_doubt(found: Callers) -> Callers:
    """For a name that no other method has. A call of it shows that there is a value of its type, however made."""
    units = {each: PLAIN if doubt == POSSIBLE else doubt for each, doubt in found.units.items()}
    return Callers(units, dict.fromkeys(found.tests, PLAIN))


def _may_spell_call(text: bytes, word: str, other_types: set[str]) -> bool:
    """Whether a text has a method's name other than straight after a type that has a namesake of its own."""
    others = tuple(f"{name}{dot}".encode() for name in other_types for dot in (".", "::"))
    return any(not text.endswith(others, 0, at) for at in word_offsets(text, word))


def _may_call(code: Code, use: Use, member: Unit) -> bool:
    if use.role in ("type", "import", "key"):
        return False
    if type(use) is Member:
        return True
    return (code.path == member.path and code.is_own(use)) or not (code.rules.FILES_ARE_MODULES or code.is_local(use))
