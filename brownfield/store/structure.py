"""Reads the graph and its history in bulk, for questions about the structure as a whole.

Rows travel as one JSON value, which is several times quicker than a tuple for each.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import msgspec

from brownfield.languages.file_types import LANGUAGES
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.edges import MAKES_CYCLES
from brownfield.store.files import within

_NAMED_IN_CODE = ("import", "dynamic", "type", "reference")
_CODE = as_list(name for name, record in LANGUAGES.items() if record.form == "code")
_WITH_GLOBAL_NAMES = as_list(name for name, record in LANGUAGES.items() if record.has_global_names)
_OWN_CODE = "role IN ('source', 'generated') AND language IS NOT NULL"
_OWN_SOURCE = "role = 'source' AND language IS NOT NULL"


class Member(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """The little that a module needs to know of one of its files."""

    id: int
    path: str
    lines: int  # 0 for a generated file
    package: str  # the folder of its workspace member or build module
    score: int | None
    cycle: int | None


class Commit(NamedTuple):
    """A commit that gives credit, with the mapped files that it changed."""

    person: int | None  # None for a bot
    email: str
    authored: int
    files: list[int]


def written_edges(database: Database, kinds: Collection[str] | None = None) -> dict[int, list[int]]:
    """By source, the targets of the dependencies that an author wrote.

    Those are imports and names in code, and templates, styles and data that are named by convention. `kinds` chooses
    others. Dispatch, a link to a page, and what only inline tests use never count.
    """
    language = "coalesce((SELECT language FROM files WHERE id = {}), '')".format
    wanted, parameters = f"kind IN {LIST}", [as_list(kinds or _NAMED_IN_CODE)]
    if not kinds or "reference" in kinds:
        wanted += f" OR kind = 'via' AND how = '' AND {language('source')} IN {LIST}"
        parameters.append(_WITH_GLOBAL_NAMES)
    if not kinds:
        wanted += f" OR kind = 'convention' AND {language('target')} NOT IN {LIST}"
        parameters.append(_CODE)
    return _targets(database, f"NOT (by_tests OR by_dispatch OR by_pointer) AND ({wanted})", *parameters)


def cycle_edges(database: Database) -> dict[int, list[int]]:
    """By source, the targets of the edges that count towards cycles."""
    return _targets(database, MAKES_CYCLES)


def _targets(database: Database, condition: str, *parameters: str) -> dict[int, list[int]]:
    sql = f"""SELECT '{{' || coalesce(group_concat(entry), '') || '}}' FROM (
                  SELECT '"' || source || '":[' || group_concat(target) || ']' AS entry FROM edges
                  WHERE {condition} GROUP BY source)"""
    return msgspec.json.decode(database.value(sql, *parameters), type=dict[int, list[int]])


def edges_from(database: Database, paths: Iterable[str]) -> set[tuple[str, str, str]]:
    """The source, target and kind of every edge from some files."""
    sql = f"""SELECT one.path, other.path, kind FROM files AS one
              CROSS JOIN edges ON source = one.id CROSS JOIN files AS other ON other.id = target
              WHERE one.path IN {LIST}"""
    return set(database.execute(sql, as_list(paths)))


def any_edge(database: Database, sources: Collection[int], targets: Collection[int]) -> bool:
    """Whether an edge of any kind leads from one of `sources` to one of `targets`."""
    sql = f"SELECT 1 FROM edges WHERE source IN {LIST} AND +target IN {LIST} LIMIT 1"
    return bool(database.value(sql, as_list(sources), as_list(targets)))


def module_members(database: Database, folder: str) -> list[Member]:
    """The files of a folder's modules, in path order. Examples, and then tests, count only where nothing else does."""
    condition, parameters = within(folder)
    tiers = [(f"{_OWN_SOURCE} AND NOT is_example", f"{_OWN_CODE} AND NOT is_example"), (_OWN_SOURCE, _OWN_CODE)]
    present = f"SELECT 1 FROM files WHERE {condition} AND {{}} LIMIT 1".format
    wanted = next((all_ for some, all_ in tiers if database.value(present(some), *parameters)), "language IS NOT NULL")
    sql = f"""SELECT json_group_array(json_array(id, path, lines * (role != 'generated'), module, score, cycle))
              FROM files WHERE {wanted} AND {condition}"""
    members = msgspec.json.decode(database.value(sql, *parameters), type=list[Member])
    return sorted(members, key=lambda member: member.path)


def files_of_tests(database: Database) -> set[int]:
    """The files whose role is that of a test."""
    return set(database.column("SELECT id FROM files WHERE role = 'test'"))


def unanalysed_files(database: Database) -> dict[int, str | None]:
    """The files that have no score, as their dependencies are not read, each with its language if it has one."""
    return dict(database.execute("SELECT id, language FROM files WHERE score IS NULL"))


def partly_read_files(database: Database) -> set[int]:
    """The analysed files that may lack edges: skipped, with a syntax error, or with an unresolved import.

    Tests are left out, as theirs are mostly fixtures that are broken on purpose.
    """
    sql = """SELECT id FROM files WHERE score IS NOT NULL AND role != 'test'
             AND (skipped IS NOT NULL OR error_line > 0 OR id IN (SELECT source FROM gaps WHERE name != ''))"""
    return set(database.column(sql))


def latest_commits(database: Database, most: int) -> list[Commit]:
    """Those of the latest `most` commits that give credit, oldest first."""
    since = (database.value("SELECT max(position) FROM commits") or 0) - most
    sql = "SELECT json_group_array(json_array(lineage, file)) FROM file_lineages WHERE lineage IS NOT NULL"
    file_of = dict(msgspec.json.decode(database.value(sql), type=list[tuple[int, int]]))
    sql = """SELECT CASE WHEN NOT bot THEN person END, email, authored, lineages
             FROM (SELECT position, json_group_array(lineage) AS lineages FROM touches INDEXED BY touches_by_commit
                   WHERE position > ? AND credit GROUP BY position)
             CROSS JOIN commits USING (position) CROSS JOIN authors ON authors.id = author
             ORDER BY authored, position"""
    return [
        Commit(person, email, authored, [file_of[each] for each in msgspec.json.decode(lineages) if each in file_of])
        for person, email, authored, lineages in database.execute(sql, since)
    ]
