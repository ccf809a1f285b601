"""Everyone who may review a change, with the evidence for each, the best first."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

import msgspec

from brownfield.change.reading.selection import Change
from brownfield.history.periods import YEAR, date_of, recency
from brownfield.repository.codeowners import Codeowners, find_codeowners
from brownfield.repository.paths import parent
from brownfield.review.claims import Claim, expert_claims, owner_claims, required_claims
from brownfield.review.inputs import Inputs
from brownfield.review.people import People, Person, by_co_authors, known_signatures, may_be_handle_of, signatures_of
from brownfield.store.database import Database
from brownfield.store.history import commits_to, history_state, lineages_in, lineages_of
from brownfield.text import listing, named, quoted

_WEIGHT_OF_A_CLAIM = 0.5  # for all the changed paths, against 1 for all the work on them
_REVIEWS_THAT_HALVE_A_RANK = 4
_UNFILLED_CLAIMS_NAMED = 3


@dataclass
class Contribution:
    """How much one person has worked on some paths."""

    weight: float = 0
    commits: int = 0
    latest: int = 0
    paths: set[str] = field(default_factory=set)


@dataclass(eq=False)
class Candidate:
    """Someone who may review, with the evidence for choosing them."""

    person: Person
    claimed: dict[str, set[str]] = field(default_factory=dict)  # paths, by the kind of claim
    work: Contribution | None = None
    works_nearby: bool = False  # the work is on the folders around the change
    open_reviews: int | None = None


class Pool(msgspec.Struct, frozen=True):
    """The candidates for one change, the best first."""

    ranked: list[Candidate]
    claims: list[tuple[Claim, list[Candidate]]]  # each with those of its names who may review, the best first
    warnings: list[str]


def gather_pool(change: Change, database: Database | None, inputs: Inputs) -> Pool:
    """Ranks all who may review a change, from the team's rules and from history. Its authors are left out."""
    paths = [path for file in change.files for path in file.paths]
    if not paths:
        return Pool([], [], [])
    claims, warnings = _claims(change, paths, inputs)
    people = People(known_signatures(change, database), change.settings.review.handles)
    # Finding a handle can join two people, so all are found before any is kept.
    authors = _authors(change, inputs)
    for name in sorted({name for claim in claims for name in claim.names}.union(authors)):
        people.find(name)
    eligibility = _Eligibility(people, authors, _now(change, database))

    candidates: dict[Person, Candidate] = {}
    members = [[p for p in dict.fromkeys(map(people.find, claim.names)) if not eligibility.bar(p)] for claim in claims]
    for claim, eligible in zip(claims, members, strict=True):
        for person in eligible:
            candidates.setdefault(person, Candidate(person)).claimed.setdefault(claim.kind, set()).update(claim.paths)
    warnings += _unfilled([c for c, eligible in zip(claims, members, strict=True) if not eligible], eligibility)
    warnings += _add_history(candidates, change, database, eligibility)
    loads = {person: reviews for name, reviews in inputs.workload.items() for person in people.answering_to(name)}
    for person, candidate in candidates.items():
        candidate.open_reviews = loads.get(person)
    if not authors:
        warnings.append("The diff names no author, who may therefore be among the reviewers. Pass `--author`.")

    ranks = _ranks(list(candidates.values()), len(paths))
    ordered = [sorted((candidates[person] for person in eligible), key=ranks.__getitem__) for eligible in members]
    return Pool(list(ranks), list(zip(claims, ordered, strict=True)), warnings)


class _Eligibility:
    def __init__(self, people: People, authors: list[str], now: int) -> None:
        self.people, self.now = people, now
        self.authors = {each for name in authors for each in people.look_alikes(people.find(name))}

    def bar(self, person: Person) -> str:
        """Why they cannot review; empty where they can."""
        if person in self.authors:
            return "is the author"
        if person.handle and not person.signatures and any(may_be_handle_of(person.handle, a) for a in self.authors):
            return "seems to be the author"
        if person.last_commit and self.now - person.last_commit > YEAR:
            return f"last committed on {date_of(person.last_commit)}"
        return "is a bot" if person.is_bot else ""


def _claims(change: Change, paths: list[str], inputs: Inputs) -> tuple[list[Claim], list[str]]:
    settings = change.settings.review
    owners: list[Claim] = []
    warnings = ["There is no base commit here, so no CODEOWNERS file was read."]
    if change.base:
        owners, warnings = owner_claims(Codeowners(find_codeowners(change.base.snapshot, settings.codeowners)), paths)
    required = required_claims(settings.required_reviewers, paths)
    return [*required, *owners, *expert_claims(inputs.expertise, paths)], warnings


def _authors(change: Change, inputs: Inputs) -> list[str]:
    opener = [f"@{change.pull_request.author}"] if change.pull_request and change.pull_request.author else []
    # Whoever only brought the branch up to date did not write it.
    written = [commit for commit in change.commits if not commit.message.startswith("Merge ")] or change.commits
    signatures = signatures_of(change, ([] if inputs.author else written) + by_co_authors(change.commits))
    signed = [f"{each.name} <{each.email}>" if each.email else each.name for each in signatures]
    return [*filter(None, [inputs.author]), *opener, *signed]


def _now(change: Change, database: Database | None) -> int:
    if change.ends and change.commits:
        return change.commits[0].committed
    return history_state(database).head_time if database else 0


def _unfilled(claims: list[Claim], eligibility: _Eligibility) -> list[str]:
    required = [claim for claim in claims if claim.kind == "required"]
    owned = [claim for claim in claims if claim.kind == "owner" and claim.seats][:_UNFILLED_CLAIMS_NAMED]
    return [
        f"No {'required reviewer' if claim.kind == 'required' else 'code owner'} of {named(claim.paths)} can review: "
        + listing([f"{quoted(name)} {eligibility.bar(eligibility.people.find(name))}" for name in claim.names])
        + "."
        for claim in required + owned
    ]


def _add_history(
    candidates: dict[Person, Candidate], change: Change, database: Database | None, eligibility: _Eligibility
) -> list[str]:
    """Adds those who worked on the changed files, or else on the folders around them. Returns warnings."""
    state = history_state(database) if database else None
    if not database or not state or state.status == "missing":
        return ["There is no history here, so nobody is ranked by their work."]
    # Everybody touches lockfiles and changelogs, which says nothing of the code beside them.
    telling = [file for file in change.files if file.is_written_here and not file.has_role("docs")] or change.files
    paths = [file.diff.old_path for file in telling]
    eligible = [person for person in eligibility.people.committers() if not eligibility.bar(person)]
    work = _work_on(database, lineages_of(database, paths), eligible, eligibility.now)
    for person, own in work.items():
        candidates.setdefault(person, Candidate(person)).work = own
    while eligible and not candidates and paths != [""]:
        paths = sorted({parent(path) for path in paths})
        for person, own in _work_on(database, lineages_in(database, paths), eligible, eligibility.now).items():
            candidates[person] = Candidate(person, work=own, works_nearby=True)
    warnings = [] if work else ["The changed files have no history by anyone who could review."]
    return warnings + ([state.caveat] if state.status == "truncated" else [])


def _work_on(
    database: Database, lineages: dict[int, str], people: list[Person], now: int
) -> dict[Person, Contribution]:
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


def _ranks(candidates: list[Candidate], path_count: int) -> dict[Candidate, int]:
    all_work = sum(each.work.weight for each in candidates if each.work) or 1

    def merit(candidate: Candidate) -> float:
        claimed = sum(map(len, candidate.claimed.values())) / path_count
        worked = candidate.work.weight / all_work if candidate.work else 0
        return (worked + _WEIGHT_OF_A_CLAIM * claimed) / (
            1 + (candidate.open_reviews or 0) / _REVIEWS_THAT_HALVE_A_RANK
        )

    # Ties keep the team's own order, and then that of history.
    return {each: rank for rank, each in enumerate(sorted(candidates, key=lambda each: -round(merit(each), 9)))}
