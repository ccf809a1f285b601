"""Follows a CMake project as far as its targets and include folders, taking every branch of each `if`."""

from collections import ChainMap, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from brownfield.languages.c.build.cmake_syntax import Command, commands_in, expanded
from brownfield.languages.c.build.targets import CMakeTarget, CMakeTargets, Folders, merge
from brownfield.languages.project import Project
from brownfield.repository.paths import basename, join, parent

LISTS = "CMakeLists.txt"
_DEEPEST_CALL = 40
# Functions and loops can repeat work without end, so evaluation stops after this many expanded arguments.
_MOST_WORK = 2_000_000
_VISIBILITIES = ("PUBLIC", "PRIVATE", "INTERFACE")
_OPTIONS = frozenset({"SYSTEM", "BEFORE", "AFTER", "STATIC", "SHARED", "MODULE", "OBJECT", "WIN32", "EXCLUDE_FROM_ALL"})


@dataclass
class _CMakeScope:
    """The folder and variables with which commands run.

    Variables spell repository paths from a leading slash, as CMake's own are absolute.
    """

    folder: str
    variables: ChainMap[str, list[str]]
    conditions: int = 0
    depth: int = 0

    def path(self, value: str) -> str:
        """The repository path that an argument names."""
        return join("", value.lstrip("/")) if value.startswith("/") else join(self.folder, value)


def read_targets(project: Project, top: str) -> CMakeTargets:
    """The targets of the CMake project whose top list is in the folder `top`."""
    evaluation = _Evaluation(project)
    evaluation.enter(top, _CMakeScope(top, ChainMap({"CMAKE_SOURCE_DIR": ["/" + top]})))
    return CMakeTargets(evaluation.targets, evaluation.directories)


class _Evaluation:
    """Interprets CMake commands. `_HANDLERS` says which method stands for which command."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.targets: dict[str, CMakeTarget] = defaultdict(CMakeTarget)
        self.directories: dict[str, Folders] = {}
        self.functions: dict[str, tuple[str, list[str], list[Command]]] = {}
        self.work = 0

    def enter(self, folder: str, outer: _CMakeScope) -> None:
        """Runs a folder's `CMakeLists.txt`, once."""
        if folder not in self.directories:
            self.directories[folder] = dict(self.directories.get(outer.folder, {}))
            variables = outer.variables.new_child({"CMAKE_CURRENT_SOURCE_DIR": ["/" + folder]})
            self._run_file(join(folder, LISTS), _CMakeScope(folder, variables, depth=outer.depth))

    def _run_file(self, path: str, scope: _CMakeScope) -> None:
        outer = scope.variables.get("CMAKE_CURRENT_LIST_DIR", [])
        scope.variables["CMAKE_CURRENT_LIST_DIR"] = ["/" + parent(path)]
        text = self.project.text(path) or ""
        self.work += len(text) // 20
        self._run(commands_in(text), scope)
        scope.variables["CMAKE_CURRENT_LIST_DIR"] = outer

    def _run(self, commands: list[Command], outer: _CMakeScope) -> None:
        scope, remaining = replace(outer, depth=outer.depth + 1), iter(commands)
        for name, raw in remaining:
            self.work += 1
            if scope.depth > _DEEPEST_CALL or self.work > _MOST_WORK:
                return
            if name in ("if", "endif"):
                scope.conditions += 1 if name == "if" else -1
            elif name in ("function", "macro") and raw:
                self.functions[raw[0].lower()] = (name, raw[1:], list(_body(name, remaining)))
            elif name in _HANDLERS or name in self.functions:
                arguments = expanded(raw, scope.variables)
                self.work += len(arguments)
                if arguments and name in _HANDLERS:
                    _HANDLERS[name](self, arguments, scope)
                elif name in self.functions:
                    self._call(name, arguments, scope)

    def _call(self, name: str, arguments: list[str], scope: _CMakeScope) -> None:
        kind, parameters, body = self.functions[name]
        variables = scope.variables.new_child() if kind == "function" else scope.variables
        variables.update({parameter: [value] for parameter, value in zip(parameters, arguments, strict=False)})
        variables.update(ARGN=arguments[len(parameters) :], ARGV=arguments)
        self._run(body, replace(scope, variables=variables))

    def set(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Assigns a variable. Inside an `if` it keeps the earlier values too, as either may hold."""
        name, *values = arguments
        values = values[: values.index("CACHE")] if "CACHE" in values else values
        variables = scope.variables.parents if values[-1:] == ["PARENT_SCOPE"] else scope.variables
        earlier = variables.get(name, []) if scope.conditions else []
        self.work += len(earlier)
        variables[name] = [value for value in dict.fromkeys(earlier + values) if value != "PARENT_SCOPE"]

    def append(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Adds to a list variable."""
        if arguments[0] in ("APPEND", "PREPEND") and len(arguments) > 2:
            self.set(arguments[1:], replace(scope, conditions=1))

    def loop(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Binds a loop's variable to all its items at once, so that the body runs only once."""
        name, *items = arguments
        if items[:2] == ["IN", "LISTS"]:
            items = [item for variable in items[2:] for item in scope.variables.get(variable, [])]
        scope.variables[name] = [item for item in items if item not in ("IN", "ITEMS")]

    def name_project(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Sets the variables that hold the project's name and folder."""
        here = ["/" + scope.folder]
        scope.variables.update(PROJECT_NAME=arguments[:1], PROJECT_SOURCE_DIR=here)
        scope.variables.maps[-1].setdefault("CMAKE_PROJECT_NAME", arguments[:1])
        scope.variables.maps[-1][arguments[0] + "_SOURCE_DIR"] = here

    def take_component(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Assigns a path in full, or its folder."""
        if len(arguments) > 2 and arguments[2] in ("ABSOLUTE", "REALPATH", "DIRECTORY", "PATH"):
            path = scope.path(arguments[1])
            scope.variables[arguments[0]] = ["/" + (parent(path) if arguments[2] in ("DIRECTORY", "PATH") else path)]

    def glob(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Assigns the patterns themselves, which `target_sources` takes for whole folders."""
        if arguments[0] in ("GLOB", "GLOB_RECURSE") and len(arguments) > 2:
            scope.variables[arguments[1]] = ["/" + scope.path(each) for each in arguments[2:] if "*" in each]

    def list_sources(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Adds all the files of a folder to a variable."""
        self.append(["APPEND", arguments[-1], "/" + join(scope.path(arguments[0]), "*")], scope)

    def add_subdirectory(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Runs another folder's list."""
        for folder in map(scope.path, arguments):
            if self.project.exists(join(folder, LISTS)):
                self.enter(folder, scope)

    def include(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Runs a file, or a module on `CMAKE_MODULE_PATH`, in the current scope."""
        modules = (f"{folder}/{arguments[0]}.cmake" for folder in scope.variables.get("CMAKE_MODULE_PATH", []))
        if path := next(filter(self.project.exists, map(scope.path, (arguments[0], *modules))), None):
            self._run_file(path, scope)

    def include_directories(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Adds include folders for every target in this folder and below."""
        earlier = self.directories[scope.folder]
        self.directories[scope.folder] = _joined(earlier, _folders(arguments, scope), first="BEFORE" in arguments)

    def add_target(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Declares a library or program, or an alias of one."""
        target = self.targets[arguments[0]]
        if arguments[1:2] == ["ALIAS"]:
            target.exported_libraries += arguments[2:]
        else:
            target.home = scope.folder
            self.target_sources(arguments, scope)

    def target_sources(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Adds source files to a target."""
        target = self.targets[arguments[0]]
        for path in map(scope.path, arguments[1:]):
            if "*" in path:
                target.source_trees.append(parent(path.partition("*")[0]))
            elif "." in basename(path):
                target.sources.append(path)

    def target_include_directories(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Adds include folders to a target, and to those that link it unless they are private."""
        target = self.targets[arguments[0]]
        own, exported = (_folders(values, scope) for values in _by_visibility(arguments[1:]))
        target.own = _joined(target.own, own, first="BEFORE" in arguments)
        merge(target.exported, exported)

    def target_link_libraries(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Adds libraries to a target, and to those that link it unless they are private."""
        own, exported = _by_visibility(arguments[1:])
        self.targets[arguments[0]].libraries += own
        self.targets[arguments[0]].exported_libraries += exported

    def set_property(self, arguments: list[str], scope: _CMakeScope) -> None:
        """Of `set_property(TARGET name ...)` and `set_target_properties(name ...)`, the include folders alone."""
        name = arguments[1] if arguments[0] == "TARGET" and arguments[1:] else arguments[0]
        for key, visibility in (("INCLUDE_DIRECTORIES", "PRIVATE"), ("INTERFACE_INCLUDE_DIRECTORIES", "INTERFACE")):
            if key in arguments and name in self.targets:
                self.target_include_directories([name, visibility, *arguments[arguments.index(key) + 1 :]], scope)


def _body(kind: str, commands: Iterator[Command]) -> Iterator[Command]:
    depth = 1
    for command in commands:
        depth += (command[0] == kind) - (command[0] == "end" + kind)
        if not depth:
            return
        yield command


def _by_visibility(arguments: list[str]) -> tuple[list[str], list[str]]:
    """What a target uses itself, and what it passes on to those that link it."""
    own, exported, visibility = [], [], "PUBLIC"
    for argument in arguments:
        if argument in _VISIBILITIES:
            visibility = argument
            continue
        if visibility != "INTERFACE":
            own.append(argument)
        if visibility != "PRIVATE":
            exported.append(argument)
    return own, exported


def _folders(values: list[str], scope: _CMakeScope) -> Folders:
    return {scope.path(value): not scope.conditions for value in values if value not in _OPTIONS and "?" not in value}


def _joined(folders: Folders, more: Folders, *, first: bool) -> Folders:
    front, back = (more, folders) if first else (folders, more)
    merge(front, back)
    return front


_HANDLERS = {
    "set": _Evaluation.set,
    "list": _Evaluation.append,
    "foreach": _Evaluation.loop,
    "project": _Evaluation.name_project,
    "get_filename_component": _Evaluation.take_component,
    "file": _Evaluation.glob,
    "aux_source_directory": _Evaluation.list_sources,
    "add_subdirectory": _Evaluation.add_subdirectory,
    "include": _Evaluation.include,
    "include_directories": _Evaluation.include_directories,
    "add_library": _Evaluation.add_target,
    "add_executable": _Evaluation.add_target,
    "target_sources": _Evaluation.target_sources,
    "target_include_directories": _Evaluation.target_include_directories,
    "target_link_libraries": _Evaluation.target_link_libraries,
    "set_property": _Evaluation.set_property,
    "set_target_properties": _Evaluation.set_property,
}
