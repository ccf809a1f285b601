"""Writes the table of rules in pull-requests.md from the rules that `pr` applies."""

import re
from pathlib import Path

from brownfield.change.rating.rules import RULES

PAGE = Path(__file__).with_name("pull-requests.md")
_TABLE = re.compile(r"^\| Rule \| Rater \|.*\n(?:\|.*\n)*", re.MULTILINE)


def page_with_current_rules() -> str:
    """The page's text, with its table of rules brought up to date."""
    rules = sorted(RULES.items(), key=lambda each: (each[1].rater, each[1].level != "high"))
    rows = [f"| `{name}` | {rule.rater} | `{rule.level}` | {rule.summary} | {rule.example} |\n" for name, rule in rules]
    table = "| Rule | Rater | Level | When | Example |\n|---|---|---|---|---|\n" + "".join(rows)
    return _TABLE.sub(lambda _: table, PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page_with_current_rules(), encoding="utf-8")
