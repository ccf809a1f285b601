"""Templates that are found by name, and the tags by which those of Django, Jinja, Twig and Nunjucks use each other."""

import re
from collections.abc import Iterator
from itertools import islice

from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.links import Loading
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest, outside_other_examples
from brownfield.languages.wiring.notes import Ask, Note
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join, parent
from brownfield.text import quoted

_TAG = regex(
    r"\{%[-+~]?\s*+(?:extends|include|import|from|embed|use)\s((?:[^%]|%(?!\})){0,500}+)|i(?<!\wi)nclude\((.*)"
)
_END_OF_NAMES = regex(r"\s(?:with|as|import|only|ignore)\b|,\s*+[{\w]|[~+|]")
_QUOTED = regex(r"""["']([^"'\n]++)["']""")
TEMPLATE_FOLDER = regex(r"(?:^|/)(?:(?:[\w-]*[_-]|e?mail)?templates?|views|jinja2?|_includes|_layouts)$", re.IGNORECASE)
IN_RAZOR_VIEWS = regex(r"(?:^|/)Views/[^/]++/[^/]++$")
_EXTENSIONS = ("html", "hbs", "handlebars", "mustache", "ejs", "njk")
# A file's name, or any name that is the first argument of a function for templates or mail.
_NAME_IN_CODE = regex(
    rf"""["']([\w/-]{{1,200}}+\.(?:{"|".join(_EXTENSIONS)}))["']"""
    r"""|(?:Template|[mM]ail)\w{0,20}+\(\s*+["']([\w/-]{3,200}+)["']"""
)
_FOLDER_IN_CODE = regex(r"""["']/?((?:[\w-]++/){0,5}?templates(?:/[\w-]++){0,5})/["']""")
# After a word such as `render`: a string that starts with a folder, by slashes or dots, and then has a computed part.
_COMPUTED_NAME = regex(
    r"""(?:emplate|ender|iew(?!s)|@include)[^\n]{0,160}?(?P<format>\b[fF]|\$)?["'`]/?(?P<folder>(?:[\w-]++[./]){1,6})"""
    r"""(?P<start>[\w-]*+)(?:%[sv]|\$[{a-z]|\{[$}]|(?(format)\{|(?!))|["']\s*+(?:\+|\.\s*+\$))"""
)
_TEMPLATE_ROOTS = ("templates", "views", "Views", "resources/views", "resources/templates")
# A program may ship its templates, and keep a second set for its users to edit.
_MOST_NAMESAKES = 2


class TemplateName(Ask, frozen=True):
    """A template that the file renders, extends or includes, by its path in a folder of templates."""

    name: str


class Templates(Framework):
    """Links `TemplateName`s. A framework whose code names templates so can subclass it and read those."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        for tag in source.find(_TAG):
            names = _END_OF_NAMES.split(tag[1] or tag[2] or "")[0]
            yield from (TemplateName(source.line_at(tag.start()), name) for name in _QUOTED.findall(names))

    def link(self, file: WiredFile) -> None:
        for template in file.notes(TemplateName):
            file.wire(self.template(template.name, file.path), template.line)

    def template(self, name: str, asker: str) -> list[str]:
        """The template with a name; of several, the nearest to the asker. One that overrides it extends the other."""
        if name.startswith("."):
            return list(filter(self.project.exists, [join(parent(asker), name)]))
        # Settings may make any folder a root, as for a theme. The asker is then within it.
        roots = ancestors(asker) if "/" in name else [parent(asker)]
        nearby = (path for root in roots if self.project.exists(path := join(root, name)))
        return self.in_template_folders(name, asker) or list(islice(nearby, 1))

    def in_template_folders(self, name: str, asker: str) -> list[str]:
        """The other templates that have a name in a folder of templates, and are nearest to the asker."""
        others = (path for path in self._named(name.lstrip("/")) if path != asker)
        return nearest(outside_other_examples(others, asker), asker)

    @tracked
    def _named(self, name: str) -> list[str]:
        found = [path for path in self.files_ending(name) if TEMPLATE_FOLDER.search(path[: -len(name) - 1])]
        # A loader by prefix takes `admin/users.html` from the templates of `admin`.
        return found or (self.files_ending(name.replace("/", "/templates/", 1)) if "/" in name else [])


class TemplateString(Ask, frozen=True):
    """A string in code that may be the name of a template, with or without its extension."""

    name: str


class TemplatesInCode(Templates):
    """Links code that reads templates itself, as for mail, to the one template that has a name which it spells."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        for each in source.find(_NAME_IN_CODE):
            yield TemplateString(source.line_at(each.start()), each[1] or each[2])

    def link(self, file: WiredFile) -> None:
        for each in file.notes(TemplateString):
            names = [each.name] if "." in each.name else [f"{each.name}.{ending}" for ending in _EXTENSIONS]
            found = [path for name in names for path in self.in_template_folders(name, file.path)]
            new = [path for path in found if path not in file.links.edges]
            file.wire(new if len(found) <= _MOST_NAMESAKES else [], each.line, how="names the template")


class TemplateFolder(Note, frozen=True):
    """A string in code that is the path of a folder of templates, ready for a name to be added."""

    path: str


class TemplateFolders(Framework):
    """Marks the templates in a folder whose path code completes itself."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        for each in source.find(_FOLDER_IN_CODE):
            # A bare `templates/` is where a framework looks for all of them, and says nothing of any one.
            if each[1] != "templates":
                yield TemplateFolder(each[1])

    def link(self, file: WiredFile) -> None:
        for each in file.notes(TemplateFolder) if not self.project.is_test(file.path) else ():
            folders = (join(above, each.path) for above in ancestors(file.path))
            for folder in islice(filter(self.project.is_folder, folders), 1):
                reason = Loading(f"a template in a folder that {quoted(file.path)} adds a name to")
                for path in self.project.files_under(folder):
                    if record_of(language_of(path)).is_markup:
                        file.links.loaded(path, reason)


class TemplateStart(Note, frozen=True):
    """The fixed start of a template's name, of which code computes the rest: `mail/` for `f"mail/{kind}"`."""

    start: str


class ComputedTemplates(Framework):
    """Marks the templates whose names start so, in the nearest folder of templates that has any."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        for each in source.find(_COMPUTED_NAME):
            yield TemplateStart(each["folder"].replace(".", "/") + each["start"])

    def link(self, file: WiredFile) -> None:
        reason = Loading(f"a template whose name {quoted(file.path)} puts together")
        for each in file.notes(TemplateStart) if not self.project.is_test(file.path) else ():
            roots = (join(above, root) for above in ancestors(file.path) for root in _TEMPLATE_ROOTS)
            found = (self._starting(f"{root}/{each.start}") for root in roots if self.project.is_folder(root))
            for path in next(filter(None, found), None) or self._within_razor_views(each.start):
                file.links.loaded(path, reason)

    def _within_razor_views(self, start: str) -> list[str]:
        """ASP.NET starts in the folder of a controller's views, or of the shared ones."""
        folders = filter(IN_RAZOR_VIEWS.search, self.project.folders_named(start.partition("/")[0]))
        return [path for folder in folders for path in self._starting(f"{parent(folder)}/{start}")]

    def _starting(self, start: str) -> list[str]:
        within = self.project.files_under(parent(start))
        return [path for path in within if path.startswith(start) and record_of(language_of(path)).is_markup]
