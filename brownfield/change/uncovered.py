"""The added lines that no test ran, by the coverage reports that the request names."""

import msgspec


class Uncovered(msgspec.Struct, frozen=True):
    path: str
    lines: list[int]


class ChangeCoverage(msgspec.Struct, frozen=True):
    percent: dict[str, float] = {}
    uncovered: list[Uncovered] | None = None  # None where no report was given
    warnings: list[str] = []
