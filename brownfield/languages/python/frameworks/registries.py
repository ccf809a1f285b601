"""What libraries look up by a registered name: Celery's tasks, and the classes of SQLAlchemy's relationships."""

from collections.abc import Iterable, Iterator

from brownfield.languages.links import Loading
from brownfield.languages.python.frameworks.django import class_bodies
from brownfield.languages.python.wiring import PythonFramework
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename, is_within, parent

_TASK = regex(r"@(?:[\w.]+\.task|shared_task|task|periodic_task)\b")
_TASK_CALL = regex(_TASK.pattern + r"\(")
_SENT = regex(r"""(?:send_task\(\s*+(?:name=)?|signature\(\s*+|task(?:["']: |=))["']([\w.:-]++)["']""")
_LOADING = regex(r"(?:Celery|autodiscover_tasks|conf\.update)\(")
_RELATIONSHIP = regex(r"""relationship\(\s*+["'](\w++)["']|Mapped\[(?:\w++\[)?["'](\w++)["']""")
_MAPPED = regex(r"__tablename__|\bColumn\(|mapped_column\(")


class Task(Offer, frozen=True):
    """A task that the file registers."""

    name: str = ""  # empty where it is named after its module and function, as a dotted path

    def keys(self) -> Iterable[str]:
        return ("", self.name)


class TaskName(Ask, frozen=True):
    """A task that the file sends or schedules by its name."""

    name: str


class TaskModules(Ask, frozen=True):
    """A module that a worker imports for its tasks."""

    name: str  # empty for the `tasks` module of every application


class Celery(PythonFramework):
    """Links the senders of tasks, and the application that loads them, to the modules that have them."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        yield from (Task() for _ in source.find(_TASK))
        yield from (Task(source.string(call.argument(None, "name")) or "") for call in source.calls(_TASK_CALL))
        yield from (TaskName(source.line_at(each.start()), each[1]) for each in source.find(_SENT))
        for call in source.calls(_LOADING):
            is_discovery = call.match[0].startswith("auto")
            listed = call.argument(0, "packages") if is_discovery else call.argument(None, "include", "imports")
            names = list(filter(None, map(source.string, source.elements(listed))))
            if is_discovery:
                module = source.string(call.argument(1, "related_name")) or "tasks"
                names = [f"{name}.{module}" for name in names] or [""]
            yield from (TaskModules(call.line, name) for name in names)

    def link(self, file: WiredFile) -> None:
        if file.notes(Task):
            file.links.loaded(file.path, Loading("a module of tasks, which a worker runs"))
        for task in file.notes(TaskName):
            offering = (path for path, _ in self.project.offering(Task, task.name) if not self.project.is_test(path))
            found = nearest(offering, file.path)
            file.wire(found if len(found) == 1 else [], task.line, how="sends a task of")
        for modules in file.notes(TaskModules):
            if not modules.name:
                file.wire(self._discovered(file.path), modules.line, how="loads the tasks of")
            elif (module := self.module_named(file.path, modules.name)) and module.file:
                file.wire([module.file], modules.line, how="loads the tasks of")

    def _discovered(self, application: str) -> Iterator[str]:
        site = self.project.nearest_with(parent(application), "manage.py") or ""
        for path, _ in self.project.offering(Task):
            is_module = basename(path) == "tasks.py" or path.endswith("/tasks/__init__.py")
            if is_module and is_within(path, site) and not self.project.is_test(path):
                yield path


class MappedClass(Offer, frozen=True):
    """A class that SQLAlchemy maps to a table."""

    name: str

    def keys(self) -> Iterable[str]:
        return (self.name,)


class Relationship(Ask, frozen=True):
    """A mapped class that a relationship names in a string."""

    name: str


class SqlAlchemy(Framework):
    """Links a relationship to the class at its other end."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        for heading, end in class_bodies(source) if "class " in source.text else ():
            if _MAPPED.search(source.code, heading.end(), end):
                yield MappedClass(heading[1])
        yield from (
            Relationship(source.line_at(each.start()), each[1] or each[2]) for each in source.find(_RELATIONSHIP)
        )

    def link(self, file: WiredFile) -> None:
        own = {each.name for each in file.notes(MappedClass)}
        for relationship in file.notes(Relationship):
            offers = () if relationship.name in own else self.project.offering(MappedClass, relationship.name)
            found = nearest((path for path, _ in offers if not self.project.is_test(path)), file.path)
            file.wire(found if len(found) == 1 else [], relationship.line, how="names a model of")
