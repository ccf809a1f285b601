"""Optional settings, from `brownfield.toml` or `[tool.brownfield]` in `pyproject.toml`."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.text import decode, parse_toml

# A user, a team or group, or one of GitLab's roles.
HANDLE = re.compile(r"@{0,2}\w[\w./-]*")

Dialect = Literal["github", "gitlab"]
_Lines = Annotated[int, msgspec.Meta(ge=1)]


class Section(msgspec.Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """A table of settings."""


class ReviewSettings(Section, frozen=True):
    high_risk_paths: tuple[str, ...] = ()
    medium_risk_paths: tuple[str, ...] = ()
    high_risk_file_lines: _Lines | None = None
    medium_risk_file_lines: _Lines | None = None
    high_risk_patterns: tuple[str, ...] = ()
    medium_risk_patterns: tuple[str, ...] = ()
    triage_lines: _Lines = 1000
    required_reviewers: dict[str, Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]] = {}  # by path pattern
    handles: dict[str, str] = {}  # by e-mail address
    codeowners: Dialect | None = None

    def __post_init__(self) -> None:
        for level, patterns in (("high", self.high_risk_patterns), ("medium", self.medium_risk_patterns)):
            for pattern in patterns:
                require_regex(f"{level}-risk-patterns", pattern)
        for address, handle in self.handles.items():
            if "@" not in address[1:] or not HANDLE.fullmatch(handle):
                raise ValueError(f'`handles` takes "address" = "@handle", not "{address}" = "{handle}"')


class Settings(Section, frozen=True):
    exclude: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    source_roots: tuple[str, ...] = ()
    public_contracts: tuple[str, ...] = ()
    sensitive_paths: tuple[str, ...] = ()
    coverage: tuple[str, ...] = ()
    bug_fix_pattern: str | None = None
    review: ReviewSettings = ReviewSettings()

    def __post_init__(self) -> None:
        require_regex("bug-fix-pattern", self.bug_fix_pattern or "")


def load_settings(read: Callable[[str], bytes | None]) -> Settings:
    """`read` gives the bytes of a file at the repository's root, or None where there is none."""
    if (own := read("brownfield.toml")) is not None:
        table = _parse("brownfield.toml", own)
        return _validate("brownfield.toml", _tool_table(table) or table)
    if (shared := read("pyproject.toml")) and b"brownfield" in shared:
        return _validate("pyproject.toml", _tool_table(_parse("pyproject.toml", shared)))
    return Settings()


def require_regex(key: str, pattern: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"`{key}` is not a regular expression: {error}") from error


def _parse(name: str, data: bytes) -> dict[str, Any]:
    try:
        return parse_toml(decode(data))
    except ValueError as error:
        raise BrownfieldError(f"{name} is not valid TOML: {error}", f"Correct {name}.") from error


def _tool_table(document: dict[str, Any]) -> Any:
    tools = document.get("tool")
    return tools.get("brownfield", {}) if isinstance(tools, dict) else {}


def _validate(name: str, table: Any) -> Settings:
    _reject_unknown_keys(name, table, Settings)
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", "`")
        raise BrownfieldError(f"{name}: {cause}", "See docs/settings.md for the form of each setting.") from error


def _reject_unknown_keys(name: str, table: Any, section: type[Section]) -> None:
    if not isinstance(table, dict):
        return
    known = {field.encode_name: field.type for field in msgspec.structs.fields(section)}
    for key, value in table.items():
        if key not in known:
            from difflib import get_close_matches

            close = get_close_matches(key.lower(), known, n=1)
            hint = f"Did you mean `{close[0]}`?" if close else f"The settings are: {', '.join(known)}."
            raise BrownfieldError(f"{name} has an unknown setting, `{key}`.", hint)
        if isinstance(known[key], type) and issubclass(known[key], Section):
            _reject_unknown_keys(name, value, known[key])
