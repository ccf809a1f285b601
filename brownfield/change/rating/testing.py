"""Whether a change comes with tests of its code."""

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found
from brownfield.change.reading.altered_tests import alters_tests
from brownfield.change.reading.edits import changed_code, changes_meaning, is_only_a_link
from brownfield.change.reading.files import ChangedFile, paths_of


def how_it_is_tested(evidence: ChangeEvidence) -> list[Finding]:
    """A finding for the changed code that no added or altered test reaches."""
    sources = [file for file in evidence.files if file.needs_tests and file.path not in evidence.impact.tested]
    if not any(file.changes_tests for file in evidence.files):
        return found(
            "no_tests",
            "Code changes, and no test is added or altered",
            paths_of(list(filter(changes_meaning, sources))),
        )
    # Deleted code has a rule of its own, and so has code of which the map cannot say what reaches it.
    sources = [file for file in sources if file.diff.status != "deleted" and _changes_more_than_imports(file)]
    if sources and any(map(alters_tests, evidence.files)):
        unmapped = set(paths_of(evidence.unmapped_code()))
        sources = [file for file in sources if evidence.impact.head and file.path not in unmapped]
    return found("no_tests", "No added or altered test reaches the changed code", paths_of(sources))


def _changes_more_than_imports(file: ChangedFile) -> bool:
    lines = changed_code(file.diff.before + file.diff.after, file.language)
    return not all(map(is_only_a_link, lines)) and changes_meaning(file)
