"""Takes values out of a parsed manifest. They may be of any type, whatever its schema says."""

from typing import Any

Table = dict[str, Any]


def table(value: Any, *keys: str) -> Table:
    """The table that `keys` lead to, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def strings(value: Any) -> list[str]:
    """The strings of a list, or a lone string as a list."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
