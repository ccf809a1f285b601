"""The languages that Brownfield analyses. Their code is imported only when a file needs it."""

from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from brownfield.languages.file_types import extension_of, language_of
from brownfield.repository.paths import basename

if TYPE_CHECKING:
    from brownfield.languages.facts import Facts
    from brownfield.languages.links import Links
    from brownfield.languages.project import Project

# A family is a package beside this file, for languages that can depend on each other.
# family: (its languages, the manifests that its resolver links too: a name, `*.extension` or `prefix*.extension`)
_FAMILIES = {
    "python": ("python", "pyproject.toml setup.cfg pytest.ini tox.ini"),
    "javascript": ("javascript typescript vue svelte astro", "package.json tsconfig*.json jsconfig*.json"),
    "go": ("go", "go.mod go.work"),
    "jvm": ("java kotlin", "pom.xml"),
    "csharp": ("csharp", "*.csproj"),
    "rust": ("rust", "Cargo.toml"),
    "ruby": ("ruby", ""),
    "php": ("php", "composer.json"),
    "c": ("c cpp", "compile_commands.json"),
    "swift": ("swift", "project.pbxproj"),
}
_BY_LANGUAGE = {language: family for family, (languages, _) in _FAMILIES.items() for language in languages.split()}
_BY_MANIFEST = {name: family for family, (_, manifests) in _FAMILIES.items() for name in manifests.split()}
_MANIFEST_PATTERNS = [(*name.split("*."), family) for name, family in _BY_MANIFEST.items() if "*" in name]


class Extractor(Protocol):
    """A family's `extractor` module."""

    def extract(self, source: bytes, extension: str) -> "Facts":
        """`source` has no byte order mark, and its lines end in a line feed."""


class Resolver(Protocol):
    """The `Resolver` class in a family's `resolver` module, made with a `Project`."""

    def link(self, path: str, facts: "Facts", links: "Links") -> None:
        """Fills `links` for a source file, or for a manifest, whose facts are empty."""


def family_of(language: str | None) -> str | None:
    """None for a language that is not analysed."""
    return _BY_LANGUAGE.get(language or "")


def linking_family(path: str) -> str | None:
    """The family whose resolver links `path`, as source or as a manifest."""
    name = basename(path)
    if family := family_of(language_of(name)) or _BY_MANIFEST.get(name):
        return family
    extension = extension_of(name)
    return next(
        (family for start, end, family in _MANIFEST_PATTERNS if extension == end and name.startswith(start)), None
    )


def extractor(family: str) -> Extractor:
    return cast(Extractor, import_module(f"brownfield.languages.{family}.extractor"))


def resolver(family: str, project: "Project") -> Resolver:
    return cast(Resolver, import_module(f"brownfield.languages.{family}.resolver").Resolver(project))
