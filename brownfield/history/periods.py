"""The spans of time that history is measured in, in seconds."""

import os
import time
from functools import cache

from brownfield.errors import BrownfieldError

DAY = 86_400
YEAR = 365 * DAY
SIX_MONTHS = 183 * DAY


def today() -> int:
    """The present in seconds since 1970, or SOURCE_DATE_EPOCH where that is set."""
    fixed = os.environ.get("SOURCE_DATE_EPOCH", "").strip()
    if fixed and not (fixed.isascii() and fixed.isdigit() and len(fixed) < 12):
        raise BrownfieldError(f"SOURCE_DATE_EPOCH is `{fixed}`.", "Set it to a whole number of seconds since 1970.")
    return int(fixed or time.time())


def recency(moment: int, now: int) -> float:
    """A weight for how recent `moment` is: 1 for now, halving with each year before it."""
    return float(0.5 ** (max(0, now - moment) / YEAR))


def date_of(moment: int) -> str:
    """A moment's date in UTC, as `2024-01-31`."""
    return _date_of_day(moment // DAY)


@cache
def _date_of_day(day: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(day * DAY))
