"""The parts of GitHub's REST API that acting on a pull request needs."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from urllib.parse import quote

import msgspec

from brownfield.change.reading.gh import GitHub, GitHubError

_Item = TypeVar("_Item")
_FORBIDDEN, _NOT_FOUND = 403, 404


class User(msgspec.Struct, frozen=True):
    login: str


class Comment(msgspec.Struct, frozen=True):
    id: int
    body: str = ""
    user: User | None = None  # None for a deleted account


class _Label(msgspec.Struct):
    name: str


class _Review(msgspec.Struct):
    user: User | None = None


class Client(msgspec.Struct, frozen=True):
    github: GitHub
    number: int

    def head_sha(self) -> str:
        return self.github.pull_request(self.number).head_sha

    def own_login(self) -> str:
        try:
            login = self.github.api("/user", "--jq", ".login")
        except GitHubError as error:
            if error.status != _FORBIDDEN:
                raise
            # An app's token, which a workflow's is, has no user. Only GraphQL says whose it is.
            login = self.github.api("/graphql", "-f", "query={viewer{login}}", "--jq", ".data.viewer.login")
        return login.decode().strip()

    def comments(self) -> list[Comment]:
        return self._all(f"issues/{self.number}/comments", Comment)

    def add_comment(self, body: str) -> None:
        self._send("POST", f"issues/{self.number}/comments", {"body": body})

    def edit_comment(self, comment: Comment, body: str) -> None:
        self._send("PATCH", f"issues/comments/{comment.id}", {"body": body})

    def labels(self) -> list[str]:
        return [label.name for label in self._all(f"issues/{self.number}/labels", _Label)]

    def add_labels(self, names: list[str]) -> None:
        self._send("POST", f"issues/{self.number}/labels", {"labels": names})

    def remove_label(self, name: str) -> None:
        try:
            self.github.api(f"issues/{self.number}/labels/{quote(name, safe='')}", "--method", "DELETE")
        except GitHubError as error:
            if error.status != _NOT_FOUND:  # somebody else was quicker
                raise

    def past_reviewers(self) -> list[str]:
        return [f"@{review.user.login}" for review in self._all(f"pulls/{self.number}/reviews", _Review) if review.user]

    def request_review(self, handle: str) -> None:
        organisation, _, team = handle[1:].partition("/")
        body = {"team_reviewers": [team]} if team else {"reviewers": [organisation]}
        self._send("POST", f"pulls/{self.number}/requested_reviewers", body)

    def _all(self, endpoint: str, item: type[_Item]) -> list[_Item]:
        # One item a line: versions of gh differ in how they join whole pages.
        lines = self.github.api(f"{endpoint}?per_page=100", "--paginate", "--jq", ".[]")
        try:
            return msgspec.json.Decoder(item).decode_lines(lines)
        except msgspec.DecodeError as error:
            raise GitHubError(f"{endpoint} gave an unexpected answer ({error})", "Try again.") from error

    def _send(self, method: str, endpoint: str, body: object) -> None:
        # From stdin gh sends a body in chunks, without the length that some proxies insist on.
        with TemporaryDirectory(prefix="brownfield-") as folder:
            file = Path(folder, "body.json")
            file.write_bytes(msgspec.json.encode(body))
            self.github.api(endpoint, "--method", method, "--input", str(file))
