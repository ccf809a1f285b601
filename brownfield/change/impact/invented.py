"""The imports that a change adds of a local module or name which does not exist."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property

import msgspec

from brownfield.change.impact.doubts import Doubts
from brownfield.change.impact.versions import Versions
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.dependencies import dependencies_of
from brownfield.languages.file_types import extension_of, language_of, record_of
from brownfield.languages.registry import family_of, linking_family
from brownfield.mapping.sides import Side
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, decode_path, parent
from brownfield.roles.samples import is_sample
from brownfield.store.files import file_at, unresolved_imports
from brownfield.store.impact import misses_of

_WORD = regex(r"\w+")
_SEGMENT = regex(r"[\w-]+")
# One part of an import, as code generators and annotation processors name their output.
_GENERATED = regex(
    r"gen|virtual|_*[gG]enerated_*|\w+_(?:pb2?|pb2_grpc|gen|generated)|pb|_version|R|BR|BuildConfig|databinding|[A-Z]\w*_"
    r"|(?:Dagger|Hilt_|AutoValue_|Immutable|Q)[A-Z]\w+|\w+(?:Grpc|OuterClass|OrBuilder|MapperImpl|Directions)|Protos"
)
_EXPECTED_TO_FAIL = regex(r"@ts-(?:expect-error|ignore)|type: *ignore|import/no-unresolved|virtual: *true")


class InventedImport(msgspec.Struct, frozen=True):
    """An added import that nothing in the repository supplies."""

    path: str
    line: int
    name: str
    certain: bool  # false where a build step or a library may supply it


class InventedImports:
    """Compares what the changed files ask for in vain at the head with what was already missing at the base."""

    def __init__(
        self, files: list[ChangedFile], doubts: Doubts, versions: Versions, *, base: Side, head: Side, head_sha: str
    ) -> None:
        self._files, self._doubts = files, doubts
        self._base_index, self._index = versions.base.index, versions.head.index
        self._base, self._head, self._head_sha = base, head, head_sha

    def find(self, reported: set[tuple[str, int]], unreadable: set[str]) -> list[InventedImport]:
        """One for each line, other than those `reported` already. `unreadable` files may hold any name."""
        found: dict[tuple[str, int], InventedImport] = {}
        for file in self._files:
            path = file.path
            is_code = file.diff.added and file.holds_code and file.is_written_here and not file.has_role("docs")
            if is_code and _is_linked(self._head, path) and path not in unreadable and not is_sample(path):
                for each in self._added_in(file, unreadable):
                    found.setdefault((path, each.line), each)
        return [found[place] for place in sorted(found.keys() - reported)]

    def _added_in(self, file: ChangedFile, unreadable: set[str]) -> Iterator[InventedImport]:
        nowhere = {(use, line): is_certain for use, line, is_certain in self._in_no_namespace(file)}
        others = (*_missing_in(self._head, file.path, unreadable), *self._newly_ignored_in(file.path))
        missing = sorted((*place, is_absent) for place, is_absent in ({e[:2]: e[2] for e in others} | nowhere).items())
        if not missing:
            return
        added = {word for _, text in file.diff.added_lines() for word in _WORD.findall(text)}
        lines = file.diff.after[0].text.split("\n")
        # What did work at the base is a broken import, or has been excused as one.
        old_path = file.diff.old_path
        worked = self._base.linker.links_of(old_path).found if _is_linked(self._base, old_path) else {}
        outlined = self._index.file(file.path)
        guards = outlined.outline.guards if outlined else []
        for use, line, is_absent in missing:
            if use in worked or not added.issuperset(_WORD.findall(use)[-1:]) or _ending(use) in self._missing_before:
                continue
            is_expected = any(map(_EXPECTED_TO_FAIL.search, lines[max(line - 2, 0) : line]))
            # A guard that starts at the import only says that it loads nothing, and the resolver has seen it used.
            is_guarded = any(guard.covers(line) and guard.first_line < line for guard in guards)
            if is_expected or is_guarded or self._is_built(use):
                continue
            yield InventedImport(file.path, line, use, is_absent and not self._may_be_supplied(file.path, use))

    def _in_no_namespace(self, file: ChangedFile) -> Iterator[tuple[str, int, bool]]:
        """The added imports of a namespace that no file has, no library can have, and the base never names."""
        linker, family = self._head.linker, family_of(file.language)
        facts, old_path = linker.facts(file.path), file.diff.old_path
        before = self._base.linker.facts(old_path).imports if _is_linked(self._base, old_path) else ()
        added = {each.module for each in facts.imports} - {each.module for each in before}
        if family and added and facts.error_line <= 0:
            declared = dependencies_of(family, linker.project, linker.matcher.resolver(family))
            for use, is_certain in declared.nowhere(file.path, facts) if declared else ():
                if use.package in added and not self._was_imported(use.package, file.path):
                    yield use.package, use.line, is_certain

    def _was_imported(self, name: str, path: str) -> bool:
        """Whether the base already imports from a namespace that no file has, which a generator then fills."""
        index = self._base_index
        namespace = name.rpartition(".")[0] if name[:1].islower() else name
        holders = index.mentioning(namespace.rpartition(".")[2], index.family_paths(path))
        return any(f"{e.module}.".startswith(f"{namespace}.") for each in holders for e in index.facts(each).imports)

    def _newly_ignored_in(self, path: str) -> Iterator[tuple[str, int, bool]]:
        """The local imports that a resolver may have excused only because the change ignores what they name."""
        if self._newly_ignored:
            found = self._head.linker.links_of(path).found
            for each in self._head.linker.facts(path).imports:
                parts = set(_SEGMENT.findall(each.module))
                is_local = each.module.startswith(".") or not parts.isdisjoint(self._folder_names)
                is_found = any(f"{use}.".startswith(f"{each.module}.") for use in found)
                if is_local and not each.optional and not is_found and parts & self._newly_ignored:
                    yield each.module, each.line, False

    def _is_built(self, use: str) -> bool:
        """Whether a part of the import is named like a generator's output, or like something that the map leaves out.

        So is an import whose last two words, such as a package and a message, stand in one schema.
        """
        last_words = _WORD.findall(use)[-2:]
        if len(last_words) == 2 and any(words.issuperset(last_words) for words in self._schema_words):
            return True
        parts = [part for part in _SEGMENT.findall(use) if part not in self._folder_names]
        return any(_GENERATED.fullmatch(part) or part in self._unseen_names for part in parts)

    def _may_be_supplied(self, path: str, use: str) -> bool:
        """Whether code in this language is out of sight, or the change configures or ignores the missing name."""
        ending = f".{extension_of(path)}"
        wildcards = (each for each in self._ignored if "*" in each and each.endswith(ending))
        if any(not fnmatchcase(f"any{ending}", each) for each in wildcards) or self._doubts.is_now_a_library(use):
            return True
        if not self._newly_ignored.isdisjoint(_SEGMENT.findall(use)):
            return True
        # An excluded file or a link may declare the name for its package.
        folders = {basename(parent(each)) for each in self._unmapped if each.endswith(ending)}
        if not folders.isdisjoint(_SEGMENT.findall(use)):
            return True
        return not self._configured_words.isdisjoint(_WORD.findall(use)[-1:])

    @cached_property
    def _missing_before(self) -> set[str]:
        """Code may have moved from any changed file, and what is unresolved anywhere is probably built."""
        uses = [gap.name for gap in unresolved_imports(self._base.database)]
        for file in self._files:
            if _is_linked(self._base, file.diff.old_path):
                uses += [use for use, _, _ in _missing_in(self._base, file.diff.old_path, set())]
        return set(map(_ending, uses))

    @cached_property
    def _configured_words(self) -> set[str]:
        """The words that the change adds to schemas, manifests and scripts, from which code may be generated."""
        inputs = (e for e in self._files if e.is_schema or e.has_role("manifest") or e.is_code_without_language)
        return {word for file in inputs for _, text in file.diff.added_lines() for word in _WORD.findall(text)}

    @cached_property
    def _schema_words(self) -> list[set[str]]:
        project = self._head.linker.project
        schemas = (path for path in self._head.snapshot.blobs if record_of(language_of(path)).form == "schema")
        return [set(_WORD.findall(project.text(path) or "")) for path in schemas]

    @cached_property
    def _folder_names(self) -> set[str]:
        folders = set(map(parent, self._head.snapshot.blobs))
        return {basename(each) for folder in folders for each in (folder, *ancestors(folder))}

    @cached_property
    def _unseen_names(self) -> set[str]:
        """The names, without extensions, of the files and folders that are unmapped, or that the base ignores."""
        return _stems([*_ignored_in(self._base), *(part for path in self._unmapped for part in path.split("/"))])

    @cached_property
    def _unmapped(self) -> set[str]:
        """The head's symbolic links, submodules and excluded files, which no resolver sees."""
        git = self._head.snapshot.reader.repository.git
        assert git
        listing = decode_path(git.run("ls-tree", "-r", "-z", "--name-only", "--full-tree", self._head_sha))
        return set(listing.split("\0")) - self._head.snapshot.blobs.keys()

    @cached_property
    def _newly_ignored(self) -> set[str]:
        """The names, without extensions, that the change itself ignores. Only its author may have those files."""
        if not any(basename(file.path) == ".gitignore" for file in self._files):
            return set()
        return _stems(self._ignored - _ignored_in(self._base))

    @cached_property
    def _ignored(self) -> set[str]:
        return _ignored_in(self._head)


def _ignored_in(side: Side) -> set[str]:
    """The last part of each ignored pattern."""
    project = side.linker.project
    lines = [line for path in project.named(".gitignore") for line in (project.text(path) or "").split("\n")]
    patterns = (line.strip().rstrip("/*") for line in lines if not line.startswith(("#", "!")))
    return set(map(basename, patterns))


def _stems(names: Iterable[str]) -> set[str]:
    return {name.partition(".")[0] for name in names if "*" not in name}


def _is_linked(side: Side, path: str) -> bool:
    return path in side.snapshot.blobs and bool(linking_family(path)) and side.linker.is_linked(path)


def _missing_in(side: Side, path: str, unreadable: set[str]) -> Iterator[tuple[str, int, bool]]:
    """The local things that a file needs and nothing supplies, each with its line and whether the resolver is sure."""
    if not misses_of(side.database, [path]):
        return
    links = side.linker.links_of(path)
    imports = [each for each in side.linker.facts(path).imports if not each.optional]
    absent: dict[int, list[str]] = {}
    for use, line in links.absences:
        if use not in links.found:
            absent.setdefault(line, []).append(use)
    # Any library or generator can add to a namespace, so a resolver is never sure that one is absent.
    namespaces = {(each.module, each.line) for each in imports if each.form == "namespace"}
    for use, line, _ in links.unresolved_imports:
        if line in absent or (use, line) in namespaces:
            yield use, line, line in absent
    for each in imports:
        target = links.found.get(each.module)
        if target and each.line in absent and target not in unreadable and _is_read_in_full(side, target):
            own = (use for use in absent[each.line] if use.startswith(each.module) and use.endswith(each.names))
            yield from ((use, each.line, True) for use in own)


def _is_read_in_full(side: Side, path: str) -> bool:
    row = file_at(side.database, path)
    return not (row and row.skipped) and side.linker.facts(path).error_line <= 0


def _ending(use: str) -> str:
    """An import without the steps of a relative path, which change when code moves."""
    return use.lstrip("./")
