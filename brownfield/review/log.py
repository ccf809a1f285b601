"""The audit log: one JSON line for each run."""

import time
from typing import BinaryIO

import msgspec

from brownfield.change.reading.selection import Change
from brownfield.change.request import Level, Opinion
from brownfield.errors import BrownfieldError
from brownfield.history.periods import today
from brownfield.review.routing import Review


class Commits(msgspec.Struct, frozen=True):
    base: str | None
    merge_base: str | None
    head: str | None


class Result(msgspec.Struct, frozen=True):
    verdict: Level
    needs_human: bool
    risk_score: int
    points: int
    required_approvals: int
    reviewers: list[str]
    opinions: list[Opinion]


class Action(msgspec.Struct):
    """What reached GitHub, filled in step by step so that a failure leaves a true record."""

    comment: str | None = None  # created, updated or unchanged
    labels_added: list[str] = []
    labels_removed: list[str] = []
    requested: list[str] = []
    not_requested: list[str] = []  # without a handle, or refused by GitHub
    tagged: list[str] = []
    error: str | None = None


class LogEntry(msgspec.Struct, frozen=True):
    """One line of the log that `pr --log` keeps."""

    time: str
    repository: str | None  # owner/name for a pull request, else the clone's folder
    pull_request: int | None
    commits: Commits
    result: Result
    action: Action


def open_log(location: str) -> BinaryIO:
    """Opened first, so that nothing is done which could not be recorded. Unbuffered, so that a line is one write."""
    try:
        return open(location, "ab", buffering=0)
    except OSError as error:
        hint = "Give `--log` a file in a folder that you can write to."
        raise BrownfieldError(f"Cannot append to {location}: {error.strerror}.", hint) from error


def log_line(review: Review, change: Change, action: Action) -> bytes:
    pull_request, base, reviewers = review.pull_request, change.base, review.routing.reviewer_recommendations
    folder = base.snapshot.reader.repository.root if base else None
    entry = LogEntry(
        time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(today())),
        pull_request.repository if pull_request else folder,
        pull_request.number if pull_request else None,
        Commits(
            base.sha if base else pull_request.base_sha if pull_request else None,
            review.merge_base_sha,
            review.head_sha,
        ),
        Result(
            review.verdict,
            review.needs_human,
            review.routing.risk_assessment.risk_score,
            review.points.score,
            reviewers.required_approvals,
            [each.reviewer for each in reviewers.primary_reviewers],
            review.opinions,
        ),
        action,
    )
    return msgspec.json.encode(entry) + b"\n"
