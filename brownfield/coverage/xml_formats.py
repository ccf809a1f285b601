"""Reads the XML reports: Cobertura, JaCoCo, Clover and OpenCover, which are told apart by their elements."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from typing import NoReturn
from xml.parsers import expat

from brownfield.coverage.lines import MOST_SPANNED_LINES, ReportedLines, UnknownFormat, UnusableReport, line_array

_HIDDEN_LINE = 0xFEEFEE  # where .NET compilers put code that has no source


def read_xml(chunks: Iterable[str | bytes]) -> Iterator[ReportedLines]:
    """Streams a report. Expat opens nothing by itself, so the DTD that a DOCTYPE names is never fetched."""
    parser = expat.ParserCreate()
    records: list[ReportedLines] = []

    def choose_reader(root: str, attributes: dict[str, str]) -> None:
        if root not in ("coverage", "report", "CoverageSession"):
            raise UnknownFormat
        reader = _OpenCoverReader(records) if root == "CoverageSession" else _LineElementReader(records, parser)
        parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end

    parser.specified_attributes = True
    parser.EntityDeclHandler = parser.SkippedEntityHandler = _refuse_entities
    parser.StartElementHandler = choose_reader
    try:
        for position, chunk in enumerate(dropwhile(lambda chunk: not chunk.strip(), chunks)):
            parser.Parse(chunk if position else chunk.lstrip(), False)  # expat refuses a blank line at the start
            yield from records
            records.clear()
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise UnusableReport(f"is damaged or cut short: {error}") from error
    except (LookupError, ValueError, OverflowError) as error:
        where = f"line {parser.CurrentLineNumber}"
        raise UnusableReport(f"has a missing or unreadable value at {where}: {error}") from error
    yield from records


class _LineElementReader:
    """Cobertura, JaCoCo and Clover, which all put `<line>` elements inside one that names a file."""

    def __init__(self, records: list[ReportedLines], parser: expat.XMLParserType) -> None:
        self._records, self._parser = records, parser
        self._roots: tuple[str, ...] = ()
        self._text: list[str] = []
        self._package = ""
        self._open("", "")

    def _open(self, element: str, path: str) -> None:
        self._file_element, self._path = element, path
        self._measurable, self._covered = line_array(), line_array()
        self._methods: list[list[tuple[int, float]]] = []  # the lines and hits of each Cobertura method
        self._in_method = self._claims_lines = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        """Handles an opening tag."""
        if name == "line":
            if self._file_element:
                self._line(attributes)
        elif name == "class" and "filename" in attributes:
            self._open(name, attributes["filename"])
            self._claims_lines = attributes.get("line-rate", "").rstrip("0").partition("0.")[2] != ""
        elif name == "sourcefile":
            self._open(name, f"{self._package}/{attributes['name']}".lstrip("/"))
        elif name == "file" and "name" in attributes:
            self._open(name, attributes.get("path") or attributes["name"])
        elif name == "method" and self._file_element == "class":
            self._methods.append([])
            self._in_method = True
        elif name == "package":
            self._package = attributes.get("name", "")
        elif name == "source":
            self._text = []
            self._parser.CharacterDataHandler = self._text.append

    def end(self, name: str) -> None:
        """Handles a closing tag."""
        if name == self._file_element:
            self._add_method_lines()
            if self._measurable or not self._claims_lines:  # a rate alone says nothing of which lines ran
                lines = ReportedLines(self._path, self._measurable, self._covered, self._roots, name == "sourcefile")
                self._records.append(lines)
            self._file_element = ""
        elif name == "method":
            self._in_method = False
        elif name == "source":
            self._parser.CharacterDataHandler = None
            if (root := "".join(self._text).strip()) and root not in self._roots:
                self._roots += (root,)

    def _line(self, attributes: dict[str, str]) -> None:
        if self._file_element == "class":  # Cobertura
            number, hits = attributes["number"], float(attributes["hits"])
        elif self._file_element == "sourcefile":  # JaCoCo, which counts instructions
            number, hits = attributes["nr"], float(attributes["ci"])
        elif attributes.get("type") == "method":  # Clover, whose tools leave these out of their line totals
            return
        elif "count" in attributes:
            number, hits = attributes["num"], float(attributes["count"])
        else:
            number, hits = attributes["num"], float(attributes["truecount"]) + float(attributes["falsecount"])
        if self._in_method:
            self._methods[-1].append((int(number), hits))
        else:
            self._measurable.append(int(number))
            if hits > 0:
                self._covered.append(self._measurable[-1])

    def _add_method_lines(self) -> None:
        """Most tools repeat these in the class, but some list them nowhere else.

        Istanbul gives each method only the line that declares it, which it does not count.
        """
        if not self._measurable or any(len(method) > 1 for method in self._methods):
            listed = set(self._measurable)
            lines = [(line, hits) for method in self._methods for line, hits in method if line not in listed]
            self._measurable.extend(line for line, _ in lines)
            self._covered.extend(line for line, hits in lines if hits > 0)


class _OpenCoverReader:
    """OpenCover, which lists each module's files and then its statements, as sequence points with a span of lines."""

    def __init__(self, records: list[ReportedLines]) -> None:
        self._records = records
        self._paths: dict[str, str] = {}
        self._points: dict[str, list[tuple[int, int, bool]]] = defaultdict(list)  # by file: first, last, visited
        self._method_file = ""
        self._spanned = 0

    def start(self, name: str, attributes: dict[str, str]) -> None:
        """Handles an opening tag."""
        if name == "SequencePoint" and (first := int(attributes["sl"])) != _HIDDEN_LINE:
            last = max(first, int(attributes.get("el", first)))
            self._spanned += last - first + 1
            if self._spanned > MOST_SPANNED_LINES:
                raise UnusableReport(f"spans over {MOST_SPANNED_LINES:,} lines, which is Brownfield's limit")
            file = attributes.get("fileid", self._method_file)
            self._points[file].append((first, last, float(attributes["vc"]) > 0))
        elif name == "File":
            self._paths[attributes["uid"]] = attributes["fullPath"]
        elif name == "FileRef":
            self._method_file = attributes["uid"]
        elif name == "Method":
            self._method_file = ""

    def end(self, name: str) -> None:
        """Handles a closing tag."""
        if name == "Module":
            for file, points in self._points.items():
                if file in self._paths:
                    self._records.append(_innermost_lines(self._paths[file], points))
            self._points.clear()


def _innermost_lines(path: str, points: list[tuple[int, int, bool]]) -> ReportedLines:
    """A statement spans its lambdas, so the narrowest span decides a line, unless one that ran starts there."""
    visits: dict[int, bool] = {}
    for first, last, visited in sorted(points, key=lambda point: (point[0] - point[1], point[2])):
        visits |= dict.fromkeys(range(first, last + 1), visited)
    visits |= {first: True for first, _, visited in points if visited}
    return ReportedLines(path, line_array(visits), line_array(line for line, visited in visits.items() if visited))


def _refuse_entities(*_: object) -> NoReturn:
    raise UnusableReport("uses XML entities of its own, which no coverage tool writes and Brownfield refuses")
