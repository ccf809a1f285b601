"""Finds what may run a function, type or variable: the places that spell its name, in the files that depend on its.

Nothing is bound, so it errs towards too many callers. A file of tests is only searched for the word, which is far
cheaper than outlining it.
"""

from collections.abc import Iterator

import msgspec

from brownfield.answers.selection.callers import MOST_FILES_WITH_CALLS, Callers
from brownfield.answers.selection.code import UNNAMED_EXPORTS, Code, stems_of
from brownfield.answers.selection.ranking import LOOSE, PLAIN, POSSIBLE, REMOTE, WIRED
from brownfield.answers.selection.sources import Sources, TooCostly, is_other_family, stem_of, without_symbols
from brownfield.answers.selection.suite import Suite
from brownfield.answers.selection.units import Unit
from brownfield.answers.selection.wired_callers import WiredCallers
from brownfield.languages.facts import WILDCARD, Import
from brownfield.languages.outlines.expressions import Use
from brownfield.languages.testing import testing_of
from brownfield.memoising import memoised
from brownfield.patterns import compiled

# A file, and the name under which it offers the unit.
_Offer = tuple[str, str]
_PlacedUse = tuple[Code, Use]
_MOST_USERS = 2000


class _Importers(msgspec.Struct, frozen=True):
    """The files that use one file, by the ways in which they can come to its names."""

    naming: list[str]  # all of them
    importing: list[str]
    taking_whole: list[str]  # they may hold its module as one value
    passing_all_on: list[str]  # they may re-export any name


class NamedCallers:
    """Answers `of` for the units that are not members."""

    def __init__(self, suite: Suite, sources: Sources, wired: WiredCallers) -> None:
        self._suite, self._sources, self._wired = suite, sources, wired

    def of(self, unit: Unit, code: Code, *, is_changed: bool) -> Callers:
        """What may run a unit of `code`. Raises TooCostly."""
        found = Callers()
        for user, use in self._uses(unit, code, found):
            is_run = _runs(user, use) or user.is_inline_test(use.inside)
            if is_run and not self._wired.is_in_route_table(user, use.inside, unit):
                found.add_place(user, use.inside, use.line, PLAIN)
        found.units.pop(unit, None)
        if unit.kind == "import":
            return found
        if self._suite.is_test(unit.path):
            is_automatic = any(code.shows(code.rules.AUTOMATIC, each) for each in code.declarations(unit))
            if is_automatic or not (found.units or found.tests):
                found.add_unit(Unit(unit.path), LOOSE)
        else:
            self._add_unseen_callers(unit, code, found, is_changed=is_changed)
        return found

    def _add_unseen_callers(self, unit: Unit, code: Code, found: Callers, *, is_changed: bool) -> None:
        """Adds what a framework or the runtime may run it for. Where that is unknown, the whole file stands in."""
        declarations, is_named = code.declarations(unit), bool(found.units or found.tests)
        # A type's own methods do not make the first value of it.
        users = [each for each in found.units if not self._suite.is_test(each.path) and each.owner != unit.name]
        is_called = any(each.kind in ("function", "member") for each in users)
        is_annotated = any(map(code.is_annotated, declarations))
        is_wired = (unit.kind == "type" or is_annotated or not is_called) and self._wired.add(unit, found)
        if not is_called and unit.kind != "variable":
            self._wired.add_started(unit, found, is_wired=is_wired)
        if unit.kind == "function" and unit.name in code.listeners:
            found.add_tests(self._suite.tests_around(unit.path), REMOTE)
        for each in declarations if not is_named else ():
            if each.owner and each.owner.symbol.kind == "type":
                found.add_unit(code.unit_at(each.owner.position), WIRED)
        # In an application, a container may make a subtype that only its own test names.
        is_subtype = not users and any(each.symbol.bases for each in declarations)
        is_subtype = is_subtype and (not is_named or self._suite.is_in_application(unit.path))
        # Making a variable that nothing reads may be all that its file is for.
        is_unread = not is_named and (
            is_changed or (unit.kind == "variable" and not self._suite.is_requested(unit.path))
        )
        is_hidden = not is_called and not is_wired and (is_annotated or is_subtype or is_unread)
        is_foreign = bool(declarations) and all(each.symbol.kind == "extension" for each in declarations)
        if is_hidden or is_foreign or compiled(code.rules.CALLED_UNSEEN).fullmatch(unit.name):
            found.add_unit(Unit(unit.path), LOOSE)

    def _uses(self, unit: Unit, code: Code, found: Callers) -> Iterator[_PlacedUse]:
        """The uses in the unit's file and in those that import it, through re-exports. Tests go straight to `found`."""
        yield from ((code, use) for use in code.uses(unit.name) if _may_name(code, use, unit))
        found.add_mentions(code, unit.name, is_helper=self._suite.is_test(unit.path))
        for path in code.rules(self._sources.index.project).unseen_users(unit.path):
            if self._suite.is_test_file(path):
                found.add_tests([path], LOOSE)
            else:
                found.add_unit(Unit(path), LOOSE)
        pending = [(unit.path, name) for name in dict.fromkeys([unit.name, *code.exported_as(unit.name)])]
        seen = set(pending)
        while pending:
            offer, onward = pending.pop(), list[_Offer]()
            yield from self._uses_by_name(unit, offer, found, onward)
            yield from self._uses_of_module(code, offer, found, onward)
            pending += [each for each in dict.fromkeys(onward) if each not in seen]
            seen.update(onward)

    def _uses_by_name(self, unit: Unit, offer: _Offer, found: Callers, onward: list[_Offer]) -> Iterator[_PlacedUse]:
        """The uses of an offered name. The offers that pass it on are added to `onward`."""
        suite, sources, (path, name) = self._suite, self._sources, offer
        is_unnamed, users = name in UNNAMED_EXPORTS, self._importers(path)
        holders = users.importing if is_unnamed else sources.index.mentioning(name, users.naming)
        onward += [(each, name) for each in users.passing_all_on if not is_unnamed]
        found.add_tests(list(filter(suite.is_test_file, holders)), PLAIN if path == unit.path else POSSIBLE)
        holders = [each for each in holders if not suite.is_test_file(each)]
        if len(holders) > MOST_FILES_WITH_CALLS:
            found.add_unit(Unit(unit.path), LOOSE)
            return
        outlined = sources.outlined(holders)
        for holder in holders:
            if (user := outlined.get(holder)) is None:
                found.add_unit(without_symbols(holder), WIRED)
            elif is_unnamed:
                yield from ((user, use) for use in user.default_imports(stem_of(path)))
                if self._takes_whole(holder, stem_of(path), "default"):
                    onward += [(holder, alias) for each in UNNAMED_EXPORTS for alias in user.exported_as(each)]
            else:
                uses = (use for use in user.uses(name) if _may_name(user, use, unit) and not user.is_own(use))
                yield from ((user, use) for use in uses)
                found.add_mentions(user, name, is_helper=suite.is_test(holder))
                onward += [(holder, alias) for alias in user.exported_as(name)]
                # A header declares what another file defines, and not every re-export shows in an outline.
                if not user.rules.FILES_ARE_MODULES and sources.declares(holder, name):
                    onward.append((holder, name))

    def _uses_of_module(self, code: Code, offer: _Offer, found: Callers, onward: list[_Offer]) -> Iterator[_PlacedUse]:
        """The uses of a whole module as a value, from which any of its names can be taken."""
        suite, (path, name), stem = self._suite, offer, stem_of(offer[0])
        importers = self._importers(path).taking_whole
        tests = list(filter(suite.is_test_file, importers)) if path == code.path else []
        found.add_tests([test for test in tests if not self._names_any(test, code)], LOOSE)
        for user in self._sources.outlined(each for each in importers if not suite.is_test_file(each)).values():
            yield from ((user, use) for use in user.module_values(stem))
            if self._sources.declares(user.path, stem) or user.exported_as("*"):
                onward.append((user.path, name))

    @memoised
    def _importers(self, path: str) -> _Importers:
        users = [user for user in self._suite.users(path) if not user.by_pointer and not user.by_dispatch]
        if len(users) > _MOST_USERS:
            raise TooCostly
        users = [user for user in users if user.role == "test" or not is_other_family(user.path, path)]
        direct = [user.path for user in users if user.kind in ("import", "dynamic")]
        return _Importers(
            naming=[user.path for user in users],
            importing=[user.path for user in users if user.kind != "convention"],
            taking_whole=[each for each in direct if self._takes_whole(each, stem_of(path))],
            passing_all_on=[
                user.path for user in users if user.is_used and self._sources.declares(user.path, WILDCARD)
            ],
        )

    @memoised
    def _names_any(self, path: str, code: Code) -> bool:
        return any(self._sources.holds(path, unit.name) for unit in code.units if unit.kind != "member")

    @memoised
    def _takes_whole(self, path: str, stem: str, name: str = WILDCARD) -> bool:
        """Whether a file may import the module named `stem` as one value, or take `name` from it."""
        return any(
            stem in each.names or ((not each.names or name in each.names) and stem in (stems_of(each.module) or [stem]))
            for each in self._imports(path)
        )

    @memoised
    def _imports(self, path: str) -> tuple[Import, ...]:
        return self._sources.index.imports(path) if testing_of(path).FILES_ARE_MODULES else ()


def _may_name(code: Code, use: Use, unit: Unit) -> bool:
    """Whether a use with a unit's name can mean it. Where files are not modules, a function may extend a type."""
    is_module = any(stems_of(each)[-1:] == [unit.name] for each in code.imported_modules(use))
    if code.is_local(use) or (is_module and unit.kind != "import" and unit.name != stem_of(unit.path)):
        return False
    return not code.is_on_value(use) or (unit.kind == "function" and not code.rules.FILES_ARE_MODULES)


def _runs(code: Code, use: Use) -> bool:
    """Whether a use may run what it names, unlike an import or a type that is only a note."""
    if use.role != "type" or not code.rules.TYPES_ARE_NOTES:
        return use.role != "import"
    around = list(code.file.enclosing(use.inside))
    is_model_field = len(around) == 2 and around[0].symbol.kind == "field" and bool(around[1].symbol.bases)
    return is_model_field or any(map(code.is_annotated, around))
