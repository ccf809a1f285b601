"""The files that may hold code and are not read, and whose dependents that may hide."""

from functools import cached_property

import msgspec

from brownfield.languages.file_types import extension_of, language_of
from brownfield.languages.project import grouped
from brownfield.languages.registry import family_of
from brownfield.languages.unanalysed import POSSIBLE_USERS
from brownfield.repository.paths import basename
from brownfield.roles.conventions import is_code_without_language, may_hold_code
from brownfield.store.database import Database
from brownfield.store.files import File, unanalysed_paths
from brownfield.text import count, listing, named, quoted


class UnreadKind(msgspec.Struct, frozen=True):
    """The files of one kind whose code is not read."""

    kind: str  # an extension with its dot, a whole name, or "no extension"
    language: str | None
    count: int
    paths: list[str]


class UnreadFiles:
    """Lists a map's unread files when they are first asked for."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @cached_property
    def kinds(self) -> list[UnreadKind]:
        """Every kind, the commonest first."""
        groups = grouped(filter(may_hold_code, unanalysed_paths(self._database)), _kind_of)
        kinds = (UnreadKind(kind, language_of(paths[0]), len(paths), paths) for kind, paths in groups.items())
        return sorted(kinds, key=lambda each: (-each.count, each.kind))

    def that_may_use(self, file: File) -> list[UnreadKind]:
        """The kinds that could hold the users of a source file that has no known dependent."""
        if file.fan_in or file.role != "source":
            return []
        extensions = POSSIBLE_USERS.get(family_of(file.language) or "", "").split()
        return [each for each in self.kinds if each.kind[1:] in extensions] if extensions else []

    def warnings(self, file: File) -> list[str]:
        """Warns where a file may only seem unused."""
        if not (kinds := self.that_may_use(file)):
            return []
        paths = [path for each in kinds for path in each.paths]
        files = f"{count(len(paths), 'file')} that could use it ({listing([quoted(each.kind) for each in kinds])})"
        return [f"Users may be missing: Brownfield does not read {files}: {named(paths)}."]


def _kind_of(path: str) -> str:
    extension = extension_of(path)
    if extension in ("", "txt") and is_code_without_language(path):
        return basename(path)
    return f".{extension}" if extension else "no extension"
