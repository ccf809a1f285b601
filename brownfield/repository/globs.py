"""The one glob matcher: for settings, `.gitignore`, `.gitattributes`, CODEOWNERS and manifests.

Patterns share a tree of their names, so a path is tried only against those that its folders leave possible, and no
pattern can run away. pathspec takes exponential time over `*a*a*a*a*b`, and `fnmatch` knows neither folders, escapes
nor `[[:digit:]]`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache

from brownfield.errors import BrownfieldError
from brownfield.patterns import regex
from brownfield.text import quoted

_BRACKET = r"\[[!^]?+\]?+(?:\[:[a-z]++:\]|\\.|[^\]\\])*+\]"
_TOKEN = regex(rf"\*++|\\.|{_BRACKET}|.", re.DOTALL)
_FIRST_NAME = regex(rf"((?:[^/\[\\]++|{_BRACKET}|\\[^/]|\[.*|\\\Z)*+)\\?/?(.*)", re.DOTALL)
_MEMBER = regex(r"\[:([a-z]++):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
# Whatever follows a bracket or a backslash is left to the name's regular expression.
_WILDCARD = regex(r"[*?]|[\[\\].*", re.DOTALL)
_BRACES = regex(r"\{([^{}]*)\}")
_MOST_ALTERNATIVES = 256
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


class Globs:
    """Patterns for whole paths. Build it once and keep it: it gets quicker as it is used.

    `*`, `?` and `[a-z]` stay within one name, `**` stands for any number of names or none, and a backslash escapes.
    With `brackets=False`, brackets and backslashes are plain text. A malformed pattern matches nothing.
    """

    def __init__(self, patterns: Iterable[str], *, brackets: bool = True) -> None:
        if not brackets:
            patterns = (pattern.replace("\\", "\\\\").replace("[", "\\[") for pattern in patterns)
        self.start = GlobState(frozenset(_GlobNode(list(enumerate(patterns))).with_skips()), {})

    def matches(self, path: str) -> bool:
        """Whether any pattern matches the path."""
        return bool(self.matching(path))

    def matching(self, path: str) -> list[int]:
        """The positions of the patterns that match the path, ascending."""
        return self.along(path)[-1]

    def along(self, path: str) -> list[list[int]]:
        """What `matching` gives for each folder of the path, from the top, and last for the path itself."""
        state = self.start
        return [(state := state.step(name)).matched for name in path.split("/")]


class GlobState:
    """How far the patterns have got after some names of a path. A walk of folders can stop where it `is_dead`."""

    def __init__(self, nodes: "frozenset[_GlobNode]", known: "dict[frozenset[_GlobNode], GlobState]") -> None:
        self.matched = sorted(position for node in nodes for position in node.ended)
        self.is_dead = not nodes
        self._nodes, self._known = nodes, known
        self._next: dict[str, GlobState] = {}

    def step(self, name: str) -> "GlobState":
        """The state after one more name."""
        if self._nodes and name not in self._next:
            reached = [child for node in self._nodes for child in node.children_for(name)]
            self._next[name] = self._entering(reached) if reached else self._otherwise
        return self._next.get(name, self)

    @cached_property
    def _otherwise(self) -> "GlobState":
        """The state after a name that only `**` matches, as most names are."""
        return self._entering([])

    def _entering(self, reached: "list[_GlobNode]") -> "GlobState":
        reached += [node for node in self._nodes if node.repeats]
        nodes = frozenset(each for node in reached for each in node.with_skips())
        if nodes not in self._known:
            self._known[nodes] = GlobState(nodes, self._known)
        return self._known[nodes]


def name_matches(pattern: str, name: str) -> bool:
    """Whether a glob matches one name, which has no folders."""
    found = _compiled(pattern)
    return bool(found and found.fullmatch(name))


def expand_braces(pattern: str) -> list[str]:
    """The globs that `{a,b}` stands for. Gives up on the rest after 256."""
    done: list[str] = []
    pending = [pattern]
    while pending and len(done) + len(pending) <= _MOST_ALTERNATIVES:
        text = pending.pop()
        if braces := _BRACES.search(text):
            pending += [text[: braces.start()] + each + text[braces.end() :] for each in braces[1].split(",")]
        else:
            done.append(text)
    return done


def from_git(pattern: str) -> str:
    """Git's pattern as `Globs` spells it: one without a slash matches at any depth, and `a/**` is not `a` itself."""
    glob = re.sub(r"\*{3,}", "**", pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}")
    return f"{glob}/*" if f"/{glob}".endswith("/**") else glob


def glob_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Tests a path against patterns from the settings, which follow the rules of `.gitignore`."""
    verdict = glob_verdict(patterns)
    return lambda path: bool(verdict(path))


def glob_verdict(patterns: Iterable[str], *, skip_invalid: bool = False) -> Callable[[str], bool | None]:
    """Tests a path against lines of a `.gitignore`. A folder's path ends in a slash.

    The verdict is True where the last matching pattern includes the path, False where it is a `!` pattern, else None.
    A `!` pattern that matches only a folder does not undo one that matches the path itself.
    """
    rules = [rule for line in patterns if (rule := _gitignore_rule(line, skip_invalid))]
    globs = Globs(glob for glob, _, _ in rules)

    def verdict(path: str) -> bool | None:
        *folders, own = globs.along(path)
        if not own and not any(folders):
            return None
        named = {position for position in own if not rules[position][2] and not path.endswith("/")}
        found, by_own_name = None, False
        for position in sorted(named.union(*folders)):
            includes = rules[position][1]
            if includes or position in named or not by_own_name:
                found, by_own_name = includes, position in named
        return found

    return verdict if rules else lambda path: None


def _gitignore_rule(line: str, skip_invalid: bool) -> tuple[str, bool, bool] | None:
    """The glob, whether it includes, and whether it is only for folders. None for a blank line or a comment."""
    pattern = line.rstrip()
    if (len(pattern) - len(pattern.rstrip("\\"))) % 2:
        pattern = line[: len(pattern) + 1]  # an escaped space
    includes, pattern = not pattern.startswith("!"), pattern.removeprefix("!")
    pattern = pattern.removeprefix(".") if pattern.startswith("./") else pattern
    if line.startswith("#") or not pattern.strip("/"):
        return None
    try:
        if not skip_invalid:
            _name_regex(pattern.removesuffix("/"))
    except ValueError as error:
        message = f"The path pattern {quoted(line)} is not valid: {error}."
        raise BrownfieldError(message, "Write it as in .gitignore.") from error
    return from_git(pattern.removesuffix("/")), includes, pattern.endswith("/")


class _GlobNode:
    """What is left of the patterns that share their first names. Most are never reached, so it is sorted on demand."""

    def __init__(self, rests: list[tuple[int, str]], *, repeats: bool = False) -> None:
        self.ended = [position for position, rest in rests if not rest]
        self._rests, self.repeats = rests, repeats
        self._children: dict[str, _GlobNode] = {}

    def with_skips(self) -> "list[_GlobNode]":
        """Itself, and what follows a `**` that matches no name."""
        return [self, self._child("**")] if "**" in self._by_first_name else [self]

    def children_for(self, name: str) -> "Iterator[_GlobNode]":
        """The nodes that follow each glob that matches the name, apart from `**`."""
        if name in self._by_first_name and not _WILDCARD.search(name):
            yield self._child(name)
        for (start, end), globs in self._wildcards.items():
            if start + end <= len(name):
                for glob, plain in globs.get(name[:start] + name[len(name) - end :], ()):
                    # Compiling a glob costs a thousand times what these checks do.
                    if plain in name and (glob[start : len(glob) - end] == "*" or name_matches(glob, name)):
                        yield self._child(glob)

    def _child(self, glob: str) -> "_GlobNode":
        if glob not in self._children:
            self._children[glob] = _GlobNode(self._by_first_name[glob], repeats=glob == "**")
        return self._children[glob]

    @cached_property
    def _by_first_name(self) -> dict[str, list[tuple[int, str]]]:
        groups = defaultdict(list)
        for position, pattern in self._rests:
            if pattern:
                first, rest = _split_first_name(pattern)
                while first == "**" and (following := _split_first_name(rest))[0] == "**":
                    rest = following[1]
                groups[first].append((position, rest))
        return groups

    @cached_property
    def _wildcards(self) -> dict[tuple[int, int], dict[str, list[tuple[str, str]]]]:
        """Each glob with its longest plain part, by the lengths and then the text of its plain start and end."""
        index: dict[tuple[int, int], dict[str, list[tuple[str, str]]]] = {}
        for glob in filter(_WILDCARD.search, self._by_first_name):
            if glob != "**":
                start, *_, end = parts = _WILDCARD.split(glob)
                alike = index.setdefault((len(start), len(end)), {}).setdefault(start + end, [])
                alike.append((glob, max(parts, key=len)))
        return index


def _split_first_name(pattern: str) -> tuple[str, str]:
    first, _, rest = pattern.partition("/")
    if ("[" in first or "\\" in first) and (parts := _FIRST_NAME.match(pattern)):  # a bracket may hold a slash
        return parts[1], parts[2]
    return first, rest


@lru_cache(maxsize=1 << 15)
def _compiled(glob: str) -> re.Pattern[str] | None:
    try:
        return re.compile(_name_regex(glob), re.DOTALL)
    except ValueError:
        return None


def _name_regex(glob: str) -> str:
    """Raises ValueError at a glob that git never matches."""
    stretches = [""]
    for match in _TOKEN.finditer(glob):
        token = match[0]
        if token in ("[", "\\"):
            raise ValueError("it has an open bracket or ends in a backslash")
        if token[0] == "*":
            stretches.append("")
        else:
            stretches[-1] += "." if token == "?" else _bracket(token) if token[0] == "[" else re.escape(token[-1])
    # Between two stars the earliest place is always the best, so no other is tried.
    middle = "".join(f"(?>.*?{stretch})" for stretch in stretches[1:-1])
    return stretches[0] + middle + (f".*{stretches[-1]}" if stretches[1:] else "")


def _bracket(token: str) -> str:
    is_negated, members = token[1] in "!^", ""
    for name, first, last in _MEMBER.findall(token[1 + is_negated : -1]):
        if name and name not in _CLASSES:
            raise ValueError(f"there is no class `{name}`")
        members += _CLASSES[name] if name else f"{re.escape(first)}-{re.escape(max(first, last))}"
    return f"[{'^' * is_negated}{members}]"
