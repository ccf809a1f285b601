"""Angular: templates and styles, the components, directives and pipes that templates use, and `angular.json`."""

import re
from collections.abc import Iterable, Iterator

from brownfield.languages.file_types import language_of
from brownfield.languages.javascript.frameworks.values import Values
from brownfield.languages.javascript.wiring import bindings
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent

_DECORATOR = regex(r"@(Component|Directive|Pipe)\(")
_NEGATION = regex(r":not\([^()]*+\)")
_SELECTOR_PART = regex(r"\[([\w.-]++)[^\]]*+\]|\.([\w-]++)|([\w-]++)")
_ELEMENT = regex(r"""<([a-zA-Z][\w-]*+)((?:[^<>"']|"[^"]*+"|'[^']*+'){0,5000}+)""")
_ATTRIBUTE = regex(r"""([\[(*@]*+)([\w.-]++)[\])]*+(?:\s*+=\s*+("[^"]*+"|'[^']*+'))?""")
_EXPRESSION = regex(r"\{\{(?:[^{}]|\{[^{}]*+\}){0,2000}+\}\}|@(?:if|else if|for|switch|case|let)\b[^\n]*+")
_PIPE = regex(r"""'[^'\n]*+'|(?<!\|)\|(?!\|)\s*+(\w++)""")
_WORKSPACE_FILE = regex(r'"([^"\n*]+\.(?:[cm]?[jt]s|html|s?css|sass|less))"')
_PIPE_MARK = "|"
_PLAIN = frozenset({"a", "button", "div", "form", "img", "input", "label", "select", "span", "table", "textarea"})


class ComponentFile(Ask, frozen=True):
    """A template or style sheet that a component names."""

    path: str


class ComponentTemplate(Offer, frozen=True):
    """The template that a component names, found by its file name."""

    path: str

    def keys(self) -> Iterable[str]:
        return (basename(self.path),)


class Selector(Offer, frozen=True):
    """What an element must have to be a component or directive: `button` and `[appSave]`. A pipe has `|name`."""

    parts: tuple[str, ...]

    def keys(self) -> Iterable[str]:
        return self.parts[-1:]


class TemplateElement(Ask, frozen=True):
    """An element or a pipe in a template, in the parts that a `Selector` has."""

    parts: tuple[str, ...]


class Angular(Framework):
    """Matches templates to selectors. An HTML file is a template only if a component names it."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        values = Values(source)
        is_angular = any(each.module == "@angular/core" for each in source.facts.imports)
        for call in source.calls(_DECORATOR) if is_angular else ():
            options = values.properties(call.argument(0))
            if call.match[1] == "Pipe":
                yield from (Selector((_PIPE_MARK + name,)) for name in values.strings(options.get("name")))
            for selector in values.strings(options.get("selector")):
                yield from _selectors(selector)
            for key in filter(options.__contains__, ("templateUrl", "styleUrl", "styleUrls")):
                for path in values.strings(options[key]):
                    yield ComponentFile(source.line_at(options[key].start), path)
                    yield from [ComponentTemplate(path)] if key == "templateUrl" else []
            if inline := options.get("template"):
                yield from _elements(inline.text[1:-1], source.line_at(inline.start))

    def link(self, file: WiredFile) -> None:
        folder, elements, owners = parent(file.path), file.notes(TemplateElement), [file.path]
        if file.path.endswith(".json"):
            self._link_workspace(file)
        elif language_of(file.path) == "html":
            offered = self.project.offering(ComponentTemplate, basename(file.path))
            owners = [path for path, template in offered if join(parent(path), template.path) == file.path]
            elements = tuple(_elements(self.project.text(file.path) or "", 1)) if owners else ()
        for named in file.notes(ComponentFile):
            file.wire(filter(self.project.exists, [join(folder, named.path)]), named.line)
        for element in elements:
            file.wire(self._matching(element.parts, owners[0]), element.line)

    def _matching(self, parts: tuple[str, ...], component: str) -> Iterator[str]:
        """The files whose selectors fit. Of namesakes, the one that the component imports, or else the nearest."""
        for part in parts:
            by_selector: dict[Selector, list[str]] = {}
            for path, selector in self.project.offering(Selector, part):
                if set(selector.parts) <= set(parts) and not self.project.is_test(path):
                    by_selector.setdefault(selector, []).append(path)
            for selector, paths in by_selector.items():
                # `button` or `[disabled]` fits plain HTML too, so only an import shows that it applies.
                is_distinct = any(re.search(r"[-A-Z|]", each) for each in selector.parts)
                if len(paths) > 1 or not is_distinct:
                    imported = [path for path in paths if path in self._imported(component)]
                    is_custom = is_distinct or (len(selector.parts) == 1 and part not in _PLAIN and part[0] != "[")
                    paths = imported or (nearest(paths, component) if is_custom else [])
                yield from paths if len(paths) == 1 else ()

    @tracked
    def _imported(self, component: str) -> frozenset[str]:
        names = bindings(self.project.context(component))
        return frozenset(path for name in names for path, _ in self.matcher.locate(component, name))

    def _link_workspace(self, file: WiredFile) -> None:
        """The entry points, global styles and replacements that a build names. Nx writes them from the root."""
        is_project = basename(file.path) == "project.json"
        root = self.project.nearest_with(parent(file.path), "nx.json") if is_project else parent(file.path)
        source = SourceText(self.project.text(file.path) or "", "javascript")
        for named in source.find(_WORKSPACE_FILE) if root is not None else ():
            file.wire(filter(self.project.exists, [join(root or "", named[1])]), source.line_at(named.start()))


def _selectors(written: str) -> Iterator[Selector]:
    for alternative in _NEGATION.sub("", written).split(","):
        found = _SELECTOR_PART.findall(alternative)
        if parts := tuple(f"[{attribute}]" if attribute else name or f".{kind}" for attribute, kind, name in found):
            yield Selector(parts)


def _elements(template: str, first_line: int) -> Iterator[TemplateElement]:
    """Each distinct element and pipe of a template, at its first use."""
    source = SourceText(template, "html")
    first_uses: dict[tuple[str, ...], int] = {}
    expressions = [(each.start(), each[0]) for each in source.find(_EXPRESSION)]
    for element in source.find(_ELEMENT):
        parts = [element[1]]
        for binding, name, value in _ATTRIBUTE.findall(element[2]):
            parts.append(f"[{name}]")
            if binding == "*":
                # `*appFor="let each of all"` also sets `appForOf`.
                parts += [f"[{name}Of]", "ng-template"]
            if binding:
                expressions.append((element.start(), value[1:-1]))
            elif name == "class":
                parts += [f".{kind}" for kind in value[1:-1].split()]
        first_uses.setdefault(tuple(parts), element.start())
    for start, expression in sorted(expressions):
        for name in filter(None, _PIPE.findall(expression)):
            first_uses.setdefault((_PIPE_MARK + name,), start)
    return (TemplateElement(first_line - 1 + source.line_at(start), parts) for parts, start in first_uses.items())
