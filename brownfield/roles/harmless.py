"""The short list of files that cannot change what a program does, and the files that only look as if they are on it."""

from brownfield.languages.file_types import extension_of, language_of, record_of
from brownfield.patterns import compiled, regex
from brownfield.repository.paths import basename, parent, words
from brownfield.roles.conventions import MEDIA_EXTENSIONS, folder_traits, holds_recorded_output, is_example

_DOCUMENTS = "pdf drawio excalidraw puml mmd vtt cff bib license"
_EDITORS = "iml code-workspace code-snippets dotsettings sublime-project"
_HARMLESS_EXTENSIONS = frozenset(f"{MEDIA_EXTENSIONS} {_DOCUMENTS} {_EDITORS}".split())
_HARMLESS_PATH = (
    # Settings of editors and formatters, and lists of words and people.
    r"/(?:\.editorconfig|\.gitignore|\.gitkeep|\.keep|\.mailmap|\.git-blame-ignore-revs|\.all-contributorsrc"
    r"|\.prettier(?:rc(?:\.json5?|\.ya?ml|\.toml)?|ignore)|\.clang-format|\.?rustfmt\.toml|\.markdownlint[\w.-]*"
    r"|\.oxfmtrc\.jsonc?|\.?dprint\.jsonc?|\.scalafmt\.conf|\.swift-?format|\.csharpierrc(?:\.json|\.ya?ml)?"
    r"|\.rdoc_options|\.yardopts|\.?cspell\.json|_?\.?typos\.toml|\.codespellrc|spelling_wordlist(?:\.txt)?|py\.typed|humans\.txt"
    r"|thanks|credits|maintainers|copyright|patents|unlicense|[\w-]*licen[cs]es?(?:\.txt)?|translators(?:\.txt)?)$"
    r"|/\.vscode/(?:settings|extensions|launch)\.json$|/\.zed/settings\.json$|/\.idea/|/\.openspec\.yaml$|^/crowdin\.ya?ml$"
    r"|\.(?:imageset|appiconset|colorset|xcassets)/contents\.json$|/res/(?:drawable|mipmap)[\w-]*/[^/]*\.xml$"
    r"|^/\.github/(?:(?:issue|discussion|pull_request)_template|funding\.yml$|release(?:-drafter)?\.yml$)"
    # The navigation of a documentation site.
    r"|/mkdocs\.ya?ml$|/(?:docs?|website)/(?:.*/)?(?:(?:_category_|_?meta|sidebars|versions)\.json|_?toc\.yml)$"
    # What an app store shows.
    r"|/fastlane/metadata/.*\.txt$|/metadata/[a-z]{2}(?:-[a-z]{2})?/(?:changelogs/\d++|\w+_description|title)\.txt$"
    # Fragments of release notes, and manual pages.
    r"|/(?:\.changes(?:/unreleased)?|\.changelog|\.chloggen|changelogs/fragments)/[^/]*$|^/[a-z][a-z_-]*\.[158](?:\.in)?$"
    r"|/(?:changelog\.d|changelogs?/unreleased|newsfragments|releasenotes/notes|release-notes)/[^/]*$"
    r"|^/(?:changes|news|changelog)/[^/]*$|/(?:man|docs?)/(?:.*/)?[^/]*\.[1-9]$"
)
_TRANSLATION_EXTENSIONS = ("po", "pot", "mo", "xlf", "xliff", "arb", "strings", "stringsdict", "xcstrings")
# A language, then any script, region or variant: `de`, `fil`, `es-419`, `zh_hant_tw`, `de_informal`, `sr@latin`.
_LOCALE = (
    r"(?:(?!db|js|ts|go|py|rb|ci|ui)[a-z]{2}|ast|ceb|ckb|dsb|fil|fur|gsw|haw|hsb|kab|kmr|nan|nds|szl|tok|yue|zgh)"
    r"(?:[-_](?:[a-z]{2,4}|[0-9]{3})(?:[-_][a-z]{2,8})?)?(?:[-_](?:in)?formal)?(?:@[a-z]+)?"
)
_TRANSLATION = (
    r"/(?:locales?|locali[sz]ations?|i18n|intl|l10n|langs?|languages?|translations?|_locales|messages|strings)/"
    rf"(?:(?:.*[/.])?{_LOCALE}\.\w+|(?:.*/)?{_LOCALE}/.*)$"
    rf"|/(?:locales?|i18n|l10n|translations?)/[^/]*_{_LOCALE}\.properties$"
    rf"|/messages(?:_{_LOCALE})?\.properties$"
    rf"|/(?:res/values[\w+-]*|moko-resources/[\w+-]*|composeresources/values[\w+-]*)/(?:strings|plurals)\.xml$|\.{_LOCALE}\.resx$"
)
_PROSE_FOR_PEOPLE = ("readme", "changelog", "changes", "history", "news", "license", "licence", "notice", "authors")
_AMONG_DOCS = regex(r"(?:(?:packages|apps)/)?(?:docs?|documentation|website|\.github)/")
# A file with one of these words in its path serves the project's developers, and is not shipped.
_TOOLING_WORDS = frozenset(
    {"test", "tests", "testing", "testutil", "testutils", "spec", "e2e", "mock", "mocks", "fixture", "fixtures"}
    | {"bench", "benches", "benchmark", "benchmarks", "perf", "fuzz", "stories", "storybook", "scripts", "tools"}
    | {"rake", "rakefile", "gulpfile", "gruntfile", "noxfile", "seed", "seeds", "seeders"}
)
_TOOL_SETTINGS = regex(r".*\.(?:config|conf|workspace|setup)(?:\.[\w-]+)?\.\w+|\..*")
_ACCESS_WORDS = frozenset(
    {"rbac", "iam", "acl", "acls", "policy", "policies", "permissions", "role", "roles", "rolebinding", "sudoers"}
    | {"clusterrole", "clusterrolebinding", "networkpolicy", "serviceaccount", "htaccess"}
)
_ACCESS_EXTENSIONS = ("rego", "cedar", "sentinel", "rules", "entitlements")
_ACCESS_TEXT = regex(r'rbac\.authorization\.k8s\.io|"?\bEffect"?\s*+:\s*+"?(?:Allow|Deny)\b')


def is_harmless(path: str) -> bool:
    """Whether a file is an image, a font, a style sheet, a snapshot, an editor's settings or the like."""
    language = language_of(path)
    if is_snapshot(path) or record_of(language).form == "style":
        return True
    if language:
        return False
    is_listed = extension_of(path) in _HARMLESS_EXTENSIONS or compiled(_HARMLESS_PATH).search(f"/{path.lower()}")
    return bool(is_listed) or is_translation(path)


def is_snapshot(path: str) -> bool:
    """Whether a file holds the recorded output that a test compares with."""
    return holds_recorded_output(folder_traits(parent(path)), basename(path))


def is_translation(path: str) -> bool:
    """Whether a file's name and folder make it the messages of one human language. It may be written as code."""
    return extension_of(path) in _TRANSLATION_EXTENSIONS or bool(compiled(_TRANSLATION).search(f"/{path.lower()}"))


def is_prose_for_people(path: str) -> bool:
    """Whether a document stays one although code reads it, as packaging reads a README."""
    return "".join(words(basename(path))[:1]) in _PROSE_FOR_PEOPLE


def is_among_docs(path: str) -> bool:
    """Whether a file lies in the project's documentation or its site."""
    return bool(_AMONG_DOCS.match(path.lower()))


def is_example_in_docs(path: str) -> bool:
    """Whether a file is one of the code samples of the project's documentation."""
    return is_among_docs(path) and is_example(folder_traits(parent(path)))


def is_shipped(path: str) -> bool:
    """Whether code is part of the product, and not an example, a part of the docs or a tool for its developers."""
    if is_example(folder_traits(parent(path))) or is_among_docs(path):
        return False
    return _TOOLING_WORDS.isdisjoint(words(path)) and not _TOOL_SETTINGS.fullmatch(basename(path))


def sets_up_browser_tests(path: str) -> bool:
    """Whether a file is the settings of a tool that drives a browser at a test server."""
    return basename(path).startswith(("playwright.", "cypress.")) and bool(_TOOL_SETTINGS.fullmatch(basename(path)))


def is_named_as_prompt(path: str) -> bool:
    """Whether a document's name or folder says that a program fills it in or sends it to a model."""
    is_named = "prompt" in words(basename(path)) or not {"prompts", "prompt", "templates"}.isdisjoint(path.split("/"))
    return is_named and not is_among_docs(path) and "/docs/" not in path and not is_prose_for_people(path)


def is_access_policy(path: str, text: str) -> bool:
    """Whether a file in no programming language says who may do what: RBAC, IAM and the like."""
    is_named = extension_of(path) in _ACCESS_EXTENSIONS or not _ACCESS_WORDS.isdisjoint(words(path))
    return is_named or bool(_ACCESS_TEXT.search(text))
