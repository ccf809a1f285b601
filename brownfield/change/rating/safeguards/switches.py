"""What the added code switches off or opens up. Patterns find each, and the syntax tree confirms it."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from brownfield.change.rating.safeguards.signs import added_hits
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Hit, Location
from brownfield.languages.checks.directives import checker_directives_in, silences_only_style
from brownfield.languages.checks.safeguards import Kind
from brownfield.languages.lexing import without_spacing
from brownfield.patterns import compiled
from brownfield.roles.harmless import sets_up_browser_tests

# Text that is made safe, or that the project itself supplies: icons, styles and translations.
_IS_SAFE = (
    r"(?i)saniti[sz]|purify|escape|json(?:\.\w++|_\w++)?\(|tojson|to_json|htmlspecialchars|bleach|\be\("
    r"|icon|svg|css|\|trans\b|_field\("
)
_FIXED_TEXT = r"""\b(\w++) :?= ["'][^{$\n]*+\n"""
_SPLICED_NAME = r"\{(\w++)"


def checks_switched_off(edits: list[CodeEdit]) -> Iterator[Location]:
    """Where verification is turned off, or code that was there before is opened to anyone."""
    edits = [edit for edit in edits if not sets_up_browser_tests(edit.new.file.path)]
    for hit in added_hits(edits, "check_off", "access_opened"):
        if hit.sign.kind == "check_off" or _is_on_old_code(hit):
            yield hit.place


def escaping_switched_off(edits: list[CodeEdit]) -> Iterator[Location]:
    """Where text goes into a page unescaped, unless its line shows it to be safe."""
    for hit in added_hits(edits, "escaping_off"):
        if not compiled(_IS_SAFE).search(hit.text.replace(without_spacing(hit.match[0]), "")):
            yield hit.place


def injections(edits: list[CodeEdit]) -> Iterator[Location]:
    """Where a value is spliced into a query or a command, or is run, unless the file shows it to be fixed text."""
    fixed_text = cache(lambda side: set(compiled(_FIXED_TEXT).findall(side.masked.uncommented)))
    for hit in added_hits(edits, "injection"):
        names = compiled(_SPLICED_NAME).findall(hit.side.lines[hit.line])
        if not names or not all(name.isupper() or name in fixed_text(hit.side) for name in names):
            yield hit.place


def places_of_added(*kinds: Kind) -> Callable[[list[CodeEdit]], Iterator[Location]]:
    """A check that cites every sign of some kinds that a change adds."""
    return lambda edits: (hit.place for hit in added_hits(edits, *kinds))


def silenced_checkers(edits: list[CodeEdit]) -> Iterator[Location]:
    """The comments and annotations that make a checker look away from more than style."""
    yield from (hit.place for hit in added_hits(edits, "silencer") if not silences_only_style(hit.text))
    added = [each for edit in edits for each in _silencing_comments(edit.new)]
    removed = Counter(tool for edit in edits for tool, _ in _silencing_comments(edit.old)) if added else Counter()
    for tool, place in added:
        removed[tool] -= 1
        if removed[tool] < 0:
            yield place


def _silencing_comments(side: CodeSide) -> Iterator[tuple[str, Location]]:
    for at, comment in side.edited_comments.items():
        for directive in checker_directives_in(comment):
            is_live = _opens_a_comment(directive, comment) and not silences_only_style(directive)
            if is_live and at not in side.test_lines and not _is_text(side, at, directive):
                yield directive.replace(": ", ":").split()[0].rstrip("*/"), side.place_of_line(at)


def _is_text(side: CodeSide, line: int, directive: str) -> bool:
    """Whether what looks like a comment is part of a docstring, or of the prose of a page."""
    return bool(side.syntax) and side.tree.is_text(side.excerpt.text.find(directive, side.offset_of(line)))


def _opens_a_comment(directive: str, comment: str) -> bool:
    """Whether a directive stands where a tool reads it, and is not merely mentioned in a sentence."""
    return comment.partition(directive)[0].rstrip(" \t@:")[-1:] in ("", "#", "/", "*", "-", "!")


def _is_on_old_code(hit: Hit) -> bool:
    side = hit.side
    declaration = side.tree.declaration_at(hit.match.start()) if side.syntax else None
    if declaration is None or hit.sign.replaces:
        return bool(hit.sign.replaces)
    # Inside a function, the sign is on one of many routes, which may be new.
    is_inside = declaration.is_function and hit.match.start() > declaration.at
    return not is_inside and side.declaration_across(declaration) is not None
