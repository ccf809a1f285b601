"""Walks from some files to all that depends on them, tests included. `blast`, the scorecard and `pr` share it."""

from collections.abc import Iterable, Iterator

import msgspec

from brownfield.store.database import Database
from brownfield.store.edges import callers_through, dispatchers_of, users_of
from brownfield.store.files import Node, nodes_by_id


class Ring(msgspec.Struct, frozen=True):
    """The files at one distance, by id. Each is given with the nearer file through which it is reached."""

    dependents: dict[int, int]  # in path order; test files are among them
    tests: dict[int, int]  # test files, and files whose inline tests use the nearer file
    dispatched: dict[int, int]  # the dependents that only call through an interface, each with the interface's file


class DependentsWalk:
    """A breadth-first walk against the edges. It keeps what it reads, so that many walks read each edge once.

    An edge that only inline tests make ends the walk: what uses that file does not run its tests. The callers of an
    interface with too many implementations for edges count as dependents of each. A page that links or
    redirects to a file depends on that file alone, and passes nothing on: or every page would depend on every other.
    """

    def __init__(self, database: Database) -> None:
        self.nodes: dict[int, Node] = {}  # every file that a walk has met
        self._database = database
        # Drawn from `nodes`, for the inner loops.
        self._paths: dict[int, str] = {}
        self._test_files: set[int] = set()
        self._users: dict[int, list[int]] = {}
        self._inline_testers: dict[int, list[int]] = {}
        self._pointers: dict[int, list[int]] = {}
        self._interfaces: dict[int, list[int]] = {}
        self._callers: dict[int, list[int]] = {}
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

    def _walk(self, ring: list[int]) -> Iterator[Ring]:
        path_of = self._paths.__getitem__
        seen, seen_tests = set(ring), set(ring)
        followed: set[int] = set()
        self.read_users(ring)
        pointers = {user: file for file in reversed(ring) for user in self._pointers.get(file, ()) if user not in seen}
        only_listed: set[int] = set()
        while ring:
            self.read_users(ring)
            # Reversed, so that the first of several nearer files is the one kept.
            users = {user: file for file in reversed(ring) for user in self._users[file] if user not in seen}
            dispatched = self._add_dispatched(ring, users, seen, followed) if self._interfaces else {}
            tests = self._inline_tests_of(ring) if self._inline_testers else {}
            tests |= {user: file for user, file in users.items() if user in self._test_files}
            ring = sorted(users, key=path_of)
            reached = pointers | users
            listed = sorted(reached.keys() - only_listed, key=path_of) if pointers or only_listed else ring
            new_tests = {test: tests[test] for test in tests.keys() - seen_tests}
            yield Ring({user: reached[user] for user in listed}, new_tests, dispatched)
            only_listed.update(pointers)
            pointers = {}
            seen.update(ring)
            seen_tests.update(tests)

    def _add_dispatched(
        self, ring: list[int], users: dict[int, int], seen: set[int], followed: set[int]
    ) -> dict[int, int]:
        """Adds the callers of the ring's interfaces to its `users`, and gives each with its interface."""
        dispatched = {}
        for file, interface in ((one, each) for one in ring for each in self._interfaces.get(one, ())):
            for user in self._callers[interface] if interface not in followed else ():
                if user not in seen and user not in users:
                    users[user], dispatched[user] = file, interface
            followed.add(interface)
        return dispatched

    def _inline_tests_of(self, ring: list[int]) -> dict[int, int]:
        testers = {user: file for file in reversed(ring) for user in self._inline_testers.get(file, ())}
        return {user: file for user, file in testers.items() if self.nodes[user].role != "vendored"}

    def users(self, file: int) -> list[int]:
        """The files to which a walk goes on from one whose users have been read."""
        callers = [user for interface in self._interfaces.get(file, ()) for user in self._callers[interface]]
        return self._users[file] + callers

    def tests(self, file: int, *, dispatched: bool = True) -> list[int]:
        """The tests at distance 1 from a file whose users have been read. The `dispatched` only call its interface."""
        users = self.users(file) if dispatched else self._users[file]
        inline = [user for user in self._inline_testers.get(file, ()) if self.nodes[user].role != "vendored"]
        return inline + [user for user in users if self.nodes[user].role == "test"]

    def read_users(self, files: list[int]) -> None:
        """Reads the edges to those of `files` that no walk has met, all at once."""
        if unread := [file for file in files if file not in self._users]:
            self._users.update((file, []) for file in unread)
            met = set(unread)
            for file, user, by_tests, by_pointer in users_of(self._database, unread):
                users = self._inline_testers if by_tests else self._pointers if by_pointer else self._users
                users.setdefault(file, []).append(user)
                met.add(user)
            for file, interface in dispatchers_of(self._database, unread):
                self._interfaces.setdefault(file, []).append(interface)
                if interface not in self._callers:
                    self._callers[interface] = list(callers_through(self._database, interface))
                    met.update(self._callers[interface])
            nodes = nodes_by_id(self._database, met.difference(self.nodes))
            self.nodes |= nodes
            self._paths |= {file: node.path for file, node in nodes.items()}
            self._test_files |= {file for file, node in nodes.items() if node.role == "test"}
