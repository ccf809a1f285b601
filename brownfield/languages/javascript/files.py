"""From a path as it is written in an import to the file that it means."""

from brownfield.languages.project import Project
from brownfield.patterns import regex

_TYPED = (".ts", ".tsx", ".d.ts")
# What an import that ends in the key may mean, in the order that TypeScript tries.
_MEANINGS = {
    ".js": (*_TYPED, ".js", ".jsx"),
    ".jsx": (".tsx", ".ts", ".d.ts", ".jsx", ".js"),
    ".mjs": (".mts", ".d.mts", ".mjs"),
    ".cjs": (".cts", ".d.cts", ".cjs"),
    ".ts": _TYPED,
    ".tsx": (".tsx", ".ts", ".d.ts"),
    ".mts": (".mts", ".d.mts"),
    ".cts": (".cts", ".d.cts"),
}
# TypeScript's, then those that only Node.js and bundlers add.
_ADDED = (*_TYPED, ".js", ".jsx", ".mjs", ".mts", ".cjs", ".cts", ".json", ".vue", ".svelte")
# React Native picks one of these when it builds.
_PLATFORMS = tuple(f".{name}{end}" for name in ("native", "ios", "android", "web") for end in (".ts", ".tsx", ".js"))
_IMPLEMENTATIONS = {".d.ts": (".js", ".jsx", ".mjs", ".cjs", ""), ".d.mts": (".mjs",), ".d.cts": (".cjs",)}
_SCRIPT_ENDING = regex(r"(?:\.d)?\.(?:[cm]?[jt]s|[jt]sx)$")
SOURCE_ENDINGS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro")


def as_file(project: Project, path: str, suffixes: tuple[str, ...] = ("",)) -> str | None:
    """The file that `path` means once extensions are tried. `suffixes` are a tsconfig's `moduleSuffixes`."""
    stem, dot, extension = path.rpartition(".")
    meanings = _MEANINGS.get(dot + extension)
    if meanings and (found := _first(project, stem, meanings, suffixes)):
        return found
    if not dot or "/" in extension:
        return _first(project, path, _ADDED, suffixes) or _first(project, path, ("",))
    # A component or a style sheet may have declarations beside it.
    return _first(project, path, (".d.ts", "", *_ADDED), suffixes) or _first(project, stem, (f".d.{extension}.ts",))


def as_index(project: Project, folder: str, suffixes: tuple[str, ...] = ("",)) -> str | None:
    """The `index` file of a folder."""
    return _first(project, f"{folder}/index" if folder else "index", _ADDED, suffixes)


def platform_variants(project: Project, path: str) -> list[str]:
    """React Native's versions of a module, such as `cart.ios.ts` and `cart.android.ts`."""
    return [stem + end for stem in (path, f"{path}/index") for end in _PLATFORMS if project.exists(stem + end)]


def is_declaration_file(path: str) -> bool:
    """Whether a file holds only TypeScript's declarations of types."""
    return path.endswith((".d.ts", ".d.mts", ".d.cts"))


def implementation_of(project: Project, path: str) -> str | None:
    """The script beside a declaration file."""
    stem, mark, extension = path.rpartition(".d.")
    return _first(project, stem, _IMPLEMENTATIONS.get(mark + extension, ()))


def without_script_ending(path: str) -> str:
    """`path` less an ending such as `.js`, `.tsx` or `.d.ts`."""
    return _SCRIPT_ENDING.sub("", path)


def _first(project: Project, stem: str, endings: tuple[str, ...], suffixes: tuple[str, ...] = ("",)) -> str | None:
    if suffixes == ("",):
        return project.first_existing(stem, endings)
    return next(filter(project.exists, (stem + suffix + ending for ending in endings for suffix in suffixes)), None)
