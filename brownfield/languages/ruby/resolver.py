"""Links a Ruby file to what it requires, and to the files that define its constants."""

from brownfield.languages.facts import EdgeKind, Facts, Reference
from brownfield.languages.links import Links, Loading
from brownfield.languages.project import Project
from brownfield.languages.ruby.constants import Constants
from brownfield.languages.ruby.details import NAMESPACE, STANDARD, SYNTAX, nesting
from brownfield.languages.ruby.layout import GemLayout
from brownfield.languages.ruby.requires import Requires
from brownfield.repository.paths import basename, is_within, join, parent

_RAILS_CONVENTIONS = {
    "config/routes": Loading("a Rails routes file, which every request goes through", "request"),
    "config/": Loading("Rails configuration, which runs at start-up", "start_up"),
    "app/controllers/": Loading("a Rails controller, which routes reach by name"),
    "app/channels/": Loading("a Rails channel, which clients reach by name"),
    "app/mailboxes/": Loading("a Rails mailbox, which routing reaches by name"),
    "app/helpers/": Loading("a Rails helper, which every view can call"),
    "app/jobs/": Loading("a Rails job, which a queue loads by name"),
    "app/policies/": Loading("a policy, which is found by the name of a record's class"),
    "app/serializers/": Loading("a serializer, which is found by the name of a record's class"),
    "app/decorators/": Loading("a decorator, which is found by the name of a record's class"),
    "app/inputs/": Loading("a form input, which Simple Form finds by name"),
    "app/admin/": Loading("a page that Active Admin loads"),
    "app/avo/": Loading("a resource that Avo loads"),
    "app/components/avo/": Loading("a component that Avo finds by name"),
    "app/dashboards/": Loading("a dashboard that Administrate finds by name"),
    "app/tasks/maintenance/": Loading("a maintenance task, which is started by name"),
    "lib/generators/": Loading("part of a Rails generator, which is run by name"),
    "db/": Loading("a database script that Rails runs"),
}


class Resolver:
    """Links Ruby files."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.layout = GemLayout(project)
        self.requires = Requires(project, self.layout)
        self.constants = Constants(project, self.layout)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the edges and marks of one file."""
        root = links.module = self.layout.root_of(parent(path))
        member = self.layout.member(root)
        folders = (*(main.removesuffix(".rb") for main in member.main_files), *member.libraries, join(root, "app"))
        links.source_root = next((folder for folder in folders if is_within(path, folder)), root)
        if gem := member.main_files.get(path):
            links.publish(path, f"the main file of the gem `{gem}`")
        if reason := _convention(path.removeprefix(root).lstrip("/"), is_rails=member.is_rails):
            links.loaded(path, reason)
        elif any(each.name == "table_name_prefix" for each in facts.declarations):
            links.loaded(path, Loading("a module that Active Record asks for its models' table names"))
        for each in facts.imports:
            target = self.requires.link(path, each, links, certain=not facts.error_line)
            if target and gem and each.form == "autoload":
                links.publish(target, f"autoloaded by the main file of the gem `{gem}`")
        self._link_constants(path, facts, links)

    def _link_constants(self, path: str, facts: Facts, links: Links) -> None:
        module = self.layout.viewpoint(path)
        kinds = {
            SYNTAX.qualify(each.scope.removeprefix(SYNTAX.prefix), each.name): each.kind
            for each in facts.declarations
            if each.scope is not None
        }
        own = frozenset(kinds)
        for reference in facts.references:
            use = reference.name.replace(".", "::")
            scopes, other_than = _scopes(reference)
            found = self.constants.find(module, own, scopes, reference.name, other_than)
            if not (found and found.whole) and self._is_certain(facts, reference, found.name if found else ""):
                links.absent(use, reference.line)
            if not found or kinds.get(found.name, NAMESPACE) not in (NAMESPACE, "module"):
                continue
            if home := self.constants.home(module, found.name):
                kind = self._kind(home, inherited=found.inherited)
                links.add(home, kind, reference.line, use if found.whole else "")

    def _kind(self, home: str, *, inherited: bool) -> EdgeKind:
        """The kind of edge to a constant's file. Without an autoloader it is "via", as another file must require it."""
        return "reference" if self.layout.is_autoloaded(home) and not inherited else "via"

    def _is_certain(self, facts: Facts, reference: Reference, holder: str) -> bool:
        first = reference.name.lstrip(".").partition(".")[0]
        if facts.error_line or first in STANDARD or first in facts.probed:
            return False
        if any(each.optional for each in facts.imports):  # what it names may be optional too
            return False
        return not any(map(self.constants.may_generate, [holder] if holder else nesting(reference.scope)))


def _scopes(reference: Reference) -> tuple[tuple[str, ...], str]:
    """Where to look, and the class that cannot be meant: a parent is named before its subclass exists."""
    opened = nesting(reference.scope)
    if opened and reference.form == "base":
        return opened[1:], opened[0]
    return opened, ""


def _convention(path: str, *, is_rails: bool) -> Loading | None:
    if basename(path) == "config.ru":
        return Loading("a Rack application's entry point, which runs at start-up", "start_up")
    if path.endswith(".rake"):
        return Loading("a Rake task")
    if path.startswith(("bin/", "exe/")):
        return Loading("an executable")
    reasons = (reason for start, reason in _RAILS_CONVENTIONS.items() if path.startswith(start))
    return next(reasons, None) if (is_rails or path.startswith("app/")) and "/concerns/" not in path else None
