"""Answers about a file or symbol that uncommitted work has removed, from a map of HEAD."""

from collections.abc import Callable
from contextlib import suppress
from typing import Protocol, TypeVar

from brownfield.errors import NotFound
from brownfield.mapping.progress import Progress
from brownfield.mapping.session import Map, with_map

_AT_HEAD = "This is gone from the working tree, so the answer is for the last commit. `check` says what that breaks."


class _HasWarnings(Protocol):
    @property
    def warnings(self) -> list[str]: ...


Warned = TypeVar("Warned", bound=_HasWarnings)


def ask_even_if_deleted(
    directory: str, question: Callable[[Map], Warned], *, refresh: bool = True, progress: Progress | None = None
) -> Warned:
    """Like `ask`, but what the working tree lacks is looked for at HEAD. The answer's first warning then says so."""

    def answer(project: Map) -> Warned:
        try:
            return project.answer(question, refresh=refresh, options=None)
        except NotFound:
            with suppress(NotFound):
                if earlier := _answer_at_head(project, question):
                    earlier.warnings.insert(0, _AT_HEAD)
                    return earlier
            raise

    return with_map(directory, answer, progress)


def _answer_at_head(project: Map, question: Callable[[Map], Warned]) -> Warned | None:
    """None where HEAD has no file that the map lacks or has in another version."""
    from brownfield.mapping.forecasting import update_forecast
    from brownfield.mapping.sides import mapped_side
    from brownfield.mapping.target import Target
    from brownfield.repository.snapshot import commit_snapshot
    from brownfield.roles.classifier import Classifier
    from brownfield.store.files import mapped_blobs

    if not (head := project.repository.head()):
        return None
    snapshot, settings = commit_snapshot(project.repository, head), project.settings
    with_history = project.database.recall("with history", bool) is not False
    target = Target(snapshot, head, settings, Classifier.of(snapshot, settings), with_history)
    if target.without_excluded(snapshot).blobs.items() <= mapped_blobs(project.database).items():
        return None
    with mapped_side(project, target) as side:
        with side.database.writing():
            update_forecast(side.database)
            side.database.remember("fingerprint", head)  # or remembered answers would pass for the working tree's
        earlier = Map(project.directory, project.repository, side.database, project.progress)
        earlier.cache = project.cache
        return question(earlier)
