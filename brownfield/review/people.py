"""Joins git's authors, handles and addresses into people, so that nobody is listed twice or reviews their own work."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

import msgspec

from brownfield.history.people import is_bot
from brownfield.settings import HANDLE

_NO_REPLY = re.compile(
    r"(?:\d+\+)?([\w-]+)@users\.noreply\.github\.com|\d+-([\w.-]+)@users\.noreply\.gitlab\.com", re.I
)
_NAME_AND_ADDRESS = re.compile(r"([^<]*)<([^>]*)>")
_FULL_NAME_IN_ADDRESS = re.compile(r"([a-z]{3,})\.([a-z]{3,})@")  # names someone who signs with a nickname
_COULD_BE_ANYONE = re.compile(r"[a-z]{0,7}|your name|administrator")


class Signature(msgspec.Struct, frozen=True, gc=False):
    """One way in which somebody signs commits."""

    name: str  # after .mailmap
    email: str  # after .mailmap, in lower case
    given_email: str
    latest: int
    author_id: int | None = None  # in the stored history


@dataclass(eq=False)
class Person:
    """Also a team. Without signatures, nothing is known of their commits."""

    handle: str | None = None
    written_as: str = ""  # where there is neither a handle nor a signature
    signatures: list[Signature] = field(default_factory=list)  # the latest first

    @property
    def name(self) -> str:
        """For prose, which gives away no address that it need not."""
        return self.handle or (self.signatures[0].name if self.signatures else "") or self.label

    @property
    def label(self) -> str:
        if self.handle or not self.signatures:
            return self.handle or self.written_as
        return f"{self.signatures[0].name} <{self.signatures[0].email}>".strip()

    @property
    def last_commit(self) -> int | None:
        return self.signatures[0].latest if self.signatures else None

    @property
    def is_bot(self) -> bool:
        return not self.signatures and "/" not in self.label and is_bot(self.label.lstrip("@"), "")


class People:
    def __init__(self, signatures: Iterable[Signature], handles: dict[str, str]) -> None:
        self._handles = {address.lower(): as_handle(handle) for address, handle in handles.items()}
        self._by_alias: dict[str, Person] = {}
        self._by_nickname: dict[str, list[Person]] = defaultdict(list)
        self._settled: dict[str, Person] = {}
        self._aliases = cache(self._aliases_of)
        for group in self._grouped(
            sorted(signatures, key=lambda each: (-each.latest, each.email, each.name, each.given_email))
        ):
            listed = (self._handles.get(address) for each in group if self._handles for address in _addresses(each))
            no_reply = (_no_reply_handle(address) for each in group for address in (each.given_email, each.email))
            person = Person(next(filter(None, chain(listed, no_reply)), None), signatures=group)
            for signature in group:
                self._by_alias.update(dict.fromkeys(self._aliases(signature), person))
                for nickname in _nicknames(signature):
                    self._by_nickname[nickname].append(person)

    def committers(self) -> list[Person]:
        return [person for person in dict.fromkeys(self._by_alias.values()) if person.signatures]

    def find(self, written: str) -> Person:
        """`written` is a handle, an address or a name, as a team writes it in a file or an option."""
        if written not in self._settled:
            self._settled[written] = self._find(written.strip())
        return self._settled[written]

    def answering_to(self, written: str) -> list[Person]:
        """Unlike `find`, this gives nobody a handle."""
        full = _NAME_AND_ADDRESS.fullmatch(written)
        alias = (full[2] if full else written).lower()
        aliases = (alias, as_handle(alias), self._handles.get(alias, "").lower())
        person = next(filter(None, map(self._by_alias.get, aliases)), None)
        return [person] if person else self._by_nickname.get(_squeezed(alias.removeprefix("@")), [])

    def look_alikes(self, person: Person) -> list[Person]:
        """Everyone who may be this person."""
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
        if handle := self._handles.get(written.lower()) or _no_reply_handle(written):
            return self._with_handle(handle)
        return self._by_alias.setdefault(written.lower(), Person(written_as=written))

    def _with_handle(self, handle: str) -> Person:
        """A handle that the team wrote down takes in the authors without one who sign with that very word."""
        person = self._by_alias.setdefault(handle.lower(), Person())
        person.handle = handle
        for other in self._by_nickname.get(handle[1:].lower(), ()):
            if other.handle is None and other.signatures:
                person.signatures = sorted(person.signatures + other.signatures, key=lambda each: -each.latest)
                for signature in other.signatures:
                    self._by_alias.update(dict.fromkeys(self._aliases(signature), person))
                self._settled.clear()
                other.signatures = []
        return person

    def _aliases_of(self, signature: Signature) -> list[str]:
        addresses = _addresses(signature)
        handles = [self._handles.get(address) or _no_reply_handle(address) for address in addresses]
        name = signature.name.lower()
        names = [] if _COULD_BE_ANYONE.fullmatch(name) or "@" in name else [name]
        names += [" ".join(full.groups()) for full in map(_FULL_NAME_IN_ADDRESS.match, addresses) if full]
        return [*addresses, *(handle.lower() for handle in handles if handle), *names] or [f"<{name}>"]

    def _grouped(self, signatures: list[Signature]) -> list[list[Signature]]:
        """Signatures that share an alias, directly or through others, in their given order."""
        leaders = list(range(len(signatures)))

        def leader(at: int) -> int:
            while leaders[at] != at:
                leaders[at] = leaders[leaders[at]]
                at = leaders[at]
            return at

        first_with: dict[str, int] = {}
        for at, signature in enumerate(signatures):
            for alias in self._aliases(signature):
                leaders[leader(at)] = leader(first_with.setdefault(alias, at))
        groups = defaultdict(list)
        for at, signature in enumerate(signatures):
            groups[leader(at)].append(signature)
        return list(groups.values())


def may_be_handle_of(handle: str, person: Person) -> bool:
    """`Kit Example` may be `@kit`, `@kexample` or `@kit-example`: too loose to credit work by, but not to rule out."""
    word = re.sub(r"[\W_]", "", handle.lower())
    names = (words for each in person.signatures if (words := re.findall(r"[^\W_]+", each.name.lower())))
    return any(
        word in (name[0], name[-1], name[0][0] + name[-1], name[0] + name[-1][0], name[0] + name[-1]) for name in names
    )


def as_handle(written: str) -> str:
    return written if written.startswith("@") else f"@{written}"


def _addresses(signature: Signature) -> list[str]:
    email, given = signature.email, signature.given_email.lower()
    return [address for address in ((email,) if email == given else (email, given)) if "@" in address[1:]]


def _no_reply_handle(address: str) -> str | None:
    match = _NO_REPLY.fullmatch(address) if "noreply" in address.lower() else None
    return f"@{match[1] or match[2]}" if match else None


def _nicknames(signature: Signature) -> set[str]:
    return {_squeezed(signature.name), signature.email.partition("@")[0]} - {""}


def _squeezed(name: str) -> str:
    return name.lower().replace(" ", "")
