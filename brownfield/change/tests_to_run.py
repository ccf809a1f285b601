"""Which tests should I run: for these files and symbols, or for my uncommitted work?"""

from collections.abc import Sequence
from functools import partial

from brownfield.answers.selection.records import Selection
from brownfield.errors import BrownfieldError
from brownfield.mapping.progress import Progress
from brownfield.mapping.session import Map, with_map


def find_tests(
    directory: str,
    targets: Sequence[str] = (),
    *,
    base: str | None = None,
    staged: bool = False,
    refresh: bool = True,
    progress: Progress | None = None,
) -> Selection:
    """The tests for some paths and symbols. With none, those for the uncommitted work, or with `base` the branch."""
    if targets and (base is not None or staged):
        hint = "Name paths and symbols, or give `--base` or `--staged`, but not both."
        raise BrownfieldError("What to find tests for is named twice.", hint)
    if targets:
        from brownfield.answers.deleted import ask_even_if_deleted
        from brownfield.answers.selection.targets import tests_for_targets

        question = partial(tests_for_targets, targets=targets)
        return ask_even_if_deleted(directory, question, refresh=refresh, progress=progress)
    if not refresh:
        hint = "Name paths or symbols, or leave out `--no-refresh`."
        raise BrownfieldError("The tests for uncommitted work need an up-to-date map.", hint)
    return _tests_for_work(directory, base, staged, progress)


def _tests_for_work(directory: str, base: str | None, staged: bool, progress: Progress | None) -> Selection:
    """The part of `check` that selects tests, without the rest of its analysis."""
    from brownfield.change.head_start import opened_work
    from brownfield.change.request import Request

    request = Request(directory, base=base, uncommitted="index" if staged else "working tree")
    with opened_work(request, progress, loading="brownfield.change.impact.selected_tests") as change:
        from brownfield.change.impact.selected_tests import tests_for_change
        from brownfield.change.impact.versions import Versions, search_in
        from brownfield.change.sides import mapped_ends

        if not change.files:
            work = "Nothing is staged" if staged else "There is no uncommitted work"
            more = f", and the branch changes nothing since {base}." if base else ". Name paths, or give `--base`."
            return Selection(warnings=[work + more])

        def select(project: Map) -> Selection:
            with mapped_ends(project, change) as (old, new):
                versions = Versions(change.files, base=search_in(project, old), head=search_in(project, new))
                return tests_for_change(change.files, versions, base=old, head=new)

        return with_map(directory, select, progress, change.repository)
