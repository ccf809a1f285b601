"""Classes that a library finds by scanning, where the application has a base class of its own in between."""

from brownfield.languages.csharp.conventions import scanned_for
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.hierarchy import TypeHeading, last_word


class ScannedSubtypes(Framework):
    """Marks a class that inherits from such a type at any depth."""

    def link(self, file: WiredFile) -> None:
        classes = (each for each in file.notes(TypeHeading) if not each.is_interface)
        for heading in classes if not self.project.is_test(file.path) else ():
            supertypes = [each for _, each in self.matcher.hierarchy.supertypes(file.path, heading)]
            bases = {last_word(base) for each in supertypes for base in each.bases}
            for loading in filter(None, map(scanned_for, sorted(bases - {each.name for each in supertypes}))):
                file.links.loaded(file.path, loading)
