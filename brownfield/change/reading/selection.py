"""Works out which change a request means, and reads it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import msgspec

from brownfield.change.reading.commits import Ends, default_base, default_head, diff_between, find_ends, own_commits
from brownfield.change.reading.diff import FileDiff, OwnCommit
from brownfield.change.reading.files import ChangedFile, classified
from brownfield.change.reading.gh import GitHub, PullRequest, locate_pull_request, names_pull_request
from brownfield.change.reading.patch import read_patch
from brownfield.change.reading.work import find_work
from brownfield.change.request import Request
from brownfield.errors import BrownfieldError
from brownfield.memoising import memoised
from brownfield.repository.draft import drafted
from brownfield.repository.location import Repository, find_repository, require_folder
from brownfield.repository.snapshot import Snapshot, commit_snapshot, derived_snapshot
from brownfield.repository.uncommitted import UncommittedWork, count_work
from brownfield.roles.classifier import Classifier
from brownfield.settings import Settings, load_settings
from brownfield.store.place import store_folder
from brownfield.text import count


class Base(msgspec.Struct, frozen=True, dict=True):
    """The commit whose rules apply: settings, attributes and CODEOWNERS are read from its snapshot."""

    sha: str
    snapshot: Snapshot
    settings: Settings
    classifier: Classifier

    @memoised
    def snapshot_at(self, commit: str) -> Snapshot:
        """The files of this commit or another, such as an end of the change."""
        return self.snapshot if commit == self.sha else derived_snapshot(self.snapshot, self.sha, commit)


class Change(msgspec.Struct, frozen=True):
    """The files and commits to rate, and where they came from."""

    files: list[ChangedFile]
    commits: list[OwnCommit]
    base: Base | None = None
    ends: Ends | None = None  # None where the diff came from elsewhere, and so there is no graph of the head
    head_sha: str | None = None
    pull_request: PullRequest | None = None
    github: GitHub | None = None  # where the pull request lives
    remote_settings: Settings = Settings()  # for a pull request whose base this clone lacks
    work: UncommittedWork | None = None  # where that is the change, `ends.head` is a temporary commit of it
    repository: Repository | None = None  # that holds its ends or its work

    @property
    def branch_point(self) -> str | None:
        """The commit of the repository at which the change starts, if there is one."""
        if self.work and not self.work.head:
            return None
        return self.ends.merge_base if self.ends else self.base.sha if self.base else None

    @property
    def paths(self) -> set[str]:
        """Every path that changes, with the old paths of renamed files."""
        return {path for file in self.files for path in file.paths}

    @property
    def settings(self) -> Settings:
        """The base's settings, which the change cannot alter."""
        return self.base.settings if self.base else self.remote_settings


@contextmanager
def opened_change(request: Request) -> Iterator[Change]:
    """Reads any change that a request can name. The commits of uncommitted work last until the block ends."""
    if request.uncommitted:
        with change_of_work(request, *find_work(request)) as change:
            yield change
    else:
        yield read_change(request)


@contextmanager
def change_of_work(request: Request, repository: Repository, work: UncommittedWork) -> Iterator[Change]:
    """Reads what `find_work` found as a change, whose commits last until the block ends."""
    assert repository.git
    base, _ = request.revisions()
    with drafted(repository, work) as draft:
        ends, commits = Ends(draft.parent, draft.parent, draft.commit), []
        if base:
            ends = find_ends(draft.repository, base, draft.commit)
            commits = own_commits(repository.git, msgspec.structs.replace(ends, head=draft.parent))
        files, rules = diff_between(draft.repository, ends), read_base(draft.repository, ends.base)
        yield msgspec.structs.replace(
            _classified_change(files, commits, rules), ends=ends, work=work, repository=repository
        )


def read_change(request: Request) -> Change:
    """Reads the pull request, range of commits or given diff that the request names."""
    require_folder(request.directory)
    if request.target and names_pull_request(request.target):
        return _read_pull_request(request, *locate_pull_request(request.directory, request.target))
    if request.diff is not None and request.target is request.base is request.head is None:
        return _classified_change(*read_patch(request.diff), None)
    repository = find_repository(request.directory)
    if not repository.git:
        raise BrownfieldError(f"{repository.root} is not a git repository.", "Run it in a clone, or pass `--diff`.")
    base, head = request.revisions()
    ends = find_ends(repository, base or default_base(repository), head or default_head(repository))
    change = _read_commits(request, repository, ends, read_base(repository, ends.base))
    # A diff that is given with a base alone may be of work that has no commit yet.
    return change if request.diff is None or head else msgspec.structs.replace(change, head_sha=None)


def warning_of_uncommitted_work(request: Request, change: Change) -> list[str]:
    """A warning, where the change ends at the commit that is checked out and the user has gone on from there.

    It is no part of an analysis, which depends on commits alone.
    """
    repository = change.repository
    if not (repository and change.ends) or request.head:
        return []
    try:
        files = count_work(repository, store_folder(repository)) if repository.head() == change.ends.head else 0
    except (BrownfieldError, OSError):  # a file that cannot be read is no reason to withhold a rating of commits
        return []
    left_out = f"Uncommitted work in {count(files, 'file')} is no part of this change. `check` rates it."
    return [left_out] if files else []


def read_base(repository: Repository, sha: str, settings: Settings | None = None) -> Base:
    """Reads the rules at a commit. `settings` replace the commit's own."""
    snapshot = commit_snapshot(repository, sha)
    try:
        settings = settings or snapshot.settings()
    except BrownfieldError as error:
        raise BrownfieldError(f"At the base, {sha[:12]}: {error.message}", error.hint) from error
    return Base(sha, snapshot, settings, Classifier.of(snapshot, settings))


def _read_commits(request: Request, repository: Repository, ends: Ends, base: Base) -> Change:
    assert repository.git
    files = diff_between(repository, ends) if request.diff is None else read_patch(request.diff)[0]
    change = _classified_change(files, own_commits(repository.git, ends), base)
    # Nothing says that a given diff is the one between these commits, so their graphs cannot vouch for it.
    vouched = ends if request.diff is None else None
    return msgspec.structs.replace(change, ends=vouched, head_sha=ends.head, repository=repository)


def _read_pull_request(request: Request, github: GitHub, number: int) -> Change:
    """`--base` and `--head` override what GitHub says. Its diff is used only where this clone cannot give one."""
    pull_request, repository = github.pull_request(number), find_repository(request.directory)
    change = None
    if repository.git:
        try:
            change = _read_from_clone(request, repository, github, pull_request)
        except BrownfieldError:
            if request.base or request.head not in (None, pull_request.head_sha):
                raise
    if change is None:
        base_sha = repository.commit_id(pull_request.base_sha)
        base = read_base(repository, base_sha) if base_sha else None
        diff = github.diff(pull_request) if request.diff is None else request.diff
        change = _classified_change(*read_patch(diff), base)
    head_sha = change.head_sha or pull_request.head_sha
    return msgspec.structs.replace(change, head_sha=head_sha, pull_request=pull_request, github=github)


def _read_from_clone(request: Request, repository: Repository, github: GitHub, pull_request: PullRequest) -> Change:
    base, head, settings = request.base or pull_request.base_sha, request.head or pull_request.head_sha, None
    if not request.base and not repository.commit_id(base) and repository.commit_id(pull_request.head_sha):
        # The branch has moved since the last fetch. The merge base gives the same diff, but may have laxer settings.
        base = github.merge_base(pull_request)
        settings = load_settings(partial(github.file_at, pull_request.base_sha))
    ends = find_ends(repository, base, head)
    return _read_commits(request, repository, ends, read_base(repository, ends.base, settings))


def _classified_change(files: list[FileDiff], commits: list[OwnCommit], base: Base | None) -> Change:
    classifier = base.classifier if base else Classifier()
    return Change([classified(file, classifier) for file in files], commits, base)
