"""Who wrote a commit: `.mailmap` as gitmailmap(5) defines it, bots, and which signatures are one person's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain

import msgspec

from brownfield.patterns import regex

_ENTRY = regex(r"([^<]*)<([^>]+)>(?:([^<]*)<([^>]*)>)?")
_BOT = regex(
    r"\[bot\]|(?:^|[-_. +])(?:bot|robot)(?:$|[-_. @])|^(?:dependabot|renovate|greenkeeper|github[- ]actions?"
    r"|pre-commit-ci|semantic-release|copybara|weblate|imgbot|pyup|bors)\b"
    r"|^(?:actions?@github\.com|noreply@anthropic\.com|cursoragent@cursor\.com)$|\+copilot@users",
    re.IGNORECASE,
)
_NO_REPLY = regex(r"(?:\d+\+)?([\w-]+)@users\.noreply\.github\.com|\d+-([\w.-]+)@users\.noreply\.gitlab\.com", re.I)
_FULL_NAME_IN_ADDRESS = regex(r"([a-z]{3,})\.([a-z]{3,})@")  # names someone who signs with a nickname
_COULD_BE_ANYONE = regex(r"[a-z]{0,7}|your name|administrator")


class CommitSignature(msgspec.Struct, frozen=True, gc=False):
    """One name and address with which somebody signs commits."""

    name: str  # after .mailmap
    email: str  # after .mailmap, in lower case
    given_email: str
    latest: int  # the time of the last commit signed so
    author_id: int | None = None  # in the stored history

    def addresses(self) -> list[str]:
        """The address after `.mailmap` and the one in the commit, in lower case, where they look like addresses."""
        given = self.given_email.lower()
        return [each for each in ((given,) if self.email == given else (self.email, given)) if "@" in each[1:]]


class Identity(msgspec.Struct, frozen=True, gc=False):
    """All the ways in which one person signs."""

    signatures: list[CommitSignature]  # the latest first; the person goes by its name
    aliases: list[str]  # addresses, handles and full names, in lower case


class Mailmap:
    """Maps the names and addresses in commits to the proper ones.

    Git would read the working tree's `.mailmap`. Reading the snapshot's keeps a commit's result the same anywhere.
    """

    def __init__(self, text: str) -> None:
        self._entries: dict[tuple[str, str], tuple[str, str]] = {}
        for line in text.split("\n"):
            if not line.startswith("#") and (match := _ENTRY.match(line)):
                name, email, commit_name, commit_email = match.groups("")
                name, commit_name = name.strip(), commit_name.strip()
                if match[4] is None:
                    email, commit_email = "", email
                key = (commit_name.lower(), commit_email.lower())
                earlier_name, earlier_email = ("", "") if commit_name else self._entries.get(key, ("", ""))
                self._entries[key] = (name or earlier_name, email or earlier_email)

    def canonical(self, name: str, email: str) -> tuple[str, str]:
        """The proper name, and the proper address in lower case."""
        entry = self._entries.get((name.lower(), email.lower())) or self._entries.get(("", email.lower()))
        proper_name, proper_email = entry or ("", "")
        return proper_name or name, (proper_email or email).lower()


def is_bot(name: str, email: str) -> bool:
    """Whether a name or an address looks like that of a program. This is a heuristic."""
    return bool(_BOT.search(name) or _BOT.search(email))


def join_signatures(signatures: Iterable[CommitSignature], handles: Mapping[str, str]) -> list[Identity]:
    """Groups signatures into people: those that share an address, a handle or a full name, even through others.

    `handles` is the team's own table of addresses and their handles.
    """
    listed = listed_handles(handles)
    ordered = sorted(signatures, key=latest_first)
    aliases = [_aliases(signature, listed) for signature in ordered]
    known = set(chain.from_iterable(aliases))
    for signature, own in zip(ordered, aliases, strict=True):
        # `kit` is the known user `@kit`, unless the address gives another handle. `Kit` is only a first name.
        if (handle := f"@{signature.name}") in known and not any(alias.startswith("@") for alias in own):
            own.append(handle)
    holders = defaultdict(list)
    for place, own in enumerate(aliases):
        for alias in own:
            holders[alias].append(place)
    # A plain flood fill, because importing networkx would add a tenth of a second to every `pr`.
    identities = []
    for own in aliases:
        shared, members = list(own), set[int]()
        for alias in shared:
            for place in holders.pop(alias, ()):
                if place not in members:
                    members.add(place)
                    shared += aliases[place]
        if members:
            identities.append(Identity([ordered[place] for place in sorted(members)], shared))
    return identities


def latest_first(signature: CommitSignature) -> tuple[int, str, str, str]:
    """The sort key that puts first the signature by which a person is named."""
    return -signature.latest, signature.email, signature.name, signature.given_email


def listed_handles(handles: Mapping[str, str]) -> dict[str, str]:
    """The team's table of handles, with each address in lower case and each handle starting with `@`."""
    return {address.lower(): as_handle(handle) for address, handle in handles.items()}


def as_handle(written: str) -> str:
    """A user name with its leading `@`."""
    return written if written.startswith("@") else f"@{written}"


def no_reply_handle(address: str) -> str | None:
    """The handle inside a GitHub or GitLab no-reply address."""
    match = _NO_REPLY.fullmatch(address) if "noreply" in address.lower() else None
    return f"@{match[1] or match[2]}" if match else None


def _aliases(signature: CommitSignature, listed: dict[str, str]) -> list[str]:
    addresses = signature.addresses()
    handles = [listed.get(address) or no_reply_handle(address) for address in addresses]
    name = signature.name.lower()
    names = [] if _COULD_BE_ANYONE.fullmatch(name) or "@" in name else [name]
    names += [" ".join(full.groups()) for full in map(_FULL_NAME_IN_ADDRESS.match, addresses) if full]
    return [*addresses, *(handle.lower() for handle in handles if handle), *names] or [f"<{name}>"]
