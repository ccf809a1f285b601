"""What packaging and pytest settings say about the project in one folder."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from brownfield.languages.manifests import table
from brownfield.patterns import regex
from brownfield.text import parse_toml

PACKAGING_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
_PYTEST_OWN_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
PYTEST_FILES = (*_PYTEST_OWN_FILES, "pyproject.toml", "tox.ini", "setup.cfg")  # in the order in which pytest tries them
MANIFEST_FILES = (*PACKAGING_FILES, *_PYTEST_OWN_FILES, "tox.ini")

_PYTEST_SECTION = regex(r"^\[(?:tool[.:])?pytest\b", re.MULTILINE)
_PYTEST_OPTIONS = regex(r"^addopts\s*+=.*(?:\n[ \t].*)*+", re.MULTILINE)
_PLUGIN = regex(r"""(?<![\w-])-p[\s"',]*+([\w.]++)(?!:)""")
_COMMENT = regex(r"#.*")
_REQUIREMENT = regex(r"\s*+([A-Za-z0-9][\w.-]*+)")
_ENTRY_POINT = regex(r"(?:[^=]*+=)?\s*+([\w.]++)\s*+(?::\s*+([\w.]++))?")


@dataclass
class Manifest:
    """What the manifests of one folder say together. Folders are relative to that one."""

    name: str = ""
    private: bool = False
    is_unbuilt: bool = False  # it names no build system, so uv installs only its dependencies
    is_released: bool = False  # it has classifiers, which only an index reads
    packaged: bool = False  # it describes a distribution, and not only tools' settings
    roots: list[str] = field(default_factory=list)
    test_roots: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)  # the top packages and modules that it names
    package_folders: dict[str, str] = field(default_factory=dict)  # those kept under another name
    dependencies: list[str] = field(default_factory=list)
    entry_points: list[tuple[str, str, str]] = field(default_factory=list)  # manifest, module and attribute
    settings_modules: list[tuple[str, str]] = field(default_factory=list)  # manifest and module
    pytest_plugins: list[str] | None = None  # those that its options load; None if it holds no settings of pytest's
    problems: dict[str, str] = field(default_factory=dict)


def read_manifest(text_of: Callable[[str], str | None]) -> Manifest:
    """Reads all the manifests of a folder. `text_of` gives a file's text by its name, or None."""
    manifest = Manifest()
    texts = {file: text for file in MANIFEST_FILES if (text := text_of(file)) is not None}
    if file := next((each for each in PYTEST_FILES if each in texts and configures_pytest(each, texts[each])), None):
        manifest.pytest_plugins = _PLUGIN.findall(" ".join(_PYTEST_OPTIONS.findall(_COMMENT.sub("", texts[file]))))
    for file, text in texts.items():
        reader = _read_toml if file.endswith(".toml") else _read_setup_script if file == "setup.py" else _read_ini
        try:
            reader(manifest, file, text)
        except (ValueError, SyntaxError, RecursionError, MemoryError) as error:
            manifest.problems[file] = "It could not be read: " + str(error).partition("\n")[0]
    return manifest


def normalised(distribution: str) -> str:
    """A distribution's name as it would be imported: `Foo-Bar` is `foo_bar`."""
    return re.sub(r"[-_.]+", "_", distribution).lower()


def _read_toml(manifest: Manifest, file: str, text: str) -> None:
    data = parse_toml(text)
    tool = _at(data, "tool")
    for options in (_at(tool, "pytest", "ini_options"), _at(tool, "pytest"), _at(data, "pytest")):
        _take_pytest(manifest, file, _at(options, "pythonpath"), _at(options, "DJANGO_SETTINGS_MODULE"))
    project, poetry, flit = _at(data, "project"), _at(tool, "poetry"), _at(tool, "flit", "metadata")
    for metadata in (project, poetry, flit):
        _take_metadata(manifest, _at(metadata, "name") or _at(metadata, "module"), _at(metadata, "classifiers"))
        for key in ("scripts", "gui-scripts", "entry-points", "plugins"):
            _take_entry_points(manifest, file, _at(metadata, key))
    requirements = [_at(project, "dependencies"), _at(project, "optional-dependencies"), _at(data, "dependency-groups")]
    _take_dependencies(manifest, [*requirements, list(table(poetry, "dependencies"))])
    switches = (_at(poetry, "package-mode"), _at(tool, "uv", "package"), _at(tool, "pdm", "distribution"))
    manifest.private = manifest.private or any(switch is False for switch in switches)
    if file == "pyproject.toml":
        manifest.is_unbuilt = not _at(data, "build-system") and not _at(tool, "uv", "package")
    _take_build_settings(manifest, tool)


def _take_build_settings(manifest: Manifest, tool: Any) -> None:
    setuptools, uv = _at(tool, "setuptools"), _at(tool, "uv", "build-backend")
    _take_package_folders(manifest, _at(setuptools, "package-dir"))
    manifest.roots += _strings(
        _at(setuptools, "packages", "find", "where"),
        _at(tool, "pdm", "build", "package-dir"),
        _at(tool, "maturin", "python-source"),
        _at(uv, "module-root"),
    )
    listed = _at(setuptools, "packages")
    manifest.packages += _strings(
        listed if isinstance(listed, list) else _at(listed, "find", "include"),
        _at(setuptools, "py-modules"),
        _at(tool, "flit", "module", "name"),
        _at(uv, "module-name"),
    )
    poetry = _at(tool, "poetry", "packages")
    for package in poetry if isinstance(poetry, list) else ():
        manifest.roots += _strings(_at(package, "from"))
        manifest.packages += [include.replace("/", ".") for include in _strings(_at(package, "include"))]
    for build in (_at(tool, "hatch", "build", "targets", "wheel"), _at(tool, "hatch", "build")):
        for folder in _strings(_at(build, "packages"), _at(tool, "scikit-build", "wheel", "packages")):
            root, _, package = folder.rstrip("/").rpartition("/")
            manifest.roots.append(root)
            manifest.packages.append(package)
        sources = _at(build, "sources")
        manifest.roots += _strings(sources) if isinstance(sources, list) else []
        renamed = {new: old for old, new in table(sources).items() if isinstance(new, str)}
        _take_package_folders(manifest, {new.strip("/").replace("/", "."): old for new, old in renamed.items()})


def _read_ini(manifest: Manifest, file: str, text: str) -> None:
    import configparser

    parser = configparser.RawConfigParser(strict=False, allow_no_value=True, inline_comment_prefixes=("#",))
    try:
        parser.read_string(text, file)
    except (configparser.Error, AttributeError) as error:
        raise ValueError(error) from error

    def lines(section: str, option: str) -> list[str]:
        return [line for line in (parser.get(section, option, fallback="") or "").split("\n") if line]

    section = "tool:pytest" if file == "setup.cfg" else "pytest"
    _take_pytest(manifest, file, " ".join(lines(section, "pythonpath")), lines(section, "DJANGO_SETTINGS_MODULE"))
    if file != "setup.cfg":
        return
    _take_metadata(manifest, lines("metadata", "name"), lines("metadata", "classifiers"))
    _take_dependencies(manifest, lines("options", "install_requires"))
    pairs = [pair.rpartition("=") for line in lines("options", "package_dir") for pair in line.split(",")]
    _take_package_folders(manifest, {package.strip(): folder.strip() for package, _, folder in pairs})
    manifest.roots += lines("options.packages.find", "where")
    listed = " ".join(lines("options", "packages") + lines("options", "py_modules"))
    manifest.packages += [name for name in listed.replace(",", " ").split() if not name.endswith(":")]
    for group in parser.options("options.entry_points") if parser.has_section("options.entry_points") else ():
        _take_entry_points(manifest, file, lines("options.entry_points", group))


def _read_setup_script(manifest: Manifest, file: str, text: str) -> None:
    """Only literals are read: the script is never run."""
    if "setuptools" not in text and "distutils" not in text:
        return
    from brownfield.languages.python.syntax import parse_tree

    manifest.packaged = True
    tree = parse_tree(text)
    assignments = [node for node in tree.body if isinstance(node, ast.Assign)]
    constants = {node.targets[0].id: node.value for node in assignments if isinstance(node.targets[0], ast.Name)}

    def literal(node: ast.expr | None) -> Any:
        try:
            return ast.literal_eval(constants.get(node.id, node) if isinstance(node, ast.Name) else node or "None")
        except (ValueError, TypeError):
            return None

    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        function = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        arguments = {keyword.arg: literal(keyword.value) for keyword in call.keywords}
        if function in ("find_packages", "find_namespace_packages"):
            manifest.roots += _strings(arguments.get("where"), *map(literal, call.args[:1]))
        elif function == "setup":
            _take_metadata(manifest, arguments.get("name"), arguments.get("classifiers"))
            _take_package_folders(manifest, arguments.get("package_dir"))
            _take_dependencies(manifest, arguments.get("install_requires"))
            _take_entry_points(manifest, file, arguments.get("entry_points"))
            manifest.packages += _strings(arguments.get("packages"), arguments.get("py_modules"))


def _take_metadata(manifest: Manifest, name: Any, classifiers: Any) -> None:
    manifest.name = manifest.name or next(iter(_strings(name)), "")
    manifest.packaged = manifest.packaged or bool(manifest.name)
    manifest.is_released = manifest.is_released or any(_strings(classifiers))
    manifest.private = manifest.private or any(line.startswith("Private ::") for line in _strings(classifiers))


def _take_pytest(manifest: Manifest, file: str, paths: Any, settings: Any) -> None:
    import shlex

    manifest.test_roots += shlex.split(paths) if isinstance(paths, str) else _strings(paths)
    manifest.settings_modules += [(file, module) for module in _strings(settings)]


def _take_package_folders(manifest: Manifest, folders: Any) -> None:
    for package, folder in table(folders).items():
        if isinstance(package, str) and isinstance(folder, str):
            if package:
                manifest.package_folders[package] = folder
            else:
                manifest.roots.append(folder)


def _take_dependencies(manifest: Manifest, requirements: Any) -> None:
    manifest.dependencies.extend(
        normalised(found[1]) for found in map(_REQUIREMENT.match, _strings(requirements)) if found
    )


def _take_entry_points(manifest: Manifest, file: str, declared: Any) -> None:
    for line in (line for text in _strings(declared) for line in text.split("\n")):
        if found := _ENTRY_POINT.match(line):
            manifest.entry_points.append((file, found[1], found[2] or ""))


def _at(value: Any, *keys: str) -> Any:
    return table(value, *keys[:-1]).get(keys[-1])


def _strings(*values: Any) -> Iterator[str]:
    """Every string in any nesting of lists and tables, so that a value of the wrong type does no harm."""
    pending = list(reversed(values))
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, list | tuple | dict):
            pending += reversed(list(value.values() if isinstance(value, dict) else value))


def configures_pytest(name: str, text: str) -> bool:
    """Whether one of `PYTEST_FILES` holds pytest's settings. Its own files do even when they are empty."""
    return name in _PYTEST_OWN_FILES or bool(_PYTEST_SECTION.search(text))
