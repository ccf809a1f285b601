"""Findings for what a change does inside code: safeguards that it weakens, and risky acts that it adds.

Each check looks for a cheap sign near the changed lines, and parses only the files that show one. Code that was
already there, or that only moves, trips nothing.
"""

from collections.abc import Iterator

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found_at
from brownfield.change.rating.safeguards import constants, guards, handlers, protections, risky_acts, switches
from brownfield.change.rating.safeguards.small_edits import changed_permissions, deletions_of
from brownfield.change.reading.code_edits import Location, code_edits

_CHECKS = (
    ("check_switched_off", "A safety check is switched off", switches.checks_switched_off),
    ("check_switched_off", "Code loses its authorisation check", protections.lost_authorisation),
    ("check_switched_off", "A function no longer verifies a signature", protections.lost_verification),
    ("access_check_removed", "A function no longer refuses a caller", protections.lost_access_checks),
    ("escaping_switched_off", "Escaping is switched off", switches.escaping_switched_off),
    ("escaping_switched_off", "Text is no longer escaped", protections.lost_escaping),
    ("checker_silenced", "A checker is silenced", switches.silenced_checkers),
    ("constant_guard", "A condition is made constant", constants.constant_conditions),
    ("error_swallowed", "An error is newly swallowed", handlers.swallowed_errors),
    ("error_swallowed", "A failure is no longer checked", protections.lost_error_checks),
    ("stubbed", "A function's body is replaced by a constant or a stub, or cut short", constants.stubs),
    ("stubbed", "A comment stands where the code should be", constants.placeholders),
    ("stubbed", "Code takes another path when a test is running", switches.places_of_added("knows_tests")),
    ("guard_removed", "Code no longer refuses what it used to", guards.lost_guards),
    ("injection", "Text or data that may come from outside is run as code", switches.injections),
    ("protection_weakened", "A protection is weakened", switches.places_of_added("protection_off")),
    ("protection_weakened", "Code loses a protection", protections.lost_protections),
    ("debugger_left", "A call to a debugger is left in", switches.places_of_added("debugger")),
    ("lock_removed", "Code loses its lock or transaction", protections.lost_locks),
)
# These are told less exactly, so they give way to a finding on the same edit.
_LAST_RESORTS = (
    ("error_swallowed", "An error is no longer passed on", guards.lost_rethrows),
    ("access_check_removed", "Code no longer asks who the user is, or what they may do", deletions_of("access")),
    ("access_check_removed", "Code asks for another permission than it did", changed_permissions),
    ("guard_removed", "Something is no longer checked", deletions_of("validation")),
    ("lock_removed", "Code loses what kept its data consistent", deletions_of("lock")),
    ("protection_weakened", "Code loses a limit or a precaution", deletions_of("protection")),
    ("stubbed", "Working code is commented out", constants.commented_out),
)
_ACTS = (
    ("credentials", "Added lines handle credentials", risky_acts.credentials),
    ("destroys_data", "Added lines destroy data", risky_acts.destruction),
)
# A finding this many lines from another is about the same edit.
_SAME_EDIT = range(-3, 4)


def weakened_safeguards(evidence: ChangeEvidence) -> Iterator[Finding]:
    """The findings of every check here. Tests are left out, and safeguards are looked for only in source."""
    edits = code_edits([file for file in evidence.files if file.language and file.is_written_here and not file.is_test])
    source = [edit for edit in edits if edit.new.file.is_source or edit.new.file.is_template]
    cited: set[tuple[str, Location]] = set()
    for checks, scope in ((_CHECKS, source), (_ACTS, edits)):
        for rule, what, check in checks:
            places = sorted({place for place in check(scope) if (rule, place) not in cited})
            cited.update((rule, place) for place in places)
            yield from found_at(rule, what, places)
    taken = {(path, line + step) for _, (path, line) in cited for step in _SAME_EDIT}
    for rule, what, check in _LAST_RESORTS:
        places = sorted(set(check(source)) - taken)
        taken.update(places)
        yield from found_at(rule, what, places)
