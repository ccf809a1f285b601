"""A distribution's top packages, and the files whose names they re-export."""

from collections.abc import Iterator

from brownfield.languages.facts import WILDCARD
from brownfield.languages.project import Project, tracked
from brownfield.languages.python.details import ADDED_PATH, ALL
from brownfield.languages.python.layout import Layout
from brownfield.languages.python.manifests import Manifest, normalised
from brownfield.languages.python.modules import ModuleFinder, PyModule
from brownfield.languages.python.names import ModuleNames
from brownfield.repository.globs import name_matches
from brownfield.repository.paths import ancestors, basename, is_within, join, parent, words

_SAMPLES = {"benchmark", "benchmarks", "demo", "demos", "example", "examples", "fixtures", "sample", "samples"}
_NOT_SHIPPED = _SAMPLES | {"doc", "docs", "scripts", "test", "tests", "tools"}


class Libraries:
    """Tells which packages the repository publishes, and which files make up their public interface."""

    def __init__(self, project: Project, layout: Layout, modules: ModuleFinder, names: ModuleNames) -> None:
        self.project = project
        self._layout = layout
        self._modules = modules
        self._names = names

    @tracked
    def top_package(self, folder: str) -> str | None:
        """The outermost package that holds `folder`, within its project."""
        home = self._layout.distribution_of(folder) or ""
        inside = [above for above in (folder, *ancestors(folder)) if above != home and is_within(above, home)]
        return next((above for above in reversed(inside) if self._is_regular_package(above)), None)

    @tracked
    def source_root(self, folder: str) -> str:
        """The folder whose subfolders are the project's main parts."""
        top = self.top_package(folder)
        if top is None:
            return self._layout.search_path(folder, False).base
        return parent(top) if self._holds_many_packages(parent(top)) else top

    def published_name(self, path: str) -> str:
        """The name of the library whose entry point `path` is, if it is one."""
        folder, stem = parent(path), basename(path).rpartition(".")[0]
        top, home = self.top_package(folder), self._layout.distribution_of(folder)
        if home is None or top != (folder if stem == "__init__" else None):
            return ""
        manifest = self._layout.manifest(home)
        place = folder if stem == "__init__" else join(folder, stem)
        if manifest is None or manifest.private or _is_sample_or_tool(home):
            return ""
        if self.project.is_test(path) or self._layout.file_of(path.rpartition(".")[0]) != path:
            return ""
        dotted = self._dotted_name(home, place)
        is_shipped = self._is_shipped(home, manifest, dotted, stem == "__init__")
        return (manifest.name or dotted) if is_shipped and not self._is_application(path, home, manifest) else ""

    def reexported_files(self, entry: str) -> Iterator[str]:
        """The distribution's files that define the public names of its entry point."""
        home = self._layout.distribution_of(parent(entry)) or ""
        module = self._modules.of_file(entry)
        for name in self._public_names(entry):
            yield from (file for file, _ in self._names.origins(module, name).places if is_within(file, home))

    def _public_names(self, entry: str) -> list[str]:
        names: set[str] = set()
        pending = [entry, entry + "i"] if self.project.exists(entry + "i") else [entry]
        seen = set(pending)
        while pending:
            path = pending.pop()
            for declaration in self.project.declarations(path):
                # `import pkg.part` binds only `pkg`, and a method is reached through its class.
                if declaration.name == ADDED_PATH or declaration.owner not in ("", ALL):
                    continue
                if declaration.name != WILDCARD and (declaration.original or not declaration.origin):
                    names.add(declaration.name)
                elif declaration.original:
                    file = (self._names.origin_of(path, declaration) or PyModule()).file
                    if file and file not in seen:
                        seen.add(file)
                        pending.append(file)
        return sorted(name for name in names if self._is_public(entry, name))

    def _is_public(self, entry: str, name: str) -> bool:
        is_declared_public = any(found.public for found in self.project.declared(entry, name))
        return is_declared_public or self._names.star_supplies(entry, name)

    @tracked
    def _holds_many_packages(self, folder: str) -> bool:
        """Whether a folder holds many packages, as a Django project does. A library has one or two."""
        subfolders = [child[:-1] for child in self.project.children(folder) if child.endswith("/")]
        return sum(basename(each) not in _NOT_SHIPPED and self._is_regular_package(each) for each in subfolders) > 3

    def _is_regular_package(self, folder: str) -> bool:
        init = self._layout.init_of(folder)
        # An `__init__.py` that only extends its path stands for a namespace.
        return bool(init) and (not self._modules.is_portion(init) or bool(self.project.declared(init, "__version__")))

    def _is_application(self, entry: str, home: str, manifest: Manifest) -> bool:
        def holds(folder: str, *names: str) -> bool:
            return any(self.project.exists(join(folder, name)) for name in names)

        root = parent(parent(entry))
        if holds(root, "manage.py"):
            # A reusable Django application keeps a manage.py too, for its tests.
            return not manifest.is_released or holds(join(root, normalised(manifest.name)), "wsgi.py", "asgi.py")
        if manifest.is_released:
            return False
        is_deployed = holds(home, "Dockerfile", "Procfile") or holds(parent(entry), "wsgi.py", "asgi.py")
        return (manifest.is_unbuilt and holds(home, "uv.lock")) or (is_deployed and not self._public_names(entry))

    def _dotted_name(self, home: str, place: str) -> str:
        roots = [root for root in self._layout.roots_of(home) if is_within(place, root.folder)]
        root = max(roots, key=lambda root: len(root.folder))
        return ".".join(filter(None, [root.package, *place[len(root.folder) :].split("/")]))

    def _is_shipped(self, home: str, manifest: Manifest, dotted: str, is_package: bool) -> bool:
        top = dotted.partition(".")[0]
        if not all(part.isidentifier() and not part.startswith("_") for part in dotted.split(".")):
            return False
        if normalised(dotted) == normalised(manifest.name) or dotted in manifest.package_folders:
            return True
        if top in _NOT_SHIPPED:
            return False
        if manifest.packages:
            return any(name_matches(glob, dotted) or (is_package and top == glob) for glob in manifest.packages)
        roots = tuple(root.folder for root in self._layout.roots_of(home) if not root.package)
        namesake = self._modules.submodule(PyModule("", roots), normalised(manifest.name) or "-")
        return is_package and not (namesake and namesake.file)


def _is_sample_or_tool(home: str) -> bool:
    """Whether a project only illustrates or serves the repository's real ones."""
    above = parent(home)
    return not (_NOT_SHIPPED.isdisjoint(above.split("/")) and _SAMPLES.isdisjoint([*words(above), basename(home)]))
