"""What history says of people: how they sign, and how much they have worked on some paths."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from operator import attrgetter

from brownfield.change.reading.commits import Ends, own_commits
from brownfield.change.reading.diff import OwnCommit
from brownfield.change.reading.selection import Change
from brownfield.history.people import CommitSignature, Mailmap, is_bot
from brownfield.history.periods import recency
from brownfield.review.people import Person
from brownfield.store.database import Database
from brownfield.store.history import commits_to
from brownfield.store.people import stored_signatures
from brownfield.text import decode


@dataclass
class Contribution:
    """How much one person has worked on some paths."""

    weight: float = 0
    commits: int = 0
    latest: int = 0
    paths: set[str] = field(default_factory=set)


def known_signatures(change: Change, database: Database | None) -> list[CommitSignature]:
    """The signatures of everyone but bots who has committed to the base or to the change.

    The stored history stops at the merge base, so the commits on either side of it are added.
    """
    commits, base, ends = change.commits, change.base, change.ends
    if base and ends and ends.base != ends.merge_base and (git := base.snapshot.reader.repository.git):
        commits = commits + own_commits(git, Ends(ends.merge_base, ends.merge_base, ends.base))
    stored = stored_signatures(database) if database else []
    return stored + [each for each in signatures_of(change, commits) if not is_bot(each.name, each.email)]


def signatures_of(change: Change, commits: list[OwnCommit]) -> list[CommitSignature]:
    """How the authors of these commits sign, after the base's `.mailmap`."""
    mailmap = Mailmap(decode(change.base.snapshot.read(".mailmap") or b"") if change.base else "")
    latest = {
        (each.author_name, each.author_email): each.committed for each in sorted(commits, key=attrgetter("committed"))
    }
    return [CommitSignature(*mailmap.canonical(name, email), email, time) for (name, email), time in latest.items()]


def work_on(database: Database, lineages: dict[int, str], people: list[Person], now: int) -> dict[Person, Contribution]:
    """What each of `people` has contributed to these lineages, where they have anything.

    A commit's weight halves each year, and grows with the square root of how many of the files it touched.
    """
    by_author = {each.author_id: person for person in people for each in person.signatures if each.author_id}
    work: dict[Person, Contribution] = defaultdict(Contribution)
    for author, authored, touched in commits_to(database, lineages, by_author):
        own = work[by_author[author]]
        own.weight += recency(authored, now) * math.sqrt(len(touched))
        own.commits += 1
        own.latest = max(own.latest, authored)
        own.paths.update(lineages[lineage] for lineage in touched)
    return dict(work)
