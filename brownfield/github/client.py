"""The parts of GitHub's REST API that acting on a pull request needs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import msgspec

from brownfield.change.reading.gh import FORBIDDEN, NOT_FOUND, UNPROCESSABLE, Account, GitHub, GitHubError, PullRequest

_SERVER_ERROR = 500
_TO_COMMENT = "`pull-requests: write`"
_TO_LABEL = "`pull-requests: write`, and `issues: write` to create a label that the repository lacks"
_TO_SET_STATUS = "`statuses: write`"


class Comment(msgspec.Struct, frozen=True):
    """A comment in the pull request's conversation."""

    id: int
    body: str = ""
    user: Account | None = None  # None for a deleted account


class SubmittedReview(msgspec.Struct, frozen=True):
    """One person's review of one commit."""

    state: str = ""  # APPROVED, CHANGES_REQUESTED, COMMENTED, DISMISSED or PENDING
    commit_id: str | None = None
    submitted_at: str | None = None
    user: Account | None = None


class _Label(msgspec.Struct):
    name: str


class _Team(msgspec.Struct):
    slug: str


class _Event(msgspec.Struct):
    event: str = ""
    requested_reviewer: Account | None = None
    requested_team: _Team | None = None


class _Access(msgspec.Struct):
    permission: str  # admin, write, read or none; custom roles and `maintain` are given as their base role


class Client(msgspec.Struct, frozen=True):
    """Reads and changes one pull request."""

    github: GitHub
    pull_request: PullRequest

    def current_head(self) -> str:
        """The head commit as of now, which a push may have changed since `pull_request` was read."""
        with _explained():
            return self.github.head_sha(self.pull_request.number)

    def own_login(self) -> str:
        """The account that the token acts as."""
        try:
            login = self.github.api("/user", "--jq", ".login")
        except GitHubError as error:
            if error.status != FORBIDDEN:
                raise
            # An app's token, which a workflow's is, has no user. Only GraphQL says whose it is.
            login = self.github.api("/graphql", "-f", "query={viewer{login}}", "--jq", ".data.viewer.login")
        return login.decode().strip()

    def comments(self) -> list[Comment]:
        """Every comment, oldest first."""
        with _explained():
            return self.github.get_all(f"{self._issue}/comments", Comment)

    def add_comment(self, body: str) -> None:
        """Posts a new comment."""
        self._send("POST", f"{self._issue}/comments", {"body": body}, needs=_TO_COMMENT)

    def edit_comment(self, comment: Comment, body: str) -> None:
        """Replaces a comment's text."""
        self._send("PATCH", f"issues/comments/{comment.id}", {"body": body}, needs=_TO_COMMENT)

    def delete_comment(self, comment: Comment) -> None:
        """Deletes a comment, if it is still there."""
        self._delete(f"issues/comments/{comment.id}")

    def labels(self) -> list[str]:
        """The names of the pull request's labels."""
        with _explained():
            return [label.name for label in self.github.get_all(f"{self._issue}/labels", _Label)]

    def add_labels(self, names: list[str]) -> None:
        """Adds labels, creating any that the repository lacks."""
        self._send("POST", f"{self._issue}/labels", {"labels": names}, needs=_TO_LABEL)

    def remove_label(self, name: str) -> None:
        """Takes a label off, if it is there."""
        self._delete(f"{self._issue}/labels/{quote(name, safe='')}")

    def reviews(self) -> list[SubmittedReview]:
        """The reviews in the order of submission. GitHub lists them by when each was begun."""
        with _explained():
            reviews = self.github.get_all(f"pulls/{self.pull_request.number}/reviews", SubmittedReview)
        return sorted((each for each in reviews if each.state != "PENDING"), key=lambda each: each.submitted_at or "")

    def can_write(self, login: str) -> bool:
        """Whether someone has write access to the repository, by any route."""
        try:
            with _explained():
                access = self.github.get(f"collaborators/{quote(login, safe='')}/permission", _Access)
        except GitHubError as error:
            if error.status != NOT_FOUND:
                raise
            return False
        return access.permission in ("admin", "write")

    def ever_requested(self) -> list[str]:
        """The handles of the people and teams that were asked to review, including those who no longer are."""
        with _explained():
            events = self.github.get_all(f"{self._issue}/events", _Event)
        requests = [event for event in events if event.event == "review_requested"]
        owner = self.pull_request.repository.partition("/")[0]
        people = [f"@{each.requested_reviewer.login}" for each in requests if each.requested_reviewer]
        return people + [f"@{owner}/{each.requested_team.slug}" for each in requests if each.requested_team]

    def request_review(self, handle: str) -> None:
        """Asks `@person` or `@organisation/team` to review."""
        name, _, team = handle[1:].partition("/")
        body = {"team_reviewers": [team]} if team else {"reviewers": [name]}
        self._send("POST", f"pulls/{self.pull_request.number}/requested_reviewers", body, needs=_TO_COMMENT)

    def set_status(self, commit: str, name: str, state: str, description: str, link: str) -> None:
        """Sets a commit status, which replaces any earlier one of that name."""
        body = {"context": name, "state": state, "description": description, "target_url": link or None}
        self._send("POST", f"statuses/{commit}", body, needs=_TO_SET_STATUS)

    @property
    def _issue(self) -> str:
        return f"issues/{self.pull_request.number}"

    def _send(self, method: str, endpoint: str, body: object, *, needs: str) -> None:
        # From stdin gh sends a body in chunks, without the length that some proxies insist on.
        with TemporaryDirectory(prefix="brownfield-") as folder, _explained(needs):
            file = Path(folder, "body.json")
            file.write_bytes(msgspec.json.encode(body))
            self.github.api(endpoint, "--method", method, "--input", str(file))

    def _delete(self, endpoint: str) -> None:
        try:
            with _explained(_TO_COMMENT):
                self.github.api(endpoint, "--method", "DELETE")
        except GitHubError as error:
            if error.status != NOT_FOUND:
                raise


@contextmanager
def _explained(needs: str = "`pull-requests: read`") -> Iterator[None]:
    """Gives a refused request the remedy that fits it. `needs` names the permission for the request."""
    try:
        yield
    except GitHubError as error:
        if error.status == FORBIDDEN:
            error.hint = f"The token needs {needs}. In a fork's `pull_request` run it is always read-only."
        elif error.status == UNPROCESSABLE:
            error.hint = "GitHub refused the request as it stands. The result above is complete."
        elif error.status and error.status >= _SERVER_ERROR:
            error.hint = "GitHub had a fault; run it again."
        raise
