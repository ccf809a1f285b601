"""Matches the handles, addresses and names that a team writes to people, so that nobody reviews their own work."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter

import msgspec

from brownfield.change.reading.commits import Ends, own_commits
from brownfield.change.reading.diff import OwnCommit
from brownfield.change.reading.selection import Change
from brownfield.history.people import (
    CommitSignature,
    Mailmap,
    as_handle,
    is_bot,
    join_signatures,
    listed_handles,
    no_reply_handle,
)
from brownfield.patterns import regex
from brownfield.settings import HANDLE
from brownfield.store.database import Database
from brownfield.store.people import stored_signatures
from brownfield.text import decode

_NAME_AND_ADDRESS = regex(r"([^<]*)<([^>]*)>")
_CO_AUTHOR = regex(r"^[ \t]*+co-authored-by[ \t]*+:([^<>\n]*+)(?:<([^<>\n]*+)>)?", re.IGNORECASE | re.MULTILINE)


@dataclass(eq=False)
class Person:
    """A person or a team that might review. Without signatures, nothing is known of their commits."""

    handle: str | None = None
    written_as: str = ""  # where there is neither a handle nor a signature
    signatures: list[CommitSignature] = field(default_factory=list)  # the latest first

    @property
    def name(self) -> str:
        """What to call them in prose: a handle or a name, and an address only where there is neither."""
        return self.handle or (self.signatures[0].name if self.signatures else "") or self.label

    @property
    def label(self) -> str:
        """What identifies them: a handle, else `Name <address>`, else what the team wrote."""
        if self.handle or not self.signatures:
            return self.handle or self.written_as
        return f"{self.signatures[0].name} <{self.signatures[0].email}>".strip()

    @property
    def last_commit(self) -> int | None:
        """When they last committed; None where that is unknown."""
        return self.signatures[0].latest if self.signatures else None

    @property
    def is_bot(self) -> bool:
        """Whether a handle that the team wrote is a bot's. Bots among the committers are left out earlier."""
        return not self.signatures and "/" not in self.label and is_bot(self.label.lstrip("@"), "")


class People:
    """Everyone who has committed or whom the team names, found by handle, address or name."""

    def __init__(self, signatures: Iterable[CommitSignature], handles: dict[str, str]) -> None:
        self._handles = listed_handles(handles)
        self._by_alias: dict[str, Person] = {}
        self._by_nickname: dict[str, list[Person]] = defaultdict(list)
        self._settled: dict[str, Person] = {}
        self._aliases: dict[Person, list[str]] = {}
        for identity in join_signatures(signatures, handles):
            group = identity.signatures
            listed = (self._handles.get(address) for each in group if self._handles for address in each.addresses())
            no_reply = (no_reply_handle(address) for each in group for address in (each.given_email, each.email))
            person = Person(next(filter(None, chain(listed, no_reply)), None), signatures=group)
            self._aliases[person] = identity.aliases
            self._by_alias.update(dict.fromkeys(identity.aliases, person))
            for signature in group:
                for nickname in _nicknames(signature):
                    self._by_nickname[nickname].append(person)

    def committers(self) -> list[Person]:
        """Those who have commits in the history."""
        return [person for person in dict.fromkeys(self._by_alias.values()) if person.signatures]

    def find(self, written: str) -> Person:
        """The person meant by a handle, an address or a name, who is added if unknown.

        A handle is given to the committers who sign with that word, so a call may join two people into one.
        """
        if written not in self._settled:
            self._settled[written] = self._find(written.strip())
        return self._settled[written]

    def answering_to(self, written: str) -> list[Person]:
        """The known people who go by this handle, address or name. Unlike `find`, it changes nothing."""
        full = _NAME_AND_ADDRESS.fullmatch(written)
        alias = (full[2] if full else written).lower()
        aliases = (alias, as_handle(alias), self._handles.get(alias, "").lower())
        person = next(filter(None, map(self._by_alias.get, aliases)), None)
        return [person] if person else self._by_nickname.get(_squeezed(alias.removeprefix("@")), [])

    def look_alikes(self, person: Person) -> list[Person]:
        """This person, and everyone who shares a nickname with them and so may be the same."""
        nicknames = {_squeezed(each.name) for each in person.signatures} | {_squeezed(person.name.lstrip("@"))}
        return [person, *(other for nickname in sorted(nicknames) for other in self._by_nickname.get(nickname, ()))]

    def _find(self, written: str) -> Person:
        if full := _NAME_AND_ADDRESS.fullmatch(written):
            return (
                self._by_alias.get(full[2].lower()) or self._by_alias.get(full[1].strip().lower()) or self.find(full[2])
            )
        if HANDLE.fullmatch(written):
            if as_handle(written).lower() not in self._by_alias and not written.islower():
                for person in self._by_nickname.get(written.lower(), ()):
                    if any(each.name == written for each in person.signatures):
                        return person  # `Name` is how they sign, which need not be their handle
            return self._with_handle(as_handle(written))
        if handle := self._handles.get(written.lower()) or no_reply_handle(written):
            return self._with_handle(handle)
        return self._by_alias.setdefault(written.lower(), Person(written_as=written))

    def _with_handle(self, handle: str) -> Person:
        """A handle that the team wrote down takes in the authors without one who sign with that very word."""
        person = self._by_alias.setdefault(handle.lower(), Person())
        person.handle = handle
        for other in self._by_nickname.get(handle[1:].lower(), ()):
            if other.handle is None and other.signatures:
                person.signatures = sorted(person.signatures + other.signatures, key=lambda each: -each.latest)
                self._by_alias.update(dict.fromkeys(self._aliases[other], person))
                self._settled.clear()
                other.signatures = []
        return person


def known_signatures(change: Change, database: Database | None) -> list[CommitSignature]:
    """The signatures of everyone but bots who has committed to the base or to the change.

    The stored history stops at the merge base, so the commits on either side of it are added.
    """
    commits, base, ends = change.commits + by_co_authors(change.commits), change.base, change.ends
    if base and ends and ends.base != ends.merge_base and (git := base.snapshot.reader.repository.git):
        commits = commits + own_commits(git, Ends(ends.merge_base, ends.merge_base, ends.base))
    stored = stored_signatures(database) if database else []
    return stored + [each for each in signatures_of(change, commits) if not is_bot(each.name, each.email)]


def by_co_authors(commits: list[OwnCommit]) -> list[OwnCommit]:
    """Each commit again for each of its `Co-authored-by` trailers, as if that person were its author."""
    return [
        msgspec.structs.replace(commit, author_name=name.strip().strip('"'), author_email=address.strip())
        for commit in commits
        for name, address in _CO_AUTHOR.findall(commit.message)
        if name.strip() or address.strip()
    ]


def signatures_of(change: Change, commits: list[OwnCommit]) -> list[CommitSignature]:
    """How the authors of these commits sign, after the base's `.mailmap`."""
    mailmap = Mailmap(decode(change.base.snapshot.read(".mailmap") or b"") if change.base else "")
    latest = {
        (each.author_name, each.author_email): each.committed for each in sorted(commits, key=attrgetter("committed"))
    }
    return [CommitSignature(*mailmap.canonical(name, email), email, time) for (name, email), time in latest.items()]


def may_be_handle_of(handle: str, person: Person) -> bool:
    """Whether a handle could be made from a person's name, as `@kit` or `@kexample` from `Kit Example`.

    That is too loose to credit work by, but enough to keep a likely author from reviewing.
    """
    word = re.sub(r"[\W_]", "", handle.lower())
    names = (words for each in person.signatures if (words := re.findall(r"[^\W_]+", each.name.lower())))
    return any(
        word in (name[0], name[-1], name[0][0] + name[-1], name[0] + name[-1][0], name[0] + name[-1]) for name in names
    )


def _nicknames(signature: CommitSignature) -> set[str]:
    return {_squeezed(signature.name), signature.email.partition("@")[0]} - {""}


def _squeezed(name: str) -> str:
    return name.lower().replace(" ", "")
