"""Chooses the reviewers from the pool, and says why."""

import msgspec

from brownfield.change.request import LEVELS, Level
from brownfield.history.periods import date_of
from brownfield.review.pool import Candidate, Pool
from brownfield.text import count, listing, named, quoted

_MOST_PRIMARIES = 10  # unless more are required
_OPTIONAL = 3
_CLAIMS = {"required": "required reviewer for", "owner": "code owner of", "expert": "listed expert on"}


class OptionalReviewer(msgspec.Struct, frozen=True):
    """Someone who could review, and why."""

    reviewer: str  # the handle where it is known, else `Name <address>`
    reason: str
    name: str  # the same, without the address
    handle: str | None
    code_owner: bool
    required: bool


class PrimaryReviewer(OptionalReviewer, frozen=True):
    """Someone who should be asked to review."""

    expertise_match: str
    workload_note: str
    open_reviews: int | None


class Recommendations(msgspec.Struct, frozen=True):
    """Whom to ask, and how many approvals the change needs."""

    primary_reviewers: list[PrimaryReviewer]
    optional_reviewers: list[OptionalReviewer]
    required_approvals: int


def recommend_reviewers(pool: Pool, verdict: Level) -> tuple[Recommendations, list[str]]:
    """Chooses enough reviewers for every claim and for the verdict's approvals. Also returns warnings."""
    approvals = 1 + LEVELS.index(verdict)
    chosen, uncovered = _seated(pool)
    others = [candidate for candidate in pool.ranked if candidate not in chosen]
    lacking = max(0, approvals - len(chosen))
    chosen.update(others[:lacking])
    primary = [_primary(candidate) for candidate in pool.ranked if candidate in chosen]
    warnings = []
    if uncovered:
        warnings.append(f"The change has too many owners to ask them all. Left without one: {named(uncovered)}.")
    if len(chosen) < approvals:
        warnings.append(
            f"It needs {count(approvals, 'approval')}, but {count(len(chosen), 'reviewer')} could be found."
        )
    return Recommendations(primary, list(map(_optional, others[lacking:][:_OPTIONAL])), approvals), warnings


def _seated(pool: Pool) -> tuple[set[Candidate], list[str]]:
    """Few people who between them fill every claim's seats; and the paths whose owners there was no room for."""
    chosen: set[Candidate] = set()
    uncovered: list[str] = []
    for claim, eligible in sorted(pool.claims, key=lambda pair: (pair[0].kind != "required", -len(pair[0].paths))):
        free = [candidate for candidate in eligible if candidate not in chosen]
        wanted = free[: max(0, claim.seats - (len(eligible) - len(free)))]
        if claim.kind == "required" or len(chosen) + len(wanted) <= _MOST_PRIMARIES:
            chosen.update(wanted)
        elif wanted:
            uncovered += claim.paths
    return chosen, list(dict.fromkeys(uncovered))


def _optional(candidate: Candidate) -> OptionalReviewer:
    claimed, work, person = candidate.claimed, candidate.work, candidate.person
    reasons = [f"{what} {named(sorted(claimed[kind]))}" for kind, what in _CLAIMS.items() if kind in claimed]
    if work:
        place = "the changed files"
        if candidate.works_nearby:
            place = listing([quoted(f"{folder}/") if folder else "the repository" for folder in sorted(work.paths)])
        reasons.append(f"{count(work.commits, 'commit')} to {place}, the latest on {date_of(work.latest)}")
    reason = "; ".join(reasons)
    return OptionalReviewer(
        person.label,
        f"{reason[0].upper()}{reason[1:]}.",
        person.name,
        person.handle,
        "owner" in claimed,
        "required" in claimed,
    )


def _primary(candidate: Candidate) -> PrimaryReviewer:
    worked = candidate.work.paths if candidate.work and not candidate.works_nearby else set()
    known, load = sorted(worked.union(*candidate.claimed.values())), candidate.open_reviews
    return PrimaryReviewer(
        **msgspec.structs.asdict(_optional(candidate)),
        expertise_match=f"Knows {named(known)}." if known else "Knows the code around the change.",
        workload_note="Workload unknown." if load is None else f"{count(load, 'open review')}.",
        open_reviews=load,
    )
