"""Copies the skills, the agents and a settings file into a repository, leaving the user's edits alone."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import msgspec

from brownfield.editor.registration import SERVERS_FILE, SETTINGS_FILE, with_hook, with_server
from brownfield.errors import BrownfieldError
from brownfield.repository.saving import save
from brownfield.resources import bundled
from brownfield.settings import OWN_FILE, SHARED_FILE, Settings, load_settings
from brownfield.text import decode

Outcome = Literal["wrote", "updated", "unchanged", "kept"]

# The checksum of each file as it was installed, which tells an older version from an edit.
_RECORD = ".claude/brownfield.json"


class Installed(msgspec.Struct, frozen=True):
    """What `install` did with one file. `kept` means that the user had edited it."""

    path: str
    outcome: Outcome


def install(repository_root: str, *, server: bool = False, hook: bool = False) -> list[Installed]:
    """Writes the files that are missing or outdated, and reports on each. A fault in any is found before it writes.

    `server` and `hook` also register those with Claude Code.
    """
    root, wanted = Path(repository_root), dict(_bundle())
    for path in [*wanted, _RECORD]:
        _require_inside(root, path)
    record, settings = _read_record(root), _settings_outcome(root)
    results = [Installed(path, _outcome(root / path, data, record.get(path))) for path, data in wanted.items()]
    record |= {each.path: _checksum(wanted[each.path]) for each in results if each.outcome != "kept"}
    wanted[_RECORD] = msgspec.json.format(msgspec.json.encode(record, order="sorted")) + b"\n"
    wanted[OWN_FILE] = Path(__file__).with_name("settings.toml").read_bytes()
    recorded = _outcome(root / _RECORD, wanted[_RECORD], None)
    results += [Installed(_RECORD, "updated" if recorded == "kept" else recorded), settings]
    for path, register, is_asked in ((SERVERS_FILE, with_server, server), (SETTINGS_FILE, with_hook, hook)):
        if is_asked:
            wanted[path], outcome = _registered(root, path, register)
            results.append(Installed(path, outcome))
    for each in results:
        if each.outcome in ("wrote", "updated"):
            file = (root / each.path).resolve()
            file.parent.mkdir(parents=True, exist_ok=True)
            save(str(file), wanted[each.path])
    return results


def _registered(root: Path, path: str, register: Callable[[bytes], bytes]) -> tuple[bytes, Outcome]:
    """One of the user's own files with an entry added, and what saving that would do."""
    _require_inside(root, path)
    exists = (root / path).exists()
    present = (root / path).read_bytes() if exists else b""
    try:
        merged = register(present)
    except ValueError as error:
        hint = "Correct the file, then run this again."
        raise BrownfieldError(f"{path} cannot be added to, as {error}. Nothing was written.", hint) from error
    return merged, "unchanged" if merged == present else "updated" if exists else "wrote"


def _bundle() -> Iterator[tuple[str, bytes]]:
    source = Path(bundled(".claude"))
    for file in [*sorted(source.glob("skills/*/SKILL.md")), *sorted(source.glob("agents/*.md"))]:
        yield f".claude/{file.relative_to(source).as_posix()}", file.read_bytes()


def _require_inside(root: Path, path: str) -> None:
    if not (root / path).resolve().is_relative_to(root):
        hint = "Replace the link with a folder or file of the repository's own."
        raise BrownfieldError(f"{path} leads out of the repository through a link, so nothing was written.", hint)


def _read_record(root: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode(decode((root / _RECORD).read_bytes()), type=dict[str, str])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError as error:
        raise BrownfieldError(f"{_RECORD} is not as `init` wrote it: {error}.", "Move it away or delete it.") from error


def _outcome(file: Path, wanted: bytes, installed: str | None) -> Outcome:
    if not file.is_file():
        return "kept" if file.exists() or file.is_symlink() else "wrote"
    present = _checksum(file.read_bytes())
    if present == _checksum(wanted):
        return "unchanged"
    return "updated" if present == installed and not file.is_symlink() else "kept"


def _settings_outcome(root: Path) -> Installed:
    """A project that keeps its settings in pyproject.toml is given no second place for them."""
    own, shared = root / OWN_FILE, root / SHARED_FILE
    if own.exists() or own.is_symlink():
        return Installed(OWN_FILE, "unchanged")
    is_readable = shared.is_file() and shared.resolve().is_relative_to(root)
    if is_readable and load_settings({SHARED_FILE: shared.read_bytes()}.get) != Settings():
        return Installed(SHARED_FILE, "unchanged")
    return Installed(OWN_FILE, "wrote")


def _checksum(data: bytes) -> str:
    """The same after git or an editor has changed the line ends."""
    return hashlib.sha256(decode(data).replace("\r\n", "\n").encode()).hexdigest()[:16]
