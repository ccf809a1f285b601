"""Writes a file whole or not at all."""

import contextlib
import os
import shutil


def save(location: str, data: bytes) -> None:
    """Replaces the file at `location` in one step, keeping its permissions."""
    draft = f"{location}.{os.getpid()}.tmp"
    with open(draft, "xb") as file:
        try:
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(location, draft)
            file.write(data)
            file.close()
            os.replace(draft, location)
        except BaseException:
            os.remove(draft)
            raise
