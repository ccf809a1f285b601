"""Leaderboard rows as CSV."""

import csv
import io
from operator import attrgetter

from brownfield.answers.file_risk import FileRisk
from brownfield.text import printable

_FIELDS = """path score band fan_in fan_out public_contract coverage has_tests in_cycle commits bug_fixes
    recent_bug_fixes age_days language lines project.top_percent forecast.probability forecast.density warnings"""
_FORMULA_OPENINGS = ("=", "+", "-", "@")


def to_csv(files: list[FileRisk]) -> str:
    output = io.StringIO()
    writer, values = csv.writer(output, lineterminator="\n"), attrgetter(*_FIELDS.split())
    writer.writerow(field.removeprefix("project.").replace(".", "_") for field in _FIELDS.split())
    writer.writerows(map(_cell, values(file)) for file in files)
    return output.getvalue()


def _cell(value: object) -> object:
    """What is unknown is left empty. A spreadsheet takes text that opens with `'` as text."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        value = " ".join(value)
    if isinstance(value, str):
        return "'" * value.lstrip().startswith(_FORMULA_OPENINGS) + printable(value)
    return value
