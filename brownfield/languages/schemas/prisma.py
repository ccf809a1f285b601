"""Links the users of a Prisma client to the schema that it is generated from."""

from collections.abc import Iterator

from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import parent

# The package, or the folder to which a schema's generator usually writes the client.
_CLIENT = regex(r"(?:^|/)(?:[@.]?prisma/client|generated/prisma|prisma/generated)(?:/|$)")


class PrismaClient(Ask, frozen=True):
    """An import of the generated client."""


class Prisma(Framework):
    """Each package has the client of the nearest schema, which may be a folder of files."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[PrismaClient]:
        return (PrismaClient(each.line) for each in source.facts.imports if _CLIENT.search(each.module))

    def link(self, file: WiredFile) -> None:
        schemas = nearest(self.project.with_extension("prisma"), file.path)
        if len({self.project.nearest_with(parent(each), "package.json") for each in schemas}) == 1:
            file.wire(schemas, file.notes(PrismaClient)[0].line)
