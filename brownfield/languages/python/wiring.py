"""How wiring finds Python code by a name that a file writes, and the classes that satisfy a protocol."""

from collections import defaultdict
from typing import cast

from brownfield.languages.project import grouped, tracked
from brownfield.languages.python.classes import ClassShape
from brownfield.languages.python.imports import LocalImport
from brownfield.languages.python.modules import Importer, PyModule
from brownfield.languages.python.resolver import Resolver
from brownfield.languages.reexports import Place
from brownfield.languages.wiring import framework
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.repository.paths import parent


class LanguageWiring(framework.LanguageWiring):
    """Follows a dotted name through a file's imports, those inside functions included."""

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        resolver = cast(Resolver, self.matcher.resolver("python"))
        head, _, rest = name.partition(".")
        places: list[Place] = []
        for local in self._local_imports(path).get(head, ()):
            module = resolver.find_module(
                resolver.importer(path, self.project.context(path)), local.module, path
            ).module
            if module and (dotted := ".".join(filter(None, (local.original, rest)))):
                places += resolver.names.attribute(module, dotted)[1].places
            elif module and module.file:
                places.append((module.file, ""))
        return places or list(resolver.names.attribute(PyModule(path), name)[1].places)

    def implicit_subtypes(self, path: str, heading: TypeHeading) -> list[tuple[str, TypeHeading]]:
        shapes = (each for each in self.project.offers_in(path, ClassShape) if each.name == heading.name)
        protocol = next((each for each in shapes if each.is_protocol), None)
        if protocol is None:
            return []
        required = {method for method in protocol.methods if method.partition("(")[0] in heading.abstract_members}
        candidates = min(
            (self._classes_by_method().get(method, []) for method in sorted(required)), key=len, default=[]
        )
        return [(file, TypeHeading(each.name)) for file, each in candidates if required.issubset(each.methods)]

    @tracked
    def _classes_by_method(self) -> dict[str, list[tuple[str, ClassShape]]]:
        found = defaultdict(list)
        for path, shape in self.project.offering(ClassShape):
            for method in () if shape.is_protocol else shape.methods:
                found[method].append((path, shape))
        return found

    @tracked
    def _local_imports(self, path: str) -> dict[str, list[LocalImport]]:
        return grouped(self.project.offers_in(path, LocalImport), lambda local: local.name)

    def started(self, folder: str, name: str) -> list[str]:
        if not all(part.isidentifier() for part in name.split(".")):
            return []
        modules = cast(Resolver, self.matcher.resolver("python")).modules
        module = modules.find(Importer(folder, is_script=True, is_member=False), name).module
        program = module and (modules.submodule(module, "__main__") or module)
        return [program.file] if program and program.file else []


class PythonFramework(framework.Framework):
    """A framework that looks up Python's modules."""

    @property
    def resolver(self) -> Resolver:
        """Python's resolver."""
        return cast(Resolver, self.matcher.resolver("python"))

    def module_named(self, path: str, name: str) -> PyModule | None:
        """The module that a dotted name in a string means to a file."""
        return self.resolver.modules.find(Importer(parent(path), self.project.is_test(path)), name).module
