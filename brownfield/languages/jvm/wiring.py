"""How wiring finds a Java, Kotlin or Scala declaration by a name that a file writes."""

from typing import cast

from msgspec.structs import replace

from brownfield.languages.facts import Reference
from brownfield.languages.jvm.builds import SourceSet
from brownfield.languages.jvm.classpath import Classpath
from brownfield.languages.jvm.details import TYPES
from brownfield.languages.jvm.resolver import Resolver
from brownfield.languages.jvm.scala_scopes import ScalaScope
from brownfield.languages.jvm.scopes import JavaScope
from brownfield.languages.reexports import Place
from brownfield.languages.wiring import framework
from brownfield.repository.paths import join, parent


class LanguageWiring(framework.LanguageWiring):
    """Follows a name through the types around it, the file's imports and its package."""

    @property
    def resolver(self) -> Resolver:
        """The resolver of the JVM's languages."""
        return cast(Resolver, self.matcher.resolver("jvm"))

    @property
    def classpath(self) -> Classpath:
        """What the repository declares."""
        return self.resolver.classpath

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        """A place has the last part of the name: a nested type's own name, or a constant's."""
        classpath, context = self.classpath, self.project.context(path)
        module, head, last = classpath.builds.module_of(path), name.partition(".")[0], name.rpartition(".")[2]
        around = scope
        while len(around) > len(context.scope):
            found = classpath.member(module, around, head, TYPES) or classpath.inherited(module, around, head, TYPES)
            if found:
                return [(file, last) for file, _ in found.declarations]
            around = around.rpartition(".")[0]
        if path.endswith(".scala"):
            resolved = ScalaScope(classpath, path, context).resolve(Reference(name, 0, "type", scope))
        else:
            imports = (
                each
                for each in context.imports
                if each.form == "wildcard" or (each.alias or each.module.rpartition(".")[2]) == head
            )
            names = JavaScope(classpath, path, replace(context, imports=tuple(imports)))
            resolved = names.resolve(Reference(name, 0, "type"))
            if not resolved.declarations and head.isupper():
                resolved = names.resolve(Reference(name, 0, "value"))
        if resolved.through and resolved.through.alias == name:
            last = resolved.through.module.rpartition(".")[2]
        return list(dict.fromkeys((file, last) for file, _ in resolved.declarations))

    def started(self, folder: str, name: str) -> list[str]:
        return self.class_named(join(folder, "file"), name) if "." in name else []

    def class_named(self, asker: str, name: str) -> list[str]:
        """The files that declare a class with a full or binary name, as the build module of a file sees it."""
        builds = self.classpath.builds
        own = builds.layout(parent(asker))[0]
        module = SourceSet(own.folder, own.name.removesuffix("/resources"))
        found = self.classpath.qualified(module, name.rstrip("$").replace("$", "."), TYPES)
        if found is None:
            return []
        *_, innermost = self.classpath.lookup.descend(module, found)
        # What follows a class's name may be a method of a library's supertype, but a nested class must be there.
        if innermost.rest and innermost.rest[0][:1].isupper() and innermost.rest != ("Companion",):
            return []
        return list(dict.fromkeys(file for file, _ in self.classpath.nearest_to(parent(asker), module, found)))
