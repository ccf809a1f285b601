"""The files that Go code embeds or parses as templates, and the templates that call each other by name."""

import re
from collections.abc import Iterable, Iterator

from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.patterns import regex
from brownfield.repository.globs import Globs
from brownfield.repository.paths import ancestors, join, parent

_EMBED = regex(r"^[ \t]*+//go:embed[ \t]++(.*)", re.MULTILINE)
_EMBED_PATTERN = regex(r'"([^"]++)"|`([^`]++)`|(\S++)')
_PARSE = regex(r"\.(?:Parse(?:Files|Glob|FS)|LoadHTML(?:Files|Glob))\(")
_EXECUTE = regex(r"\.(?:ExecuteTemplate|HTML|Render)\(")
_ACTION = regex(r"""\{\{-?\s*+(define|template|block)\s++["`]([^"`\n]++)["`]""")
_WILDCARD = regex(r"[*?\[]")
# A name that more templates define is a slot, such as "content", which each page fills for its own layout.
_MOST_DEFINITIONS = 1


class EmbeddedFiles(Ask, frozen=True):
    """A pattern of `//go:embed`."""

    pattern: str


class ParsedTemplates(Ask, frozen=True):
    """The path or pattern of templates that are parsed, from the working folder or an embedded one."""

    pattern: str


class CalledTemplate(Ask, frozen=True):
    """A template that is run by the name of its definition or its file."""

    name: str


class DefinedTemplate(Offer, frozen=True):
    """A `{{define}}`."""

    name: str

    def keys(self) -> Iterable[str]:
        return (self.name,)


class Files(Framework):
    """Links Go code to its embedded files and templates, and templates to each other."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        for action in source.find(_ACTION) if source.language != "go" else ():
            line = source.line_at(action.start())
            yield DefinedTemplate(action[2]) if action[1] == "define" else CalledTemplate(line, action[2])
        if source.language != "go":
            return
        for directive in source.find(_EMBED) if any(each.module == "embed" for each in source.facts.imports) else ():
            for pattern in _EMBED_PATTERN.findall(directive[1]):
                yield EmbeddedFiles(source.line_at(directive.start()), "".join(pattern))
        for call in source.calls(_PARSE):
            patterns = filter(None, map(source.string, call.arguments))
            yield from (ParsedTemplates(call.line, each) for each in patterns if HOLE not in each)
        for call in source.calls(_EXECUTE):
            names = filter(None, map(source.string, call.arguments[:2]))
            yield from (CalledTemplate(call.line, each) for each in names if HOLE not in each)

    def link(self, file: WiredFile) -> None:
        folder = parent(file.path)
        for embedded in file.notes(EmbeddedFiles):
            files = self._embedded(folder, embedded.pattern)
            file.wire((each for each in files if each != file.path), embedded.line, f"go:embed {embedded.pattern}")
            if not files:
                file.links.absent(f"go:embed {embedded.pattern}", embedded.line)
        for parsed in file.notes(ParsedTemplates):
            matches = (self._matching(join(each, parsed.pattern)) for each in (folder, *ancestors(folder)))
            file.wire(next(filter(None, matches), []), parsed.line)
        own = {each.name for each in file.notes(DefinedTemplate)}
        for called in file.notes(CalledTemplate):
            if called.name not in own:
                defining = [path for path, _ in self.project.offering(DefinedTemplate, called.name)]
                name = called.name if "." in called.name else f"{called.name}.html"
                found = nearest(defining or self.files_ending(name), file.path)
                file.wire(found if len(found) <= _MOST_DEFINITIONS else [], called.line)

    def _embedded(self, folder: str, pattern: str) -> list[str]:
        """A folder brings all that is in it, except hidden names, unless the pattern starts with `all:`."""
        glob = join(folder, pattern.removeprefix("all:"))
        depth, inside = glob.count("/") + 1, self._matching(f"{glob}/**/*")
        shown = (each for each in inside if not any(name[0] in "._" for name in each.split("/")[depth:]))
        return [*self._matching(glob), *(inside if pattern.startswith("all:") else shown)]

    def _matching(self, glob: str) -> list[str]:
        if not (wildcard := _WILDCARD.search(glob)):
            return [glob] if self.project.exists(glob) else []
        return sorted(filter(Globs([glob]).matches, self.project.files_under(parent(glob[: wildcard.end()]))))
