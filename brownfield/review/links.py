"""Links to lines on the site that hosts a repository, GitHub or GitLab."""

import re
from urllib.parse import quote

import msgspec

from brownfield.change.reading.gh import PullRequest
from brownfield.change.reading.selection import Change
from brownfield.patterns import regex
from brownfield.settings import Dialect
from brownfield.text import decode

# `https://user@host:port/path`, `ssh://user@host:port/path` or `user@host:path`.
_REMOTE = regex(
    r"(?:(?P<scheme>https?|ssh|git|git\+ssh)://(?:[^/]*@)?|[\w.-]+@|)(?P<host>[\w-]+(?:\.[\w-]+)+)"
    r"(?(scheme)(?P<port>:[0-9]+)?/|:/?)(?P<path>[\w.-]+(?:/[\w.-]+)+)/?",
    re.ASCII,
)
# The two public sites, their hosts for SSH on port 443, and the usual form of an alias in `~/.ssh/config`.
_PUBLIC_HOST = regex(r"(?:(?:www|ssh|altssh)\.)?(git(?:hub|lab)\.com)(?:-[\w-]+)?")
# Without `?plain=1` these are shown rendered, with no lines to point to.
_RENDERED = regex(
    r".*\.(?:mdx?|markdown|rst|adoc|asciidoc|org|rdoc|textile|pod|csv|tsv|ipynb|svg)", re.IGNORECASE | re.DOTALL
)


class Site(msgspec.Struct, frozen=True):
    """A repository's pages on the web."""

    url: str
    kind: Dialect

    def line_url(self, commit: str, path: str, line: int) -> str:
        """The address of one line of a file at a commit."""
        blob = "-/blob" if self.kind == "gitlab" else "blob"
        plain = "?plain=1" if _RENDERED.fullmatch(path) else ""
        return f"{self.url}/{blob}/{commit}/{quote(path, errors='replace')}{plain}#L{line}"


def site_of(change: Change) -> Site | None:
    """Where a change can be read: beside its pull request, or else at `origin`. None where that is unknown."""
    if change.pull_request:
        return site_of_pull_request(change.pull_request)
    git = change.base.snapshot.reader.repository.git if change.base else None
    # The clone's own value, which the user's `insteadOf` rules do not rewrite.
    remote = git.attempt("config", "--local", "--get", "remote.origin.url") if git else None
    return site_of_remote(decode(remote or b"").strip(), change.settings.review.codeowners)


def site_of_pull_request(pull_request: PullRequest) -> Site:
    """The repository that a pull request is made to. It also serves the commits of a fork."""
    return Site(pull_request.url.rpartition("/pull/")[0], "github")


def site_of_remote(remote: str, declared: Dialect | None = None) -> Site | None:
    """The site of a remote's URL, without any credentials in it. `declared` is for a host whose name does not tell."""
    match = _REMOTE.fullmatch(remote)
    if not match:
        return None
    host = match["host"].lower()
    if public := _PUBLIC_HOST.fullmatch(host):
        host = public[1]
    kinds: dict[str, Dialect] = {"github": "github", "gitlab": "gitlab"}
    kind = "github" if host.endswith(".ghe.com") else kinds.get(host.partition(".")[0], declared)
    is_web = match["scheme"] in ("http", "https") and not public
    origin = f"{match['scheme']}://{host}{match['port'] or ''}" if is_web else f"https://{host}"
    return Site(f"{origin}/{match['path'].removesuffix('.git')}", kind) if kind else None
