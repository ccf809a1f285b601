"""Manifests and settings that give the paths of source files: a plug-in's, a theme's, a bundle's or a project's."""

from brownfield.languages.file_types import extension_of
from brownfield.languages.lexing import blanked
from brownfield.languages.links import Loading
from brownfield.languages.wiring import SPELLED_EXTENSIONS
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.source import SourceText
from brownfield.languages.wiring.spelled_paths import ONLY_CHECKS, SpelledPaths
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent
from brownfield.text import quoted

_PATH = regex(
    rf"""(?<![^\s"'>=:,\[])(?:[\w./\\@~*-]{{1,200}}?\.(?:{"|".join(SPELLED_EXTENSIONS)})|\.\.?/[\w./-]{{1,200}}+)"""
    r"""(?![^\s"'<:,\]])"""
)
_COMMENT = regex(r"(?m)^[ \t]*+(?:#|//).*|<!--(?s:.*?)(?:-->|\Z)")
_LEFT_OUT = regex(r"(?i)(?:exclude|ignore|remove|output|outfile|dest|<None|DependentUpon)[^\]})>]*+\Z")
_WITHOUT_EXTENSION = (".js", ".ts", ".jsx", ".tsx", "/index.js", "/index.ts")
_NODE_SCRIPT = regex(r"#!.*\bnode\b")
_LONGEST_FILE = 200_000


class NamingFiles(SpelledPaths):
    """Links such a file to each source file that it names. A Node script with no extension is read the same way."""

    def link(self, file: WiredFile) -> None:
        name = basename(file.path)
        if self.project.is_test(file.path) or ONLY_CHECKS.search(name) or "/." in f"/{parent(file.path)}":
            return
        if not extension_of(name) and file.path.count("/") > 2:
            return
        text = self.project.text(file.path) or ""
        if len(text) > _LONGEST_FILE or not (extension_of(name) or _NODE_SCRIPT.match(text)):
            return
        source = SourceText(_COMMENT.sub(lambda comment: blanked(comment[0]), text), None)
        for written in _PATH.finditer(source.text):
            if not _LEFT_OUT.search(source.text, max(0, written.start() - 200), written.start()):
                self._link_written(file, written[0].replace("\\", "/"), source.line_at(written.start()))

    def _link_written(self, file: WiredFile, path: str, line: int) -> None:
        beside = join(parent(file.path), path)
        has_extension = extension_of(path) in SPELLED_EXTENSIONS
        places = [beside] if has_extension else [beside + ending for ending in _WITHOUT_EXTENSION]
        if found := self._sources(list(filter(self.project.exists, places))[:1], file.path):
            file.wire(found, line, how="names the file")
            file.links.loaded(found[0], Loading(f"named in {quoted(file.path)}"))
        elif has_extension and "/" in path:
            self.link_path(file, path, line)
