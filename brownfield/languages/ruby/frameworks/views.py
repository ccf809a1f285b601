"""The templates that controllers, mailers, components and other templates render, by name or by convention."""

import re
from collections.abc import Iterator

from brownfield.languages.file_types import language_of
from brownfield.languages.links import Loading
from brownfield.languages.project import grouped, tracked
from brownfield.languages.ruby.frameworks.code import calls_of, ruby_text, word
from brownfield.languages.ruby.frameworks.routes import Routing
from brownfield.languages.wiring.framework import WiredFile, nearest
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import HOLE, Argument, CallSite, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent

_RENDER = regex(r"(render(?:_to_string|_to_body)?|partial!|mail)(?:\(| (?=[\w:@\"']))")
_OPTION = regex(r"""(partial|layout|spacer_template|template)(?::|\s*+=>)\s*+("[^"\n]++"|'[^'\n]++'|:\w++)""")
_LAYOUT = regex(r"layout(?:(?<!\Slayout)[ (]|(?<=[._]layout) = (?=[\"']))(.*)")
_METHOD = regex(r"def (\w++)")
_LITERAL = regex(r"""["']([\w/]++)["']""")
_PARTIAL_PATH = regex(r"""["']([a-z_]++(?:/(?:\w|#\{[^{}\n]*+\})++)++)["']""")
_JOINED_PATH = regex(r"File\.join\(")
_RECORDS = regex(r"@?(?:[\w.]*\.)?([a-z]\w*+)")
_RENDERER = regex(
    r"(?:(.*)/)?app/(?:controllers/(.+)_controller|(?:mailers/(?!concerns/)|models/(?=(?:\w+_)?mailer\.rb))(.+))\.rb"
)
_IN_VIEWS = regex(r"(?:(.*)/)?app/views/(.*)")
_SPEC_OF_VIEW = regex(r"(?:(.*)/)?spec/views/(.*)_spec\.rb")
_GEM = regex(r"""(?:^[ \t]*+gem[ (]++|require: )["'](\w++)""", re.MULTILINE)
_LIBRARY_FOLDERS = ("action_text", "active_storage", "pwa", "kaminari", "devise", "doorkeeper")
_LIBRARY_CONTROLLERS = ("Devise", "Doorkeeper.", "Clearance.", "Administrate.")
_VIEWS = "app/views"
_SHARED_CONTROLLERS = ("application_controller.rb", "base_controller.rb")
_BY_CONTROLLER = ("partial", "template", "either")
_MOST_FIXED_PARTS = 5


class Rendered(Ask, frozen=True):
    """A template that is named in a call."""

    name: str
    # partial, template or layout; "either" where that depends on who renders, "record" for `render @posts`,
    # and "string" for a path that no call is seen to take
    form: str


class Views(Routing):
    """Finds templates as Action View does: under `app/views`, in the folders of a controller and its parents."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Rendered]:
        code = ruby_text(source)
        named = list(_named_templates(code))
        yield from named
        names = {each.name for each in named}
        for call in code.calls(_JOINED_PATH):
            parts = [word(code, each) or HOLE for each in call.arguments]
            if HOLE in parts and parts[0] != HOLE:
                yield Rendered(call.line, "/".join(parts), "string")
        # A condition, a helper or a model may give a partial's name, as `to_partial_path` does.
        for path in code.find(_PARTIAL_PATH):
            if (name := word(code, Argument("", path[0], path.start()))) not in names:
                yield Rendered(code.line_at(path.start()), name, "string")

    def link(self, file: WiredFile) -> None:
        renderer = _RENDERER.fullmatch(file.path)
        if view := _IN_VIEWS.fullmatch(file.path):
            if reason := self._rendered_unnamed(view[1] or "", view[2]):
                file.links.loaded(file.path, Loading(reason))
        elif renderer:
            self._link_by_convention(file, renderer[1] or "", self._own_folder(file.path))
        if "component" in file.path and file.path.endswith(".rb") and not self.project.is_test(file.path):
            file.wire(self._beside(file.path), 1, how="renders")
        elif spec := _SPEC_OF_VIEW.fullmatch(file.path):
            file.wire(self._in_folder(join(spec[1] or "", _VIEWS, spec[2].partition(".")[0])), 1, how="renders")
        for each in file.notes(Rendered):
            if each.form == "string" and self.project.is_test(file.path):
                continue
            for name in self._names(file.path, each):
                if HOLE in name:
                    self._mark_candidates(file, name)
                elif found := self._find(file.path, name):
                    file.wire(found, each.line, how="renders")
                    if file.path.endswith(_SHARED_CONTROLLERS) or "/concerns/" in file.path:
                        self._mark_namesakes(file, each)
                    break
            else:
                if each.form == "record" and (renderer or view):
                    self._mark_candidates(file, HOLE if renderer else f"_{HOLE}")
                else:
                    self._mark_namesakes(file, each)

    def _mark_namesakes(self, file: WiredFile, rendered: Rendered) -> None:
        """Shared code gives a bare name, which Rails looks for in the folder of whichever controller is at work."""
        if "/" in rendered.name or rendered.form not in _BY_CONTROLLER or self.project.is_test(file.path):
            return
        reason = Loading(f"a template that `{file.path}` may render for this folder's controller")
        for views in self._roots(file.path):
            for name in self._names(file.path, rendered):
                for path in self._by_name(views).get(name, ()):
                    file.links.loaded(path, reason)

    @tracked
    def _by_name(self, views: str) -> dict[str, list[str]]:
        return grouped(self.project.files_under(views), lambda path: basename(path).partition(".")[0])

    def _rendered_unnamed(self, root: str, view: str) -> str:
        """Why a template under `app/views` is rendered though the application never names it, if it is."""
        library = view.removeprefix("layouts/").partition("/")[0]
        if library in _LIBRARY_FOLDERS or library in self._gems(root):
            return f"a template that `{library}` renders in place of its own"
        inflector, name = self.inflector(root), basename(view).partition(".")[0]
        for folder in self._folders(join(root, _VIEWS, view))[1:]:
            if folder != parent(view) and self._in_folder(join(root, _VIEWS, folder, name)):
                return f"a template that replaces the one in `{folder}` for this folder's controller"
        if name.startswith("_") and basename(parent(view)).startswith(name[1:3]):
            model = inflector.constant(join(parent(parent(view)), name[1:]))
            # A controller in a namespace looks for a plain model's partial under that namespace.
            for each in (model, inflector.constant(name[1:])):
                if inflector.plural(name[1:]) == basename(parent(view)) and self.files_of(
                    join(root, _VIEWS, view), each
                ):
                    return f"the partial that Rails renders for a `{each}`"
        return ""

    @tracked
    def _gems(self, root: str) -> frozenset[str]:
        return frozenset(self.project.found_in(join(root, "Gemfile"), _GEM))

    def _link_by_convention(self, file: WiredFile, root: str, folder: str) -> None:
        """Each action renders the template of its name, in the layout that is named for its class."""
        ancestry = self._ancestry(file.path)
        own = {each.name for each in file.facts.declarations if each.kind == "method"}
        routed = self.drawn(root).actions.get(folder, set())
        text = SourceText(self.project.text(file.path) or "", "ruby")
        lines = {each[1]: text.line_at(each.start()) for each in _METHOD.finditer(text.text)}
        for action in sorted(own | routed):
            file.wire(self._find(file.path, action), lines.get(action, 1), how="renders")
        # An action that a parent or a concern defines renders this class's template, if it has one.
        bases = (base for each in file.notes(TypeHeading) for base in each.bases)
        extends_library = any(base.lstrip(".").startswith(_LIBRARY_CONTROLLERS) for base in bases)
        for action, templates in self._listing(join(root, _VIEWS, folder)).items():
            is_inherited = extends_library or any(self._defines(each, action) for each in ancestry[1:])
            if is_inherited and not action.startswith("_"):
                file.wire(templates, 1, how="renders")
        has_own_layout = any(each.form == "layout" for each in file.notes(Rendered))
        if folder == "application" or not has_own_layout:
            file.wire(self._find(file.path, f"layouts/{folder}"), 1, how="renders its views in")

    def _defines(self, path: str, method: str) -> bool:
        return any(each.name == method and each.kind == "method" for each in self.project.declarations(path))

    def _names(self, path: str, rendered: Rendered) -> list[str]:
        """The paths under `app/views` that a call may mean, without their extensions, the likeliest first."""
        name, in_controller = rendered.name.lstrip("/"), "/controllers/" in f"/{path}" or "/mailers/" in f"/{path}"
        name = join(parent(name), basename(name).partition(".")[0])
        partial = join(parent(name), f"_{basename(name)}")
        if rendered.form == "record":
            inflector = self.inflector(parent(path))
            record = inflector.singular(name)
            partial = f"{inflector.plural(record)}/_{record}"
            return [*(join(parent(folder), partial) for folder in self._folders(path)[:1]), partial]
        if rendered.form == "layout":
            return [partial] if _IN_VIEWS.match(path) else [f"layouts/{name.removeprefix('layouts/')}"]
        if rendered.form == "either":
            return [name] if in_controller else [partial] if not path.endswith(".rb") else [partial, name]
        return [name if rendered.form == "template" else partial]

    def _find(self, path: str, name: str) -> list[str]:
        names = [name] if "/" in name else [join(folder, name) for folder in self._folders(path)]
        for each in names:
            if found := nearest(
                (file for views in self._roots(path) for file in self._in_folder(join(views, each))), path
            ):
                # A template renders others of its own format, if there are any.
                others = [file for file in found if file != path]
                return [file for file in others if _format(path) and _format(file) == _format(path)] or found
        return []

    def _mark_candidates(self, file: WiredFile, name: str) -> None:
        """A computed name makes no edge, but the templates that fit it are not unused."""
        if "/" not in name:
            name = join(self._folders(file.path)[0], name)
        if not re.search("[a-z]", name):
            return
        reason = Loading(f"a template that `{file.path}` may render by a computed name")
        pieces = re.split(r"(?:\{\})++", name)
        # With many variable parts, each stays within one name, so that matching stays quick.
        variable = "(?:[^/]*/)?[^/]*" if len(pieces) <= 3 else "[^/]*"
        pattern = re.compile(variable.join(map(re.escape, pieces)) + r"\.[^/]*")
        for views in self._roots(file.path) if len(pieces) <= _MOST_FIXED_PARTS else ():
            for path in self.project.files_under(join(views, parent(pieces[0]))):
                if pattern.fullmatch(path[len(views) + 1 :]):
                    file.links.loaded(path, reason)

    @tracked
    def _folders(self, path: str) -> list[str]:
        """The folders under `app/views` in which a name without a folder is looked for."""
        own: list[str] = []
        if view := _IN_VIEWS.fullmatch(path):
            own = [parent(view[2])]
            path = join(view[1] or "", f"app/controllers/{own[0]}_controller.rb")
            path = path if self.project.exists(path) else "".join(self.controller_files(view[1] or "", own[0])[:1])
        ancestry = self._ancestry(path) if self.project.exists(path) else ()
        return [*own, *filter(None, map(self._own_folder, ancestry)), "application"]

    @tracked
    def _own_folder(self, path: str) -> str:
        """The folder of a controller's or a mailer's views. It follows the class, and not the path."""
        if not (renderer := _RENDERER.fullmatch(path)):
            return ""
        folder: str = renderer[2] or renderer[3]
        plain = self.inflector(renderer[1] or "").constant(basename(path).removesuffix(".rb"))
        return basename(folder) if "/" in folder and self.files_of(path, f"::{plain}") == [path] else folder

    @tracked
    def _ancestry(self, path: str) -> list[str]:
        """A class's file, then those of its parents and mixins."""
        inherited = self.matcher.hierarchy.inherited_files
        return [path, *(file for each in self.project.offers_in(path, TypeHeading) for file in inherited(path, each))]

    def _roots(self, path: str) -> list[str]:
        return self._view_folders(parent(path))

    @tracked
    def _view_folders(self, folder: str) -> list[str]:
        """Every `app/views` from a folder upwards, then those of the repository's engines."""
        above = self._view_folders(parent(folder)) if folder else []
        own = [views] if self.project.is_folder(views := join(folder, _VIEWS)) else []
        gems = [] if folder else (join(parent(each), _VIEWS) for each in self.project.with_extension("gemspec"))
        return list(dict.fromkeys([*own, *above, *filter(self.project.is_folder, gems)]))

    def _beside(self, component: str) -> list[str]:
        """A ViewComponent's templates lie beside it, or in a folder of its name."""
        stem = component.removesuffix(".rb")
        return [*self._in_folder(stem), *self._in_folder(join(stem, basename(stem)))]

    def _in_folder(self, stem: str) -> list[str]:
        return self._listing(parent(stem)).get(basename(stem), [])

    @tracked
    def _listing(self, folder: str) -> dict[str, list[str]]:
        """The templates in a folder, by their names without format, variant or language."""
        files = (path for path in self.project.children(folder) if language_of(path))
        templates = (path for path in files if _IN_VIEWS.match(path) or language_of(path) in ("erb", "haml", "slim"))
        return grouped(templates, lambda path: basename(path).partition(".")[0])


def _named_templates(code: SourceText) -> Iterator[Rendered]:
    for call in calls_of(code, _RENDER):
        yield from _rendered(code, call)
    for option in code.find(_OPTION):
        if name := word(code, Argument("", option[2], option.start(2))):
            form = option[1].replace("spacer_template", "partial")
            # Outside a call that renders, only a path shows that `template:` means a view.
            yield from [Rendered(code.line_at(option.start()), name, form)] if form != "template" or "/" in name else []
    for layout in code.find(_LAYOUT):
        # `layout :choose` names a method, which gives one of the strings in its body.
        chooser = re.match(r":(\w++)", layout[1])
        body = chooser and re.search(rf"(?ms)^( *+)def {chooser[1]}\b(.*?)^\1end", code.uncommented)
        names = _LITERAL.findall(body[2] if body else layout[1])
        for name in names or ([HOLE] if chooser and not body else []):
            yield Rendered(code.line_at(layout.start()), name, "layout")


def _rendered(code: SourceText, call: CallSite) -> Iterator[Rendered]:
    if call.match[1] == "mail":
        folder, name = (word(code, call.argument(None, label)) for label in ("template_path", "template_name"))
        if folder or call.argument(0, "template_name"):
            yield Rendered(call.line, join(folder, name or HOLE), "template")
    elif name := word(code, call.argument(None, "template", "action")):
        yield Rendered(call.line, name, "template")
    elif name := word(code, call.argument(0)):
        yield Rendered(call.line, name, "partial" if call.match[1] == "partial!" else "either")
    elif not call.argument(None, "partial") or not word(code, call.argument(None, "partial")):
        given = call.argument(0, "partial")
        if given and (records := _RECORDS.fullmatch(given.text)):
            yield Rendered(call.line, records[1], "record")
        elif given and given.text.startswith("params["):
            yield Rendered(call.line, HOLE, "either")


def _format(path: str) -> str:
    """`html` for `show.html.erb` and for `show.turbo_stream.erb`, which renders HTML."""
    parts = basename(path).replace("turbo_stream", "html").split(".")
    return parts[-2].partition("+")[0] if len(parts) > 2 else ""
