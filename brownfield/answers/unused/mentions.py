"""Searches the repository for the names of files, as a careful person does before deleting one."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import lru_cache
from itertools import compress

from brownfield.answers.unused.names import (
    FileName,
    Place,
    Written,
    around,
    can_complete,
    folded,
    is_completed_in,
    may_mean,
    names_of,
)
from brownfield.answers.unused.reachability import Doubts, Reachability
from brownfield.languages.file_types import extension_of, record_of
from brownfield.languages.lexing import blanked, pieces
from brownfield.languages.project import grouped
from brownfield.mapping.session import Map
from brownfield.mapping.shares import on_forks
from brownfield.mapping.workers import usable_cores
from brownfield.patterns import regex
from brownfield.repository.paths import parent
from brownfield.repository.snapshot import BlobReader
from brownfield.roles.conventions import folder_traits, may_hold_code
from brownfield.store.edges import steps_from
from brownfield.store.facts import facts_key, load_declarations
from brownfield.store.usage import UsedFile
from brownfield.text import as_utf8, quoted

# Turns letters to lower case, and all that is no part of a word to a space.
_TO_WORDS = bytes(byte if bytes([byte]).isalnum() or byte > 127 else 32 for byte in range(256)).lower()
_DOTTED_NAME = regex(r"[\w-]++(?:\.[\w-]++)*+")
_MOST_PARTS_IN_A_NAME = 5
_MOST_NAMES_REMEMBERED = 100_000
_COMMENT_IN_SETTINGS = regex(r"(?m)^[ \t]*+# .*|<!--(?s:.*?)(?:-->|\Z)")
_SETTINGS_AND_MANUALS = (
    *("", "json", "json5", "jsonc", "webmanifest", "yml", "yaml", "toml", "ini", "cfg", "conf", "config", "properties"),
    *("xml", "plist", "env", "service", "in", "dist", "example", "sample", "template", "md", "mdx", "rst", "adoc"),
)
# Translations, change logs and linters' lists of exceptions have the names of files, and use none.
_ONLY_WORDS = regex(
    r"(?i)(?:^|/)(?:_?locales?|_?langs?|i18n|l10n|translations?|issue_template)/|change(?:log|s\b)|history\."
    r"|ignore$|\.rubocop|baseline|phpstan|psalm|\.mdc$"
)
_FILES_PER_STEP = 1000


class Mentions:
    """Finds the names of suspected files in other files, outside comments."""

    def __init__(self, project: Map, reach: Reachability, suspected: set[int]) -> None:
        self._project, self._reach = project, reach
        self._reader = BlobReader(project.repository)
        self._names: dict[int, list[FileName]] = {}
        wanted = [name for file in reach.in_path_order(suspected) for name in self._names_of(file)]
        self._wanted = grouped(wanted, lambda each: folded(each.spelling))
        self._wanted_parts = lru_cache(_MOST_NAMES_REMEMBERED)(self._find_wanted_parts)
        # The longest word of each name, with the names that have it. A text without one is not looked at again.
        self._signs = grouped(wanted, lambda each: max(_words_in(each.spelling.encode()), key=len, default=b""))
        self._sign_words = frozenset(self._signs)

    def search(self, users: Iterable[UsedFile], suspected: set[int]) -> Doubts:
        """Each suspected file that one of `users` may name, with the first such place."""
        left, readable = set(suspected), list(filter(_may_name_code, users))
        steps = [readable[start : start + _FILES_PER_STEP] for start in range(0, len(readable), _FILES_PER_STEP)]
        reader, done = deepcopy(self._reader), 0  # a copy has no git process yet, so each fork starts its own

        def worth_reading(step: list[UsedFile]) -> list[bool]:
            return [self._is_worth_reading(user, _text_of(reader, user), left) for user in step]

        with on_forks(steps if left else [], worth_reading, usable_cores()) as verdicts:
            for step, is_worth in zip(steps, verdicts, strict=False):
                for user in compress(step, is_worth):
                    if self._is_worth_reading(user, data := _text_of(reader, user), left):
                        for file, reason in self._mentions_in(user, data.decode("utf-8", "replace"), left):
                            left.remove(file)
                            yield file, reason
                self._project.progress.advance("Searching for names", done := done + len(step), len(readable))
                if not left:
                    return

    def _is_worth_reading(self, user: UsedFile, data: bytes, left: set[int]) -> bool:
        """A quick test. A folder's name stands in every import from it, so there the word alone is not enough."""
        partial_names = set()
        for sign in self._sign_words.intersection(_words_in(data)):
            for name in (each for each in self._signs[sign] if each.file.id in left):
                if not name.is_partial:
                    return True
                if can_complete(user, name):
                    partial_names.add(name.spelling)
        text = data.decode("utf-8", "replace") if partial_names else ""
        return any(is_completed_in(text, spelling) for spelling in partial_names)

    def _mentions_in(self, user: UsedFile, text: str, left: set[int]) -> Doubts:
        known: set[str] | None = None
        for place, start, name in self._wanted_names_in(user, text):
            written = Written(user, name, place, *around(text, start, start + len(name)))
            for wanted in () if written.is_only_a_word else self._wanted[folded(name)]:
                if wanted.file.id in left and wanted.file is not user and may_mean(written, wanted):
                    known = self._names_in_use_by(user) if known is None else known
                    if folded(name) not in known or (wanted.is_partial and written.is_computed):
                        line = text.count("\n", 0, start) + 1
                        what = "may load files from" if wanted.form == "folder" else "has the name"
                        yield wanted.file.id, f"{quoted(f'{user.path}:{line}')} {what} {quoted(name)}"

    def _wanted_names_in(self, user: UsedFile, text: str) -> Iterator[tuple[Place, int, str]]:
        """Each name outside the comments that folds like a suspected file's, with its place and its offset."""
        if not user.language:
            text = _COMMENT_IN_SETTINGS.sub(lambda comment: blanked(comment[0]), text)
        offset = 0
        for kind, piece in pieces(text, user.language):
            if kind != "comment" and any(map(self._wanted_parts, _DOTTED_NAME.findall(piece))):
                place = _place_of(user, kind, piece)
                for match in _DOTTED_NAME.finditer(piece):
                    yield from ((place, offset + match.start() + at, name) for at, name in self._wanted_parts(match[0]))
            offset += len(piece)

    def _find_wanted_parts(self, dotted: str) -> list[tuple[int, str]]:
        """The runs of parts of a dotted name that are wanted, each with its offset."""
        parts, start, found = dotted.split("."), 0, []
        for first, part in enumerate(parts):
            lasts = range(first + 1, min(len(parts), first + _MOST_PARTS_IN_A_NAME) + 1)
            runs = (".".join(parts[first:last]) for last in lasts)
            found += [(start, run) for run in runs if folded(run) in self._wanted]
            start += len(part) + 1
        return found

    def _names_in_use_by(self, user: UsedFile) -> set[str]:
        """The names that a file is known to mean otherwise: its own, and those of the files that it depends on."""
        targets = (file for _, file, _ in steps_from(self._reach.database, [user.id], "dependencies"))
        names = (
            name for file in (user.id, *targets) if self._reach.files[file].language for name in self._names_of(file)
        )
        return {folded(name.spelling) for name in names if not name.is_partial}

    def _names_of(self, file_id: int) -> list[FileName]:
        if file_id not in self._names:
            file = self._reach.files[file_id]
            declarations = load_declarations(self._project.cache, facts_key(file.path, file.blob))
            self._names[file_id] = list(names_of(file, declarations))
        return self._names[file_id]


def _text_of(reader: BlobReader, file: UsedFile) -> bytes:
    return as_utf8(reader.read(file.path, file.blob) or b"")


def _words_in(data: bytes) -> list[bytes]:
    return data.translate(_TO_WORDS, b"_-").split()


def _may_name_code(file: UsedFile) -> bool:
    """Whether a file is the project's own code, settings or manual."""
    if file.role == "lockfile" or folder_traits(parent(file.path)).vendored:
        return False
    if file.language:
        return bool(file.is_read) or file.role not in ("generated", "vendored")
    if file.role in ("test", "generated", "vendored") or _ONLY_WORDS.search(file.path):
        return False
    is_known = file.role in ("manifest", "infrastructure") or extension_of(file.path) in _SETTINGS_AND_MANUALS
    return is_known or may_hold_code(file.path)


def _place_of(user: UsedFile, kind: str, piece: str) -> Place:
    if user.role == "docs":
        return "manual"
    if not user.is_read or record_of(user.language).form != "code":
        return "string"
    if kind == "code":
        return "code"
    return "prose" if piece.count(" ") > 1 and "/" not in piece else "string"
