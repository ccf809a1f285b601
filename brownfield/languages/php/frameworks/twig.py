"""Twig: templates by name and namespace, and the filters, functions, components and routes that they use."""

import re
from collections.abc import Iterator
from typing import cast

from brownfield.languages.links import Loading
from brownfield.languages.markup.templates import TemplateName, Templates
from brownfield.languages.php.frameworks.code import PhpCode, PhpFramework, words_of
from brownfield.languages.project import tracked
from brownfield.languages.record import Wiring
from brownfield.languages.wiring.framework import WiredFile, nearest
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.routes import RouteName
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import join, parent

_TEMPLATE, _CLASS, _ASSET, _COMPONENT = "template", "class", "asset", "component"
_NAME_START = "start"  # of the name of a template, whose rest is computed
_HOW = {_TEMPLATE: "renders", _CLASS: "names a class in", _ASSET: "loads"}

_QUOTED_TEMPLATE = regex(r"""['"]([\w@!:./-]{1,200}\.twig)['"]""")
_COMPUTED_TEMPLATE = regex(r"""['"](?:@\w++/)?(\w++/[\w./-]*+)(?:['"]\s*+[.~]|\{?\$|%s|#\{)[^\n,]{0,120}?\.twig['"]""")
_COMPUTED_INCLUDE = regex(r"""include[\s(\[]++['"](\w++[./][\w./-]*+)['"]\s*+~""")
_IMPLICIT_TEMPLATE = regex(r"(?:#\[|@)Template(?:\(\))?[\]\s](?s:.{0,2000}?)function (\w+?)(?:Action)?\(")
_DECLARED = regex(r"""Twig_?(?:Simple)?(Filter|Function|Test)\(\s*+(?:name:\s*+)?['"](\w++)['"]""")
_COMPONENT_CLASS = regex(r"""As(?:Twig|Live)Component\b(?:\(\s*+(?:name:\s*+)?['"]([\w:-]++))?""")

_CODE = regex(r"\{\{(?s:.*?)(?:\}\}|\Z)|\{%(?s:.*?)(?:%\}|\Z)")
_IN_CODE = regex(
    r"""'(?P<single>[^']*+)'|"(?P<double>[^"]*+)"|(?:\||\bapply\s)\s*+(?P<filter>\w++)|\bis\s++(?:not\s++)?(?P<test>\w++)"""
    r"""|(?<![\w.])(?<!macro )(?P<function>\w++)\((?=(?:\s*+['"](?P<first>[^'"]++)['"]\s*+[,)])?)"""
)
_COMPONENT_TAG = regex(r"""<twig:([\w:-]++)|\{%-?\s*+component\s++['"]?([\w:-]++)""")
_CLASS_NAME = regex(r"\\*+([A-Z]\w*+(?:\\++[A-Z]\w*+)++)(?:::\w++)?")
_PATH_SETTING = regex(
    r"""^[ \t-]*+['"]?%kernel\.project_dir%/([^'":\n]++)['"]?(?::[ \t]*+['"]?(\w*+))?""", re.MULTILINE
)
_SHARED_TEMPLATES = Wiring("markup.templates.Templates")


class TwigUse(Ask, frozen=True):
    """A template, class, asset, component, filter, function or test that the file names."""

    kind: str
    name: str


class TwigCallable(Offer, frozen=True):
    """A filter, function, test or component that a class gives to templates."""

    kind: str
    name: str

    def keys(self) -> tuple[str]:
        return (f"{self.kind} {self.name}",)


class Twig(PhpFramework):
    """Links PHP to templates, and templates to PHP. Tags such as `extends` are read with those of Twig's kin."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        for match in source.find(_QUOTED_TEMPLATE) if ".twig" in source.text else ():
            yield TwigUse(source.line_at(match.start()), _TEMPLATE, match[1])
        for match in source.find(_COMPUTED_TEMPLATE) if ".twig" in source.text else ():
            yield TwigUse(source.line_at(match.start()), _NAME_START, match[1])
        for match in source.find(_COMPUTED_INCLUDE) if source.language == "twig" else ():
            yield TwigUse(source.line_at(match.start()), _NAME_START, match[1].replace(".", "/"))
        yield from _template_notes(source) if source.language == "twig" else _class_notes(source)

    def link(self, file: WiredFile) -> None:
        if not self.project.has_extension("php"):
            return
        if "/templates/bundles/" in f"/{file.path}":
            file.links.loaded(file.path, Loading("a template that replaces a bundle's own"))
        if "/resources/views/" in f"/{file.path}":
            self._link_laravel_names(file)
        for use in file.notes(TwigUse):
            if use.kind == _NAME_START:
                folders = (join(self.composer.module_of(file.path), each) for each in ("templates", "resources/views"))
                for target in (path for folder in folders for path in self._starting(folder, use.name)):
                    file.links.loaded(target, Loading("a template whose name is computed"))
            else:
                file.wire(self._named(file.path, use), use.line, how=_HOW.get(use.kind, f"uses a Twig {use.kind} of"))

    def _link_laravel_names(self, file: WiredFile) -> None:
        """In Laravel, a template is named as a view is: from the folder of views, and without its extension."""
        views = join(self.composer.module_of(file.path), "resources/views")
        for each in file.notes(TemplateName):
            path = join(views, each.name.removeprefix("./").replace(".", "/") + ".twig")
            file.wire(filter(self.project.exists, [path]), each.line, how="renders")

    def twig_template(self, name: str, asker: str) -> list[str]:
        """The template with a name, which may start with a namespace: `@Admin/menu.html.twig`."""
        root = self.composer.module_of(asker)
        namespace, _, rest = name.lstrip("@!").partition("/") if name.startswith("@") else ("", "", name)
        folders = [folder for folder, each in self._configured(root) if each == namespace]
        if "!" not in name:
            folders.append(join(root, "templates", f"bundles/{namespace}Bundle" if namespace else ""))
        if found := [path for folder in folders if self.project.exists(path := join(folder, rest)) and path != asker]:
            return found[:1]
        if namespace:
            return nearest(self._in_bundle(namespace, rest), asker)[:1]
        found = cast(Templates, self.matcher.framework(_SHARED_TEMPLATES)).template(name, asker)
        return found if len(found) == 1 else []

    def _named(self, asker: str, use: TwigUse) -> list[str]:
        if use.kind == _TEMPLATE:
            return self.twig_template(use.name, asker)
        if use.kind == _CLASS:
            return self.class_files(asker, use.name)
        if use.kind == _ASSET:
            root = self.composer.module_of(asker)
            return [path for each in ("public", "assets") if self.project.exists(path := join(root, each, use.name))][
                :1
            ]
        offers = self.project.offering(TwigCallable, f"{use.kind} {use.name}")
        found = nearest((path for path, _ in offers if not self.project.is_test(path)), asker)
        if use.kind == _COMPONENT and not found:
            return self.twig_template(_component_template(use.name), asker)
        return found if len(found) == 1 else []

    @tracked
    def _starting(self, folder: str, start: str) -> list[str]:
        start = f"{folder}/{start}"
        return [path for path in self.project.files_under(parent(start)) if path.startswith(start)]

    @tracked
    def _in_bundle(self, namespace: str, name: str) -> list[str]:
        bundles = self.project.named(f"{namespace}Bundle.php")
        homes = ("../Resources/views", "../templates", "../../templates")
        return [path for bundle in bundles for home in homes if self.project.exists(path := join(bundle, home, name))]

    @tracked
    def _configured(self, root: str) -> list[tuple[str, str]]:
        """The folders that `twig.yaml` lists, each with its namespace."""
        text = self.project.text(join(root, "config/packages/twig.yaml")) or ""
        return [(join(root, folder), name.replace("null", "")) for folder, name in _PATH_SETTING.findall(text)]


def _class_notes(source: SourceText) -> Iterator[Note]:
    code = PhpCode(source)
    yield from (TwigCallable(match[1].lower(), match[2]) for match in source.find(_DECLARED))
    for match in source.find(_COMPONENT_CLASS) if "Component" in source.text else ():
        if code.classes and source.code[match.end() : match.end() + 1] != ";":
            own = code.full_name(code.classes[0][1]).partition("\\Components\\")[2] or code.classes[0][1]
            name = match[1] or own.replace("\\", ":")
            yield TwigCallable(_COMPONENT, name)
            yield TwigUse(source.line_at(match.start()), _TEMPLATE, _component_template(name))
    for match in _IMPLICIT_TEMPLATE.finditer(source.text) if "\\Template;" in source.text else ():
        if code.classes and (match[0][0] == "@" or source.code[match.start()] == "#"):
            controller = code.full_name(code.classes[0][1]).partition("\\Controller\\")[2].removesuffix("Controller")
            name = controller if match[1] == "__invoke" else f"{controller}/{match[1]}"
            yield TwigUse(
                source.line_at(match.start()), _TEMPLATE, words_of(name, "_").replace("\\", "/") + ".html.twig"
            )


def _template_notes(source: SourceText) -> Iterator[Note]:
    yield from (
        TwigUse(source.line_at(tag.start()), _COMPONENT, tag[1] or tag[2]) for tag in source.find(_COMPONENT_TAG)
    )
    first_lines: dict[tuple[str, str], int] = {}
    for block in source.find(_CODE):
        for match in _IN_CODE.finditer(source.uncommented, *block.span()):
            line, function, first = source.line_at(match.start()), match["function"], match["first"]
            if first and function in ("path", "url"):
                yield RouteName(line, first)
            elif first and (function == _COMPONENT or (function == _ASSET and first.endswith((".js", ".css")))):
                first_lines.setdefault((function, first.lstrip("/")), line)
            elif name := _CLASS_NAME.fullmatch(match["single"] or match["double"] or ""):
                first_lines.setdefault((_CLASS, re.sub(r"\\++", r"\\", name[1])), line)
            elif kind := next((each for each in ("filter", "function", "test") if match[each]), None):
                first_lines.setdefault((kind, match[kind]), line)
    yield from (TwigUse(line, kind, name) for (kind, name), line in first_lines.items())


def _component_template(name: str) -> str:
    return f"components/{name.replace(':', '/')}.html.twig"
