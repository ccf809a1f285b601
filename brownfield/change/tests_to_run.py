"""Which tests should I run: for these files and symbols, or for my uncommitted work?"""

from collections.abc import Sequence
from functools import partial

from brownfield.answers.deleted import ask_even_if_deleted
from brownfield.answers.selection.records import Selection
from brownfield.errors import BrownfieldError
from brownfield.mapping.progress import Progress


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
        from brownfield.answers.selection.targets import tests_for_targets

        question = partial(tests_for_targets, targets=targets)
        return ask_even_if_deleted(directory, question, refresh=refresh, progress=progress)
    if not refresh:
        hint = "Name paths or symbols, or leave out `--no-refresh`."
        raise BrownfieldError("The tests for uncommitted work need an up-to-date map.", hint)
    from brownfield.change.tests_for_work import tests_for_work

    return tests_for_work(directory, base=base, staged=staged, progress=progress)
