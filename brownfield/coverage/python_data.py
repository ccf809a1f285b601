"""coverage.py's own data file. It lists only the lines that ran; the statements come from each file's source."""

import configparser
import os
import re
import shutil
import sqlite3
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from brownfield.coverage.lines import LineCoverage, ReportedLines, UnusableReport, distinct
from brownfield.coverage.matching import file_name
from brownfield.memoising import memoised
from brownfield.repository.paths import ancestors, join
from brownfield.text import decode, parse_toml

if TYPE_CHECKING:
    from coverage import CoverageData

Read = Callable[[str], bytes | None]

# In the order in which coverage.py tries them.
CONFIGURATION_FILES = (".coveragerc", ".coveragerc.toml", "setup.cfg", "tox.ini", "pyproject.toml")


def read_data_file(location: str) -> Iterator[ReportedLines]:
    """Reads the lines that ran from a `.coverage` file."""
    with _opened(location) as data:
        # What a plugin measured, such as a template, has statements that only the plugin knows.
        paths = [path for path in sorted(data.measured_files()) if not data.file_tracer(path)]
        return iter([ReportedLines(path, None, distinct(data.lines(path) or ())) for path in paths])


def read_contexts(location: str, file_names: Collection[str]) -> list[ReportedLines]:
    """Reads the lines that each test ran in the files with these lower-case names."""
    lines: dict[tuple[str, str], list[int]] = defaultdict(list)
    with _opened(location) as data:
        for path in sorted(data.measured_files()):
            for line, contexts in data.contexts_by_lineno(path).items() if file_name(path) in file_names else ():
                # pytest-cov writes `tests/test_cart.py::test_total|run`.
                for test in {context.partition("::")[0] for context in contexts}:
                    lines[path, test].append(line)
    return [ReportedLines(path, None, distinct(ran), test=test) for (path, test), ran in lines.items()]


@contextmanager
def _opened(location: str) -> Iterator["CoverageData"]:
    """Opens a copy, because the library writes to a database that it finds incomplete."""
    from coverage import CoverageData, CoverageException

    with TemporaryDirectory() as scratch:
        data = CoverageData(shutil.copyfile(location, os.path.join(scratch, "data")))
        try:
            data.read()
            yield data
        # A database error that got out would be taken for damage to the map.
        except (CoverageException, sqlite3.Error, TypeError, ValueError) as error:
            reason = str(error).rpartition("': ")[2]
            raise UnusableReport(f"is damaged, or is not coverage.py's data: {reason}") from error


class Statements:
    """Finds a file's statements as `coverage report` does, with the project's exclusions but without its plugins."""

    def __init__(self, read: Read) -> None:
        self.read = read

    def coverage_of(self, path: str, executed: Iterable[int]) -> LineCoverage | None:
        """A file's coverage, given the lines that ran. None where it or its exclusions cannot be parsed."""
        from coverage import CoverageException
        from coverage.config import DEFAULT_EXCLUDE
        from coverage.parser import PythonParser

        if (source := self.read(path)) is None:
            return None
        configured = (each for folder in ancestors(path) if (each := self._configured(folder)) is not None)
        exclude = "|".join(f"(?:{pattern})" for pattern in next(configured, DEFAULT_EXCLUDE))
        text = re.sub("\r\n?", "\n", decode(source).replace("\f", " ")) + "\n"
        try:
            with warnings.catch_warnings(action="ignore"):
                parser = PythonParser(text=text, exclude=exclude)
                parser.parse_source()
        except (CoverageException, SyntaxError, ValueError, RecursionError, MemoryError, re.error):
            return None
        return LineCoverage(distinct(parser.statements), distinct(parser.translate_lines(executed) & parser.statements))

    @memoised
    def _configured(self, folder: str) -> list[str] | None:
        from coverage.config import DEFAULT_EXCLUDE

        files = ((name, self.read(join(folder, name))) for name in CONFIGURATION_FILES)
        found = (_report_options(name, decode(data)) for name, data in files if data)
        options = next((each for each in found if each is not None), None)
        if options is None:
            return None
        usual = _patterns(options.get("exclude_lines", DEFAULT_EXCLUDE))
        return usual + _patterns(options.get("exclude_also", []))


def _report_options(name: str, text: str) -> dict[str, Any] | None:
    """None where the file does not configure coverage.py."""
    try:
        if name.endswith(".toml"):
            document = parse_toml(text)
            sections = document.get("tool", {}).get("coverage") or (document if name.startswith(".") else None)
        else:
            parser = configparser.ConfigParser(interpolation=None)
            parser.read_string(text)
            own = [each for each in parser.sections() if name == ".coveragerc" or each.startswith("coverage:")]
            sections = {each.removeprefix("coverage:"): dict(parser[each]) for each in own}
        return dict(sections.get("report", {})) if sections else None
    except (configparser.Error, ValueError, AttributeError, TypeError, RecursionError):
        return None


def _patterns(value: object) -> list[str]:
    lines = value if isinstance(value, list) else str(value).split("\n")
    return [pattern for line in lines if (pattern := str(line).strip())]
