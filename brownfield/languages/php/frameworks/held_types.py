"""The types of the properties and results that a PHP class offers."""

from collections.abc import Iterator

from brownfield.languages.php.frameworks.code import PhpCode
from brownfield.languages.wiring.held_types import HeldTypes, HeldTypesReader
from brownfield.languages.wiring.source import SourceText


class PhpHeldTypes(HeldTypesReader):
    """Notes each type by its full name, which is how PHP's classes are found."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[HeldTypes]:
        for held in super().read(source):
            code = PhpCode(source)
            yield HeldTypes(tuple((name, code.full_name(written)) for name, written in held.types), held.scope)
