"""Whether a file is a public contract, and why."""

from brownfield.text import quoted

_FOLDERS_THAT_MAKE_A_CONTRACT = 3
_BY_FOLDERS = "other top-level folders"


def contract_reason(*, declared: bool, published: str | None, other_module: str | None, other_areas: int) -> str | None:
    """Why a file is a public contract, as a phrase that follows "It is"; None where it is not one.

    `other_module` is another module that uses the file, where there is any.
    """
    if published:
        return published
    if declared:
        return "listed under `public-contracts` in the settings"
    if other_module is not None:
        return f"used from another module, {quoted(other_module) if other_module else 'the one at the root'}"
    if other_areas >= _FOLDERS_THAT_MAKE_A_CONTRACT:
        return f"used from {other_areas} {_BY_FOLDERS}"
    return None


def has_only_local_users(reason: str) -> bool:
    """Whether a file is a contract only for being used widely in its own module, where all its users can be checked."""
    return reason.endswith(_BY_FOLDERS)
