"""Every rule of the verdict: its name, its rater and its level. A check reports findings under these names."""

import msgspec

from brownfield.change.request import Level, RaterName


class Rule(msgspec.Struct, frozen=True):
    """One reason for a human to merge a change."""

    rater: RaterName
    level: Level  # the highest, where a finding can have less
    summary: str
    example: str


def _architecture(level: Level, summary: str, example: str) -> Rule:
    return Rule("architecture", level, summary, example)


def _precision(level: Level, summary: str, example: str) -> Rule:
    return Rule("precision", level, summary, example)


RULES = {
    "broken_import": _architecture(
        "high",
        "An import of a file or name that the change removes",
        "`prices.py` is deleted, and `cart.py` imports it",
    ),
    "broken_use": _architecture(
        "high", "A use that a removal or a new signature breaks", "`total()` gains a required parameter"
    ),
    "invented_import": _architecture(
        "high",
        "An added import of a local module or name that does not exist; medium where a build may supply it",
        "`from .helpers import slug`, with no `helpers.py`",
    ),
    "broken_in_merge": _architecture(
        "high",
        "An import or use that breaks only in the merge with the base's tip",
        "`km()` is renamed, and `main` has gained a caller",
    ),
    "conflict_markers": _architecture("high", "A merge conflict is left in a file", "`<<<<<<< HEAD`"),
    "destructive_migration": _architecture(
        "high", "A migration drops, renames, alters or deletes", "`DROP COLUMN email`"
    ),
    "sensitive_code": _architecture(
        "high", "Code for authentication, secrets, payments and the like", "`auth/session.py`"
    ),
    "check_switched_off": _architecture(
        "high", "A check of certificates, CSRF, signatures or access is switched off", "`verify=False`"
    ),
    "access_check_removed": _architecture("medium", "A function no longer refuses a caller", "`abort(403)` is removed"),
    "escaping_switched_off": _architecture("medium", "Text goes into a page unescaped", "`{{ comment|safe }}`"),
    "injection": _architecture(
        "medium", "A value is spliced into a query or a command, or is run as code", "`shell=True`"
    ),
    "protection_weakened": _architecture(
        "medium", "A cookie, origin, hash, rate limit or the like is made less safe", "`httpOnly: false`"
    ),
    "gate": _architecture("high", "The files that decide how changes are judged", "`CODEOWNERS`"),
    "risk_path": _architecture("high", "A path that the team's settings call risky", "`high-risk-paths`"),
    "possibly_broken_use": _architecture(
        "medium", "A possible use of a removed name or an old signature", "`item.total()` on an unknown type"
    ),
    "merge_conflict": _architecture("medium", "The change conflicts with the base's tip", "Both edit one line"),
    "undeclared_package": _architecture(
        "medium", "An added import of a package that no manifest declares", "`import dateutil`"
    ),
    "contract": _architecture("medium", "A public contract changes incompatibly", "A published function is removed"),
    "dependents": _architecture("medium", "Ten or more files use a changed symbol", "An edit to a shared helper"),
    "new_cycle": _architecture(
        "medium", "A new cycle of files or of folders", "`a.py` now imports `b.py`, which imports it"
    ),
    "boundary_violation": _architecture(
        "medium", "A new violation of the settings' boundaries", "`db/` now imports `web/`"
    ),
    "migration": _architecture("medium", "Any other migration", "`ADD COLUMN nickname`"),
    "missing_migration": _architecture("medium", "A model's column changes with no migration", "A new Django field"),
    "dependencies": _architecture("medium", "Dependencies may change", "`package.json`"),
    "infrastructure": _architecture("medium", "Infrastructure, access policy or configuration", "`Dockerfile`"),
    "start_up_or_request": _architecture("medium", "Code that runs at start-up or on each request", "`middleware.ts`"),
    "unknown_file": _architecture("medium", "A file of no harmless kind, or text that code loads", "`rates.json`"),
    "generated_code": _architecture("medium", "A generated file that is not read as code", "`dist/app.min.js`"),
    "mode_or_link": _architecture("medium", "A symbolic link or an executable bit changes", "`chmod -x bin/start`"),
    "renamed": _architecture("medium", "A file that is found by its name moves", "`pages/checkout.tsx` is renamed"),
    "directive": _architecture("medium", "A comment or line break that changes behaviour", "`@IsGranted` is removed"),
    "not_analysed": _architecture("medium", "Code whose users or logic are unknown", "`deploy.sh`"),
    "not_parsed": _architecture("medium", "Code that could not be read in full", "A syntax error"),
    "not_mapped": _architecture("medium", "Code that is left out of the map", "A file under `exclude`"),
    "no_graph": _architecture("medium", "Code is rated without both commits", "`--diff`"),
    "missing_files": _architecture("medium", "The clone lacks files that may use the change", "A partial clone"),
    "size": _precision("high", "500 lines or 25 files of source; medium from 200 or 10", "A sweeping rewrite"),
    "no_tests": _precision("medium", "Changed code that no added or altered test reaches", "`cart.py` alone"),
    "tests_skipped": _precision(
        "medium", "A test is skipped, focused, cut short or expected to fail", "`it.only(...)`"
    ),
    "assertions_removed": _precision(
        "medium", "A test loses an assertion, or keeps only a weak one", "An `assert` is commented out"
    ),
    "vacuous_assertion": _precision("medium", "An added assertion cannot fail", "`assert True`"),
    "tests_removed": _precision("medium", "A test or one of its cases is removed", "`test_cart.py` is deleted"),
    "tests_moved_out": _precision(
        "medium", "A test or a file of tests is no longer collected", "`test_total` becomes `check_total`"
    ),
    "runner_narrowed": _precision(
        "medium", "The test runner is told to run or report less", "`--deselect` in `addopts`"
    ),
    "coverage_lowered": _precision(
        "medium", "A coverage floor is lowered, or code is left out of it", "`fail_under` goes from 90 to 80"
    ),
    "checker_loosened": _precision("medium", "A linter's or type checker's settings are loosened", '`"strict": false`'),
    "moves_with_logic": _precision(
        "medium", "Moves are mixed with changes to logic", "A renamed file is also rewritten"
    ),
    "unrelated_areas": _precision(
        "medium", "Three or more areas that no import joins", "`billing/`, `search/` and `mail/`"
    ),
    "checker_silenced": _precision("medium", "A linter, type checker or coverage tool is silenced", "`// @ts-ignore`"),
    "constant_guard": _precision("medium", "A condition is made constant", "`if False:`"),
    "error_swallowed": _precision("medium", "An error is newly swallowed", "`except Exception: pass`"),
    "stubbed": _precision(
        "medium", "A function's body is replaced by a constant or a stub, or cut short", "`return True`"
    ),
    "guard_removed": _precision(
        "medium", "Code no longer refuses what it used to", "`if qty > stock: raise` is removed"
    ),
    "debugger_left": _precision("medium", "A call to a debugger is left in", "`breakpoint()`"),
    "lock_removed": _precision("medium", "Code loses its lock or transaction", "`mu.Lock()` is removed"),
    "source_deleted": _precision("medium", "Source is deleted", "`legacy.py`"),
    "credentials": _precision(
        "medium", "Added lines write out, read, send or log a credential", "`log.info(password)`"
    ),
    "destroys_data": _precision("medium", "Added lines destroy data", "`shutil.rmtree(folder)`"),
    "file_lines": _precision(
        "high", "One file changes by more than the team's settings allow", "`high-risk-file-lines`"
    ),
    "risk_pattern": _precision("high", "Added lines match a pattern in the team's settings", "`high-risk-patterns`"),
}
