"""Reasons, from the shape of the map, to think that a file which no entry point reaches is still in use."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from brownfield.answers.unused.names import stem_of
from brownfield.answers.unused.reachability import Doubts, Reachability
from brownfield.languages.file_types import record_of
from brownfield.languages.hidden_uses import HiddenUses, hidden_uses, type_annotation
from brownfield.languages.lexing import masked
from brownfield.languages.notation import SCRIPT_IN_MARKUP
from brownfield.languages.project import grouped
from brownfield.languages.registry import family_of
from brownfield.languages.wiring.hierarchy import TypeHeading, last_word
from brownfield.languages.wiring.notes import unpack
from brownfield.mapping.session import Map
from brownfield.patterns import compiled, regex
from brownfield.repository.paths import ancestors, basename, is_within, parent
from brownfield.repository.snapshot import BlobReader
from brownfield.roles.conventions import folder_traits
from brownfield.store.facts import facts_key, load_declarations, load_offers
from brownfield.store.usage import UsedFile, reached_from
from brownfield.text import count, decode, quoted

# A module's files in one family of languages.
_Part = tuple[str, str | None]

# A folder with this many files that nothing names, and few others, is more likely read in a loop than dead.
_FEWEST_LOADED_TOGETHER = 4
_SHARE_LOADED_TOGETHER = 0.6
# A file that alone keeps more than this many others reachable is more likely an entry point than dead.
_MOST_KEPT_BY_A_DEAD_FILE = 12
_RUN_BY_TOOLS = regex(r"(?:[^/]++/){0,2}(?:docs?|bench|benchmarks?)/")
_SUBMODULE = regex(r"(?m)^\s*+path\s*+=\s*+(\S++)")


class StructuralDoubts:
    """The rules that need no search of the repository."""

    def __init__(self, project: Map, reach: Reachability) -> None:
        self._project, self._reach = project, reach
        self._sources = [file for file in reach.files.values() if file.role == "source" and file.is_read]

    def rules(self) -> list[Callable[[set[int]], Doubts]]:
        """Each takes the files that are still suspected."""
        return [
            self._in_libraries,
            self._beside_submodules,
            self._needing_no_user,
            self._variants,
            self._extending_types,
            self._in_unnamed_folders,
            self._scanned,
            self._annotated,
            self._likely_entry_points,
        ]

    def _suspects(self, suspected: set[int]) -> list[UsedFile]:
        return [file for file in self._sources if file.id in suspected]

    def _beside_submodules(self, suspected: set[int]) -> Doubts:
        """A submodule among a package's sources is compiled with them, and is not read."""
        settings = (self._text(file) for file in self._manifests.get("", ()) if file.path == ".gitmodules")
        folders = [folder for text in settings for folder in _SUBMODULE.findall(text)]
        inside = [each for each in folders if folder_traits(parent(each)).shipped and not folder_traits(each).vendored]
        for file in self._suspects(suspected) if inside else ():
            if beside := [folder for folder in inside if is_within(file.path, parent(folder))]:
                yield file.id, f"The submodule {quoted(beside[0])} is not read, and may use it"

    def _variants(self, suspected: set[int]) -> Doubts:
        """Among files that differ only in their extensions, a bundler or a framework may choose otherwise."""
        folders = {parent(file.path) for file in self._suspects(suspected)}
        near = (file for file in self._sources if parent(file.path) in folders)
        for files in grouped(near, lambda file: (parent(file.path), stem_of(file), family_of(file.language))).values():
            if used := [file.path for file in files if file.id in self._reach.in_use and file.fan_in]:
                reason = f"It may be another form of {quoted(used[0])}"
                yield from ((file.id, reason) for file in files if file.id in suspected)

    def _needing_no_user(self, suspected: set[int]) -> Doubts:
        for file in (each for each in self._suspects(suspected) if not each.fan_in):
            uses = _hidden_uses(file)
            if file.path.endswith(uses.stub_endings):
                yield file.id, "It declares types, which tools read without an import"
            elif file.path.endswith(uses.compiled_endings):
                yield file.id, "The build decides whether it is compiled, and its code may run with no caller"
            elif _RUN_BY_TOOLS.match(file.path) and not folder_traits(parent(file.path)).shipped:
                yield file.id, "It lies among documentation or benchmarks, whose tools load files by name"
            elif basename(file.path).startswith(".") or _is_loose_configuration(file):
                yield file.id, "It is named like a tool's settings"
            elif record_of(file.language).form == "page" and "/templates/" not in f"/{file.path}":
                yield file.id, "It is a page, which may be opened by its path"
            elif uses.script and (reason := self._why_no_module(file, uses)):
                yield file.id, reason

    def _why_no_module(self, file: UsedFile, uses: HiddenUses) -> str | None:
        if record_of(file.language).syntax is SCRIPT_IN_MARKUP or record_of(file.language).is_markup:
            return None
        code = self._code(file)
        if uses.module and re.search(uses.module, code, re.MULTILINE):
            return None
        if not folder_traits(parent(file.path)).shipped and re.search(uses.script, code, re.MULTILINE):
            return "It runs code as it loads, so it may be a script that someone starts"
        if uses.global_names and re.search(uses.global_names, code, re.MULTILINE):
            return "It exports nothing, so other files or a build may use it without an import"
        return None

    def _extending_types(self, suspected: set[int]) -> Doubts:
        """A call of a member is linked only where the type of its receiver is known."""
        for file in self._suspects(suspected):
            declarations = load_declarations(self._project.cache, facts_key(file.path, file.blob))
            owners = {_bare(each.owner) for each in declarations if each.owner and each.scope is not None}
            if foreign := sorted(owners - {_bare(each.name) for each in declarations}):
                yield file.id, f"It adds to {quoted(foreign[0])}, whose users need not name it"

    def _code(self, file: UsedFile) -> str:
        return masked(self._text(file), file.language).code

    def _text(self, file: UsedFile) -> str:
        return decode(BlobReader(self._project.repository).read(file.path, file.blob) or b"")

    def _in_libraries(self, suspected: set[int]) -> Doubts:
        code = (file for file in self._suspects(suspected) if not record_of(file.language).is_markup)
        for part, files in grouped(code, _part_of).items():
            importable = [file for file in files if not compiled(_hidden_uses(file).private).search(f"/{file.path}")]
            if importable and self._is_library(part):
                yield from ((file.id, "It is part of a library, whose users may import it") for file in importable)

    def _is_library(self, part: _Part) -> bool:
        """A part with a program of its own is an application, unless it is also built or exported for others."""
        files = {file.id for file in self._parts[part] if not file.is_example}
        module, publishing = part[0], hidden_uses(part[1]).publishing
        has_program = not files.isdisjoint(self._reach.programs)
        if len(files & self._reach.published) > (1 if has_program else 0):
            return True
        if not publishing:
            return False
        folders = [module] if has_program else [module, *ancestors(module)]
        manifests = (file for folder in folders for file in self._manifests.get(folder, ()))
        is_built_for_others = any(compiled(publishing).search(self._text(file)) for file in manifests)
        return is_built_for_others or (not has_program and files.isdisjoint(self._reached_by_programs))

    def _in_unnamed_folders(self, suspected: set[int]) -> Doubts:
        """Plug-ins and translations are loaded by the folder, and a library's templates are replaced by the folder."""
        for (folder, form), files in grouped(self._sources, _folder_and_form).items():
            loadable = (file for file in files if file.id in suspected and _hidden_uses(file).loads_by_name)
            unnamed = [file.id for file in loadable if not file.fan_in]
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

    def _annotated(self, suspected: set[int]) -> Doubts:
        for file in self._suspects(suspected):
            if _hidden_uses(file).scans_subtypes and (name := type_annotation(self._code(file))):
                yield file.id, f"A library may look for the types that are marked {quoted(name)}"

    def _bases(self, file: UsedFile) -> list[str]:
        offers = load_offers(self._project.cache, facts_key(file.path, file.blob)).packed
        bases = {last_word(base) for heading in unpack(offers, TypeHeading) for base in heading.bases}
        return sorted(base for base in bases if not base.endswith(("Exception", "Error")))

    def _likely_entry_points(self, suspected: set[int]) -> Doubts:
        """Where much of the code would be dead, it is likelier that an entry point went unrecognised."""
        for part, files in grouped(self._suspects(suspected), _part_of).items():
            joined = (file for file in self._parts[part] if file.fan_in or file.fan_out)
            if len(files) > sum(file.id in self._reach.in_use for file in joined):
                where = quoted(part[0]) if part[0] else "the repository"
                reason = f"The known entry points reach little of the code of this kind in {where}"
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
        files = (self._reach.files[file] for file in self._reach.programs | self._reach.configured)
        shipped = (file.id for file in files if not file.is_example and file.role != "test")
        return reached_from(self._reach.database, shipped)


def _hidden_uses(file: UsedFile) -> HiddenUses:
    return hidden_uses(family_of(file.language))


def _is_loose_configuration(file: UsedFile) -> bool:
    return ".config." in basename(file.path) and not folder_traits(parent(file.path)).shipped


def _bare(name: str) -> str:
    """A type's name without its namespace, or the number of its type parameters."""
    return last_word(name.partition("`")[0])


def _part_of(file: UsedFile) -> _Part:
    return file.module, family_of(file.language)


def _folder_and_form(file: UsedFile) -> tuple[str, str]:
    form = record_of(file.language).form
    return parent(file.path), "template" if form == "page" else form
