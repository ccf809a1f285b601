"""Cobertura, JaCoCo and Clover, which are told apart by their elements."""

from collections.abc import Iterator
from typing import IO, NoReturn
from xml.parsers import expat

from brownfield.coverage.lines import Record, UnknownFormat, UnusableReport, line_array

_CHUNK_BYTES = 1 << 20


def read_xml(stream: IO[bytes]) -> Iterator[Record]:
    """Expat opens nothing by itself, so the DTD that a DOCTYPE names is never fetched."""
    parser = expat.ParserCreate()
    reader = _Reader(parser)
    # Expat refuses a declaration that follows a blank line.
    chunk = stream.read(_CHUNK_BYTES).lstrip()
    try:
        while chunk:
            parser.Parse(chunk, False)
            yield from reader.records
            reader.records.clear()
            chunk = stream.read(_CHUNK_BYTES)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise UnusableReport(f"is damaged or cut short: {error}") from error
    except (LookupError, ValueError, OverflowError) as error:
        where = f"line {parser.CurrentLineNumber}"
        raise UnusableReport(f"has a missing or unreadable value at {where}: {error}") from error
    yield from reader.records


class _Reader:
    def __init__(self, parser: expat.XMLParserType) -> None:
        self.records: list[Record] = []
        self._parser = parser
        self._roots: tuple[str, ...] = ()
        self._text: list[str] = []
        self._package, self._in_methods = "", False
        self._path = self._file_element = ""  # of the file that is open
        self._measurable, self._covered = line_array(), line_array()
        parser.specified_attributes = True
        parser.EntityDeclHandler = parser.SkippedEntityHandler = _refuse_entities
        parser.StartElementHandler, parser.EndElementHandler = self._start_document, self._end

    def _start_document(self, name: str, attributes: dict[str, str]) -> None:
        if name not in ("coverage", "report"):
            raise UnknownFormat
        self._parser.StartElementHandler = self._start

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "line":
            # A class lists its lines again after its methods, and Istanbul's methods add lines that it does not count.
            if self._file_element and not self._in_methods:
                self._line(attributes)
        elif name == "class" and "filename" in attributes:
            self._open(name, attributes["filename"])
        elif name == "sourcefile":
            self._open(name, f"{self._package}/{attributes['name']}".lstrip("/"))
        elif name == "file" and "name" in attributes:
            self._open(name, attributes.get("path") or attributes["name"])
        elif name == "methods":
            self._in_methods = True
        elif name == "package":
            self._package = attributes.get("name", "")
        elif name == "source":
            self._text = []
            self._parser.CharacterDataHandler = self._text.append

    def _end(self, name: str) -> None:
        if name == self._file_element:
            self.records.append(Record(self._path, self._measurable, self._covered, self._roots))
            self._file_element = ""
        elif name == "methods":
            self._in_methods = False
        elif name == "source":
            self._parser.CharacterDataHandler = None
            if (root := "".join(self._text).strip()) and root not in self._roots:
                self._roots += (root,)

    def _open(self, element: str, path: str) -> None:
        self._file_element, self._path = element, path
        self._measurable, self._covered = line_array(), line_array()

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
        self._measurable.append(int(number))
        if hits > 0:
            self._covered.append(self._measurable[-1])


def _refuse_entities(*_: object) -> NoReturn:
    raise UnusableReport("uses XML entities of its own, which no coverage tool writes and Brownfield refuses")
