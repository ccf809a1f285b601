"""The audit log: one JSON line for each run."""

import os
import time
from typing import BinaryIO, Literal

import msgspec

from brownfield.change.reading.selection import Change
from brownfield.change.request import Level, Opinion
from brownfield.errors import BrownfieldError
from brownfield.history.periods import today
from brownfield.review.routing import Review
from brownfield.text import as_utf8

_LONGEST_LINE = 16 * 1024 * 1024
_KEYS_OF_EVERY_ENTRY = {"time", "repository", "commits", "result"}


class Commits(msgspec.Struct, frozen=True):
    """The commits that were compared."""

    base: str | None
    merge_base: str | None
    head: str | None


class LoggedResult(msgspec.Struct, frozen=True):
    """The verdict, and who should review."""

    verdict: Level
    needs_human: bool
    risk_score: int
    points: int
    required_approvals: int
    reviewers: list[str]
    opinions: list[Opinion]


class MergeCheck(msgspec.Struct, frozen=True):
    """Whether a pull request may merge. The states are those of a commit status on GitHub."""

    state: Literal["success", "pending", "failure", "error"]
    description: str
    approved_by: list[str] = []
    changes_requested_by: list[str] = []


class Action(msgspec.Struct):
    """What reached GitHub, filled in step by step so that a failure leaves a true record."""

    comment: str | None = None  # created, updated or unchanged
    labels_added: list[str] = []
    labels_removed: list[str] = []
    requested: list[str] = []
    not_requested: list[str] = []  # without a handle, or refused by GitHub
    tagged: list[str] = []
    merge_check: MergeCheck | None = None  # with `--status` or `--fail-on unapproved`
    status: str | None = None  # the name of the commit status that was set
    error: str | None = None


class LogEntry(msgspec.Struct, frozen=True):
    """One line of the log that `pr --log` keeps."""

    time: str
    repository: str | None  # owner/name for a pull request, else the clone's folder
    pull_request: int | None
    commits: Commits
    result: LoggedResult
    action: Action


def open_log(location: str) -> BinaryIO:
    """Opens a log for appending, and refuses a file that holds anything else. Unbuffered, so a line is one write."""
    try:
        # A device or a pipe, such as /dev/stderr, has no content to check.
        lacks_line_ending = os.path.isfile(location) and _check_existing_log(location)
        log = open(location, "ab", buffering=0)  # noqa: SIM115
        if lacks_line_ending:
            log.write(b"\n")
    except OSError as error:
        hint = "Give `--log` a file in a folder that you can write to."
        raise BrownfieldError(f"Cannot append to {location}: {error.strerror}.", hint) from error
    return log


def _check_existing_log(location: str) -> bool:
    """Raises unless the file is blank or opens with an entry. Returns whether its last line is unfinished."""
    with open(location, "rb") as file:
        start = file.read(_LONGEST_LINE)
        if not start:
            return False
        file.seek(-1, os.SEEK_END)
        last_byte = file.read(1)
    if b"\0" in start[:4]:
        hint = "Save the log as UTF-8, or give `--log` a new file."
        raise BrownfieldError(f"{location} is not UTF-8 text, so nothing was appended.", hint)
    first_line = as_utf8(start).lstrip().partition(b"\n")[0]
    if first_line and not _is_entry(first_line):
        hint = "Give `--log` a new file, or one that it wrote."
        raise BrownfieldError(f"{location} is not a Brownfield log, so nothing was appended.", hint)
    return last_byte != b"\n"


def _is_entry(line: bytes) -> bool:
    try:
        return msgspec.json.decode(line, type=dict[str, msgspec.Raw]).keys() >= _KEYS_OF_EVERY_ENTRY
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return False


def log_line(review: Review, change: Change, action: Action) -> bytes:
    """One run's entry, with its line ending."""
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
        LoggedResult(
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
