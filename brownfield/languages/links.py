"""What a resolver finds out about one file."""

from typing import Literal, NamedTuple

from brownfield.languages.facts import EDGE_KINDS, EdgeKind
from brownfield.text import quoted

# When loaded code runs: the whole file as the program starts, the whole file on each request, or only the file's
# initializer function as the program starts.
RunTime = Literal["start_up", "request", "initializer"]
# What resolving shows of a file. One that is "loaded" may have a `RunTime` as a second mark. "failed" says that the
# resolver raised an error on it, so that nothing is known of its uses. "implemented" is put on the file of an interface
# by each file that implements it. Where there are too many of those for edges, the interface marks each as
# "dispatched", and its callers mark it as "called". "miswired" names a framework that raised an error on the file.
# "handler" names a route that the file handles, and "endpoint" says that the file runs on no other requests.
MarkKind = (
    Literal["published", "loaded", "tested", "failed", "implemented", "dispatched", "called", "miswired"]
    | Literal["handler", "endpoint"]
    | RunTime
)
# Stands for a path where something is found of the repository as a whole, and not by resolving any one file.
WHOLE_REPOSITORY = ""

NOT_RESOLVED = "Brownfield failed to resolve it (`BROWNFIELD_DEBUG=1 brownfield map --full` shows where)"

_PRECEDENCE = {kind: rank for rank, kind in enumerate(EDGE_KINDS)}


class Loading(NamedTuple):
    """Why a runtime or framework loads a file that no other file names."""

    reason: str  # follows "It is": "a SvelteKit route"
    runs: RunTime | None = None
    is_endpoint: bool = False  # it runs on requests for its own routes alone, unlike middleware


def dispatch_phrase(interface: str) -> str:
    """What `why` says between a caller of an interface and a file that implements it."""
    return f"calls through {quoted(interface)}, which is implemented in"


class Links:
    """Collects the edges of one file, and what else resolving it shows.

    A *use* is something that the file asks for, spelled so that it is the same string at any commit: a module
    (`./cart`), or a name in one (`shop.cart.total`). A change breaks a use that is in `found` before it and in
    `absences` after it.
    """

    def __init__(self, path: str) -> None:
        self.path = path
        self.edges: dict[str, tuple[EdgeKind, int]] = {}
        # For some edges, the words that `why` puts between the two paths: "renders".
        self.phrases: dict[str, str] = {}
        # The targets that it reaches only by calling through an interface, and whose names it does not rely on.
        self.reached_by_dispatch: set[str] = set()
        # The targets that it only sends its reader to, by a link, a form or a redirect.
        self.pointed_to: set[str] = set()
        # The targets that only the file's inline tests use.
        self.used_by_tests_only: set[str] = set()
        self.found: dict[str, str] = {}
        # The bare names of the types that it uses, where they are not the last word of a use in `found`.
        self.types_named: set[str] = set()
        # The types that it names only to reach a type nested in them, and those that it replaces with a mock.
        self.outer_types: set[str] = set()
        self.types_mocked: set[str] = set()
        # Where the resolver follows calls: for each target, the first line on which each of its methods is called.
        self.methods_called: dict[str, dict[str, int]] | None = None
        self.absences: list[tuple[str, int]] = []
        # Uses that are found, but in a file where the language's autoloader does not look.
        self.misplaced: list[tuple[str, int]] = []
        self.unresolved_imports: list[tuple[str, int, str]] = []
        self.marks: dict[tuple[str, MarkKind], str] = {}
        self.problems: list[str] = []
        # The folder of the workspace member or build module that holds the file.
        self.module = ""
        # The folder whose subfolders are that module's main parts: `src`, or a Python distribution's top package.
        self.source_root = ""

    def add(
        self, target: str, kind: EdgeKind, line: int, use: str = "", *, by_tests: bool = False, how: str = ""
    ) -> None:
        """Records an edge to `target`, and that it supplies `use`. A pair keeps its strongest kind and first line."""
        if use:
            self.found.setdefault(use, target)
        if target == self.path:
            return
        self.reached_by_dispatch.discard(target)
        self.pointed_to.discard(target)
        held = self.edges.get(target)
        if not by_tests:
            self.used_by_tests_only.discard(target)
        elif held is None:
            self.used_by_tests_only.add(target)
        if held is None or (_PRECEDENCE[kind], line) < (_PRECEDENCE[held[0]], held[1]):
            self.edges[target] = (kind, line)
            self.phrases[target] = how

    def add_dispatch(self, target: str, line: int, interface: str, *, by_tests: bool = False) -> None:
        """Records an edge to a file that implements an interface which this one calls through."""
        is_only_way = target not in self.edges or target in self.reached_by_dispatch
        self.add(target, "via", line, by_tests=by_tests, how=dispatch_phrase(interface))
        if is_only_way:
            self.reached_by_dispatch.add(target)

    def add_pointer(self, target: str, line: int, how: str) -> None:
        """Records an edge to the handler of a page that this file links or redirects to, and does not run."""
        is_only_way = target not in self.edges or target in self.pointed_to
        self.add(target, "convention", line, how=how)
        if is_only_way:
            self.pointed_to.add(target)

    def absent(self, use: str, line: int) -> None:
        """Records that nothing in the repository supplies `use`, and that the file has no fallback for that.

        It may well be a library's, so it is reported only if the repository supplied it before a change.
        """
        self.absences.append((use, line))

    def unresolved(self, use: str, line: int, reason: str) -> None:
        """Records an import that looks local and resolves to nothing, for `doctor` to list."""
        self.unresolved_imports.append((use, line, reason))

    def publish(self, target: str, reason: str) -> None:
        """Records that `target` is a library's entry point, or that one re-exports its names.

        `reason` follows "It is": "the entry point of the package `shop`".
        """
        self.marks.setdefault((target, "published"), reason)

    def loaded(self, target: str, loading: Loading) -> None:
        """Records that a runtime or framework loads `target` by convention. The first reason given is kept."""
        if loading.runs:
            self.marks.setdefault((target, loading.runs), loading.reason)
        if (target, "loaded") not in self.marks:
            self.marks[target, "loaded"] = loading.reason
            if loading.is_endpoint:
                self.marks[target, "endpoint"] = loading.reason

    def implements(self, target: str, name: str) -> None:
        """Records that this file implements the interface or abstract type `name` of `target`."""
        self.marks.setdefault((target, "implemented"), name)

    def dispatches(self, target: str, name: str) -> None:
        """Records that `target` is one of many implementations of this file's interface `name`."""
        self.marks.setdefault((target, "dispatched"), name)
        self.loaded(target, Loading(f"one of many implementations of {quoted(name)}"))

    def calls_through(self, target: str, name: str) -> None:
        """Records that this file calls through the interface `name` of `target`, which has many implementations."""
        self.marks.setdefault((target, "called"), name)

    def handles(self, target: str, route: str) -> None:
        """Records that `target` handles routes, of which `route` is one."""
        self.marks.setdefault((target, "handler"), route)

    def miswire(self, part: str) -> None:
        """Records that a framework, or another part of wiring, raised an error on this file."""
        self.marks.setdefault((self.path, "miswired"), part)

    def fail(self) -> None:
        """Records that the resolver raised an error on this source file."""
        self.marks[self.path, "failed"] = NOT_RESOLVED

    def tested_inline(self) -> None:
        """Records that this file holds tests of its own."""
        self.marks[self.path, "tested"] = "its own inline tests"

    def problem(self, message: str) -> None:
        """Records that this file, a manifest, could not be used in full, so edges may be missing."""
        self.problems.append(message)
