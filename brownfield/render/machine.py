"""JSON, for programs."""

import re

import msgspec

# JSON lets these stand unescaped, but a terminal may act on them.
_LIVE_IN_A_TERMINAL = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def to_json(answer: object) -> str:
    text = msgspec.json.format(msgspec.json.encode(answer), indent=2).decode()
    return (text if text.isascii() and "\x7f" not in text else _LIVE_IN_A_TERMINAL.sub(_escape, text)) + "\n"


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"
