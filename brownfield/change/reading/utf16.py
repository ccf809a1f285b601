"""Finds the changed lines of UTF-16 files, which git calls binary."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from brownfield.change.reading.diff import FileDiff
from brownfield.change.reading.patch import read_patch
from brownfield.repository.git import Git, GitError
from brownfield.repository.location import Repository
from brownfield.repository.snapshot import MAX_FILE_BYTES, Snapshot, commit_snapshot
from brownfield.text import as_utf8


def with_utf16_lines(
    files: list[FileDiff],
    repository: Repository,
    commits: tuple[str, str],
    options: Sequence[str],
    environment: dict[str, str],
) -> list[FileDiff]:
    """`files`, the diff of two commits, with each binary file that decodes to text compared as that text.

    `options` and `environment` are those that git made the diff with.
    """
    binary = {str(number): file for number, file in enumerate(files) if file.is_binary}
    if not binary:
        return files
    base, head = (commit_snapshot(repository, commit) for commit in commits)
    with TemporaryDirectory(prefix="brownfield-") as folder:
        old_folder, new_folder = Path(folder, "a"), Path(folder, "b")
        old_folder.mkdir()
        new_folder.mkdir()
        for number, file in binary.items():
            old = b"" if file.status == "added" else _text(base, file.old_path)
            new = b"" if file.status == "deleted" else _text(head, file.path)
            if old is not None and new is not None:
                (old_folder / number).write_bytes(old)
                (new_folder / number).write_bytes(new)
        process = Git(folder).start("diff", "--no-index", "--no-prefix", *options, "a", "b", environment=environment)
        output, complaints = process.communicate()
    if process.returncode not in (0, 1):  # 1 says that they differ
        raise GitError(complaints)
    files = list(files)
    for lines in read_patch(output)[0]:
        files[int(lines.path)] = replace(binary[lines.path], before=lines.before, after=lines.after, is_binary=False)
    return files


def _text(snapshot: Snapshot, path: str) -> bytes | None:
    """A file as UTF-8, or None if it is truly binary or cannot be read whole."""
    data = snapshot.read(path)
    if data is None or len(data) > MAX_FILE_BYTES:
        return None
    text = as_utf8(data)
    return None if b"\0" in text else text
