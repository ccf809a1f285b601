"""Works out which change a request means, and reads it."""

import msgspec

from brownfield.change.reading.commits import Ends, default_base, default_head, diff_between, find_ends, own_commits
from brownfield.change.reading.diff import FileDiff, OwnCommit
from brownfield.change.reading.files import ChangedFile, classified
from brownfield.change.reading.gh import GitHub, PullRequest, named_pull_request
from brownfield.change.reading.patch import read_patch
from brownfield.change.request import Request
from brownfield.errors import BrownfieldError
from brownfield.repository.location import Repository, find_repository, require_folder
from brownfield.repository.snapshot import Snapshot, commit_snapshot
from brownfield.roles.classifier import Classifier
from brownfield.settings import Settings, load_settings


class Base(msgspec.Struct, frozen=True):
    """The commit whose rules apply: settings, attributes and CODEOWNERS are read from its snapshot."""

    sha: str
    snapshot: Snapshot
    settings: Settings
    classifier: Classifier


class Change(msgspec.Struct, frozen=True):
    files: list[ChangedFile]
    commits: list[OwnCommit]
    base: Base | None = None
    ends: Ends | None = None  # None where the diff came from elsewhere, and so there is no graph of the head
    head_sha: str | None = None
    pull_request: PullRequest | None = None
    github: GitHub | None = None  # where the pull request lives
    remote_settings: Settings = Settings()  # for a pull request whose base this clone lacks

    @property
    def settings(self) -> Settings:
        return self.base.settings if self.base else self.remote_settings


def read_change(request: Request) -> Change:
    require_folder(request.directory)
    if request.target and (named := named_pull_request(request.directory, request.target)):
        return _pull_request(request, *named)
    if request.diff is not None and request.target is request.base is request.head is None:
        return _change(*read_patch(request.diff), None)
    repository = find_repository(request.directory)
    if not repository.git:
        raise BrownfieldError(f"{repository.root} is not a git repository.", "Run it in a clone, or pass `--diff`.")
    base, head = _revisions(request)
    ends = find_ends(repository, base or default_base(repository), head or default_head(repository))
    change = _local(request, repository, ends)
    # A diff that is given with a base alone may be of work that has no commit yet.
    return change if request.diff is None or head else msgspec.structs.replace(change, head_sha=None)


def read_base(repository: Repository, sha: str) -> Base:
    snapshot = commit_snapshot(repository, sha)
    try:
        settings = load_settings(snapshot.read)
    except BrownfieldError as error:
        raise BrownfieldError(f"At the base, {sha[:12]}: {error.message}", error.hint) from error
    return Base(sha, snapshot, settings, Classifier.of(snapshot, settings))


def _revisions(request: Request) -> tuple[str | None, str | None]:
    if "" in (request.target, request.base, request.head):
        # An unset variable in a script must not pick another change.
        raise BrownfieldError("The base or head is empty.", "Name a branch or commit, or leave the argument out.")
    if request.target is None:
        return request.base, request.head
    base, dots, head = request.target.partition("..." if "..." in request.target else "..")
    if request.base or (dots and request.head):
        raise BrownfieldError("The change is named twice.", "Give either TARGET, or `--base` and `--head`.")
    return (base or "HEAD", head or "HEAD") if dots else (base, request.head)


def _local(request: Request, repository: Repository, ends: Ends) -> Change:
    assert repository.git
    files = diff_between(repository, ends) if request.diff is None else read_patch(request.diff)[0]
    change = _change(files, own_commits(repository.git, ends), read_base(repository, ends.base))
    # Nothing says that a given diff is the one between these commits, so their graphs cannot vouch for it.
    return msgspec.structs.replace(change, ends=ends if request.diff is None else None, head_sha=ends.head)


def _pull_request(request: Request, github: GitHub, number: int) -> Change:
    """`--base` and `--head` override what GitHub says. Its diff is used only where this clone cannot give one."""
    pull_request, repository = github.pull_request(number), find_repository(request.directory)
    change = None
    if repository.git:
        try:
            ends = find_ends(repository, request.base or pull_request.base_sha, request.head or pull_request.head_sha)
            change = _local(request, repository, ends)
        except BrownfieldError:
            if request.base or request.head not in (None, pull_request.head_sha):
                raise
    if change is None:
        base_sha = repository.commit_id(pull_request.base_sha)
        base = read_base(repository, base_sha) if base_sha else None
        change = _change(*read_patch(github.diff(pull_request) if request.diff is None else request.diff), base)
    head_sha = change.head_sha or pull_request.head_sha
    return msgspec.structs.replace(change, head_sha=head_sha, pull_request=pull_request, github=github)


def _change(files: list[FileDiff], commits: list[OwnCommit], base: Base | None) -> Change:
    classifier = base.classifier if base else Classifier()
    return Change([classified(file, classifier) for file in files], commits, base)
