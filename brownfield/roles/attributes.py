"""The files that a repository declares generated or vendored: in `.gitattributes`, or in a tool's own records."""

import codecs
import re
from collections.abc import Callable, Iterable

import msgspec

from brownfield.languages.file_types import LANGUAGES, language_of
from brownfield.patterns import regex
from brownfield.repository.globs import Globs, from_git
from brownfield.repository.paths import join, parent
from brownfield.repository.snapshot import Snapshot
from brownfield.text import decode

_LINE = regex(r'\s*+(?:"(?!!)([^"]*+)"|([^\s#!"]\S*+))\s(.*)')  # git passes over a pattern that starts with `!`
_GENERATORS_LIST = ".openapi-generator/FILES"
_ATTRIBUTE = regex(r"([-!]?)linguist-(generated|vendored)(?:=(\S*))?")

# To call all files of a language vendored only keeps them out of GitHub's language bar. Laravel's skeleton long did.
_WHOLE_EXTENSION = regex(r"(?:\*\*/)?\*\.\w+")


class AttributeRule(msgspec.Struct, frozen=True):
    """One attribute on one line of a `.gitattributes` file."""

    prefix: str  # the folder of its .gitattributes, with a closing slash unless it is the root
    pattern: str
    role: str
    value: bool | None  # None hands the path back to the classifier


def attribute_lookup(rules: Iterable[AttributeRule], role: str) -> Callable[[str], bool | None]:
    """Gives a path the value of the last rule about a role that matches it.

    Unlike in .gitignore, a pattern that matches a folder says nothing of the files in it.
    """
    kept = [rule for rule in rules if rule.role == role and rule.pattern and not rule.pattern.endswith("/")]
    globs = Globs(re.sub(r"[*?\[\\]", r"\\\g<0>", rule.prefix) + from_git(rule.pattern) for rule in kept)

    def value(path: str) -> bool | None:
        positions = globs.matching(path) if kept else []
        return kept[positions[-1]].value if positions else None

    return value


def linguist_rules(snapshot: Snapshot) -> tuple[AttributeRule, ...]:
    """The snapshot's rules in git's order, in which a later rule overrides an earlier one."""
    files = [path for path in snapshot.blobs if path.endswith("/.gitattributes") or path == ".gitattributes"]
    rules = []
    for path in sorted(files, key=lambda path: (path.count("/"), path)):
        for line in decode(snapshot.read(path) or b"").split("\n"):
            if "linguist-" in line and (parts := _LINE.match(line)):
                for match in filter(None, map(_ATTRIBUTE.fullmatch, parts[3].split())):
                    value = None if match[1] == "!" else not match[1] and match[3] != "false"
                    prefix = path.removesuffix(".gitattributes")
                    if value and match[2] == "vendored" and _is_a_whole_language(prefix + (parts[2] or "")):
                        continue
                    rules.append(AttributeRule(prefix, parts[2] or _unquoted(parts[1]), match[2], value))
    return tuple(rules)


def installed_as_vendored(snapshot: Snapshot) -> tuple[AttributeRule, ...]:
    """Rules for the packages that a package manager put into the repository."""
    finders = filter(None, (record.installed_packages for record in LANGUAGES.values()))
    return tuple(AttributeRule(f"{folder}/", "**", "vendored", True) for find in finders for folder in find(snapshot))


def listed_as_generated(snapshot: Snapshot) -> tuple[str, ...]:
    """The files that OpenAPI Generator says it wrote, in the list that it leaves beside them. Some have no header."""
    lists = (path for path in snapshot.blobs if path.endswith(_GENERATORS_LIST))
    names = ((path, line.strip()) for path in lists for line in decode(snapshot.read(path) or b"").split("\n"))
    listed = {join(parent(parent(path)), name.replace("\\", "/")) for path, name in names if name}
    return tuple(sorted(path for path in listed if language_of(path)))


def _is_a_whole_language(pattern: str) -> bool:
    return bool(_WHOLE_EXTENSION.fullmatch(pattern) and language_of(pattern))


def _unquoted(pattern: str) -> str:
    """Between quotes, a name is escaped as in C."""
    try:
        return decode(codecs.decode(pattern.encode(), "unicode_escape").encode("latin-1"))
    except ValueError:
        return ""
