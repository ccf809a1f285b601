"""The classes that Spring Data adds to a repository interface because of their names."""

from collections.abc import Iterator

from brownfield.languages.jvm.frameworks.application import JvmFramework
from brownfield.languages.links import Loading
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import SourceText


class DataRepository(Ask, frozen=True):
    """The file may declare a repository. Its line is that of the import which says so."""


class SpringData(JvmFramework):
    """Links a repository to the class named for it, or for one of its fragments, with `Impl` at the end."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[DataRepository]:
        for entry in source.facts.imports:
            if entry.module.startswith("org.springframework.data.") and ".repository" in entry.module:
                yield DataRepository(entry.line)
                return

    def link(self, file: WiredFile) -> None:
        line = file.notes(DataRepository)[0].line
        for repository in (each for each in file.notes(TypeHeading) if each.is_interface and each.bases):
            for path, heading in ((file.path, repository), *self.matcher.hierarchy.supertypes(file.path, repository)):
                for target in self.language.class_named(path, f"{heading.scope}.{heading.name}Impl"):
                    file.wire([target], line, how="is a Spring Data repository with methods in")
                    file.links.loaded(target, Loading("part of a Spring Data repository, found by its name"))
