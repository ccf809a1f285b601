"""Ruby's constant look-up: the open classes and modules, then the ancestors of the innermost, then the top level."""

import msgspec

from brownfield.languages.facts import WILDCARD
from brownfield.languages.names.lookup import NameIndex, breadth_first
from brownfield.languages.project import Project, tracked
from brownfield.languages.ruby.details import ANCESTOR, ASSIGNED, CORE, NAMESPACE, SUBCLASS, SYNTAX, Ancestor, nesting
from brownfield.languages.ruby.layout import GemLayout
from brownfield.repository.paths import parent, words

_MOST_ANCESTORS = 63
_PATCH_WORDS = frozenset({"ext", "extensions", "patch", "patches", "monkey", "monkeypatches", "initializers"})

Own = frozenset[str]


class Constant(msgspec.Struct, frozen=True):
    """What a constant's path, such as `A::B`, resolves to."""

    name: str  # the full name of the longest part that is declared
    whole: bool  # every part is declared
    inherited: bool  # its first part was found in an ancestor


class Constants:
    """Resolves constants, and finds the file that defines each."""

    def __init__(self, project: Project, layout: GemLayout) -> None:
        self.project = project
        self.layout = layout
        self.index = NameIndex(project, SYNTAX, layout)

    def find(self, module: str, own: Own, scopes: tuple[str, ...], name: str, other_than: str = "") -> Constant | None:
        """What `name` means inside `scopes`, innermost first, or None if the repository does not declare it.

        `own` are the full names that the asking file declares, which it sees whatever loads it. `other_than` is a full
        name that cannot be meant.
        """
        first, *rest = [part for part in name.split(".") if not part[:1].islower()] or [""]
        lexical: tuple[str, ...] = scopes
        if not first and rest:
            lexical, first, rest = (), rest[0], rest[1:]
        found = self._first(module, own, lexical, first, other_than)
        inherited = False
        if not found and lexical and first not in CORE:
            inherited = bool(found := self._first(module, own, self.ancestors(module, lexical[0]), first, other_than))
        found = found or self._first(module, own, ("",), first, other_than)
        if not found:
            return None
        for part in rest:
            inner = self._first(module, own, (found,), part)
            if not inner and (inner := self._first(module, own, self.ancestors(module, found), part)):
                return Constant(found, whole=True, inherited=inherited)
            if not inner:
                return Constant(found, whole=False, inherited=inherited)
            found = inner
        return Constant(found, whole=True, inherited=inherited)

    @tracked
    def home(self, module: str, name: str) -> str | None:
        """The file that defines a constant, out of all that open it. None if it is a library's, or in doubt."""
        if name in CORE:
            return None
        scope, _, last = name.rpartition("::")
        declared = self.index.visible(module, scope, last)
        created = [path for path, each in declared if each.kind in (SUBCLASS, ASSIGNED)]
        opened = [(path, each) for path, each in declared if path in created[:8] or not _is_patch(path)]
        tiers = (
            [path for path, _ in opened if _is_named_for(path, name)],
            created,
            [path for path, each in opened if each.kind != NAMESPACE and _is_named_for(path, last)],
            [path for path, each in opened if each.kind != NAMESPACE],
        )
        paths = set(next(filter(None, tiers), ()))
        if len(paths) > 1:
            paths = {path for path in paths if self.layout.root_of(parent(path)) == module[2:]}
        return paths.pop() if len(paths) == 1 else None

    @tracked
    def ancestors(self, module: str, name: str) -> tuple[str, ...]:
        """The parents and mixins of a class or module that the repository declares, nearest first."""
        return tuple(breadth_first(name, lambda each: self._parents(module, each), _MOST_ANCESTORS))[1:]

    @tracked
    def _parents(self, module: str, name: str) -> list[str]:
        parents: dict[str, None] = {}
        declared = reversed(self.index.visible(module, name, ANCESTOR))
        for ancestor in dict.fromkeys(each.detail_as(Ancestor) for _, each in declared):
            for scope in ("",) if ancestor.name.startswith(".") else (*nesting(ancestor.seen_from), ""):
                full = SYNTAX.qualify(scope, ancestor.name.lstrip(".").replace(".", "::"))
                outer, _, last = full.rpartition("::")
                if full != name and self.index.visible(module, outer, last):
                    parents[full] = None
                    break
        return list(parents)

    def may_generate(self, scope: str) -> bool:
        """Whether a class or module makes constants at run time, with `const_set` or `const_missing`."""
        return bool(self.index.anywhere(scope, WILDCARD))

    def _first(self, module: str, own: Own, scopes: tuple[str, ...], name: str, other_than: str = "") -> str:
        for scope in scopes:
            full = SYNTAX.qualify(scope, name)
            if full != other_than and (full in own or self.index.visible(module, scope, name)):
                return full
        return ""


def _is_named_for(path: str, name: str) -> bool:
    """Whether a file is named for a constant, as `admin/html_page.rb` is for `Admin::HTMLPage`."""
    ending = "/" + name.replace("::", "/") + ".rb"
    return f"/{path}".lower().replace("_", "").endswith(ending.lower().replace("_", ""))


def _is_patch(path: str) -> bool:
    return not _PATCH_WORDS.isdisjoint(words(parent(path))) and "/app/" not in "/" + path
