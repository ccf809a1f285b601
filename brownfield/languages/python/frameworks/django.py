"""Django: models and commands that strings name, and the templates of generic views."""

import re
from collections.abc import Iterable, Iterator

from brownfield.languages.links import Loading
from brownfield.languages.markup.templates import Templates
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.matcher import Matcher
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent

QUERIED_MODEL = regex(r"\n {2,4}(?:model(?::[^=\n]++| )= |queryset(?::[^=\n]++| )= \(?\s*+)([\w.]*?[A-Z]\w*+)")

_RELATION = regex(r"(?:ForeignKey|OneToOneField|ManyToManyField|GenericRelation|ParentalKey|get_model)\(")
_USER_SETTING = regex(r"""AUTH_USER_MODEL(?::[^=\n]++| )= ["']([\w.]++)["']""")
_USER = regex(r"settings\.AUTH_USER_MODEL|get_user_model\(")
_SENDER = regex(r"""sender=["'](\w++\.\w++)["']""")
_COMMAND = regex(r"""call_command\(\s*+["']([\w-]++)["']""")
_LABEL = regex(r"""\n\s++label(?::[^=\n]++| )= ["'](\w++)["']""")
_CLASS = regex(r"^class (\w++)([^:]*+)", re.MULTILINE)
_CLASS_END = regex(r"\n[^\s)]")
_SUFFIXES = {
    "ListView": "_list",
    "DetailView": "_detail",
    "CreateView": "_form",
    "UpdateView": "_form",
    "DeleteView": "_confirm_delete",
    "TodayArchiveView": "_archive_today",
    "FilterView": "_filter",
    "ArchiveIndexView": "_archive",
    **{f"{period}ArchiveView": f"_archive_{period.lower()}" for period in ("Year", "Month", "Week", "Day")},
}
_GENERIC_VIEW = regex("|".join(_SUFFIXES))
_OWN_SUFFIX = regex(r"""template_name_suffix = ["'](\w++)""")
_OWN_TEMPLATE = regex(r"template_name\s*+[=:]")


class ModelName(Ask, frozen=True):
    """A model that a string names."""

    name: str  # `shop.Order`, or `Order` in the file's own application; empty for the user model


class UserModel(Offer, frozen=True):
    """The model that `AUTH_USER_MODEL` names."""

    name: str


class AppLabel(Offer, frozen=True):
    """The label that an application's configuration gives it, in place of its folder's name."""

    label: str

    def keys(self) -> Iterable[str]:
        return (self.label,)


class ManagementCommand(Ask, frozen=True):
    """A command that `call_command` runs."""

    name: str


class GenericView(Ask, frozen=True):
    """A view whose template is named after its model."""

    model: str  # as written; empty where it comes from a base class, a form or a method
    suffix: str


class Django(Framework):
    """Links the models, commands and templates that Django finds by an application's label."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        # A migration's models are those of its own time, which Django rebuilds from the migrations before it.
        if "migrations.Migration)" in source.text:
            return
        for call in source.calls(_RELATION):
            first = source.string(call.argument(0, "to", "app_label"))
            second = source.string(call.argument(1, "model_name")) if call.match[0] == "get_model(" else None
            names = (f"{first}.{second}" if second else first, source.string(call.argument(None, "through")))
            yield from (ModelName(call.line, name) for name in names if name and name != "self")
        for each in source.find(_USER_SETTING):
            yield from (UserModel(each[1]), ModelName(source.line_at(each.start()), each[1]))
        yield from (ModelName(source.line_at(each.start()), "") for each in source.find(_USER))
        yield from (ModelName(source.line_at(each.start()), each[1]) for each in source.find(_SENDER))
        yield from (ManagementCommand(source.line_at(each.start()), each[1]) for each in source.find(_COMMAND))
        if "AppConfig" in source.text:
            yield from (AppLabel(each[1]) for each in source.find(_LABEL))
        for heading, end in class_bodies(source) if _GENERIC_VIEW.search(source.text) else ():
            view, model = _GENERIC_VIEW.search(heading[2]), QUERIED_MODEL.search(source.code, heading.end(), end)
            if view and not _OWN_TEMPLATE.search(source.code, heading.end(), end):
                own = _OWN_SUFFIX.search(source.uncommented, heading.end(), end)
                suffix = own[1] if own else _SUFFIXES[view[0]]
                yield GenericView(source.line_at(heading.start()), model[1] if model else "", suffix)

    def __init__(self, matcher: Matcher) -> None:
        super().__init__(matcher)
        self._templates = Templates(matcher)

    def link(self, file: WiredFile) -> None:
        for model in file.notes(ModelName):
            file.wire(self._model(model.name, file.path), model.line, how="names a model of")
        for command in file.notes(ManagementCommand):
            found = nearest(self.files_ending(f"management/commands/{command.name}.py"), file.path)
            file.wire(found if len(found) == 1 else [], command.line, how="runs the command in")
        for view in file.notes(GenericView):
            if not view.model:
                self._link_by_suffix(file, view)
            for path, name in self.matcher.locate(file.path, view.model) if view.model else ():
                template = f"{self._label(_application_of(path))}/{name.lower()}{view.suffix}.html"
                file.wire(self._templates.template(template, file.path), view.line, how="renders")

    def _link_by_suffix(self, file: WiredFile, view: GenericView) -> None:
        """Without its model, a view's template is one of those in its application's name that end as it must."""
        templates = self._ending_with(self._label(_application_of(file.path)), view.suffix)
        file.wire(templates if len(templates) == 1 else [], view.line, how="renders")
        for template in templates:
            file.links.loaded(template, Loading("named like the template of a generic view"))

    @tracked
    def _ending_with(self, label: str, suffix: str) -> list[str]:
        pattern = re.compile(rf"templates/{re.escape(label)}/[a-z0-9]++{re.escape(suffix)}\.html$")
        return list(filter(pattern.search, self.project.with_extension("html")))

    def _model(self, name: str, asker: str) -> list[str]:
        if not name:
            settings = self.project.offering(UserModel)
            closest = nearest((path for path, _ in settings), asker)
            names = {each.name for path, each in settings if path in closest}
            name = names.pop() if len(names) == 1 else ""
        label, _, model = name.rpartition(".")
        folders = self._applications(label) if label else [_application_of(asker)]
        found = nearest((path for folder in folders for path in self._defining(folder, model)), asker)
        return found if len(found) == 1 else []

    @tracked
    def _defining(self, application: str, model: str) -> list[str]:
        """The file with a model's class. Django takes its name in any letter case."""
        for module in (join(application, "models.py"), join(application, "models/__init__.py")):
            if model and self.project.exists(module):
                if model.islower():
                    names = (each.name for each in self.project.declarations(module) if not each.owner)
                    model = next((name for name in names if name.lower() == model and name != model), model)
                if places := [path for path, name in self.matcher.locate(module, model) if name]:
                    return places
        inside = (path for path in self.project.children(join(application, "models")) if path.endswith(".py"))
        return [path for path in inside if any(each.kind == "class" for each in self.project.declared(path, model))]

    @tracked
    def _applications(self, label: str) -> list[str]:
        labelled = [parent(path) for path, _ in self.project.offering(AppLabel, label)]
        modules = (*self.files_ending(f"{label}/models.py"), *self.files_ending(f"{label}/models/__init__.py"))
        return labelled or [_application_of(path) for path in modules]

    def _label(self, application: str) -> str:
        labels = self.project.offers_in(join(application, "apps.py"), AppLabel)
        return labels[0].label if labels else basename(application)


def class_bodies(source: SourceText) -> Iterator[tuple[re.Match[str], int]]:
    """The heading of each class at the top of a file, with its name and its bases as groups, and where it ends."""
    for heading in _CLASS.finditer(source.code):
        end = _CLASS_END.search(source.code, heading.end())
        yield heading, end.start() if end else len(source.code)


def _application_of(path: str) -> str:
    return next((parent(above) for above in ancestors(path) if basename(above) in ("models", "views")), parent(path))
