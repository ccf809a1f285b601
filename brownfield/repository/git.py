"""Every git process starts here, with the settings that could run a program or alter its output switched off."""

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import IO, TYPE_CHECKING

from brownfield.errors import BrownfieldError
from brownfield.repository.paths import decode_path
from brownfield.resources import find_program

if TYPE_CHECKING:
    import git

OLDEST_GIT = (2, 29)
# The commands that tell whether a map is fresh. Any git runs them, so a query need not wait for a version check.
_FRESHNESS_COMMANDS = ("rev-parse", "ls-files", "diff-files", "config")
_SETTINGS = (
    "core.fsmonitor=",  # before 2.36, `false` is taken for the name of a program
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
_ALTERNATES = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
# GitPython keeps one process open for all reads, but importing it costs as much as starting twenty.
_BLOBS_WORTH_A_PROCESS_EACH = 8
_PIPE_BYTES = 1 << 16


class GitError(BrownfieldError):
    """A git command failed. `said` is the line of its error output that names the cause."""

    def __init__(self, stderr: bytes, hint: str = "Run `git status` and `git fsck` to see what is wrong.") -> None:
        lines = stderr.decode("utf-8", "replace").strip().splitlines() or ["it gave no reason"]
        self.said = next((line for line in lines if line.startswith("fatal:")), lines[0])
        super().__init__(f"git failed: {self.said}", hint)


class Git:
    """Runs git commands in one repository."""

    def __init__(self, folder: str, borrowed_objects: str = "") -> None:
        """`borrowed_objects` is a further folder of objects for every command to read."""
        self.folder, self.borrowed_objects = folder, borrowed_objects
        self._blobs_read = 0

    def __reduce__(self) -> tuple[type["Git"], tuple[str, str]]:
        """A worker gets the folders, and starts processes of its own."""
        return Git, (self.folder, self.borrowed_objects)

    def run(self, *arguments: str) -> bytes:
        """A command's output. Raises GitError if it fails."""
        return finish(self.start(*arguments))

    def attempt(self, *arguments: str) -> bytes | None:
        """A command's output, or None if it fails."""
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
        settings: Sequence[str] = (),
    ) -> "subprocess.Popen[bytes]":
        """Starts a command, for `finish` or the caller to read. `settings` are further `key=value` pairs."""
        if arguments[0] not in _FRESHNESS_COMMANDS:
            _require_supported(self._program)
        inherited = {name: value for name, value in os.environ.items() if name not in _IGNORED_VARIABLES}
        options = [part for setting in (*_SETTINGS, *settings) for part in ("-c", setting)]
        return subprocess.Popen(
            [self._program, "-C", self.folder, *options, *arguments],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env={**inherited, **_ENVIRONMENT, **self._alternates(), **(environment or {})},
        )

    def start_without_filters(
        self,
        *arguments: str,
        stdin: int = subprocess.DEVNULL,
        environment: dict[str, str] | None = None,
        settings: Sequence[str] = (),
    ) -> "subprocess.Popen[bytes]":
        """Starts a command that reads the working tree. Left alone, it would run the filters that attributes name."""
        # Each is emptied twice: `-c` cannot spell a name that holds `=`, and git before 2.31 ignores the variables.
        keys, first = self.filter_settings, int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        environment = {**(environment or {}), "GIT_CONFIG_COUNT": str(first + len(keys))}
        for number, key in enumerate(keys, first):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": ""}
        emptied = [f"{key}=" for key in keys if "=" not in key]
        return self.start(*arguments, stdin=stdin, environment=environment, settings=[*emptied, *settings])

    @cached_property
    def filter_settings(self) -> list[str]:
        """The keys that set up filters, such as `filter.lfs.clean`."""
        listed = self.attempt("config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process|required)$")
        return os.fsdecode(listed or b"").split("\0")[:-1]

    def stream(self, *arguments: str, stdin: bytes = b"", separator: str = "\0") -> Iterator[str]:
        """A command's output, field by field as it arrives. Closing the iterator early ends the process."""
        from tempfile import TemporaryFile

        # Files, because a full pipe on either would block git while we wait on its output.
        with TemporaryFile() as given, TemporaryFile() as complaints:
            given.write(stdin)
            given.seek(0)
            with self.start(*arguments, stdin=given, stderr=complaints) as process:
                assert process.stdout
                try:
                    pending: list[bytes] = []
                    while chunk := os.read(process.stdout.fileno(), _PIPE_BYTES):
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
    def _program(self) -> str:
        return _git_program()

    @cached_property
    def _objects(self) -> "git.Git":
        os.environ["GIT_PYTHON_GIT_EXECUTABLE"] = self._program  # GitPython runs it as soon as it is imported
        import git

        objects = git.Git(self.folder)
        objects.set_persistent_git_options(c=list(_SETTINGS))
        git_folder = os.fsdecode(self.run("rev-parse", "--absolute-git-dir").removesuffix(b"\n"))
        objects.update_environment(**{**_ENVIRONMENT, **self._alternates(), "GIT_FLUSH": "1", "GIT_DIR": git_folder})
        return objects

    def _alternates(self) -> dict[str, str]:
        if not self.borrowed_objects:
            return {}
        folders = (os.fsdecode(quoted_path(os.fsencode(self.borrowed_objects))), os.environ.get(_ALTERNATES))
        return {_ALTERNATES: os.pathsep.join(filter(None, folders))}


def quoted_path(path: bytes) -> bytes:
    """A path in the quotes that git reads wherever it takes no NUL as a separator."""
    return b'"%s"' % path.replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")


def finish(process: "subprocess.Popen[bytes]", stdin: bytes | None = None) -> bytes:
    """Waits for a command that `Git.start` began, and returns its output. Raises GitError if it fails."""
    output, complaints = process.communicate(stdin)
    if process.returncode:
        raise GitError(complaints)
    return output


def require_supported_git() -> None:
    """Raises if the git on PATH is older than OLDEST_GIT."""
    _require_supported(_git_program())


def _require_supported(program: str) -> None:
    version = _version_of(program)
    if version and version < OLDEST_GIT:
        found, needed = (f"{major}.{minor}" for major, minor in (version, OLDEST_GIT))
        raise BrownfieldError(f"git {found} is too old for Brownfield.", f"Install git {needed} or newer.")


@cache
def _version_of(program: str) -> tuple[int, int] | None:
    said = subprocess.run([program, "version"], stdin=subprocess.DEVNULL, capture_output=True).stdout
    numbers = re.search(rb"(\d+)\.(\d+)", said)
    return (int(numbers[1]), int(numbers[2])) if numbers else None


def _git_program() -> str:
    if not (program := find_program("git")):
        raise BrownfieldError("git is not on PATH.", "Install git, or add it to PATH.")
    return program
