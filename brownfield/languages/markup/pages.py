"""What the HTML in any page or template uses: scripts, style sheets, and the routes of its links and forms."""

import re
from collections.abc import Iterator

from brownfield.languages.project import Project
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.routes import Request
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join, parent

_TAG = regex(r"""<(script|link|a|form|[\w-]++(?=[^<>]{0,500}\shx-))\s((?:[^<>"']|"[^"]*+"|'[^']*+'){0,2000}+)""")
_ATTRIBUTE = regex(r"""(?<![\w:.@-])(?:th:|data-)?([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'<>]++))""")
# A link with a relative address and no behaviour names no route. Built documentation has thousands on a page.
_LINKS_BESIDE = regex(r'(?:(?:class|name|title)="[^"]*+"\s*+|href="[\w.#][^"]*+"\s*+)*+\Z')
_EXPRESSION = regex(r"\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|\$\{.*?\}")
_INLINE_MODULE = regex(r"""<script\b[^<>]{0,200}?type=["']?module[^<>]*+>((?s:.*?))(?:</script|\Z)""")
_IMPORT = regex(r"""^[^\n/]*?\b(?:from|import)\s*+\(?["']([./][^"'\n]*+)["']""", re.MULTILINE)
# The folders that servers and bundlers serve at the root of a site.
_SERVED_FOLDERS = ("", "public", "static", "wwwroot", "resources/static", "resources/public", "webapp")


class Asset(Ask, frozen=True):
    """A script or style sheet that a page loads by its URL."""

    url: str


class Pages(Framework):
    """Reads HTML. A template language of another family gets this by a `Wiring` record of its own."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        for tag in source.find(_TAG):
            if tag[1] == "a" and _LINKS_BESIDE.match(tag[2]):
                continue
            line = source.line_at(tag.start())
            values = {m[1]: _EXPRESSION.sub(HOLE, m[2] or m[3] or m[4] or "") for m in _ATTRIBUTE.finditer(tag[2])}
            if tag[1] in ("script", "link"):
                url = values.get("src" if tag[1] == "script" else "href", "")
                if tag[1] == "script" or re.search("stylesheet|preload", values.get("rel", "")):
                    yield from [Asset(line, url)] if url else []
                continue
            requests = {name[3:]: url for name, url in values.items() if re.fullmatch("hx-(?:get|p...?|delete)", name)}
            requests |= {values.get("method", "get"): values.get("action" if tag[1] == "form" else "href", "")}
            yield from (Request(line, url, verb.upper()) for verb, url in requests.items() if re.match(r"/\w", url))
        for script in source.find(_INLINE_MODULE):
            for imported in _IMPORT.finditer(script[1]):
                yield Asset(source.line_at(script.start(1) + imported.start(1)), imported[1])

    def link(self, file: WiredFile) -> None:
        for asset in file.notes(Asset):
            file.wire(filter(None, [served_file(self.project, parent(file.path), asset.url)]), asset.line)


def served_file(project: Project, folder: str, url: str) -> str | None:
    """The file that a page in a folder gets for a URL. One from the root is looked for in the nearest served folder."""
    url = re.split(r"[?#]", re.sub(r"^@\{(.*)\}$", r"\1", url))[0]
    url = re.sub(rf"^(?:~|{re.escape(HOLE)})/?", "/", url)
    url = re.sub(rf"(\.(?:m?js|css)){re.escape(HOLE)}$", r"\1", url)  # a query that defeats caches
    if "//" in url or ":" in url or HOLE in url:
        return None
    if not url.startswith("/") and project.exists(beside := join(folder, url)):
        return beside
    served = _SERVED_FOLDERS if url.startswith("/") else _SERVED_FOLDERS[1:]
    candidates = (join(above, each, url.lstrip("/")) for above in (folder, *ancestors(folder)) for each in served)
    return next(filter(project.exists, candidates), None)
