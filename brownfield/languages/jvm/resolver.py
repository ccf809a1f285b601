"""Links a Java or Kotlin file to the files that declare the types and top-level names it uses."""

import re

from brownfield.languages.facts import Facts
from brownfield.languages.jvm.builds import Builds
from brownfield.languages.jvm.classpath import Classpath
from brownfield.languages.jvm.conventions import reason_loaded
from brownfield.languages.jvm.syntax import JAVA
from brownfield.languages.jvm.uses import FileUses
from brownfield.languages.links import Links
from brownfield.languages.project import Project, tracked
from brownfield.repository.paths import basename, join, parent

_PROVIDER = re.compile(r"^[ \t]*+([\w.]++)", re.MULTILINE)


class Resolver:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._builds = Builds(project)
        self._classpath = Classpath(project, self._builds)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        source_set = self._builds.source_set(parent(path))
        links.module = source_set.module
        if basename(path) == "pom.xml":
            if problem := self._builds.pom(parent(path)).problem:
                links.problem(problem)
            return
        links.source_root = self._top_package(source_set.root)
        FileUses(self._builds, self._classpath, facts, links).link()
        providers = self._service_providers(join(source_set.root, "..", "resources/META-INF/services"))
        if reason := reason_loaded(facts):
            links.loaded(path, reason)
        elif providers and any(JAVA.qualify(facts.scope, one.name) in providers for one in facts.declarations):
            links.loaded(path, "a service provider named in META-INF/services")

    @tracked
    def _top_package(self, root: str) -> str:
        """`src/main/java/com/example/shop`: the first folder with more in it than one subfolder."""
        while True:
            children = [child for child in self.project.children(root) if basename(child) != "module-info.java"]
            if len(children) != 1 or not children[0].endswith("/"):
                return root
            root = children[0][:-1]

    @tracked
    def _service_providers(self, folder: str) -> frozenset[str]:
        texts = (self.project.text(path) or "" for path in self.project.children(folder))
        return frozenset(name for text in texts for name in _PROVIDER.findall(text))
