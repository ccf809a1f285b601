"""Comments, line breaks and file names that change what a program does, by language."""

import re

from brownfield.languages.record import compiled

_IN_LINE = r"[^\r\n]*"
_SCRIPT_DIRECTIVES = (
    rf"(?:^///\s*<(?:reference|amd-)|^/[/*]=\s*(?:require|link)|@jsx\w*\b|[@#]__[A-Z_]+__|\bwebpack[A-Z]\w+:"
    rf"|@vite-ignore|@(?:jest|vitest)-environment|@ngInject|@flow\b|@refresh reset|# sourceMappingURL){_IN_LINE}"
)
# Each is searched for in one comment, and matches the part that a compiler, bundler or framework reads.
_DIRECTIVES = {
    "python": r"^#.{0,40}\bcoding[:=]\s*[-\w.]+|^#\s*(?:cython|distutils):.*",
    "go": rf"^//(?:\s*\+[a-z]+[: ]|export |line |extern |\s*#cgo ){_IN_LINE}",
    "ruby": rf"\b(?:frozen_string_literal|(?:en)?coding|shareable_constant_value|warn_indent):{_IN_LINE}",
    # Doctrine's and Symfony's annotations start with a capital, and their arguments may run over lines.
    "php": r"(?<![\w.])@(?!(?:TODO|FIXME|NOTE|Todo|See)\b)[A-Z][\w\\]*+(?:\((?s:.*)\))?"
    r"|(?<![\w.])@(?:test|dataProvider|depends|group|requires|before\w*|after\w*|expectedException\w*|runIn\w+"
    rf"|doesNotPerformAssertions|required|inject)\b{_IN_LINE}",
    "java": r"^//(?:DEPS|JAVA|SOURCES) .*",
    "scala": r"^//> using .*",
    "swift": r"^//\s*swift-tools-version.*",
    **dict.fromkeys(("javascript", "typescript", "vue", "svelte", "astro"), _SCRIPT_DIRECTIVES),
}
# Where a file holds the sign, the pattern finds comments that are code, or that the program reads.
_LIVE_COMMENTS = {
    "go": (
        ('import "C"', r'(?m)^(?:/\*(?:[^*]|\*(?!/))*+\*/\s*+|(?://.*+\n)++)(?:import "C")?'),
        ("utput:", r"//\s*(?:Unordered o|O)utput:.*+(?:\n\s*+//.*+)*+"),
    ),
    "python": (
        ("# /// script", r"(?m)^# /// script(?:\n#.*+)++"),
        ("(__doc__", r'\A(?:#.*+\n|\s)*+r?"""(?s:.*?)"""'),
    ),
}
_FOR_CHECKERS = re.compile(
    r"(?i)\b(?:noqa|nolint\w*|nosec|nosonar|nopmd|nosemgrep|noinspection|nocov|no cover|no branch|lcov_excl\w+"
    r"|gitleaks:allow|allowlist secret|ts-(?:ignore|nocheck|expect-error)|codeCoverageIgnore\w*|FlowFixMe"
    r"|psalm-suppress|SuppressWarnings|typed: (?:false|ignore)|svelte-ignore|cppcheck-suppress"
    r"|(?:type|pyright|mypy|ty|pyre|pytype|pylint|ruff|flake8|eslint|oxlint|tslint|biome|deno-lint|istanbul|c8|v8|lint"
    r"|coverage|rubocop|standard|steep|phpcs|phpstan|swiftlint|ktlint|checkstyle|revive|resharper|scalafix)"
    r"[-: ]{1,2}(?:file-)?(?:ignore|disable|todo|off|fixme|skip))\b[^\r\n]*|^/\*\s*eslint [^\r\n]*"
)
# A line break ends a statement at these places, so moving one changes the program.
_AFTER_JUMP = r"\b(?:return|throw|yield|break|continue|async)[ \t]*+\n(?!\s*+\})|\n[ \t]*+(?:\+\+|--)"
_BEFORE_OPERAND = r"[\w)\]][ \t]*+\n\s*+[-+(\[]|\breturn[ \t]*+\n(?!\s*+\})"
_DEFINITION = r"(?m)^[ \t]*+#[ \t]*+define[ \t]++\w++\(?(?:.*\\\n)*+"
_MEANINGFUL_SPACING = {
    **dict.fromkeys(("javascript", "typescript", "vue", "svelte", "astro"), _AFTER_JUMP),
    **dict.fromkeys(("kotlin", "scala", "swift", "go"), _BEFORE_OPERAND),
    "ruby": rf"{_BEFORE_OPERAND}|(?<=\w) [(\[]|\n[ \t]*+(?:if|unless|while|until|rescue)\b",
    "c": _DEFINITION,
    "cpp": _DEFINITION,
}


def directives_in(comment: str, language: str | None) -> list[str]:
    """The parts of a comment that a compiler, bundler or framework acts on."""
    return [match[0].rstrip("*/ ") for match in compiled(_DIRECTIVES.get(language or "", "")).finditer(comment)]


def live_comments(text: str, language: str | None) -> list[str]:
    """The comments of a file that are code or data, such as a cgo preamble or the usage that docopt parses."""
    patterns = [(sign, pattern) for sign, pattern in _LIVE_COMMENTS.get(language or "", ()) if sign in text]
    found = ((sign, match[0]) for sign, pattern in patterns for match in compiled(pattern).finditer(text))
    # A preamble is only the comment that stands right above its import.
    return [comment for sign, comment in found if not sign.startswith("import") or comment.endswith(sign)]


def checker_directives_in(comment: str) -> list[str]:
    """The parts of a comment that tell a linter, type checker or coverage tool to look away."""
    return _FOR_CHECKERS.findall(comment)


def meaningful_spacing(code: str, language: str | None) -> list[str]:
    """The places where a space or a line break decides how the code is read. `code` has a name for each string."""
    found = compiled(_MEANINGFUL_SPACING.get(language or "", "")).findall(code)
    return ["".join(place.split()).lstrip("abcdefghijklmnopqrstuvwxyz") for place in found]


def condition_in_name(name: str, language: str | None) -> str:
    """The platform to which a file's name confines it, as that of `disk_windows.go` does; or empty."""
    if language != "go":
        return ""
    from brownfield.languages.go.constraints import constraint_of

    return "never" if name.startswith(("_", ".")) else constraint_of(name, "")
