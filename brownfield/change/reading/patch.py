"""Reads a unified diff, whether git, `diff -u` or a mail program wrote it."""

import re
from contextlib import suppress

import msgspec

from brownfield.change.reading.diff import Excerpt, FileDiff, OwnCommit, Status
from brownfield.change.reading.patch_paths import git_header_path, plain_paths, unquoted
from brownfield.errors import BrownfieldError
from brownfield.patterns import regex
from brownfield.text import as_utf8, decode

MAX_DIFF_BYTES = 512 * 1024 * 1024
# A line costs about 200 bytes of memory, however short it is.
_MOST_LINES = 4_000_000

_HUNK = regex(rb"@@ -(\d{1,12})(?:,(\d{1,12}))? \+(\d{1,12})(?:,(\d{1,12}))? @@ ?(.*)")
_EXTENDED_HEADER = regex(
    rb"((?:old|new|deleted file|new file) mode|(?:copy|rename) (?:from|to)|(?:dis)?similarity index|index) (.*)"
)
_END_OF_RUN = {b" ": regex(rb"\n[^ ]"), b"+": regex(rb"\n[^+]"), b"-": regex(rb"\n[^-]")}
# `diff.submodule=log` prints this in place of a hunk.
_SUBMODULE = regex(rb"Submodule (.{1,4096}) [0-9a-f]{4,64}\.{2,3}[0-9a-f]{4,64}(?: \([a-z ]+\))?:?")
_COLOUR = regex(rb"\x1b\[[0-9;]{0,20}m")
_COLOURED_HEADER = regex(rb"^\x1b\[[0-9;]{0,20}m(?:diff |--- )", re.MULTILINE)
# It opens with a literal, which is found many times sooner than the start of a line.
_MAIL_START = regex(rb"From (?<![^\n]From )([0-9a-f]{40,64}) Mon Sep 17 00:00:00 2001\r?\n")
# A message may quote a diff, or hold a rule of three dashes, so its end is the rule that git's summary follows.
_MESSAGE_END = regex(rb"^---\r?\n(?:(?!---|diff ).*\n)*? \d+ files? changed", re.MULTILINE)
_HOW_TO_MAKE_ONE = "Give a whole unified diff, such as `git diff BASE...HEAD` prints."


def read_patch(data: bytes) -> tuple[list[FileDiff], list[OwnCommit]]:
    """Parses a diff into its files, in path order and each once, and its commits if `git format-patch` wrote it."""
    if len(data) > MAX_DIFF_BYTES:
        raise BrownfieldError(f"The diff is over {MAX_DIFF_BYTES >> 20} MiB.", "Split the change.")
    if data.count(b"\n") > _MOST_LINES:
        raise BrownfieldError(f"The diff, with its context, is over {_MOST_LINES:,} lines.", "Split the change.")
    data = as_utf8(data)
    if b"\x1b" in data and _COLOURED_HEADER.search(data):
        data = _COLOUR.sub(b"", data)
    opening, *mails = _MAIL_START.split(data)
    files, commits = _Reader(opening).files(), []
    for sha, mail in zip(mails[::2], mails[1::2], strict=True):
        rule = _MESSAGE_END.search(mail)
        end = rule.start() if rule else mail.find(b"\ndiff --git ") + 1 or len(mail)
        commits.append(_mailed_commit(sha.decode(), mail[:end]))
        files += _Reader(mail[end:]).files()
    if data.strip() and not files:
        raise BrownfieldError("The input is not a unified diff: it names no changed file.", _HOW_TO_MAKE_ONE)
    return _one_for_each_path(files), commits


class _Reader:
    """A cursor over a diff. It takes runs of lines whole, as with entire files for context there are very many."""

    def __init__(self, data: bytes) -> None:
        self._data = data if data.endswith(b"\n") else data + b"\n"
        self._at = 0  # where the next line starts

    def files(self) -> list[FileDiff]:
        """Reads to the end, passing over any text between files."""
        found = []
        while self._at < len(self._data):
            line = self._peek()
            if line.startswith(b"diff --git "):
                found.append(self._git_file())
            elif self._is_at_names():
                found.append(self._with_hunks(FileDiff(*plain_paths(line[4:], self._peek(1)[4:]))))
            elif line.startswith(b"Binary files ") and line.endswith(b" differ"):
                old, _, new = line[len("Binary files ") : -len(" differ")].partition(b" and ")
                found.append(FileDiff(*plain_paths(old, new), is_binary=True))
                self._skip()
            elif submodule := _SUBMODULE.fullmatch(line):
                path = unquoted(submodule[1])
                found.append(FileDiff(path, path, "modified", is_submodule=True))
                self._skip()
            else:
                _refuse_unreadable_change(line)
                self._skip()
        return found

    def _peek(self, ahead: int = 0) -> bytes:
        return self._data[self._after(ahead) : self._after(ahead + 1)].removesuffix(b"\n").removesuffix(b"\r")

    def _skip(self, lines: int = 1) -> None:
        self._at = self._after(lines)

    def _after(self, lines: int) -> int:
        at = self._at
        for _ in range(lines):
            at = self._data.find(b"\n", at) + 1 or len(self._data)
        return at

    def _is_at_names(self) -> bool:
        return self._peek().startswith(b"--- ") and self._peek(1).startswith(b"+++ ")

    def _git_file(self) -> FileDiff:
        names, headers = self._peek()[len("diff --git ") :], {}
        self._skip()
        while header := _EXTENDED_HEADER.fullmatch(self._peek()):
            headers[header[1].decode()] = header[2]
            self._skip()
        status: Status = "modified"
        if move := next((verb for verb in ("rename", "copy") if {f"{verb} from", f"{verb} to"} <= headers.keys()), ""):
            path, old_path = unquoted(headers[f"{move} to"]), unquoted(headers[f"{move} from"])
            status = "renamed" if move == "rename" else "copied"
        else:
            path = old_path = git_header_path(names)
            status = "added" if "new file mode" in headers else "deleted" if "deleted file mode" in headers else status
        is_binary = self._peek().startswith((b"Binary files ", b"GIT binary patch"))
        self._skip(is_binary)
        modes = [value.split()[-1:] for key, value in headers.items() if key.endswith(("mode", "index"))]
        unchanged = headers.get("index", b"").partition(b" ")[2]
        old_mode = decode(headers.get("old mode") or headers.get("deleted file mode") or unchanged)
        mode = decode(headers.get("new mode") or headers.get("new file mode") or unchanged)
        file = FileDiff(path, old_path, status, [], [], is_binary, [b"160000"] in modes, old_mode, mode)
        if not self._is_at_names():
            if status == "modified" and not is_binary and "new mode" not in headers:
                raise _damaged(path)
            return file
        if status == "modified":
            file = msgspec.structs.replace(file, status=plain_paths(self._peek()[4:], self._peek(1)[4:])[2])
        return self._with_hunks(file)

    def _with_hunks(self, file: FileDiff) -> FileDiff:
        self._skip(2)
        while header := _HUNK.match(self._peek()):
            self._skip()
            self._read_hunk(header, file)
        following = self._peek()
        runs_over = following.startswith((b"+", b"-")) and following.rstrip() != b"--" and not self._is_at_names()
        if runs_over or not file.after:
            raise _damaged(file.path)
        return file

    def _read_hunk(self, header: re.Match[bytes], file: FileDiff) -> None:
        """The counts decide where it ends, since a removed `-- comment` looks like a header."""
        old, new = _Side(int(header[1]), int(header[2] or 1)), _Side(int(header[3]), int(header[4] or 1))
        sides_of = {b" ": (old, new), b"-": (old,), b"+": (new,)}
        while old.room or new.room:
            mark = self._data[self._at : self._at + 1]
            # Editors strip the space from an empty line of context.
            sides = sides_of.get(b" " if mark in (b"\n", b"\r") else mark, ())
            room = min((side.room for side in sides), default=0)
            if not room:
                raise _damaged(file.path)
            text, lines = self._run(mark, room)
            for side in sides:
                side.take(text, lines, changed=len(sides) == 1)
            self._skip(self._data.startswith(b"\\", self._at))  # No newline at end of file
        file.before.append(old.excerpt(header[5]))
        file.after.append(new.excerpt(header[5]))

    def _run(self, mark: bytes, most: int) -> tuple[bytes, int]:
        """The next lines that start with `mark`, without it, and how many they are."""
        if mark not in _END_OF_RUN:
            self._skip()
            return b"\n", 1
        start, following = self._at, _END_OF_RUN[mark].search(self._data, self._at)
        end = following.start() + 1 if following else len(self._data)
        lines = self._data.count(b"\n", start, end)
        self._at = end if lines <= most else self._after(most)
        return self._data[start + 1 : self._at].replace(b"\n" + mark, b"\n"), min(lines, most)


class _Side:
    """One side of a hunk, as it is read."""

    def __init__(self, first_line: int, length: int) -> None:
        self._first_line, self._length, self.room = first_line, length, length
        self._runs: list[bytes] = []
        self._changed: list[int] = []

    def take(self, text: bytes, lines: int, *, changed: bool) -> None:
        """Adds a run of lines."""
        if changed:
            self._changed += range(self._length - self.room, self._length - self.room + lines)
        self._runs.append(text)
        self.room -= lines

    def excerpt(self, heading: bytes) -> Excerpt:
        """What was read. The diff counted its lines in bytes, so a UTF-16 mark inside it must not be honoured."""
        text = b"".join(self._runs).decode("utf-8-sig", "replace")
        text = text.replace("\r\n", "\n") if "\r" in text else text
        return Excerpt(self._first_line, text, self._changed, decode(heading))


def _damaged(path: str) -> BrownfieldError:
    return BrownfieldError(f"The diff is cut short or damaged at {path}.", _HOW_TO_MAKE_ONE)


def _refuse_unreadable_change(line: bytes) -> None:
    """Text between files is passed over, but not where that would leave part of the change unscored."""
    if line.startswith((b"diff --cc ", b"diff --combined ")):
        raise BrownfieldError("This is the combined diff of a merge.", "Diff the merge against its first parent.")
    if line.startswith(b"Only in ") and b": " in line:
        raise BrownfieldError("The diff leaves out added or deleted files.", "Make it with `diff -ruN`.")
    if _HUNK.match(line):
        raise BrownfieldError("The diff has a hunk that belongs to no file.", _HOW_TO_MAKE_ONE)


def _mailed_commit(sha: str, mail: bytes) -> OwnCommit:
    from email.errors import MessageError
    from email.header import decode_header, make_header
    from email.utils import parseaddr

    headers, _, body = decode(mail).replace("\r\n", "\n").partition("\n\n")
    fields = dict(line.partition(": ")[::2] for line in headers.replace("\n ", " ").split("\n"))
    name, address = parseaddr(fields.get("From", "")[:1000])
    if name.lower().startswith("=?utf-8?q?"):
        with suppress(ValueError, LookupError, MessageError):  # a name that is wrongly encoded stays as written
            name = str(make_header(decode_header(name)))
    return OwnCommit(sha, name, address, 0, f"{fields.get('Subject', '')}\n\n{body}")


def _one_for_each_path(files: list[FileDiff]) -> list[FileDiff]:
    """Joins entries for one path: a series repeats files, and git shows a file that becomes a link twice."""
    by_path: dict[str, FileDiff] = {}
    for file in files:
        earlier = by_path.pop(file.path, None)
        if earlier is None and file.status == "renamed" and file.old_path in by_path:
            # Within one diff, a new file may also take the name that this one leaves.
            earlier = by_path.pop(file.old_path) if by_path[file.old_path].status == "modified" else None
        if earlier:
            earlier.before.extend(file.before)
            earlier.after.extend(file.after)
            old_path = file.old_path if earlier.old_path == earlier.path else earlier.old_path
            flags = (earlier.is_binary or file.is_binary, earlier.is_submodule or file.is_submodule)
            status, modes = _combined(earlier, file), (earlier.old_mode, file.mode)
            file = FileDiff(file.path, old_path, status, earlier.before, earlier.after, *flags, *modes)
        by_path[file.path] = file
    return [by_path[path] for path in sorted(by_path)]


def _combined(earlier: FileDiff, later: FileDiff) -> Status:
    if earlier.status == "deleted":
        return "modified"
    return earlier.status if later.status == "modified" else later.status
