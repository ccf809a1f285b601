"""Finds the uncommitted work that a request names. It imports little, so that git is at work early."""

from brownfield.change.request import Request
from brownfield.errors import BrownfieldError
from brownfield.repository.location import Repository, find_repository
from brownfield.repository.uncommitted import UncommittedWork, list_work
from brownfield.store.place import store_folder


def find_work(request: Request) -> tuple[Repository, UncommittedWork]:
    """The uncommitted work that a request names, with its repository."""
    repository, (base, _) = find_repository(request.directory), request.revisions()
    if not repository.git:
        hint = "Run it in a clone, or run `git init` first."
        raise BrownfieldError(f"{repository.root} is not a git repository, so it has no uncommitted work.", hint)
    staged = request.uncommitted == "index"
    work = list_work(repository, "" if staged else store_folder(repository), staged=staged)
    if base and not work.head:
        raise BrownfieldError("This branch has no commits yet, so it has no merge base.", "Leave out `--base`.")
    return repository, work
