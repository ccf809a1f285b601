"""A temporary git repository, for running git without the user's settings and for objects that must not be kept."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from brownfield.repository.location import Repository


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
