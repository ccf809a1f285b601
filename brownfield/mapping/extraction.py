"""Reads one blob and extracts its facts."""

from collections import Counter

from msgspec.structs import replace

from brownfield.errors import stops_the_run
from brownfield.languages.facts import Facts
from brownfield.languages.file_types import extension_of, is_named_minified, language_of, looks_minified
from brownfield.languages.registry import extractor, family_of
from brownfield.languages.wiring.matcher import load_readers, read_notes
from brownfield.mapping.isolation import time_limit
from brownfield.mapping.workers import FEWEST_JOBS_FOR_A_POOL
from brownfield.patterns import compile_all
from brownfield.repository.snapshot import MAX_FILE_BYTES, BlobReader
from brownfield.roles.conventions import has_generated_header
from brownfield.store.facts import CachedFacts, facts_key
from brownfield.text import as_utf8

MINIFIED = "it is minified"

_FEWEST_FILES_TO_WARM_UP_FOR = 20
_HEADER_BYTES = 1024


def extract_blob(reader: BlobReader, path: str, blob: str) -> CachedFacts | None:
    """A file's facts, or the reason why it was skipped. None if it cannot be read, which must not be cached."""
    data = reader.read(path, blob)
    if data is None:
        return None
    source = normalised(data)
    lines = len(list(filter(bytes.strip, source.split(b"\n"))))
    family = family_of(language_of(path))
    skipped = _reason_to_skip(path, source, lines, too_large=len(data) > MAX_FILE_BYTES)
    key, generated = facts_key(path, blob), skipped == MINIFIED or has_generated_header(source)
    if family and not skipped:
        try:
            with time_limit(source):
                facts = extractor(family).extract(source, extension_of(path))
                facts = replace(facts, notes=(*facts.notes, *read_notes(source, language_of(path), facts)))
            return CachedFacts.of(key, facts, lines=lines, skipped=None, generated=generated)
        except Exception as error:
            skipped = reason_for(error)
    return CachedFacts.of(key, Facts(), lines=lines, skipped=skipped, generated=generated)


def reason_for(error: Exception) -> str:
    """Why a file that raised `error` is left unparsed. Raises the error again if the file is not its cause."""
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if stops_the_run(error):
        raise error
    return "Brownfield failed to parse it (`BROWNFIELD_DEBUG=1 brownfield map --full` shows where)"


def warm_up(jobs: list[tuple[str, str]]) -> None:
    """Loads the extractors, grammars, queries and frameworks that every worker would otherwise load for itself."""
    fewest = min(_FEWEST_FILES_TO_WARM_UP_FOR, len(jobs) // 10)
    languages = []
    for extension, files in Counter(extension_of(path) for path, _ in jobs).items():
        language = language_of(f"empty.{extension}")
        if language and files >= fewest and (family := family_of(language)):
            extractor(family).extract(b"", extension)
            languages.append(language)
    if len(jobs) >= FEWEST_JOBS_FOR_A_POOL:  # a lone worker loads only those whose signs it meets
        load_readers(languages)
        compile_all()


def crashed_on(path: str, blob: str) -> CachedFacts:
    """What is stored for a file that killed its worker."""
    skipped = "the parser crashed on it, or took too long"
    return CachedFacts.of(facts_key(path, blob), Facts(), lines=0, skipped=skipped, generated=False)


def normalised(data: bytes) -> bytes:
    """Source as every extractor takes it: UTF-8 with LF line endings."""
    source = as_utf8(data)
    return source.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in source else source


def _reason_to_skip(path: str, source: bytes, lines: int, *, too_large: bool) -> str | None:
    if is_named_minified(path):
        return MINIFIED
    if too_large:
        return f"it is over {MAX_FILE_BYTES >> 20} MiB"
    if source.count(b"\0", 0, _HEADER_BYTES) > min(len(source), _HEADER_BYTES) // 16:
        return "it is not text (binary, or UTF-16 without a byte-order mark)"
    return MINIFIED if looks_minified(path, source, lines) else None
