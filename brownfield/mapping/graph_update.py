"""Brings a map's files, edges and scores in line with a snapshot, resolving only what the difference disturbs."""

from collections.abc import Iterable

from msgspec.structs import replace

from brownfield.languages.file_types import language_of
from brownfield.languages.links import WHOLE_REPOSITORY
from brownfield.languages.registry import family_of
from brownfield.languages.tracing import disturbed
from brownfield.mapping.linking import Linker
from brownfield.mapping.progress import Progress
from brownfield.mapping.resolving import resolving
from brownfield.mapping.target import Target
from brownfield.repository.globs import glob_matcher
from brownfield.repository.paths import parent
from brownfield.repository.snapshot import Snapshot
from brownfield.risk.contracts import contract_reason
from brownfield.risk.score import file_score
from brownfield.roles.conventions import folder_traits, is_example
from brownfield.roles.test_names import subject_of
from brownfield.settings import Settings
from brownfield.store.blob_cache import BlobCache
from brownfield.store.database import Database
from brownfield.store.facts import facts_key, summaries
from brownfield.store.files import UNCOUNTED_ROLES
from brownfield.store.graph_writer import FileRow, GraphWriter, clear_graph, put_scores, usage_of
from brownfield.store.traces import Traces

# Stands for the summary of a blob that is not cached even after parsing.
_UNREADABLE = (0, "it could not be read", False)


class GraphUpdate:
    """One update of a map's graph. Creating it finds the `changed` and `removed` files."""

    def __init__(self, database: Database, cache: BlobCache, target: Target) -> None:
        self.database, self.cache, self.target = database, cache, target
        self._clear_if_outdated()
        self.written, self.traces = GraphWriter(database), Traces(database)
        self.linker = Linker(cache, target.without_excluded(target.snapshot), target)
        blobs, stored = self.linker.snapshot.blobs, self.written.stored_blobs
        self.changed = sorted(path for path, blob in blobs.items() if stored.get(path) != blob)
        self.removed = sorted(stored.keys() - blobs.keys())
        self.disturbed: list[str] = []  # see `disturbed_files`

    def write_files_and_edges(self, progress: Progress) -> None:
        """Stores the changed files and resolves all that they disturb. Their facts must be in the cache."""
        paths = self._paths_to_link()
        with resolving(self.linker, self.target, paths) as batches:
            skipped, done = self._write_files(paths), 0
            for batch in batches:
                self.written.put_links(batch.files, skipped)
                self.traces.put_shared(batch.shared_traces)
                done += len(batch.files)
                progress.advance("Resolving", done, len(paths))

    def _write_files(self, to_link: list[str]) -> dict[str, str]:
        """Stores the changed files. Gives the reason for each of these, and of `to_link`, that was left unparsed."""
        self.written.remove_files(self.removed)
        blobs = self.linker.snapshot.blobs
        keys = {path: facts_key(path, blobs[path]) for path in {*self.changed, *to_link} if language_of(path)}
        cached = summaries(self.cache, keys.values())
        parsed = {path: cached.get(key, _UNREADABLE) for path, key in keys.items()}
        self.written.put_files([self._file_row(path, parsed.get(path)) for path in self.changed])
        return {path: reason for path, (_, reason, _) in parsed.items() if reason}

    def _clear_if_outdated(self) -> None:
        """A graph can be updated only under the rules that made it, and while its facts are all still cached."""
        database, target = self.database, self.target
        settings = target.settings
        declared = (settings.source_roots, settings.public_contracts, settings.edges, settings.entry_points)
        exact = repr((target.classifier.identity, *declared))
        rules = exact if target.exact_lines else f"{exact} with old lines"
        has_facts = database.recall("cache generation", str) == self.cache.generation
        if not has_facts or database.recall("graph rules", str) not in (exact, rules):
            clear_graph(database)
        database.remember("graph rules", rules)
        database.remember("cache generation", self.cache.generation)

    def _paths_to_link(self) -> list[str]:
        paths, stored = set(filter(self.linker.is_linked, self.changed)), self.written.stored_blobs
        if not stored:
            paths.add(WHOLE_REPOSITORY)
        elif self.changed or self.removed:
            before, after = Linker(self.cache, Snapshot(stored, self.linker.snapshot.reader), self.target), self.linker
            stale = _disturbed_sources(self.traces, before, after, self.changed + self.removed)
            self.traces.put_shared(after.project.tracer.take_shared())  # of the checkpoints that were worked out again
            after.project.tracer.stored = self.traces
            self.disturbed = [path for path in stale if path != WHOLE_REPOSITORY]
            if not self.target.exact_lines:
                edited = filter(language_of, paths.intersection(stored))
                paths -= {path for path in edited if _without_lines(before, path) == _without_lines(after, path)}
            paths.update(stale)
        return sorted(paths.difference(self.removed))

    def _file_row(self, path: str, summary: tuple[int, str | None, bool] | None) -> FileRow:
        blob, role = self.linker.snapshot.blobs[path], self.target.classifier.role(path)
        if summary is None:
            return path, blob, None, role, None, 0, None, False
        lines, skipped, generated = summary
        if generated and role == "source" and not self.target.classifier.is_declared_handwritten(path):
            role = "generated"
        subject = subject_of(path, is_test=role == "test")
        blob, in_examples = "" if summary is _UNREADABLE else blob, is_example(folder_traits(parent(path)))
        return path, blob, language_of(path), role, subject, lines, skipped, in_examples


def disturbed_files(traces: Traces, mapped: Linker, other: Linker, differing: Iterable[str]) -> list[str]:
    """The files of a map that may resolve differently in another snapshot, given the paths at which the two differ."""
    return [path for path in _disturbed_sources(traces, mapped, other, differing) if path != WHOLE_REPOSITORY]


def _disturbed_sources(traces: Traces, mapped: Linker, other: Linker, differing: Iterable[str]) -> list[str]:
    keys = other.project.keys_altered_since(mapped.project, differing)
    return disturbed(keys, traces, other.project.checkpoint_digest)


def rescore(database: Database, files: Iterable[int], settings: Settings) -> None:
    """Recomputes the fan-in, contract and score of these files."""
    is_declared = glob_matcher(settings.public_contracts)
    rows = []
    for file, path, language, role, coverage, fan_in, tests, published, module, areas in usage_of(database, files):
        if role in UNCOUNTED_ROLES:
            published, module, areas = None, None, 0
        contract = contract_reason(
            declared=is_declared(path), published=published, other_module=module, other_areas=areas
        )
        score = file_score(fan_in=fan_in, is_contract=bool(contract), coverage=coverage)
        rows.append((fan_in, tests, contract, score if family_of(language) else None, file))
    put_scores(database, rows)


def _without_lines(linker: Linker, path: str) -> tuple[object, ...]:
    """What a file asks for and offers, wherever in the file it says so."""
    facts = linker.facts(path)
    imports = {replace(each, line=0, names=tuple(sorted(each.names))) for each in facts.imports}
    references = {replace(each, line=0) for each in facts.references}
    return imports, references, replace(facts, imports=(), references=()), linker.notes(path)
