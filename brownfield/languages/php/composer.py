"""The Composer packages in a repository, and the files that a web server, Laravel or Symfony loads in them."""

from typing import Any

import msgspec

from brownfield.languages.links import Loading
from brownfield.languages.manifests import strings, table
from brownfield.languages.project import Project, checkpoint, tracked
from brownfield.repository.paths import is_within, join, parent

MANIFEST = "composer.json"

_EVERYWHERE = {
    "index.php": Loading("a front controller, which every request goes through", "request"),
    "public/index.php": Loading("a front controller, which every request goes through", "request"),
    **dict.fromkeys((".php-cs-fixer.", "rector.php", "ecs.php", "deploy.php"), Loading("the settings of a tool")),
    **dict.fromkeys((".phpstorm.meta.php", "_ide_helper", "phpstan-"), Loading("read by an editor or a linter")),
}
_BY_FRAMEWORK = {
    "laravel/framework": {
        "routes/": Loading("a Laravel routes file, which every request goes through", "request"),
        "bootstrap/": Loading("Laravel's start-up code", "start_up"),
        "config/": Loading("Laravel configuration, which is read at start-up", "start_up"),
        "app/Providers/": Loading("a Laravel service provider, which runs at start-up", "start_up"),
        "app/Http/Middleware/": Loading("Laravel middleware, which runs on each request", "request"),
        "app/Console/": Loading("a Laravel command"),
        "app/Listeners/": Loading("a Laravel listener, which is discovered by its folder"),
        "app/Policies/": Loading("a Laravel policy, which is discovered by its name"),
        "database/": Loading("a database script that Laravel runs"),
        "app/Config/": Loading("Laravel configuration, which is read at start-up", "start_up"),
        "resources/views/errors/": Loading("an error page, which Laravel finds by its status"),
        "resources/views/vendor/": Loading("a view that replaces a package's own"),
        "resources/views/app.blade.php": Loading("the page that Inertia starts in"),
        "resources/views/components/layouts/app.": Loading("Livewire's default layout"),
        "resources/lang/": Loading("a translation, which Laravel loads by name"),
        "lang/": Loading("a translation, which Laravel loads by name"),
    },
    "symfony/framework-bundle": {
        "config/": Loading("Symfony configuration, which is read at start-up", "start_up"),
        "src/Kernel.php": Loading("Symfony's kernel, which runs at start-up", "start_up"),
        "src/Controller/": Loading("a Symfony controller, which routes reach"),
        "src/Command/": Loading("a Symfony command"),
        "src/EventListener/": Loading("a Symfony listener, which may run on each request", "request"),
        "src/EventSubscriber/": Loading("a Symfony subscriber, which may run on each request", "request"),
        "src/MessageHandler/": Loading("a Symfony message handler"),
        "src/Twig/": Loading("a Twig extension, which templates call"),
        "web/app.php": Loading("a front controller, which every request goes through", "request"),
        "importmap.php": Loading("AssetMapper's list of scripts"),
        "migrations/": Loading("a migration that Doctrine runs"),
    },
}


class ComposerPackage(msgspec.Struct, frozen=True):
    """What one `composer.json` says. Paths are from the repository's root."""

    name: str = ""
    is_library: bool = False
    requires: tuple[str, ...] = ()
    # A namespace prefix and a folder. PSR-0 folders are extended by their prefix, which makes them PSR-4 ones.
    prefixes: tuple[tuple[str, str], ...] = ()
    files: tuple[str, ...] = ()
    test_files: tuple[str, ...] = ()
    classmaps: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    problem: str = ""

    def paths_for(self, class_name: str) -> list[str]:
        """Where the autoloader looks for a class."""
        return [
            join(folder, class_name.removeprefix(prefix).replace("\\", "/") + ".php")
            for prefix, folder in self.prefixes
            if class_name.startswith(prefix)
        ]

    def cannot_load(self, class_name: str, path: str) -> bool:
        """Whether a class that the autoloader should find is in a file where it never looks."""
        expected, listed = self.paths_for(class_name), (*self.files, *self.test_files, *self.classmaps)
        is_listed = any(is_within(path, each.partition("*")[0].rstrip("/")) for each in listed)
        return bool(expected) and path not in expected and not is_listed


class Composer:
    """The repository's Composer packages, and which can see which. A package's folder is its module."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def module_of(self, path: str) -> str:
        """The folder of the package that holds a file."""
        return self._root_of(parent(path))

    def package_of(self, path: str) -> ComposerPackage:
        """The package that holds a file."""
        return self.package(self.module_of(path))

    def distance(self, module: str, other: str) -> int | None:
        """How far the package `other` is from `module`, or None if it cannot be seen from there.

        Two applications that share a namespace prefix, such as App, cannot see each other.
        """
        own, theirs = self.package(module), self.package(other)
        if theirs.is_library or theirs.name in own.requires or is_within(module, other):
            return 1 if theirs.name in own.requires else 2
        return None if {prefix for prefix, _ in own.prefixes} & {prefix for prefix, _ in theirs.prefixes} else 3

    @checkpoint
    def package(self, root: str) -> ComposerPackage:
        """The package in the folder `root`. It is empty where there is no `composer.json`."""
        text = self.project.text(join(root, MANIFEST))
        try:
            manifest = table(msgspec.json.decode("{}" if text is None else text))
        except (ValueError, RecursionError) as error:
            return ComposerPackage(problem=f"not valid JSON ({error}), so its autoload rules are unknown")
        autoload, for_tests = table(manifest.get("autoload")), table(manifest.get("autoload-dev"))
        name = "".join(strings(manifest.get("name")))
        return ComposerPackage(
            name=name,
            is_library=bool(name) and manifest.get("type") != "project",
            requires=(*table(manifest.get("require")), *table(manifest.get("require-dev"))),
            prefixes=(*_prefixes(root, autoload), *_prefixes(root, for_tests)),
            files=tuple(join(root, path) for path in strings(autoload.get("files"))),
            test_files=tuple(join(root, path) for path in strings(for_tests.get("files"))),
            classmaps=tuple(
                join(root, path) for each in (autoload, for_tests) for path in strings(each.get("classmap"))
            ),
            programs=tuple(join(root, path) for path in strings(manifest.get("bin"))),
        )

    @tracked
    def _root_of(self, folder: str) -> str:
        return self.project.nearest_with(folder, MANIFEST) or ""


def _prefixes(root: str, autoload: dict[str, Any]) -> list[tuple[str, str]]:
    found = [
        (prefix, join(root, folder, prefix.replace("\\", "/") if standard == "psr-0" else ""))
        for standard in ("psr-4", "psr-0")
        for spelled, folders in table(autoload.get(standard)).items()
        for prefix in [spelled.strip("\\") + "\\" if spelled else ""]
        for folder in strings(folders)
    ]
    return sorted(found, key=lambda pair: -len(pair[0]))


def convention(package: ComposerPackage, path: str) -> Loading | None:
    """Why a server or framework loads `path`, which is relative to its package, or None if none does."""
    tables = (_EVERYWHERE, *(table for framework, table in _BY_FRAMEWORK.items() if framework in package.requires))
    return next((reason for table in tables for start, reason in table.items() if path.startswith(start)), None)
