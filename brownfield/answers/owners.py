"""Who knows a file. Time counts from the head commit's date."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import groupby
from operator import itemgetter

import msgspec

from brownfield.history.periods import YEAR, date_of, recency
from brownfield.repository.codeowners import Codeowners, CodeownersFile
from brownfield.store.database import Database
from brownfield.store.history import credited_work_by_file, history_state
from brownfield.store.people import latest_signature
from brownfield.text import quoted

_SMALLEST_SHARE_OF_KNOWLEDGE = 0.05
_MOST_AUTHORS = 10


class Author(msgspec.Struct, frozen=True):
    """A person who has worked on some files."""

    name: str
    emails: list[str]  # the latest first
    commits: int
    share: float  # of the work on these files, where a commit's weight halves each year
    last_commit: str  # to these files
    active: bool  # has committed anywhere in the repository within a year


def codeowners_of(database: Database) -> Codeowners:
    """The rules of the mapped snapshot's CODEOWNERS file."""
    return Codeowners(database.recall("codeowners", CodeownersFile) or CodeownersFile())


def authors_by_file(database: Database, files: Iterable[int]) -> Iterator[tuple[int, list[Author]]]:
    """The id of each of `files` that has authors, with those authors, the largest share first.

    Each is named as on their latest commit anywhere.
    """
    authors_of = _author_finder(database)
    for file, rows in groupby(credited_work_by_file(database, files), itemgetter(0)):
        yield file, authors_of(row[1:] for row in rows)


def authors_by_group(database: Database, work: dict[str, list[tuple[int, str, int]]]) -> dict[str, list[Author]]:
    """The authors of each group of files, given the person, address and time of each commit to it, oldest first."""
    return dict(zip(work, map(_author_finder(database), work.values()), strict=True))


def _author_finder(database: Database) -> Callable[[Iterable[tuple[int, str, int]]], list[Author]]:
    """Gives a function from commits to their authors. It remembers people and times, which many files share."""
    now, signature_of = history_state(database).head_time, cache(partial(latest_signature, database))
    weight_of = cache(partial(recency, now=now))

    def authors_of(credited: Iterable[tuple[int, str, int]]) -> list[Author]:
        work: dict[int, list[tuple[str, int]]] = defaultdict(list)
        weights: dict[int, float] = defaultdict(float)
        for person, email, authored in credited:
            work[person].append((email, authored))
            weights[person] += weight_of(authored)
        total = sum(weights.values()) or 1
        authors = []
        for person in sorted(weights, key=lambda person: (-weights[person], work[person][0]))[:_MOST_AUTHORS]:
            commits, signature = work[person], signature_of(person)
            emails = list(dict(reversed(commits)))
            share, active = round(weights[person] / total, 3), now - signature.latest <= YEAR
            authors.append(Author(signature.name, emails, len(commits), share, date_of(commits[-1][1]), active))
        return authors

    return authors_of


def who_knows(authors: list[Author]) -> list[Author]:
    """The authors worth asking: still active, with 5% of the work or a quarter of the main author's share."""
    least = min(_SMALLEST_SHARE_OF_KNOWLEDGE, authors[0].share / 4) if authors else 0
    return [author for author in authors if author.active and author.share >= least]


def knowledge_warnings(authors: list[Author]) -> list[str]:
    """Warns where only one active person knows a file, or nobody does.

    With no authors at all it is silent: then who knows the file is unknown, rather than nobody.
    """
    active = who_knows(authors)
    if len(active) == 1:
        return [f"Only one active person knows this file: {quoted(active[0].name)}."]
    if authors and not active:
        return ["Nobody who knows this file is still active: its main authors have not committed for over a year."]
    return []
