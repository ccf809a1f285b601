"""Optional settings, from `brownfield.toml` or `[tool.brownfield]` in `pyproject.toml`."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Annotated, Any, Literal, get_args

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.patterns import regex
from brownfield.text import decode, parse_toml

# A user, a team or group, or one of GitLab's roles.
HANDLE = regex(r"@{0,2}\w[\w./-]*")

OWN_FILE, SHARED_FILE = SETTINGS_FILES = ("brownfield.toml", "pyproject.toml")
_NAMED_AS_A_KEY = regex(r"""brownfield["']?[ \t]*(?:[.\]]|=[ \t]*\{)""", re.IGNORECASE)

Dialect = Literal["github", "gitlab"]
RuleLevel = Literal["off", "low", "medium", "high"]
Patterns = str | tuple[str, ...]  # one pattern, or several that name one set of files
_EdgeKind = Literal["import", "dynamic", "type", "reference", "via", "convention"]
_Lines = Annotated[int, msgspec.Meta(ge=1)]


class Section(msgspec.Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """A table of settings."""


class ReviewSettings(Section, frozen=True):
    """The `[review]` table: a team's own thresholds and reviewers."""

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


class DeclaredEdges(Section, frozen=True):
    """An entry of `edges`: each file that matches one pattern depends on each that matches the other."""

    source: str = msgspec.field(name="from")
    target: str = msgspec.field(name="to")


class Boundary(Section, frozen=True):
    """An entry of `[[boundaries]]`: one rule about which files may use which."""

    layers: tuple[Patterns, ...] = ()  # from the top; none may use one before it
    source: Patterns = msgspec.field(default=(), name="from")
    forbid: Patterns = ()
    independent: tuple[Patterns, ...] = ()
    inside: Patterns = ()
    public: Patterns | None = None
    reason: str = ""
    allow: tuple[DeclaredEdges, ...] = ()  # dependencies that it passes over
    indirect: bool | None = None  # whether a chain breaks it; by default only for layers
    kinds: Annotated[tuple[_EdgeKind, ...], msgspec.Meta(min_length=1)] | None = None

    def __post_init__(self) -> None:
        forms = [self.layers, self.source or self.forbid, self.independent, self.inside or self.public is not None]
        if sum(map(bool, forms)) != 1:
            raise ValueError(
                "a boundary takes one of `layers`, `from` with `forbid`, `independent`, or `inside` with `public`"
            )
        if bool(self.source) != bool(self.forbid):
            raise ValueError("`from` and `forbid` go together")
        if bool(self.inside) != (self.public is not None):
            raise ValueError("`inside` and `public` go together")
        if len(self.layers) == 1:
            raise ValueError("`layers` needs two layers or more")
        if self.inside and self.indirect:
            raise ValueError("`indirect` does not go with `inside`")


class RuleSetting(Section, frozen=True):
    """An entry of `[rules]`: the level of one rule of the verdict, and the paths that are exempt from it."""

    level: RuleLevel | None = None
    exempt: tuple[str, ...] = ()


class Settings(Section, frozen=True):
    """Everything that a repository can set. Paths are patterns, as in `.gitignore`."""

    exclude: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    run_all_tests: tuple[str, ...] = ()
    source_roots: tuple[str, ...] = ()
    public_contracts: tuple[str, ...] = ()
    entry_points: tuple[str, ...] = ()
    edges: tuple[DeclaredEdges, ...] = ()
    sensitive_paths: tuple[str, ...] = ()
    coverage: tuple[str, ...] = ()
    bug_fix_pattern: str | None = None
    boundaries: tuple[Boundary, ...] = ()
    review: ReviewSettings = ReviewSettings()
    rules: dict[str, RuleLevel | RuleSetting] = {}

    def __post_init__(self) -> None:
        require_regex("bug-fix-pattern", self.bug_fix_pattern or "")


def load_settings(read: Callable[[str], bytes | None]) -> Settings:
    """The settings of both files together. Nothing is dropped: a key that is unknown, or set twice over, is an error.

    `read` gives the bytes of a file at the repository's root, or None where there is none.
    """
    combined: dict[str, Any] = {}
    places: list[str] = []
    for place, table in _tables(read):
        _validate(place, table)
        if table:
            places.append(place)
            combined = _merged(combined, table, " and in ".join(places))
    return _validate(" and ".join(places), combined)


def require_regex(key: str, pattern: str) -> None:
    """Raises ValueError, naming the setting `key`, unless `pattern` is a regular expression."""
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"`{key}` is not a regular expression: {error}") from error


def suggestion(written: str, known: Collection[str], plural: str) -> str:
    """The hint for a name that is not known: the nearest that is, or else all of them."""
    from difflib import get_close_matches

    close = get_close_matches(written.lower(), known, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"The {plural} are: {', '.join(known)}."


def _tables(read: Callable[[str], bytes | None]) -> Iterator[tuple[str, Any]]:
    """Each table that may hold settings, after the name of its place."""
    if own := read(OWN_FILE):
        document = _parse(OWN_FILE, decode(own))
        tools = document.get("tool")
        if isinstance(tools, dict) and list(tools) == ["brownfield"]:
            yield f"[tool.brownfield] of {OWN_FILE}", document.pop("tool")["brownfield"]
        yield OWN_FILE, document
    shared = decode(read(SHARED_FILE) or b"")
    # A file that does not name Brownfield as a key may be broken without stopping it.
    if _NAMED_AS_A_KEY.search(shared):
        document = _parse(SHARED_FILE, shared)
        for prefix, table in (("tool.", document.get("tool")), ("tools.", document.get("tools")), ("", document)):
            for key in table if isinstance(table, dict) else ():
                if prefix + key == "tool.brownfield":
                    yield SHARED_FILE, document["tool"][key]
                elif key.lower() == "brownfield":
                    message = f"{SHARED_FILE} has settings under `{prefix}{key}`, where they are not read."
                    raise BrownfieldError(message, "Name the table `[tool.brownfield]`.")


def _parse(name: str, text: str) -> dict[str, Any]:
    try:
        return parse_toml(text)
    except ValueError as error:
        raise BrownfieldError(f"{name} is not valid TOML: {error}", f"Correct {name}.") from error


def _merged(first: dict[str, Any], second: dict[str, Any], places: str) -> dict[str, Any]:
    merged = dict(first)
    for key, value in second.items():
        if isinstance(value, dict) and isinstance(first.get(key), dict):
            value = _merged(first[key], value, places)
        elif first.get(key, value) != value:
            raise BrownfieldError(f"`{key}` has different values in {places}.", "Set it in one place.")
        merged[key] = value
    return merged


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
            raise BrownfieldError(f"{name} has an unknown setting, `{key}`.", suggestion(key, known, "settings"))
        if isinstance(known[key], type) and issubclass(known[key], Section):
            _reject_unknown_keys(name, value, known[key])
        elif key == "boundaries" and isinstance(value, list):
            for boundary in value:
                _reject_unknown_keys(name, boundary, Boundary)
        elif key == "rules" and isinstance(value, dict):
            for rule, setting in value.items():
                _reject_malformed_rule(name, rule, setting)


def _reject_malformed_rule(name: str, rule: str, setting: Any) -> None:
    _reject_unknown_keys(name, setting, RuleSetting)
    level = setting.get("level", "off") if isinstance(setting, dict) else setting
    if level not in get_args(RuleLevel):
        hint = suggestion(str(level), get_args(RuleLevel), "levels")
        raise BrownfieldError(f"{name} gives the rule `{rule}` an unknown level, `{level}`.", hint)
