"""The one way in which a map changes: it is made to match a snapshot and a commit."""

from collections.abc import Callable

import msgspec

from brownfield.coverage.discovery import Report
from brownfield.graph.cycles import update_cycles
from brownfield.mapping.graph_update import GraphUpdate
from brownfield.mapping.history_update import updating_history
from brownfield.mapping.linking import Linker
from brownfield.mapping.progress import Progress
from brownfield.mapping.reports import mapped_reports
from brownfield.mapping.scoring import rescore
from brownfield.mapping.workers import FEWEST_JOBS_FOR_A_POOL
from brownfield.repository.codeowners import find_codeowners
from brownfield.repository.snapshot import Snapshot
from brownfield.roles.classifier import Classifier
from brownfield.settings import Settings
from brownfield.store.database import Database


class Synced(msgspec.Struct, frozen=True):
    linker: Linker
    disturbed: list[str]  # the files stored before that ask something which this snapshot answers differently


def sync(
    database: Database,
    snapshot: Snapshot,
    head: str | None,
    *,
    settings: Settings,
    classifier: Classifier,
    progress: Progress,
    with_history: bool = True,
    reports: Callable[[], list[Report]] = list,
    upcoming: Snapshot | None = None,
    with_lines: bool = True,
) -> Synced:
    """Call inside `database.writing()`. The result is the same whatever the database held before.

    `reports` is asked for the coverage reports once the files are stored. Without it, every file is unmeasured.
    Without `with_lines`, edges may keep the lines that they had, which spares resolving most edited files. Such a map
    must be rolled back.
    """
    graph = GraphUpdate(database, snapshot, classifier, settings)
    if upcoming and graph.parsed:
        graph.also_parse(upcoming)
    history = updating_history(
        database,
        snapshot,
        head,
        classifier=classifier,
        settings=settings,
        wanted=with_history,
        body_is_long=graph.parsed >= FEWEST_JOBS_FOR_A_POOL,
        progress=progress,
    )
    with history, graph.start_parsing() as extracted:
        graph.finish(extracted, progress, with_lines=with_lines)
        update_cycles(database, graph.written)
        rescore(database, graph.written.to_rescore, settings)
        graph.save_the_rest(extracted, progress)
    if (present := reports()) or mapped_reports(database):
        from brownfield.mapping.coverage_update import update_coverage

        rescore(database, update_coverage(database, snapshot, graph, present), settings)
    database.remember("settings", settings)
    database.remember("codeowners", find_codeowners(snapshot, settings.review.codeowners))
    database.remember("fingerprint", "")  # only a refresh can say that the map matches the working tree
    return Synced(graph.linker, graph.disturbed)
