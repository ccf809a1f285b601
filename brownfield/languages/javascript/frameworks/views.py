"""The views that Express and its like render, what EJS, Pug and Handlebars include, and static folders."""

import re
from collections.abc import Iterator

from brownfield.languages.file_types import extension_of
from brownfield.languages.javascript.frameworks.values import Values, receiver_before
from brownfield.languages.lexing import blanked
from brownfield.languages.links import Loading
from brownfield.languages.markup.pages import Asset
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.routes import Request
from brownfield.languages.wiring.source import HOLE, Argument, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, is_within, join, parent

_EXTENSIONS = ("ejs", "pug", "jade", "hbs", "handlebars", "mustache", "njk", "twig", "html")
_RENDER = regex(r"\.(?:render|view)\((?=\s*+[\w\"'`])|@Render\(")
_RENDERER = regex(r"res|response|ctx|reply|app|h|nunjucks|\)")
_SETTING = regex(r"\.(set(?=\(\s*+.(?:view|layout))|setBaseViewsDir|setViewEngine|registerPartials|configure)\(")
_FOLDER_OPTION = regex(r"(partialsDir|layoutsDir|defaultLayout)\s*+:\s*+((?:[^,(\n}]|\([^()]*+\))++)")
_STATIC = regex(r"""(?:\.use\(\s*+["'](/[^"'\n]*+)["'],\s*+)?(?:\w++\.static|serveStatic|\w++\.useStaticAssets)\(""")
_PATH_PART = regex(r"""["'`](?:\$\{[^{}]*+\})?([^"'`\n]*+)["'`]""")
_ROLES = {"setBaseViewsDir": "views", "setViewEngine": "view engine", "registerPartials": "partialsDir"}
# For each template language: how it names another template, and the folder setting in which that is looked for.
_INCLUDES = {
    "ejs": [
        (regex(r"""\b(?:include|layout|partial)\s*+\(\s*+["'`]([^"'`\n$]++)["'`]\s*+[,)]"""), "beside"),
        (regex(r"<%[-=_]?\s*+include\s++([\w./][\w./-]*+)"), "beside"),
    ],
    "pug": [(regex(r"^[ \t]*+(?:include(?::\S++)?|extends?) ++(\S++)", re.MULTILINE), "beside")],
    "handlebars": [(regex(r"""\{\{~?#?>\s*+["']?([\w./-]++)"""), "partialsDir")],
}
_HANDLEBARS_LAYOUT = regex(r"\{\{!<\s*+([\w./-]++)")
_PUG_TAG = regex(r"(?:^[ \t]*+|: )(script|link|a|form)(?:[.#][\w-]++)*+\(([^)]{0,1000}+)\)", re.MULTILINE)
_PUG_ATTRIBUTE = regex(r"""(\w++)\s*+=\s*+["'`]([^"'`]*+)["'`](\s*+\+)?""")
_PUG_COMMENT = regex(r"^([ \t]*+)//.*+(?:\n++\1[ \t].*+)*+", re.MULTILINE)
# The layout that an engine puts around every view unless told otherwise, by the dependency that brings it.
_DEFAULT_LAYOUTS = {"express-handlebars": "layouts/main", "hbs": "layout", "express-ejs-layouts": "layout"}


class ViewName(Ask, frozen=True):
    """A template that the file renders or includes, perhaps without its extension."""

    name: str
    place: str = "views"  # `beside` the file, or the setting that names its folder
    layout: str | None = None  # for a rendered one; empty for none, and None for the application's


class ViewSetting(Offer, frozen=True):
    """A setting of the view engine, or a static folder."""

    name: str
    value: str
    prefix: str = ""  # the URL of a static folder

    def keys(self) -> tuple[str]:
        return (self.name,)


class Views(Framework):
    """Finds templates where the nearest application's settings say, or else in `views/`."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        return _read_template(source) if source.language in _INCLUDES else _read_script(source)

    def link(self, file: WiredFile) -> None:
        folder = parent(file.path)
        for view in file.notes(ViewName):
            own = extension_of(file.path)
            extensions = (own,) if own in _EXTENSIONS else self._extensions(folder)
            found = self._first(self._folders(folder, view.place), view.name, extensions)
            file.wire(found, view.line, how="includes" if own in _EXTENSIONS else "renders")
            if found and view.place == "views" and own not in _EXTENSIONS:
                file.wire(self._layout(folder, view.layout, extension_of(found[0])), view.line, how="renders")
        for asset in file.notes(Asset):
            url = re.split(r"[?#]", asset.url)[0]
            for path, static in self._settings(folder, "static") if url.startswith(("/", HOLE)) else ():
                inside = url.removeprefix(HOLE).removeprefix(static.prefix.rstrip("/"))
                if inside.startswith("/") and url.removeprefix(HOLE).startswith(static.prefix):
                    served = (join(each, inside[1:]) for each in self._folder_named(path, static.value))
                    file.wire([each for place in served for each in self._sources_of(place)], asset.line)
        for path, static in self._settings(folder, "static") if file.path.endswith(".html") else ():
            if any(is_within(file.path, each) for each in self._folder_named(path, static.value)):
                file.links.loaded(file.path, Loading("a page in a static folder, served by its path"))

    def _sources_of(self, served: str) -> list[str]:
        """A served file, and the Sass or Less beside it from which a style sheet is built."""
        built_from = [served.removesuffix("css") + each for each in ("scss", "sass", "less") if served.endswith(".css")]
        return list(filter(self.project.exists, [served, *built_from]))

    def _layout(self, folder: str, named: str | None, extension: str) -> list[str]:
        names = [named] if named is not None else self._values(folder, "defaultLayout") + self._values(folder, "layout")
        for dependency, usual in _DEFAULT_LAYOUTS.items() if not names else ():
            if self.declaring_folder(folder, "package.json", rf'"{dependency}"\s*:') is not None:
                names.append(usual)
        folders = [*self._folders(folder, "layoutsDir"), *self._folders(folder, "views")]
        return [path for name in names[:1] if name for path in self._first(folders, name, (extension,))]

    def _first(self, folders: list[str], name: str, extensions: tuple[str, ...]) -> list[str]:
        stems = (join(folder, name.lstrip("/")) for folder in folders)
        endings = ("", *(f"{index}.{extension}" for index in ("", "/index") for extension in extensions))
        return [stem + ending for stem in stems for ending in endings if self.project.exists(stem + ending)][:1]

    def _extensions(self, folder: str) -> tuple[str, ...]:
        return tuple(each.lstrip(".") for each in self._values(folder, "view engine")) or _EXTENSIONS

    @tracked
    def _folders(self, folder: str, place: str) -> list[str]:
        """Where to look for a template that a file in a folder names, in order."""
        if place == "beside":
            return [folder, *self._folders(folder, "views")]
        named = [each for path, set_ in self._settings(folder, place) for each in self._folder_named(path, set_.value)]
        if place != "views":
            views = self._folders(folder, "views")
            return named or [*(join(each, place.removesuffix("Dir")) for each in views), *views, folder]
        usual = (join(each, "views") for each in (folder, *ancestors(folder)))
        return named or list(filter(self.project.is_folder, usual))[:1]

    def _folder_named(self, path: str, written: str) -> list[str]:
        """A folder may be written from the script, from the package, or from where the script is built to."""
        places = (join(folder, written) for folder in ancestors(path))
        return [place for place in places if self.project.is_folder(place)][:1]

    def _values(self, folder: str, name: str) -> list[str]:
        return [setting.value for _, setting in self._settings(folder, name)]

    @tracked
    def _settings(self, folder: str, name: str) -> list[tuple[str, ViewSetting]]:
        """The settings of one name in the nearest files of a folder's own package."""
        package = self.project.nearest_with(folder, "package.json")
        offered = [
            (path, setting)
            for path, setting in self.project.offering(ViewSetting, name)
            if self.project.nearest_with(parent(path), "package.json") == package
        ]
        closest = nearest((path for path, _ in offered), join(folder, "file"))
        return [each for each in offered if each[0] in closest]


def _read_script(source: SourceText) -> Iterator[Note]:
    values = Values(source)
    for call in source.calls(_RENDER):
        receiver, _ = receiver_before(source.code, call.match.start() + 1)
        if (call.match[0][0] == "@" or _RENDERER.fullmatch(receiver)) and (name := values.string(call.argument(0))):
            layout = values.properties(call.argument(1)).get("layout")
            yield ViewName(call.line, name, layout=layout and (values.string(layout) or ""))
    for call in source.calls(_SETTING):
        method = call.match[1]
        name = values.string(call.argument(0)) if method == "set" else _ROLES.get(method)
        if method == "configure" and source.text.endswith("nunjucks", 0, call.match.start()):
            name = "views"
        if name in ("views", "view engine", "layout", "partialsDir"):
            for each in source.elements(call.argument(1 if method == "set" else 0)):
                yield from [ViewSetting(name, path)] if (path := _path(values, each)) or name == "layout" else []
    for option in source.find(_FOLDER_OPTION):
        yield ViewSetting(option[1], _path(values, Argument("", option[2].strip(), option.start(2))))
    for call in source.calls(_STATIC) if "tatic" in source.text else ():
        if folder := call.argument(0):
            prefix = call.match[1] or values.string(values.properties(call.argument(1)).get("prefix")) or ""
            yield from [ViewSetting("static", path, prefix)] if (path := _path(values, folder)) else []


def _path(values: Values, argument: Argument) -> str:
    """The relative path that the strings of an expression such as `path.join(__dirname, "..", "views")` spell."""
    parts = _PATH_PART.findall(values.definition(argument))
    return "/".join(part.strip("/") for part in parts if part.strip("/"))


def _read_template(source: SourceText) -> Iterator[Note]:
    is_pug = source.language == "pug"
    # A Pug comment takes in the lines that are indented under it.
    text = _PUG_COMMENT.sub(lambda comment: blanked(comment[0]), source.text) if is_pug else source.uncommented
    for pattern, place in _INCLUDES[source.language or ""]:
        yield from (ViewName(source.line_at(each.start()), each[1], place) for each in pattern.finditer(text))
    yield from (ViewName(1, each[1], "layoutsDir") for each in _HANDLEBARS_LAYOUT.finditer(source.text))
    for tag in _PUG_TAG.finditer(text) if is_pug else ():
        found = _PUG_ATTRIBUTE.findall(tag[2])
        values = {name: re.sub(r"[#$]\{[^{}]*+\}", HOLE, value) + (more and HOLE) for name, value, more in found}
        line, url = source.line_at(tag.start(1)), values.get("src") or values.get("href") or values.get("action", "")
        if tag[1] == "script" or (tag[1] == "link" and values.get("rel") == "stylesheet"):
            yield from [Asset(line, url)] if url else []
        elif tag[1] != "link" and re.match(r"/\w", url):
            yield Request(line, url, values.get("method", "get").upper())
