"""What Django's and Flask's templates use: tag libraries, static files, and routes by name."""

import re
from collections.abc import Iterator

from brownfield.languages.links import Loading
from brownfield.languages.project import tracked
from brownfield.languages.python.details import SettingValue
from brownfield.languages.python.frameworks.django_urls import UrlRoot
from brownfield.languages.python.frameworks.named import NamedFiles
from brownfield.languages.python.frameworks.routers import url_for_names
from brownfield.languages.python.strings import FileName
from brownfield.languages.wiring.framework import WiredFile, nearest
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.routes import RouteName
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import parent

_LOAD = regex(r"\{%\s*+load ([\w .]++)")
_URL = regex(r"""\{[%{]-?\s*+url[ (]\s*+["']([\w:.-]++)["']""")
_STATIC = regex(r"""static(?:["'],\s*+(?:filename|path)\s*+=|(?<=[\s%{(]static)[ (])\s*+["']([^"'\n]++)["']""")
# A folder to which a template adds a name: `"forms/"|add:layout`, or in Jinja `"forms/" ~ layout`.
_FOLDER = regex(r"""/[\w-]*+["']\s*+(?:\|add:|~|\+)""")
_STRING_START = regex(r"""["']([\w/-]++)\Z""")
# The templates that Django, its admin site and its commonest applications render, and that a project overrides.
_OVERRIDE = regex(
    r"(?:^|/)templates/(?:(?:errors?/)?(?:400|403|403_csrf|404|500)\.html$|(?:admin|registration|django|flatpages"
    r"|rest_framework|account|socialaccount|allauth|mfa|openid|usersessions|wagtailadmin|oauth2_provider)/)"
)


class TagLibrary(Ask, frozen=True):
    """A module of tags and filters that a template loads."""

    name: str


class StaticFile(Ask, frozen=True):
    """A file that a template names by its path in a folder of static files."""

    name: str


class Tags(NamedFiles):
    """Reads and links the tags that only Python's frameworks have."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        for tag in source.find(_LOAD):
            yield from (TagLibrary(source.line_at(tag.start()), name) for name in tag[1].split(" from ")[-1].split())
        yield from (RouteName(source.line_at(tag.start()), tag[1]) for tag in source.find(_URL))
        yield from (StaticFile(source.line_at(tag.start()), tag[1]) for tag in source.find(_STATIC))
        yield from url_for_names(source)
        for folder in source.find(_FOLDER):
            end = folder.start() + len(re.split("[\"']", folder[0])[0])
            if name := _STRING_START.search(source.text, max(0, end - 100), end):
                yield FileName(source.line_at(end), f"{name[1]}{HOLE}.html")

    def link(self, file: WiredFile) -> None:
        super().link(file)
        for library in file.notes(TagLibrary):
            found = nearest(self.files_ending(f"templatetags/{library.name.replace('.', '/')}.py"), file.path)
            file.wire(found if len(found) == 1 else [], library.line, how="loads the tags of")
        for static in file.notes(StaticFile):
            file.wire(self.static_file(static.name, file.path, is_certain=True), static.line, how="loads")
        if "templates/" in file.path and self._overrides_library(file.path):
            file.links.loaded(file.path, Loading("a template that Django or one of its applications finds by its name"))

    def _overrides_library(self, path: str) -> bool:
        if self.project.nearest_with(parent(path), "manage.py", "apps.py") is None:
            return False
        folder, is_in_folder, _ = path.rpartition("templates/")[2].partition("/")
        return bool(_OVERRIDE.search(path) or (is_in_folder and folder in self._installed_libraries()))

    @tracked
    def _installed_libraries(self) -> frozenset[str]:
        """The labels of the applications in the settings that are not in the repository."""
        strings = (each for path, _ in self.project.offering(UrlRoot) for each in self.project.context(path).imports)
        names = {each.module for each in strings if each.detail_as(SettingValue).setting.endswith("APPS")}
        libraries = (name for name in names if not self.files_ending(f"{name.partition('.')[0]}/__init__.py"))
        return frozenset(name.rpartition(".")[2] for name in libraries)
