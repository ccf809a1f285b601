"""Scripts, styles and templates that a program in another language names in a string, to read, serve or inject them."""

import re
from collections.abc import Iterator

from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import SourceText

# A whole string that is a path, or a name of several words. `app.js` could be any project's.
_NAME = re.compile(r"""["'][./~]*+([^\W_]++[/_-][\w/.-]{1,200}?\.(?:m?js|css|html|twig|tmpl|gohtml))["']""")


class AssetName(Ask, frozen=True):
    """The end of a file's path."""

    ending: str


class NamedAssets(Framework):
    """Links such a string to its file, where just one in the repository has a path that ends so."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        return (AssetName(source.line_at(each.start()), each[1]) for each in source.find(_NAME))

    def link(self, file: WiredFile) -> None:
        for each in file.notes(AssetName) if not self.project.is_test(file.path) else ():
            found = self.files_ending(each.ending)
            if len(found) == 1 and found[0] not in file.links.edges and not self.project.is_test(found[0]):
                file.wire(found, each.line, how="names the file")
