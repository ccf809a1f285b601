"""Slips that keep code from running at all: imports of things that do not exist, and unresolved merge conflicts."""

from collections.abc import Iterator

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found_at
from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.files import ChangedFile
from brownfield.patterns import regex
from brownfield.roles.samples import is_sample

_MARKER = regex(r"(?:<{7}|>{7})(?:\s|$)|={7}\s*$")


def invented_imports(evidence: ChangeEvidence) -> Iterator[Finding]:
    """Findings for added imports that nothing in the repository supplies."""
    certain = [each for each in evidence.impact.invented_imports if each.certain]
    doubtful = [each for each in evidence.impact.invented_imports if not each.certain]
    what = "An added import names something that does not exist"
    yield from found_at("invented_import", what, [(e.path, e.line) for e in certain], [e.name for e in certain])
    what = "An added import names something that is not in the repository, unless a build supplies it"
    lines, names = [(each.path, each.line) for each in doubtful], [each.name for each in doubtful]
    yield from found_at("invented_import", what, lines, names, level="medium")


def undeclared_packages(evidence: ChangeEvidence) -> list[Finding]:
    """A finding for added imports of packages that no manifest declares."""
    imports = evidence.impact.undeclared_imports
    lines, names = [(each.path, each.line) for each in imports], [each.package for each in imports]
    return found_at("undeclared_package", "An added import needs a package that no manifest declares", lines, names)


def conflict_markers(evidence: ChangeEvidence) -> list[Finding]:
    """A finding for the whole sets of conflict markers that the change adds, outside docs and test data."""
    files = (file for file in evidence.files if file.role != "docs" and not is_sample(file.path))
    lines = [(file.path, line) for file in files for line in _added_conflicts(file)]
    return found_at("conflict_markers", "Conflict markers are left in", lines)


def _added_conflicts(file: ChangedFile) -> Iterator[int]:
    if file.is_test and not file.language:
        return
    for excerpt in file.diff.after:
        if "<<<<<<<" in excerpt.text:
            # A test may hold a conflict in a string, as input. Elsewhere one in a string is a slip too.
            text = excerpt.masked(file.language).code if file.is_test else excerpt.text
            yield from _conflicts_in(excerpt, text)


def _conflicts_in(excerpt: Excerpt, text: str) -> Iterator[int]:
    """The first line of each set of three added markers in their order."""
    start, expected = 0, "<"
    for number, line in excerpt.changed_lines(text):
        marker = line[0] if _MARKER.match(line) else ""
        if marker == "<":
            start, expected = number, "="
        elif marker == expected == "=":
            expected = ">"
        elif marker == expected == ">":
            expected = "<"
            yield start
