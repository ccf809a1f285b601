"""The few endpoints of GitHub's API that Brownfield uses, as GitHub's REST reference describes them."""

import json
import os
import re
import shutil
import socketserver
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

REPOSITORY = "example/shop"
NUMBER = 7
_ROOT = f"/repos/{REPOSITORY}"
_NO_ACCESS = (403, {"message": "Resource not accessible by integration"})
_NOT_FOUND = (404, {"message": "Not Found"})


def require_program(name):
    if not shutil.which(name):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH")


class StandIn(socketserver.UnixStreamServer):
    """One pull request. Tests set and read its attributes."""

    def __init__(self, socket_path):
        super().__init__(socket_path, _Handler)
        self.base = self.head = ""
        self.base_branch, self.state = "main", "open"
        self.recorded_base = None  # the pull request's `base.sha`, where that lags the branch
        self.merge_base = None
        self.other_pulls = []
        self.later_head = None  # takes the head's place once that has been read
        self.author = "author-a"
        self.login = "github-actions[bot]"
        self.is_read_only = False
        self.may_create_labels = True
        self.outsiders = set()
        self.permissions = {}  # by login; anyone else can write
        self.rate_limits = []  # (status, headers) for each of the next requests
        self.statuses = {}  # the latest, by (commit, name)
        self.events, self.hosts = [], set()
        self.failures = {}  # status by "METHOD last-part-of-path"
        self.comments, self.labels, self.reviews, self.requested = [], [], [], []
        self.documents = {}  # text that is asked for by media type, by (path, media type)
        self.calls = []

    @property
    def writes(self):
        return [call for call in self.calls if not call.startswith(("GET", "HEAD")) and call != "POST /graphql"]

    def add_comment(self, login, body):
        user = login and {"login": login}
        self.comments.append({"id": 4_000_000_000 + len(self.comments), "user": user, "body": body})
        return self.comments[-1]

    def review(self, login, state="APPROVED"):
        user = login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}
        time = f"2024-01-01T{len(self.reviews) // 60:02}:{len(self.reviews) % 60:02}:00Z"
        self.reviews.append({"user": user, "state": state, "commit_id": self.head, "submitted_at": time})
        return self.reviews[-1]

    def check(self, commit=None):
        """The state of the status that branch protection requires, or None while it is missing."""
        return self.statuses.get((commit or self.head, f"brownfield/{self.base_branch}"), {}).get("state")

    def answer(self, method, path, sent):
        self.calls.append(f"{method} {path}")
        if status := self.failures.get(f"{method} {path.rpartition('/')[2]}"):
            return status, {"message": "Validation Failed" if status == 422 else "Server Error"}
        if path == "/user":
            return _NO_ACCESS if self.login.endswith("[bot]") else (200, {"login": self.login})
        if path == "/graphql":
            return 200, {"data": {"viewer": {"login": self.login}}}
        if method in ("GET", "HEAD"):
            return self._read(path.removeprefix(_ROOT))
        if len(sent.get("body", "")) > 65_536 or len(sent.get("description", "")) > 140:
            return 422, {"message": "Validation Failed"}
        return _NO_ACCESS if self.is_read_only else self._write(f"{method} {path.removeprefix(_ROOT)}", sent)

    def _pull(self):
        base = {"sha": self.recorded_base or self.base, "ref": self.base_branch, "repo": {"full_name": REPOSITORY}}
        user, head = {"login": self.author}, {"sha": self.head}
        return {"number": NUMBER, "state": self.state, "user": user, "base": base, "head": head}

    def _read(self, path):
        if path == f"/pulls/{NUMBER}":
            pull, self.head = self._pull(), self.later_head or self.head
            return 200, pull
        if person := re.fullmatch(r"/collaborators/(.+)/permission", path):
            permission = self.permissions.get(unquote(person[1]), "write")
            return (200, {"permission": permission}) if permission else _NOT_FOUND
        answers = {
            "": {"full_name": REPOSITORY},
            "/pulls": [*self.other_pulls, *([self._pull()] if self.state == "open" else [])],
            f"/git/ref/heads/{self.base_branch}": {"object": {"sha": self.base}},
            f"/compare/{self.base}...{self.head}": self.merge_base and {"merge_base_commit": {"sha": self.merge_base}},
            f"/issues/{NUMBER}/comments": self.comments,
            f"/issues/{NUMBER}/events": self.events,
            f"/issues/{NUMBER}/labels": [{"name": name} for name in self.labels],
            f"/pulls/{NUMBER}/reviews": self.reviews,
        }
        return _NOT_FOUND if answers.get(path) is None else (200, answers[path])

    def _write(self, call, sent):
        if call == f"POST /issues/{NUMBER}/comments":
            return 201, self.add_comment(self.login, sent["body"])
        # A token that may write can edit anybody's comment.
        if edited := re.fullmatch(r"PATCH /issues/comments/(\d+)", call):
            (comment,) = (each for each in self.comments if each["id"] == int(edited[1]))
            comment["body"] = sent["body"]
            return 200, comment
        if deleted := re.fullmatch(r"DELETE /issues/comments/(\d+)", call):
            self.comments[:] = [each for each in self.comments if each["id"] != int(deleted[1])]
            return 200, {}
        if commit := re.fullmatch(r"POST /statuses/([0-9a-f]{40})", call):
            self.statuses[commit[1], sent["context"]] = sent
            return 201, sent
        if call == f"POST /issues/{NUMBER}/labels":
            if not self.may_create_labels:
                return 403, {"message": "You do not have permission to create labels on this repository."}
            self.labels += [name for name in sent["labels"] if name not in self.labels]
            return 200, [{"name": name} for name in self.labels]
        if (name := unquote(call.removeprefix(f"DELETE /issues/{NUMBER}/labels/"))) in self.labels:
            self.labels.remove(name)
            return 200, [{"name": name} for name in self.labels]
        if call == f"POST /pulls/{NUMBER}/requested_reviewers":
            names = sent.get("reviewers", []) + [f"team {slug}" for slug in sent.get("team_reviewers", [])]
            if set(names) & {*self.outsiders, self.author}:
                return 422, {"message": "Reviews may only be requested from collaborators."}
            if "team_reviewers" in sent and self.login == "github-actions[bot]":
                return 422, {"message": "Validation Failed", "errors": ["Could not resolve to a node"]}
            self.requested += names
            for login in sent.get("reviewers", []):
                self.events.append({"event": "review_requested", "requested_reviewer": {"login": login}})
            for slug in sent.get("team_reviewers", []):
                self.events.append({"event": "review_requested", "requested_team": {"slug": slug}})
            return 201, {"number": NUMBER}
        return _NOT_FOUND


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        url = urlsplit(self.path)
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.hosts.add(self.headers["Host"])
        if self.server.rate_limits:
            status, headers = self.server.rate_limits.pop(0)
            answer = {"message": "API rate limit exceeded for installation."}
        else:
            # GitHub Enterprise Server has its API under these prefixes.
            headers, path = {}, re.sub(r"^/api(/v3)?", "", url.path)
            status, answer = self.server.answer(self.command, path, sent)
        for (path, media_type), text in self.server.documents.items():
            if self.path == _ROOT + path and media_type in self.headers["Accept"]:
                status, answer = 200, text
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        if isinstance(answer, list):
            query = {name: int(values[0]) for name, values in parse_qs(url.query).items()}
            size, page = min(100, query.get("per_page", 30)), query.get("page", 1)
            if len(answer) > size * page:
                following = f"https://{self.headers['Host']}{url.path}?per_page={size}&page={page + 1}"
                self.send_header("Link", f'<{following}>; rel="next"')
            answer = answer[size * (page - 1) : size * page]
        is_text = isinstance(answer, str)
        body = (answer if is_text else json.dumps(answer)).encode()
        self.send_header("Content-Type", "text/plain" if is_text else "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    do_HEAD = do_GET = do_POST = do_PATCH = do_DELETE = respond

    def log_message(self, *arguments):
        pass
