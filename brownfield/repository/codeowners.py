"""Who owns a path, by GitHub's or GitLab's rules for CODEOWNERS."""

import re
from collections.abc import Iterator

import msgspec

from brownfield.patterns import regex
from brownfield.repository.globs import Globs
from brownfield.repository.paths import ancestors
from brownfield.repository.snapshot import Snapshot
from brownfield.settings import Dialect
from brownfield.text import decode

_PLACES: dict[Dialect, tuple[str, ...]] = {
    "github": (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"),
    "gitlab": ("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"),
}
_MOST_BYTES = 3 * 1024 * 1024  # GitHub's own limit
_LONGEST_PATTERN = 4096

_EMAIL = r"[\w.+%'-]++@[\w-]++(?:\.[\w-]++)++"
_GITHUB_OWNERS = regex(rf"(?:(?:@[\w-]++(?:/[\w.-]++|\[bot\])?|{_EMAIL})(?:\s++|$))*+")
_GITLAB_OWNER = regex(rf"(?<![\w@.+%'-])(?:{_EMAIL}|@@?\w[\w./-]*(?<![./]))")
_HEADING = regex(r"(\^?)\[([^\]]+)\]+(?:\[([^\]]*)\])?(?:\s(.*))?")
_ESCAPED_PATTERN = regex(r"(?:\\.?|[^\s\\])++")
_ESCAPE = regex(r"\\(.?)")
_ESCAPE_OR_BRACKET = regex(r"\\(.?)|\[")


class CodeownersFile(msgspec.Struct, frozen=True):
    """A repository's CODEOWNERS file, not yet parsed."""

    path: str | None = None  # None where the repository has none
    dialect: Dialect = "github"
    text: str | None = ""  # None where it is too large to count


class Ownership(msgspec.Struct, frozen=True):
    """The rule that decides a path in one section. GitHub's file is a single section."""

    owners: tuple[str, ...]
    line: int
    section: str
    approvals: int  # 0 in an optional section


class _OwnerRule(msgspec.Struct, frozen=True, gc=False):
    line: int
    owners: str
    matches_file: bool
    matches_folder: bool
    section: str = ""
    excludes: bool = False


def find_codeowners(snapshot: Snapshot, dialect: Dialect | None) -> CodeownersFile:
    """The first file in the places that the vendor reads. Without a `dialect`, either vendor's."""
    places = _PLACES[dialect] if dialect else _PLACES["github"] + _PLACES["gitlab"]
    for path in places:
        if (data := snapshot.read(path)) is not None:
            text = decode(data) if len(data) < _MOST_BYTES else None
            return CodeownersFile(path, dialect or _dialect_of(path, text or "", snapshot), text)
    return CodeownersFile()


class Codeowners:
    """The parsed rules of a CODEOWNERS file."""

    def __init__(self, file: CodeownersFile) -> None:
        self.path = file.path
        self.is_too_large = file.text is None
        self.invalid_lines: list[int] = []
        self._is_gitlab = file.dialect == "gitlab"
        self._sections = {"": ("", 1)}  # by lower-case name: as first written, and its approvals
        lines = _lines(file.text or "")
        self._rules = list(self._gitlab_rules(lines) if self._is_gitlab else self._github_rules(lines))
        self._globs = Globs(glob for glob, _ in self._rules)

    def ownership(self, path: str) -> list[Ownership]:
        """The deciding rule of each section. Empty where nobody owns the path."""
        if not self._rules:
            return []
        *folders, own = ([self._rules[position][1] for position in each] for each in self._globs.along(path))
        rules = [rule for matched in folders for rule in matched if rule.matches_folder]
        rules += [rule for rule in own if rule.matches_file]
        last = {rule.section: rule for rule in sorted(rules, key=lambda rule: (rule.excludes, rule.line))}
        return [
            Ownership(owners, rule.line, *self._sections[section])
            for section, rule in last.items()
            if (owners := self._owners_in(rule))
        ]

    def owners(self, path: str) -> list[str]:
        """The path's owners in all sections, each once."""
        return list(dict.fromkeys(owner for rule in self.ownership(path) for owner in rule.owners))

    def nearest_owners(self, path: str) -> tuple[str, ...]:
        """For a path that nobody owns: the owners of the broadest rule in the closest folder that has one."""
        for folder in ancestors(path):
            start = f"{folder}/" if folder else ""
            rules = [(glob.count("/"), -rule.line, rule) for glob, rule in self._rules if glob.startswith(start)]
            if owners := next(filter(None, (self._owners_in(rule) for *_, rule in sorted(rules))), None):
                return owners
        return ()

    def _owners_in(self, rule: _OwnerRule) -> tuple[str, ...]:
        return tuple(_GITLAB_OWNER.findall(rule.owners) if self._is_gitlab else rule.owners.split())

    def _github_rules(self, lines: Iterator[tuple[int, str, str]]) -> Iterator[tuple[str, _OwnerRule]]:
        for number, pattern, rest in lines:
            owners = rest.partition("#")[0]
            if pattern.startswith(("!", "\\#")) or not _GITHUB_OWNERS.fullmatch(owners) or _is_too_long(pattern):
                self.invalid_lines.append(number)
                continue
            is_folder = pattern.endswith("/")
            glob = pattern.strip("/") if "/" in pattern[:-1] else f"**/{pattern.rstrip('/')}"
            if "\\" in glob or "[" in glob:
                glob = _ESCAPE_OR_BRACKET.sub(_literal, glob)
            if glob.endswith("/**") or glob == "**":
                glob += "/*"
            if pattern != "/":
                # Unlike in .gitignore, `docs/*` stops at the files directly inside.
                yield glob, _OwnerRule(number, owners, not is_folder, is_folder or not f"/{glob}".endswith("/*"))

    def _gitlab_rules(self, lines: Iterator[tuple[int, str, str]]) -> Iterator[tuple[str, _OwnerRule]]:
        section = default_owners = ""
        for number, pattern, rest in lines:
            if pattern.startswith(("[", "^[")) and (heading := _HEADING.fullmatch(f"{pattern} {rest}")):
                section, default_owners = self._open_section(heading), heading[4] or ""
            elif pattern.startswith(("[", "^[")) or _is_too_long(pattern):
                self.invalid_lines.append(number)
            else:
                excludes, glob = pattern.startswith("!"), _ESCAPE.sub(_literal, pattern.removeprefix("!"))
                glob = glob[1:] if glob.startswith("/") else f"**/{glob}"
                if glob.endswith("/") or not glob:
                    glob += "**/*"
                elif glob.endswith("**"):
                    glob = glob[:-1]  # to Ruby's fnmatch, only `**/` crosses folders
                yield (
                    glob,
                    _OwnerRule(number, "" if excludes else rest or default_owners, True, False, section, excludes),
                )

    def _open_section(self, heading: re.Match[str]) -> str:
        optional, name, number, _ = (part.strip() for part in heading.groups(""))
        approvals = 0 if optional else max(1, int(number)) if number.isdecimal() and len(number) < 9 else 1
        first_name, earlier = self._sections.get(name.lower(), (name, 0))
        self._sections[name.lower()] = (first_name, max(earlier, approvals))
        return name.lower()


def _dialect_of(path: str, text: str, snapshot: Snapshot) -> Dialect:
    """Both vendors read the root and `docs/`, so there the file and its repository have to tell."""
    if path not in _PLACES["gitlab"]:
        return "github"
    if path not in _PLACES["github"]:
        return "gitlab"
    lines = _lines(text if "[" in text else "")
    if headings := {first for _, first, rest in lines if _HEADING.fullmatch(f"{first} {rest}")}:
        # To GitHub, `[id] @owner` is a rule for a folder of that name.
        headings -= {name for each in snapshot.blobs if "[" in each for name in each.split("/")}
    only_gitlab = ".gitlab-ci.yml" in snapshot.blobs and not any(each.startswith(".github/") for each in snapshot.blobs)
    return "gitlab" if headings or only_gitlab else "github"


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    """The number, the pattern and the rest of each line that is not blank or a comment."""
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), start=1):
        if (words := line.split(None, 1)) and words[0][0] != "#":
            if "\\" in words[0] and (escaped := _ESCAPED_PATTERN.search(line)):
                words = [escaped[0], line[escaped.end() :]]
            yield number, words[0], words[1].strip() if len(words) > 1 else ""


def _is_too_long(pattern: str) -> bool:
    return len(pattern) > _LONGEST_PATTERN


def _literal(match: re.Match[str]) -> str:
    """A character as plain text in a glob, escaped only where it must be."""
    character = match[0][-1]
    return f"\\{character}" if character in "*?[]\\" else character
