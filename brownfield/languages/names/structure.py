"""Reads a file's namespaces, declarations and references from the captures of its language's query."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from operator import attrgetter

from msgspec.structs import replace
from tree_sitter import Node

from brownfield.languages.facts import Declaration, Detail, Reference
from brownfield.languages.names.references import Hidden, Span, free_references
from brownfield.languages.names.syntax import BLOCK, NAMESPACE, Extent, Syntax
from brownfield.languages.parsing import captures, parse

# A qualified name grows with its depth, so what is nested deeper than any real program goes is taken as local.
_LONGEST_SCOPE = 600
# The shared captures, in the order in which they nest when several cover the same range: the first is the outermost.
_ROLES = ("namespace", "binding", "declaration", "block", "name", "modifier", "local", "member", "later")
_NAMESPACE, _BINDING, _DECLARATION, _BLOCK, _NAME, _MODIFIER, _LOCAL, _MEMBER, _LATER = range(len(_ROLES))


class FileStructure:
    """A parsed file, with its namespaces, declarations and blocks nested as in the source.

    `grammars/README.md` lists the captures that it understands. Any others are the language's own to read.
    """

    def __init__(self, syntax: Syntax, source: bytes, root: Node | None = None) -> None:
        self.syntax = syntax
        self.source = source
        self.root = root or parse(syntax.grammar, source)
        self.captures = captures(syntax.grammar, self.root)
        self.file = Extent(0, len(source) + 1, NAMESPACE, scope="")
        # Every namespace and declaration, local ones too, in source order.
        self.extents: list[Extent] = []
        # Where locals, parameters and members shadow each name.
        self.hidden: Hidden = defaultdict(list)
        self._defining = {node.start_byte for node in self.captures.get("selected", ())}
        self._sweep()
        self._scope_starts, self._scopes = self._name_scopes()

    def declared(self) -> Iterator[tuple[Extent, str]]:
        """Each declaration that is not local, with the scope that it stands in."""
        for extent in self.extents:
            if extent.kind != NAMESPACE and extent.outer and extent.outer.scope is not None:
                yield extent, extent.outer.scope

    def declaration(self, extent: Extent, name: str, kind: str = "", detail: Detail | None = None) -> Declaration:
        """The fact for one name of an extent from `declared`, of the extent's own kind unless another is given."""
        outer = extent.outer or self.file
        scope, kind, owner = f"{self.syntax.prefix}{outer.scope}", kind or extent.kind, outer.type_name
        return Declaration(name, kind, scope, public=extent.public, owner=owner, detail=detail)

    def references(self, again_after: Collection[int] = ()) -> list[Reference]:
        """The first use of each name that no local shadows, in source order.

        A name is reported anew after each offset in `again_after`, such as one at which an import starts to hold.
        """
        starts, scopes = self._scope_starts, self._scopes
        if again_after:
            # Numbering the stretches between those offsets makes each count as a scope of its own.
            breaks, starts = sorted(set(again_after)), sorted({*starts, *again_after})
            scopes = [f"{bisect_right(breaks, start)} {self.scope_at(start)}" for start in starts]
        found = free_references(self.syntax, self.source, self.captures, self.hidden, self._defining, (starts, scopes))
        return [replace(each, scope=each.scope.partition(" ")[2]) for each in found] if again_after else found

    def scope_at(self, offset: int) -> str:
        """The namespace at a byte offset, with the enclosing types if the syntax asks for them."""
        return self._scopes[bisect_right(self._scope_starts, offset) - 1]

    def nodes(self, capture: str) -> list[Node]:
        """The nodes of one capture, in source order."""
        return sorted(self.captures.get(capture, ()), key=attrgetter("start_byte"))

    def _events(self) -> list[tuple[int, int, int, str]]:
        """The shared captures as (start, negated end, role, detail), so that sorting puts outer ones first."""
        events = []
        for capture, nodes in self.captures.items():
            word, _, detail = capture.partition(".")
            if capture == "namespace.rest":
                starts = sorted({node.start_byte for node in nodes})
                ends = [*starts[1:], len(self.source)]
                events += [(start, -end, _NAMESPACE, "") for start, end in zip(starts, ends, strict=True)]
            elif capture == "namespace.nested":
                events += [(node.start_byte, -len(self.source), _NAMESPACE, "") for node in nodes]
            elif word in _ROLES:
                role = _ROLES.index(word)
                events += [(node.start_byte, -node.end_byte, role, detail) for node in nodes]
        events.sort()
        return events

    def _sweep(self) -> None:
        """Nests the captures in one pass, filling `extents` and `hidden`."""
        source, hidden, defining = self.source, self.hidden, self._defining
        # An open extent: its end, the innermost namespace or declaration, the innermost block's range, the range of
        # the block around that declaration, and where a `later` local starts to hide (0: at its own end).
        whole = (0, self.file.end)
        limit, owner, block, around, visible = self.file.end, self.file, whole, whole, 0
        holder, previous = self.file, None
        stack: list[tuple[int, Extent, Extent, Span, Span, int]] = []
        for event in self._events():
            if event == previous:
                continue
            start, end, role, detail = previous = event
            end = -end
            while start >= limit:
                limit, holder, owner, block, around, visible = stack.pop()
            if role >= _LOCAL:
                defining.add(start)
                span = block if role == _LOCAL else around if role == _MEMBER else (visible or end, block[1])
                hidden[detail, source[start:end]].append(span)
            elif role <= _BLOCK:
                stack.append((limit, holder, owner, block, around, visible))
                limit = end
                if role == _BINDING:
                    visible = end
                elif role == _BLOCK:
                    holder, block, visible = _LOCAL_HOLDER, (start, end), 0
                else:
                    holder = owner = Extent(start, end, detail if role == _DECLARATION else NAMESPACE, holder)
                    around, block, visible = block, (start, end), 0
                    self.extents.append(owner)
            elif role == _NAME:
                defining.add(start)
                owner.names.append(self.syntax.name_of(source[start:end]))
            elif role == _MODIFIER and block[0] in (owner.start, start):  # not that of a lambda in the body
                owner.modifiers += source[start:end].decode("utf-8", "replace").split()

    def _name_scopes(self) -> tuple[list[int], list[str]]:
        """Gives each extent its scope and visibility, and returns where the scope of references changes."""
        syntax = self.syntax
        starts, scopes = [0], [""]
        opened = [self.file]

        def close_before(offset: int) -> None:
            while opened[-1].end <= offset:
                starts.append(opened.pop().end)
                scopes.append(opened[-1].scope or "")

        for extent in self.extents:
            outer = extent.outer
            if outer is None or outer.scope is None:
                continue
            is_namespace = extent.kind == NAMESPACE
            extent.public = outer.public and (is_namespace or syntax.is_public(extent))
            if (is_namespace or extent.kind in syntax.nesting) and len(outer.scope) < _LONGEST_SCOPE:
                name = extent.names[0] if extent.names else ""
                extent.scope = syntax.qualify(outer.scope, name)
                extent.type_name = "" if is_namespace else syntax.qualify(outer.type_name, name)
                if is_namespace or syntax.references_in_types:
                    close_before(extent.start)
                    opened.append(extent)
                    starts.append(extent.start)
                    scopes.append(extent.scope)
        close_before(len(self.source))
        return starts, scopes


_LOCAL_HOLDER = Extent(0, 0, BLOCK)
