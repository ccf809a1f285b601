"""Comments, line breaks and file names that change what a program does, and comments that silence a checker."""

from collections.abc import Callable

import msgspec

from brownfield.languages.checks import table_of
from brownfield.languages.registry import family_of
from brownfield.patterns import compiled

# Where a line break ends a statement, moving one from these places changes the program.
BEFORE_OPERAND = r"[\w)\]][ \t]*+\n\s*+[-+(\[]|\breturn[ \t]*+\n(?!\s*+\})"
_FOR_CHECKERS = (
    r"(?i)\b(?:noqa|nolint\w*|nosec|nosonar|nopmd|nosemgrep|noinspection|nocov|lcov_excl\w+"
    r"|(?:pragma:? ?)?no (?:cover|branch)|(?:ruff|flake8): ?noqa|pyright: ?report\w++=(?:false|none)"
    r"|gitleaks:allow|allowlist secret|ts-(?:ignore|nocheck|expect-error)|codeCoverageIgnore\w*|FlowFixMe"
    r"|psalm-suppress|SuppressWarnings|typed: (?:false|ignore)|svelte-ignore|cppcheck-suppress"
    r"|(?:type|pyright|mypy|ty|pyre|pytype|pylint|ruff|flake8|eslint|oxlint|tslint|biome|deno-lint|istanbul|c8|v8|lint"
    r"|(?:node:)?coverage|rubocop|standard|steep|phpcs|phpstan|swiftlint|ktlint|checkstyle|revive|resharper|scalafix)"
    r"[-: ]{1,2}(?:file-)?(?:ignore|disable|todo|off|fixme|skip))\b[^\r\n]*|^/\*\s*eslint [^\r\n]*"
)
# The checks on layout, naming, size, imports and comments, and the names that those tools give them.
_STYLE = (
    r"(?i)\b(?:[EW][1-5]\d\d|[DN]\d{3}|F40[135]|C901|I00\d|PL(?:R09|C\d\d)\d\d|T20\d|RUF012|CS1591|SA\d{4}|IDE\d{4}|CA1(?:7\d\d|819|002)"
    r"|RS001[67]|lll|nonamedreturns|funlen|gocyclo|gocognit|cyclop|dupl|revive|misspell|serial|ktlint\S*|(?:Metrics|Layout|Style|Naming)/\w+)\b"
    r"|line.?(?:too.?long|length)|max.(?:len|lines|params)|camel.?case|snake.case|naming|too.?many|complexity|long.?(?:method|parameter)|return.?count|cyclomatic|prealloc"
    r"|unused.?import|import.?order|prettier|invalid-name|docstring|magic.?number|jsdoc|no-console"
    r"|no-bitwise|class-methods-use-this|no-param-reassign|import-outside|prefer-|no-unnecessary"
    r"|-(?:order|style)\b|\bUP\d{3}|import/|newline|hyphen|self-closing|indent|quotes|spacing|(?:rspec|minitest|capybara)/"
)
_CODE_OF_A_CHECK = r"\b[A-Z]{1,4}\d{3,4}\b"


class Directives(msgspec.Struct, frozen=True):
    """A family's `DIRECTIVES`."""

    in_comment: str = ""  # a pattern for the part of one comment that a compiler, bundler or framework reads
    # Where a file holds the key, the pattern finds comments that are code. A group `ignored` passes over others.
    live_comments: dict[str, str] = {}
    spacing: str = ""  # a pattern for the places where a space or a line break decides how code is read
    free_form: str = ""  # the family's languages in which it never does
    condition_in_name: Callable[[str], str] | None = None


def directives_in(comment: str, language: str | None) -> list[str]:
    """The parts of a comment that a compiler, bundler or framework acts on."""
    return [match[0].rstrip("*/ ") for match in compiled(_table(language).in_comment).finditer(comment)]


def live_comments(text: str, language: str | None) -> list[str]:
    """The comments of a file that are code or data, such as a cgo preamble or the usage that docopt parses."""
    patterns = [pattern for sign, pattern in _table(language).live_comments.items() if sign in text]
    found = (match for pattern in patterns for match in compiled(pattern).finditer(text))
    return [match[0] for match in found if match.lastgroup != "ignored"]


def checker_directives_in(comment: str) -> list[str]:
    """The parts of a comment that tell a linter, type checker or coverage tool to look away."""
    return compiled(_FOR_CHECKERS).findall(comment)


def is_about_style(silencer: str) -> bool:
    """Whether a comment or setting turns off only checks of layout, naming or size, which find no faults."""
    rest, found = compiled(_STYLE).subn("", silencer)
    return bool(found) and not compiled(_CODE_OF_A_CHECK).search(rest)


def silences_only_style(silencer: str) -> bool:
    """Whether each check that a comment or an annotation lists is one of style. The reason after them is not read."""
    listed = compiled(r"\s(?:--?|//|#)\s|,\s*+(?i:reason|justification)").split(silencer)[0]
    is_staticcheck = listed.startswith("lint:")  # whose codes look like StyleCop's
    return not is_staticcheck and all(is_about_style(check) for check in listed.split(",") if check.strip(" \r})]*/"))


def meaningful_spacing(code: str, language: str | None) -> list[str]:
    """The places where a space or a line break decides how the code is read. `code` has a name for each string."""
    table = _table(language)
    found = [] if language in table.free_form.split() else compiled(table.spacing).findall(code)
    return ["".join(place.split()).lstrip("abcdefghijklmnopqrstuvwxyz") for place in found]


def condition_in_name(name: str, language: str | None) -> str:
    """The platform to which a file's name confines it, as that of `disk_windows.go` does; or empty."""
    read = _table(language).condition_in_name
    return read(name) if read else ""


def _table(language: str | None) -> Directives:
    return table_of(family_of(language), "directives") or Directives()
