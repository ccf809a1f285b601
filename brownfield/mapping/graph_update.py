"""Brings the stored files and edges in line with a snapshot, resolving only what the difference disturbs."""

from collections.abc import Iterator
from contextlib import AbstractContextManager

from msgspec.structs import replace

from brownfield.languages.facts import Facts
from brownfield.languages.file_types import language_of
from brownfield.languages.registry import linking_family
from brownfield.languages.tracing import disturbed
from brownfield.mapping.extraction import crashed_on, extract_blob, warm_up
from brownfield.mapping.linking import Linker
from brownfield.mapping.progress import Progress
from brownfield.mapping.workers import Work
from brownfield.repository.globs import glob_matcher
from brownfield.repository.snapshot import Snapshot
from brownfield.roles.classifier import Classifier
from brownfield.roles.namesakes import subject_of
from brownfield.settings import Settings
from brownfield.store.database import Database
from brownfield.store.facts import CachedFacts, facts_key, save_facts, summaries
from brownfield.store.graph_writer import FileRow, GraphWriter, clear_graph

Extracted = Iterator[list[CachedFacts | None]]

UNREADABLE = "it could not be read"
# Files are resolved in path order, so what is remembered from long ago is rarely asked again.
_FILES_BETWEEN_FORGETTING = 20_000


class GraphUpdate:
    """In two halves, so that the caller can start other work once the workers are running."""

    def __init__(self, database: Database, snapshot: Snapshot, classifier: Classifier, settings: Settings) -> None:
        self._database, self._classifier, self._settings = database, classifier, settings
        rules = repr((classifier.identity, settings.source_roots, settings.public_contracts))
        if database.recall("graph rules", str) != rules:
            clear_graph(database)
            database.remember("graph rules", rules)
        self._snapshot = _without_excluded(snapshot, settings)
        self.written = GraphWriter(database)
        self.linker = Linker(database, self._snapshot, classifier, settings)
        blobs, stored = self._snapshot.blobs, self.written.stored_blobs
        self.changed = sorted(path for path, blob in blobs.items() if stored.get(path) != blob)
        self.removed = sorted(stored.keys() - blobs.keys())
        self.disturbed: list[str] = []
        self._keys = {path: facts_key(path, blobs[path]) for path in self.changed if language_of(path)}
        cached = summaries(database, self._keys.values())
        self._to_parse = {key: (path, blobs[path]) for path, key in self._keys.items() if key not in cached}
        self.parsed = self._own_to_parse = len(self._to_parse)
        self._saved = 0

    def also_parse(self, other: Snapshot) -> None:
        """Caches the facts of a snapshot that comes next, which then needs no workers of its own."""
        differing = _without_excluded(other, self._settings).blobs.items() - self._snapshot.blobs.items()
        jobs = {facts_key(path, blob): (path, blob) for path, blob in sorted(differing) if language_of(path)}
        cached = summaries(self._database, jobs)
        self._to_parse |= {key: job for key, job in jobs.items() if key not in cached}
        self.parsed = len(self._to_parse)

    def start_parsing(self) -> AbstractContextManager[Extracted]:
        return Work(extract_blob, crashed_on, self._snapshot.reader, warm_up).started(list(self._to_parse.values()))

    def finish(self, extracted: Extracted, progress: Progress, *, with_lines: bool = True) -> None:
        """The workers go on with what `also_parse` added, which `save_the_rest` collects."""
        self._save(extracted, progress, self._own_to_parse)
        paths = self._paths_to_link(with_lines)
        self.written.remove_files(self.removed)
        self.written.put_files(list(self._file_rows()))
        tracer = self.linker.project.tracer
        for done, path in enumerate(paths, 1):
            facts = self.linker.facts(path)
            self.written.put_links(self.linker.link(path, facts), error_line=facts.error_line, trace=tracer.take())
            if done % _FILES_BETWEEN_FORGETTING == 0:
                self.linker.forget()
            progress.advance("Resolving", done, len(paths))
        self.written.put_trace_groups(tracer.groups)

    def save_the_rest(self, extracted: Extracted, progress: Progress) -> None:
        self._save(extracted, progress, self.parsed)

    def _save(self, extracted: Extracted, progress: Progress, enough: int) -> None:
        while self._saved < enough:
            batch = next(extracted)
            save_facts(self._database, [entry for entry in batch if entry])
            self._saved += len(batch)
            progress.advance("Parsing", self._saved, self.parsed)

    def _paths_to_link(self, with_lines: bool) -> list[str]:
        paths = set(filter(linking_family, self.changed))
        if self.written.stored_blobs and (self.changed or self.removed):
            stored = Snapshot(self.written.stored_blobs, self._snapshot.reader)
            before = Linker(self._database, stored, self._classifier, self._settings)
            keys = self.linker.project.keys_altered_since(before.project, self.changed + self.removed)
            self.disturbed = list(disturbed(keys, self.written.trace_groups(), self.written.traces()))
            if not with_lines:
                edited = paths.intersection(self._keys, stored.blobs)
                paths -= {path for path in edited if _gist(before.facts(path)) == _gist(self.linker.facts(path))}
        return sorted(paths.union(self.disturbed).difference(self.removed))

    def _file_rows(self) -> Iterator[FileRow]:
        cached = summaries(self._database, self._keys.values())
        for path in self.changed:
            blob, role = self._snapshot.blobs[path], self._classifier.role(path)
            if path not in self._keys:
                yield path, blob, None, role, None, 0, None
                continue
            lines, skipped, generated = cached.get(self._keys[path], (0, UNREADABLE, False))
            if generated and role == "source" and not self._classifier.is_declared_handwritten(path):
                role = "generated"
            subject = subject_of(path, is_test=role == "test")
            yield path, "" if skipped == UNREADABLE else blob, language_of(path), role, subject, lines, skipped


def _gist(facts: Facts) -> tuple[object, ...]:
    """What a file asks for and offers, wherever in the file it says so."""
    imports = {replace(each, line=0, names=tuple(sorted(each.names))) for each in facts.imports}
    references = {replace(each, line=0) for each in facts.references}
    return imports, references, replace(facts, imports=(), references=())


def _without_excluded(snapshot: Snapshot, settings: Settings) -> Snapshot:
    if not settings.exclude:
        return snapshot
    is_excluded = glob_matcher(settings.exclude)
    return Snapshot({path: blob for path, blob in snapshot.blobs.items() if not is_excluded(path)}, snapshot.reader)
