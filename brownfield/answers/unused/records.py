"""The answer of `unused`."""

import msgspec

NO_USER = "Nothing uses it"


class ExplainedFile(msgspec.Struct, frozen=True):
    """A file, and why it is in its list."""

    path: str
    reason: str
    lines: int


class Unused(msgspec.Struct, frozen=True):
    """The source files of a folder that no entry point reaches. Each list is in path order."""

    path: str  # the folder; empty for the whole repository
    source_files: int
    files: list[ExplainedFile]
    only_tests: list[ExplainedFile]  # tests reach them, and no entry point does
    undecided: list[ExplainedFile]  # no entry point is known to reach them, but each may be used as its reason says
    entry_points: list[ExplainedFile]  # in the whole repository, since any of them may reach into the folder
    warnings: list[str]
