"""A temporary git repository, to run git without the user's settings and to make commits that must not be kept."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from subprocess import PIPE
from tempfile import TemporaryDirectory

import msgspec

from brownfield.repository.git import Git, finish, quoted_path
from brownfield.repository.location import Repository

# Unpacking would touch each object that the repository already has.
QUICK_IMPORT = ("fastimport.unpackLimit=0", "core.compression=0", "core.fsync=none")
# Opens a commit for `git fast-import`, given its mark.
COMMIT = b"commit refs/heads/draft\nmark :%d\ncommitter Uncommitted <> 0 +0000\ndata 0\n"


class TemporaryObjects(msgspec.Struct, frozen=True):
    """A folder of git objects that is removed after use."""

    repository: Repository  # whose git also sees these objects
    folder: str
    environment: dict[str, str]  # in which git has none of the user's settings

    def fast_import(self, script: Iterable[bytes]) -> list[str]:
        """Stores what a script for `git fast-import` describes, and returns the ids that it asks for."""
        assert self.repository.git
        importer = Git(self.repository.git.folder, self.environment["GIT_OBJECT_DIRECTORY"]).start(
            "fast-import",
            "--quiet",
            stdin=PIPE,
            environment=self.environment | {"GIT_OBJECT_DIRECTORY": self.folder},
            settings=QUICK_IMPORT,
        )
        return finish(importer, b"".join(script)).decode().split()


@contextmanager
def objects_alone(repository: Repository) -> Iterator[dict[str, str]]:
    """The environment of an empty, bare repository that borrows the objects: it has no settings and no attributes."""
    with TemporaryDirectory(prefix="brownfield-") as folder:
        os.mkdir(os.path.join(folder, "refs"))
        config = f"[core]\nrepositoryFormatVersion=1\nbare=true\n[extensions]\nobjectFormat={repository.hash_name}\n"
        for name, content in (("HEAD", "ref: refs/heads/none\n"), ("config", config)):
            with open(os.path.join(folder, name), "w", encoding="ascii") as file:
                file.write(content)
        yield {
            "GIT_DIR": folder,
            "GIT_OBJECT_DIRECTORY": os.path.join(repository.common_folder, "objects"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_COUNT": "0",
            "GIT_CONFIG_PARAMETERS": "",
            # For a git too old to know GIT_CONFIG_GLOBAL.
            "HOME": folder,
            "XDG_CONFIG_HOME": folder,
        }


@contextmanager
def temporary_objects(repository: Repository) -> Iterator[TemporaryObjects]:
    """An empty folder for objects, which lasts until the block ends. The repository may have such a folder already."""
    git = repository.git
    assert git
    with objects_alone(repository) as environment:
        folder = os.path.join(environment["GIT_DIR"], "objects")
        os.makedirs(os.path.join(folder, "info"))
        if git.borrowed_objects:
            with open(os.path.join(folder, "info", "alternates"), "wb") as file:
                file.write(quoted_path(os.fsencode(git.borrowed_objects)) + b"\n")
        yield TemporaryObjects(msgspec.structs.replace(repository, git=Git(git.folder, folder)), folder, environment)


def inline_file(path: bytes, mode: str, data: bytes) -> bytes:
    """The command of `git fast-import` that puts these bytes at a path."""
    return b"M %s inline %s\ndata %d\n%s\n" % (mode.encode(), quoted_path(path), len(data), data)


def stored_file(path: bytes, mode: str, blob: str) -> bytes:
    """The command of `git fast-import` that puts an existing object at a path."""
    return f"M {mode} {blob} ".encode() + quoted_path(path) + b"\n"


def deletion(path: bytes) -> bytes:
    """The command of `git fast-import` that deletes a file."""
    return b"D %s\n" % quoted_path(path)
