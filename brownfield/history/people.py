"""Who an author is: `.mailmap`, as gitmailmap(5) defines it, and bots."""

import re

_ENTRY = re.compile(r"([^<]*)<([^>]+)>(?:([^<]*)<([^>]*)>)?")
_BOT = re.compile(
    r"\[bot\]|(?:^|[-_. +])(?:bot|robot)(?:$|[-_. @])|^(?:dependabot|renovate|greenkeeper|github[- ]actions?"
    r"|pre-commit-ci|semantic-release|copybara|weblate|imgbot|pyup|bors)\b"
    r"|^(?:actions?@github\.com|noreply@anthropic\.com|cursoragent@cursor\.com)$|\+copilot@users",
    re.IGNORECASE,
)


class Mailmap:
    """Git reads the working tree's copy. Reading the snapshot's ourselves keeps a commit's result the same anywhere."""

    def __init__(self, text: str) -> None:
        self._entries: dict[tuple[str, str], tuple[str, str]] = {}
        for line in text.split("\n"):
            if not line.startswith("#") and (match := _ENTRY.match(line)):
                name, email, commit_name, commit_email = match.groups("")
                name, commit_name = name.strip(), commit_name.strip()
                if match[4] is None:
                    email, commit_email = "", email
                key = (commit_name.lower(), commit_email.lower())
                earlier_name, earlier_email = ("", "") if commit_name else self._entries.get(key, ("", ""))
                self._entries[key] = (name or earlier_name, email or earlier_email)

    def canonical(self, name: str, email: str) -> tuple[str, str]:
        entry = self._entries.get((name.lower(), email.lower())) or self._entries.get(("", email.lower()))
        proper_name, proper_email = entry or ("", "")
        return proper_name or name, (proper_email or email).lower()


def is_bot(name: str, email: str) -> bool:
    return bool(_BOT.search(name) or _BOT.search(email))
