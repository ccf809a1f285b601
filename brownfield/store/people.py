"""Stores which of the history's authors are one person, and reads how each signs."""

from collections.abc import Mapping

from brownfield.history.people import CommitSignature, join_signatures, latest_first
from brownfield.store.database import Database

_SIGNATURES = """SELECT name, email, given_email, (SELECT max(authored) FROM commits WHERE author = authors.id), id
                 FROM authors"""


def join_authors(database: Database, handles: Mapping[str, str]) -> None:
    """Numbers the people behind the authors, so that a scorecard need not read them all. Call after `name_authors`."""
    authors = database.value("SELECT count(*) FROM authors")
    inputs = repr((authors, database.recall("mailmap", str), sorted(handles.items())))
    has_new_author = database.value("SELECT 1 FROM authors WHERE person IS NULL AND NOT bot")
    if has_new_author or database.recall("people joined from", str) != inputs:
        people = enumerate(join_signatures(stored_signatures(database), handles))
        rows = ((person, each.author_id) for person, identity in people for each in identity.signatures)
        database.execute_many("UPDATE authors SET person = ? WHERE id = ?", rows)
        database.remember("people joined from", inputs)


def stored_signatures(database: Database) -> list[CommitSignature]:
    """Every signature in the stored history, except those of bots."""
    return [CommitSignature(*row) for row in database.execute(f"{_SIGNATURES} WHERE NOT bot")]


def latest_signature(database: Database, person: int) -> CommitSignature:
    """How a person signed their last commit anywhere in the repository. They go by that name."""
    rows = database.execute(f"{_SIGNATURES} WHERE person = ? AND NOT bot", person)
    return min((CommitSignature(*row) for row in rows), key=latest_first)
