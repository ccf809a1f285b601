"""Templates in plain PHP, which CodeIgniter, Plates, Yii and home-made frameworks name without folder or extension."""

from collections.abc import Iterator

from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

_FIRST_ARGUMENT = regex(r"""\(\s*+["']/*+([\w-]++(?:/[\w-]++)++)["']\s*+[,)]""")
_VIEWS_FOLDER = regex(r"(?i)(?:^|/)(?:views?|templates?)/\Z")


class PlainView(Ask, frozen=True):
    """A call's first argument that may name a template: `task/details`."""

    name: str


class PlainViews(Framework):
    """Links such a name to the template that has it, directly below a folder of views or templates."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        return (PlainView(source.line_at(each.start(1)), each[1]) for each in source.find(_FIRST_ARGUMENT))

    def link(self, file: WiredFile) -> None:
        for each in file.notes(PlainView):
            file.wire(nearest(self._templates(each.name), file.path), each.line, how="renders")

    @tracked
    def _templates(self, name: str) -> list[str]:
        endings = (f"{name}.php", f"{name}.phtml")
        return [
            path
            for ending in endings
            for path in self.files_ending(ending)
            if _VIEWS_FOLDER.search(path[: -len(ending)])
        ]
