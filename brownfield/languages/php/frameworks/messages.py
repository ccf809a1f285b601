"""Laravel's events and the messages of Symfony Messenger."""

from collections.abc import Iterator

from msgspec.structs import replace

from brownfield.languages.php.frameworks.code import PhpCode
from brownfield.languages.wiring.messages import HandledMessage, Messages, SentMessage
from brownfield.languages.wiring.source import SourceText


class PhpMessages(Messages):
    """Notes each type by its full name, which is how PHP's classes are found."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[HandledMessage | SentMessage]:
        code = PhpCode(source)
        return (replace(note, name=code.full_name(note.name)) for note in super().read(source))
