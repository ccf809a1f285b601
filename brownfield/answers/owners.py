"""Who knows a file. Time counts from the head commit's date."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import TypeVar

import msgspec

from brownfield.history.periods import YEAR, date_of, recency
from brownfield.repository.codeowners import Codeowners, CodeownersFile
from brownfield.store.database import Database
from brownfield.store.history import SignedCommit, credited_commits, history_state, signed_commits
from brownfield.store.people import latest_signature
from brownfield.text import quoted

_Group = TypeVar("_Group")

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


class Authorship:
    """Finds who has worked on files. It remembers commits and people, which many files share."""

    def __init__(self, database: Database) -> None:
        self._database, self._now = database, history_state(database).head_time
        self._signature_of = cache(partial(latest_signature, database))
        self._weight_of = cache(partial(recency, now=self._now))
        self._commits: dict[int, list[SignedCommit]] = {}  # by file
        self._authors: dict[int, list[Author]] = {}

    def of_files(self, files: Iterable[int]) -> dict[int, list[Author]]:
        """By id, the authors of each file, the largest share first."""
        files = list(files)
        self._authors |= self.of_groups({file: [file] for file in files if file not in self._authors})
        return {file: self._authors[file] for file in files}

    def of_groups(self, groups: Mapping[_Group, list[int]]) -> dict[_Group, list[Author]]:
        """The same for groups of files, in which a commit counts once."""
        known = self._commits
        if unread := {file for files in groups.values() for file in files if file not in known}:
            known |= {file: [] for file in unread}
            credited = list(credited_commits(self._database, unread))
            signed = signed_commits(self._database, {position for _, position in credited})
            for file, position in credited:
                if position in signed:
                    known[file].append(signed[position])
        return {group: self.of_commits(set().union(*map(known.__getitem__, files))) for group, files in groups.items()}

    def of_commits(self, commits: Iterable[SignedCommit]) -> list[Author]:
        """The authors of some commits. Each is named as on their latest commit anywhere."""
        work: dict[int, list[tuple[str, int]]] = defaultdict(list)
        weights: dict[int, float] = defaultdict(float)
        for authored, _, person, email in sorted(commits):
            work[person].append((email, authored))
            weights[person] += self._weight_of(authored)
        total = sum(weights.values()) or 1
        authors = []
        for person in sorted(weights, key=lambda person: (-weights[person], work[person][0]))[:_MOST_AUTHORS]:
            own, signature = work[person], self._signature_of(person)
            share, active = round(weights[person] / total, 3), self._now - signature.latest <= YEAR
            authors.append(
                Author(signature.name, list(dict(reversed(own))), len(own), share, date_of(own[-1][1]), active)
            )
        return authors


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
