"""The set-up that PHPUnit and Pest give to every test."""

from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import join, parent

BOOTSTRAP = regex(r"""\sbootstrap\s*+=\s*+["']([^"']++)""")
_SETTINGS = ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")  # PHPUnit takes the first that is there


class PhpUnit(Framework):
    """Links each test to the bootstrap script, and to `Pest.php`."""

    def link(self, file: WiredFile) -> None:
        if file.path.endswith("Test.php") and self.project.is_test(file.path):
            file.wire(self._set_up(parent(file.path)), 1, how="is set up by")

    @tracked
    def _set_up(self, folder: str) -> list[str]:
        scripts = []
        if (tests := self.project.nearest_with(folder, "Pest.php")) is not None:
            scripts.append(join(tests, "Pest.php"))
        if (root := self.project.nearest_with(folder, *_SETTINGS)) is not None:
            settings = next(filter(self.project.exists, (join(root, name) for name in _SETTINGS)))
            source = SourceText(self.project.text(settings) or "", "xml")
            scripts += [join(root, match[1]) for match in source.find(BOOTSTRAP)]
        return list(filter(self.project.exists, scripts))
