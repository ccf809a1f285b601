"""The requests of MockMvc, WebTestClient, RestTemplate, RestClient, REST Assured and their like."""

from collections.abc import Iterator

from brownfield.languages.jvm.frameworks.application import JvmFramework
from brownfield.languages.jvm.frameworks.reading import CONSTANT, JvmSource
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.routes import Request
from brownfield.languages.wiring.source import HOLE, CallSite, SourceText, with_format_holes
from brownfield.patterns import regex
from brownfield.repository.paths import parent
from brownfield.text import quoted

_CALL = regex(
    r"(?:\b(get|post|put|patch|delete|head|options|GET|POST|PUT|PATCH|DELETE)(?:For(?:Object|Entity|Location))?"
    r"|\b(multipart|exchange|request|uri|target))(?:<[\w<>, ?]{1,80}>)?\((?=\s*+[\w\"])"
)
_METHOD = regex(r"\b(?:HttpMethod\.)?(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\b")
_METHOD_BEFORE_URI = regex(r"(?:\b(get|post|put|patch|delete|head|options)\(\)|method\([\w.]*?([A-Z]++)\))\s*+\.$")
# Calls that look like requests: paths and maps, the stubs of WireMock and Mockito, and requests that are never sent.
_NO_REQUEST = regex(
    r"(?:Paths|Path|WireMock|MockServerHttpRequest|MockServerRequest\.builder\(\)|[mM]ap|[pP]aths\(?\)?)\s*+\.$"
    r"|\b(?:stubFor|when|given|whenever)\(\s*+(?:\w++\.)?$|\bverify\([^()]*+\)\s*+\.$"
)
_BUILDER = regex(r"(\w++)\s*+->\s*+\1\s*+\.path\(|it\.path\(")
# A test that sets up its own server reaches only the controllers that it names.
_OWN_SERVER = regex(r"bindToRouterFunction|bindToController|standaloneSetup")
_WHOLE_SERVER = regex(r"@SpringBootTest|@WebMvcTest|@WebFluxTest|webAppContextSetup|bindToApplicationContext")
_LOCAL_ORIGIN = regex(r"(?:https?://(?:localhost|127\.0\.0\.1):?[\d{}]*+|\{\})(?=/)")


class JvmRequest(Ask, frozen=True):
    """A URL that the file requests. It may have constants in it, and may leave out the server's context path."""

    url: str
    method: str = ""
    is_own_server: bool = False  # a redirect, or a link in a template


class Requests(JvmFramework):
    """Links requests to the files that handle them."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[JvmRequest]:
        if _OWN_SERVER.search(source.text) and not _WHOLE_SERVER.search(source.text):
            return
        jvm = JvmSource(source)
        for call in source.calls(_CALL):
            before = source.code[max(call.match.start() - 200, 0) : call.match.start()]
            argument = call.argument(1 if call.arguments and _METHOD.fullmatch(call.arguments[0].text) else 0)
            if argument is None:
                continue
            builder = _BUILDER.match(source.code, argument.start)
            url = jvm.value_at(builder.end() if builder else argument.start)
            if ("/" in url or CONSTANT in url) and not _NO_REQUEST.search(before):
                yield JvmRequest(call.line, url, _method(call, before))

    def link(self, file: WiredFile) -> None:
        module = self.module_folder(file.path)
        is_test = self.project.is_test(file.path)
        for request in file.notes(JvmRequest):
            url = with_format_holes(self.expanded(file.path, request.url))
            origin = _LOCAL_ORIGIN.match(url)
            path = url[origin.end() :] if origin else url
            if not path.startswith("/"):
                continue
            spellings = dict.fromkeys([self.context_path(module) + path, url if url.startswith(HOLE) else path])
            table = self.matcher.routes()
            found = (table.handling(Request(0, each, request.method), file.path) for each in spellings)
            handlers = next(filter(None, found), [])
            if not (is_test or request.is_own_server):
                # A client in an application calls some other server.
                handlers = [each for each in handlers if self.module_folder(each) != module]
            how = f"requests {quoted(f'{request.method} {path}'.strip())}, which is handled in"
            file.wire(self._likeliest(file, handlers), request.line, how=how)

    def _likeliest(self, file: WiredFile, handlers: list[str]) -> list[str]:
        """Of handlers with one route, those that the file names, or else those in its own package."""
        used = set(file.links.found.values())
        named = [each for each in handlers if each in used]
        package = "/" + file.facts.scope.replace(".", "/")
        beside = [each for each in handlers if parent(each).endswith(package)]
        # An interface with the mappings may lie in another module than its controller. Other modules are rivals.
        classes = (
            each for each in handlers if not any(one.is_interface for one in self.project.offers_in(each, TypeHeading))
        )
        return named or beside or (handlers if len(set(map(self.module_folder, classes))) <= 1 else [])


def _method(call: CallSite, before: str) -> str:
    if call.match[1]:
        return call.match[1].upper()
    if call.match[2] == "uri":
        chained = _METHOD_BEFORE_URI.search(before)
        return (chained[1] or chained[2]).upper() if chained else ""
    given = next(filter(None, (_METHOD.fullmatch(each.text) for each in call.arguments[:2])), None)
    return given[1] if given else ""
