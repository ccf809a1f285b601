"""The templates that Spring's controllers render, and what Thymeleaf's templates use."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from brownfield.languages.jvm.frameworks.application import JvmFramework
from brownfield.languages.jvm.frameworks.reading import JvmSource
from brownfield.languages.jvm.frameworks.requests import JvmRequest
from brownfield.languages.links import Loading
from brownfield.languages.markup.pages import Asset
from brownfield.languages.names.references import bounds_of
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import WiredFile, nearest
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import join

_NAMING_CALL = regex(r"(?:ModelAndView|setViewName|Rendering\.view|\)\s*+\.render|[eE]ngine\s*+\.process)\(|viewName =")
_RESULT = regex(r"(?:\breturn\b|\)\s*+(?::\s*+String\s*+)?=(?!=)|->|\belse\b)\s*+(?:Mono\.just\()?|thenReturn\(")
_BRANCH = regex(r"[?:]\s*+|\)\s++(?=\")")
_STATEMENT = regex(r"[^;{}]{0,400}+")
_VIEW = regex(r"\s*+(/?[\w\0][\w./\0-]*+)\s*+(?:::.*)?")
_FRAGMENT_ATTRIBUTE = regex(
    r"""(?:th[:-](?:replace|insert|include|substituteby)|layout[:-](?:decorate|decorator|insert|replace|include))"""
    r"""\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')"""
)
_FRAGMENT = regex(r"(?:\A|~\{)\s*+'?([\w/][\w./-]*+)'?\s*+(?=::|[}(]|\Z)")
_LINK = regex(r"""th[:-](href|action|src)\s*+=\s*+["']\s*+@\{\s*+['|]?(/[^"(|?]*+)""")
_EXPRESSION = regex(r"__\$\{[^{}]*+\}__|'\s*+\+\s*+[$*]\{[^{}]*+\}(?:\s*+\+\s*+')?|[$*]\{[^{}]*+\}|\{\w*+\}")
_FORM_METHOD = regex(r"""method\s*+=\s*+["']?(\w++)""")
_ERROR_PAGE = regex(r"/resources/(?:templates|static|public)/(?:error(?:/[45][\dx]{2})?|index)\.html$")
_SUFFIXES = (".html", ".ftlh", ".ftl", ".mustache", ".jsp", ".vm", "")
_FOLDERS = ("resources/templates", "webapp/WEB-INF/templates", "webapp/WEB-INF/views", "webapp/WEB-INF/jsp")


class ViewName(Ask, frozen=True):
    """A template that the file renders or takes a fragment from."""

    name: str


class Views(JvmFramework):
    """Reads the view names in code, and links all view names to templates."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        jvm = JvmSource(source)
        starts = [match.end() for match in source.find(_NAMING_CALL)]
        for at in (*starts, *_results(jvm)):
            value = jvm.value_at(at)
            action, _, url = value.partition(":")
            if action in ("redirect", "forward"):
                yield JvmRequest(source.line_at(at), url, "GET" if action == "redirect" else "", is_own_server=True)
            elif view := _VIEW.fullmatch(value):
                yield ViewName(source.line_at(at), view[1])

    def link(self, file: WiredFile) -> None:
        module = self.module_folder(file.path)
        how = "takes a fragment from" if file.path.endswith("html") else "renders"
        for view in file.notes(ViewName):
            file.wire(self._template(module, self.expanded(file.path, view.name).lstrip("/")), view.line, how=how)

    @tracked
    def _template(self, module: str, name: str) -> list[str]:
        """A module's template of a name, or else the nearest of another module's."""
        prefixes = [self.setting(module, f"spring.{key}.prefix") for key in ("thymeleaf", "mvc.view")]
        configured = [
            join(root, prefix.rpartition(":")[2].strip("/"))
            for prefix in filter(None, prefixes)
            for root in ("resources", "webapp")
        ]
        names = [f"{folder}/{name}{suffix}" for folder in (*configured, *_FOLDERS) for suffix in _SUFFIXES]
        if own := next(filter(self.project.exists, (join(module, "src/main", each) for each in names)), None):
            return [own]
        others = (path for suffix in _SUFFIXES for path in self.files_ending(f"resources/templates/{name}{suffix}"))
        found = nearest(others, join(module, "src/test/file"))
        return found if len(found) == 1 else []


class Thymeleaf(JvmFramework):
    """Reads fragments, layouts and links."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        for attribute in source.find(_FRAGMENT_ATTRIBUTE):
            names = _FRAGMENT.findall(attribute[1] or attribute[2] or "")
            yield from (ViewName(source.line_at(attribute.start()), name) for name in names)
        for link in source.find(_LINK):
            line, url = source.line_at(link.start()), _EXPRESSION.sub(HOLE, link[2])
            url = re.sub(r"(?<!\{)\}.*|'.*|\s.*", "", url, flags=re.DOTALL)
            if url.endswith((".js", ".css")):
                yield Asset(line, url)
            elif link[1] != "src":
                text, at = source.uncommented, link.start()
                opening, closing = text.rfind("<", max(at - 1000, 0), at), text.find(">", at, at + 1000)
                method = _FORM_METHOD.search(text, opening, closing) if link[1] == "action" else None
                yield JvmRequest(line, url, method[1].upper() if method else "GET", is_own_server=True)

    def link(self, file: WiredFile) -> None:
        if _ERROR_PAGE.search(f"/{file.path}"):
            file.links.loaded(file.path, Loading("a page that Spring Boot serves by its name"))


def _results(jvm: JvmSource) -> Iterator[int]:
    """Where the values start that the methods of a `@Controller` return, unless they are a response's body."""
    source = jvm.source
    rendering, excluded = [], []
    for each in jvm.annotations(["Controller", "ControllerAdvice", "ResponseBody", "ModelAttribute"]):
        span = (each.declaration, jvm.body_end(each.declaration))
        is_parameter = source.code[max(each.start - 200, 0) : each.start].rstrip().endswith(("(", ",", "Valid"))
        if each.name.startswith("Controller"):
            rendering.append(span)
        elif not is_parameter:
            excluded.append(span)
    bounds = bounds_of(excluded)
    for start, end in rendering if "org.springframework" in source.text else ():
        for result in _RESULT.finditer(source.uncommented, start, end):
            if bisect_right(bounds, result.start()) % 2 == 0:
                yield result.end()
                statement = _STATEMENT.match(source.code, result.end())
                if statement and ("?" in statement[0] or statement[0].startswith("if")):
                    branches = _BRANCH.finditer(source.uncommented, *statement.span())
                    yield from (each.end() for each in branches if source.code[each.start()] != " ")
