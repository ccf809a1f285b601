"""The manual: every command that it shows runs, every settings example loads, and every link leads somewhere."""

import os
import re
import shlex
import site
import subprocess
import sys
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from brownfield.change.rating.rules import RULES
from brownfield.cli.main import COMMANDS
from brownfield.languages.file_types import language_of
from brownfield.settings import Settings, load_settings
from docs import rules_table
from tests.support.repo import CHECKOUT

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/**/*.md"), *CHECKOUT.glob("grammars/*.md")])
LEFT_TO_OTHER_TESTS = {
    "brownfield pr 123 --fail-on medium",  # needs GitHub: tests/github
    "brownfield pr 42 --fail-on unapproved",
    "brownfield pr 42 --post --assign --status --log audit.jsonl",
    "brownfield hook",  # needs an event: tests/editor
    "brownfield mcp",  # needs a client: tests/editor
}
# From the word to the end of the shell command, with the command that is piped into it.
COMMAND = re.compile(r"(?:^|&& |- |^\$ )((?:git [^|]*\| )?brownfield [a-z-][^#&|>]*)")


def tokens_of(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def commands_in(token):
    if token.type not in ("fence", "code_block", "code_inline"):
        return []
    # YAML folds a long command onto lines that start with its options.
    text = re.sub(r"\\?\n\s+(?=--\w)", " ", token.content)
    return [command.strip() for line in text.splitlines() for command in COMMAND.findall(line.strip())]


def anchors_of(page):
    tokens = tokens_of(page)
    titles = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


TOKENS = [token for page in PAGES for token in tokens_of(page)]
SHOWN = {command for token in TOKENS for command in commands_in(token)}
SETTINGS = [token.content for token in TOKENS if token.type == "fence" and token.info == "toml"]


@pytest.fixture
def shop(repo):
    """Two years of history, and a branch that changes a price."""
    repo.write({"brownfield.toml": '[[boundaries]]\nfrom = "__init__.py"\nforbid = "cart.py"\n'})
    repo.commit({"shop/__init__.py": "", "shop/cart.py": "from shop import prices\n" * 12})
    for number in range(4):
        repo.commit({"shop/prices.py": f"TAX = {number}\n" * 12}, "Fix the tax", days_later=150)
    repo.git("switch", "-c", "work")
    repo.commit({"shop/prices.py": "TAX = 20\n"})
    repo.git("fetch", ".", "main")
    return repo


def in_a_shell(repo, command, home):
    script = f'brownfield() {{ {shlex.quote(sys.executable)} -P -m brownfield "$@"; }}; {command}; exit $?'
    variables = {"PYTHONPATH": str(CHECKOUT), "HOME": str(home), "CI_COMMIT_SHA": repo.git("rev-parse", "HEAD")}
    # A virtual environment needs no home; a user's own packages do.
    variables["PYTHONUSERBASE"] = site.getuserbase()
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", script],
        cwd=repo.root,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("command", sorted(SHOWN - LEFT_TO_OTHER_TESTS))
def test_a_command_that_the_manual_shows_answers(shop, command, tmp_path):
    # An example from a real project names that project's files.
    inputs = re.sub(r"--output \S+", "", command).split()
    named = [word for word in inputs if "." in word and language_of(word) and not (shop.root / word).exists()]
    shop.write(dict.fromkeys(named, "\n"))
    shop.write({path: f"def {name}(): ...\n" for path, name in re.findall(r"(\S+\.py)::(\w+)", command)})
    if command.startswith("brownfield tests"):
        shop.write({"tests/test_prices.py": "from shop.prices import tax\n"})
    done = in_a_shell(shop, command, tmp_path)
    assert done.returncode == 0 or (done.returncode == 1 and "--fail-" in command), done.stderr
    assert done.stdout or "--output" in command


def test_the_manual_shows_every_command():
    assert {re.search(r"brownfield (\S+)", command)[1] for command in SHOWN} >= set(COMMANDS)
    assert SHOWN >= LEFT_TO_OTHER_TESTS


def test_the_table_of_rules_is_current():
    page = rules_table.PAGE.read_text(encoding="utf-8")
    assert page == rules_table.page_with_current_rules(), "Run `python docs/rules_table.py`."
    assert [name for name in RULES if f"| `{name}` |" not in page] == []


@pytest.mark.parametrize("example", SETTINGS, ids=lambda example: example.split()[0])
def test_a_settings_example_loads(example):
    assert load_settings({"brownfield.toml": example.encode()}.get) != Settings()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_relative_links_and_anchors_exist(page):
    links = [token.attrGet("href") or token.attrGet("src") for token in tokens_of(page)]
    broken = []
    for link in (link for link in links if link and not re.match(r"[a-z]+:", link)):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []
