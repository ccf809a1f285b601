"""Walks from some files to all that depends on them, tests included. `blast`, the scorecard and `pr` share it."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from brownfield.store.database import Database
from brownfield.store.edges import callers_through, dispatchers_of, users_of
from brownfield.store.files import Node, nodes_by_id


class Ring:
    """The files at one distance, by id. Through which nearer file each is reached is worked out only if it is asked."""

    def __init__(
        self, walk: "DependentsWalk", inner: "Ring | list[int]", passing_on: set[int], files: set[int], tests: set[int]
    ) -> None:
        self.files = files  # the dependents; test files are among them
        self.test_files = tests  # with the files whose inline tests use a nearer file
        self._walk, self._inner, self._passing_on = walk, inner, passing_on

    @cached_property
    def dependents(self) -> dict[int, int]:
        """The nearer file of each of `files`, in path order."""
        nearer = self._first(self._walk.pointers) | self._users
        return {file: nearer[file] for file in self._walk.in_path_order(self.files)}

    def nearer_to(self, test: int) -> int:
        """The nearer file that a test in the ring uses."""
        return self._tests[test] if test in self.test_files else self.dependents[test]

    @cached_property
    def _tests(self) -> dict[int, int]:
        nearer = self._first(self._walk.inline_testers)
        nearer |= {user: file for user, file in self._users.items() if self._walk.nodes[user].role == "test"}
        return nearer

    @cached_property
    def dispatched(self) -> dict[int, int]:
        """The dependents that only call through an interface, each with the interface's file."""
        return {user: interface for user, (_, interface) in self._only_calling.items()}

    @cached_property
    def _users(self) -> dict[int, int]:
        direct = {user: file for user, file in self._first(self._walk.direct_users).items() if user in self._passing_on}
        return direct | {user: file for user, (file, _) in self._only_calling.items()}

    @cached_property
    def _only_calling(self) -> dict[int, tuple[int, int]]:
        walk, interfaces = self._walk, self._first(self._walk.interfaces)
        left = self._passing_on.difference(*map(walk.direct_users.__getitem__, self._nearer)) if interfaces else set()
        in_order = dict.fromkeys(each for file in self._nearer for each in walk.interfaces.get(file, ()))
        return {
            user: (interfaces[each], each) for each in reversed(in_order) for user in walk.callers[each] if user in left
        }

    @cached_property
    def _nearer(self) -> list[int]:
        inner = self._inner
        return self._walk.in_path_order(inner._passing_on) if isinstance(inner, Ring) else inner

    def _first(self, by_file: dict[int, list[int]]) -> dict[int, int]:
        """All that is listed for the nearer files, each with the first that lists it."""
        return {each: file for file in reversed(self._nearer) for each in by_file.get(file, ())} if by_file else {}


class DependentsWalk:
    """A breadth-first walk against the edges. It keeps what it reads, so that many walks read each edge once.

    An edge that only inline tests make ends the walk: what uses that file does not run its tests. The callers of an
    interface with too many implementations for edges count as dependents of each. A page that links or
    redirects to a file depends on that file alone, and passes nothing on: or every page would depend on every other.
    """

    def __init__(self, database: Database) -> None:
        self.nodes: dict[int, Node] = {}  # every file that a walk has met
        # By file, for those whose users have been read.
        self.direct_users: dict[int, list[int]] = {}
        self.inline_testers: dict[int, list[int]] = {}
        self.pointers: dict[int, list[int]] = {}
        self.interfaces: dict[int, list[int]] = {}
        self.callers: dict[int, list[int]] = {}  # by the file of an interface
        self._database = database
        self._test_files: set[int] = set()
        # Callers often size up a file's dependents, and then go through them.
        self._last_whole_walk: tuple[tuple[int, ...], list[Ring]] = ((), [])

    def rings(self, start: Iterable[int]) -> Iterator[Ring]:
        """The files at distance 1, 2 and so on. A file is a dependent at most once, and a test at most once."""
        files = tuple(start)
        if self._last_whole_walk[0] == files:
            yield from self._last_whole_walk[1]
            return
        walked = []
        for ring in self._walk(list(files)):
            walked.append(ring)
            yield ring
        self._last_whole_walk = (files, walked)

    def _walk(self, start: list[int]) -> Iterator[Ring]:
        seen, seen_tests, followed = set(start), set(start), set[int]()
        self.read_users(start)
        pointers = _listed_for(start, self.pointers) - seen
        inner: Ring | list[int] = start
        nearer = set(start)
        while nearer:
            self.read_users(nearer)
            interfaces = _listed_for(nearer, self.interfaces) - followed
            users = (_listed_for(nearer, self.direct_users) | _listed_for(interfaces, self.callers)) - seen
            inline = {user for user in _listed_for(nearer, self.inline_testers) if self.nodes[user].role != "vendored"}
            tests = (inline | (users & self._test_files)) - seen_tests
            inner = Ring(self, inner, users, users | pointers if inner is start else users - pointers, tests)
            yield inner
            followed |= interfaces
            seen |= users
            seen_tests |= tests
            nearer = users

    def in_path_order(self, files: Iterable[int]) -> list[int]:
        """Sorts files that a walk has met."""
        nodes = self.nodes
        return sorted(files, key=lambda file: nodes[file].path)

    def users(self, file: int) -> list[int]:
        """The files to which a walk goes on from one whose users have been read."""
        callers = [user for interface in self.interfaces.get(file, ()) for user in self.callers[interface]]
        return self.direct_users[file] + callers

    def tests(self, file: int, *, dispatched: bool = True) -> list[int]:
        """The tests at distance 1 from a file whose users have been read. The `dispatched` only call its interface."""
        users = self.users(file) if dispatched else self.direct_users[file]
        inline = [user for user in self.inline_testers.get(file, ()) if self.nodes[user].role != "vendored"]
        return inline + [user for user in users if self.nodes[user].role == "test"]

    def read_users(self, files: Iterable[int]) -> None:
        """Reads the edges to those of `files` that no walk has met, all at once."""
        if unread := [file for file in files if file not in self.direct_users]:
            self.direct_users.update((file, []) for file in unread)
            met = set(unread)
            for file, user, by_tests, by_pointer in users_of(self._database, unread):
                users = self.inline_testers if by_tests else self.pointers if by_pointer else self.direct_users
                users.setdefault(file, []).append(user)
                met.add(user)
            for file, interface in dispatchers_of(self._database, unread):
                self.interfaces.setdefault(file, []).append(interface)
                if interface not in self.callers:
                    self.callers[interface] = list(callers_through(self._database, interface))
                    met.update(self.callers[interface])
            nodes = nodes_by_id(self._database, met.difference(self.nodes))
            self.nodes |= nodes
            self._test_files |= {file for file, node in nodes.items() if node.role == "test"}


def _listed_for(files: Iterable[int], by_file: dict[int, list[int]]) -> set[int]:
    return set[int]().union(*filter(None, map(by_file.get, files))) if by_file else set()
