"""What does my uncommitted work break? Most of the code that answers this is loaded while the work is parsed."""

from typing import TYPE_CHECKING

from brownfield.change.head_start import opened_work
from brownfield.change.request import Request
from brownfield.mapping.progress import Progress

if TYPE_CHECKING:
    from brownfield.change.problems import Check


def check(
    directory: str, *, staged: bool = False, base: str | None = None, progress: Progress | None = None
) -> "Check":
    """Analyses the working tree, or the index if `staged`, against HEAD or else from the merge base with `base`."""
    request = Request(directory=directory, uncommitted="index" if staged else "working tree", base=base)
    with opened_work(request, progress, loading="brownfield.change.problems") as change:
        from brownfield.change.problems import checked

        return checked(request, change, progress)
