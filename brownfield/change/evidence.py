"""Everything that has been measured about a change. The assessment and the raters each judge it on their own."""

import msgspec

from brownfield.change.edits import Line
from brownfield.change.files import ChangedFile
from brownfield.change.impact import Impact
from brownfield.change.points import Points
from brownfield.change.selection import Change
from brownfield.change.uncovered import ChangeCoverage


class Evidence(msgspec.Struct, frozen=True):
    change: Change
    points: Points
    impact: Impact
    added: dict[str, list[Line]]  # by path, the added lines of code
    coverage: ChangeCoverage

    @property
    def files(self) -> list[ChangedFile]:
        return self.change.files

    def unmapped_code(self) -> list[ChangedFile]:
        """Source whose dependents are unknown: its language is not analysed, it is excluded, or there is no graph."""
        sources = (file for file in self.files if file.is_source)
        return [file for file in sources if all(row.score is None for row in self.impact.mapped(file))]
