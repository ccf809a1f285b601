"""Whom the team has named for the changed paths: in CODEOWNERS, as required reviewers, or as experts."""

from collections import defaultdict
from typing import Literal

import msgspec

from brownfield.repository.codeowners import Codeowners
from brownfield.repository.globs import glob_matcher
from brownfield.text import count, listing, quoted

_UNOWNED_FILES_NAMED = 5


class Claim(msgspec.Struct, frozen=True):
    """One rule's list of people for some of the changed paths."""

    kind: Literal["required", "owner", "expert"]
    names: tuple[str, ...]
    paths: list[str]
    seats: int  # how many of them must review


def owner_claims(codeowners: Codeowners, paths: list[str]) -> tuple[list[Claim], list[str]]:
    """The claims that CODEOWNERS makes on `paths`, and warnings of invalid lines and unowned files."""
    if codeowners.path is None:
        return [], ["There is no CODEOWNERS file at the base, so no owners are known."]
    if codeowners.is_too_large:
        return [], [f"{quoted(codeowners.path)} is not loaded: it must be under 3 MB."]
    owned: dict[tuple[tuple[str, ...], int], list[str]] = defaultdict(list)
    unowned = []
    for path in paths:
        rules = codeowners.ownership(path)
        unowned += [] if rules else [path]
        for rule in rules:
            owned[rule.owners, rule.approvals].append(path)
    claims = [Claim("owner", names, matched, seats) for (names, seats), matched in owned.items()]
    return claims, _skipped_lines(codeowners) + _unowned(codeowners, unowned)


def required_claims(reviewers: dict[str, tuple[str, ...]], paths: list[str]) -> list[Claim]:
    """The claims of the `required-reviewers` patterns that match any of `paths`. Each needs one review."""
    found = ((names, list(filter(glob_matcher([pattern]), paths))) for pattern, names in reviewers.items())
    return [Claim("required", names, matched, 1) for names, matched in found if matched]


def expert_claims(experts: dict[str, list[str]], paths: list[str]) -> list[Claim]:
    """The claims of listed experts, which raise their rank but need no review."""
    claims = required_claims({pattern: tuple(names) for pattern, names in experts.items() if names}, paths)
    return [msgspec.structs.replace(claim, kind="expert", seats=0) for claim in claims]


def _skipped_lines(codeowners: Codeowners) -> list[str]:
    lines = [str(line) for line in codeowners.invalid_lines]
    what = f"{quoted(codeowners.path or '')} has {count(len(lines), 'invalid line')}"
    return [f"{what}, skipped as its host skips them: {listing(lines)}."] if lines else []


def _unowned(codeowners: Codeowners, paths: list[str]) -> list[str]:
    warnings = []
    for path in paths[:_UNOWNED_FILES_NAMED]:
        owners = [quoted(owner) for owner in codeowners.nearest_owners(path)]
        nearest = f"; the nearest {'is' if len(owners) == 1 else 'are'} {listing(owners)}" if owners else ""
        warnings.append(f"{quoted(path)} has no code owner{nearest}.")
    if rest := paths[_UNOWNED_FILES_NAMED:]:
        warnings.append(f"{count(len(rest), 'more file has', 'more files have')} no code owner.")
    return warnings
