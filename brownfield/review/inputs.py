"""Reads what the user tells `pr` about reviewers: `--author`, `--expertise` and `--workload`."""

import json
import os
from typing import Annotated, Any, TypeVar

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.text import decode

_Value = TypeVar("_Value")
_MOST_BYTES = 16 * 1024 * 1024
_Reviewer = Annotated[str, msgspec.Meta(pattern=r"[^\s@]")]
_OpenReviews = Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]


class Inputs(msgspec.Struct, frozen=True):
    """What the user knows about reviewers, and git does not."""

    author: str | None = None
    expertise: dict[str, list[str]] = {}  # reviewers by path pattern
    workload: dict[str, int] = {}  # open reviews by reviewer


def read_inputs(directory: str, *, author: str | None, expertise: str | None, workload: str | None) -> Inputs:
    """Reads and validates the options. `expertise` and `workload` name JSON files in `directory`."""
    experts: dict[str, list[str]] = {}
    loads: dict[str, int] = {}
    if expertise is not None:
        experts = _read(directory, expertise, dict[str, list[_Reviewer]], '{"src/auth/**": ["@reviewer"]}')
    if workload is not None:
        loads = _read(directory, workload, dict[_Reviewer, _OpenReviews], '{"@reviewer": 3}')
    return Inputs((author or "").strip() or None, experts, loads)


def _read(directory: str, name: str, shape: type[_Value], example: str) -> _Value:
    hint = f"Give a JSON file like {example}."
    try:
        with open(os.path.join(directory, name), "rb") as file:
            data = file.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise ValueError(f"it is over {_MOST_BYTES >> 20} MiB")
        return msgspec.convert(json.loads(decode(data), object_pairs_hook=_without_repeats), shape, strict=False)
    except OSError as error:
        raise BrownfieldError(f"Cannot read {name}: {error.strerror}.", hint) from error
    except json.JSONDecodeError as error:
        raise BrownfieldError(f"{name} is not valid JSON: {error}.", hint) from error
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise BrownfieldError(f"Cannot use {name}: {error}.", hint) from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key.strip() in table:
            raise ValueError(f"it gives `{key}` twice")
        table[key.strip()] = value
    return table
