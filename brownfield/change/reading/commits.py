"""Asks git for the two ends of a change, its commits and its diff."""

import os

import msgspec

from brownfield.change.reading.diff import FileDiff, OwnCommit
from brownfield.change.reading.patch import MAX_DIFF_BYTES, read_patch
from brownfield.change.reading.utf16 import with_utf16_lines
from brownfield.errors import BrownfieldError
from brownfield.languages.file_types import language_of
from brownfield.repository.git import Git, GitError, finish
from brownfield.repository.location import Repository
from brownfield.repository.temporary import objects_alone
from brownfield.text import decode

_FETCH_EVERYTHING = (
    "Fetch the whole history (`fetch-depth: 0`, or `git fetch --unshallow`), or pass the pull request's number."
)

# With whole files as context, the diff alone tells what is in a comment, a string or a rollback.
_DIFF_OPTIONS = ("-U100000000", "-M50%", "-l5000", "--diff-algorithm=myers", "--indent-heuristic")
_FIELDS_OF_A_COMMIT = "--format=%x00%H%x00%an%x00%ae%x00%ct%x00%B"
# Full names, so that a tag cannot stand in for a branch.
_DEFAULT_BASES = (
    "refs/remotes/origin/HEAD",
    "refs/heads/main",
    "refs/remotes/origin/main",
    "refs/heads/master",
    "refs/remotes/origin/master",
)


class Ends(msgspec.Struct, frozen=True):
    """The commits that bound a change, which runs from the merge base to the head."""

    base: str  # the tip, whose settings apply: branching from an older commit does not escape them
    merge_base: str
    head: str


def find_ends(repository: Repository, base: str, head: str) -> Ends:
    """Resolves two revisions to commits, and finds their merge base."""
    assert repository.git
    base_id, head_id = _resolved(repository, base, "base"), _resolved(repository, head, "head")
    merge_base = repository.git.attempt("merge-base", base_id, head_id)
    if not merge_base:
        unrelated = "Name a base that shares history with the head. In CI, set `fetch-depth: 0`."
        hint = _FETCH_EVERYTHING if repository.shallow_commits() else unrelated
        raise BrownfieldError(f"git failed: fatal: {_short(base)}...{head}: no merge base", hint)
    return Ends(base_id, merge_base.decode().strip(), head_id)


def default_base(repository: Repository) -> str:
    """The branch to compare with when the user names none."""
    if branch := os.environ.get("GITHUB_BASE_REF"):
        return f"refs/remotes/origin/{branch}"
    if found := next(filter(repository.commit_id, _DEFAULT_BASES), None):
        return found
    hint = "Name the base, as in `brownfield pr develop`. In CI, set `fetch-depth: 0`."
    raise BrownfieldError("There is no default base: this clone has no `origin/HEAD`, `main` or `master`.", hint)


def default_head(repository: Repository) -> str:
    """HEAD, unless GitHub Actions has put a trial merge or the base there in place of the pull request's head."""
    try:
        with open(os.environ["GITHUB_EVENT_PATH"], "rb") as file:
            proposed = str(msgspec.json.decode(file.read())["pull_request"]["head"]["sha"])
    except (KeyError, TypeError, OSError, msgspec.DecodeError):
        return "HEAD"
    is_stand_in = repository.commit_id("HEAD^2") == proposed or repository.head() == os.environ.get("GITHUB_SHA", "")
    return proposed if is_stand_in else "HEAD"


def own_commits(git: Git, ends: Ends) -> list[OwnCommit]:
    """The commits that the head has and the base lacks, newest first."""
    output = git.run("rev-list", "--topo-order", _FIELDS_OF_A_COMMIT, ends.head, f"^{ends.base}", "--")
    fields = decode(output).split("\0")[1:]
    return [
        # Each message runs into the `commit` line that git prints before the next.
        OwnCommit(sha, name, email, int(time) if time.isdecimal() else 0, text.removesuffix("\n").rpartition("\n")[0])
        for sha, name, email, time, text in zip(*(fields[start::5] for start in range(5)), strict=False)
    ]


def diff_between(repository: Repository, ends: Ends) -> list[FileDiff]:
    """The diff from the merge base to the head, whatever the user's git settings and attributes say."""
    with objects_alone(repository) as environment:
        files = _diff(repository, environment, ends.merge_base, ends.head)
        files = with_utf16_lines(files, repository, (ends.merge_base, ends.head), _DIFF_OPTIONS, environment)
        # One NUL byte in a comment makes git call a file binary, which would hide its lines.
        hidden = [file for file in files if file.is_binary and language_of(file.path)]
        if not hidden:
            return files
        paths = sorted({f":(literal){path}" for file in hidden for path in (file.old_path, file.path)})
        texts = _diff(repository, environment, "--text", ends.merge_base, ends.head, "--", *paths)
    by_path = {file.path: file for file in texts}
    return [by_path.get(file.path, file) if file.is_binary else file for file in files]


def _diff(repository: Repository, environment: dict[str, str], *arguments: str) -> list[FileDiff]:
    assert repository.git
    with repository.git.start("diff-tree", "-r", "-p", *_DIFF_OPTIONS, *arguments, environment=environment) as process:
        assert process.stdout
        output = process.stdout.read(MAX_DIFF_BYTES + 1)
        if len(output) > MAX_DIFF_BYTES:
            process.kill()
        else:
            try:
                finish(process)
            except GitError as error:
                if "out of memory" in error.said.lower():
                    raise BrownfieldError(error.message, "A changed file is too large to compare here.") from error
                hint = "This clone lacks file contents. Clone without `--filter`, or pass the pull request's number."
                raise BrownfieldError(error.message, hint) from error
    return read_patch(output)[0]


def _resolved(repository: Repository, revision: str, side: str) -> str:
    assert repository.git
    if commit := repository.commit_id(revision):
        return commit
    name, said = _short(revision), "it is not a commit"
    try:
        repository.git.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except GitError as error:
        said = error.said
    hint = f"Name a branch or commit that this clone has, with `--{side}`. In CI, set `fetch-depth: 0`."
    if repository.commit_id(f"refs/remotes/origin/{name}"):
        hint = f"Did you mean `origin/{name}`?"
    elif repository.shallow_commits():
        hint = _FETCH_EVERYTHING
    raise BrownfieldError(f"The {side}, `{name}`, is an unknown revision (git: {said}).", hint)


def _short(revision: str) -> str:
    return revision.removeprefix("refs/remotes/").removeprefix("refs/heads/")
