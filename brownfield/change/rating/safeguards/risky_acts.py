"""Added lines that handle credentials or destroy data."""

import re
from collections.abc import Iterator

from brownfield.change.rating.safeguards.signs import added_hits
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Hit, Location
from brownfield.change.reading.migrations import destructive_lines
from brownfield.languages.checks.statements import logs
from brownfield.languages.file_types import record_of
from brownfield.languages.lexing import without_spacing
from brownfield.patterns import compiled

_WORDS = ("passw", "passphrase", "secret", "credential", "key", "token", "authorization", "bearer ", "akia", "://")
# The end of a name that holds a credential, unlike `password_length` or `secretary`.
_NAME = (
    r"(?i:passw(?:or)?d|passphrase|secret|credentials?|(?:api|private|access|signing|secret|encryption)[-_]?key"
    r"|(?:access|auth|api|bearer|refresh|session|github|bot|slack)[-_]?token)(?![A-Za-z0-9]|[-_][A-Za-z])"
)
_KNOWN_FORMS = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY|\b(?:AKIA[0-9A-Z]{16}|gh[pousr]_\w{30}|[sr]k_live_\w{8}|xox[bp]-\d|sk-[\w-]{20})"
    r"|://[\w.-]++:(?![$%{<*]|pass|secret|pwd|xxx)[^\s@/'\"]{3,}+@"
)
_HANDLING = "|".join(
    (
        # Written out. A value that reads as a name or a sentence is a label.
        rf"""(?:{_NAME}|(?i:token))["']?\]?(?:: &?\w++)? *+(?::?=|=>|:) *+["'](?=\w)(?![\d.]++["'])"""
        r"""(?=[^"'\s]*?\d)[^"'\s{}$<]{6,}+["']""",
        rf"""(?<! :){_NAME} *+:?= *+["'](?![^"']*(?i:pass|secret|key|token|credential))[^"'\s{{}}$<*/]{{4,}}+["']""",
        # Read from the environment.
        r"""(?i:env(?:iron(?:ment)?)?|EnvironmentVariable)(?:\.get|\.fetch|::var)?"""
        rf"""(?:[(\[] *+["']|\.)\w*?(?:{_NAME}|TOKEN\b)""",
        # Sent in a header or an address.
        r"""["'](?i:Authorization|X-Api-Key)["']\]? *+(?::|=>?|,(?! *+["'][\w-]++["'])) *+\S""",
        r"""["'`]Bearer (?:["'] *+[+.]|[$#]?\{|\$\w|%s|\\\()""",
        r"""(?i:basic_?auth)\([^,()]++, *+["']\w""",
    )
)
_IN_AN_ADDRESS = rf"""[?&]\w*?{_NAME}=(?:["'] *+[+.]|[$#]?\{{|\$\w|%s)|; ?(?:Password|Pwd)=(?![$%{{<])[^;"'\s]{{4}}"""
_INTERPOLATED = rf"[{{$][\w.>$-]*?{_NAME}"
_ONLY_ASKS_IF_SET = r"\.(?:present|blank|nil)\?|\btypeof\b|\bisset\("
_CLEANING_UP = (
    r"(?i)(?<!at)te?mp(?!l)|cache|\.pid|sock|lock_?file|\b(?:dist|build|out_?dir)\b|partial|scratch|generated|^defer"
)
_LONGEST_LINE = 500
_LINES_IN_A_CALL = 8


def credentials(edits: list[CodeEdit]) -> Iterator[Location]:
    """Where a credential is written out, read from the environment, sent or logged. To name one is not enough."""
    for side in (edit.new for edit in edits if not edit.new.file.has_role("migration", "docs")):
        for at in side.edited:
            line = side.lines[at][:_LONGEST_LINE]
            is_found = _handles_a_credential(line, side, at) and at not in side.test_lines
            if is_found and not any(without_spacing(line) in edit.old.edited_text for edit in edits):
                yield side.place_of_line(at)


def destruction(edits: list[CodeEdit]) -> Iterator[Location]:
    """Where files, rows or tables are deleted. Temporary files do not count, nor does the rollback of a migration."""
    for hit in added_hits(edits, "destruction"):
        file = hit.side.file
        if file.has_role("migration"):
            if hit.place[1] in destructive_lines(file.diff):
                yield hit.place
        elif not (compiled(_CLEANING_UP).search(hit.text) or _is_prose(hit) or _is_local(hit)):
            yield hit.place


def _handles_a_credential(line: str, side: CodeSide, at: int) -> bool:
    lowered = line.lower()
    if not any(word in lowered for word in (*_WORDS, "k_live", "ghp_", "xox", "sk-", "auth")):
        return False
    if compiled(_KNOWN_FORMS).search(line):
        return True
    if record_of(side.file.language).is_markup or compiled(_ONLY_ASKS_IF_SET).search(line):
        return False
    if _is_logged(side, at):
        named = compiled(rf"(?<![A-Z])(?:(?<![A-Za-z])|\b[a-z]++){_NAME} *+[,)}}]").search(side.code_lines[at])
        return bool(named or compiled(_INTERPOLATED).search(line))
    # A name may be a key in quotes, and so start a string. Further inside one, it is only spoken of.
    starts = (
        re.sub(r"""["']?[\w.-]*+\Z""", "", line[: each.start()], count=1) for each in compiled(_HANDLING).finditer(line)
    )
    return bool(compiled(_IN_AN_ADDRESS).search(line)) or any(
        side.is_code(side.offset_of(at) + len(each)) for each in starts
    )


def _is_logged(side: CodeSide, at: int) -> bool:
    """Whether a line is a call that logs, or one of its arguments."""
    for first in range(at, max(-1, at - _LINES_IN_A_CALL), -1):
        opening = "".join(side.code_lines[first:at])
        if logs(side.code_lines[first].strip()):
            return first == at or opening.count("(") > opening.count(")")
    return False


def _is_prose(hit: Hit) -> bool:
    """Whether a command or query is only mentioned, after other words of a sentence."""
    start, side = hit.match.start(), hit.side
    before = side.masked.uncommented[max(0, start - 40) : start]
    return (
        side.masked.code[start] == " "
        and bool(re.search(r"\b[a-z]++:? [`'\"]?\Z", before))
        and side.masked.code[start - 2] == " "
    )


def _is_local(hit: Hit) -> bool:
    """Whether the function that is called is declared in the same file, whose own lines say what it does."""
    name = hit.group("call")
    if not name or not hit.side.syntax:
        return False
    before = hit.side.masked.code[max(0, hit.match.start() - 20) : hit.match.start()]
    has_receiver = re.search(r"(?<!self)(?<!this)(?:\.|::|->)\Z", before)
    return not has_receiver and bool(hit.side.tree.declarations_named(name))
