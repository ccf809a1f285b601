"""The names by which a file can be asked for, and whether a name that stands in some text may mean it.

Names are compared *folded*: in lower case and without `_` and `-`, so `user_card`, `user-card` and `UserCard` agree.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from brownfield.languages.facts import WILDCARD, Declaration
from brownfield.languages.file_types import extension_of, record_of
from brownfield.languages.hidden_uses import hidden_uses
from brownfield.languages.registry import family_of
from brownfield.languages.wiring.hierarchy import last_word
from brownfield.patterns import regex
from brownfield.repository.paths import basename, is_within, parent, words
from brownfield.store.usage import UsedFile

# "file" has the extension and "stem" has not. "start" is the first words of a template's name.
Form = Literal["file", "stem", "declared", "folder", "start"]
# "prose" is a string with a sentence in it. All of a template or a file of settings counts as "string".
Place = Literal["code", "string", "prose", "manual"]

_CONTEXT = 120  # characters
_QUOTES = ("'", '"', "`")
_NAMED_FOR_THEIR_FOLDER = ("index", "init", "mod", "main")
_MEDIA_TYPES = ("image", "audio", "video", "text")
# A part of a string that is only known at run time: `${name}`, `%s`, or `" + name`.
_VARIABLE = regex(r"""[$#]?\{|%s|\$\w|["'`]\s*+[+.~]""")
# What follows a folder's name where the rest of a path or module name is computed, or is a glob.
_COMPUTED_REST = regex(rf"(?:[/.]|::|\\{{1,2}})[\w-]*+(?:\*(?!\*)|{_VARIABLE.pattern})")
# The word before a name in a path or a qualified name, unless that is an alias or a variable.
_FOLDER_BEFORE = regex(r"(?<![\w@~#$-])(\w[\w-]*+)(?:[/.]|::|\\{1,2})\Z")
_MEMBER_AFTER = regex(r"[.:](\w++)")
_LONGER_NAME = regex(r"/[\w\[(]|\.module\.s?css")  # a file in the folder of that name, or a component's styles
# A string that starts with a slash is a URL, unless it is joined to something else.
_URL_START = regex(r"""(?<![+.,])(?<![+.,] )["'`](?:https?:/)?/[^"'`\s]*+\Z""")
_IMPORTING = regex(r"""(?:\bfrom |\bimport[ (]|\brequire[ (])["'][^"']*+\Z""")
_BOUND_NAME = regex(r"[^\n]*\bfrom\b")  # `import cart from "..."` names no file `cart`
_IMPORT_LINE = regex(r"(?m)^[ \t]*+(?:import|from) [\w., ]*+\Z")


class FileName(NamedTuple):
    """One way to name a file."""

    file: UsedFile
    form: Form
    spelling: str
    members: frozenset[str]  # all that the file declares

    @property
    def is_partial(self) -> bool:
        """Whether code would have to complete it."""
        return self.form in ("folder", "start")


class Written(NamedTuple):
    """A name in the text of a file, with what stands around it."""

    user: UsedFile
    name: str
    place: Place
    before: str
    after: str

    @property
    def folder(self) -> str:
        """The word before it in a path or a qualified name. Empty where there is none, or an alias or a variable."""
        return match[1] if (match := _FOLDER_BEFORE.search(self.before)) else ""

    @property
    def is_only_a_word(self) -> bool:
        """Whether it can be passed over whatever file has that name, as most words of code can."""
        is_plain = self.place in ("code", "prose") and len(words(self.name)) == 1
        return is_plain and not self.before.endswith(".") and not self.is_imported

    @property
    def is_imported(self) -> bool:
        """Whether it stands in an import, which may be one that the resolver took for a library's."""
        return bool((_IMPORT_LINE if self.place == "code" else _IMPORTING).search(self.before))

    @property
    def is_computed(self) -> bool:
        """Whether the program adds to it."""
        return bool(_COMPUTED_REST.match(self.after) or _VARIABLE.match(self.after))

    def is_in_folder_of(self, file: UsedFile) -> bool:
        """Whether its `folder` is one of those that hold a file."""
        return folded(self.folder) in map(folded, file.path.split("/")[:-1])


def folded(name: str) -> str:
    """A name as it is compared."""
    return name.lower().replace("_", "").replace("-", "")


def stem_of(file: UsedFile) -> str:
    """A file's name without its extension. A template goes without all of its extensions, as `show.html.erb` does."""
    name = basename(file.path)
    return name.partition(".")[0] if _is_template(file) else name[: -len(extension_of(name)) - 1]


def names_of(file: UsedFile, declarations: tuple[Declaration, ...]) -> Iterator[FileName]:
    """Each name by which something could load a file, given what its language allows."""
    uses, members = hidden_uses(family_of(file.language)), frozenset(each.name for each in declarations)
    stem, folder = stem_of(file), parent(file.path)
    if _is_named_for_its_folder(file):
        stem, folder = basename(folder), parent(folder)
    names: list[tuple[Form, str]] = [("file", basename(file.path))]
    if uses.loads_by_name:
        names += [("stem", stem), ("folder", basename(folder))]
        for each in (each for each in declarations if each.scope is not None):
            if each.public and not each.owner:
                names.append(("declared", each.name))
            elif each.kind == "extension":
                names.append(("declared", last_word(each.scope or "")))
    if _is_template(file):
        names += [("start", stem[: end.end()].lstrip("_")) for end in re.finditer(r"(?<=\w\w\w)[_-]", stem)]
    return (FileName(file, form, spelling, members) for form, spelling in names if spelling)


def may_mean(written: Written, wanted: FileName) -> bool:
    """Whether a name that folds like one of a file's may stand for that file."""
    if written.place == "code":
        return _may_mean_in_code(written, wanted)
    if wanted.form == "folder":
        return _may_load_from(written, wanted)
    is_in_folder = written.is_in_folder_of(wanted.file)
    if wanted.form == "start":
        is_at_start = can_complete(written.user, wanted) and (is_in_folder or written.before.endswith(_QUOTES))
        return is_at_start and written.name.lstrip("_") == wanted.spelling and written.is_computed
    if wanted.form == "file":
        if _is_named_for_its_folder(wanted.file):
            return written.folder == basename(parent(wanted.file.path))
        return is_in_folder or not written.folder
    if wanted.form == "stem" and _is_another_name(written, wanted):
        return False
    is_path = is_in_folder or written.before.endswith("./")
    if written.place == "manual":
        return is_path and written.is_imported
    if len(words(wanted.spelling)) > 1 or (written.is_imported and written.name == wanted.spelling):
        return True
    # One word is usually just that word, unless it is in a path or is all of a string.
    is_whole_string = written.before.endswith(_QUOTES) and written.after.startswith(_QUOTES)
    is_named_bare = wanted.form == "declared" or _is_template(wanted.file)
    return written.name in (wanted.spelling, wanted.spelling.lstrip("_")) and (
        is_path or (is_whole_string and is_named_bare)
    )


def can_complete(user: UsedFile, partial: FileName) -> bool:
    """Whether a file is of a kind that could make the whole of a name from a part."""
    is_program = bool(user.is_read) and user.role != "test"
    return is_program and (_is_kin(user, partial.file) or record_of(partial.file.language).is_markup)


def is_completed_in(text: str, part: str) -> bool:
    """Whether a text goes on from part of a name to a variable, or ends a path with it that it does not import."""
    places = re.finditer(rf"{re.escape(part)}(?={_COMPUTED_REST.pattern}|{_VARIABLE.pattern}|/?[\"'`])", text)
    return any(_may_be_completed(*around(text, *place.span())) for place in places)


def around(text: str, start: int, end: int) -> tuple[str, str]:
    """Enough of the text before and after a name to judge it by."""
    return text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]


def _may_be_completed(before: str, after: str) -> bool:
    is_whole_path = before.endswith("/") and after.lstrip("/").startswith(_QUOTES)
    return bool(_COMPUTED_REST.match(after) or _VARIABLE.match(after)) or (
        is_whole_path and not _IMPORTING.search(before)
    )


def _may_mean_in_code(written: Written, wanted: FileName) -> bool:
    """The resolver has read this code, so only a name that it may have failed on counts."""
    is_distinctive = len(words(wanted.spelling)) > 1
    if wanted.form == "declared":
        is_called = written.before.endswith(".") and written.after.startswith(("(", "<", " {"))
        return (is_distinctive or is_called) and written.name == wanted.spelling and _is_kin(written.user, wanted.file)
    if wanted.form == "stem" and written.is_imported and written.name == wanted.spelling:
        is_module = not written.folder or written.is_in_folder_of(wanted.file)
        return is_module and _is_kin(written.user, wanted.file) and not _BOUND_NAME.match(written.after)
    # Vue's templates name a component by its tag, and Ruby's symbols name classes and templates.
    return wanted.form == "stem" and is_distinctive and ("-" in written.name or written.before.endswith(":"))


def _is_another_name(written: Written, wanted: FileName) -> bool:
    """Whether a stem is part of a path to something else: in another folder, or to a member that the file lacks."""
    if (written.folder and not written.is_in_folder_of(wanted.file)) or _LONGER_NAME.match(written.after):
        return True
    is_dotted = written.folder and written.before.endswith(".") and not record_of(wanted.file.language).is_markup
    member = _MEMBER_AFTER.match(written.after) if is_dotted else None
    return member is not None and wanted.members.isdisjoint((member[1], WILDCARD))


def _may_load_from(written: Written, wanted: FileName) -> bool:
    """Whether code may load a file by its folder: with a name that it computes, or by listing the folder."""
    user, file = written.user, wanted.file
    if written.place != "string" or written.name != wanted.spelling or not can_complete(user, wanted):
        return False
    if not _may_be_completed(written.before, written.after):
        return False
    if _URL_START.search(written.before) or (written.name in _MEDIA_TYPES and written.before.endswith(_QUOTES)):
        return False
    is_near = is_within(file.path, user.module) or is_within(user.path, file.module)
    return written.is_in_folder_of(file) if written.folder else is_near


def _is_kin(one: UsedFile, other: UsedFile) -> bool:
    return family_of(one.language) == family_of(other.language)


def _is_template(file: UsedFile) -> bool:
    return record_of(file.language).form in ("template", "page")


def _is_named_for_its_folder(file: UsedFile) -> bool:
    return folded(stem_of(file)) in _NAMED_FOR_THEIR_FOLDER
