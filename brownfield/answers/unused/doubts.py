"""Reasons, from the shape of the map, to think that a file which no entry point reaches is still in use.

Each rule gives the files that it doubts, with a reason that stands alone as a sentence without its full stop.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from brownfield.answers.unused.reachability import Reachability
from brownfield.languages.file_types import record_of
from brownfield.languages.hidden_uses import HiddenUses, hidden_uses
from brownfield.languages.project import grouped
from brownfield.languages.record import compiled
from brownfield.languages.registry import family_of
from brownfield.languages.wiring.hierarchy import TypeHeading, last_word
from brownfield.languages.wiring.notes import unpack
from brownfield.mapping.session import Map
from brownfield.repository.paths import ancestors, parent
from brownfield.repository.snapshot import BlobReader
from brownfield.store.facts import facts_key, load_offers
from brownfield.store.usage import UsedFile, reached_from
from brownfield.text import count, decode, quoted

Doubts = Iterator[tuple[int, str]]
# A module's files in one family of languages.
_Part = tuple[str, str | None]

# A folder with this many files that nothing names, and few others, is more likely read in a loop than dead.
_FEWEST_LOADED_TOGETHER = 4
_SHARE_LOADED_TOGETHER = 0.6
# A file that alone keeps more than this many others reachable is more likely an entry point than dead.
_MOST_KEPT_BY_A_DEAD_FILE = 12


class StructuralDoubts:
    """The rules that read no source."""

    def __init__(self, project: Map, reach: Reachability) -> None:
        self._project, self._reach = project, reach
        self._sources = [file for file in reach.files.values() if file.role == "source" and file.is_read]

    def rules(self) -> list[Callable[[set[int]], Doubts]]:
        """Each takes the files that are still suspected."""
        return [self._ambient, self._in_libraries, self._in_unnamed_folders, self._scanned, self._likely_entry_points]

    def _suspects(self, suspected: set[int]) -> list[UsedFile]:
        return [file for file in self._sources if file.id in suspected]

    def _ambient(self, suspected: set[int]) -> Doubts:
        for file in self._suspects(suspected):
            if file.path.endswith(_hidden_uses(file).ambient_endings):
                yield file.id, "It declares types, which tools read without an import"
            elif record_of(file.language).form == "page" and not self._reach.users.get(file.id):
                if "/templates/" not in f"/{file.path}":
                    yield file.id, "It is a page, which may be opened by its path"

    def _in_libraries(self, suspected: set[int]) -> Doubts:
        code = (file for file in self._suspects(suspected) if not record_of(file.language).is_markup)
        for part, files in grouped(code, _part_of).items():
            importable = [file for file in files if not compiled(_hidden_uses(file).private).search(f"/{file.path}")]
            if importable and self._is_library(part):
                yield from ((file.id, "It is part of a library, whose users may import it") for file in importable)

    def _is_library(self, part: _Part) -> bool:
        """A part with a program of its own is an application, unless it also exports an interface."""
        files = {file.id for file in self._parts[part] if not file.is_example}
        published = len(files & self._reach.published)
        if files & self._reach.programs:
            return published > 1
        return published > 0 or files.isdisjoint(self._reached_by_programs) or self._is_built_for_others(*part)

    def _is_built_for_others(self, module: str, family: str | None) -> bool:
        pattern, reader = compiled(hidden_uses(family).publishing), BlobReader(self._project.repository)
        manifests = (file for folder in (module, *ancestors(module)) for file in self._manifests.get(folder, ()))
        return any(pattern.search(decode(reader.read(file.path, file.blob) or b"")) for file in manifests)

    def _in_unnamed_folders(self, suspected: set[int]) -> Doubts:
        """Plug-ins and translations are loaded by the folder, and a library's templates are replaced by the folder."""
        for (folder, form), files in grouped(self._sources, _folder_and_form).items():
            unnamed = [file.id for file in files if file.id in suspected and not file.fan_in]
            share = len(unnamed) / len(files)
            if len(unnamed) >= _FEWEST_LOADED_TOGETHER and share >= _SHARE_LOADED_TOGETHER:
                reason = f"Nothing names {len(unnamed):,} of the {len(files):,} files in {quoted(folder or '.')}"
                yield from ((file, f"{reason}, so they may be loaded together") for file in unnamed)
            elif form != "code" and not any(file.fan_in and file.id in self._reach.in_use for file in files):
                reason = f"No {form} in its folder is known to be used, so a library may look for them there"
                yield from ((file, reason) for file in unnamed)

    def _scanned(self, suspected: set[int]) -> Doubts:
        """A subtype may be found by scanning, unless the code names most of the other subtypes of its base."""
        scanning = [file for file in self._suspects(suspected) if _hidden_uses(file).scans_subtypes]
        if not (subtypes := [(file, bases) for file in scanning if (bases := self._bases(file))]):
            return
        families = {family_of(file.language) for file, _ in subtypes}
        balance: Counter[str] = Counter()
        for file in (each for each in self._sources if family_of(each.language) in families):
            balance.update(dict.fromkeys(self._bases(file), 1 if file.fan_in else -2))
        for file, bases in subtypes:
            if scanned := [base for base in bases if balance[base] < 0]:
                yield file.id, f"A library may look for the subtypes of {quoted(scanned[0])}"

    def _bases(self, file: UsedFile) -> list[str]:
        offers = load_offers(self._project.cache, facts_key(file.path, file.blob)).packed
        return sorted({last_word(base) for heading in unpack(offers, TypeHeading) for base in heading.bases})

    def _likely_entry_points(self, suspected: set[int]) -> Doubts:
        """Where much of the code would be dead, it is likelier that an entry point went unrecognised."""
        for part, files in grouped(self._suspects(suspected), _part_of).items():
            joined = (file for file in self._parts[part] if file.fan_in or file.fan_out)
            if len(files) > sum(file.id in self._reach.in_use for file in joined):
                where = quoted(part[0]) if part[0] else "the repository"
                reason = f"The known entry points reach little of the {files[0].language} code in {where}"
                yield from ((file.id, reason) for file in files)
        tops = (file for file in suspected if suspected.isdisjoint(self._reach.users.get(file, ())))
        for top, kept in Counter(self._reach.spread(tops, suspected).values()).items():
            if kept - 1 > _MOST_KEPT_BY_A_DEAD_FILE:
                yield top, f"It leads to {count(kept - 1, 'unreached file')}, so it may be an entry point"

    @cached_property
    def _parts(self) -> dict[_Part, list[UsedFile]]:
        return grouped(self._sources, _part_of)

    @cached_property
    def _manifests(self) -> dict[str, list[UsedFile]]:
        manifests = (file for file in self._reach.files.values() if file.role == "manifest")
        return grouped(manifests, lambda file: parent(file.path))

    @cached_property
    def _reached_by_programs(self) -> set[int]:
        files = (self._reach.files[file] for file in self._reach.programs)
        shipped = (file.id for file in files if not file.is_example and file.role != "test")
        return reached_from(self._reach.database, shipped)


def _hidden_uses(file: UsedFile) -> HiddenUses:
    return hidden_uses(family_of(file.language))


def _part_of(file: UsedFile) -> _Part:
    return file.module, family_of(file.language)


def _folder_and_form(file: UsedFile) -> tuple[str, str]:
    form = record_of(file.language).form
    return parent(file.path), "template" if form == "page" else form
