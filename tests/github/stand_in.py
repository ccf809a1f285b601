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
        self.later_head = None  # takes the head's place once that has been read
        self.author = "author-a"
        self.login = "github-actions[bot]"
        self.is_read_only = False
        self.outsiders = set()
        self.failures = {}  # status by "METHOD last-part-of-path"
        self.comments, self.labels, self.reviews, self.requested = [], [], [], []
        self.documents = {}  # text that is asked for by media type, by (path, media type)
        self.calls = []

    @property
    def writes(self):
        return [call for call in self.calls if not call.startswith("GET") and call != "POST /graphql"]

    def add_comment(self, login, body):
        user = login and {"login": login}
        self.comments.append({"id": 4_000_000_000 + len(self.comments), "user": user, "body": body})
        return self.comments[-1]

    def answer(self, method, path, sent):
        self.calls.append(f"{method} {path}")
        if status := self.failures.get(f"{method} {path.rpartition('/')[2]}"):
            return status, {"message": "Validation Failed" if status == 422 else "Server Error"}
        if path == "/user":
            return _NO_ACCESS if self.login.endswith("[bot]") else (200, {"login": self.login})
        if path == "/graphql":
            return 200, {"data": {"viewer": {"login": self.login}}}
        if method == "GET":
            return self._read(path.removeprefix(_ROOT))
        if len(sent.get("body", "")) > 65_536:
            return 422, {"message": "Validation Failed"}
        return _NO_ACCESS if self.is_read_only else self._write(f"{method} {path.removeprefix(_ROOT)}", sent)

    def _read(self, path):
        if path == f"/pulls/{NUMBER}":
            head, self.head = self.head, self.later_head or self.head
            base = {"sha": self.base, "repo": {"full_name": REPOSITORY}}
            return 200, {"number": NUMBER, "user": {"login": self.author}, "base": base, "head": {"sha": head}}
        lists = {
            f"/issues/{NUMBER}/comments": self.comments,
            f"/issues/{NUMBER}/labels": [{"name": name} for name in self.labels],
            f"/pulls/{NUMBER}/reviews": [{"user": {"login": login}} for login in self.reviews],
        }
        return (200, lists[path]) if path in lists else _NOT_FOUND

    def _write(self, call, sent):
        if call == f"POST /issues/{NUMBER}/comments":
            return 201, self.add_comment(self.login, sent["body"])
        # A token that may write can edit anybody's comment.
        if edited := re.fullmatch(r"PATCH /issues/comments/(\d+)", call):
            (comment,) = (each for each in self.comments if each["id"] == int(edited[1]))
            comment["body"] = sent["body"]
            return 200, comment
        if call == f"POST /issues/{NUMBER}/labels":
            self.labels += [name for name in sent["labels"] if name not in self.labels]
            return 200, [{"name": name} for name in self.labels]
        if (name := unquote(call.removeprefix(f"DELETE /issues/{NUMBER}/labels/"))) in self.labels:
            self.labels.remove(name)
            return 200, [{"name": name} for name in self.labels]
        if call == f"POST /pulls/{NUMBER}/requested_reviewers":
            names = sent.get("reviewers", []) + [f"team {slug}" for slug in sent.get("team_reviewers", [])]
            if set(names) & {*self.outsiders, self.author}:
                return 422, {"message": "Reviews may only be requested from collaborators."}
            self.requested += names
            return 201, {"number": NUMBER}
        return _NOT_FOUND


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        url = urlsplit(self.path)
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, answer = self.server.answer(self.command, url.path, sent)
        for (path, media_type), text in self.server.documents.items():
            if self.path == _ROOT + path and media_type in self.headers["Accept"]:
                status, answer = 200, text
        self.send_response(status)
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
        self.wfile.write(body)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def log_message(self, *arguments):
        pass
