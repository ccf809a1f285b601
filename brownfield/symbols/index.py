"""The symbols of one snapshot: outlines made on demand and cached by blob, and a binder for each family."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TypeVar

import msgspec

from brownfield.errors import stops_the_run
from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import OutlinedFile
from brownfield.languages.binding.values import UNKNOWN_MEANING, Meaning
from brownfield.languages.facts import Facts, Import
from brownfield.languages.file_types import extension_of, language_of
from brownfield.languages.project import grouped
from brownfield.languages.registry import binder, family_of, has_symbols, outliner, standard_library
from brownfield.mapping.extraction import normalised
from brownfield.mapping.linking import Linker
from brownfield.mapping.progress import Progress
from brownfield.mapping.session import Map
from brownfield.mapping.target import Target
from brownfield.memoising import memoised
from brownfield.repository.snapshot import BlobReader, Snapshot
from brownfield.roles.classifier import Classifier
from brownfield.store.blob_cache import BlobCache
from brownfield.store.files import mapped_blobs
from brownfield.store.outlines import load_outlines, save_outlines
from brownfield.symbols.outline_cache import decode_outline, outlined_files
from brownfield.symbols.words import WordSearch

_Result = TypeVar("_Result")


class SymbolIndex:
    """Answers what each name in a snapshot means. It reads only the files that are asked about, and what they need."""

    def __init__(self, cache: BlobCache, linker: Linker, progress: Progress) -> None:
        self.project, self.snapshot = linker.project, linker.snapshot
        self._cache, self._linker, self.progress = cache, linker, progress
        self._files: dict[str, OutlinedFile | None] = {}
        self._binders: dict[str, Binder] = {}
        self._words = WordSearch(self.text)
        self.unreadable: set[str] = set()  # files whose text was asked for and could not be had

    @classmethod
    def of_map(cls, project: Map) -> "SymbolIndex":
        """The index of the files in the stored map."""
        snapshot = Snapshot(mapped_blobs(project.database), BlobReader(project.repository))
        rules = Target(snapshot, None, project.settings, Classifier.of(snapshot, project.settings))
        return cls(project.cache, Linker(project.cache, snapshot, rules), project.progress)

    def facts(self, path: str) -> Facts:
        """The imports and declarations that the map has for a file."""
        return self._linker.facts(path)

    def imports(self, path: str) -> tuple[Import, ...]:
        """Only the imports, which are quicker to read."""
        return self._linker.body(path).imports

    def file(self, path: str) -> OutlinedFile | None:
        """A file's outline. None where it is not source that can be read."""
        if path not in self._files:
            self.files([path])
        return self._files[path]

    def files(self, paths: Iterable[str]) -> list[OutlinedFile]:
        """The outlines of many files, which are made side by side. Those that have none are left out."""
        paths = list(paths)
        wanted = [path for path in paths if path not in self._files]
        self._files.update(dict.fromkeys(wanted))
        blobs = {path: self.snapshot.blobs[path] for path in wanted if path in self.snapshot.blobs}
        self._files.update(outlined_files(self._cache, self.snapshot.reader, blobs, self.progress))
        return [file for path in paths if (file := self._files[path])]

    def mentioning(self, word: str, paths: Iterable[str]) -> list[str]:
        """Those of `paths` whose text holds a word. It is much cheaper than outlining them."""
        return self._words.holders(word, paths)

    @memoised
    def text(self, path: str) -> bytes:
        """A file's text as UTF-8 with LF line endings. Empty where it cannot be read."""
        data = self.snapshot.read(path)
        if data is None:
            self.unreadable.add(path)
        return normalised(data or b"")

    def source_paths(self) -> list[str]:
        """Every file in a language whose symbols can be read, in path order."""
        return sorted(path for paths in self._by_family.values() for path in paths)

    def family_paths(self, path: str) -> list[str]:
        """Every source file that is in a language of the same family as `path`, in path order."""
        return self._by_family.get(family_of(language_of(path)), [])

    def binder(self, path: str) -> Binder:
        """The binder for a source file's language."""
        family = family_of(language_of(path)) or ""
        if family not in self._binders:
            self._binders[family] = binder(family, self, self._standard_library(family))
        return self._binders[family]

    def meaning(self, file: OutlinedFile, position: int) -> Meaning:
        """What one use means. A fault in working that out makes it unknown, and costs nothing else."""
        return self.guarded(self.binder(file.path).bind, file, position) or UNKNOWN_MEANING

    def guarded(self, step: Callable[..., _Result], *arguments: object) -> _Result | None:
        """Runs one of a binder's steps. A fault in it, such as code nested too deeply, gives None."""
        try:
            return step(*arguments)
        except Exception as error:
            if stops_the_run(error):
                raise
            return None

    def _standard_library(self, family: str) -> OutlinedFile:
        key = f"standard library of {family}"
        encoded = load_outlines(self._cache, [key]).get(key)
        if encoded is None:
            encoded = msgspec.msgpack.encode(outliner(family).read_outline(*standard_library(family)))
            save_outlines(self._cache, {key: encoded})
        return OutlinedFile("", decode_outline(encoded), is_standard=True)

    @cached_property
    def _by_family(self) -> dict[str | None, list[str]]:
        families: dict[str | None, list[str]] = defaultdict(list)
        for paths in grouped(self.snapshot.blobs, extension_of).values():
            if has_symbols(paths[0]):
                families[family_of(language_of(paths[0]))] += paths
        return {family: sorted(paths) for family, paths in families.items()}
