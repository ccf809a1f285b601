"""The few facts of an analysis that a script or an agent needs in order to decide what to do next."""

import msgspec

from brownfield.change.analysis import Analysis
from brownfield.change.request import Level


class ShortVerdict(msgspec.Struct, frozen=True):
    """All that `pr --format verdict` says. Its size does not grow with the change."""

    verdict: Level | None  # None where nothing changes, which is no approval of anything
    needs_human: bool | None
    docs_only: bool
    files_changed: int
    merge_base_sha: str | None
    head_sha: str | None


def short_verdict(analysis: Analysis) -> ShortVerdict:
    """The verdict, and the commits that it is about."""
    return ShortVerdict(
        verdict=analysis.verdict if analysis.is_rated else None,
        needs_human=analysis.needs_human if analysis.is_rated else None,
        docs_only=analysis.docs_only,
        files_changed=len(analysis.files),
        merge_base_sha=analysis.merge_base_sha,
        head_sha=analysis.head_sha,
    )
