"""Links a Swift file to the files that declare the types, functions and extension members it names."""

from brownfield.languages.facts import EdgeKind, Facts, Reference
from brownfield.languages.links import Links, Loading
from brownfield.languages.project import Located, Project
from brownfield.languages.swift.details import SUPERTYPE, TYPE_KINDS, HasOutlets, Inherited
from brownfield.languages.swift.members import added_members
from brownfield.languages.swift.modules import PACKAGE, XCODE_PROJECT, SwiftModules, is_manifest
from brownfield.languages.swift.scopes import SwiftScope, TypeIndex, call_of, has_label
from brownfield.repository.paths import basename

_ENTRY_POINT = Loading("a program's entry point, which runs at start-up", "start_up")
_LOADED_BY_SUPERTYPE = {
    "UIApplicationDelegate": Loading("an application's delegate, which runs at start-up", "start_up"),
    "NSApplicationDelegate": Loading("an application's delegate, which runs at start-up", "start_up"),
    "UIWindowSceneDelegate": Loading("a scene's delegate, which runs at start-up", "start_up"),
    "NSExtensionRequestHandling": Loading("an app extension's entry point"),
    "UNNotificationServiceExtension": Loading("an app extension's entry point"),
    "AppShortcutsProvider": Loading("a list of shortcuts, which the system reads"),
    "AppIntent": Loading("an app intent, which the system runs"),
}
# Projects declare these for older systems, and removing one leaves the system's own.
_STANDARD_NAMES = frozenset(
    {"Result", "Never", "Identifiable", "Task", "Duration", "Logger", "Mutex", "Atomic", "Regex", "min", "max", "print"}
    | {"Error", "Data", "Date", "URL", "Notification", "Operation", "Progress", "Timer", "Clock", "Observable", "Set"}
)


class Resolver:
    """Resolves Swift files, and checks `Package.swift` and Xcode projects."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._modules = SwiftModules(project)
        self.types = TypeIndex(project, self._modules)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the file's edges, its target's folder, and whether the system loads it."""
        if basename(path) == XCODE_PROJECT:
            if isinstance(problem := self._modules.xcode_project(path), str):
                links.problem(problem)
        elif is_manifest(path):
            self._check_package(path, links)
        else:
            links.module = links.source_root = self._modules.folder_of(path)
            if loading := _why_loaded(path, facts):
                links.loaded(path, loading)
            _link_source(SwiftScope(self.types, path, facts), facts, links)

    def _check_package(self, path: str, links: Links) -> None:
        links.loaded(path, Loading("a package's manifest, which SwiftPM runs"))
        for folder, targets in self._modules.package(path).items() if basename(path) == PACKAGE else ():
            if not self.project.is_folder(folder):
                links.unresolved(targets[0].name, targets[0].line, f"the target's folder {folder} does not exist")


def _link_source(scope: SwiftScope, facts: Facts, links: Links) -> None:
    for entry in facts.imports:
        if entry.names:
            _add(links, scope.declared("", entry.names[0]), entry.line, entry.names[0], "import")
    named_types: dict[str, None] = {}
    for reference in facts.references:
        if reference.form != "member" and (type_name := _link_name(scope, reference, links)):
            links.types_named.add(type_name.rpartition(".")[2])
            named_types.update(dict.fromkeys(scope.types.with_ancestors(scope.view, type_name)))
    for reference in facts.references:
        if reference.form == "member":
            _add(links, added_members(scope, reference, named_types), reference.line)


def _link_name(scope: SwiftScope, reference: Reference, links: Links) -> str | None:
    """Links a name that has no receiver, and returns the type that it names, which may be a library's."""
    head, found, rest = scope.resolve(reference)
    is_global = bool(found) and not found[0][1].owner and head not in _STANDARD_NAMES
    _add(links, found, reference.line, head if is_global else "")
    if not found and reference.form != "own":
        # In a type that a library declares or is a supertype of, a name in lower case may be that one's member.
        around = scope.types.around(scope.view, reference.scope)
        if not head[:1].islower() or scope.types.are_known(scope.view, around):
            links.absent(head, reference.line)
    if not head[:1].isupper() or head == "Self" or (found and found[0][1].kind not in TYPE_KINDS):
        return None
    return _link_members(scope, found[0][1].qualified_name if found else head, rest, reference, links)


def _link_members(scope: SwiftScope, type_name: str, rest: list[str], reference: Reference, links: Links) -> str:
    """Links the initialiser, nested types or static member after a type's name, and returns the last type named."""
    if has_label(call := call_of(reference)):
        _add(links, scope.declared(type_name, "init", call), reference.line)
    for name in rest:
        found = scope.first(scope.types.with_ancestors(scope.view, type_name), name) if name != "init" else []
        _add(links, found, reference.line)
        if not name[:1].isupper() or (found and found[0][1].kind not in TYPE_KINDS):
            break
        type_name = found[0][1].qualified_name if found else f"{type_name}.{name}"
    return type_name


def _add(links: Links, found: list[Located], line: int, use: str = "", kind: EdgeKind = "reference") -> None:
    for path, _ in found:
        links.add(path, kind, line, use)


def _why_loaded(path: str, facts: Facts) -> Loading | None:
    if basename(path) == "main.swift" or facts.is_program:
        return _ENTRY_POINT
    if isinstance(facts.detail, HasOutlets):
        return Loading("connected to a storyboard or nib")
    supertypes = (each.detail_as(Inherited).name for each in facts.declarations if each.name == SUPERTYPE)
    return next(filter(None, map(_LOADED_BY_SUPERTYPE.get, supertypes)), None)
