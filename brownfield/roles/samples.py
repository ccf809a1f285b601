"""Recognises files that are test data, and so may be wrong on purpose."""

_FOLDERS = frozenset(
    {"fixture", "fixtures", "testfixtures", "testdata", "test_data", "test-data", "snapshots", "golden", "playground"}
)


def is_sample(path: str) -> bool:
    """Whether a file lies in a folder of test data, or is a recorded snapshot."""
    *folders, name = path.lower().split("/")
    return name.endswith((".snap", ".golden")) or any(folder.strip("_") in _FOLDERS for folder in folders)
