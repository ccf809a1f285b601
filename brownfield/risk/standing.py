"""Where a score stands among the project's source files."""

from bisect import bisect_right
from itertools import accumulate

import msgspec

from brownfield.risk.score import Band, band_of


class Standing(msgspec.Struct, frozen=True, gc=False):
    mean: float | None
    median: float | None
    top_percent: int | None  # None for a file that is not ranked
    rank: int | None
    files: int


class Distribution:
    def __init__(self, counts: dict[int, int]) -> None:
        """`counts` gives the number of source files with each score."""
        self.counts = [counts.get(score, 0) for score in range(101)]
        self._up_to = list(accumulate(self.counts))
        self.files = self._up_to[-1]
        self.mean = self.median = None
        if self.files:
            self.mean = round(sum(score * files for score, files in counts.items()) / self.files, 1)
            middles = ((self.files - 1) // 2, self.files // 2)
            self.median = sum(bisect_right(self._up_to, middle) for middle in middles) / 2

    def standing(self, score: int | None) -> Standing:
        if score is None or not self.files:
            return Standing(self.mean, self.median, None, None, self.files)
        rank = self.files - self._up_to[score] + 1  # ties share a rank
        return Standing(self.mean, self.median, min(100, -(-100 * rank // self.files)), rank, self.files)

    def by_band(self) -> dict[Band, int]:
        bands: dict[Band, int] = {}
        for score in reversed(range(101)):
            bands[band_of(score)] = bands.get(band_of(score), 0) + self.counts[score]
        return bands
