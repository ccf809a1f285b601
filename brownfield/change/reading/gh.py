"""Every call to GitHub starts here. The `gh` client knows the host, the repository and the token."""

import os
import re
import subprocess

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.text import decode

_NUMBER = re.compile(r"#?([0-9]{1,10})")
_URL = re.compile(r"https?://(?:www\.)?([\w.:-]+)/([\w.-]+/[\w.-]+)/pull/([0-9]{1,10})(?:[/?#].*)?")
_HTTP_STATUS = re.compile(r"\bHTTP (\d{3})\b")
_SECONDS_TO_WAIT = 120
_WOULD_ALTER_OUTPUT = ("CLICOLOR_FORCE", "GH_FORCE_TTY", "GH_DEBUG", "DEBUG")


class GitHubError(BrownfieldError):
    def __init__(self, said: str, hint: str) -> None:
        super().__init__(f"gh failed: {said}", hint)
        status = _HTTP_STATUS.search(said)
        self.status = int(status[1]) if status else None


class PullRequest(msgspec.Struct, frozen=True):
    number: int
    repository: str  # owner/name
    url: str
    author: str  # a handle; empty for a deleted account
    base_sha: str
    head_sha: str


class GitHub(msgspec.Struct, frozen=True):
    directory: str
    repository: str = "{owner}/{repo}"  # which gh fills in from the folder's remotes, or from GH_REPO
    host: str | None = None

    def api(self, endpoint: str, *options: str) -> bytes:
        """Runs `gh api`. An endpoint without a leading slash lies under this repository's."""
        path = endpoint[1:] if endpoint.startswith("/") else f"repos/{self.repository}/{endpoint}"
        command = ["gh", "api", path, *options, *(["--hostname", self.host] if self.host else [])]
        environment = {name: value for name, value in os.environ.items() if name not in _WOULD_ALTER_OUTPUT}
        try:
            done = subprocess.run(
                command,
                cwd=self.directory,
                env={**environment, "GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SECONDS_TO_WAIT,
            )
        except FileNotFoundError as error:
            hint = "Install the GitHub CLI and run `gh auth login`, or name the commits with `--base` and `--head`."
            raise BrownfieldError("A pull request needs the `gh` client, which is not on PATH.", hint) from error
        except subprocess.TimeoutExpired as error:
            raise GitHubError(f"no answer in {_SECONDS_TO_WAIT} seconds", "Check the network and try again.") from error
        if done.returncode:
            said = " ".join(decode(done.stderr).split()).removeprefix("gh: ") or "it gave no reason"
            raise GitHubError(said, "Check the pull request's number, and `gh auth status` (in CI, set GH_TOKEN).")
        return done.stdout

    def pull_request(self, number: int) -> PullRequest:
        try:
            found = msgspec.json.decode(self.api(f"pulls/{number}"), type=_Pull)
        except msgspec.DecodeError as error:
            raise GitHubError(f"its answer is not a pull request ({error})", "Check `gh auth status`.") from error
        repository = found.base.repo.full_name if found.base.repo else self.repository
        author = found.user.login if found.user else ""
        return PullRequest(number, repository, found.html_url, author, found.base.sha, found.head.sha)

    def file_at(self, commit: str, path: str) -> bytes | None:
        try:
            return self.api(f"contents/{path}?ref={commit}", "-H", "Accept: application/vnd.github.raw")
        except GitHubError as error:
            if error.status != 404:
                raise
            return None

    def diff(self, pull_request: PullRequest) -> bytes:
        try:
            diff = self.api(f"pulls/{pull_request.number}", "-H", "Accept: application/vnd.github.v3.diff")
        except GitHubError as error:
            hint = "GitHub gives no diff above 300 files or 20,000 lines. Fetch both commits (`fetch-depth: 0`)."
            raise BrownfieldError(error.message, hint if error.status in (406, 422) else error.hint) from error
        if self.pull_request(pull_request.number).head_sha != pull_request.head_sha:
            raise BrownfieldError("The pull request's head moved while its diff was read.", "Run it again.")
        return diff


def named_pull_request(directory: str, target: str) -> tuple[GitHub, int] | None:
    """None where `target` is neither a number nor a URL."""
    if number := _NUMBER.fullmatch(target):
        return GitHub(directory), int(number[1])
    if url := _URL.fullmatch(target):
        return GitHub(directory, url[2], url[1]), int(url[3])
    if "://" in target:
        raise BrownfieldError(f"{target} is not a GitHub pull request.", "Its URL ends in /OWNER/NAME/pull/NUMBER.")
    return None


class _Repository(msgspec.Struct):
    full_name: str


class _User(msgspec.Struct):
    login: str


class _End(msgspec.Struct):
    sha: str
    repo: _Repository | None = None


class _Pull(msgspec.Struct):
    base: _End
    head: _End
    html_url: str = ""
    user: _User | None = None
