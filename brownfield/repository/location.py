"""Finds the repository, or the plain project folder, around a directory."""

import os
from collections.abc import Iterator
from functools import cached_property

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.repository.git import Git, GitError, require_supported_git

STORE_FOLDER = ".brownfield"
_PROJECT_MARKERS = (STORE_FOLDER, "brownfield.toml", "pyproject.toml", "package.json", "go.mod", "Cargo.toml")


class Repository(msgspec.Struct, frozen=True, dict=True):
    """The project being mapped. `git` is None for a plain folder."""

    root: str
    git: Git | None = None
    common_folder: str = ""  # the git folder that linked worktrees share
    hash_name: str = "sha1"

    @cached_property
    def tracks_the_store(self) -> bool:
        """Whether git's index held anything in Brownfield's own folder, when this was first asked."""
        return bool(self.git and self.git.run("ls-files", "-z", "--", f":(icase){STORE_FOLDER}"))

    def head(self) -> str | None:
        """The id of the commit that is checked out, or None if there is none."""
        return self.commit_id("HEAD")

    def commit_id(self, revision: str) -> str | None:
        """The id of the commit that `revision` names, or None if it names none."""
        arguments = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        output = self.git.attempt(*arguments) if self.git else None
        return output.decode().strip() if output else None

    def git_folder(self) -> str:
        """Where git keeps this worktree's own state, such as its index."""
        assert self.git
        if os.path.isdir(usual := os.path.join(self.root, ".git")):
            return usual
        return os.fsdecode(self.git.run("rev-parse", "--absolute-git-dir").removesuffix(b"\n"))

    def shallow_commits(self) -> list[str]:
        """The commits whose parents a shallow clone left out."""
        shallow = os.path.join(self.common_folder, "shallow")
        if not self.git or not os.path.isfile(shallow):
            return []
        with open(shallow, encoding="ascii") as file:
            return sorted(file.read().split())


def find_repository(directory: str) -> Repository:
    """The git repository that holds `directory`, or else the plain project folder that does."""
    require_folder(directory)
    directory = os.path.realpath(directory)
    root = _git_root(directory)
    if root is None:
        return Repository(_project_root(directory))
    git = Git(root)
    try:
        output = git.run("rev-parse", "--show-object-format", "--git-common-dir")
    except GitError as error:
        if "dubious ownership" in error.said:
            hint = f"If you trust it, run: git config --global --add safe.directory {root}"
            raise BrownfieldError(f"git refuses {root}, because another user owns it.", hint) from error
        require_supported_git()
        raise
    if output.startswith(b"--"):  # git prints back an option that it does not know
        require_supported_git()
    hash_name, common_folder = os.fsdecode(output).removesuffix("\n").split("\n", 1)
    return Repository(root, git, os.path.join(root, common_folder), hash_name)


def folder_in_repository(directory: str) -> str:
    """A directory as a path from the root of its git repository, which is itself the empty string."""
    directory = os.path.realpath(directory)
    return directory.removeprefix(_git_root(directory) or directory).replace(os.sep, "/").lstrip("/")


def require_folder(directory: str) -> None:
    """Raises unless `directory` is an existing folder."""
    if not os.path.isdir(directory):
        raise BrownfieldError(f"{directory} is not a folder.", "Give -C the folder of a repository.")


def _git_root(directory: str) -> str | None:
    return next((folder for folder in _upwards(directory) if os.path.lexists(os.path.join(folder, ".git"))), None)


def _project_root(directory: str) -> str:
    """Without git, the nearest folder that looks like a project's top, so that a subfolder is not mapped alone."""
    if os.path.isfile(os.path.join(directory, "HEAD")) and os.path.isdir(os.path.join(directory, "objects")):
        raise BrownfieldError(f"{directory} is a bare repository.", "Run Brownfield in a clone that has files.")
    home = os.path.realpath(os.path.expanduser("~"))
    for folder in _upwards(directory):
        # A stray manifest in the home folder, `/tmp` or `/` does not make all of it one project.
        if folder == home or os.path.dirname(folder) == folder or os.stat(folder).st_mode & 0o1000:
            break
        if any(os.path.exists(os.path.join(folder, marker)) for marker in _PROJECT_MARKERS):
            return folder
    return directory


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while (above := os.path.dirname(folder)) != folder:
        yield (folder := above)
