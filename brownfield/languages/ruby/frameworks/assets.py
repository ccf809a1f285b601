"""The scripts, style sheets and Stimulus controllers that a Rails view names."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from brownfield.languages.links import Loading
from brownfield.languages.project import tracked
from brownfield.languages.ruby.frameworks.code import calls_of, ruby_text, word
from brownfield.languages.ruby.frameworks.import_map import find_asset
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import join, parent
from brownfield.text import quoted

_TAG = regex(
    r"(?:(javascript|stylesheet)_(?:include|link|pack|import_module)_tag"
    r"|vite_(javascript|typescript|stylesheet)_tag)[( ]"
)
_IMPORT_MAP = regex(r"""javascript_importmap_tags(?:[( ]["']([\w./-]++))?""")
_PRECOMPILED = regex(r"assets\.precompile\s*+(?:\+=|<<)\s*+(%w[(\[][^)\]]*+|\[[^\]]*+|.*)")
_ASSET_NAME = regex(r"([\w/.-]+)\.(js|css)\b")
_REACT = regex(r"""react_component[( ]\s*+["']([\w/]++)""")
_ATTRIBUTE = regex(r"""data[-_](controller|action)["']?\s*+(?:=>|[=:])\s*+("[^"]{0,500}+"|'[^']{0,500}+')""")
_DATA = regex(r"data(?::|\s*+=>)\s*+\{")
_EMBEDDED = regex(r"<%.*?%>|#\{.*?\}")
_IDENTIFIER = regex(r"(?<![\w{}-])[A-Za-z][\w-]*+(?![{}])")
_ACTION = regex(r"([A-Za-z][\w-]*+)#\w")


class ViewAsset(Ask, frozen=True):
    """A script or style sheet, by the name that the asset pipeline or a bundler knows it by."""

    name: str
    is_style: bool = False


class StimulusController(Ask, frozen=True):
    """A Stimulus controller, by its identifier: `users--list` is `users/list_controller.js`."""

    identifier: str


class Assets(Framework):
    """Reads Rails's asset tags, and Stimulus's attributes."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        code = ruby_text(source)
        for call in calls_of(code, _TAG):
            names = (word(code, each) for each in call.arguments if not each.label)
            yield from (ViewAsset(call.line, name, "stylesheet" in call.match[0]) for name in names if name)
        for tags in code.find(_IMPORT_MAP):
            yield ViewAsset(code.line_at(tags.start()), tags[1] or "application")
        for listed in code.find(_PRECOMPILED):
            for name in _ASSET_NAME.finditer(listed[1]):
                yield ViewAsset(code.line_at(listed.start(1) + name.start()), name[1], name[2] == "css")
        for component in code.find(_REACT):
            yield ViewAsset(code.line_at(component.start()), f"components/{component[1]}")
        attributes = [(source.line_at(each.start()), each[1], each[2]) for each in source.find(_ATTRIBUTE)]
        for data in calls_of(code, _DATA):
            attributes += [(code.line_at(each.start), each.label, word(code, each)) for each in data.arguments]
        for line, attribute, value in attributes:
            if pattern := {"controller": _IDENTIFIER, "action": _ACTION}.get(attribute):
                yield from (StimulusController(line, each) for each in pattern.findall(_EMBEDDED.sub("{}", value)))

    def link(self, file: WiredFile) -> None:
        for asset in file.notes(ViewAsset):
            if HOLE in asset.name:
                self._mark_candidates(file, asset)
            found = find_asset(self.project, parent(file.path), asset.name, is_style=asset.is_style)
            if not found and asset.is_style and asset.name in ("all", "app"):  # as Propshaft reads them
                found = [path for path in self.project.files_under(self._folder(file, asset)) if path.endswith(".css")]
            file.wire(found, asset.line, how="loads")
        for each in file.notes(StimulusController):
            found = nearest(self._controllers(each.identifier), file.path)
            how = f"names the Stimulus controller {quoted(each.identifier)}, which is in"
            file.wire(found if len(found) == 1 else [], each.line, how=how)

    def _folder(self, file: WiredFile, asset: ViewAsset) -> str:
        root = self.project.nearest_with(parent(file.path), "Gemfile") or ""
        return join(root, "app/assets", "stylesheets" if asset.is_style else "javascripts")

    def _mark_candidates(self, file: WiredFile, asset: ViewAsset) -> None:
        """A computed name makes no edge, but the files that fit it are not unused."""
        folder = self._folder(file, asset)
        pattern = asset.name.replace(HOLE, "*").removesuffix(".js").removesuffix(".css") + ".*"
        for path in self.project.files_under(folder) if asset.name != HOLE else ():
            if fnmatchcase(path[len(folder) + 1 :], pattern):
                file.links.loaded(path, Loading(f"an asset that `{file.path}` may load by a computed name"))

    @tracked
    def _controllers(self, identifier: str) -> list[str]:
        stem = identifier.replace("--", "/")
        spellings = (f"{stem.replace('-', '_')}_controller", f"{stem}_controller", f"{stem}-controller")
        found = [
            (path, path[: -len(ending)])
            for ending in (f"{each}.{extension}" for each in dict.fromkeys(spellings) for extension in ("js", "ts"))
            for path in self.files_ending(ending)
        ]
        return [path for path, folder in found if folder.endswith(("controllers/", "components/"))]
