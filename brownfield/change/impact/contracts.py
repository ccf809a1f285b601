"""The public names that a contract loses, and those whose signature changes."""

from collections import defaultdict

import msgspec

from brownfield.change.reading.files import ChangedFile
from brownfield.languages.facts import Declaration
from brownfield.mapping.sides import Side
from brownfield.store.files import file_at


class ContractChange(msgspec.Struct, frozen=True):
    """The public names that one file loses, and those whose signature it alters."""

    path: str
    lost: list[str]
    altered: list[str]


def contract_changes(files: list[ChangedFile], *, base: Side, head: Side) -> list[ContractChange]:
    """Compares the public names of each changed file that was a public contract at the base."""
    changes = []
    for file in files:
        row = file_at(base.database, file.diff.old_path)
        if row and row.contract and file.diff.status != "copied":
            old, new = _public_names(base, row.path), _public_names(head, file.path)
            lost = sorted({name for scope, name in old.keys() - new.keys()})
            altered = sorted({key[1] for key in old.keys() & new.keys() if _differs(old[key], new[key])})
            if lost or altered:
                changes.append(ContractChange(file.path, lost, altered))
    return changes


def _public_names(side: Side, path: str) -> dict[tuple[str | None, str], list[Declaration]]:
    names = defaultdict(list)
    for declaration in side.linker.project.declarations(path):
        if declaration.public:
            names[declaration.scope, declaration.qualified_name].append(declaration)
    return names


def _differs(old: list[Declaration], new: list[Declaration]) -> bool:
    """A new overload breaks nobody, and a re-export's signature is kept with the file that defines it."""
    if any(declaration.origin for declaration in old + new):
        return False
    return not {declaration.signature for declaration in old} <= {declaration.signature for declaration in new}
