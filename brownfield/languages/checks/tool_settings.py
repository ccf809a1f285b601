"""The table in which a family says which settings narrow a test run, lower a coverage floor or loosen a checker.

A setting is read as text in lower case, `KEYS=VALUE`, with a dot between its keys: `tool.mypy.strict=true`. The words
of a command that come before a flag count as keys: `scripts.test.jest=--bail 1`.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

import msgspec

from brownfield.languages.checks import tables_of
from brownfield.patterns import compiled

Purpose = Literal["runner", "coverage", "checker"]
COMMAND_FILES = r"(?:gnu)?makefile|justfile|(?:package|composer)\.json|.*\.(?:ya?ml|sh|mk|toml)|tox\.ini|jenkinsfile"

_FLAG = (
    r"""(?<![^\s"'\[])(?:--?[A-Za-z][\w.:-]*+|/p:\w++)"""
    r"""(?:[= ](?:\\?"[^"\n]*+"|'[^'\n]*+'|[^\s"'|&;\\-][^\s"']*+))?|\|\| *+\S++"""
)
_TOKEN = (
    r"(?m)(?P<comment>(?<!\S)(?:#|//|^;).*+|(?<!\S)/\*(?=\*?\s)(?s:.*?)(?:\*/|\Z)|<!--(?s:.*?)(?:-->|\Z))"
    r"|^\[++(?P<section>[\w.:\"*, -]++)\]++[ \t\r]*+$|(?P<break>\n[ \t]*+(?:-(?= ))?)"
    rf"|<(?P<tag>[\w.:-]++)|(?P<close></[\w.:-]++>|/>|[)\]}}])|(?P<open>[(\[{{])|(?P<body>>)|(?P<flag>{_FLAG})"
    r"""|(?P<word>"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|(?:[^\s"'(){}\[\]<>=:,;/\\+]|/(?!>)|:(?=[\w:]))++)"""
    r"(?P<assigned>[ \t]*+(?:\+?=>?|:)|(?=[ \t]*+[({]))?"
)


class Tool(msgspec.Struct, frozen=True):
    """One tool in a family's `TOOLS`. Its patterns are searched for in each setting."""

    purpose: Purpose
    files: str  # a pattern for their whole names, in lower case
    gained: str = ""  # settings that weaken it when they come
    lost: str = ""  # those that weaken it when they go
    floor: str = ""  # those whose number must not fall
    scope: str = ""  # those that list what it covers
    command: str = ""  # the program, where the settings are its flags; only a command that was there before counts


class Setting(NamedTuple):
    """One value in a file of settings."""

    keys: str
    value: str
    line: int  # counted from 0

    def __str__(self) -> str:
        return f"{self.keys}={self.value}"


@cache
def tools_set_by(name: str) -> list[Tool]:
    """The tools whose settings a file of this name may hold."""
    return [tool for tools in tables_of("tools") for tool in tools if compiled(tool.files).fullmatch(name.lower())]


def settings_in(text: str) -> Iterator[Setting]:
    """The values in TOML, INI, JSON, YAML, XML, a script of settings or a list of commands.

    One reader serves them all because all nest by indentation as people write them, and it works on part of a file.
    """
    section, line, counted, indent = "", 0, 0, 0
    parents: list[tuple[int, list[str]]] = []  # the less indented lines above, each with the keys that it left open
    keys, words = [""], list[str]()  # the line's key at each depth of brackets, and its bare words
    for token in compiled(_TOKEN).finditer(text.lower()):
        line, counted = line + token.string.count("\n", counted, token.start()), token.start()
        word, path = (
            _unquoted(token["word"] or ""),
            [section, *(key for _, held in parents[:20] for key in held), *keys[:20]],
        )
        if token["section"]:
            section, parents = token["section"], []
        elif token["break"]:
            is_continued = token.string.endswith(("\\", "\\\r"), 0, token.start())
            parents += [(indent, keys + words * is_continued)] if any(keys) or is_continued else []
            indent, keys, words = len(token["break"]) - 1, [""], []
            while parents and parents[-1][0] >= indent and not token.string.startswith(("\n", "\r"), token.end()):
                parents.pop()
        elif token["tag"] or token["open"]:
            keys += [token["tag"], ""] if token["tag"] else [""]
        elif token["close"]:
            keys = keys[: -2 if token["close"].endswith(">") else -1] or [""]
        elif token["body"] or token["assigned"] is not None:
            keys[-1] = word
        elif token["flag"]:
            yield Setting(_joined(path + words), _unquoted_flag(token["flag"]), line)
        elif " " in word or word.startswith("-"):
            yield from _command(word, path, line)
        elif word:
            yield Setting(_joined(path + words[:1] * (keys == [""])), word, line)
            words = [*words[:20], word]


def _command(text: str, path: list[str], line: int) -> Iterator[Setting]:
    words: list[str] = []
    for part in compiled(rf"({_FLAG})|\S++").finditer(text):
        yield Setting(_joined(path + words), _unquoted_flag(part[0]), line)
        words += [] if part[1] or len(words) > 20 else [part[0]]


def _joined(keys: list[str]) -> str:
    return ".".join(filter(None, keys))


def _unquoted(word: str) -> str:
    return word[1:-1] if word.startswith(("'", '"')) else word


def _unquoted_flag(flag: str) -> str:
    return re.sub(r"""\\?["']""", "", flag).replace("=", " ", 1)
