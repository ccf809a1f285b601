"""Searches for a file's name, as a careful person does before deleting it.

Names are compared *folded*: in lower case and without `_` and `-`, so `user_card`, `user-card` and `UserCard` agree.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from brownfield.answers.unused.reachability import Reachability
from brownfield.languages.facts import WILDCARD, Declaration
from brownfield.languages.file_types import extension_of, record_of
from brownfield.languages.hidden_uses import hidden_uses
from brownfield.languages.lexing import blanked, pieces
from brownfield.languages.project import grouped
from brownfield.languages.registry import family_of
from brownfield.languages.wiring.hierarchy import last_word
from brownfield.mapping.session import Map
from brownfield.repository.paths import basename, is_within, parent, words
from brownfield.repository.snapshot import BlobReader
from brownfield.roles.conventions import may_hold_code
from brownfield.store.edges import steps_from
from brownfield.store.facts import facts_key, load_declarations
from brownfield.store.usage import UsedFile
from brownfield.text import as_utf8, quoted

_FOLDING = bytes(byte if bytes([byte]).isalnum() or byte > 127 else 32 for byte in range(256)).lower()
_DOTTED_NAME = re.compile(r"[\w-]++(?:\.[\w-]++)*+")
# What follows a folder's name where the rest of a path or module name is computed: `plugins/${name}`, `"jobs." +`.
_COMPUTED = re.compile(r"""(?:[/.]|::|\\{1,2})(?:[\w-]*+(?:[$#]?\{|\*|%s|\$\w)|["'`]\s*+[+.~])""")
# The word before a name in a path or a qualified name, unless that is an alias or a variable.
_FOLDER_BEFORE = re.compile(r"(?<![\w@~#$-])(\w[\w-]*+)(?:[/.]|::|\\{1,2})\Z")
_MEMBER_AFTER = re.compile(r"[.:](\w++)")
# A string that starts with a slash is a URL, unless it is joined to something else.
_URL_START = re.compile(r"""(?<![+.,])(?<![+.,] )["'`](?:https?:/)?/[^"'`\s]*+\Z""")
_IMPORTING = re.compile(r"""(?:\bfrom |\bimport[ (]|\brequire\()["'][^"']*+\Z""")
_COMMENT_IN_SETTINGS = re.compile(r"(?m)^[ \t]*+# .*|<!--(?s:.*?)(?:-->|\Z)")
_PARTIAL = ("folder", "start")  # the forms that are only a part of a name
_CONTEXT = 120
_VARIABLE = re.compile(r"""[$#]?\{|%s|\$\w|["'`]\s*+[+.~]""")
_LONGER_NAME = re.compile(r"/\w|\.module\.s?css")  # a file in the folder of that name, or a component's styles
_QUOTES = ("'", '"', "`")
_NAMED_FOR_THEIR_FOLDER = ("index", "init", "mod", "main")
_SETTINGS_AND_MANUALS = (
    *("", "json", "json5", "jsonc", "webmanifest", "yml", "yaml", "toml", "ini", "cfg", "conf", "config", "properties"),
    *("xml", "plist", "env", "service", "in", "dist", "example", "sample", "template", "md", "mdx", "rst", "adoc"),
)
_ONLY_WORDS = re.compile(
    r"(?i)(?:^|/)(?:locales?|langs?|i18n|l10n|translations?|issue_template)/|change(?:log|s\b)|history\.|ignore$|\.rubocop|baseline|phpstan|psalm|\.mdc$"
)
_MOST_PARTS_IN_A_NAME = 5


class Mention(NamedTuple):
    """A place that may use a file."""

    file: int
    reason: str


class _Wanted(NamedTuple):
    """One way to name a file."""

    file: UsedFile
    form: str  # "file" for its whole name, "stem" without the extension, "declared", "folder", or "start"
    spelling: str


class _Written(NamedTuple):
    """A name in a file, with the text around it."""

    name: str
    place: str  # "code", "string", "prose" for a string with a sentence in it, or "manual"
    before: str
    after: str

    @property
    def folder(self) -> str:
        """The word before it in a path or a qualified name. Empty where there is none, or an alias or a variable."""
        return match[1] if (match := _FOLDER_BEFORE.search(self.before)) else ""

    def lies_above(self, file: UsedFile) -> bool:
        """Whether its `folder` is one of a file's."""
        return _folded(self.folder) in map(_folded, file.path.split("/")[:-1])


class Mentions:
    """Finds the names of suspected files in other files, outside comments."""

    def __init__(self, project: Map, reach: Reachability, suspected: set[int]) -> None:
        self._project, self._reach = project, reach
        self._reader = BlobReader(project.repository)
        wanted = (each for file in reach.in_path_order(suspected) for each in self._names_of(reach.files[file]))
        self._wanted = grouped(wanted, lambda each: _folded(each.spelling))
        self._known: dict[int, set[str]] = {}
        # A file without any of these words is not looked at again.
        self._signs: dict[bytes, set[int]] = defaultdict(set)
        for name, found in self._wanted.items():
            self._signs[max(name.encode().translate(_FOLDING).split() or [b""], key=len)].update(
                each.file.id for each in found
            )

    def search(self, files: Iterable[UsedFile], suspected: set[int]) -> Iterator[Mention]:
        """The first mention, among `files`, of each file that is still suspected."""
        left, readable = set(suspected), [file for file in files if _may_name_code(file)]
        for number, user in enumerate(readable, 1):
            if not left:
                return
            data = as_utf8(self._reader.read(user.path, user.blob) or b"")
            signs = self._signs.keys() & data.translate(_FOLDING, b"_-").split()
            if any(not left.isdisjoint(self._signs[sign]) for sign in signs):
                for mention in self._mentions_in(user, data.decode("utf-8", "replace"), left):
                    left.remove(mention.file)
                    yield mention
            if number % 1000 == 0 or number == len(readable):
                self._project.progress.advance("Searching for names", number, len(readable))

    def _names_of(self, file: UsedFile) -> Iterator[_Wanted]:
        name, folder, uses = basename(file.path), parent(file.path), hidden_uses(family_of(file.language))
        yield _Wanted(file, "file", name)
        stem = _stem(file)
        if _folded(stem) in _NAMED_FOR_THEIR_FOLDER:
            stem, folder = basename(folder), parent(folder)
        if uses.loads_by_name or uses.links_every_file:
            yield _Wanted(file, "stem", stem)
        if uses.loads_by_name:
            yield _Wanted(file, "folder", basename(folder))
        for each in self._declarations(file):
            if each.public and not each.owner and each.scope is not None and uses.loads_by_name:
                yield _Wanted(file, "declared", each.name)
            elif each.kind == "extension" and each.scope:
                yield _Wanted(file, "declared", last_word(each.scope))
        for separator in re.finditer(r"(?<=\w\w\w)[_-]", stem) if _is_template(file) else ():
            yield _Wanted(file, "start", stem[: separator.end()].lstrip("_"))

    def _mentions_in(self, user: UsedFile, text: str, left: set[int]) -> Iterator[Mention]:
        known: set[str] | None = None
        for place, start, name in _names_in(user, text):
            for wanted in self._wanted.get(_folded(name), ()):
                if wanted.file.id not in left or wanted.file is user:
                    continue
                end = start + len(name)
                written = _Written(name, place, text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT])
                is_folder = wanted.form == "folder"
                if not (_may_load_from(wanted, written, user) if is_folder else self._may_mean(wanted, written, user)):
                    continue
                known = self._names_of_dependencies(user) if known is None else known
                is_computed = wanted.form == "start" or (is_folder and _COMPUTED.match(written.after))
                if is_computed or _folded(name) not in known:
                    line = text.count("\n", 0, start) + 1
                    what = "may load files from" if is_folder else "has the name"
                    yield Mention(wanted.file.id, f"{quoted(f'{user.path}:{line}')} {what} {quoted(name)}")

    def _may_mean(self, wanted: _Wanted, written: _Written, user: UsedFile) -> bool:
        """A dotted path means a module only if the module has the name that follows."""
        member = _MEMBER_AFTER.match(written.after) if wanted.form == "stem" and written.folder else None
        if member and written.before.endswith(".") and not _is_markup(wanted.file):
            names = {each.name for each in self._declarations(wanted.file)}
            if names.isdisjoint((member[1], WILDCARD)):
                return False
        return _may_mean(wanted, written, user)

    def _declarations(self, file: UsedFile) -> tuple[Declaration, ...]:
        return load_declarations(self._project.cache, facts_key(file.path, file.blob))

    def _names_of_dependencies(self, user: UsedFile) -> set[str]:
        """The names that a file is known to mean otherwise: its own, and those of the files that it depends on."""
        targets = (
            self._reach.files[file] for _, file, _ in steps_from(self._reach.database, [user.id], "dependencies")
        )
        others = (file for file in (user, *targets) if file.language)
        return {name for file in others for name in self._folded_names(file)}

    def _folded_names(self, file: UsedFile) -> set[str]:
        if file.id not in self._known:
            self._known[file.id] = {
                _folded(each.spelling) for each in self._names_of(file) if each.form not in _PARTIAL
            }
        return self._known[file.id]


def _may_name_code(file: UsedFile) -> bool:
    """Whether a file is code, settings or a manual. Translations, change logs and test data only share words."""
    if file.role in ("lockfile", "vendored") or (file.role == "test" and not file.language):
        return False
    if (_ONLY_WORDS.search(file.path) and not file.language) or (file.role == "generated" and not file.is_read):
        return False
    if file.language or file.role in ("manifest", "infrastructure") or may_hold_code(file.path):
        return True
    return extension_of(file.path) in _SETTINGS_AND_MANUALS


def _names_in(user: UsedFile, text: str) -> Iterator[tuple[str, int, str]]:
    """Each name and run of dotted names, with its offset, and its place as in `_Written`."""
    offset, is_code = 0, user.is_read and record_of(user.language).form == "code"
    if not user.language:
        text = _COMMENT_IN_SETTINGS.sub(lambda comment: blanked(comment[0]), text)
    for kind, piece in pieces(text, user.language):
        if user.role == "docs":
            place = "manual"
        elif kind == "string" and is_code and piece.count(" ") > 1 and "/" not in piece:
            place = "prose"
        else:
            place = kind if is_code else "string"
        for match in _DOTTED_NAME.finditer(piece) if kind != "comment" else ():
            parts, start = match[0].split("."), offset + match.start()
            for first, part in enumerate(parts):
                for last in range(first + 1, min(len(parts), first + _MOST_PARTS_IN_A_NAME) + 1):
                    yield place, start, ".".join(parts[first:last])
                start += len(part) + 1
        offset += len(piece)


def _may_mean(wanted: _Wanted, written: _Written, user: UsedFile) -> bool:
    """Whether a name may stand for the file. A name of one word is usually just that word, so it needs more."""
    is_distinctive = len(words(wanted.spelling)) > 1
    if written.place == "code":
        if wanted.form == "declared":
            is_same_family = family_of(user.language) == family_of(wanted.file.language)
            is_called = written.before.endswith(".") and written.after.startswith(("(", "<", " {"))
            return (is_distinctive or is_called) and is_same_family and written.name == wanted.spelling
        # Vue's templates name a component by its tag, and Ruby's symbols name classes and templates.
        return wanted.form == "stem" and is_distinctive and ("-" in written.name or written.before.endswith(":"))
    folder, is_in_folder = written.folder, written.lies_above(wanted.file)
    if wanted.form == "start":
        is_at_start = is_in_folder or written.before.endswith(_QUOTES)
        return is_at_start and written.name.lstrip("_") == wanted.spelling and bool(_VARIABLE.match(written.after))
    if wanted.form == "file":
        if _folded(_stem(wanted.file)) in _NAMED_FOR_THEIR_FOLDER:
            return folder == basename(parent(wanted.file.path))
        return is_in_folder or not folder
    if written.place == "manual":
        return bool(_IMPORTING.search(written.before)) and (is_in_folder or written.before.endswith("./"))
    if wanted.form != "declared" and ((folder and not is_in_folder) or _LONGER_NAME.match(written.after)):
        return False
    if is_distinctive or written.place == "prose":
        return is_distinctive
    if written.name != wanted.spelling and written.name != wanted.spelling.lstrip("_"):
        return False
    is_whole_string = written.before.endswith(_QUOTES) and written.after.startswith(_QUOTES)
    is_named_bare = wanted.form == "declared" or _is_template(wanted.file)
    return is_in_folder or written.before.endswith("./") or (is_whole_string and is_named_bare)


def _may_load_from(wanted: _Wanted, written: _Written, user: UsedFile) -> bool:
    """Whether code may load a file by its folder: with a name that it computes, or by listing the folder."""
    is_own_kind = family_of(user.language) == family_of(wanted.file.language) or _is_markup(wanted.file)
    if written.place != "string" or written.name != wanted.spelling or not user.is_read or not is_own_kind:
        return False
    if (written.folder and not written.lies_above(wanted.file)) or _URL_START.search(written.before):
        return False
    is_media_type = written.name in ("image", "audio", "video", "text") and written.before.endswith(_QUOTES)
    if (
        user.role == "test"
        or is_media_type
        or written.after.startswith("/**")
        or not (written.folder or _is_near(user, wanted.file))
    ):
        return False
    is_whole_path = written.before.endswith("/") and written.after.lstrip("/").startswith(_QUOTES)
    return bool(_COMPUTED.match(written.after)) or (is_whole_path and not _IMPORTING.search(written.before))


def _is_near(user: UsedFile, file: UsedFile) -> bool:
    return is_within(file.path, user.module) or is_within(user.path, file.module)


def _is_template(file: UsedFile) -> bool:
    return record_of(file.language).form in ("template", "page")


def _is_markup(file: UsedFile) -> bool:
    return record_of(file.language).is_markup


def _stem(file: UsedFile) -> str:
    """A template goes without all of its extensions, as `show.html.erb` does."""
    name = basename(file.path)
    return name.partition(".")[0] if _is_template(file) else name[: -len(extension_of(name)) - 1]


def _folded(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
