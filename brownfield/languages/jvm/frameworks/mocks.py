"""The types that a test replaces with a mock of Mockito, MockK or their like."""

from collections.abc import Iterator

from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

_MOCKED_TYPE = regex(
    r"@(?:Mock|MockBean|MockitoBean|InjectMock|MockK|RelaxedMockK|MockkBean)\b(?:\([^()]*+\))?"
    r"(?:\s++(?:@\w++(?:\([^()]*+\))?|private|protected|public|internal|static|final|lateinit))*+"
    r"\s++(?:va[lr]\s++\w++\s*+:\s*+)?([\w.]++)"
    r"|mockk?[(<\[]\s*+([A-Z][\w.]*+)"
    r"|:\s*+([A-Z][\w.]*+)(?:<[^=\n]{1,100}>)?\s*+=\s*+mockk?\b"
)


class MockedType(Ask, frozen=True):
    """A type of which the file makes a mock."""

    name: str  # bare


class Mocks(Framework):
    """Keeps a call on a mock from counting as a call of the real implementation."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[MockedType]:
        for each in source.find(_MOCKED_TYPE):
            name = (each[1] or each[2] or each[3]).removesuffix(".class")
            yield MockedType(source.line_at(each.start()), name.rpartition(".")[2])

    def link(self, file: WiredFile) -> None:
        file.links.types_mocked.update(each.name for each in file.notes(MockedType))
