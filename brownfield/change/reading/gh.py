"""Reads pull requests from GitHub. Every request goes through the `gh` client, which holds the user's token."""

import os
import re
import subprocess
import sys
import threading
import time
from itertools import count
from typing import TypeVar
from urllib.parse import quote

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.patterns import regex
from brownfield.repository.location import find_repository
from brownfield.resources import find_program
from brownfield.text import decode

FORBIDDEN, NOT_FOUND, NOT_ACCEPTABLE, UNPROCESSABLE, TOO_MANY_REQUESTS = 403, 404, 406, 422, 429

_Shape = TypeVar("_Shape")
_NUMBER = regex(r"#?([0-9]{1,10})")
_REPOSITORY_URL = r"https?://(?:www\.)?(?P<host>[\w.:-]+)/(?P<repository>[\w.-]+/[\w.-]+)"
_PULL_REQUEST_URL = regex(_REPOSITORY_URL + r"/pull/(?P<number>[0-9]{1,10})(?:[/?#].*)?")
_REMOTE_HOST = regex(r"\t(?:[\w+]+://)?(?:[^/@\s]*@)?(\w[\w.-]*)[:/](?!/)")  # in `git remote --verbose`
_HTTP_STATUS = regex(r"\bHTTP (\d{3})\b")
_WOULD_ALTER_OUTPUT = ("CLICOLOR_FORCE", "GH_FORCE_TTY", "GH_DEBUG", "DEBUG")
_ALLOW_ESCAPES = "--allow-escape-sequences"
_TIMEOUT_SECONDS = 120
_RETRIES = 2
_LONGEST_WAIT_SECONDS = 120


class GitHubError(BrownfieldError):
    """A failure of `gh`. `status` is the HTTP status, where GitHub answered."""

    def __init__(self, said: str, hint: str) -> None:
        super().__init__(f"gh failed: {said}", hint)
        status = _HTTP_STATUS.search(said)
        self.status = int(status[1]) if status else None


class PullRequest(msgspec.Struct, frozen=True):
    """A pull request as it stands now."""

    number: int
    repository: str  # owner/name
    url: str
    author: str  # a login; empty for a deleted account
    base_branch: str
    base_sha: str  # the branch's tip; once the pull request is closed, the last base that GitHub recorded
    head_sha: str


class Account(msgspec.Struct, frozen=True):
    """A user or a bot on GitHub."""

    login: str
    type: str = "User"


class _Response(msgspec.Struct, frozen=True):
    headers: dict[str, str]  # by lower-case name
    body: bytes


class GitHub(msgspec.Struct, frozen=True):
    """One repository's REST API. An endpoint without a leading slash lies under `repos/OWNER/NAME/`."""

    directory: str
    repository: str = "{owner}/{repo}"  # which gh fills in from the folder's remotes
    host: str | None = None  # None for gh's default

    def api(self, endpoint: str, *options: str) -> bytes:
        """The body of the answer to `gh api`."""
        return self._request(endpoint, options).body

    def get(self, endpoint: str, shape: type[_Shape]) -> _Shape:
        """A JSON answer as a record."""
        return _parse(endpoint, self.api(endpoint), shape)

    def get_all(self, endpoint: str, item: type[_Shape]) -> list[_Shape]:
        """The items on every page of a list."""
        items: list[_Shape] = []
        for page in count(1):
            response = self._request(f"{endpoint}?per_page=100&page={page}", ())
            items += _parse(endpoint, response.body, list[item])  # type: ignore[valid-type]
            if 'rel="next"' not in response.headers.get("link", ""):
                break
        return items

    def pull_request(self, number: int) -> PullRequest:
        """Looks a pull request up, with the tip of its base branch."""
        pull = self.get(f"pulls/{number}", _Pull)
        # GitHub's `base.sha` lags the branch. But after a merge the branch holds the head, and would give no change.
        is_open = pull.state == "open" and pull.base.ref
        base = self.get(f"git/ref/heads/{quote(pull.base.ref)}", _Reference).object if is_open else pull.base
        repository = pull.base.repo.full_name if pull.base.repo else self.repository
        author = pull.user.login if pull.user else ""
        return PullRequest(number, repository, pull.html_url, author, pull.base.ref, base.sha, pull.head.sha)

    def head_sha(self, number: int) -> str:
        """The commit that a pull request's head is at now."""
        return self.get(f"pulls/{number}", _Pull).head.sha

    def pull_requests_at(self, head_sha: str) -> list[int]:
        """The numbers of the open pull requests whose head is this commit, including those from forks."""
        return sorted(pull.number for pull in self.get_all("pulls", _Pull) if pull.head.sha == head_sha)

    def merge_base(self, pull_request: PullRequest) -> str:
        """The commit where the pull request leaves its base branch."""
        endpoint = f"compare/{pull_request.base_sha}...{pull_request.head_sha}?per_page=1"
        return self.get(endpoint, _Comparison).merge_base_commit.sha

    def file_at(self, commit: str, path: str) -> bytes | None:
        """A file's content, or None where the commit has no such file."""
        try:
            return self.api(f"contents/{path}?ref={commit}", "-H", "Accept: application/vnd.github.raw")
        except GitHubError as error:
            if error.status != NOT_FOUND:
                raise
            return None

    def diff(self, pull_request: PullRequest) -> bytes:
        """GitHub's unified diff of the pull request, for a clone that lacks its commits."""
        try:
            diff = self.api(f"pulls/{pull_request.number}", "-H", "Accept: application/vnd.github.v3.diff")
        except GitHubError as error:
            if error.status not in (NOT_ACCEPTABLE, UNPROCESSABLE):
                raise
            hint = "GitHub gives no diff above 300 files or 20,000 lines. Fetch both commits (`fetch-depth: 0`)."
            raise BrownfieldError(error.message, hint) from error
        if self.head_sha(pull_request.number) != pull_request.head_sha:
            raise BrownfieldError("The pull request's head moved while its diff was read.", "Run it again.")
        return diff

    def _request(self, endpoint: str, options: tuple[str, ...]) -> _Response:
        """Waits out a short rate limit. GitHub did nothing for a request that it limited, so writes are retried too."""
        path = endpoint[1:] if endpoint.startswith("/") else f"repos/{self.repository}/{endpoint}"
        arguments = ["api", path, "--include", *options, *(["--hostname", self.host] if self.host else [])]
        retries = 0
        while True:
            done = _run_gh(self.directory, arguments)
            response = _split_headers(done.stdout)
            if not done.returncode:
                return response
            error = _failure(done)
            if _ALLOW_ESCAPES in error.message and _ALLOW_ESCAPES not in arguments:
                # A recent gh withholds a body that has an escape byte. An older one rejects this option.
                arguments.append(_ALLOW_ESCAPES)
                continue
            if not _is_rate_limit(error):
                raise error
            seconds = _seconds_until_retry(response.headers, retries)
            if retries == _RETRIES or seconds > _LONGEST_WAIT_SECONDS:
                message = f"GitHub's rate limit for this token is used up (HTTP {error.status})."
                raise BrownfieldError(message, f"Run it again in {seconds // 60 + 1} min.")
            print(f"Waiting {seconds} s for GitHub's rate limit.", file=sys.stderr)
            time.sleep(seconds)
            retries += 1


def names_pull_request(target: str) -> bool:
    """Whether `pr`'s TARGET is a pull request's number or URL, rather than a branch or a range."""
    return bool(_NUMBER.fullmatch(target)) or "://" in target


def locate_pull_request(directory: str, target: str) -> tuple[GitHub, int]:
    """The repository and number that a pull request's number or URL stands for."""
    if number := _NUMBER.fullmatch(target):
        return _repository_of_clone(directory), int(number[1])
    if url := _PULL_REQUEST_URL.fullmatch(target):
        return GitHub(directory, url["repository"], url["host"]), int(url["number"])
    raise BrownfieldError(f"{target} is not a GitHub pull request.", "Its URL ends in /OWNER/NAME/pull/NUMBER.")


def _repository_of_clone(directory: str) -> GitHub:
    """`gh api` takes the owner and name from the remotes, but not the host, so that is always found here."""
    if named := os.environ.get("GH_REPO"):
        if named.count("/") == 1 and ":" not in named:
            return GitHub(directory, named)
    else:
        git = find_repository(directory).git
        hosts = set(_REMOTE_HOST.findall(decode(git.run("remote", "--verbose")))) if git else set()
        if hosts <= {"github.com"}:
            return GitHub(directory, host="github.com" if hosts else None)
    # It costs a request, but gh knows SSH aliases, `gh repo set-default`, and which hosts may be sent a token.
    done = _run_gh(directory, ["browse", "--no-browser"])
    url = re.match(_REPOSITORY_URL, decode(done.stdout))
    if not url:
        raise _failure(done, "Give the pull request's URL, or run `gh auth login` for the remote's host.")
    return GitHub(directory, url["repository"], url["host"])


def _run_gh(directory: str, arguments: list[str]) -> "subprocess.CompletedProcess[bytes]":
    program = find_program("gh")
    if program is None:
        hint = "Install the GitHub CLI and run `gh auth login`, or name the commits with `--base` and `--head`."
        raise BrownfieldError("A pull request needs the `gh` client, which is not on PATH.", hint)
    environment = {name: value for name, value in os.environ.items() if name not in _WOULD_ALTER_OUTPUT}
    notice = threading.Timer(1, print, ["Waiting for GitHub."], {"file": sys.stderr})
    if sys.stderr.isatty():
        notice.start()
    try:
        return subprocess.run(
            [program, *arguments],
            cwd=directory,
            env={**environment, "GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise GitHubError(f"no answer in {_TIMEOUT_SECONDS} seconds", "Check the network and try again.") from error
    finally:
        notice.cancel()


def _failure(
    done: "subprocess.CompletedProcess[bytes]",
    hint: str = "Check the pull request's number, and `gh auth status` (in CI, set GH_TOKEN).",
) -> GitHubError:
    return GitHubError(" ".join(decode(done.stderr).split()).removeprefix("gh: ") or "it gave no reason", hint)


def _split_headers(output: bytes) -> _Response:
    """Parts what `gh api --include` prints: a status line, headers, an empty line and the body."""
    if not output.startswith(b"HTTP/"):
        return _Response({}, output)
    head, _, body = output.partition(b"\n\r\n")
    fields = (line.partition(":") for line in decode(head).split("\n")[1:])
    return _Response({name.lower(): value.strip() for name, _, value in fields}, body)


def _is_rate_limit(error: GitHubError) -> bool:
    return error.status == TOO_MANY_REQUESTS or (error.status == FORBIDDEN and "rate limit" in error.message.lower())


def _seconds_until_retry(headers: dict[str, str], retries: int) -> int:
    """The wait that GitHub's guide to rate limits asks for."""
    if headers.get("retry-after", "").isdecimal():
        return int(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
        return max(0, int(headers["x-ratelimit-reset"]) - int(time.time())) + 1
    return 60 << retries


def _parse(endpoint: str, body: bytes, shape: type[_Shape]) -> _Shape:
    try:
        return msgspec.json.decode(body, type=shape)
    except msgspec.DecodeError as error:
        raise GitHubError(f"{endpoint} gave an unexpected answer ({error})", "Check `gh auth status`.") from error


# The fields of GitHub's answers that are read.


class _Repository(msgspec.Struct):
    full_name: str


class _Commit(msgspec.Struct):
    sha: str


class _Branch(_Commit):
    ref: str = ""
    repo: _Repository | None = None


class _Pull(msgspec.Struct):
    base: _Branch
    head: _Branch
    number: int = 0
    state: str = ""
    html_url: str = ""
    user: Account | None = None


class _Reference(msgspec.Struct):
    object: _Commit


class _Comparison(msgspec.Struct):
    merge_base_commit: _Commit
