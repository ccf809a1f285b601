"""A glance into coverage.py's own database, without the cost of importing its library."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path


def has_contexts(location: str) -> bool:
    """Whether a data file says which test ran a line. The file is neither locked nor written."""
    address = f"{Path(location).absolute().as_uri()}?immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as data:
        return data.execute("SELECT 1 FROM context WHERE context != ''").fetchone() is not None
    return False
