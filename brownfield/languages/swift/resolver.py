"""Links a Swift file to the files that declare the types, functions and extension members it names."""

from brownfield.languages.facts import EdgeKind, Facts, Reference
from brownfield.languages.links import Links
from brownfield.languages.names.lookup import NameIndex
from brownfield.languages.project import Located, Project
from brownfield.languages.swift.members import added_members
from brownfield.languages.swift.modules import PACKAGE, XCODE_PROJECT, Modules, is_manifest
from brownfield.languages.swift.sight import Sight, Supertypes, is_type_declaration
from brownfield.languages.swift.syntax import SUPERTYPE, SYNTAX
from brownfield.repository.paths import basename

_ENTRY_POINT = "a program's entry point, which runs at start-up"
_LOADED_BY_SUPERTYPE = {
    "UIApplicationDelegate": "an application's delegate, which runs at start-up",
    "NSApplicationDelegate": "an application's delegate, which runs at start-up",
    "UIWindowSceneDelegate": "a scene's delegate, which runs at start-up",
    "NSExtensionRequestHandling": "an app extension's entry point",
    "AppIntent": "an app intent, which the system runs",
}
# Projects declare these for older systems, and removing one leaves the system's own.
_STANDARD_NAMES = frozenset(
    {"Result", "Never", "Identifiable", "Task", "Duration", "Logger", "Mutex", "Atomic", "Regex", "min", "max", "print"}
    | {"Error", "Data", "Date", "URL", "Notification", "Operation", "Progress", "Timer", "Clock", "Observable", "Set"}
)


class Resolver:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._modules = Modules(project)
        self._lookup = NameIndex(project, SYNTAX, self._modules)
        self._supertypes = Supertypes(self._lookup)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        if basename(path) == XCODE_PROJECT:
            if isinstance(problem := self._modules.xcode_project(path), str):
                links.problem(problem)
        elif is_manifest(path):
            self._check_package(path, links)
        else:
            links.module = links.source_root = self._modules.folder_of(path)
            if reason := _why_loaded(path, facts):
                links.loaded(path, reason)
            self._link_source(Sight(self._lookup, self._modules, path, facts), facts, links)

    def _link_source(self, sight: Sight, facts: Facts, links: Links) -> None:
        for entry in facts.imports:
            if entry.names:
                _add(links, sight.declared("", entry.names[0]), entry.line, entry.names[0], "import")
        modules = {entry.module for entry in facts.imports}
        named_types: dict[str, None] = {}
        members = []
        for reference in facts.references:
            if reference.form.startswith("member"):
                members.append(reference)
            elif type_name := self._link_name(sight, reference, modules, links):
                named_types.update(dict.fromkeys(self._supertypes.with_ancestors(sight.view, type_name)))
        for member in members:
            label = member.form.partition(":")[2]
            _add(links, added_members(self._lookup, sight, member.name, label, named_types), member.line)

    def _link_name(self, sight: Sight, reference: Reference, modules: set[str], links: Links) -> str | None:
        """Returns the type that the reference names, which may be a library's."""
        form, _, label = reference.form.partition(":")
        head, *rest = reference.name.split(".")
        around = self._supertypes.around(sight.view, reference.scope)
        owners = around if form == "own" else (*around, "")
        if rest and head in modules and not sight.first(owners, head):
            (head, *rest), owners = rest, ("",)
        found = sight.first(owners, head, label, is_type=form == "type")
        is_global = bool(found) and found[0][1].name == head and head not in _STANDARD_NAMES
        _add(links, found, reference.line, head if is_global else "")
        # In a type that a library declares or is a supertype of, a name in lower case may be that one's member.
        may_be_member = form == "own" or (head[:1].islower() and not self._supertypes.are_known(sight.view, around))
        if not found and not may_be_member:
            links.absent(head, reference.line)
        if not head[:1].isupper() or head == "Self" or (found and not is_type_declaration(found[0])):
            return None
        return self._link_members(sight, found[0][1].name if found else head, rest, label, reference.line, links)

    def _link_members(self, sight: Sight, type_name: str, rest: list[str], label: str, line: int, links: Links) -> str:
        """Nested types, static members and initialisers may all come from extensions in other files."""
        if label not in ("", "_", "()"):
            _add(links, sight.declared(type_name, "init", label), line)
        for name in rest:
            found = sight.first(self._supertypes.with_ancestors(sight.view, type_name), name) if name != "init" else []
            _add(links, found, line)
            if not name[:1].isupper() or (found and not is_type_declaration(found[0])):
                break
            type_name = found[0][1].name if found else f"{type_name}.{name}"
        return type_name

    def _check_package(self, path: str, links: Links) -> None:
        links.loaded(path, "a package's manifest, which SwiftPM runs")
        for folder, targets in self._modules.package(path).items() if basename(path) == PACKAGE else ():
            if not self.project.is_folder(folder):
                links.unresolved(targets[0].name, targets[0].line, f"the target's folder {folder} does not exist")


def _add(links: Links, found: list[Located], line: int, use: str = "", kind: EdgeKind = "reference") -> None:
    for path, _ in found:
        links.add(path, kind, line, use)


def _why_loaded(path: str, facts: Facts) -> str | None:
    if basename(path) == "main.swift" or "entry-point" in facts.traits:
        return _ENTRY_POINT
    if "interface-builder" in facts.traits:
        return "connected to a storyboard or nib"
    supertypes = (declaration.origin for declaration in facts.declarations if declaration.name == SUPERTYPE)
    return next(filter(None, map(_LOADED_BY_SUPERTYPE.get, supertypes)), None)
