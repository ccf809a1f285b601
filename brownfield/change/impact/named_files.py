"""The lines that still name a template or other file which the change deletes or moves."""

import re
from collections.abc import Iterator

from brownfield.change.impact.breakage import BrokenUse
from brownfield.change.impact.versions import Versions
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.file_types import language_of
from brownfield.languages.lexing import masked
from brownfield.languages.registry import has_symbols
from brownfield.repository.paths import basename
from brownfield.store.impact import Neighbourhood
from brownfield.text import decode, quoted


def still_named(files: list[ChangedFile], before: Neighbourhood, versions: Versions) -> Iterator[BrokenUse]:
    """Looks in the files that used each at the base. A library may supply the name, so these are only possible."""
    index = versions.head.index
    for file in files:
        gone = file.diff.old_path
        if file.diff.status not in ("deleted", "renamed") or has_symbols(gone):
            continue
        namesakes = index.project.named(basename(gone))
        in_quotes = re.compile(rf"""["']/?((?:[\w.-]++/)*+{re.escape(basename(gone))})["']""")
        for path in map(versions.head_path, before.users.get(gone, ())):
            if path not in index.snapshot.blobs:
                continue
            text = masked(decode(index.text(path)), language_of(path)).uncommented
            for number, line in enumerate(text.split("\n"), 1):
                for name in in_quotes.findall(line):
                    if _ends_in(gone, name) and not any(_ends_in(each, name) for each in namesakes):
                        yield BrokenUse(path, number, gone, "removed", f"{quoted(name)} is gone")


def _ends_in(path: str, name: str) -> bool:
    return f"/{path}".endswith(f"/{name}")
