"""Everything that has been measured about a change. The assessment and the raters each judge it on their own."""

import msgspec

from brownfield.change.impact.comparison import Impact
from brownfield.change.impact.uncovered import ChangeCoverage
from brownfield.change.rating.points import Points
from brownfield.change.reading.edits import Line
from brownfield.change.reading.files import ChangedFile
from brownfield.change.reading.selection import Change


class ChangeEvidence(msgspec.Struct, frozen=True):
    """A change with its points, impact, added code and coverage."""

    change: Change
    points: Points
    impact: Impact
    added: dict[str, list[Line]]  # by path, the added lines of code
    coverage: ChangeCoverage

    @property
    def files(self) -> list[ChangedFile]:
        """The changed files."""
        return self.change.files

    def unmapped_code(self) -> list[ChangedFile]:
        """Changed source whose dependents are unknown, as it is not analysed, is excluded, or there is no graph."""
        sources = (file for file in self.files if file.is_source)
        return [file for file in sources if all(row.score is None for row in self.impact.mapped(file))]
