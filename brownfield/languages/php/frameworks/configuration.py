"""The classes, templates and scripts that a PHP project's configuration names: Symfony's, PHPUnit's and Composer's."""

from brownfield.languages.file_types import extension_of
from brownfield.languages.links import Loading
from brownfield.languages.php.frameworks.phpunit import BOOTSTRAP
from brownfield.languages.php.frameworks.twig import Twig
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent

_CONFIGURATION = regex(
    r"(?:^|/)(?:[cC]onfig/|(?:composer\.json|(?:phpunit|phpstan|psalm|behat)[^/]*+|[^/]*(?:services|routing)\.\w++)$)"
)
_CLASS = regex(r"(?<![\w\\])\\{0,2}+([A-Z]\w*+(?:\\{1,2}+[A-Z]\w*+)++)(?!\\)")
_TEMPLATE = regex(r"(?<![\w@./-])[\w@./-]+\.twig\b")
_NOTATIONS = {"xml": "xml", "json": None}


class Configuration(Twig):
    """Links configuration files, which are known by their names and folders."""

    def link(self, file: WiredFile) -> None:
        if not self.project.has_extension("php") or not _CONFIGURATION.search(file.path) or "baseline" in file.path:
            return
        name = basename(file.path).replace(".dist", "")
        source = SourceText(self.project.text(file.path) or "", _NOTATIONS.get(extension_of(name), "yaml"))
        for match in source.find(_CLASS):
            targets = self.class_files(file.path, match[1].replace("\\\\", "\\"))
            file.wire(targets, source.line_at(match.start()), how="names a class in")
        for match in source.find(_TEMPLATE) if ".twig" in source.text else ():
            file.wire(self.twig_template(match[0], file.path), source.line_at(match.start()), how="names the template")
        for match in source.find(BOOTSTRAP) if name == "phpunit.xml" else ():
            if self.project.exists(script := join(parent(file.path), match[1])):
                file.wire([script], source.line_at(match.start()), how="starts each run with")
                file.links.loaded(script, Loading("PHPUnit's bootstrap script"))
