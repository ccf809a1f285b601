"""Says what a map should be a map of."""

import msgspec

from brownfield.repository.globs import glob_matcher
from brownfield.repository.snapshot import Snapshot
from brownfield.roles.classifier import Classifier
from brownfield.settings import Settings


class Target(msgspec.Struct, frozen=True):
    """The files to map, the history to give them, and the rules to read both by."""

    snapshot: Snapshot
    commit: str | None  # history is read up to here
    settings: Settings
    classifier: Classifier
    with_history: bool = True
    with_coverage: bool = False  # from the reports in the working tree; otherwise every file is unmeasured
    # If false, a file whose edit only moves its imports is not resolved again, and keeps its old line numbers.
    exact_lines: bool = True

    def without_excluded(self, snapshot: Snapshot) -> Snapshot:
        """The part of a snapshot that the `exclude` setting leaves."""
        if not self.settings.exclude:
            return snapshot
        is_excluded = glob_matcher(self.settings.exclude)
        return Snapshot({path: blob for path, blob in snapshot.blobs.items() if not is_excluded(path)}, snapshot.reader)
