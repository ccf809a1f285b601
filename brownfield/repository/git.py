"""Every git process starts here, with the settings that could run a program or alter its output switched off."""

import os
import subprocess
from collections.abc import Iterator
from functools import cached_property
from typing import IO, TYPE_CHECKING

from brownfield.errors import BrownfieldError
from brownfield.repository.paths import decode_path

if TYPE_CHECKING:
    import git

_SETTINGS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    f"core.attributesFile={os.devnull}",
    "core.quotePath=false",
    "log.showSignature=false",
    "i18n.logOutputEncoding=UTF-8",
    # Keeps a partial clone from downloading, also where git is too old for GIT_NO_LAZY_FETCH.
    "protocol.allow=never",
)
_ENVIRONMENT = {
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_FLUSH": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# Hooks export some of these, which would override the folder that the user named. The rest alter diffs or pathspecs.
_IGNORED_VARIABLES = frozenset(
    {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
    | {"GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF", "GIT_ATTR_SOURCE"}
    | {"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"}
)
# GitPython keeps one process open for all reads, but importing it costs as much as starting twenty.
_BLOBS_WORTH_A_PROCESS_EACH = 8


class GitError(BrownfieldError):
    def __init__(self, stderr: bytes, hint: str = "Run `git status` and `git fsck` to see what is wrong.") -> None:
        lines = stderr.decode("utf-8", "replace").strip().splitlines() or ["it gave no reason"]
        self.said = next((line for line in lines if line.startswith("fatal:")), lines[0])
        super().__init__(f"git failed: {self.said}", hint)


class Git:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._blobs_read = 0

    def __reduce__(self) -> tuple[type["Git"], tuple[str]]:
        """A worker gets the folder, and starts processes of its own."""
        return Git, (self.folder,)

    def run(self, *arguments: str) -> bytes:
        return finish(self.start(*arguments))

    def attempt(self, *arguments: str) -> bytes | None:
        """None where git answers with a failure."""
        try:
            return self.run(*arguments)
        except GitError:
            return None

    def start(
        self,
        *arguments: str,
        stdin: int | IO[bytes] = subprocess.DEVNULL,
        stderr: int | IO[bytes] = subprocess.PIPE,
        environment: dict[str, str] | None = None,
    ) -> "subprocess.Popen[bytes]":
        inherited = {name: value for name, value in os.environ.items() if name not in _IGNORED_VARIABLES}
        options = [part for setting in _SETTINGS for part in ("-c", setting)]
        try:
            return subprocess.Popen(
                ["git", "-C", self.folder, *options, *arguments],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env={**inherited, **_ENVIRONMENT, **(environment or {})},
            )
        except FileNotFoundError as error:
            raise BrownfieldError("git is not on PATH.", "Install git, or add it to PATH.") from error

    def stream(self, *arguments: str, stdin: bytes = b"", separator: str = "\0") -> Iterator[str]:
        """The output's fields as they arrive. Closing the iterator early ends the process."""
        from tempfile import TemporaryFile

        # Files, because a full pipe on either would block git while we wait on its output.
        with TemporaryFile() as given, TemporaryFile() as complaints:
            given.write(stdin)
            given.seek(0)
            with self.start(*arguments, stdin=given, stderr=complaints) as process:
                assert process.stdout
                try:
                    pending: list[bytes] = []
                    while chunk := os.read(process.stdout.fileno(), 1 << 20):
                        pending.append(chunk)
                        if separator.encode() in chunk:
                            whole, _, rest = b"".join(pending).rpartition(separator.encode())
                            pending = [rest]
                            yield from decode_path(whole).split(separator)
                except BaseException:
                    process.kill()
                    raise
            if process.returncode:
                complaints.seek(0)
                raise GitError(complaints.read())

    def read_blob(self, blob: str, limit: int) -> bytes | None:
        """At most `limit` bytes of a blob, or None where this clone lacks it."""
        self._blobs_read += 1
        if self._blobs_read <= _BLOBS_WORTH_A_PROCESS_EACH:
            with self.start("cat-file", "blob", blob, stderr=subprocess.DEVNULL) as process:
                data = process.stdout.read(limit) if process.stdout else b""
            return data if len(data) == limit or not process.returncode else None
        try:
            *_, stream = self._objects.stream_object_data(blob)
        except (ValueError, OSError):
            # In a partial clone git exits at a missing object, so the next read needs a new process.
            self._objects.clear_cache()
            return None
        data = stream.read(limit)
        while stream.read(1 << 20):
            pass
        return data

    @cached_property
    def _objects(self) -> "git.Git":
        import git

        objects = git.Git(self.folder)
        objects.set_persistent_git_options(c=list(_SETTINGS))
        git_folder = os.fsdecode(self.run("rev-parse", "--absolute-git-dir").removesuffix(b"\n"))
        objects.update_environment(**{**_ENVIRONMENT, "GIT_FLUSH": "1", "GIT_DIR": git_folder})
        return objects


def finish(process: "subprocess.Popen[bytes]") -> bytes:
    output, complaints = process.communicate()
    if process.returncode:
        raise GitError(complaints)
    return output
