"""Reads a whole history in another process, into a database of its own, while this one parses and resolves."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING

from brownfield.history.mining import MiningRules
from brownfield.mapping.history_reading import Advance, read_history
from brownfield.mapping.isolation import prepare_worker, process_context
from brownfield.repository.git import Git
from brownfield.store.database import Database
from brownfield.store.history import HistoryState
from brownfield.store.history_writer import HISTORY_TABLES
from brownfield.store.place import discard

if TYPE_CHECKING:
    from multiprocessing.connection import Connection


@contextmanager
def reading_aside(
    database: Database, root: str, head: str, rules: MiningRules
) -> Iterator[Callable[[Advance], HistoryState | None]]:
    """Gives a function that waits for the history and copies it in. It returns None where the other process failed."""
    # One name is enough, as only the holder of the map's write lock uses it.
    location = database.location + "-history"
    discard(location)
    context = process_context()
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_read, args=(location, root, head, rules, sender), daemon=True)
    process.start()
    sender.close()

    def collect(advance: Advance) -> HistoryState | None:
        try:
            while not isinstance(message := receiver.recv(), HistoryState):
                advance(*message)
        except EOFError:
            return None
        database.copy_in(location, HISTORY_TABLES)
        return message

    try:
        yield collect
    finally:
        process.kill()
        process.join()
        receiver.close()
        with suppress(OSError):
            discard(location)


def _read(location: str, root: str, head: str, rules: MiningRules, parent: "Connection") -> None:
    prepare_worker()
    # On any failure the parent reads the history itself, and so reports the cause.
    with suppress(Exception), closing(Database(location)) as database:
        with database.writing(durable=False):
            database.reset("history alone")
            state = read_history(database, Git(root), head, rules, lambda *counts: parent.send(counts))
        parent.send(state)
