"""Finds places in the stored sequence of commits, and cuts and extends it."""

import math

import msgspec
from msgspec.structs import astuple

from brownfield.history.lineage import Name, Successor
from brownfield.history.mining import MinedHistory
from brownfield.history.people import Mailmap, is_bot
from brownfield.store.database import Database

HISTORY_TABLES = ("commits", "authors", "names", "touches", "subtree_commits")


class Moment(msgspec.Struct, frozen=True):
    """A commit, with its place in the sequence and its date."""

    position: int
    sha: str
    committed: int


def last_moment_by(database: Database, time: float = math.inf) -> Moment | None:
    """The newest first-parent commit that was made by then."""
    sql = """SELECT position, sha, committed FROM commits WHERE mainline AND committed <= ?
             ORDER BY position DESC LIMIT 1"""
    row = database.execute(sql, time).fetchone()
    return Moment(*row) if row else None


def first_moment(database: Database) -> Moment | None:
    """The oldest first-parent commit."""
    row = database.execute("SELECT position, sha, committed FROM commits WHERE mainline ORDER BY position").fetchone()
    return Moment(*row) if row else None


def reaches_boundary(database: Database) -> bool:
    """Whether the history ends at the edge of a shallow clone."""
    return bool(database.value("SELECT 1 FROM commits WHERE boundary"))


def file_lineages(database: Database) -> list[tuple[int, str, int | None]]:
    """Each mapped file's id, path and lineage, in path order."""
    return database.execute("SELECT file, path, lineage FROM file_lineages ORDER BY path").fetchall()


def mainline_position(database: Database, sha: str) -> int | None:
    """The position of a commit on the first-parent line, or None where it is not on it."""
    position: int | None = database.value("SELECT position FROM commits WHERE sha = ? AND mainline", sha)
    return position


def last_position(database: Database) -> int:
    """The position of the newest commit, which is also the number of commits."""
    return int(database.value("SELECT coalesce(max(position), 0) FROM commits"))


def last_lineage(database: Database) -> int:
    """The highest number that any lineage has."""
    return int(database.value("SELECT coalesce(max(lineage), 0) FROM names"))


def current_name(database: Database, path: str) -> Name | None:
    """The latest record of which lineage a path belongs to."""
    row = database.execute("SELECT * FROM names WHERE path = ? ORDER BY position DESC LIMIT 1", path).fetchone()
    return Name(*row) if row else None


def cut_history(database: Database, position: int) -> None:
    """Forgets every commit after `position`."""
    if position < last_position(database):
        for table in ("commits", "touches", "names", "subtree_commits", "activity"):
            database.execute(f"DELETE FROM {table} WHERE position > ?", position)
        # Lineages that began after the cut may have inherited touches from before it.
        database.execute("DELETE FROM touches WHERE lineage > ?", last_lineage(database))
        database.execute("DELETE FROM authors WHERE NOT EXISTS (SELECT 1 FROM commits WHERE author = authors.id)")


def append_history(database: Database, mined: MinedHistory, names: list[Name], heirs: list[Successor]) -> None:
    """Stores mined commits. Each of `heirs` also inherits the touches of the file that it continues."""
    authors = dict.fromkeys(commit.author for commit in mined.commits)
    database.insert("INSERT OR IGNORE INTO authors (given_name, given_email)", authors)
    find_author = "SELECT id FROM authors WHERE given_name = ? AND given_email = ?"
    ids = {author: database.value(find_author, *author) for author in authors}
    database.insert("INSERT INTO commits", ((*astuple(commit)[:-1], ids[commit.author]) for commit in mined.commits))
    database.insert("INSERT OR REPLACE INTO names", map(astuple, names))
    database.insert("INSERT OR IGNORE INTO touches", mined.touches)
    database.execute_many(
        """INSERT OR IGNORE INTO touches
           SELECT ?, position, credit, fix FROM touches WHERE lineage = ? AND position <= ?""",
        ((heir.lineage, heir.earlier.lineage, heir.earlier.position) for heir in heirs),
    )


def subtree_folders(database: Database) -> dict[str, str]:
    """By id, the folder of each stored commit that came from another repository."""
    return dict(database.execute("SELECT sha, folder FROM subtree_commits JOIN commits USING (position)"))


def append_subtree_folders(database: Database, mined: MinedHistory, folders: dict[str, str]) -> None:
    """Stores the folders of those of the mined commits that have one."""
    rows = ((commit.position, folders[commit.sha]) for commit in mined.commits if commit.sha in folders)
    database.insert("INSERT INTO subtree_commits", rows)


def name_authors(database: Database, mailmap_text: str) -> None:
    """Applies the mailmap to new authors, or to all of them where it has changed."""
    unchanged = database.recall("mailmap", str) == mailmap_text
    select = "SELECT id, given_name, given_email FROM authors" + (" WHERE name IS NULL" if unchanged else "")
    if authors := database.execute(select).fetchall():
        mailmap = Mailmap(mailmap_text)
        people = ((author, *mailmap.canonical(name, email)) for author, name, email in authors)
        rows = ((name, email, is_bot(name, email), author) for author, name, email in people)
        database.execute_many("UPDATE authors SET name = ?, email = ?, bot = ? WHERE id = ?", rows)
    if not unchanged:
        database.remember("mailmap", mailmap_text)
